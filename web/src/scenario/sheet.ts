// Bringing a sheet into a scenario: which stat each column gives, and who then fights whom.

import type { Glimpse, Stat } from "../engine/api";
import type { Group } from "./cast";
import { type Toml, table, type Value } from "./toml";
import { listOf } from "./values";

/** What designers often call the built-in stats. These are only offered, and the user sees each. */
const USUAL_HEADINGS: Record<string, string[]> = {
  hit_points: ["hp", "health", "hits", "life", "max_hp", "hitpoints"],
  ac: ["armour_class", "armor_class", "armour", "armor", "defence", "defense"],
  armor: ["armour"],
  weapon: ["damage", "dmg", "damage_dice", "attack_damage"],
  skill: ["to_hit", "attack_bonus", "attack", "hit_bonus"],
  initiative: ["init"],
};

/** The stat for each column, or "" for one that is only a label. */
export function suggestStats({ headings, nameColumn }: Glimpse, stats: Map<string, Stat>): string[] {
  const isRead = (stat: string): boolean =>
    stats.has(stat) || ["like", "gear", "count", "price"].includes(stat);
  const chosen = headings.map(({ stat }, at) => (at !== nameColumn && isRead(stat) ? stat : ""));
  for (const [stat, usual] of Object.entries(USUAL_HEADINGS)) {
    const at = headings.findIndex(
      (heading, at) => at !== nameColumn && !chosen[at] && usual.includes(heading.stat),
    );
    if (at >= 0 && stats.has(stat) && !chosen.includes(stat)) chosen[at] = stat;
  }
  return chosen;
}

export interface Placement {
  group: Group;
  file: string;
  /** Its `nameColumn` is the engine's guess, and this is the user's choice. */
  nameColumn: number;
  glimpse: Glimpse;
  stats: string[];
}

export function addSheet(toml: Toml, { group, file, nameColumn, glimpse, stats }: Placement): Toml {
  const { tab, headings } = glimpse;
  const columns = new Map<string, Value>();
  if (nameColumn !== glimpse.nameColumn) columns.set("name", headings[nameColumn]?.text ?? "");
  headings.forEach(({ text, stat }, at) => {
    if (stats[at] && stats[at] !== stat) columns.set(stats[at], text);
  });
  const place = table({ file, ...(tab === null ? {} : { tab }), columns });
  const places = [...listOf(toml.get("sheets", group)), place];
  return toml.set(["sheets", group], places.length > 1 ? places : place);
}

/** The first two rows fight. */
export function firstFight(toml: Toml, { rows, nameColumn }: Glimpse): Toml {
  const [a, b = a] = rows.filter((row) => row.filter(Boolean).length > 1).map((row) => row[nameColumn]);
  return toml.set(["fight", "a"], a).set(["fight", "b"], b);
}
