// One figure, at the size and in the ink of the book that it is for.

import type { VNode } from "preact";
import type { Drawing, Format, Look, Picture as Saved } from "../engine/api";
import type { Toml } from "../scenario/toml";
import { show } from "../scenario/values";
import { Dialog } from "../ui/Dialog";
import { download } from "../ui/download";
import { Check, Field, Labelled, Select } from "../ui/fields";
import { Button } from "../ui/Icon";
import { Problems } from "../ui/Problems";
import { remembered } from "../ui/remembered";
import { tellFailure } from "../ui/Toasts";
import { useAsync } from "../ui/useAsync";
import { Picture } from "./Figure";

const width = remembered("width", "");
const dpi = remembered("dpi", "");
const ink = remembered("ink", "");

const MM_PER_POINT = 25.4 / 72;
const USUAL = { width: "160", dpi: "300" };
const WIDTHS = ["60", "85", "110", "160", "190"];

export function printLook(): Look {
  const mm =
    Number.parseFloat(width.value.replace(",", ".")) *
    (/in|"/.test(width.value) ? 25.4 : /cm/.test(width.value) ? 10 : 1);
  return { width: mm || undefined, dpi: Number(dpi.value) || undefined, print: ink.value === "black" };
}

/** What holds when a box is left empty. There is no one answer if some plot has its own. */
function usual(toml: Toml | null | undefined, key: "width" | "dpi"): string {
  const plots = toml?.text.split(/^(?=\[)/m).filter((part) => part.startsWith("[[plot]]")) ?? [];
  if (plots.some((plot) => new RegExp(`^\\s*${key}\\s*=`, "m").test(plot))) return "by plot";
  return show(toml?.get("report", key)) || USUAL[key];
}

export function PrintSettings({ toml }: Pick<Props, "toml">): VNode {
  return (
    <div class="row bottom">
      <Labelled text="Width in mm">
        <Field
          label="Width in mm"
          class="short"
          value={width.value}
          placeholder={usual(toml, "width")}
          choices={WIDTHS}
          onCommit={(text) => (width.value = text)}
        />
      </Labelled>
      <Labelled text="Dots per inch">
        <Select
          label="Dots per inch"
          value={dpi.value}
          options={[["", `as set: ${usual(toml, "dpi")}`], "150", "300", "600", "1200"]}
          onPick={(text) => (dpi.value = text)}
        />
      </Labelled>
      <Check checked={ink.value === "black"} onToggle={(isOn) => (ink.value = isOn ? "black" : "")}>
        Black and white
      </Check>
    </div>
  );
}

interface Props {
  /** What the figure shows. It is drawn again when this changes. */
  of: unknown;
  /** The scenario, if it is a study's figure. */
  toml?: Toml | null;
  caveat?: string;
  draw(look: Look, signal: AbortSignal): Promise<Drawing | null>;
  save(look: Look, format: Format): Promise<Saved>;
  onClose(): void;
}

export function SaveFigure({ of, toml, caveat, draw, save, onClose }: Props): VNode {
  const look = printLook();
  const { value: drawing, problems } = useAsync(
    (signal) => draw(look, signal),
    [of, look.width, look.dpi, look.print],
  );
  const saveAs = (format: Format): unknown =>
    save(printLook(), format).then(({ name, bytes }) => download(name, bytes), tellFailure);
  const size =
    drawing && [drawing.width, drawing.height].map((side) => Math.round(side * MM_PER_POINT)).join(" × ");
  return (
    <Dialog title="Save for print" wide onClose={onClose}>
      <PrintSettings toml={toml} />
      {caveat && <p class="notice warning">{caveat}</p>}
      <Problems problems={problems} />
      {drawing && !problems.length && (
        <div class="proof">
          <div style={{ width: `${drawing.width}pt` }}>
            <Picture drawing={drawing} />
          </div>
        </div>
      )}
      <div class="row spread">
        <span class="hint">{size && `${size} mm. `}A column is about 85 mm wide, and a page 160.</span>
        <div class="row">
          <Button icon="download" disabled={problems.length > 0} onClick={() => saveAs("svg")}>
            SVG
          </Button>
          <Button icon="download" look="primary" disabled={problems.length > 0} onClick={() => saveAs("png")}>
            PNG
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
