import type { ComponentChildren, VNode } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";

/** How long typing must pause before it counts, in milliseconds. Half-typed dice are not a mistake yet. */
const PAUSE = 400;

interface FieldProps {
  label: string;
  value: string;
  onCommit(text: string): void;
  /** Commits only on Enter or on leaving, as suits a name. */
  waits?: boolean;
  placeholder?: string;
  title?: string;
  class?: string;
  choices?: string[];
  onFocus?(): void;
}

/** A text box that shows what is being typed, and otherwise the scenario's own value. */
export function Field({ label, value, onCommit, waits, choices, ...rest }: FieldProps): VNode {
  const [draft, setDraft] = useState<string | null>(null);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  const id = useId();
  useEffect(() => () => clearTimeout(timer.current), []);
  const type = (text: string): void => {
    setDraft(text);
    clearTimeout(timer.current);
    if (!waits) timer.current = setTimeout(() => onCommit(text), PAUSE);
  };
  const finish = (): void => {
    clearTimeout(timer.current);
    if (draft !== null && draft !== value) onCommit(draft);
    setDraft(null);
  };
  return (
    <>
      <input
        type="text"
        aria-label={label}
        value={draft ?? value}
        list={choices?.length ? id : undefined}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        onInput={(event) => type(event.currentTarget.value)}
        onBlur={finish}
        onKeyDown={(event) => event.key === "Enter" && finish()}
        {...rest}
      />
      {choices?.length ? (
        <datalist id={id}>
          {choices.map((choice) => (
            <option key={choice} value={choice} />
          ))}
        </datalist>
      ) : null}
    </>
  );
}

/** A caption over a control that carries its own accessible name. */
export function Labelled({ text, children }: { text: string; children: ComponentChildren }): VNode {
  return (
    <div class="labelled">
      <span>{text}</span>
      {children}
    </div>
  );
}

type Option = string | readonly [value: string, text: string];

interface SelectProps {
  label: string;
  /** Without one, the select is a menu that shows its label and acts on a choice. */
  value?: string;
  options: readonly Option[];
  onPick(value: string): void;
}

export function Select({ label, value, options, onPick }: SelectProps): VNode {
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  if (!pairs.some(([known]) => known === (value ?? ""))) pairs.unshift([value ?? "", value ?? label]);
  const pick = (select: HTMLSelectElement): void => {
    const picked = select.value;
    if (value === undefined) select.value = "";
    onPick(picked);
  };
  return (
    <select
      aria-label={label}
      class={value === undefined ? "menu" : undefined}
      style={{ "--letters": label.length }}
      value={value ?? ""}
      onChange={(event) => pick(event.currentTarget)}
    >
      {pairs.map(([known, text]) => (
        <option key={known} value={known}>
          {text}
        </option>
      ))}
    </select>
  );
}

interface SegmentsProps<Choice extends string> {
  label: string;
  value: Choice;
  options: readonly (readonly [Choice, string])[];
  onPick(value: NoInfer<Choice>): void;
}

export function Segments<Choice extends string>({
  label,
  value,
  options,
  onPick,
}: SegmentsProps<Choice>): VNode {
  const name = useId();
  return (
    <div class="segments" role="radiogroup" aria-label={label}>
      {options.map(([choice, text]) => (
        <label key={choice} data-choice={choice}>
          <input type="radio" name={name} checked={choice === value} onChange={() => onPick(choice)} />
          {text}
        </label>
      ))}
    </div>
  );
}

interface CheckProps {
  checked: boolean;
  onToggle(checked: boolean): void;
  children: ComponentChildren;
}

export function Check({ checked, onToggle, children }: CheckProps): VNode {
  return (
    <label class="check">
      <input type="checkbox" checked={checked} onChange={(event) => onToggle(event.currentTarget.checked)} />
      {children}
    </label>
  );
}

/** A box that scrolls, which the keyboard must be able to reach. */
export function Scroller({ label, children }: { label: string; children: ComponentChildren }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <section class="scroller" aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}
