// A project as a zip, and as a link that carries the same zip. A worker unpacks both, within limits.

import { strToU8, zipSync } from "fflate";
import { type Files, Refusal } from "../engine/api";
import { fromBase64, toBase64 } from "../engine/base64";
import { desk } from "../engine/pool";
import { download } from "../ui/download";
import { isScenario, newProject, type Project, stemOf } from "./project";

const MOST_FILE_BYTES = 20_000_000;
/** Chat and mail programs cut off much longer links. */
const MOST_LINK_LETTERS = 16_000;

export function zipOf(files: Files): Uint8Array {
  const bytes = (content: Files[string]): Uint8Array =>
    typeof content === "string" ? strToU8(content) : content;
  return zipSync(Object.fromEntries(Object.entries(files).map(([name, content]) => [name, bytes(content)])));
}

/** The scenario goes first, which is how it is known again among several. */
const zip = ({ scenario, files }: Project): Uint8Array => zipOf({ [scenario]: "", ...files });

export const downloadZip = (project: Project): void =>
  download(`${stemOf(project.scenario)}.zip`, zip(project));

export const pageAddress = (): string => location.href.replace(/#.*/, "");

export function linkTo(project: Project): string {
  const letters = toBase64(zip(project)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  if (letters.length > MOST_LINK_LETTERS) {
    throw Refusal.of("this project is too large for a link", "download it as a zip, and send that");
  }
  return `${pageAddress()}#open/${letters}`;
}

/** The files in a zip, or else the file itself, with text decoded as the command does it. */
export async function unpack(file: File): Promise<Files> {
  if (file.size > MOST_FILE_BYTES) {
    const message = `\`${file.name}\` is too big: the limit is ${MOST_FILE_BYTES / 1e6} MB`;
    throw Refusal.of(message, "check that it is the right file");
  }
  return desk.call("unpack", { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) });
}

/** Always a new project, so that nothing a stranger sends can replace one. */
export function projectOf(files: Files): Project {
  const scenario = Object.keys(files).find(isScenario);
  if (!scenario) throw Refusal.of("there is no scenario among these files", "a project needs a `.toml` file");
  return newProject(scenario, files);
}

export async function projectInLink(letters: string): Promise<Project> {
  try {
    if (letters.length > MOST_LINK_LETTERS) throw new RangeError();
    const bytes = fromBase64(letters.replaceAll("-", "+").replaceAll("_", "/"));
    return projectOf(await desk.call("unpack", { name: "link.zip", bytes }));
  } catch {
    throw Refusal.of(
      "this link is cut short, damaged or too large",
      "ask for it again, or for the project's zip",
    );
  }
}
