// Workers that take requests in turn. One that dies, or outstays a cancellation, is replaced.

import { type Answer, type Api, type Ask, Refusal, type Reply, type Request } from "./api";
import { compiled, scriptOf } from "./module";

declare const WORKER_SOURCE: string;

/** How long a cancelled request may go on, in milliseconds. Most end by then, which spares a restart. */
const GRACE = 150;

interface Task {
  request: Request;
  signal: AbortSignal | undefined;
  resolve(answer: unknown): void;
  reject(error: unknown): void;
}

const script = scriptOf(WORKER_SOURCE);

export class Pool {
  private readonly idle: Worker[] = [];
  private readonly waiting: Task[] = [];
  private busy = 0;

  constructor(readonly size: number) {}

  async call<Name extends keyof Api>(
    name: Name,
    ask: Ask<Name>,
    signal?: AbortSignal,
  ): Promise<Answer<Name>> {
    const module = await compiled;
    const answer = await new Promise((resolve, reject) => {
      this.waiting.push({ request: { name, ask }, signal, resolve, reject });
      this.dispatch(module);
    });
    signal?.throwIfAborted();
    return answer as Answer<Name>;
  }

  private dispatch(module: WebAssembly.Module): void {
    while (this.busy < this.size) {
      const task = this.waiting.shift();
      if (!task) return;
      if (task.signal?.aborted) task.reject(task.signal.reason);
      else this.start(task, module);
    }
  }

  private start(task: Task, module: WebAssembly.Module): void {
    const worker = this.idle.pop() ?? spawn(module);
    let timer: ReturnType<typeof setTimeout> | undefined;
    const release = (isSound: boolean): void => {
      clearTimeout(timer);
      task.signal?.removeEventListener("abort", cancel);
      worker.onmessage = worker.onerror = null;
      if (isSound) this.idle.push(worker);
      else worker.terminate();
      this.busy--;
      this.dispatch(module);
    };
    const cancel = (): void => {
      task.reject(task.signal?.reason);
      timer = setTimeout(() => release(false), GRACE);
    };
    const settle = (reply: Reply): void => {
      if ("Ok" in reply) task.resolve(reply.Ok);
      else task.reject("Err" in reply ? new Refusal(reply.Err) : death(reply.died));
      release(!("died" in reply));
    };
    this.busy++;
    task.signal?.addEventListener("abort", cancel);
    worker.onmessage = ({ data }: MessageEvent<Reply>) => settle(data);
    worker.onerror = (event) => settle({ died: event.message });
    worker.postMessage(task.request);
  }
}

function spawn(module: WebAssembly.Module): Worker {
  const worker = new Worker(script);
  worker.postMessage({ module } satisfies Request);
  return worker;
}

function death(cause: string): Refusal {
  return Refusal.of(
    `a worker died and has been replaced (${cause})`,
    "your project is safe: try again, and if it ran out of memory, make the study smaller",
  );
}

/** For fights, and the reports drawn from them. */
export const players = new Pool(Math.min(navigator.hardwareConcurrency || 2, 8));

/** For what the user is waiting on, so that it never queues behind fights. */
export const desk = new Pool(2);
