// Plays a study on the pool. Fights depend only on their number, so each early look is topped up, not redone.

import type { Job, Piece, Plan } from "./api";
import { players } from "./pool";

/** A task should take about this long, in milliseconds, so that progress moves and a stop is quick. */
const TASK_TIME = 100;
/** The least time between two early looks. */
const LOOK_TIME = 400;

export interface Listener {
  /** From 0 to 1. */
  progress(share: number): void;
  /** `job.fights` is set in an early look. */
  played(job: Job, pieces: Piece[]): Promise<void>;
}

/** The counts of fights at which to take an early look. */
function ladder({ cells, fights, sampled, splittable }: Plan): number[] {
  const counts: number[] = [];
  const first = cells > 40 ? 200 : cells > 8 ? 1000 : 2000;
  for (let count = first; sampled && count * 4 <= fights; count *= 5) counts.push(count);
  // A study that is done whole starts again after a look, which pays only if the look is far shorter.
  return splittable ? counts : counts.slice(0, 1).filter((count) => count * 10 <= fights);
}

/** Finds how many fights make a task of the right length, given that each task also pays to compile. */
class Pace {
  fights = 2000;
  private quickest = Number.POSITIVE_INFINITY;
  private readonly began = performance.now();

  took(fights: number, time: number): void {
    this.quickest = Math.min(this.quickest, time);
    // Tasks grow with the run's age, so that an endless run does not fill the memory with pieces.
    const wanted = Math.max(TASK_TIME, 6 * this.quickest, (performance.now() - this.began) / 100);
    this.fights = Math.max(this.fights, Math.floor(fights * Math.min(8, wanted / (time + 1))));
  }
}

interface Task {
  cells: [number, number];
  from: number;
  until: number;
}

/** Fights `from` to `until` of every cell, as whole cells or as parts of one, in the order that they join. */
function* tasks(plan: Plan, from: number, until: number, pace: Pace): Generator<Task> {
  const span = until - from;
  const size = (): number =>
    Math.min(pace.fights, Math.max(1000, Math.ceil((span * plan.cells) / players.size)));
  for (let cell = 0; cell < plan.cells; ) {
    const count = Math.min(Math.max(1, Math.floor(size() / span)), plan.cells - cell);
    for (let first = from; first < until; ) {
      const end = count > 1 || !plan.splittable ? until : Math.min(until, first + size());
      yield { cells: [cell, cell + count], from: first, until: end };
      first = end;
    }
    cell += count;
  }
}

export async function run(job: Job, plan: Plan, listener: Listener, signal: AbortSignal): Promise<void> {
  const pace = new Pace();
  const looks = ladder(plan);
  const total = plan.cells * (plan.fights + (plan.splittable ? 0 : (looks[0] ?? 0)));
  let pieces: Piece[] = [];
  let [done, from, shown] = [0, 0, Number.NEGATIVE_INFINITY];

  for (const until of [...looks, plan.fights]) {
    const look = until < plan.fights ? { ...job, fights: until } : job;
    if (!plan.splittable) [pieces, from] = [[], 0];
    const queue = tasks(plan, from, until, pace);
    const work = async (): Promise<void> => {
      for (const task of queue) {
        const [slot, began] = [pieces.push("") - 1, performance.now()];
        const ask = plan.splittable ? { job, ...task } : { job: look, ...task, until: null };
        pieces[slot] = await players.call("play", ask, signal);
        const fights = (task.cells[1] - task.cells[0]) * (task.until - task.from);
        pace.took(fights, performance.now() - began);
        done += fights;
        listener.progress(done / total);
      }
    };
    await Promise.all(Array.from({ length: players.size }, work));
    from = until;
    if (look === job || performance.now() - shown > LOOK_TIME) {
      await listener.played(look, pieces);
      shown = performance.now();
    }
  }
}
