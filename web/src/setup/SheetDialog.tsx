// From a spreadsheet to a study: bring the sheet, and say which stat each column gives.

import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Glimpse } from "../engine/api";
import { desk } from "../engine/pool";
import { type Brought, bring, pasteSheet, SHEET_TYPES, sheetDialog } from "../project/bring";
import { beside, freeFileName, newProject, stemOf, withFile } from "../project/project";
import { edit, project, revisions, scenario } from "../project/session";
import { go, route, start } from "../route";
import type { Group } from "../scenario/cast";
import { loadedModules, statsOf } from "../scenario/modules";
import { addSheet, firstFight, suggestStats } from "../scenario/sheet";
import { Toml } from "../scenario/toml";
import { reference } from "../study/reference";
import { pane } from "../study/view";
import { Dialog } from "../ui/Dialog";
import { pickFiles } from "../ui/download";
import { Labelled, Scroller, Select } from "../ui/fields";
import { Button } from "../ui/Icon";
import { Problems } from "../ui/Problems";
import { tell } from "../ui/Toasts";
import { useAsync } from "../ui/useAsync";

const COMBAT = ["d20", "era", "summed-soak", "opposed-roll", "success-pool"];
const SAMPLE = "Name\tHit points\tWeapon\tAC\nKnight\t30\t1d8+3\t18\nOrc\t15\t1d12+3\t13";

function close(): void {
  sheetDialog.value = null;
}

export function SheetDialog(): VNode {
  const sheet = sheetDialog.value;
  return (
    <Dialog title="Bring a spreadsheet" wide onClose={close}>
      {sheet && sheet !== "empty" ? <Columns key={sheet} sheet={sheet} /> : <Source />}
    </Dialog>
  );
}

function Source(): VNode {
  const [text, setText] = useState("");
  const paste = (event: ClipboardEvent): void => {
    const pasted = event.clipboardData?.getData("text/plain") ?? "";
    if (!text && pasted.trim().includes("\n")) pasteSheet(pasted);
  };
  return (
    <>
      <p>It needs a row of headings, and a row for each character. The file never leaves this device.</p>
      <div class="row">
        <Button icon="upload" look="primary" onClick={() => pickFiles(SHEET_TYPES, bring)}>
          Choose a file
        </Button>
        <span class="hint">Excel, OpenDocument, CSV or JSON. You can also drop it on this page.</span>
      </div>
      <Labelled text="Or copy the cells, and paste them here">
        <textarea
          aria-label="Pasted cells"
          rows={6}
          placeholder={SAMPLE}
          value={text}
          onPaste={paste}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </Labelled>
      <div class="row end">
        <Button onClick={() => pasteSheet(text.trim() ? text : SAMPLE)}>
          {text.trim() ? "Use these cells" : "Try the sample"}
        </Button>
      </div>
    </>
  );
}

function Columns({ sheet: { name, content } }: { sheet: Brought }): VNode {
  const isOwn =
    route.value[0] === "study" && revisions.value.has(project.value.id) && scenario.value !== null;
  const [use, setUse] = useState<Group | "new">(isOwn ? "characters" : "new");
  const [combat, setCombat] = useState("d20");
  const [tab, setTab] = useState<string | null>(null);
  const [picks, setPicks] = useState<Record<number, string>>({});
  const [named, setNamed] = useState<number | null>(null);
  const peek = (signal: AbortSignal): Promise<Glimpse> =>
    desk.call("peek", { name, tab, files: { [name]: content } }, signal);
  const { value: glimpse, problems, busy } = useAsync(peek, [name, content, tab]);
  const fresh = useMemo(
    () => new Toml(`fights = 100_000\n\n[rules]\ncombat = "${combat}"\nhealth = "hit-points"\n`),
    [combat],
  );
  const toml = use === "new" ? fresh : (scenario.value ?? fresh);
  const known = statsOf(loadedModules(toml, reference.value.modules));
  const nameColumn = named ?? glimpse?.nameColumn ?? 0;
  const suggested = glimpse ? suggestStats({ ...glimpse, nameColumn }, known) : [];
  const stats = suggested.map((stat, at) => (at === nameColumn ? "" : (picks[at] ?? stat)));
  const back = <Button onClick={() => (sheetDialog.value = "empty")}>Bring another</Button>;
  if (!glimpse) {
    return (
      <>
        {busy ? <p class="empty">Reading {name}…</p> : <Problems problems={problems} />}
        <div class="row end">{back}</div>
      </>
    );
  }
  const accept = (): void => {
    const placed = { nameColumn, glimpse, stats };
    if (use === "new") {
      const text = firstFight(
        addSheet(fresh.set(["title"], stemOf(name)), { ...placed, group: "characters", file: name }),
        { ...glimpse, nameColumn },
      ).text;
      const file = `${stemOf(name)}.toml`;
      start(newProject(file, { [file]: text, [name]: content }), true);
    } else {
      const file = freeFileName(name, project.value.files);
      const { text } = addSheet(toml, { ...placed, group: use, file });
      edit((old) => withFile(withFile(old, beside(old, file), content), old.scenario, text));
      tell(
        use === "items"
          ? "The items are added. Name them in a character's gear."
          : "The characters are added. Choose them for a side.",
      );
      go("study");
    }
    pane.value = "setup";
    close();
  };
  const forgetPicks =
    <Value,>(set: (value: Value) => void) =>
    (value: Value): void => {
      set(value);
      setPicks({});
      setNamed(null);
    };
  const uses = [
    ["new", "a new study"],
    ...(scenario.value
      ? [
          ["characters", "this study's characters"],
          ["items", "this study's items"],
        ]
      : []),
  ] as [string, string][];
  return (
    <>
      <div class="row bottom">
        <Labelled text="Use it for">
          <Select
            label="Use it for"
            value={use}
            options={uses}
            onPick={forgetPicks((picked) => setUse(picked as Group | "new"))}
          />
        </Labelled>
        {use === "new" && (
          <Labelled text="Combat rules">
            <Select label="Combat rules" value={combat} options={COMBAT} onPick={forgetPicks(setCombat)} />
          </Labelled>
        )}
        {glimpse.tab !== null && (
          <Labelled text="Tab">
            <Select label="Tab" value={glimpse.tab} options={glimpse.tabs} onPick={forgetPicks(setTab)} />
          </Labelled>
        )}
      </div>
      <Problems problems={problems} />
      <p>
        Check which stat each column of <code>{name}</code> gives. A stat with no column keeps its usual
        value.
      </p>
      <Scroller label="The top of the sheet">
        <table class="mapping">
          <thead>
            <tr>
              {glimpse.headings.map(({ text }, at) => (
                <th key={at} scope="col">
                  {text || "(no heading)"}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            <tr class="choices">
              {glimpse.headings.map(({ text, stat }, at) => {
                const isFixed = at === nameColumn || !text || (stat !== "" && suggested[at] === stat);
                const free = [...known.keys()].filter(
                  (other) => other === stats[at] || !stats.includes(other),
                );
                return (
                  <td key={at}>
                    {isFixed ? (
                      <code>{at === nameColumn ? "name" : stats[at]}</code>
                    ) : (
                      <Select
                        label={`Stat for ${text}`}
                        value={stats[at]}
                        options={[["", "not a stat"], "name", ...free]}
                        onPick={(picked) =>
                          picked === "name" ? setNamed(at) : setPicks({ ...picks, [at]: picked })
                        }
                      />
                    )}
                    <small>{known.get(stats[at] ?? "")?.meaning}</small>
                  </td>
                );
              })}
            </tr>
            {glimpse.rows.map((row, at) => (
              <tr key={at}>
                {glimpse.headings.map((_, column) => (
                  <td key={column} class={stats[column] || column === nameColumn ? undefined : "hint"}>
                    {row[column]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      <div class="row end">
        {back}
        <Button look="primary" disabled={busy || problems.length > 0} onClick={accept}>
          {use === "new" ? "Start the study" : "Add them"}
        </Button>
      </div>
    </>
  );
}
