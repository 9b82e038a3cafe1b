// What the engine knows of the open project's modules and sheets, for the controls and the editor.

import { computed, effect, signal, untracked } from "@preact/signals";
import type { Answer, Api, Ask } from "../engine/api";
import { desk } from "../engine/pool";
import { filesWhere, isRules, isSheet } from "../project/project";
import { project, scenario } from "../project/session";
import { type Member, membersOf } from "../scenario/cast";
import { loadedModules, statsOf } from "../scenario/modules";
import { show } from "../scenario/values";

const NO_SHEETS: Answer<"sheets"> = { characters: [], items: [] };

export const reference = signal<Answer<"reference">>({ modules: [], schema: "{}" });
const sheets = signal(NO_SHEETS);

export const loaded = computed(() => loadedModules(scenario.value, reference.value.modules));
export const stats = computed(() => statsOf(loaded.value));

const members = (group: "characters" | "items"): Member[] =>
  scenario.value ? membersOf(scenario.value, group, sheets.value[group]) : [];

export const cast = {
  characters: computed(() => members("characters")),
  items: computed(() => members("items")),
};

export const characterNames = computed(() => cast.characters.value.map(({ name }) => name));

/** Asks again whenever one of the `causes` has changed. The run tells of any failure. */
function keepAsking<Name extends keyof Api>(
  name: Name,
  causes: () => unknown[],
  ask: () => Ask<Name>,
  take: (answer: Answer<Name> | null) => void,
): void {
  let last: unknown[] = [];
  let control = new AbortController();
  effect(() => {
    const now = causes();
    if (now.length === last.length && now.every((cause, at) => cause === last[at])) return;
    last = now;
    control.abort();
    control = new AbortController();
    const { signal } = control;
    desk.call(name, untracked(ask), signal).then(take, () => signal.aborted || take(null));
  });
}

export function keepReferenceLive(): void {
  const contents = (isWanted: (name: string) => boolean): unknown[] =>
    Object.entries(filesWhere(project.value.files, isWanted)).flat();
  keepAsking(
    "reference",
    () => ["modules", ...contents(isRules)],
    () => ({ files: filesWhere(project.value.files, isRules) }),
    (answer) => {
      if (answer) reference.value = answer;
    },
  );
  keepAsking(
    "sheets",
    () => [show(scenario.value?.get("sheets")), ...contents(isSheet)],
    () => ({ job: project.value }),
    (answer) => {
      sheets.value = answer ?? NO_SHEETS;
    },
  );
}
