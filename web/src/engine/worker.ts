// One instance of the engine. It is sent the compiled module, and then one request at a time.

import init, { answer } from "../../generated/quintain_web";
import type { Reply, Request } from "./api";
import { fromBase64, toBase64 } from "./base64";

let ready: Promise<unknown> | undefined;

const packBytes = (_: string, value: unknown): unknown => {
  if (value instanceof Uint8Array) return { base64: toBase64(value) };
  return typeof value === "string" ? value.toWellFormed() : value;
};

const unpackBytes = (_: string, value: { base64?: unknown } | null): unknown =>
  typeof value?.base64 === "string" ? fromBase64(value.base64) : value;

self.onmessage = async ({ data }: MessageEvent<Request>): Promise<void> => {
  if ("module" in data) {
    ready = init({ module_or_path: data.module });
    return;
  }
  let reply: Reply;
  try {
    await ready;
    reply = JSON.parse(answer(JSON.stringify({ [data.name]: data.ask }, packBytes)), unpackBytes);
  } catch (error) {
    reply = { died: String(error) };
  }
  self.postMessage(reply);
};
