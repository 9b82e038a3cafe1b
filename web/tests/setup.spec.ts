// A study made with the controls alone.

import { strToU8, unzipSync, zipSync } from "fflate";
import { COIN, expect, test } from "./app";

const SOLVED = COIN["coin.toml"].replace("20_000", "20_000\nexact = true");

test("the page opens on an example with its figure drawn", async ({ app }) => {
  await app.open();
  await expect(app.results.getByRole("img").first()).toBeVisible();
  expect(await app.summary()).toHaveLength(24);
});

test("a typed or dragged number moves the answer, and the text keeps its comments", async ({ app }) => {
  await app.load(COIN);
  expect(await app.winRate()).toBeCloseTo(2 / 3, 1);
  await expect(app.page.getByRole("rowheader", { name: /aim/ })).toContainText("tenths of a chance to hit");
  await app.field("Solve exactly").check();
  await app.type("first aim", "2");
  expect(await app.winRate()).toBeCloseTo(0.2 / (1 - 0.8 * 0.5), 9);
  await app.field("Drag first.aim").fill("8");
  expect(await app.winRate()).toBeCloseTo(0.8 / (1 - 0.2 * 0.5), 9);
  await app.type("first speed", "3");
  expect(await app.scenarioText()).toBe(
    SOLVED.replace("speed = 2", "speed = 3").replace("aim = 5", "aim = 8"),
  );
  await app.button("Undo").click();
  await expect(app.field("first speed")).toHaveValue("2");
});

test("any number becomes a sweep", async ({ app }) => {
  await app.load(COIN);
  await app.field("Solve exactly").check();
  await app.field("first aim").click();
  await app.button("Sweep it").click();
  const rows = await app.summary();
  expect(rows).toHaveLength(7);
  for (const row of rows) {
    const chance = Number(row["first.aim"]) / 10;
    expect(Number(row.win_a)).toBeCloseTo(chance / (1 - (1 - chance) / 2), 9);
  }
  await app.button("Stop sweeping").click();
  expect((await app.scenarioText()).trim()).toBe(SOLVED.trim());
});

test("tuning, worth and a tournament are a few clicks each", async ({ app }) => {
  await app.load(COIN);
  await app.field("Solve exactly").check();
  await app.field("second aim").click();
  await app.button("Tune it").click();
  // Only a sure hit makes up for going second.
  expect(Number((await app.summary())[0]?.win_a)).toBeCloseTo(0.5, 9);
  await app.type("Is", "lowest");
  expect(Number((await app.summary())[0]?.["second.aim"])).toBeGreaterThanOrEqual(10);
  await app.pick("Worth");
  const aim = (await app.summary()).find((row) => row.change?.includes("aim"));
  expect(Number(aim?.gain)).toBeCloseTo(0.6 / 0.8 - 2 / 3, 9);
  await app.pick("Tournament");
  expect(await app.summary()).toHaveLength(4);
  await app.pick("Fight");
  expect(await app.winRate()).toBeCloseTo(2 / 3, 9);
});

test("characters are added, renamed, put on a side and removed", async ({ app }) => {
  await app.load(COIN);
  await app.field("Solve exactly").check();
  await app.button("Character").click();
  await app.type("Name of character", "Old Tom");
  await app.type("Old Tom aim", "10");
  await app.field("Side b: place 1").selectOption("Old Tom");
  await app.button("Remove second").click();
  expect(await app.winRate()).toBeCloseTo(0.5, 9);
  expect(await app.scenarioText()).not.toContain("second");
});

test("a second wave is added, changed and taken away", async ({ app }) => {
  await app.load(COIN);
  await app.field("Solve exactly").check();
  await app.button("Wave").click();
  expect(await app.winRate()).toBeCloseTo((2 / 3) ** 2, 9);
  await app.type("Wave 2: how many of second", "2");
  expect(await app.scenarioText()).toContain('waves = ["second", { who = "second", count = 2 }]');
  await app.button("Wave 2: take out second").click();
  expect(await app.scenarioText()).toBe(SOLVED);
});

const ROWS = [
  ["Name", "HP", "Damage", "Armour class", "Home"],
  ["Zoë", "30", "1d8+3", "18", "Hill"],
  ["Old Tom", "15", "1d12+3", "13", "Dale"],
];

test("a spreadsheet becomes a swept figure for a column of the book", async ({ app, page }) => {
  await app.open("#gallery");
  await app.drop({ "party.csv": Buffer.from(ROWS.map((row) => `${row.join(";")}\r\n`).join(""), "latin1") });
  await expect(app.field("Stat for HP")).toHaveValue("hit_points");
  await app.button("Start the study").click();
  await expect(app.field("Zoë ac")).toHaveValue("18");
  await app.field("Old Tom hit_points").click();
  await app.button("Sweep it").click();
  const rates = (await app.summary()).map((row) => Number(row.win_a));
  expect(rates).toHaveLength(7);
  expect(rates).toEqual(rates.toSorted((a, b) => b - a));

  await app.button("Save for print").first().click();
  await app.type("Width in mm", "85");
  await app.field("Dots per inch").selectOption("600");
  await app.field("Black and white").check();
  await expect(page.getByRole("dialog")).toContainText("85 ×");
  const png = await app.download(app.button("PNG"));
  expect(png.readUInt32BE(16)).toBe(Math.round((85 / 25.4) * 600));
  const svg = (await app.download(app.button("SVG"))).toString();
  expect(svg).toContain('width="85.00mm"');
  const colours = svg.match(/(?<=")#[\dA-F]{6}(?=")/gi) ?? [];
  expect(colours.length).toBeGreaterThan(3);
  expect(colours.filter((colour) => !/#(..)\1\1/.test(colour))).toEqual([]);
});

test("pasted cells join the study, and what is typed overrules them", async ({ app, page }) => {
  await app.open();
  await app.type("knight ac", "17");
  await expect(page.getByText("Saved", { exact: true })).toBeVisible();
  await page.evaluate(
    (cells) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", cells);
      document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    },
    ROWS.map((row) => row.join("\t")).join("\n"),
  );
  await app.button("Add them").click();
  await app.field("Side a: place 1").selectOption("Zoë");
  const before = await app.winRate();
  await app.type("Zoë hit_points", "1");
  expect(await app.winRate()).toBeLessThan(before - 0.2);
});

test("a sheet that the scenario misses is taken as it is dropped", async ({ app }) => {
  await app.load({ ...COIN, "coin.toml": `${COIN["coin.toml"]}[sheets]\ncharacters = "more.csv"\n` });
  await expect(app.results).toContainText("There is no file more.csv");
  await app.drop({ "more.csv": "name,aim\nthird,10\n" });
  await app.field("Side b: place 1").selectOption("third");
  expect(await app.winRate()).toBeCloseTo(0.5, 1);
});

test("a tactic is left to the engine with one click", async ({ app }) => {
  const rules = COIN["coin.rules"].replace("d10 <= aim", "d10 <= aim + 3 * careful");
  await app.load({ ...COIN, "coin.rules": `stat careful = false\n${rules}` });
  await app.field("Solve exactly").check();
  await app.field("Add a stat").selectOption("careful");
  await app.button("Find the best play").click();
  await expect(app.field("first careful")).toHaveValue("best");
  await expect(app.button("Find the best play")).toBeDisabled();
  expect(await app.winRate()).toBeCloseTo(0.8 / (1 - 0.2 * 0.5), 6);
  await expect(app.results.locator(".findings")).toContainText("careful");
});

/** The least that an ods file holds. */
function workbook(tabs: Record<string, string[][]>) {
  const cell = (text: string) =>
    `<table:table-cell office:value-type="string"><text:p>${text}</text:p></table:table-cell>`;
  const row = (cells: string[]) => `<table:table-row>${cells.map(cell).join("")}</table:table-row>`;
  const tables = Object.entries(tabs).map(
    ([name, rows]) => `<table:table table:name="${name}">${rows.map(row).join("")}</table:table>`,
  );
  const spaces = ["office", "table", "text"].map(
    (name) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`,
  );
  const body = `<office:body><office:spreadsheet>${tables.join("")}</office:spreadsheet></office:body>`;
  return zipSync({
    mimetype: strToU8("application/vnd.oasis.opendocument.spreadsheet"),
    "META-INF/manifest.xml": strToU8("<manifest/>"),
    "content.xml": strToU8(`<office:document-content ${spaces.join(" ")}>${body}</office:document-content>`),
  });
}

test("a workbook's tab and its column of names can be chosen, and the file is kept byte for byte", async ({
  app,
  page,
}) => {
  const beasts = [
    ["Habitat", "Beast", "Health", "Weapon"],
    ["marsh", "Bog Hag", "18 (4d8)", "1d8"],
    ["cave", "Worm", "30", "2d4"],
  ];
  const file = workbook({ Cover: [["My game"]], Heroes: ROWS, Beasts: beasts });
  await app.open("#gallery");
  await app.drop({ "game.ods": file });
  await expect(app.field("Tab")).toHaveValue("Heroes");
  await app.field("Tab").selectOption("Beasts");
  await app.field("Stat for Beast").selectOption("name");
  await app.button("Start the study").click();
  await expect(app.field("Bog Hag hit_points")).toHaveValue(/^18/);
  await app.done();
  await page.reload();
  expect(await app.winRate()).toBeLessThan(0.5);
  expect(unzipSync(await app.zip())["game.ods"]).toEqual(file);
});

test("a cell with a remark is dragged, swept and copied as its amount", async ({ app }) => {
  await app.open("#gallery");
  await app.drop({
    "foes.csv": "Name,HP,AC,Damage\nOrc,15,13 (hide),1d12 slashing\nWight,45 (6d8+18),14,9 (2d6+2)\n",
  });
  await app.button("Start the study").click();
  await app.field("Orc ac").click();
  await expect(app.field("Drag Orc.ac")).toHaveValue("13");
  await app.field("Wight hit_points").click();
  await app.button("Sweep it").click();
  await app.field("Sweep something").selectOption("Orc.weapon");
  expect(await app.summary()).toHaveLength(7);
  await app.button("Character").click();
  await expect(app.field("character hit_points")).toHaveValue("45");
  await expect(app.field("character weapon")).toHaveValue("2d6+2");
  await app.done();
});

test("several numbers are tuned within a budget", async ({ app }) => {
  await app.load(COIN);
  await app.field("Solve exactly").check();
  await app.field("first aim").click();
  await app.button("Tune it").click();
  await app.type("Is", "highest");
  await app.field("Tune a number").selectOption("first.speed");
  await app.type("Range of first.speed", "2..4");
  await app.type("Budget", "12");
  await app.type("What the numbers cost", "first.aim + 2 * first.speed");
  const [best] = await app.summary();
  expect([best?.["first.aim"], best?.["first.speed"]]).toEqual(["8", "2"]);
  await app.button("Stop tuning first.speed").click();
  expect(await app.scenarioText()).toContain('vary = "first.aim"');
});

test("a change of question that ends a sweep says so", async ({ app, page }) => {
  await app.open();
  await app.pick("Tuning");
  await expect(page.locator(".toast")).toContainText("ended the sweep of barbarian.hit_points");
  await page.locator(".toast").getByRole("button", { name: "Undo" }).click();
  await expect(app.button("barbarian hit_points: swept")).toBeVisible();
});

test("a new item comes into sight, with a row in which to give it to somebody", async ({ app, page }) => {
  await app.load(COIN);
  await app.field("Solve exactly").check();
  await app.button("Item").click();
  await expect(app.field("Name of item")).toBeInViewport();
  await page.keyboard.type("sight\n");
  await app.field("Add a stat").last().selectOption("aim");
  await app.type("sight aim", "5");
  await app.type("first gear", "sight");
  expect(await app.winRate()).toBe(1);
});

test("a value too long for its cell is edited in a wide box", async ({ app }) => {
  await app.load({ ...COIN, "coin.toml": SOLVED.replace("aim = 5", 'aim = "1 + 1 + 1 + 1"') });
  await app.field("first aim").click();
  await app.type("All of first.aim", "10");
  expect(await app.winRate()).toBe(1);
});

test("a question that is left and taken up again is as it was", async ({ app }) => {
  const party = COIN["coin.toml"].replace('b = "second"', 'waves = ["second", ["first", "second"]]');
  await app.load({ ...COIN, "coin.toml": party });
  await app.pick("Tuning");
  await app.type("Is", "highest");
  await app.type("Budget", "7");
  for (const kind of ["Tournament", "Worth", "Tuning"]) await app.pick(kind);
  await expect(app.field("Budget")).toHaveValue("7");
  await expect(app.field("Wave 2: place 2")).toHaveValue("second");
  await app.done();
});
