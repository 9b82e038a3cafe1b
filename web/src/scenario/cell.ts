// What a designer's cell amounts to. A sheet may say `45 (6d8+18)` or `1d10 piercing`, but a scenario may not.

import type { Stat } from "../engine/api";
import type { Value } from "./toml";
import { typed } from "./values";

const DICE = /\d*d\d+(?:\s*[+-]\s*\d+)?/.source;
const AVERAGED = new RegExp(`^\\d+\\s*\\((${DICE})\\)`);
const REMARKED = new RegExp(
  `^(${DICE}|[+-]?\\d+(?:\\.\\d+)?)(?:\\s*\\([^()]*\\)|\\s+\\p{L}+\\.?|[+"])$`,
  "u",
);

/** The value without its remark or unit, as it can be dragged, swept or copied into the scenario. */
export function amountOf(text: string, stat: Stat | undefined): Value | undefined {
  const takesDice = stat !== undefined && (stat.default === null || /d\d/.test(stat.default));
  const [, amount = text] = (takesDice && AVERAGED.exec(text)) || REMARKED.exec(text) || [];
  return typed(amount);
}
