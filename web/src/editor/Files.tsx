// The project's files, one of them open in the editor.

import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Problem } from "../engine/api";
import { desk } from "../engine/pool";
import { openFiles } from "../project/bring";
import { filesWhere, isRules, isScenario, withFile } from "../project/project";
import { edit, project, travel } from "../project/session";
import { problems } from "../results/live";
import { loaded } from "../study/reference";
import { openFile } from "../study/view";
import { download } from "../ui/download";
import { Button, IconButton } from "../ui/Icon";
import { tell } from "../ui/Toasts";
import { useAsync } from "../ui/useAsync";
import { Editor } from "./Editor";
import { NewRules } from "./NewRules";

export function Files(): VNode {
  const [isWriting, setWriting] = useState(false);
  const { id, files, scenario } = project.value;
  const name = Object.hasOwn(files, openFile.value) ? openFile.value : scenario;
  const content = files[name] ?? "";
  // The run finds the mistakes in the files that it reads. Any other is checked by itself.
  const isApart =
    name !== scenario &&
    (isScenario(name) || (isRules(name) && !loaded.value.some((module) => module.name === name)));
  const check = async (signal: AbortSignal): Promise<{ text: unknown; found: Problem[] } | null> =>
    isApart ? { text: content, found: await desk.call("check", { name, files }, signal) } : null;
  const apart = useAsync(check, [isApart && files, name]).value;
  const { text, found } = (isApart && apart) || {
    text: problems.value.project?.files[name],
    found: problems.value.found,
  };
  const tabs = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    tabs.current?.querySelector('[aria-current="true"]')?.scrollIntoView({ block: "nearest" });
  }, [name]);
  const remove = (): void => {
    edit((old) => ({ ...old, files: filesWhere(old.files, (other) => other !== name) }));
    tell(`Deleted \`${name}\`.`, () => travel("undo"));
  };
  return (
    <div class="files">
      <div class="tabs">
        <nav class="scroller" aria-label="Files" ref={tabs}>
          {Object.keys({ [scenario]: "", ...files }).map((each) => (
            <button
              key={each}
              type="button"
              aria-current={each === name}
              onClick={() => (openFile.value = each)}
            >
              {each}
            </button>
          ))}
        </nav>
        {name !== scenario && isScenario(name) && (
          <IconButton
            icon="play"
            label={`Run ${name}`}
            onClick={() => edit((old) => ({ ...old, scenario: name }))}
          />
        )}
        {name !== scenario && <IconButton icon="bin" label={`Delete ${name}`} onClick={remove} />}
        <IconButton icon="upload" label="Bring files" onClick={openFiles} />
        <IconButton icon="plus" label="New rule file" onClick={() => setWriting(true)} />
      </div>
      {typeof content === "string" ? (
        <Editor
          key={`${id} ${name}`}
          name={name}
          text={content}
          problems={text === content ? found : null}
          onEdit={(typed) => edit((old) => withFile(old, name, typed), true)}
        />
      ) : (
        <div class="empty stack">
          <p>
            This file is not text. Edit it in its own program, and drop it on this page again to replace it.
          </p>
          <Button icon="download" onClick={() => download(name, content)}>
            Download it
          </Button>
        </div>
      )}
      {isWriting && <NewRules onClose={() => setWriting(false)} />}
    </div>
  );
}
