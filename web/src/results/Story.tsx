// One fight of the run, blow by blow.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Settings } from "../engine/api";
import { desk } from "../engine/pool";
import { project } from "../project/session";
import { storyDialog } from "../study/view";
import { Dialog } from "../ui/Dialog";
import { Check, Field, Labelled, Scroller, Select } from "../ui/fields";
import { Button } from "../ui/Icon";
import { Problems } from "../ui/Problems";
import { useAsync } from "../ui/useAsync";

/** So many are offered on either side of the one that is shown. */
const MOST_CELLS = 300;
const MOST_LINES = 3000;
/** Other lines, such as the rolls for initiative, stand at the same depth as these headings. */
const TURN = /'s turn(, while down)?$/;
const ENDINGS = ["a wins", "b wins", "draw", "timeout", "b wins by round 2", "after round 10"];

export function Story(first: { cell: Settings; find?: string }): VNode {
  const job = project.value;
  const [picked, setCell] = useState<number | null>(null);
  const [find, setFind] = useState(first.find ?? "");
  // Where each search so far began, so that "Previous" goes back to what it found.
  const [starts, setStarts] = useState([0]);
  const [showsRules, setShowsRules] = useState(false);
  const [short, setShort] = useState(false);
  const fight = starts.at(-1) ?? 0;
  const cells = useAsync((signal) => desk.call("cells", { job }, signal), [job]).value ?? [];
  const isPointedAt = (text: string): boolean =>
    first.cell.every(([axis, value]) => `, ${text}, `.includes(`, ${axis} = ${value}, `));
  const cell = picked ?? Math.max(0, cells.findIndex(isPointedAt));
  const options = cells
    .map((text, at) => [String(at), text] as const)
    .filter((_, at) => Math.abs(at - cell) < MOST_CELLS);
  const ask = { job, request: { cell, fight, find: find.trim() || null, short } };
  const {
    value: story,
    problems,
    busy,
  } = useAsync((signal) => desk.call("trace", ask, signal), [job, cell, fight, find, short]);
  const lines = problems.length ? [] : (story?.lines ?? []);
  const search = (text: string): void => {
    setFind(text);
    setStarts([0]);
  };
  return (
    <Dialog title="Blow by blow" wide onClose={() => (storyDialog.value = null)}>
      <div class="row bottom">
        {cells.length > 1 && (
          <Labelled text="Cell of the sweep">
            <Select
              label="Cell of the sweep"
              value={String(cell)}
              options={options}
              onPick={(at) => setCell(Number(at))}
            />
          </Labelled>
        )}
        <Labelled text="Find a fight where">
          <Field
            label="Find a fight where"
            value={find}
            placeholder="b wins by round 2"
            choices={ENDINGS}
            onCommit={search}
          />
        </Labelled>
        <div class="row">
          <Check checked={short} onToggle={setShort}>
            In short
          </Check>
          <Check checked={showsRules} onToggle={setShowsRules}>
            Name the rules
          </Check>
        </div>
      </div>
      <Problems problems={[...problems, ...(lines.length ? (story?.problems ?? []) : [])]} />
      <div class="row spread">
        <h3 aria-live="polite">
          {busy ? "Looking…" : problems.length ? "No fight to show" : story?.heading}
        </h3>
        <div class="row tight">
          <Button icon="left" disabled={starts.length < 2} onClick={() => setStarts(starts.slice(0, -1))}>
            Previous
          </Button>
          <Button
            icon="right"
            disabled={!lines.length}
            onClick={() => setStarts([...starts, (story?.fight ?? fight) + 1])}
          >
            Next
          </Button>
        </div>
      </div>
      <Scroller label="The fight">
        <ol class="story">
          {lines.slice(0, MOST_LINES).map(({ depth, text, source }, at) => (
            <li key={at} data-depth={Math.min(depth, 3)} class={TURN.test(text) ? "turn" : undefined}>
              <span>{text}</span>
              {showsRules && <small>{source}</small>}
            </li>
          ))}
          {lines.length > MOST_LINES && (
            <li class="hint">
              And {lines.length - MOST_LINES} more lines. Lower the most rounds to see an end.
            </li>
          )}
        </ol>
      </Scroller>
    </Dialog>
  );
}
