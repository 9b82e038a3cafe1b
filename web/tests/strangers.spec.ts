// A link or a zip is not trusted.

import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { test as plainTest } from "@playwright/test";
import { strToU8, zipSync } from "fflate";
import { PAGE } from "../browser";
import { App, COIN, expect, test } from "./app";

const zipOf = (files: Record<string, string>) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])));

test("a stranger's text stays text", async ({ app, page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const scenario = COIN["coin.toml"]
    .replace("Coin duel", markup)
    .replace("characters.first", `characters."=${markup}"`)
    .replace('a = "first"', `a = "=${markup}"`);
  await app.open(`#open/${Buffer.from(zipOf({ ...COIN, "coin.toml": scenario })).toString("base64url")}`);
  await app.done();
  await expect(app.results.getByRole("heading", { name: markup, exact: true })).toBeVisible();
  await app.takeAway(async () => {
    expect((await app.download(app.button("Report (HTML)"))).toString()).not.toContain(markup);
    await app.field("Table").selectOption("characters");
    expect((await app.download(app.button("CSV"))).toString()).toContain(`'=${markup}`);
  });
  await app.button("Blow by blow").click();
  await expect(page.getByRole("dialog")).toContainText(markup);
  await expect(page.locator("img[src=x]")).toHaveCount(0);
});

test("a zip with a project's very names does not replace it", async ({ app, page }) => {
  await app.load(COIN);
  const theirs = {
    "game/coin.toml": COIN["coin.toml"].replace("Coin duel", "Theirs"),
    "game/coin.rules": COIN["coin.rules"],
  };
  await app.load({ "coin.zip": zipOf({ "__MACOSX/game/._coin.toml": "\0", "../up.toml": "", ...theirs }) });
  expect(await app.winRate()).toBeCloseTo(2 / 3, 1);
  await app.screen("Projects");
  await expect(page.getByRole("link", { name: /Theirs|Coin duel/ })).toHaveCount(2);
});

test("what is too large or damaged is refused, with a next step", async ({ app, page }) => {
  const toast = page.locator(".toast");
  await app.open("#open/UEsDBBQAAAAI");
  await expect(toast).toContainText("Ask for it again");
  await app.drop({ "bomb.zip": zipOf({ "a.toml": "#".repeat(40_000_000) }) });
  await expect(toast).toContainText("the limit is 200 files and 20 MB");
  await app.drop({ "broken.zip": "not a zip" });
  await expect(toast).toContainText("cannot be unpacked");
  await app.drop({ "photo.jpg": "x" });
  await expect(toast).toContainText("Bring a spreadsheet");
  await app.done();
  await app.load({
    ...COIN,
    "coin.toml": `${COIN["coin.toml"]}[sweep]\n"first.aim" = "1..900"\n"first.speed" = "1..900"\n`,
  });
  await expect(app.results).toContainText("a browser takes up to 20,000");
});

plainTest(
  "on a static host the page works, and neither it nor its workers may ask for more",
  async ({ page }) => {
    const asked: string[] = [];
    const server = createServer((request, response) => {
      asked.push(request.url ?? "");
      response.setHeader("Content-Type", "text/html").end(readFileSync(new URL(PAGE)));
    });
    await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
    try {
      const host = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
      await page.goto(`${host}/quintain.html`);
      await new App(page).done();
      const ask = (address: string) =>
        fetch(address, { mode: "no-cors" }).then(
          () => "allowed",
          () => "forbidden",
        );
      expect(await page.evaluate(ask, `${host}/more`)).toBe("forbidden");
      expect(await page.workers()[0]?.evaluate(ask, `${host}/more`)).toBe("forbidden");
      expect(asked).toEqual(["/quintain.html"]);
    } finally {
      server.closeAllConnections();
      server.close();
    }
  },
);
