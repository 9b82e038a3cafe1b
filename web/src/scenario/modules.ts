// The modules that a scenario loads, and the stats that they read.

import type { Module, Stat } from "../engine/api";
import type { Toml, Value } from "./toml";

export function words(value: Value | undefined): string[] {
  if (typeof value === "string") return [value];
  if (value instanceof Map) return words([...value.values()]);
  return Array.isArray(value) ? value.flatMap(words) : [];
}

/** A project's own file comes before the built-in module of the same name. */
export function findModule(modules: Module[], name: string): Module | undefined {
  const file = `/${name.replace(/^[./]+|\.rules$/g, "")}.rules`;
  return (
    modules.find((module) => `/${module.name}`.endsWith(file)) ??
    modules.find((module) => module.name === name)
  );
}

/** Those named under `[rules]` or in the sweep, and all that they use. */
export function loadedModules(toml: Toml | null, modules: Module[], also: string[] = []): Module[] {
  const names = new Set([...also, ...words(toml?.get("rules")), ...words(toml?.get("sweep"))]);
  const find = (name: string): Module | undefined => findModule(modules, name);
  for (const name of names) for (const used of find(name)?.uses ?? []) names.add(used);
  return [...names.add("core")].map(find).filter((module) => module !== undefined);
}

export function statsOf(modules: Module[]): Map<string, Stat> {
  const stats = new Map<string, Stat>();
  for (const stat of modules.flatMap((module) => module.stats)) {
    if (!stats.get(stat.name)?.meaning) stats.set(stat.name, stat);
  }
  return stats;
}

export const firstSentence = (module: Module): string =>
  module.summary.replace(/\s+/g, " ").split(/(?<=\.) /)[0] ?? "";
