// The kind of study that a scenario is, and turning it into another.

import { lineUp } from "./cast";
import { removeAxes } from "./sweep";
import type { Toml } from "./toml";
import { listOf } from "./values";
import { setVaried, variedOf, widely } from "./varied";

const HEADINGS = ["roll", "timeline", "tournament", "tune", "worth"] as const;
export type Kind = (typeof HEADINGS)[number] | "fight";

export const KINDS: Record<Kind, { name: string; asks: string }> = {
  fight: { name: "Fight", asks: "Who wins, how often and how fast?" },
  tournament: { name: "Tournament", asks: "Everyone meets everyone. Which is best?" },
  tune: { name: "Tuning", asks: "What number makes the fight fair?" },
  worth: { name: "Worth", asks: "What does +1 in each stat do for side a?" },
  roll: { name: "Roll", asks: "What are the odds of one expression?" },
  timeline: { name: "Timeline", asks: "What happens step by step, with no enemy?" },
};

export const kindOf = (toml: Toml): Kind => HEADINGS.find((name) => toml.get(name) !== undefined) ?? "fight";

function asFight(toml: Toml, names: string[]): Toml {
  const entered = (lineUp(toml.get("tournament", "entrants")) ?? []).map(({ who }) => who);
  const [a, b = a] = new Set([...entered.filter((name) => names.includes(name)), ...names]);
  const text = HEADINGS.reduce((left, name) => left.remove([name]), toml);
  if (text.get("fight", "a") !== undefined) return text;
  return text.set(["fight", "a"], a).set(["fight", "b"], b);
}

/** A tuning of one number. Where several are tuned already, it joins them. */
export function tuning(toml: Toml, names: string[], key: string, value: number): Toml {
  const others = variedOf(toml);
  const text = kindOf(toml) === "tune" ? toml : asFight(toml, names);
  return setVaried(text, [...(others.length > 1 ? others : []), widely(key, value)]);
}

/** `numbers` are those that could be tuned, by key. */
export function asKind(toml: Toml, kind: Kind, names: string[], numbers: Map<string, number>): Toml {
  const fight = asFight(toml, names);
  if (kind === "worth") return fight.open(["worth"]);
  if (kind === "tune") {
    const owner = `${lineUp(fight.get("fight", "b") ?? listOf(fight.get("fight", "waves"))[0])?.[0]?.who}.`;
    const [key, value] = [...numbers].find(([key]) => key.startsWith(owner)) ?? [...numbers][0] ?? ["", 10];
    return tuning(fight, names, key, value);
  }
  if (kind !== "tournament") return fight;
  let text = removeAxes(fight, (axis) => axis === "fight.a" || axis === "fight.b");
  for (const key of ["a", "b", "waves", "encounters"]) text = text.remove(["fight", key]);
  if (!text.keys("fight").length) text = text.remove(["fight"]);
  return text.set(["tournament", "entrants"], names.slice(0, 12));
}
