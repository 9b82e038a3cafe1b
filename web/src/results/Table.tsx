import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Listing } from "../engine/api";
import { copy, tabbed } from "../ui/download";
import { Scroller } from "../ui/fields";
import { Button } from "../ui/Icon";
import { tellFailure } from "../ui/Toasts";

/** More rows than this wait to be asked for, since laying them out would stall a drag. */
const FIRST_ROWS = 40;

export function Table({ listing, children }: { listing: Listing; children?: ComponentChildren }): VNode {
  const { title, header, numeric, rows, note } = listing;
  const [isWhole, setWhole] = useState(false);
  const align = (column: number): string | undefined => (numeric[column] ? "number" : undefined);
  const copyAll = (): unknown =>
    copy(tabbed([header, ...rows]), "Copied. Paste it into a spreadsheet.").catch(tellFailure);
  return (
    <div class="listing">
      <div class="row spread">
        <h3>{title}</h3>
        <div class="row tight">
          {children}
          <Button icon="copy" look="quiet" onClick={copyAll}>
            Copy
          </Button>
        </div>
      </div>
      <Scroller label={`Table: ${title}`}>
        <table>
          <thead>
            <tr>
              {header.map((text, column) => (
                <th key={column} scope="col" class={align(column)}>
                  {text}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, isWhole ? undefined : FIRST_ROWS).map((row, at) => (
              <tr key={at}>
                {row.map((text, column) => (
                  <td key={column} class={align(column)}>
                    {text}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      {!isWhole && rows.length > FIRST_ROWS && (
        <button type="button" class="link" onClick={() => setWhole(true)}>
          Show all {rows.length} rows
        </button>
      )}
      {note && <p class="hint">{note}</p>}
    </div>
  );
}
