// What a worker can be asked, and what it answers. crates/web has the other half of each.

/** A file is text, or bytes if it is a workbook or a font. */
export type Files = Record<string, string | Uint8Array>;

export interface Job {
  scenario: string;
  files: Files;
  /** In place of the scenario's own count, for an early look at the results. */
  fights?: number;
}

export interface Problem {
  severity: "error" | "warning";
  text: string;
  notes: string[];
  /** `replacement` is what to write over the place, if the remedy is as simple as that. */
  help: { text: string; replacement: string | null }[];
  place: Place | null;
}

/** `start` and `end` count UTF-16 units, as the editor does. */
export interface Place {
  file: string;
  line: number;
  start: number;
  end: number;
}

export interface Plan {
  cells: number;
  fights: number;
  /** Whether a cell's fights can be played in parts and joined. */
  splittable: boolean;
  /** Whether fewer fights give a quicker, rougher answer. */
  sampled: boolean;
  traceable: boolean;
}

export interface Stat {
  name: string;
  /** Null if every character must give it. */
  default: string | null;
  meaning: string;
  /** The words that it may be, if there are only some. */
  words: string[];
}

export interface Module {
  /** A built-in name, or a file's. */
  name: string;
  summary: string;
  text: string;
  /** With those of the built-in modules that it uses. */
  stats: Stat[];
  uses: string[];
  tracks: string[];
  measures: string[];
  rules: string[];
}

/** A character or an item from a sheet. */
export interface SheetRow {
  name: string;
  stats: [string, string][];
}

/** The top of a sheet. */
export interface Glimpse {
  /** Empty unless there are several to choose from. */
  tabs: string[];
  tab: string | null;
  /** `stat` is what the heading is read as, unless `columns` says otherwise. */
  headings: { text: string; stat: string }[];
  nameColumn: number;
  rows: string[][];
}

/** Some axes of the sweep, each with its value. */
export type Settings = [axis: string, value: string][];

/** A point, bar or tile. Its box is in points, and a point has no size. */
export interface Mark {
  x: number;
  y: number;
  width: number;
  height: number;
  series: string;
  panel: string;
  values: [label: string, value: string][];
  cell: Settings;
}

export interface Drawing {
  place: [figure: number, page: number];
  title: string;
  svg: string;
  /** In points. */
  width: number;
  height: number;
  marks: Mark[];
}

export interface Listing {
  title: string;
  header: string[];
  numeric: boolean[];
  rows: string[][];
  note: string;
}

export interface View {
  title: string;
  question: string;
  footnote: string;
  keyNumbers: [caption: string, number: string][];
  findings: string[];
  figures: Drawing[];
  listings: Listing[];
  tables: string[];
  warnings: string[];
}

/** What is left out stays as the scenario has it. */
export interface Look {
  /** In millimetres. */
  width?: number;
  dpi?: number;
  print?: boolean;
}

export type Chances = "exactly" | "at-least" | "at-most";
export type Format = "png" | "svg";

export interface Reading {
  summary: string;
  steps: string[];
  problems: Problem[];
}

export interface Rolls {
  /** One for each expression. */
  readings: Reading[];
  figure: Drawing | null;
  listing: Listing | null;
  /** Why there is no figure. */
  problems: Problem[];
}

export interface Story {
  heading: string;
  fight: number;
  lines: { depth: number; text: string; source: string }[];
  problems: Problem[];
}

/** Tallies and tables travel as text that only Rust reads, since their numbers outgrow JavaScript's. */
export type Piece = string;
export type Results = string;

type Drawn = { results: Results; files: Files; look: Look };
type Rolled = { expressions: string[]; chances: Chances; look: Look };

export interface Picture {
  name: string;
  bytes: Uint8Array;
}

export interface Api {
  reference(ask: { files: Files }): { modules: Module[]; schema: string };
  unpack(ask: { name: string; bytes: Uint8Array }): Files;
  peek(ask: { name: string; tab: string | null; files: Files }): Glimpse;
  sheets(ask: { job: Job }): { characters: SheetRow[]; items: SheetRow[] };
  plan(ask: { job: Job }): { plan: Plan; problems: Problem[] };
  check(ask: { name: string; files: Files }): Problem[];
  play(ask: { job: Job; cells: [number, number]; from: number; until: number | null }): Piece;
  conclude(ask: { job: Job; pieces: Piece[] }): { results: Results; problems: Problem[] };
  compare(ask: { old: Results; new: Results }): { results: Results; problems: Problem[] };
  view(ask: Drawn): View;
  proof(ask: Drawn & Pick<Drawing, "place">): Drawing;
  picture(ask: Drawn & Pick<Drawing, "place"> & { format: Format }): Picture;
  report(ask: Drawn): Files;
  table(ask: { results: Results; name: string }): string;
  cells(ask: { job: Job }): string[];
  trace(ask: {
    job: Job;
    request: { cell: number; fight: number; find: string | null; short: boolean };
  }): Story;
  roll(ask: Rolled): Rolls;
  rollPicture(ask: Rolled & { format: Format }): Picture;
  rollTable(ask: { expressions: string[] }): string;
}

export type Ask<Name extends keyof Api> = Parameters<Api[Name]>[0];
export type Answer<Name extends keyof Api> = ReturnType<Api[Name]>;

export type Request = { module: WebAssembly.Module } | { name: keyof Api; ask: unknown };
export type Reply = { Ok: unknown } | { Err: Problem[] } | { died: string };

/** A failure that can be put to the user. */
export class Refusal extends Error {
  constructor(readonly problems: Problem[]) {
    super(problems[0]?.text);
  }

  static of(text: string, help: string): Refusal {
    return new Refusal([
      { severity: "error", text, notes: [], help: [{ text: help, replacement: null }], place: null },
    ]);
  }
}

export function problemsOf(error: unknown): Problem[] {
  if (error instanceof Refusal) return error.problems;
  const message = error instanceof Error ? error.message : String(error);
  return Refusal.of(message, "try again, or reload the page").problems;
}
