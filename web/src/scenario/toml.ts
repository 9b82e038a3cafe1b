// Reads a TOML text, and changes it in place: all else stays as written, and no comment is lost.

import { type AST, parseTOML } from "toml-eslint-parser";

export type Path = readonly string[];
export type Table = Map<string, Value>;
export type Value = string | number | bigint | boolean | Value[] | Table;

type Holder = AST.TOMLTopLevelTable | AST.TOMLTable | AST.TOMLInlineTable;

const startsWith = (path: Path, start: Path): boolean => start.every((key, at) => path[at] === key);
const same = (a: Path, b: Path): boolean => a.length === b.length && startsWith(a, b);
const nameOf = (key: AST.TOMLBare | AST.TOMLQuoted): string => ("name" in key ? key.name : key.value);
const keysOf = (key: AST.TOMLKey): string[] => key.keys.map(nameOf);
const pairsOf = (holder: Holder): AST.TOMLKeyValue[] =>
  [...holder.body].filter((node) => node.type === "TOMLKeyValue");

const quote = (text: string): string => JSON.stringify(text.toWellFormed()).replaceAll("\x7f", "\\u007f");
const writeKey = (path: Path): string =>
  path.map((key) => (/^[\w-]+$/.test(key) ? key : quote(key))).join(".");

export function write(value: Value): string {
  if (typeof value === "string") return quote(value);
  if (Array.isArray(value)) return `[${value.map(write).join(", ")}]`;
  if (!(value instanceof Map)) return String(value);
  const pairs = Array.from(value, ([key, inner]) => `${writeKey([key])} = ${write(inner)}`);
  return pairs.length ? `{ ${pairs.join(", ")} }` : "{}";
}

export const table = (fields: Record<string, Value>): Table => new Map(Object.entries(fields));

function descend(root: Table, path: Path): Table {
  return path.reduce((outer, key) => {
    const known = outer.get(key);
    const inner = known instanceof Map ? known : new Map<string, Value>();
    outer.set(key, inner);
    return inner;
  }, root);
}

function fill(target: Table, holder: Holder): Table {
  for (const pair of pairsOf(holder)) {
    const keys = keysOf(pair.key);
    descend(target, keys.slice(0, -1)).set(keys.at(-1) ?? "", read(pair.value));
  }
  return target;
}

function read(node: AST.TOMLContentNode): Value {
  if (node.type === "TOMLArray") return node.elements.map(read);
  if (node.type === "TOMLInlineTable") return fill(new Map(), node);
  if (node.kind === "integer" && !Number.isSafeInteger(node.value)) return node.bigint;
  return "datetime" in node ? node.datetime : node.value;
}

/** Each change gives a new `Toml`. Of a `[[list]]` of tables, only its presence is seen. */
export class Toml {
  private readonly root: Table = new Map();
  private readonly holders: { path: Path; node: Holder }[] = [];
  private readonly pairs: { path: Path; node: AST.TOMLKeyValue }[] = [];
  private readonly program: AST.TOMLProgram;

  /** Throws if the text is not TOML. */
  constructor(readonly text: string) {
    this.program = parseTOML(text, { tomlVersion: "1.1" });
    const [top] = this.program.body;
    this.index([], top);
    fill(this.root, top);
    for (const node of top.body) {
      if (node.type !== "TOMLTable") continue;
      const path = keysOf(node.key);
      const target = descend(this.root, path);
      if (node.resolvedKey.length > path.length) continue;
      this.index(path, node);
      fill(target, node);
    }
  }

  static parse(text: string): Toml | null {
    try {
      return new Toml(text);
    } catch {
      return null;
    }
  }

  private index(path: Path, node: Holder): void {
    this.holders.push({ path, node });
    for (const pair of pairsOf(node)) {
      const full = [...path, ...keysOf(pair.key)];
      this.pairs.push({ path: full, node: pair });
      if (pair.value.type === "TOMLInlineTable") this.index(full, pair.value);
    }
  }

  get(...path: Path): Value | undefined {
    let found: Value | undefined = this.root;
    for (const key of path) found = found instanceof Map ? found.get(key) : undefined;
    return found;
  }

  keys(...path: Path): string[] {
    const found = this.get(...path);
    return found instanceof Map ? [...found.keys()] : [];
  }

  set(path: Path, value: Value | undefined): Toml {
    if (value === undefined) return this.remove(path);
    const known = this.pairs.find((pair) => same(pair.path, path));
    if (known) return this.splice(...known.node.value.range, write(value));
    if (this.get(...path) !== undefined) return this.remove(path).set(path, value);
    return this.add(path, value, path.slice(0, -1));
  }

  /** Makes an empty table, under a heading of its own unless its neighbours are written inline. */
  open(path: Path): Toml {
    return this.get(...path) === undefined ? this.add(path, new Map(), path) : this;
  }

  private add(path: Path, value: Value, heading: Path): Toml {
    const around = this.holders.filter((holder) => startsWith(path, holder.path));
    const { path: base, node } = around.reduce((a, b) => (b.path.length > a.path.length ? b : a));
    const [rest, pairs] = [path.slice(base.length), pairsOf(node)];
    const last = pairs.at(-1);
    const line = `${writeKey(rest)} = ${write(value)}`;
    if (node.type === "TOMLInlineTable") {
      return last
        ? this.splice(last.range[1], last.range[1], `, ${line}`)
        : this.splice(...node.range, `{ ${line} }`);
    }
    const isDotted = pairs.some((pair) => keysOf(pair.key)[0] === rest[0]);
    if (same(base, heading) || isDotted || (base.length > 0 && last)) {
      const after = last ?? (node.type === "TOMLTable" ? node.key : undefined);
      const end = after ? this.lineEnd(after.range[1]) : 0;
      return this.splice(end, end, after ? `\n${line}` : `${line}\n`);
    }
    const kin = this.holders.findLast(
      (holder) => holder.node.type === "TOMLTable" && holder.path[0] === path[0],
    );
    const end = kin ? this.lineEnd(kin.node.range[1]) : this.text.trimEnd().length;
    const opened = this.splice(end, end, `${end ? "\n\n" : ""}[${writeKey(heading)}]`);
    return same(heading, path) ? opened : opened.set(path, value);
  }

  remove(path: Path): Toml {
    const heading = this.holders.find(
      (holder) => holder.node.type === "TOMLTable" && startsWith(holder.path, path),
    );
    const node = heading?.node ?? this.pairs.find((pair) => startsWith(pair.path, path))?.node;
    if (!node) return this;
    if (node.type === "TOMLKeyValue" && node.parent.type === "TOMLInlineTable") {
      const others = node.parent.body
        .filter((pair) => pair !== node)
        .map((pair) => this.text.slice(...pair.range));
      return this.splice(...node.parent.range, others.length ? `{ ${others.join(", ")} }` : "{}").remove(
        path,
      );
    }
    const start = this.lineStart(node.range[0]);
    const end = this.lineEnd(node.range[1]) + 1;
    const leavesGap = this.text.slice(0, start).endsWith("\n\n") && this.text[end] === "\n";
    return this.splice(start, end + Number(leavesGap), "").remove(path);
  }

  /** Rewrites each key and string for which `change` gives other text. */
  rename(change: (text: string, path: Path) => string): Toml {
    const edits: [number, number, string][] = [];
    const visitKey = (key: AST.TOMLKey, path: Path): void => {
      key.keys.forEach((part, at) => {
        const name = change(nameOf(part), [...path, ...keysOf(key).slice(0, at)]);
        if (name !== nameOf(part)) edits.push([...part.range, writeKey([name])]);
      });
    };
    const visit = (node: AST.TOMLTable | AST.TOMLKeyValue | AST.TOMLContentNode, path: Path): void => {
      if ("key" in node) visitKey(node.key, path);
      const inner = "key" in node ? [...path, ...keysOf(node.key)] : path;
      if (node.type === "TOMLKeyValue") visit(node.value, inner);
      else if (node.type === "TOMLArray") for (const element of node.elements) visit(element, inner);
      else if ("body" in node) for (const pair of node.body) visit(pair, inner);
      else if (node.kind === "string" && change(node.value, path) !== node.value) {
        edits.push([...node.range, quote(change(node.value, path))]);
      }
    };
    for (const node of this.program.body[0].body) visit(node, []);
    return new Toml(
      edits.reduceRight((text, [from, to, put]) => text.slice(0, from) + put + text.slice(to), this.text),
    );
  }

  private lineStart(at: number): number {
    return this.text.slice(0, at).lastIndexOf("\n") + 1;
  }

  private lineEnd(at: number): number {
    const end = this.text.indexOf("\n", at);
    return end < 0 ? this.text.length : end;
  }

  /** Comments in the stretch that is replaced move to lines of their own above it. */
  private splice(from: number, to: number, put: string): Toml {
    const comments = this.program.comments.filter(({ range }) => range[0] >= from && range[1] <= to);
    const kept = comments.map(({ range }) => `${this.text.slice(...range)}\n`).join("");
    const start = this.lineStart(from);
    return new Toml(
      this.text.slice(0, start) + kept + this.text.slice(start, from) + put + this.text.slice(to),
    );
  }
}
