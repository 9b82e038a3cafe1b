import { Refusal } from "../engine/api";
import { tell } from "./Toasts";

export function download(name: string, content: string | Uint8Array): void {
  const href = URL.createObjectURL(new Blob([content as BlobPart], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function copy(text: string, said: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    throw Refusal.of(
      "the browser would not let this page copy",
      "allow it the clipboard, or download a file instead",
    );
  }
  tell(said);
}

export function pickFiles(accept: string, picked: (files: File[]) => void): void {
  const input = Object.assign(document.createElement("input"), { type: "file", accept, multiple: true });
  input.onchange = () => picked([...(input.files ?? [])]);
  input.click();
}

/** Rows for pasting into a spreadsheet. An apostrophe keeps a user's text from running as a formula. */
export function tabbed(rows: string[][]): string {
  const cell = (text: string): string => {
    const flat = text.replace(/\s+/g, " ").replaceAll("−", "-").trim();
    return /^["=+\-@＝＋－＠]/.test(flat) && !/^[+-][\d.,]+(e-?\d+)?%?$/.test(flat) ? `'${flat}` : flat;
  };
  return rows.map((row) => `${row.map(cell).join("\t")}\n`).join("");
}
