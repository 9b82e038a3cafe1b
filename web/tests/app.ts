// What the tests share: the built page, driven as a user drives it, and the command to compare it with.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { unzipSync } from "fflate";
import { PAGE } from "../browser";

export { expect };

export const ROOT = resolve(import.meta.dirname, "../..");

/** The second always falls to the first's blow, one round in two: the first wins 2 fights in 3 if it starts. */
export const COIN = {
  "coin.toml": `# A comment that must survive.
title = "Coin duel"
fights = 20_000

[rules]
game = "coin.rules"

[characters.first]
speed = 2   # so it starts
aim = 5

[characters.second]
aim = 5

[fight]
a = "first"
b = "second"
`,
  "coin.rules": `stat speed = 1   # the quicker goes first
stat aim = 5     # tenths of a chance to hit
track life = 1
down when life <= 0
initiative = speed
on turn {
    let foe = target(me)
    if d10 <= aim { foe.life -= 1 }
}
`,
};

export class App {
  constructor(readonly page: Page) {}

  async open(fragment = "") {
    await this.page.goto(PAGE + fragment);
    await expect(this.page.locator("main > *")).toBeVisible();
    return this;
  }

  button(name: string | RegExp) {
    return this.page.getByRole("button", { name, exact: true });
  }

  field(name: string) {
    return this.page.getByLabel(name, { exact: true });
  }

  get results() {
    return this.page.getByRole("region", { name: "Results" });
  }

  get editor() {
    return this.page.locator(".cm-content");
  }

  async screen(name: string) {
    await this.page.getByRole("navigation", { name: "Screens" }).getByRole("link", { name }).click();
  }

  async pick(name: string) {
    await this.page.getByRole("radio", { name, exact: true }).check();
  }

  async type(name: string, text: string) {
    await this.field(name).fill(text);
    await this.field(name).press("Enter");
  }

  async state(state: string) {
    await expect(this.page.locator(".toolbar.run")).toHaveAttribute("data-state", state);
  }

  async done() {
    await expect(this.page.locator(".toolbar.run")).toHaveAttribute("data-state", /done|failed/, {
      timeout: 170_000,
    });
    const hasFailed = (await this.page.locator(".toolbar.run").getAttribute("data-state")) === "failed";
    expect(hasFailed ? await this.page.locator(".results .notice").allTextContents() : []).toEqual([]);
  }

  async drop(files: Record<string, string | Uint8Array>) {
    const contents = Object.entries(files).map(
      ([name, content]) => [name, Buffer.from(content).toString("base64")] as const,
    );
    await this.page.evaluate((contents) => {
      const dataTransfer = new DataTransfer();
      for (const [name, base64] of contents) {
        dataTransfer.items.add(
          new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name),
        );
      }
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, contents);
  }

  /** Drops a project's files, and waits until it is the one that is open. */
  async load(files: Record<string, string | Uint8Array>) {
    if (this.page.url() === "about:blank") await this.open("#projects");
    await expect(this.page.locator("main > *")).toBeVisible();
    const before = this.page.url();
    await this.drop(files);
    await expect(this.page).not.toHaveURL(before);
  }

  async download(button: Locator) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), button.click()]);
    return readFileSync(await download.path());
  }

  /** Does something in the dialog "Take it away". */
  async takeAway<Taken>(take: () => Promise<Taken>) {
    await this.button("Take away").click();
    const taken = await take();
    await this.page.getByRole("dialog").getByRole("button", { name: "Close" }).click();
    return taken;
  }

  zip() {
    return this.takeAway(() => this.download(this.button("Project (zip)")));
  }

  async scenarioText() {
    return Buffer.from(Object.values(unzipSync(await this.zip()))[0] ?? []).toString();
  }

  /** The summary's rows, with every digit. */
  async summary() {
    await this.done();
    const csv = await this.takeAway(() => this.download(this.button("CSV")));
    const [names = [], ...rows] = csv
      .toString()
      .trim()
      .split("\n")
      .map((line) => line.split(","));
    return rows.map((row) => Object.fromEntries(names.map((name, at) => [name, row[at] ?? ""])));
  }

  async winRate() {
    return Number((await this.summary())[0]?.win_a);
  }
}

/** Every test also shows that the page throws nothing, generates sound code, and asks the network for nothing. */
export const test = base.extend<{ app: App }>({
  app: async ({ page, context }, use) => {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(String(error.error().stack)));
    context.on("console", (message) => /^Generated code/.test(message.text()) && faults.push(message.text()));
    context.on(
      "request",
      (request) => /^(file|blob|data):/.test(request.url()) || faults.push(request.url()),
    );
    await use(new App(page));
    expect(faults).toEqual([]);
  },
});

export function quintain(folder: string, ...words: string[]) {
  const program = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/quintain");
  try {
    return execFileSync(program, words, { cwd: folder, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
  } catch (error) {
    // With few fights an expectation may fail, but the tables are printed all the same.
    const { status, stdout } = error as { status: number; stdout: string };
    if (status === 1) return stdout;
    throw error;
  }
}
