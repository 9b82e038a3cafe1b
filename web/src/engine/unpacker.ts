// A worker that unpacks and compiles the engine while the page draws itself. Brotli packs it a quarter smaller than
// gzip, but few browsers unpack that.

import startBrotli, { decompress } from "brotli-dec-wasm/web";
import { fromBase64 } from "./base64";

export type Packed = Record<"brotli" | "engine", string>;
/** The engine, or why it cannot be had. A first, empty message says that work has begun. */
export type Unpacked = WebAssembly.Module | string;

self.onmessage = async ({ data }: MessageEvent<Packed>): Promise<void> => {
  self.postMessage(null);
  try {
    await startBrotli({ module_or_path: fromBase64(data.brotli) });
    self.postMessage(
      await WebAssembly.compile(decompress(fromBase64(data.engine)) as Uint8Array<ArrayBuffer>),
    );
  } catch (error) {
    self.postMessage(String(error));
  }
};
