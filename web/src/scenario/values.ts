// Between what is typed in a box and a TOML value.

import { Toml, type Value, write } from "./toml";

export function show(value: Value | undefined): string {
  if (value === undefined) return "";
  return typeof value === "string" ? value : write(value);
}

/** A number, true, false or a list is taken as one. All else is dice, a word or a formula. */
export function typed(text: string): Value | undefined {
  const trimmed = text.trim();
  if (!trimmed) return undefined;
  const isLiteral = /^([+-]?[\d_]+(\.\d+)?(e\d+)?|true|false|\[.*\]|\{.*=.*\})$/.test(trimmed);
  return (isLiteral ? Toml.parse(`it = ${trimmed}`)?.get("it") : undefined) ?? trimmed;
}

export function listOf(value: Value | undefined): Value[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? value : [value];
}

export const showList = (value: Value | undefined): string => listOf(value).map(show).join(", ");

/** Splits at the commas that are outside brackets. */
export function typedList(text: string): Value[] {
  const items = [""];
  let depth = 0;
  for (const letter of text) {
    depth += Number("([{".includes(letter)) - Number(")]}".includes(letter));
    if (letter === "," && depth <= 0) items.push("");
    else items[items.length - 1] += letter;
  }
  return items.map(typed).filter((item) => item !== undefined);
}

/** A stretch around a number, and a step that suits it. */
export function around(value: number): { from: number; to: number; step: number } {
  if (!Number.isInteger(value)) {
    const step = 10 ** Math.floor(Math.log10(Math.abs(value)) - 1);
    const end = Number((value * 2).toPrecision(2));
    return { from: Math.min(0, end), to: Math.max(0, end), step: Number(step.toPrecision(1)) };
  }
  if (value < 10) return { from: Math.min(0, value - 2), to: Math.max(10, value + 5), step: 1 };
  return { from: 1, to: value * 2, step: 1 };
}
