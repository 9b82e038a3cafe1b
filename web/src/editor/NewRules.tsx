import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { addFile } from "../project/bring";
import { beside, freeFileName } from "../project/project";
import { project } from "../project/session";
import { showText } from "../study/view";
import { Dialog } from "../ui/Dialog";
import { Labelled } from "../ui/fields";

const STARTER = `# House rules.
#
# A stat is an input that any character can set, and a handler runs at a moment of the fight.
# To try these, take the # from the start of each line:
#
# stat regeneration = 1   # hit points regained in each round
#
# on round_end {
#     heal(me, regeneration)
# }
`;

export function NewRules({ onClose }: { onClose(): void }): VNode {
  const [stem, setStem] = useState("house");
  const create = (event: Event): void => {
    event.preventDefault();
    const plain = stem
      .trim()
      .replace(/\.rules$/i, "")
      .replace(/[^\p{L}\p{N}_-]+/gu, "-");
    const name = freeFileName(`${plain || "house"}.rules`, project.value.files);
    addFile({ name, content: STARTER });
    showText(beside(project.value, name));
    onClose();
  };
  return (
    <Dialog title="A rule file of your own" onClose={onClose}>
      <form class="stack" onSubmit={create}>
        <p>
          It is loaded beside the other rules, and can add to them or replace any part. The manual explains{" "}
          <a href="#manual/rules">the rule language</a>.
        </p>
        <div class="row bottom spread">
          <Labelled text="Its name">
            <input
              type="text"
              aria-label="Its name"
              autofocus
              autocapitalize="off"
              value={stem}
              onInput={(event) => setStem(event.currentTarget.value)}
            />
          </Labelled>
          <button type="submit" class="primary">
            Create it
          </button>
        </div>
      </form>
    </Dialog>
  );
}
