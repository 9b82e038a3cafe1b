// Dice expressions side by side, answered as they are typed.

import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Chances, Reading, Rolls } from "../engine/api";
import { desk } from "../engine/pool";
import { pageAddress } from "../project/archive";
import { Figure } from "../results/Figure";
import { paneWidth } from "../results/fit";
import { SaveFigure } from "../results/SaveFigure";
import { Table } from "../results/Table";
import { route } from "../route";
import { copy, download } from "../ui/download";
import { Segments } from "../ui/fields";
import { Button, IconButton } from "../ui/Icon";
import { Problems, Prose, sentence } from "../ui/Problems";
import { remembered } from "../ui/remembered";
import { tell, tellFailure } from "../ui/Toasts";
import { useAsync } from "../ui/useAsync";

const MOST = 8;
const CHANCES = [
  ["exactly", "Exactly"],
  ["at-least", "At least"],
  ["at-most", "At most"],
] as const;
const IDEAS = [
  ["Advantage", "2d20kh1"],
  ["An exploding die", "d6!"],
  ["Successes in a pool", "count(5d10 >= 8)"],
  ["A hand of cards", "count(draw(7, deck{1: 24, 0: 36}) == 1)"],
  ["A roll to hit", "d20 + 5 >= 15"],
  ["Damage through armour", "pierce(2d10, 2d8)"],
] as const;

const FIRST = "3d6\n4d6kh3";
/** One to a line. */
const typed = remembered("dice", FIRST);

function set(lines: string[]): void {
  typed.value = lines.slice(0, MOST).join("\n");
}

export function Dice(): VNode {
  const linked = route.value.slice(1);
  useLayoutEffect(() => {
    if (!linked.length) return;
    const before = typed.value;
    set(linked.map((line) => line.replaceAll("\n", " ")));
    history.replaceState(null, "", "#dice");
    if (before !== typed.value && before !== FIRST)
      tell("These dice took the place of yours.", () => (typed.value = before));
  }, [route.value]);
  const lines = typed.value.split("\n");
  const expressions = lines.filter((line) => line.trim());
  const [chances, setChances] = useState<Chances>("exactly");
  const [stopped, setStopped] = useState<string | null>(null);
  const [isSaving, setSaving] = useState(false);
  const isStopped = stopped === typed.value;
  const roll = async (signal: AbortSignal): Promise<(Rolls & { lines: string[] }) | null> => {
    if (isStopped) return null;
    const rolls = await desk.call(
      "roll",
      { expressions: lines, chances, look: { width: paneWidth.value } },
      signal,
    );
    return { ...rolls, lines };
  };
  const { value: rolls, problems, busy } = useAsync(roll, [typed.value, chances, isStopped, paneWidth.value]);
  const sound = rolls?.lines.filter((_, at) => rolls.readings[at]?.summary) ?? [];
  const add = (line: string): void => set([...expressions.slice(0, MOST - 1), line]);
  const link = `${pageAddress()}#dice/${expressions.map(encodeURIComponent).join("/")}`;
  const saveTable = (): unknown =>
    desk.call("rollTable", { expressions: sound }).then((csv) => download("dice.csv", csv), tellFailure);
  return (
    <div class="dice">
      <section class="stack" aria-label="Expressions">
        <header>
          <h1>Dice</h1>
          <p class="hint">
            Type a roll, and see its odds. The manual has <a href="#manual/dice">the notation</a> and{" "}
            <a href="#manual/cookbook">a cookbook</a>.
          </p>
        </header>
        {lines.map((line, at) => (
          <div key={at} class="stack close">
            <div class="squad">
              <input
                type="text"
                class="code expression"
                aria-label={`Expression ${at + 1}`}
                placeholder="such as 2d6 + 3"
                autocomplete="off"
                autocapitalize="off"
                spellcheck={false}
                ref={(input) => {
                  if (at > 0 && !line && document.activeElement?.closest(".adds")) input?.focus();
                }}
                value={line}
                onInput={(event) => set(lines.with(at, event.currentTarget.value))}
              />
              {lines.length > 1 && (
                <IconButton
                  icon="close"
                  label={`Remove expression ${at + 1}`}
                  onClick={() => set(lines.toSpliced(at, 1))}
                />
              )}
            </div>
            <Meaning reading={line.trim() ? rolls?.readings[at] : undefined} />
          </div>
        ))}
        <div class="row tight">
          <span class="adds">
            <Button icon="plus" disabled={expressions.length >= MOST} onClick={() => add("")}>
              Compare another
            </Button>
          </span>
          <Button
            icon="link"
            look="quiet"
            onClick={() => copy(link, "The link is copied.").catch(tellFailure)}
          >
            Copy a link
          </Button>
        </div>
        <div class="row tight ideas">
          <span class="hint">Try</span>
          {IDEAS.map(([name, line]) => (
            <button key={name} type="button" class="chip" title={line} onClick={() => add(line)}>
              {name}
            </button>
          ))}
        </div>
      </section>
      <section class="sheet stack" aria-label="Odds" aria-busy={busy}>
        <div class="row spread">
          <Segments label="The chance of rolling" value={chances} options={CHANCES} onPick={setChances} />
          {busy && (
            <span class="row tight passing">
              <span class="hint">Working it out…</span>
              <Button icon="stop" look="quiet" onClick={() => setStopped(typed.value)}>
                Stop
              </Button>
            </span>
          )}
          {isStopped && (
            <Button icon="play" onClick={() => setStopped(null)}>
              Run again
            </Button>
          )}
        </div>
        <Problems problems={[...problems, ...(rolls?.problems ?? [])]} />
        <div class={busy ? "stack stale" : "stack"}>
          {rolls?.figure ? (
            <Figure drawing={rolls.figure}>
              <Button icon="download" look="quiet" onClick={() => setSaving(true)}>
                Save for print
              </Button>
            </Figure>
          ) : (
            !busy &&
            !sound.length && (
              <p class="empty">
                {isStopped
                  ? "Stopped. Try a smaller roll."
                  : "The odds appear here. Type a roll, or try one of the examples."}
              </p>
            )
          )}
          {rolls?.listing && (
            <Table listing={rolls.listing}>
              <Button icon="download" look="quiet" onClick={saveTable}>
                CSV
              </Button>
            </Table>
          )}
        </div>
      </section>
      {isSaving && (
        <SaveFigure
          of={rolls}
          draw={async (look, signal) =>
            (await desk.call("roll", { expressions: sound, chances, look }, signal)).figure
          }
          save={(look, format) => desk.call("rollPicture", { expressions: sound, chances, look, format })}
          onClose={() => setSaving(false)}
        />
      )}
    </div>
  );
}

function Meaning({ reading }: { reading: Reading | undefined }): VNode | null {
  if (!reading) return null;
  // Numbers are clutter unless one step speaks of another.
  const isNumbered = reading.steps.some((step) => /\bsteps? \d/.test(step));
  return (
    <div class="reading">
      {reading.summary && <strong>{sentence(reading.summary)}</strong>}
      {reading.steps.map((step, at) => (
        <p key={at} class="hint">
          {isNumbered && `(${at + 1}) `}
          <Prose text={sentence(step)} />
        </p>
      ))}
      <Problems problems={reading.problems} />
    </div>
  );
}
