import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { type Problem, problemsOf } from "../engine/api";

export interface Pending<Value> {
  /** The last good answer, which stays while the next is awaited. */
  value: Value | undefined;
  problems: Problem[];
  busy: boolean;
}

/** Does `work` again, and cancels the last, whenever one of the `causes` changes. */
export function useAsync<Value>(
  work: (signal: AbortSignal) => Promise<Value>,
  causes: unknown[],
): Pending<Value> {
  const turn = useMemo(() => new AbortController(), causes);
  const [last, setLast] = useState<{ turn?: AbortController; value?: Value; problems: Problem[] }>({
    problems: [],
  });
  useLayoutEffect(() => {
    work(turn.signal).then(
      (value) => turn.signal.aborted || setLast({ turn, value, problems: [] }),
      (error) => turn.signal.aborted || setLast((old) => ({ ...old, turn, problems: problemsOf(error) })),
    );
    return () => turn.abort();
  }, [turn]);
  return { value: last.value, problems: last.problems, busy: last.turn !== turn };
}
