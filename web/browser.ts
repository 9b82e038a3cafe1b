// The browser that the tests and the benchmark drive, and the page that they open in it.

import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { LaunchOptions } from "@playwright/test";

export const PAGE = pathToFileURL(resolve(import.meta.dirname, "dist/quintain.html")).href;

/** `CHROMIUM` names another program, or gives its path. */
export function chromiumOptions(): LaunchOptions {
  const name = process.env.CHROMIUM ?? "chromium";
  const places = isAbsolute(name)
    ? [name]
    : (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));
  const executablePath = places.find(existsSync);
  if (!executablePath)
    throw new Error(`There is no \`${name}\`. Install Chromium, or set CHROMIUM to a browser's path.`);
  return { executablePath, args: ["--disable-gpu", "--disable-quic"] };
}
