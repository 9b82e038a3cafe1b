// The page gives the command's tables, digit for digit.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { unzipSync } from "fflate";
import { type App, expect, quintain, ROOT, test } from "./app";

/** Enough for an early look, and for every cell to be joined from parts. `QUINTAIN_FULL_SIZE=1` plays them all. */
const FIGHTS = "8000";
const practiseLittle = (text: string) => `${text}\n[best]\nmethod = "learn"\npractice = 30_000\n`;
/** Fewer fights do not shorten these, and they take minutes in an unoptimised command. */
const LIGHTER: Record<string, (text: string) => string> = {
  "5e/how-many-are-hard.toml": (text) => text.replace("cr < 6", "cr == 2").replace("1..40", "5..8"),
  "tactics/builds-at-their-best.toml": practiseLittle,
  "tactics/when-to-strike.toml": practiseLittle,
};

/** The command is given the zip that the page made. */
async function expectTheCommandsTables(app: App, name = "study") {
  await app.done();
  const folder = test.info().outputPath(name);
  mkdirSync(folder, { recursive: true });
  await app.takeAway(async () => {
    writeFileSync(join(folder, "project.zip"), await app.download(app.button("Project (zip)")));
    const run = (...flags: string[]) =>
      quintain(folder, "run", "project.zip", "--no-report", "--out", "out", ...flags);
    const shown = await app.results.locator(".findings li").allTextContents();
    const findings = shown.map((finding) => finding.replaceAll("\u00a0", " "));
    expect.soft(findings, name).toEqual(expect.arrayContaining(run().match(/(?<=^- )[A-Z“].*/gm) ?? []));
    const tables = await app.field("Table").locator("option").allTextContents();
    const stored = readdirSync(join(folder, "out")).filter((name) => name.endsWith(".parquet"));
    expect.soft(tables.map((table) => `${table}.parquet`).sort(), name).toEqual(stored.sort());
    for (const table of tables) {
      await app.field("Table").selectOption(table);
      const ours = (await app.download(app.button("CSV"))).toString().split("\n");
      expect.soft(ours, `${name}: ${table}`).toEqual(run("--format", "csv", "--table", table).split("\n"));
    }
  });
}

const SCENARIOS = join(ROOT, "scenarios");

// A topic shares one page, since the browser takes a while to compile the engine.
for (const topic of readdirSync(SCENARIOS).filter((name) => !name.includes("."))) {
  test(`every study in ${topic} gives the command's tables`, async ({ app, page }) => {
    test.setTimeout(0);
    await app.open("#gallery");
    const files = readdirSync(join(SCENARIOS, topic), { recursive: true, encoding: "utf8" });
    for (const path of files.filter((name) => name.endsWith(".toml")).map((name) => `${topic}/${name}`)) {
      await test.step(path, async () => {
        await app.screen("Gallery");
        await page.locator(`[data-study="${path}"]`).click();
        await expect(app.field("Seed")).toBeVisible();
        const fights = app.field("Fights in each cell");
        const isLong =
          (await fights.count()) > 0 &&
          !(Number((await fights.inputValue()).replaceAll(",", "") || "NaN") <= Number(FIGHTS));
        if (isLong && !process.env.QUINTAIN_FULL_SIZE) await app.type("Fights in each cell", FIGHTS);
        const lighten = LIGHTER[path];
        if (lighten && !process.env.QUINTAIN_FULL_SIZE) {
          const files = unzipSync(await app.zip());
          await app.load({ ...files, [basename(path)]: lighten(await app.scenarioText()) });
        }
        await expectTheCommandsTables(app, path);
        await expect(app.results.getByRole("img").first()).toBeVisible();
      });
    }
  });
}

test("a branching game runs as generated WebAssembly, and gives the command's tables", async ({
  app,
  page,
}) => {
  await app.open();
  await app.done();
  for (const worker of page.workers()) {
    await worker.evaluate(() => {
      const construct = (target: typeof WebAssembly.Instance, given: [WebAssembly.Module]) => {
        Object.assign(self, { hasGenerated: true });
        return new target(...given);
      };
      WebAssembly.Instance = new Proxy(WebAssembly.Instance, { construct });
    });
  }
  const folder = join(ROOT, "crates/quintain/benches/scenarios/day");
  const files = readdirSync(folder).filter((name) => name === "day.toml" || !name.endsWith(".toml"));
  const read = (name: string) =>
    readFileSync(join(folder, name), "utf8").replace(/^fights = .*/m, `fights = ${FIGHTS}`);
  await app.load(Object.fromEntries(files.map((name) => [name, read(name)])));
  await expectTheCommandsTables(app);
  const generated = page.workers().map((worker) => worker.evaluate(() => "hasGenerated" in self));
  expect(await Promise.all(generated)).toContain(true);
});

test("values past 32 bits survive in stats, seeds, tallies and dice", async ({ app }) => {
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
  await expectTheCommandsTables(app);
});
