// The numbers that a tuning varies, each with its range.

import { removeAxes } from "./sweep";
import type { Toml, Value } from "./toml";
import { around, listOf, show } from "./values";

export type Varied = [key: string, range: Value];

/** `vary` is a key, a list of keys that share `range`, or a table of keys and their ranges. */
export function variedOf(toml: Toml): Varied[] {
  const walk = (path: string[], value: Value): Varied[] =>
    value instanceof Map && !value.has("from")
      ? [...value].flatMap(([key, inner]) => walk([...path, key], inner))
      : [[path.join("."), value]];
  const vary = toml.get("tune", "vary");
  if (vary instanceof Map) return walk([], vary);
  return listOf(vary).map((key) => [show(key), toml.get("tune", "range") ?? ""]);
}

export const isVaried = (toml: Toml, key: string): boolean => variedOf(toml).some(([other]) => other === key);

/** A number that is tuned cannot also be swept. */
export function setVaried(toml: Toml, varied: Varied[]): Toml {
  const text = removeAxes(toml, (axis) => varied.some(([key]) => key === axis));
  const [first, second] = varied;
  return first && !second
    ? text.set(["tune", "vary"], first[0]).set(["tune", "range"], first[1])
    : text.set(["tune", "vary"], new Map(varied)).remove(["tune", "range"]);
}

/** A range that is likely to hold the answer. */
export function widely(key: string, value: number): Varied {
  const { from, to } = around(value);
  return [key, `${key.endsWith(".count") ? 1 : from}..${Number.isInteger(value) ? to * 2 : to}`];
}
