// Completion and help on hover, from the scenario's schema and from the modules that are loaded.

import type { CompletionSource } from "@codemirror/autocomplete";
import type { Extension, Text } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import type { Module } from "../engine/api";
import { isRules, textOf } from "../project/project";
import { project } from "../project/session";
import { firstSentence, loadedModules, statsOf } from "../scenario/modules";
import { Toml } from "../scenario/toml";
import { cast, reference } from "../study/reference";
import { DECLARATIONS, KEYWORDS } from "./languages";

interface Term {
  label: string;
  /** What kind of thing it is. */
  detail: string;
  info?: string;
}

interface Schema {
  $ref?: string;
  description?: string;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  anyOf?: Schema[];
  items?: Schema;
  $defs?: Record<string, Schema>;
}

/** The keys that the schema allows under a heading. */
function keysUnder(heading: string[]): Term[] {
  const root: Schema = JSON.parse(reference.value.schema);
  const forms = (schema?: Schema | boolean): Schema[] =>
    typeof schema === "object"
      ? [
          schema,
          ...[root.$defs?.[schema.$ref?.split("/").at(-1) ?? ""], ...(schema.anyOf ?? [])].flatMap(forms),
        ]
      : [];
  const inside = (outer: Schema[], key: string): Schema[] =>
    outer.flatMap((schema) => forms(schema.properties?.[key] ?? schema.additionalProperties));
  return heading
    .reduce(inside, [root])
    .flatMap((schema) => Object.entries(schema.properties ?? {}))
    .map(([label, schema]) => ({
      label,
      detail: "key",
      info: forms(schema).find((form) => form.description)?.description,
    }));
}

const moduleTerms = (): Term[] =>
  reference.value.modules.map((module) => ({
    label: module.name,
    detail: "module",
    info: firstSentence(module),
  }));

function statTerms(modules: Module[]): Term[] {
  return [...statsOf(modules).values()].map((stat) => ({
    label: stat.name,
    detail: stat.default === null ? "stat, which must be given" : `stat = ${stat.default}`,
    info: stat.meaning || undefined,
  }));
}

/** All that modules declare but stats, each with the comment above its line or beside it. */
function declaredTerms(modules: Module[]): Term[] {
  const declaration =
    /^((?:#.*\n)*)(?:replace |side |fight )?(track|measure|rule|modifier|condition|table|kind) ([\p{L}\p{N}_]+)(\(.*?\))?[^#\n]*(#.*)?/gmu;
  return modules.flatMap(({ text }) =>
    Array.from(text.matchAll(declaration), ([, above, kind, label = "", takes = "", beside]) => ({
      label,
      detail: `${kind} ${takes}`.trim(),
      info: (beside ?? above)?.replace(/^# ?/gm, "").replace(/\s+/g, " ").trim() || undefined,
    })),
  );
}

/** The line being typed is often not TOML yet, so it is left out. */
function scenarioWithout(text: Text, at: number): Toml | null {
  const { from, to } = text.lineAt(at);
  return Toml.parse(text.toString()) ?? Toml.parse(text.sliceString(0, from) + text.sliceString(to));
}

/** What may stand at a place in a file. */
function termsAt(name: string, text: Text, at: number): Term[] {
  const line = text.lineAt(at);
  const before = line.text.slice(0, at - line.from);
  if (/^[^"]*("[^"]*"[^"]*)*#/.test(before)) return [];
  const toml = isRules(name) ? Toml.parse(textOf(project.value)) : scenarioWithout(text, at);
  const modules = loadedModules(toml, reference.value.modules, isRules(name) ? [name] : []);
  const ofRules = [...statTerms(modules), ...declaredTerms(modules)];
  if (isRules(name)) {
    if (/^use\s/.test(before)) return moduleTerms();
    // After a dot comes something that a fighter has.
    if (/[^.]\.[\p{L}\p{N}_]*$/u.test(before))
      return ofRules.filter(({ detail }) => !/^(rule|modifier|table)/.test(detail));
    return [...ofRules, ...[...KEYWORDS, ...DECLARATIONS].map((label) => ({ label, detail: "" }))];
  }
  if (/^\s*\[[^.]*$/.test(before)) return keysUnder([]);
  const heading = [...text.sliceString(0, line.from).matchAll(/^\[+(.+?)\]/gm)].at(-1)?.[1]?.split(".") ?? [];
  const named = (detail: string, labels: string[] = []): Term[] => labels.map((label) => ({ label, detail }));
  const names = [
    ...named("character", [
      ...(toml?.keys("characters") ?? []),
      ...cast.characters.value.map(({ name }) => name),
    ]),
    ...named("item", toml?.keys("items")),
    ...named("value", toml?.keys("values")),
  ];
  const isKey = !before.includes("=") || /[{,]\s*[\w.]*$/.test(before.replace(/\[.*/, ""));
  if (!isKey) {
    if (/^\s*(title|question|says)\b/.test(before)) return [];
    return heading[0] === "rules" || /^\s*"?rules\b/.test(before) ? moduleTerms() : [...names, ...ofRules];
  }
  if (heading[0] === "sweep") return [...names, ...statTerms(modules)];
  return [
    ...keysUnder(heading),
    ...(["characters", "items"].includes(heading[0] ?? "") ? statTerms(modules) : []),
  ];
}

export function completions(name: string): CompletionSource {
  return (context) => {
    const word = context.matchBefore(/[\p{L}_][\p{L}\p{N}_-]*/u);
    const isDice = context.matchBefore(/(\d[a-z]\w*|\bd\d\w*)/);
    if (!context.explicit && (!word || isDice)) return null;
    const terms = termsAt(name, context.state.doc, context.pos);
    const options = [...new Map(terms.toReversed().map((term) => [term.label, term])).values()];
    return { from: word?.from ?? context.pos, options, validFor: /^[\p{L}\p{N}_-]*$/u };
  };
}

export function help(name: string): Extension {
  return hoverTooltip(({ state }, at) => {
    const line = state.doc.lineAt(at);
    const terms = termsAt(name, state.doc, at);
    // A module's name may hold a dash, which elsewhere is a minus.
    const words = [/[\p{L}\p{N}_-]+/gu, /[\p{L}\p{N}_]+/gu].flatMap((pattern) => [
      ...line.text.matchAll(pattern),
    ]);
    for (const { 0: word, index } of words) {
      const pos = line.from + index;
      const term = terms.find(({ label, detail }) => label === word && detail);
      if (!term || at < pos || at > pos + word.length) continue;
      const dom = Object.assign(document.createElement("div"), { className: "help" });
      dom.append(
        Object.assign(document.createElement("strong"), { textContent: `${word}: ${term.detail}` }),
        term.info ?? "",
      );
      return { pos, end: pos + word.length, above: true, create: () => ({ dom }) };
    }
    return null;
  });
}
