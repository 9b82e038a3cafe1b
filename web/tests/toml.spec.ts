// The controls' edits to a scenario's text, in every way that TOML can write the same thing.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { renameMember } from "../src/scenario/cast";
import { Toml } from "../src/scenario/toml";
import { ROOT } from "./app";

const comments = (text: string) => (text.match(/(?<=^|\s)# .*/gm) ?? []).sort();

const FORMS = {
  headings: "# top\n[characters.orc] # head\nac = 1 # beside\n\n# next\n[fight]\n",
  dotted: "characters.orc.ac = 1 # beside\n[fight]\n",
  "half dotted": '[characters]\n"orc".ac = 1 # beside',
  inline: "[characters]\norc = { ac = 1 } # beside\n",
  nested: "characters = { orc = { ac = 1 } } # beside\n",
};

for (const [form, text] of Object.entries(FORMS)) {
  test(`a stat is changed, added and removed when written as ${form}`, () => {
    const changed = new Toml(text).set(["characters", "orc", "ac"], 2);
    expect(changed.text).toBe(text.replace("1", "2"));
    const added = changed.set(["characters", "orc", "weapon"], 'd"6').set(["characters", "Old Tom", "ac"], 3);
    expect([added.get("characters", "orc", "weapon"), added.get("characters", "Old Tom", "ac")]).toEqual([
      'd"6',
      3,
    ]);
    const removed = added.remove(["characters", "orc"]);
    expect(removed.keys("characters")).toEqual(["Old Tom"]);
    expect(comments(removed.text)).toEqual(comments(text));
  });
}

test("every shipped scenario keeps its comments when each stat is changed, and its text when a name goes and comes", () => {
  const folder = join(ROOT, "scenarios");
  for (const path of readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".toml"),
  )) {
    const toml = new Toml(readFileSync(join(folder, path), "utf8"));
    let changed = toml;
    for (const name of toml.keys("characters")) {
      for (const stat of [...toml.keys("characters", name), "novel"])
        changed = changed.set(["characters", name, stat], 7);
      expect(changed.get("characters", name, "novel"), path).toBe(7);
      const back = renameMember(renameMember(toml, "characters", name, "zed"), "characters", "zed", name);
      expect(back.get(), path).toEqual(toml.get());
    }
    expect(comments(changed.text), path).toEqual(comments(toml.text));
  }
});
