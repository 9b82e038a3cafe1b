import type { Files, Job } from "../engine/api";
import { Toml } from "../scenario/toml";
import { show } from "../scenario/values";

/** A scenario, with its rule files and sheets. */
export interface Project extends Job {
  id: string;
}

export function newId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(2)), (part) => part.toString(36)).join("");
}

export const newProject = (scenario: string, files: Files): Project => ({
  id: newId(),
  scenario,
  files,
});

export function textOf(project: Job, name: string = project.scenario): string {
  const content = project.files[name];
  return typeof content === "string" ? content : "";
}

export const withFile = (project: Project, name: string, content: string | Uint8Array): Project => ({
  ...project,
  files: { ...project.files, [name]: content },
});

export const stemOf = (name: string): string => name.replace(/^.*\//, "").replace(/\.[^.]*$/, "");

export const titleOf = (project: Job): string =>
  show(Toml.parse(textOf(project))?.get("title")) || stemOf(project.scenario);

export const isScenario = (name: string): boolean => /\.toml$/i.test(name);
export const isSheet = (name: string): boolean => /\.(csv|tsv|xlsx|xls|ods|json)$/i.test(name);

export const isRules = (name: string): boolean => /\.rules$/i.test(name);

/** The project's name for a file that its scenario calls `name`. */
export const beside = (project: Job, name: string): string => project.scenario.replace(/[^/]*$/, "") + name;

export const filesWhere = (files: Files, isWanted: (name: string) => boolean): Files =>
  Object.fromEntries(Object.entries(files).filter(([name]) => isWanted(name)));

/** The name itself, or the first numbered one that no file has. */
export function freeFileName(name: string, files: Files): string {
  let free = name;
  for (let number = 2; Object.hasOwn(files, free); number++)
    free = name.replace(/(\.[^.]*)?$/, `-${number}$1`);
  return free;
}
