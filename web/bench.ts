// Times the built page in Chromium, by the page's own clock, and prints the table in docs/browser.md.

import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism, loadavg } from "node:os";
import { type Browser, chromium, type Page } from "@playwright/test";
import { chromiumOptions, PAGE } from "./browser";

const TRIES = 5;
const SCENARIOS = "../crates/quintain/benches/scenarios";

const median = (times: number[]): number => times.toSorted((a, b) => a - b)[times.length >> 1] ?? Number.NaN;

/** Notes each key, each figure once it is decoded, and each stall of the page. It is text, since it runs there. */
const WATCH = `
  window.seen = { keys: [], figures: [], stalls: [] };
  addEventListener("keydown", (event) => seen.keys.push(event.timeStamp), true);
  document.addEventListener("load", ({ target }) => target.src && seen.figures.push(performance.now()), true);
  new PerformanceObserver((list) => seen.stalls.push(...list.getEntries().map((task) => task.duration)))
    .observe({ type: "longtask" });
`;

const seen = (page: Page): Promise<Record<"keys" | "figures" | "stalls", number[]>> => page.evaluate("seen");
const forget = (page: Page): Promise<unknown> =>
  page.evaluate("seen.keys = []; seen.figures = []; seen.stalls = []");
const done = (page: Page): Promise<void> =>
  page.locator('.run[data-state="done"]').waitFor({ state: "attached", timeout: 300_000 });

async function open(browser: Browser, fragment = ""): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 } });
  await page.addInitScript(WATCH);
  await page.goto(PAGE + fragment);
  await page.locator(".figure img").first().waitFor();
  return page;
}

async function firstFigure(browser: Browser): Promise<number[]> {
  const times: number[] = [];
  while (times.length < TRIES) {
    const page = await open(browser);
    await done(page);
    times.push((await seen(page)).figures[0] ?? Number.NaN);
    await page.close();
  }
  return times;
}

async function diceCurve(browser: Browser): Promise<number[]> {
  const page = await open(browser, "#dice");
  const box = page.getByLabel("Expression 1", { exact: true });
  const times: number[] = [];
  for (const start of ["2d", "3d1", "4d6kh", "10d1", "d20 + ", "8d6 + 1", "5d10kh", "20d"]) {
    await box.fill(start);
    await page.waitForTimeout(500);
    await forget(page);
    await box.press("2");
    await page.waitForTimeout(1000);
    const { keys, figures } = await seen(page);
    times.push((figures[0] ?? Number.NaN) - (keys[0] ?? 0));
  }
  await page.close();
  return times;
}

async function load(browser: Browser, scenario: string, fights: number): Promise<Page> {
  const page = await open(browser, "");
  await done(page);
  const folder = `${SCENARIOS}/${scenario}`.replace(/[^/]*$/, "");
  const text = readFileSync(`${SCENARIOS}/${scenario}`, "utf8");
  const named = readdirSync(folder).filter((name) => text.includes(`"${name}"`));
  await page.getByRole("link", { name: "Projects" }).click();
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByText("Open a zip or files").click(),
  ]);
  await chooser.setFiles([`${SCENARIOS}/${scenario}`, ...named.map((name) => folder + name)]);
  await enter(page, "Fights in each cell", fights);
  return page;
}

async function enter(page: Page, label: string, value: number): Promise<void> {
  const box = page.getByLabel(label, { exact: true });
  await box.fill(String(value));
  await box.press("Enter");
}

/** From a changed stat to the finished report, as the page tells it. A change keeps old code from being used again. */
async function study(browser: Browser, scenario: string, fights: number, stat: string): Promise<number[]> {
  const page = await load(browser, scenario, fights);
  const usual = Number(await page.getByLabel(stat, { exact: true }).inputValue());
  const times: number[] = [];
  await done(page);
  while (times.length < TRIES) {
    await page.waitForTimeout(1000);
    await enter(page, stat, usual + times.length + 1);
    await done(page);
    times.push(1000 * Number(/[\d.]+/.exec(await page.locator(".status").innerText())));
  }
  await page.close();
  return times;
}

/** Chromium tells of any task over 50 ms. */
async function typing(browser: Browser): Promise<number[]> {
  const page = await load(browser, "duel.toml", 100_000_000);
  await page.getByRole("radio", { name: "Text" }).check();
  await page.locator(".cm-content").press("Control+End");
  await page.waitForTimeout(1000);
  await forget(page);
  await page.keyboard.type(`# ${"every key starts the run again ".repeat(4)}`, { delay: 100 });
  const { stalls } = await seen(page);
  await page.close();
  return stalls.length ? stalls : [0];
}

const ROWS: [work: string, target: number, time: (browser: Browser) => Promise<number[]>][] = [
  ["from opening the file to the first figure", 2000, firstFigure],
  ["from a key to its dice curve", 100, diceCurve],
  [
    "a million Era duels, and their report",
    1000,
    (browser) => study(browser, "duel.toml", 1_000_000, "fighter hit_points"),
  ],
  [
    "10,000 adventuring days, and their report",
    1000,
    (browser) => study(browser, "day/day.toml", 10_000, "fighter hit_points"),
  ],
  ["stalls over 50 ms, in 126 keys typed during a run", 100, typing],
];

const browser = await chromium.launch(chromiumOptions());
console.log("| Work | Median | Worst | Aim |\n|---|---|---|---|");
for (const [work, target, time] of ROWS.filter(([work]) => work.includes(process.argv[2] ?? ""))) {
  const times = await time(browser);
  console.log(
    `| ${work} | ${[median(times), Math.max(...times), target].map((ms) => `${Math.round(ms)} ms`).join(" | ")} |`,
  );
}
await browser.close();
console.log(
  `\nLoad average ${loadavg()[0]?.toFixed(1)}, with the benchmark, on ${availableParallelism()} cores.`,
);
