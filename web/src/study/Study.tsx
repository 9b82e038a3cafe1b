// The open project: its controls or its text, beside its results.

import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { Files } from "../editor/Files";
import { titleOf } from "../project/project";
import { history, project, revisions, storageFault, travel, unsaved } from "../project/session";
import { Glance, Results } from "../results/Results";
import { Setup } from "../setup/Setup";
import { Segments } from "../ui/fields";
import { IconButton } from "../ui/Icon";
import { pane, storyDialog } from "./view";

const PANES = [
  ["setup", "Set up"],
  ["text", "Text"],
  ["results", "Results"],
] as const;

/** A text box undoes its own typing, but the editor shares the project's history. */
function undoByKey(event: KeyboardEvent): void {
  const key = event.key.toLowerCase();
  const isOwn =
    event.target instanceof Element && event.target.closest("input[type=text], .cm-panel, dialog");
  if (!(event.ctrlKey || event.metaKey) || isOwn || (key !== "z" && key !== "y")) return;
  event.preventDefault();
  travel(key === "y" || event.shiftKey ? "redo" : "undo");
}

export function Study(): VNode {
  useEffect(() => {
    const wide = matchMedia("(min-width: 900px)");
    const settle = (): void => {
      if (wide.matches && pane.value === "results") pane.value = "setup";
    };
    const control = new AbortController();
    wide.addEventListener("change", settle, control);
    addEventListener("keydown", undoByKey, control);
    settle();
    return () => {
      control.abort();
      storyDialog.value = null;
    };
  }, []);
  return (
    <div class="study" data-pane={pane.value}>
      <Title />
      <div class="toolbar panes">
        <Segments
          label="View"
          value={pane.value}
          options={PANES}
          onPick={(picked) => (pane.value = picked)}
        />
        <History />
      </div>
      <section class="workbench" aria-label="The scenario">
        {pane.value === "text" ? <Files /> : <Setup />}
      </section>
      <Results />
      <Glance />
    </div>
  );
}

function Title(): VNode {
  return <h1 class="unseen">{titleOf(project.value)}</h1>;
}

function History(): VNode {
  const { id } = project.value;
  const { past, future } = history.value;
  const stored = revisions.value.has(id) ? "Saved" : "Example";
  const saving = storageFault.value ? "Not saved" : "Saving…";
  return (
    <div class="row tight">
      <span class="hint saved" title="Projects save themselves in this browser, from their first change.">
        {unsaved.value.has(id) ? saving : stored}
      </span>
      <IconButton icon="undo" label="Undo" disabled={!past.length} onClick={() => travel("undo")} />
      <IconButton icon="redo" label="Redo" disabled={!future.length} onClick={() => travel("redo")} />
    </div>
  );
}
