// The projects that this browser has stored.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { downloadZip } from "../project/archive";
import { newId, titleOf } from "../project/project";
import { leave, revisions, unsaved } from "../project/session";
import * as store from "../project/store";
import { start } from "../route";
import { Button, IconButton } from "../ui/Icon";
import { tell, tellFailure } from "../ui/Toasts";
import { useAsync } from "../ui/useAsync";
import { Starts } from "./Starts";

const when = (time: number): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
const isReadable = (stored: store.Stored): boolean => stored.format <= store.FORMAT;

export function Projects(): VNode {
  const [turn, setTurn] = useState({});
  const refresh = (): void => setTurn({});
  const { value: all, problems } = useAsync(store.list, [turn, revisions.value]);
  useEffect(() => {
    addEventListener("focus", refresh);
    return () => removeEventListener("focus", refresh);
  }, []);
  const mark = (id: string, deleted: boolean): Promise<void> =>
    store.markDeleted(id, deleted).then(refresh, tellFailure);
  const remove = async ({ project }: store.Stored): Promise<void> => {
    await mark(project.id, true);
    leave(project.id);
    tell(`Deleted “${titleOf(project)}”.`, () => mark(project.id, false));
  };
  const erase = ({ project }: store.Stored): void => {
    if (confirm(`Erase “${titleOf(project)}” for good? This cannot be undone.`))
      store.erase(project.id).then(refresh, tellFailure);
  };
  const readable = all?.filter(isReadable) ?? [];
  const kept = readable.filter(({ deleted }) => !deleted);
  const binned = readable.filter(({ deleted }) => deleted);
  const waiting = [...unsaved.value.values()].filter(
    ({ id }) => !kept.some(({ project }) => project.id === id),
  );
  return (
    <div class="page narrow stack">
      <header>
        <h1>Projects</h1>
        <p class="question">
          They save themselves in this browser. Clearing its data erases them, so download what you would
          miss.
        </p>
      </header>
      <Starts />
      {problems.length > 0 && (
        <p class="notice warning">
          This browser refuses to store projects. Download yours as a zip before you close the page.
        </p>
      )}
      {all && all.length > readable.length && (
        <p class="notice warning">
          Some projects were saved by a newer Quintain. They are untouched: open them there.
        </p>
      )}
      {all && !kept.length && !waiting.length && (
        <p class="empty">
          Nothing yet. Change the <a href="#study">open study</a> or one from the{" "}
          <a href="#gallery">gallery</a>, and it appears here.
        </p>
      )}
      <ul class="projects">
        {waiting.map((project) => (
          <li key={project.id}>
            <a href={`#study/${project.id}`}>
              <strong>{titleOf(project)}</strong>
              <span class="hint">Not saved</span>
            </a>
            <IconButton
              icon="download"
              label={`Download ${titleOf(project)}`}
              onClick={() => downloadZip(project)}
            />
          </li>
        ))}
        {kept.map((stored) => {
          const project = unsaved.value.get(stored.project.id) ?? stored.project;
          const title = titleOf(project);
          return (
            <li key={project.id}>
              <a href={`#study/${project.id}`}>
                <strong>{title}</strong>
                <span class="hint">
                  {when(stored.modified)} · {Object.keys(project.files).join(", ")}
                </span>
              </a>
              <IconButton
                icon="copy"
                label={`Make a copy of ${title}`}
                onClick={() => start({ ...project, id: newId() }, true)}
              />
              <IconButton icon="download" label={`Download ${title}`} onClick={() => downloadZip(project)} />
              <IconButton icon="bin" label={`Delete ${title}`} onClick={() => remove(stored)} />
            </li>
          );
        })}
      </ul>
      {binned.length > 0 && (
        <details>
          <summary>Deleted ({binned.length})</summary>
          <ul class="projects">
            {binned.map((stored) => (
              <li key={stored.project.id}>
                <div>
                  <strong>{titleOf(stored.project)}</strong>
                  <span class="hint">{when(stored.modified)}</span>
                </div>
                <Button icon="undo" look="quiet" onClick={() => mark(stored.project.id, false)}>
                  Restore
                </Button>
                <IconButton
                  icon="bin"
                  label={`Erase ${titleOf(stored.project)} for good`}
                  onClick={() => erase(stored)}
                />
              </li>
            ))}
          </ul>
        </details>
      )}
    </div>
  );
}
