// The pinned result, and what has moved since by more than noise.

import type { VNode } from "preact";
import type { View } from "../engine/api";
import { desk } from "../engine/pool";
import { Button } from "../ui/Icon";
import { Problems } from "../ui/Problems";
import { useAsync } from "../ui/useAsync";
import { Figure } from "./Figure";
import { pinned, type Shown, viewOf } from "./live";
import { Findings, KeyNumbers } from "./summary";
import { Table } from "./Table";

export function Comparison({ old, now }: { old: Shown; now: Shown }): VNode {
  const isItself = old.results === now.results;
  const compare = async (signal: AbortSignal): Promise<{ view: View } | null> => {
    if (isItself) return null;
    const compared = await desk.call("compare", { old: old.results, new: now.results }, signal);
    return { ...compared, view: await viewOf(compared.results, now.project, signal) };
  };
  const { value, problems } = useAsync(compare, [old.results, now.results]);
  const moved = isItself || problems.length ? undefined : value?.view;
  const [figure] = old.view.figures;
  return (
    <section class="card stack" aria-label="Comparison">
      <div class="row spread">
        <h3>{isItself ? "Pinned" : "Against the pinned result"}</h3>
        <Button icon="close" look="quiet" onClick={() => (pinned.value = null)}>
          Unpin
        </Button>
      </div>
      {isItself && <p>Change something, and this says what moved by more than chance.</p>}
      {problems.length > 0 && <p>The two cannot be matched figure by figure, so compare them by eye.</p>}
      <Problems problems={problems.map((problem) => ({ ...problem, severity: "warning", help: [] }))} />
      {moved && <Findings view={moved} />}
      {moved && moved.figures.length + moved.listings.length > 0 && (
        <details>
          <summary>The differences</summary>
          {moved.figures.map((drawing, at) => (
            <Figure key={at} drawing={drawing} />
          ))}
          {moved.listings.map((listing, at) => (
            <Table key={at} listing={listing} />
          ))}
        </details>
      )}
      {!isItself && (
        <details open={problems.length > 0}>
          <summary>The pinned result</summary>
          <KeyNumbers view={old.view} />
          {figure && <Figure drawing={figure} />}
        </details>
      )}
    </section>
  );
}
