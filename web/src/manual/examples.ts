// What the manual's examples do when they are opened here, in place of being typed in a terminal.

import blank from "../project/blank.toml";
import { gather } from "../project/gather";
import { isRules, isScenario, newProject, type Project } from "../project/project";
import { go, start } from "../route";
import { showText, storyDialog } from "../study/view";

export interface Action {
  label: string;
  act(): void;
}

/** The words of a shell command. */
const split = (line: string): string[] =>
  Array.from(
    line.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g),
    ([, double, single, bare]) => double ?? single ?? bare ?? "",
  );

function commandAction(command: string, files: Record<string, string>): Action | undefined {
  const [verb, ...words] = split(command.replace(/\s+# .*/, ""));
  const flagsAt = words.findIndex((word) => word.startsWith("--"));
  const [first = "", ...others] = flagsAt < 0 ? words : words.slice(0, flagsAt);
  if (verb === "roll") return { label: "Open in Dice", act: () => go("dice", first, ...others) };
  if (!Object.hasOwn(files, first) || !isScenario(first) || words.includes("--set")) return undefined;
  if (verb === "run" && words.includes("--exact")) {
    const solved = { ...files, [first]: `exact = true\n${files[first]}` };
    return { label: "Solve it here", act: () => start(gather(first, solved)) };
  }
  if (verb !== "trace") return undefined;
  const act = (): void => {
    start(gather(first, files));
    storyDialog.value = {
      cell: [],
      find: words.includes("--find") ? words[words.indexOf("--find") + 1] : "",
    };
  };
  return { label: "See it blow by blow", act };
}

/** Reads a page's code blocks in order, since each may use the files that those before it wrote. */
export class Examples {
  private files: Record<string, string> = {};
  /** The files as they stood after each block. */
  private stages: Record<string, string>[] = [];

  /** What can be done with a block, or with each of its commands. */
  read(info: string, code: string): { file?: string; parts: { code: string; action?: Action }[] } {
    const [, way, file] = /\b(file|append)=(\S+)/.exec(info) ?? [];
    if (file)
      this.files = { ...this.files, [file]: `${way === "append" ? `${this.files[file]}\n` : ""}${code}\n` };
    const { files } = this;
    const stage = this.stages.push(files) - 1;
    if (file) {
      const act = (): void => {
        start(isScenario(file) ? gather(file, files) : this.around(file, code, stage));
        showText(file);
      };
      const opens = isScenario(file) || isRules(file);
      return { file, parts: [{ code, action: opens ? { label: "Open this example", act } : undefined }] };
    }
    const part = (code: string): { code: string; action?: Action } => {
      const command = /^\$ quintain (.*)/.exec(code)?.[1];
      return { code, action: command ? commandAction(command, files) : undefined };
    };
    return { parts: code.split(/\n(?=\$ )/).map(part) };
  }

  /** A rule file opens in the next scenario to use it, without what later steps add, or else beside a new study. */
  private around(rules: string, code: string, stage: number): Project {
    const projects = this.stages.slice(stage).flatMap((files) =>
      Object.keys(files)
        .filter(isScenario)
        .map((name) => gather(name, { ...this.files, ...files })),
    );
    const user = projects.find(({ files }) => Object.hasOwn(files, rules));
    return user ?? newProject("study.toml", { "study.toml": blank, [rules]: `${code}\n` });
  }
}
