// What the sections of the set-up share.

import type { ComponentChildren, VNode } from "preact";
import { editScenario, scenario, travel } from "../project/session";
import { axesOf } from "../scenario/sweep";
import type { Path, Toml, Value } from "../scenario/toml";
import { show, typed } from "../scenario/values";
import { showText } from "../study/view";
import { Field, Labelled } from "../ui/fields";
import { tell } from "../ui/Toasts";

export const put = (path: Path, value: Value | undefined, continues = false): void =>
  editScenario((toml) => toml.set(path, value), continues);

/** A change of the question. It may have to end a sweep, which must not go unsaid. */
export function reshape(change: (toml: Toml) => Toml): void {
  const swept = (): string[] => (scenario.value ? axesOf(scenario.value).map(({ name }) => name) : []);
  const before = swept();
  editScenario(change);
  const ended = before.filter((name) => !swept().includes(name));
  if (ended.length) tell(`That ended the sweep of \`${ended.join("` and `")}\`.`, () => travel("undo"));
}

export function Section({
  title,
  hint,
  children,
}: {
  title: string;
  hint?: string;
  children: ComponentChildren;
}): VNode {
  return (
    <section class="stack close" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {hint && <p class="hint">{hint}</p>}
      </header>
      {children}
    </section>
  );
}

interface SettingProps {
  label: string;
  path: Path;
  placeholder?: string;
  class?: string;
  choices?: string[];
  /** Turns what is typed into a value. */
  read?(text: string): Value | undefined;
  write?(value: Value | undefined): string;
}

/** One key of the scenario. Left empty, it is taken out of the text. */
export function Setting({ label, path, read = typed, write = show, ...rest }: SettingProps): VNode {
  return (
    <Labelled text={label}>
      <Field
        label={label}
        value={write(scenario.value?.get(...path))}
        onCommit={(text) => put(path, read(text))}
        {...rest}
      />
    </Labelled>
  );
}

/** For a form that the controls do not cover. */
export function InText({ children }: { children: ComponentChildren }): VNode {
  return (
    <p class="hint in-text">
      {children}{" "}
      <button type="button" class="link" onClick={() => showText()}>
        Edit it as text
      </button>
    </p>
  );
}
