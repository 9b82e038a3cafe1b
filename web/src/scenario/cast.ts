// Characters, items and sides, as the scenario and its sheets give them.

import type { SheetRow } from "../engine/api";
import { removeAxes } from "./sweep";
import { type Path, type Toml, table, type Value } from "./toml";
import { listOf, show, showList } from "./values";

export type Group = "characters" | "items";

export interface Member {
  name: string;
  inSheet: boolean;
  /** What the scenario or a sheet says of it, as text. */
  own: Map<string, string>;
  /** What it gets by `like`. */
  copied: Map<string, string>;
}

export function membersOf(toml: Toml, group: Group, rows: SheetRow[]): Member[] {
  const members = new Map<string, Member>();
  for (const { name, stats } of rows)
    members.set(name, { name, inSheet: true, own: new Map(stats), copied: new Map() });
  for (const name of toml.keys(group)) {
    const member = members.get(name) ?? { name, inSheet: false, own: new Map(), copied: new Map() };
    for (const stat of toml.keys(group, name)) {
      member.own.set(stat, (stat === "gear" ? showList : show)(toml.get(group, name, stat)));
    }
    members.set(name, member);
  }
  for (const member of members.values()) {
    const line = new Set([member]);
    for (const { own } of line) {
      const model = members.get(own.get("like") ?? "");
      if (model) line.add(model);
    }
    member.copied = new Map(
      [...line]
        .slice(1)
        .reverse()
        .flatMap(({ own }) => [...own]),
    );
    member.copied.delete("like");
  }
  return [...members.values()];
}

export const statOf = (member: Member, stat: string): string | undefined =>
  member.own.get(stat) ?? member.copied.get(stat);

export interface Squad {
  who: string;
  count: Value;
}

/** Null if the line-up has a form that only the text can show, such as teams or gear slots. */
export function lineUp(value: Value | undefined): Squad[] | null {
  const squads = listOf(value).map((entry) => {
    if (typeof entry === "string") return { who: entry, count: 1 };
    const isSquad =
      entry instanceof Map && [...entry.keys()].every((key) => key === "who" || key === "count");
    return isSquad ? { who: show(entry.get("who")), count: entry.get("count") ?? 1 } : null;
  });
  return squads.every((squad) => squad !== null) ? squads : null;
}

export function writeLineUp(squads: Squad[]): Value {
  const entries = squads.map(({ who, count }) => (count === 1 ? who : table({ who, count })));
  return entries.length === 1 && entries[0] ? entries[0] : entries;
}

/** One line-up is side b, and several are waves. */
export function setOpponents(toml: Toml, lineUps: Value[]): Toml {
  return lineUps.length > 1
    ? toml.set(["fight", "waves"], lineUps).remove(["fight", "b"])
    : toml.set(["fight", "b"], lineUps[0]).remove(["fight", "waves"]);
}

export const LINE_UPS: Path[] = [
  ["fight", "a"],
  ["fight", "b"],
  ["tournament", "entrants"],
  ["timeline", "who"],
];

export function freeName(stem: string, taken: string[]): string {
  let name = stem;
  for (let number = 2; taken.includes(name); number++) name = `${stem}_${number}`;
  return name;
}

/** Those who were `like` it keep the stats that they had from it. */
export function removeMember(toml: Toml, group: Group, name: string): Toml {
  let text = removeAxes(toml, (axis) => axis.startsWith(`${name}.`));
  for (const other of toml.keys(group).filter((other) => toml.get(group, other, "like") === name)) {
    const wanting = toml
      .keys(group, name)
      .filter((stat) => stat === "like" || toml.get(group, other, stat) === undefined);
    text = text.remove([group, other, "like"]);
    for (const stat of wanting) text = text.set([group, other, stat], toml.get(group, name, stat));
  }
  const has = (value: Value | undefined): boolean =>
    group === "characters" && (lineUp(value) ?? []).some(({ who }) => who === name);
  const others = (value: Value | undefined): Squad[] =>
    (lineUp(value) ?? []).filter(({ who }) => who !== name);
  for (const path of LINE_UPS.filter((path) => has(toml.get(...path))))
    text = text.set(path, writeLineUp(others(toml.get(...path))));
  const waves = listOf(toml.get("fight", "waves"));
  if (waves.some(has)) {
    const left = waves.flatMap((wave) =>
      !has(wave) ? [wave] : others(wave).length ? [writeLineUp(others(wave))] : [],
    );
    text = setOpponents(text, left);
  }
  return text.remove([group, name]);
}

/** Renames it wherever it stands alone or before a dot, but not in prose, rules or stats' names. */
export function renameMember(toml: Toml, group: Group, name: string, wanted: string): Toml {
  return toml.rename((text, path) => {
    const [top = "", , stat] = path;
    if (!top || ["title", "question", "rules", "sheets"].includes(top)) return text;
    if (text.startsWith(`${name}.`)) return wanted + text.slice(name.length);
    if (text !== name) return text;
    if (top !== "characters" && top !== "items") return wanted;
    const isIts = path.length === 1 ? top === group : stat === (group === top ? "like" : "gear");
    return isIts ? wanted : text;
  });
}
