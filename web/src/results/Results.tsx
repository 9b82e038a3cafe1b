// What the run found, and how far it has got.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Ask, Drawing, Format, Look, Picture, Settings } from "../engine/api";
import { desk } from "../engine/pool";
import { editScenario, scenario } from "../project/session";
import { pane, storyDialog, visit } from "../study/view";
import { Button } from "../ui/Icon";
import { Problems, Prose, sentence } from "../ui/Problems";
import { Comparison } from "./Comparison";
import { Exports } from "./Exports";
import { Figure } from "./Figure";
import {
  caveat,
  isStale,
  pinned,
  problems,
  progress,
  restart,
  type Shown,
  shown,
  state,
  stop,
  took,
} from "./live";
import { SaveFigure } from "./SaveFigure";
import { Story } from "./Story";
import { Findings, KeyNumbers } from "./summary";
import { Table } from "./Table";

/** Millions are shortened, so that the status fits beside the buttons. */
const count = (number: number): string =>
  number.toLocaleString("en", { notation: number < 1e6 ? "standard" : "compact" });

function status(): string {
  const now = shown.value;
  const sofar =
    now?.fights && !isStale.value ? `${count(now.fights)} of ${count(now.plan.fights)} fights` : "";
  if (state.value === "failed") return "Cannot run";
  if (state.value === "stopped") return sofar ? `Stopped at ${sofar}` : "Stopped";
  if (state.value === "running" || isStale.value) return sofar ? `Sharpening: ${sofar}` : "Running…";
  return `Done in ${(took.value / 1000).toFixed(took.value < 1000 ? 2 : 1)} s`;
}

function Progress(): VNode {
  return <progress aria-label="Progress" value={progress.value} hidden={state.value !== "running"} />;
}

export function Results(): VNode {
  const [isExporting, setExporting] = useState(false);
  const now = shown.value;
  const isFinal = state.value === "done" && !isStale.value;
  return (
    <>
      <div class="toolbar run" data-state={isFinal || state.value !== "done" ? state.value : "running"}>
        <div class="row tight">
          <span class="hint status">{status()}</span>
          {state.value === "running" && (
            <Button icon="stop" look="quiet" onClick={stop}>
              Stop
            </Button>
          )}
          {(state.value === "stopped" || state.value === "failed") && (
            <Button icon="play" look="quiet" onClick={restart}>
              Run again
            </Button>
          )}
        </div>
        <div class="row tight actions">
          <Button
            icon="story"
            look="quiet"
            disabled={!now?.plan.traceable}
            onClick={() => (storyDialog.value = { cell: [] })}
          >
            Blow by blow
          </Button>
          <Button icon="pin" look="quiet" disabled={!isFinal} onClick={() => (pinned.value = now)}>
            Pin
          </Button>
          <Button icon="download" look="primary" onClick={() => setExporting(true)}>
            Take away
          </Button>
        </div>
        <Progress />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
      <section class="results" aria-label="Results" tabIndex={0}>
        <div class="sheet stack">
          {state.value === "failed" && <Problems problems={problems.value.found} onVisit={visit} />}
          {state.value === "failed" && scenario.value?.get("exact") === true && (
            <div class="row">
              <Button icon="play" onClick={() => editScenario((toml) => toml.remove(["exact"]))}>
                Sample it instead of solving it
              </Button>
            </div>
          )}
          {isStale.value && (
            <p
              class={
                state.value === "running" || state.value === "done" ? "out-of-date passing" : "out-of-date"
              }
            >
              Out of date: these results are from before your last change.
            </p>
          )}
          {now ? <Report now={now} /> : <Nothing />}
        </div>
      </section>
      {isExporting && <Exports onClose={() => setExporting(false)} />}
      {storyDialog.value && <Story {...storyDialog.value} />}
    </>
  );
}

function Nothing(): VNode {
  if (state.value === "running") return <p class="empty">Playing the first fights…</p>;
  return (
    <p class="empty">
      {state.value === "failed"
        ? "Mend that, and the results appear here."
        : "Press “Run again”, or make the study smaller."}{" "}
      The <a href="#gallery">gallery</a> has studies that work, and the <a href="#manual">manual</a> explains
      them.
    </p>
  );
}

function Report({ now }: { now: Shown }): VNode {
  const [saving, setSaving] = useState<Drawing | null>(null);
  const { view, results, project, plan } = now;
  const { files } = project;
  const tell =
    plan.traceable && !isStale.value ? (cell: Settings) => (storyDialog.value = { cell }) : undefined;
  const [first, ...others] = view.figures.map((drawing, at) => (
    <Figure key={at} drawing={drawing} onOpen={tell}>
      <Button icon="download" look="quiet" onClick={() => setSaving(drawing)}>
        Save for print
      </Button>
    </Figure>
  ));
  const ask = { results, files, place: saving?.place ?? [0, 0] } satisfies Partial<Ask<"proof">>;
  const draw = (look: Look, signal: AbortSignal): Promise<Drawing> =>
    desk.call("proof", { ...ask, look }, signal);
  const save = (look: Look, format: Format): Promise<Picture> =>
    desk.call("picture", { ...ask, look, format });
  return (
    <>
      <article class={isStale.value ? "stack stale" : "stack"}>
        <header>
          <h2>{view.title}</h2>
          {view.question && <p class="question">{view.question}</p>}
        </header>
        {pinned.value && <Comparison old={pinned.value} now={now} />}
        <KeyNumbers view={view} />
        {first}
        {state.value !== "failed" && <Problems problems={problems.value.found} onVisit={visit} />}
        {view.warnings.map((warning) => (
          <p key={warning} class="notice warning">
            <Prose text={sentence(warning)} />
          </p>
        ))}
        <Findings view={view} />
        {others}
        {view.listings.map((listing, at) => (
          <Table key={at} listing={listing} />
        ))}
        <p class="hint">{view.footnote}</p>
      </article>
      {saving !== null && (
        <SaveFigure
          of={results}
          toml={scenario.value}
          caveat={caveat()}
          draw={draw}
          save={save}
          onClose={() => setSaving(null)}
        />
      )}
    </>
  );
}

/** On a narrow screen, the answer stays in sight under the controls. */
export function Glance(): VNode {
  const view = shown.value?.view;
  const [caption, number] = view?.keyNumbers[0] ?? [view?.findings[0] ?? status(), ""];
  const fault = state.value === "failed" ? problems.value.found[0] : undefined;
  return (
    <button type="button" class={fault ? "glance fault" : "glance"} onClick={() => (pane.value = "results")}>
      {!fault && number && <strong class={isStale.value ? "stale" : undefined}>{number}</strong>}
      <span>{fault ? <Prose text={sentence(fault.text)} /> : caption}</span>
      <span class="link">Results</span>
    </button>
  );
}
