// Running, stopping, comparing, and taking things away.

import { unzipSync } from "fflate";
import { COIN, expect, test } from "./app";

const ENDLESS = { ...COIN, "coin.toml": COIN["coin.toml"].replace("20_000", "100_000_000_000") };

test("a huge run shows early results, can be stopped, and is cancelled by an edit", async ({ app, page }) => {
  await app.load(ENDLESS);
  await expect(page.getByText(/Sharpening: \S+ of 100B/)).toBeVisible();
  await expect(app.results.getByRole("img").first()).toBeVisible();
  await app.button("Stop").click();
  await expect(page.getByText(/Stopped at/)).toBeVisible();
  for (const width of [375, 900, 1100, 1360]) {
    await page.setViewportSize({ width, height: 860 });
    if (width < 900) await app.pick("Results");
    expect((await page.locator(".toolbar.run").boundingBox())?.height, `at ${width}`).toBeLessThan(60);
  }
  await app.button("Run again").click();
  await app.state("running");
  await app.type("Fights in each cell", "30,000");
  expect((await app.summary())[0]?.fights).toBe("30000");
});

test("a job that never yields is stopped by ending its worker", async ({ app, page }) => {
  await app.load({ ...ENDLESS, "coin.toml": `${ENDLESS["coin.toml"]}[worth]\n` });
  await expect(page.getByText(/Sharpening/)).toBeVisible();
  const ended = Promise.race(
    page.workers().map((worker) => new Promise((resolve) => worker.on("close", resolve))),
  );
  await app.button("Stop").click();
  await ended;
  await app.load(COIN);
  expect(await app.winRate()).toBeCloseTo(2 / 3, 1);
});

test("a worker that dies is told of and replaced", async ({ app, page }) => {
  await app.load(COIN);
  await app.done();
  for (const worker of page.workers()) {
    await worker.evaluate(() => {
      self.onmessage = () => self.postMessage({ died: "RuntimeError: unreachable" });
    });
  }
  await app.type("first aim", "10");
  await expect(app.results).toContainText("A worker died and has been replaced");
  await expect(async () => {
    await app.button("Run again").click({ timeout: 1000 });
    await expect(page.locator(".toolbar.run")).not.toHaveAttribute("data-state", "running");
    await expect(page.getByText(/Done in/)).toBeVisible({ timeout: 100 });
  }).toPass();
  expect(await app.winRate()).toBe(1);
});

test("a pinned result is compared with the next", async ({ app, page }) => {
  await app.load(COIN);
  await app.done();
  await app.button("Pin").click();
  await app.type("first aim", "9");
  await app.done();
  const comparison = page.getByRole("region", { name: "Comparison" });
  await expect(comparison).toContainText(/moved by more than noise/);
  await comparison.getByText("The pinned result", { exact: true }).click();
  await expect(comparison.locator(".key-numbers")).toContainText(/6[67]\.\d%/);
});

test("a point of a figure opens a fight of its own cell", async ({ app, page }) => {
  await app.load({ ...COIN, "coin.toml": `${COIN["coin.toml"]}[sweep]\n"first.aim" = [2, 6, 10]\n` });
  await app.done();
  const figure = page.getByRole("application").first();
  for (const key of ["ArrowRight", "ArrowLeft"]) await figure.press(key);
  await expect(page.locator(".tip")).toContainText("100");
  await figure.press("Enter");
  await expect(page.getByRole("dialog").getByRole("heading", { level: 3 })).toHaveText(
    "Fight 1, seed 1, first.aim = 10",
  );
  await expect(page.getByRole("dialog")).toContainText(/wins in round 1/);
  await expect(page.locator(".story li", { hasText: "first's turn" })).toHaveClass("turn");
  await app.button("Next").click();
  await expect(page.getByRole("dialog")).toContainText("Fight 2,");
});

test("the sheet, the report, the tables, a zip and a link can be taken away", async ({
  app,
  page,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const copied = async (button: string) => {
    await page.evaluate(() => navigator.clipboard.writeText(""));
    await app.button(button).click();
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).not.toBe("");
    return page.evaluate(() => navigator.clipboard.readText());
  };
  await app.load(COIN);
  const summary = await app.summary();
  const link = await app.takeAway(async () => {
    expect((await app.download(app.button("Sheet (PNG)"))).subarray(1, 4).toString()).toBe("PNG");
    expect((await app.download(app.button("Report (HTML)"))).toString()).toContain("Coin duel");
    const all = unzipSync(await app.download(app.button("Every figure and table (zip)")));
    expect(Object.keys(all)).toEqual(expect.arrayContaining(["sheet.png", "report.md", "summary.csv"]));
    expect((await copied("Copy for a spreadsheet")).split("\n")[1]?.split("\t")).toEqual(
      Object.values(summary[0] ?? {}),
    );
    return copied("Copy a link");
  });
  await app.load({ "coin.zip": await app.zip() });
  expect(await app.summary()).toEqual(summary);
  await page.goto("about:blank");
  await page.goto(link);
  expect(await app.summary()).toEqual(summary);
  await app.screen("Projects");
  await expect(page.getByRole("link", { name: /Coin duel/ })).toHaveCount(3);
});

test("the settings for print say what holds when they are left alone", async ({ app, page }) => {
  await app.load({ ...COIN, "coin.toml": `${COIN["coin.toml"]}[report]\ndpi = 150\n` });
  await app.done();
  await app.button("Save for print").first().click();
  await expect(app.field("Width in mm")).toHaveAttribute("placeholder", "160");
  await expect(page.getByRole("option", { selected: true, name: "as set: 150" })).toBeAttached();
  const png = await app.download(app.button("PNG"));
  expect(png.readUInt32BE(16)).toBe(Math.round((160 / 25.4) * 150));
});

test("the rolls for initiative are not taken for turns", async ({ app, page }) => {
  await app.open();
  await app.button("Blow by blow").click();
  const colour = (text: string) =>
    page
      .locator(".story li", { hasText: text })
      .first()
      .evaluate((line) => getComputedStyle(line).color);
  expect(await colour("rolls d20")).toBe(await colour(": hp"));
  expect(await colour("'s turn")).not.toBe(await colour(": hp"));
});
