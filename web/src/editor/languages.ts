// Colouring for scenarios and rule files. Mistakes come from the engine, so this need not parse.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import { isRules, isScenario } from "../project/project";

/** These are keywords only at the start of a line. */
export const DECLARATIONS =
  "use stat track measure rule replace on down vitality initiative turns side fight kind table condition modifier".split(
    " ",
  );
export const KEYWORDS =
  "if then else and or not let for in while return break continue until from is when each repeat as emit say give take end mod true false me".split(
    " ",
  );

const rules = StreamLanguage.define({
  languageData: { commentTokens: { line: "#" }, indentOnInput: /^\s*\}$/ },
  startState: () => ({ depth: 0 }),
  indent: ({ depth }, after, { unit }) => Math.max(0, depth - Number(after.startsWith("}"))) * unit,
  token(stream, state): string | null {
    const opensLine = /^\s*(replace |side |fight )?$/.test(stream.string.slice(0, stream.pos));
    if (stream.match(/^#.*/)) return "comment";
    if (stream.match(/^"[^"]*"?/)) return "string";
    if (stream.match(/^(\d*d[\d%]\w*|\d[\d_.]*)/)) return "number";
    if (!stream.match(/^[\p{L}_][\p{L}\p{N}_]*/u)) {
      const sign = stream.next();
      state.depth = Math.max(0, state.depth + Number(sign === "{") - Number(sign === "}"));
      return null;
    }
    const word = stream.current();
    if (KEYWORDS.includes(word) || (opensLine && DECLARATIONS.includes(word))) return "keyword";
    return stream.peek() === "(" ? "propertyName" : null;
  },
});

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
  { tag: [tags.keyword, tags.atom], color: "var(--accent)", fontWeight: "600" },
  { tag: tags.string, color: "var(--green)" },
  { tag: tags.number, color: "var(--orange)" },
  { tag: tags.propertyName, color: "var(--ink)" },
]);

export function languageOf(name: string): Extension {
  const language = isScenario(name) ? StreamLanguage.define(toml) : isRules(name) ? rules : [];
  return [language, syntaxHighlighting(colours)];
}
