// The parts of a report that are words and single numbers.

import type { VNode } from "preact";
import type { View } from "../engine/api";

export function KeyNumbers({ view }: { view: View }): VNode | null {
  if (!view.keyNumbers.length) return null;
  return (
    <dl class="key-numbers">
      {view.keyNumbers.map(([caption, number], at) => (
        <div key={at}>
          <dt>{caption}</dt>
          <dd>{number}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Findings({ view }: { view: View }): VNode | null {
  if (!view.findings.length) return null;
  return (
    <ul class="findings">
      {view.findings.map((finding, at) => (
        <li key={at}>{finding}</li>
      ))}
    </ul>
  );
}
