import type { VNode } from "preact";
import blank from "../project/blank.toml";
import { openFiles, sheetDialog } from "../project/bring";
import { newProject } from "../project/project";
import { start } from "../route";
import { Button } from "../ui/Icon";

/** The ways to begin that are not an example. */
export function Starts(): VNode {
  return (
    <div class="row">
      <Button icon="sheet" look="primary" onClick={() => (sheetDialog.value = "empty")}>
        Start from a spreadsheet
      </Button>
      <Button icon="plus" onClick={() => start(newProject("study.toml", { "study.toml": blank }))}>
        New study
      </Button>
      <Button icon="upload" onClick={openFiles}>
        Open a zip or files
      </Button>
    </div>
  );
}
