// The project that is open: editing it, undoing, and saving it at every change.

import { computed, signal } from "@preact/signals";
import { shelf } from "../scenario/kind";
import { Toml } from "../scenario/toml";
import { tell } from "../ui/Toasts";
import { newId, newProject, type Project, textOf, withFile } from "./project";
import * as store from "./store";
import welcome from "./welcome.toml";

const example = (): Project => newProject("duel.toml", { "duel.toml": welcome });

export const project = signal(example());

const scenarioText = computed(() => textOf(project.value));
/** Null while the text is not TOML. */
export const scenario = computed(() => Toml.parse(scenarioText.value));

/** Projects with changes that storage does not have yet. */
export const unsaved = signal<ReadonlyMap<string, Project>>(new Map());
/** Why the last save failed. */
export const storageFault = signal<string | null>(null);
/** The stored revision that each project opened here builds on. An example has none until it is changed. */
export const revisions = signal<ReadonlyMap<string, string>>(new Map());
export const history = signal<{ past: Project[]; future: Project[] }>({ past: [], future: [] });

const tabs = new BroadcastChannel("quintain");
/** Edits closer together than this, in milliseconds, are undone as one. */
const BURST = 500;
let lastEdit = Number.NEGATIVE_INFINITY;
let isSaving = false;

function setUnsaved(id: string, latest: Project | null): void {
  const others = [...unsaved.value].filter(([other]) => other !== id);
  unsaved.value = new Map(latest ? [...others, [id, latest]] : others);
}

function setRevision(id: string, revision: string): void {
  revisions.value = new Map(revisions.value).set(id, revision);
}

/** Another tab got there first, so this one's changes become a project of their own. */
function fork(id: string): void {
  const copy = { ...(unsaved.value.get(id) ?? project.value), id: newId() };
  setUnsaved(id, null);
  setUnsaved(copy.id, copy);
  if (project.value.id === id) project.value = copy;
  tell("Another tab changed this project too. Both versions are kept, under Projects.");
}

export async function flush(): Promise<void> {
  if (isSaving) return;
  isSaving = true;
  try {
    for (let [next] = unsaved.value.values(); next; [next] = unsaved.value.values()) {
      const revision = await store.save(next, revisions.value.get(next.id));
      if (revision === null) {
        fork(next.id);
        continue;
      }
      setRevision(next.id, revision);
      if (unsaved.value.get(next.id) === next) setUnsaved(next.id, null);
      tabs.postMessage(null);
    }
    storageFault.value = null;
  } catch (error) {
    const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
    storageFault.value = isFull ? "This browser's storage is full" : "This browser refuses to store projects";
  } finally {
    isSaving = false;
  }
}

export function keep(changed: Project): void {
  setUnsaved(changed.id, changed);
  void flush();
}

/** Each edit is undone by itself, unless it `continues` typing or dragging. */
export function edit(change: (old: Project) => Project, continues = false): void {
  const old = project.value;
  project.value = change(old);
  const { past } = history.value;
  const joins = continues && performance.now() - lastEdit < BURST;
  history.value = { past: joins ? past : [...past.slice(-199), old], future: [] };
  lastEdit = continues ? performance.now() : Number.NEGATIVE_INFINITY;
  keep(project.value);
}

export function editScenario(change: (toml: Toml) => Toml, continues = false): void {
  const toml = scenario.value;
  if (!toml) return;
  let text: string;
  try {
    text = change(toml).text;
  } catch {
    tell("That change does not fit the way this scenario is written. Make it under Text.");
    return;
  }
  if (text !== toml.text) edit((old) => withFile(old, old.scenario, text), continues);
}

export function travel(way: "undo" | "redo"): void {
  const { past, future } = history.value;
  const [now, then] = [project.value, (way === "undo" ? past : future).at(-1)];
  if (!then) return;
  history.value =
    way === "undo"
      ? { past: past.slice(0, -1), future: [...future, now] }
      : { past: [...past, now], future: future.slice(0, -1) };
  lastEdit = Number.NEGATIVE_INFINITY;
  project.value = { ...then, id: now.id };
  keep(project.value);
}

/** Shows a project without storing it. */
export function open(opened: Project): void {
  project.value = opened;
  history.value = { past: [], future: [] };
  shelf.clear();
}

/** Goes back to the example, if this is the project that is open. */
export function leave(id: string): void {
  if (project.value.id === id) open(example());
}

function openStored({ project: stored, revision }: store.Stored): void {
  setRevision(stored.id, revision);
  open(stored);
}

const isUsable = (stored: store.Stored): boolean => stored.format <= store.FORMAT && !stored.deleted;

/** Opens the project with this id, or else the latest. With neither, what is open stays. */
export async function resume(id: string | undefined): Promise<void> {
  const waiting = unsaved.value.get(id ?? "");
  if (waiting) return open(waiting);
  const all = (await store.list().catch(() => [])).filter(isUsable);
  const found = all.find((stored) => stored.project.id === id) ?? all[0];
  if (found) openStored(found);
}

/** Takes in what another tab has saved, if nothing here would be lost. */
async function catchUp(): Promise<void> {
  const now = project.value;
  const stored = await store.load(now.id).catch(() => undefined);
  const isQuiet = project.value === now && !unsaved.value.has(now.id);
  if (stored && isUsable(stored) && isQuiet && stored.revision !== revisions.value.get(now.id))
    openStored(stored);
}

tabs.onmessage = catchUp;
addEventListener("focus", catchUp);
addEventListener("beforeunload", (event) => {
  if (unsaved.value.size) event.preventDefault();
});
