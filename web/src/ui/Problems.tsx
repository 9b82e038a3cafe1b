import type { VNode } from "preact";
import type { Place, Problem } from "../engine/api";

const MOST_SHOWN = 8;

/** Messages are worded for a terminal: in lower case, with no full stop. */
export const sentence = (text: string): string =>
  text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!:”…]$/.test(text) ? "" : ".");

/** Text in which backticks mark code. */
export function Prose({ text }: { text: string }): VNode {
  return <>{text.split("`").map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part))}</>;
}

export function Explanation({ problem: { text, notes, help } }: { problem: Problem }): VNode {
  return (
    <>
      <strong>
        <Prose text={sentence(text)} />
      </strong>
      {[...notes, ...help.map((remedy) => remedy.text)].map((line) => (
        <p key={line}>
          <Prose text={sentence(line)} />
        </p>
      ))}
    </>
  );
}

interface Props {
  problems: Problem[];
  /** Goes to a problem's place in the editor. */
  onVisit?(place: Place): void;
}

export function Problems({ problems, onVisit }: Props): VNode | null {
  if (!problems.length) return null;
  return (
    <ul class="problems" aria-live="polite">
      {problems.slice(0, MOST_SHOWN).map((problem, at) => {
        const { severity, place } = problem;
        return (
          <li key={at} class={`notice ${severity}`}>
            <Explanation problem={problem} />
            {place && onVisit && /\.(toml|rules|csv|tsv)$/i.test(place.file) && (
              <button type="button" class="link" onClick={() => onVisit(place)}>
                Go to line {place.line} of {place.file}
              </button>
            )}
          </li>
        );
      })}
      {problems.length > MOST_SHOWN && <li class="hint">And {problems.length - MOST_SHOWN} more.</li>}
    </ul>
  );
}
