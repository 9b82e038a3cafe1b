// Short messages at the foot of the page.

import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { problemsOf } from "../engine/api";
import { IconButton } from "./Icon";
import { Prose, sentence } from "./Problems";

interface Toast {
  text: string;
  undo?: () => void;
  isFailure?: boolean;
}

const toast = signal<Toast | null>(null);

export function tell(text: string, undo?: () => void): void {
  const told = { text, undo };
  toast.value = told;
  setTimeout(() => toast.value === told && dismiss(), undo ? 12_000 : 6000);
}

/** A failure stays until it is dismissed. */
export function tellFailure(error: unknown): void {
  const [first] = problemsOf(error);
  toast.value = {
    text: (first ? [first, ...first.help] : []).map(({ text }) => sentence(text)).join(" "),
    isFailure: true,
  };
}

function dismiss(): void {
  toast.value = null;
}

export function Toasts(): VNode {
  const shown = toast.value;
  const undo = (): void => {
    shown?.undo?.();
    dismiss();
  };
  return (
    <div class="toasts" role="status">
      {shown && (
        <div class={shown.isFailure ? "toast failure" : "toast"}>
          <p>
            <Prose text={shown.text} />
          </p>
          {shown.undo && (
            <button type="button" onClick={undo}>
              Undo
            </button>
          )}
          <IconButton icon="close" label="Dismiss" onClick={dismiss} />
        </div>
      )}
    </div>
  );
}
