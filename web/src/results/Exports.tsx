// Everything that can be taken away: the report, its tables, and the project.

import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Files } from "../engine/api";
import { desk } from "../engine/pool";
import { downloadZip, linkTo, zipOf } from "../project/archive";
import { stemOf } from "../project/project";
import { project, scenario } from "../project/session";
import { Dialog } from "../ui/Dialog";
import { copy, download } from "../ui/download";
import { Select } from "../ui/fields";
import { Button, type IconName } from "../ui/Icon";
import { tellFailure } from "../ui/Toasts";
import { caveat, type Shown, shown } from "./live";
import { PrintSettings, printLook } from "./SaveFigure";

function Action({
  icon = "download",
  act,
  children,
}: {
  icon?: IconName;
  act(): unknown;
  children: ComponentChildren;
}): VNode {
  const [isBusy, setBusy] = useState(false);
  const click = async (): Promise<void> => {
    if (isBusy) return;
    setBusy(true);
    try {
      await act();
    } catch (error) {
      tellFailure(error);
    }
    setBusy(false);
  };
  return (
    <Button icon={isBusy ? "busy" : icon} onClick={click}>
      {children}
    </Button>
  );
}

export function Exports({ onClose }: { onClose(): void }): VNode {
  const isLocal = location.protocol === "file:";
  return (
    <Dialog title="Take it away" onClose={onClose}>
      {caveat() && <p class="notice warning">{caveat()}</p>}
      {shown.value && <OfResults now={shown.value} />}
      <section class="stack close">
        <h3>The project</h3>
        <div class="row">
          <Action act={() => downloadZip(project.value)}>Project (zip)</Action>
          <Action icon="link" act={() => copy(linkTo(project.value), "The link is copied.")}>
            Copy a link
          </Action>
        </div>
        <p class="hint">
          Drop the zip on this page to open it again, or give it to <code>quintain run</code>. A link holds
          the whole project
          {isLocal ? ", but this one leads to the file on your own disk: send others the zip." : "."}
        </p>
      </section>
    </Dialog>
  );
}

function OfResults({ now }: { now: Shown }): VNode {
  const { results, view } = now;
  const [picked, setPicked] = useState("summary");
  const name = view.tables.includes(picked) ? picked : (view.tables[0] ?? "");
  const stem = stemOf(now.project.scenario);
  const report = (): Promise<Files> =>
    desk.call("report", { results, files: now.project.files, look: printLook() });
  const csv = (name: string): Promise<string> => desk.call("table", { results, name });
  const saveOne = async (file: string): Promise<void> =>
    download(`${stem}-${file}`, (await report())[file] ?? "");
  const saveAll = async (): Promise<void> => {
    const files = await report();
    for (const table of view.tables) files[`${table}.csv`] = await csv(table);
    download(`${stem}-results.zip`, zipOf(files));
  };
  const copyTable = async (): Promise<void> => {
    const tabs = (await csv(name)).replace(/"[^"]*"|,/g, (found) => (found === "," ? "\t" : found));
    await copy(tabs, "Copied. Paste it into a spreadsheet.");
  };
  return (
    <>
      <section class="stack close">
        <h3>The report</h3>
        <PrintSettings toml={scenario.value} />
        <div class="row">
          <Action act={() => saveOne("sheet.png")}>Sheet (PNG)</Action>
          <Action act={() => saveOne("report.html")}>Report (HTML)</Action>
          <Action act={saveAll}>Every figure and table (zip)</Action>
        </div>
        <p class="hint">
          The sheet is the study on one A4 page. For one figure, press “Save for print” under it.
        </p>
      </section>
      <section class="stack close">
        <h3>The tables, with every digit</h3>
        <div class="row">
          <Select label="Table" value={name} options={view.tables} onPick={setPicked} />
          <Action act={async () => download(`${stem}-${name}.csv`, await csv(name))}>CSV</Action>
          <Action icon="copy" act={copyTable}>
            Copy for a spreadsheet
          </Action>
        </div>
      </section>
    </>
  );
}
