// Taking one scenario out of a folder of them, with the files that it needs.

import { newProject, type Project } from "./project";

const folderOf = (path: string): string => path.replace(/[^/]*$/, "");

/** `name`, as the file `from` would find it. */
function resolve(from: string, name: string): string {
  const parts: string[] = [];
  for (const part of (folderOf(from) + name).split("/")) {
    if (part === "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** The scenario, the files that it names, and those that they name. Folders that all of them share are dropped. */
export function gather(scenario: string, all: Record<string, string>): Project {
  const paths = new Set([scenario]);
  for (const path of paths) {
    for (const [, name = ""] of all[path]?.matchAll(/"([^"\n]*)"/g) ?? []) {
      if (Object.hasOwn(all, resolve(path, name))) paths.add(resolve(path, name));
    }
  }
  let shared = folderOf(scenario);
  while ([...paths].some((path) => !path.startsWith(shared))) shared = folderOf(shared.slice(0, -1));
  const files = Array.from(paths, (path) => [path.slice(shared.length), all[path] ?? ""]);
  return newProject(scenario.slice(shared.length), Object.fromEntries(files));
}
