// The stats and values of the open scenario, by the key that a sweep or a tuning calls them.

import { computed } from "@preact/signals";
import { scenario } from "../project/session";
import { LINE_UPS, type Member } from "../scenario/cast";
import { amountOf } from "../scenario/cell";
import { words } from "../scenario/modules";
import type { Value } from "../scenario/toml";
import { cast, stats } from "../study/reference";

/** More characters than this are too many to show or list all at once. */
export const MOST_AT_ONCE = 8;

/** Everyone, or of a large cast those whom the study names. */
export const inPlay = computed((): Member[] => {
  const all = cast.characters.value;
  if (all.length <= MOST_AT_ONCE) return all;
  const named = [...LINE_UPS, ["fight", "waves"]].flatMap((path) => words(scenario.value?.get(...path)));
  const playing = all.filter(({ name }) => named.includes(name));
  return (playing.length ? playing : all).slice(0, MOST_AT_ONCE);
});

export const settings = computed((): Map<string, Value> => {
  const toml = scenario.value;
  const found = new Map<string, Value>();
  for (const name of toml?.keys("values") ?? []) found.set(name, toml?.get("values", name) ?? "");
  for (const { name, own, copied } of [...inPlay.value, ...cast.items.value.slice(0, MOST_AT_ONCE)]) {
    for (const [stat, text] of new Map([...copied, ...own])) {
      if (!["like", "set"].includes(stat))
        found.set(`${name}.${stat}`, amountOf(text, stats.value.get(stat)) ?? "");
    }
  }
  return found;
});

export const numbers = computed(
  () =>
    new Map([...settings.value].filter((entry): entry is [string, number] => typeof entry[1] === "number")),
);
