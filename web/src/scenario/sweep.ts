// The axes of a scenario's sweep.

import { type Path, type Table, type Toml, table, type Value } from "./toml";

export interface Axis {
  /** As a column is named, such as `rogue.skill`. */
  name: string;
  /** Where it is written. */
  path: Path;
  value: Value;
  /** Whether it is a table of named cases. */
  isCases: boolean;
}

/** Any other table holds axes or cases. */
const isOneAxis = (value: Table): boolean => value.has("from") || value.has("sheet");

export function axesOf(toml: Toml): Axis[] {
  const walk = (path: Path, value: Value): Axis[] => {
    const name = path.slice(1).join(".");
    if (!(value instanceof Map) || isOneAxis(value)) return [{ name, path, value, isCases: false }];
    const isCase = (inner: Value): boolean => inner instanceof Map && !isOneAxis(inner);
    const isOwner = name === "characters" || name === "items";
    if (path.length === 2 && !isOwner && [...value.values()].every(isCase)) {
      return [{ name, path, value, isCases: true }];
    }
    return [...value].flatMap(([key, inner]) => walk([...path, key], inner));
  };
  return toml.keys("sweep").flatMap((key) => walk(["sweep", key], toml.get("sweep", key) ?? ""));
}

const dottedKeys = (value: Value): string[] =>
  value instanceof Map
    ? [...value].flatMap(([key, inner]) => [key, ...dottedKeys(inner).map((rest) => `${key}.${rest}`)])
    : [];

/** The keys that the sweep sets in every cell, each with the axis that does so. */
export function sweptKeys(toml: Toml): Map<string, Axis> {
  const keysOf = ({ name, value, isCases }: Axis): string[] => {
    const [first = [], ...others] =
      isCases && value instanceof Map ? [...value.values()].map(dottedKeys) : [[name]];
    return first.filter((key) => others.every((keys) => keys.includes(key)));
  };
  const pairs = axesOf(toml).flatMap((axis) => keysOf(axis).map((key) => [key, axis] as const));
  return new Map(pairs.map(([key, axis]) => [key.replace(/^(characters|items)\./, ""), axis]));
}

export function removeAxes(toml: Toml, isUnwanted: (name: string) => boolean): Toml {
  const unwanted = axesOf(toml).filter((axis) => isUnwanted(axis.name));
  const left = unwanted.reduce((text, axis) => text.remove(axis.path), toml);
  return unwanted.length && !left.keys("sweep").length ? left.remove(["sweep"]) : left;
}

/** Some values to try in place of one. */
function spread(value: Value): Value {
  if (typeof value === "boolean") return [false, true];
  if (typeof value !== "number") return [value];
  if (!Number.isInteger(value))
    return [0.5, 0.75, 1, 1.25, 1.5].map((by) => Number((by * value).toPrecision(3)));
  const rough = Math.max(1, Math.abs(value) / 8);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((times) => times * unit >= rough) ?? 10);
  const from = value < 0 ? value - 3 * step : Math.max(Math.min(value, 1), value - 3 * step);
  return table({ from, to: from + 6 * step, step });
}

export function addAxis(toml: Toml, name: string, value: Value, choices: Value[] = []): Toml {
  return toml.set(["sweep", name], choices.length ? choices : spread(value));
}
