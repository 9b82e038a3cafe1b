// The editor, and the manual.

import { COIN, expect, test } from "./app";

test("a mistake is marked in place with its remedy, and the old result as out of date", async ({
  app,
  page,
}) => {
  await app.load(COIN);
  await app.done();
  await app.pick("Text");
  await app.editor.fill(COIN["coin.toml"].replace("speed = 2", "sped = 2"));
  await expect(page.locator(".cm-lintRange-error")).toHaveText("sped");
  await expect(app.results.getByText("Out of date")).toBeVisible();
  await page.locator(".cm-lintRange-error").hover();
  await expect(page.locator(".cm-diagnostic")).toContainText("Did you mean speed?");
  await page.keyboard.press("Control+z");
  await app.done();
  await expect(app.results.getByText("Out of date")).toBeHidden();
});

test("a mistake in a rule file leads to its line", async ({ app, page }) => {
  await app.load({
    ...COIN,
    "coin.rules": `# Ünïcödé 🎲\n${COIN["coin.rules"].replace("foe.life", "foe.lfe")}`,
  });
  await app.button("Go to line 9 of coin.rules").click();
  await expect(page.locator(".cm-lintRange-error")).toHaveText(/^(foe\.)?lfe$/);
});

test("stats and modules are completed and explained, and the controls follow the text", async ({
  app,
  page,
}) => {
  await app.load(COIN);
  await app.done();
  await app.pick("Text");
  await app.editor.getByText("speed", { exact: true }).hover();
  await expect(page.locator(".cm-tooltip .help")).toContainText("the quicker goes first");
  await page.locator(".cm-line", { hasText: "[characters.second]" }).click();
  await page.keyboard.type("\nspe");
  await page.getByRole("option", { name: /speed/ }).click();
  await page.keyboard.type(" = 7");
  await page.locator(".cm-line", { hasText: "[rules]" }).click();
  await page.keyboard.type('\nmore = "hit-p');
  await expect(page.getByRole("option", { name: /hit-points/ })).toBeVisible();
  await app.pick("Set up");
  await expect(app.field("second speed")).toHaveValue("7");
});

test("a rule file of one's own is loaded, and its stats reach the grid", async ({ app }) => {
  await app.open();
  await app.button("Write your own").click();
  await app.button("Create it").click();
  await app.done();
  await app.editor.fill("stat ward = 0   # hit points regained\non round_end { heal(me, ward) }\n");
  const before = await app.winRate();
  await app.pick("Set up");
  await app.field("Add a stat").selectOption("ward");
  await app.type("barbarian ward", "9");
  expect(await app.winRate()).toBeLessThan(before - 0.1);
});

test("the manual is searched, and the tutorial can be followed", async ({ app, page }) => {
  await app.open("#manual");
  await app.field("Search the manual").fill("own damage rule");
  await page.getByRole("link", { name: "3. Write your own damage rule" }).click();
  await expect(page.getByRole("heading", { name: "3. Write your own damage rule" })).toBeInViewport();
  await app.button("Open in Dice").first().click();
  await expect(page.getByText("Mean 11, sd 1.581")).toBeVisible();
  await page.goBack();
  await app.button("Open this example").first().click();
  expect(await app.winRate()).toBeCloseTo(0.56, 1);
  await page.goBack();
  await app.button("Open this example").nth(1).click();
  // The sweep is two steps further on.
  expect(await app.summary()).toHaveLength(1);
  await page.goBack();
  await app.button("See it blow by blow").click();
  await expect(page.getByRole("dialog")).toContainText(/\(brute\) wins in round [123]\b/);
  await app.open("#manual/tutorial");
  await app.button("Solve it here").click();
  await expect(app.results.getByRole("img", { name: "Armour hurts the daggers more" })).toBeVisible();
  expect(await app.winRate()).toBeCloseTo(0.557, 3);
});

test("the manual and the gallery are found as they were left", async ({ app, page }) => {
  await app.open("#manual");
  await app.field("Search the manual").fill("budget");
  await expect(page.locator(".hits")).not.toContainText("file=");
  await page.getByRole("link", { name: "What is the best build?" }).click();
  const example = app.button("Open this example").last();
  for (const comeBack of [() => page.goBack(), () => app.screen("Manual")]) {
    await example.click();
    await expect(app.results).toBeVisible();
    await comeBack();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Balance");
    await expect(example).toBeInViewport();
  }
  await app.open("#manual");
  await app.button("Open this example").last().click();
  await app.screen("Manual");
  await expect(app.button("Open this example").last()).toBeInViewport();
  await app.screen("Gallery");
  await app.button(/Running out of breath/).click();
  await expect(page.getByRole("radio", { name: "Set up" })).toBeChecked();
  await page.goBack();
  await expect(app.button(/Running out of breath/)).toBeInViewport();
});

test("a block is indented, and a dot is followed by what a fighter has", async ({ app, page }) => {
  await app.open();
  await app.button("Write your own").click();
  await app.button("Create it").click();
  await app.editor.fill("");
  await page.keyboard.type("on round_end {\nme.h");
  await expect(page.getByRole("option", { name: /^hp/ })).toBeVisible();
  await expect(page.getByRole("option", { name: /^heal/ })).toBeHidden();
  expect(await page.locator(".cm-line").allTextContents()).toEqual(["on round_end {", "    me.h", "}"]);
});
