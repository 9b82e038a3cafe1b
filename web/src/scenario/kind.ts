// The kind of study that a scenario is, and turning it into another.

import { lineUp } from "./cast";
import { removeAxes } from "./sweep";
import type { Toml, Value } from "./toml";
import { listOf } from "./values";
import { setVaried, variedOf, widely } from "./varied";

const HEADINGS = ["roll", "timeline", "tournament", "tune", "worth"] as const;
const SIDES = ["a", "b", "waves", "encounters"];

export type Kind = (typeof HEADINGS)[number] | "fight";

export const KINDS: Record<Kind, { name: string; asks: string }> = {
  fight: { name: "Fight", asks: "Who wins, how often and how fast?" },
  tournament: { name: "Tournament", asks: "Everyone meets everyone. Which is best?" },
  tune: { name: "Tuning", asks: "What number makes the fight fair?" },
  worth: { name: "Worth", asks: "What does +1 in each stat do for the first of side a?" },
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

/** What changes of question have taken out, by heading. It is put back when its question returns. */
export const shelf = new Map<string, Value | undefined>();

function restored(toml: Toml, heading: string, wanted: (key: string) => boolean = () => true): Toml {
  const kept = shelf.get(heading);
  const entries = kept instanceof Map ? [...kept].filter(([key]) => wanted(key)) : [];
  return entries.reduce((text, [key, value]) => text.set([heading, key], value), toml);
}

/** `numbers` are those that could be tuned, by key. */
export function asKind(toml: Toml, kind: Kind, names: string[], numbers: Map<string, number>): Toml {
  const wasTournament = kindOf(toml) === "tournament";
  for (const heading of wasTournament ? ["tournament"] : ["fight", kindOf(toml)])
    shelf.set(heading, toml.get(heading));
  const fight = asFight(wasTournament ? restored(toml, "fight", (key) => SIDES.includes(key)) : toml, names);
  if (kind === "worth") return restored(fight.open(["worth"]), "worth");
  if (kind === "tune" && shelf.has("tune")) {
    const text = restored(fight, "tune");
    return setVaried(text, variedOf(text));
  }
  if (kind === "tune") {
    const owner = `${lineUp(fight.get("fight", "b") ?? listOf(fight.get("fight", "waves"))[0])?.[0]?.who}.`;
    const [key, value] = [...numbers].find(([key]) => key.startsWith(owner)) ?? [...numbers][0] ?? ["", 10];
    return tuning(fight, names, key, value);
  }
  if (kind !== "tournament") return fight;
  let text = removeAxes(fight, (axis) => axis === "fight.a" || axis === "fight.b");
  for (const key of SIDES) text = text.remove(["fight", key]);
  if (!text.keys("fight").length) text = text.remove(["fight"]);
  return restored(text.set(["tournament", "entrants"], names.slice(0, 12)), "tournament");
}
