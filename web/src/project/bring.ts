// Files that the user drops, picks or pastes, each taken for what it is.

import { signal } from "@preact/signals";
import { type Files, Refusal } from "../engine/api";
import { go, route, start } from "../route";
import { pickFiles } from "../ui/download";
import { tell, tellFailure } from "../ui/Toasts";
import { projectOf, unpack } from "./archive";
import { beside, isRules, isScenario, isSheet, stemOf, textOf, withFile } from "./project";
import { edit, editScenario, project, travel } from "./session";

export const SHEET_TYPES = ".csv,.tsv,.xlsx,.xls,.ods,.json";

export interface Brought {
  name: string;
  content: Files[string];
}

/** Open while it is set, and empty until there is a sheet. */
export const sheetDialog = signal<Brought | "empty" | null>(null);
export const isDropping = signal(false);

const isNamed = (name: string): boolean =>
  ['"', "'"].some((quote) => textOf(project.value).includes(quote + name + quote));

/** Adds a file to the open project. A rule file that the scenario does not name yet is loaded too. */
export function addFile({ name, content }: Brought): void {
  edit((old) => withFile(old, beside(old, name), content), true);
  if (isRules(name) && !isNamed(name)) {
    editScenario((toml) => toml.set(["rules", freeSlot(stemOf(name), toml.keys("rules"))], name), true);
  }
}

export function freeSlot(stem: string, taken: string[]): string {
  return taken.includes(stem) ? freeSlot(`more_${stem}`, taken) : stem;
}

function take(files: Files): void {
  if (Object.keys(files).some(isScenario)) {
    start(projectOf(files), true);
    return;
  }
  for (const [name, content] of Object.entries(files)) {
    const isKnown = Object.hasOwn(project.value.files, beside(project.value, name));
    if (isSheet(name) && !isKnown && !isNamed(name)) {
      sheetDialog.value = { name, content };
      continue;
    }
    sheetDialog.value = null;
    addFile({ name, content });
    tell(`${isKnown ? "Replaced" : "Added"} \`${name}\`.`, () => travel("undo"));
    go("study");
  }
}

export async function bring(picked: File[]): Promise<void> {
  try {
    const files: Files = Object.assign({}, ...(await Promise.all(picked.map(unpack))));
    if (picked.length && !Object.keys(files).length) {
      throw Refusal.of(
        "there is nothing here that Quintain reads",
        "bring a spreadsheet, or a `.toml` or `.rules` file",
      );
    }
    take(files);
  } catch (error) {
    tellFailure(error);
  }
}

export const openFiles = (): void => pickFiles(`.zip,.toml,.rules,.ttf,.otf,${SHEET_TYPES}`, bring);

export function pasteSheet(text: string): void {
  sheetDialog.value = { name: "pasted.csv", content: text.replace(/\r\n?/g, "\n") };
}

export function acceptDrops(): void {
  const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    isDropping.value = true;
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) isDropping.value = false;
  });
  const drop = (event: DragEvent): void => {
    isDropping.value = false;
    if (!hasFiles(event)) return;
    event.preventDefault();
    event.stopPropagation();
    void bring([...(event.dataTransfer?.files ?? [])]);
  };
  // Before the editor, which would insert the file's text.
  addEventListener("drop", drop, { capture: true });
  addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    const isForText = event.target instanceof Element && event.target.closest(".cm-editor, textarea");
    if (route.value[0] !== "study" || isForText || !/\t.*\r?\n.*\t/.test(text.slice(0, 100_000))) return;
    event.preventDefault();
    pasteSheet(text);
  });
}
