// The engine's WebAssembly, out of the page.

import { Refusal } from "./api";
import type { Packed, Unpacked } from "./unpacker";

declare const UNPACKER_SOURCE: string;

export const scriptOf = (source: string): string =>
  URL.createObjectURL(new Blob([source], { type: "text/javascript" }));

const unpacker = new Worker(scriptOf(UNPACKER_SOURCE));
const packed = (id: string): string => document.getElementById(id)?.textContent ?? "";
unpacker.postMessage({ brotli: packed("brotli"), engine: packed("engine") } satisfies Packed);

const next = (): Promise<Unpacked> =>
  new Promise((resolve) => {
    unpacker.onmessage = ({ data }: MessageEvent<Unpacked>) => resolve(data);
    unpacker.onerror = (event) => resolve(event.message ?? "it allows no workers");
  });

/** A worker starts only while the page is idle, so the page waits for this before it gets busy. */
export const unpacking = next();

export const compiled: Promise<WebAssembly.Module> = unpacking.then(async (fault) => {
  const engine = fault ?? (await next());
  unpacker.terminate();
  if (typeof engine !== "string") return engine;
  throw Refusal.of(
    `this browser cannot start Quintain's engine (${engine})`,
    "open the page in a recent Chrome, Edge, Firefox or Safari",
  );
});
