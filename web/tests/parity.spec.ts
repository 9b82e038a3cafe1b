// The page gives the command's tables, digit for digit.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { type App, expect, quintain, ROOT, test, unpackInto } from "./app";

/** Enough for an early look, and for every cell to be joined from parts. `QUINTAIN_FULL_SIZE=1` plays them all. */
const FIGHTS = "8000";

/** The command is given the zip that the page made. */
async function expectTheCommandsTables(app: App, ...flags: string[]) {
  await app.done();
  const folder = test.info().outputPath();
  await app.takeAway(async () => {
    const scenario = unpackInto(folder, await app.download(app.button("Project (zip)")));
    const run = ["run", scenario, "--no-report", "--out", "out", "--format", "csv", ...flags];
    const tables = await app.field("Table").locator("option").allTextContents();
    for (const table of tables) {
      await app.field("Table").selectOption(table);
      const ours = (await app.download(app.button("CSV"))).toString();
      expect(ours.split("\n"), table).toEqual(quintain(folder, ...run, "--table", table).split("\n"));
    }
    const told = quintain(folder, ...run.filter((word) => word !== "--format" && word !== "csv"));
    const findings = await app.results.locator(".findings li").allTextContents();
    expect(findings).toEqual(expect.arrayContaining(told.match(/(?<=^- )[A-Z“].*/gm) ?? []));
    const stored = readdirSync(join(folder, "out")).filter((name) => name.endsWith(".parquet"));
    expect(tables.map((table) => `${table}.parquet`).sort()).toEqual(stored.sort());
  });
}

const shipped = readdirSync(join(ROOT, "scenarios"), { recursive: true, encoding: "utf8" });

for (const path of shipped.filter((name) => name.endsWith(".toml")).sort()) {
  test(`${path} gives the command's tables`, async ({ app, page }) => {
    await app.open("#gallery");
    await page.locator(`[data-study="${path}"]`).click();
    await expect(app.field("Seed")).toBeVisible();
    const fights = app.field("Fights in each cell");
    const isLong =
      (await fights.count()) > 0 &&
      !(Number((await fights.inputValue()).replaceAll(",", "") || "NaN") <= Number(FIGHTS));
    if (isLong && !process.env.QUINTAIN_FULL_SIZE) await app.type("Fights in each cell", FIGHTS);
    await expectTheCommandsTables(app);
    await expect(app.results.getByRole("img").first()).toBeVisible();
  });
}

test("values past 32 bits survive in stats, seeds, tallies and dice", async ({ app }) => {
  await app.open();
  await app.load({
    "hoard.toml": `fights = 20_000
seed = 9_007_199_254_740_993
rules.game = "hoard.rules"
characters.dragon.size = 5_000_000_000
characters.thief.size = 4_294_967_297
fight = { a = "dragon", b = "thief", record = "dragon.gold" }
metrics.start = "dragon.size + 1"
sweep."thief.size" = [4_294_967_297, 9_007_199_254_740_993]
`,
    "hoard.rules": `stat size
track gold = size * 3
down when gold <= 0
on turn { target(me).gold -= d6 * 1000000000 + d{0, 1} * 4294967296 }
`,
  });
  const rows = await app.summary();
  expect(rows.map((row) => row["thief.size"])).toEqual(["4294967297", "9007199254740993"]);
  expect(Number(rows[0]?.start)).toBe(5_000_000_001);
  await expectTheCommandsTables(app);

  const dice = [
    "d{0, 1} * 4294967296 + d2 * 4294967296 + 1",
    "3d{-1000000000, 7, 1000000000}kh2 * 5",
    "5d{0, 1000000000}",
  ];
  await app.open(`#dice/${dice.map(encodeURIComponent).join("/")}`);
  await expect(app.page.getByText(/Mean 8,?589,?934,?593/)).toBeVisible();
  const csv = (await app.download(app.button("CSV"))).toString();
  expect(csv).toBe(quintain(ROOT, "roll", ...dice, "--format", "csv"));
});

test("an exact fight gives the command's tables", async ({ app }) => {
  await app.open("#manual/tutorial");
  await app.button("Solve it here").click();
  await expectTheCommandsTables(app, "--exact");
});
