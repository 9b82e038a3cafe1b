// The engine's WebAssembly, out of the page. Brotli packs it a quarter smaller than gzip, but few browsers unpack that.

import startBrotli, { decompress } from "brotli-dec-wasm/web";
import { Refusal } from "./api";
import { fromBase64 } from "./base64";

const packed = (id: string): Uint8Array<ArrayBuffer> =>
  fromBase64(document.getElementById(id)?.textContent ?? "");

export async function compileEngine(): Promise<WebAssembly.Module> {
  try {
    await startBrotli({ module_or_path: packed("brotli") });
    return await WebAssembly.compile(decompress(packed("engine")) as Uint8Array<ArrayBuffer>);
  } catch (error) {
    throw Refusal.of(
      `this browser cannot start Quintain's engine (${error})`,
      "open the page in a recent Chrome, Edge, Firefox or Safari",
    );
  }
}
