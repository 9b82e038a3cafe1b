// Packs the app, its worker, the engine, the studies and the manual into dist/quintain.html.

import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { brotliCompressSync, constants } from "node:zlib";
import { buildSync } from "esbuild";
import type { Page } from "./src/shipped";

const MOST_BYTES = 6_000_000;

const read = (path: string): string => readFileSync(path, "utf8").replaceAll("\r\n", "\n");

function bundle(entry: string, define: Record<string, unknown> = {}): string {
  const { outputFiles } = buildSync({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    target: "es2022",
    // The libraries that ask where they are do so only to fetch what we hand them.
    logOverride: { "empty-import-meta": "silent" },
    loader: { ".toml": "text" },
    define: Object.fromEntries(Object.entries(define).map(([name, value]) => [name, JSON.stringify(value)])),
  });
  return outputFiles.map((file) => file.text).join("");
}

/** Every file of the shipped studies, by its path. */
function studies(): Record<string, string> {
  const paths = readdirSync("../scenarios", { recursive: true, encoding: "utf8" }).sort();
  const wanted = paths.filter((path) => /\.(toml|rules|csv|tsv|json)$/.test(path));
  return Object.fromEntries(
    wanted.map((path) => [path.replaceAll("\\", "/"), read(join("../scenarios", path))]),
  );
}

/** The manual's pages, in the order in which the README lists them, and then any others. */
function pages(): Page[] {
  const listed =
    read("../README.md")
      .split("## Manual")[1]
      ?.match(/(?<=\(docs\/)[\w-]+\.md/g) ?? [];
  const files = new Set([...listed, ...readdirSync("../docs").filter((file) => file.endsWith(".md"))]);
  const page = (file: string): Page => ({ name: basename(file, ".md"), text: read(`../docs/${file}`) });
  return [...Array.from(files, page), licences()];
}

/** The page is handed on by itself, so it carries the notices of what is in it. */
function licences(): Page {
  const holders = new Map([
    [read("../LICENSE"), ["Quintain"]],
    [read("../crates/report/LICENSE-DEJAVU"), ["The DejaVu fonts"]],
  ]);
  const packages: Record<string, { dev?: boolean }> = JSON.parse(read("package-lock.json")).packages;
  for (const folder of Object.keys(packages).filter((folder) => folder && !packages[folder]?.dev)) {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    const text = file && read(join(folder, file));
    if (text) holders.set(text, [...(holders.get(text) ?? []), folder.replace(/.*node_modules\//, "")]);
  }
  const sections = Array.from(holders, ([text, names]) => `${names.join(", ")}:\n\n~~~~\n${text}\n~~~~\n\n`);
  const crates =
    "The engine also holds the Rust crates in Quintain's `Cargo.lock`, under their own licences.";
  return { name: "licences", text: `# Licences\n\n${sections.join("")}${crates}` };
}

/** Packing takes a while, so it is done again only for a new module. */
function packedEngine(): string {
  const [module, packed] = ["generated/quintain_web_bg.wasm", "generated/quintain_web_bg.wasm.br"];
  if ((statSync(packed, { throwIfNoEntry: false })?.mtimeMs ?? 0) < statSync(module).mtimeMs) {
    const params = { [constants.BROTLI_PARAM_QUALITY]: 10, [constants.BROTLI_PARAM_LGWIN]: 24 };
    writeFileSync(packed, brotliCompressSync(readFileSync(module), { params }));
  }
  return readFileSync(packed, "base64");
}

const script = bundle("src/main.tsx", {
  UNPACKER_SOURCE: bundle("src/engine/unpacker.ts"),
  WORKER_SOURCE: bundle("src/engine/worker.ts"),
  SHIPPED: { studies: studies(), pages: pages() },
});
const parts: Record<string, string> = {
  hash: createHash("sha256").update(script).digest("base64"),
  style: `<style>${bundle("src/styles/index.css")}</style>`,
  brotli: readFileSync("node_modules/brotli-dec-wasm/pkg/brotli_dec_wasm_bg.wasm", "base64"),
  engine: packedEngine(),
  script: `<script>${script}</script>`,
};
const page = read("src/index.html").replace(/(?:<!--)?@(\w+)@(?:-->)?/g, (_, name) => parts[name] ?? "");

const bytes = Buffer.byteLength(page);
mkdirSync("dist", { recursive: true });
writeFileSync("dist/quintain.html", page);
console.log(`web/dist/quintain.html: ${(bytes / 1e6).toFixed(2)} MB`);
if (bytes > MOST_BYTES) throw new Error(`The page must stay within ${MOST_BYTES / 1e6} MB.`);
