// Keeps the results in step with the open project: each change cancels the run and starts another.

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import {
  type Job,
  type Piece,
  type Plan,
  type Problem,
  problemsOf,
  type Results,
  type View,
} from "../engine/api";
import { desk } from "../engine/pool";
import { run } from "../engine/run";
import type { Project } from "../project/project";
import { project } from "../project/session";
import { route } from "../route";
import { paneWidth } from "./fit";

/** A run gets this long, in milliseconds, to show something before a change cancels it. So a drag is seen to work. */
const HEAD_START = 400;
/** A mistake is told only if it lasts this long, since most are half-typed words. */
const PATIENCE = 350;

export interface Shown {
  project: Project;
  plan: Plan;
  results: Results;
  view: View;
  /** Set while this is an early look. */
  fights: number | undefined;
}

export const shown = signal<Shown | null>(null);
export const pinned = signal<Shown | null>(null);
export const state = signal<"running" | "done" | "stopped" | "failed">("running");
export const progress = signal(0);
/** With the project that they were found in, whose text their places refer to. */
export const problems = signal<{ project: Project | null; found: Problem[] }>({ project: null, found: [] });
/** How long the last whole run took, in milliseconds. */
export const took = signal(0);

const isSame = (a: Job, b: Job): boolean => a.files === b.files && a.scenario === b.scenario;

export const isStale = computed(() => shown.value !== null && !isSame(shown.value.project, project.value));

let current: { project: Project; control: AbortController; began: number; hasShown: boolean } | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

const pause = (time: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, time));

export const viewOf = (results: Results, job: Job, signal?: AbortSignal): Promise<View> =>
  desk.call("view", { results, files: job.files, look: { width: paneWidth.peek() } }, signal);

async function play(played: Project, signal: AbortSignal): Promise<void> {
  const began = performance.now();
  const { plan, problems: warnings } = await desk.call("plan", { job: played }, signal);
  problems.value = { project: played, found: warnings };
  const show = async (job: Job, pieces: Piece[]): Promise<void> => {
    const { results, problems: verdict } = await desk.call("conclude", { job, pieces }, signal);
    const view = await viewOf(results, job, signal);
    batch(() => {
      shown.value = { project: played, plan, results, view, fights: job.fights };
      if (job.fights) return;
      problems.value = { project: played, found: [...verdict, ...warnings] };
      took.value = performance.now() - began;
      state.value = "done";
    });
    giveWay();
  };
  await run(played, plan, { progress: (share) => (progress.value = share), played: show }, signal);
}

/** The run has had its say, so a change that is waiting may go ahead. */
function giveWay(): void {
  if (current) current.hasShown = true;
  follow();
}

export function restart(): void {
  const [played, control] = [project.value, new AbortController()];
  clearTimeout(timer);
  current?.control.abort();
  current = { project: played, control, began: performance.now(), hasShown: false };
  state.value = "running";
  progress.value = 0;
  play(played, control.signal).catch(async (error) => {
    if (control.signal.aborted) return;
    // The other workers' tasks are of no use now.
    control.abort();
    giveWay();
    if (shown.value) await pause(PATIENCE);
    if (current?.control !== control) return;
    problems.value = { project: played, found: problemsOf(error) };
    state.value = "failed";
  });
}

export function stop(): void {
  clearTimeout(timer);
  current?.control.abort();
  state.value = "stopped";
}

function follow(): void {
  if (current && isSame(current.project, project.value)) return;
  const wait = current && !current.hasShown ? current.began + HEAD_START - performance.now() : 0;
  clearTimeout(timer);
  timer = setTimeout(restart, wait);
}

export function keepResultsLive(): void {
  let id = "";
  effect(() => {
    const now = project.value;
    if (route.value[0] !== "study") return;
    untracked(() => {
      // A project that has only been given a new id keeps its results.
      if (now.id !== id && !(current && isSame(current.project, now))) {
        current?.control.abort();
        current = undefined;
        shown.value = pinned.value = null;
        problems.value = { project: null, found: [] };
      }
      id = now.id;
      follow();
    });
  });
  effect(() => {
    void paneWidth.value;
    const old = shown.peek();
    if (!old) return;
    const control = new AbortController();
    const replace = (view: View): void => {
      if (shown.value === old) shown.value = { ...old, view };
    };
    viewOf(old.results, old.project, control.signal).then(replace, () => null);
    return () => control.abort();
  });
}

/** Why what is shown may not be what the user means to take away. */
export function caveat(): string {
  if (isStale.value) return "These results are from before your last change.";
  return shown.value?.fights ? "The run is not finished, so these results are rough." : "";
}
