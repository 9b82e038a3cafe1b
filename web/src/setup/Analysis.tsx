// The settings of each kind of study.

import type { VNode } from "preact";
import { editScenario } from "../project/session";
import { lineUp } from "../scenario/cast";
import type { Kind } from "../scenario/kind";
import type { Toml } from "../scenario/toml";
import { listOf, show } from "../scenario/values";
import { stats } from "../study/reference";
import { Check, Labelled, Select } from "../ui/fields";
import { numbers } from "./numbers";
import { put, Setting } from "./parts";
import { Placed, Sides } from "./Sides";
import { Tuning } from "./Tuning";

export function Analysis({ toml, kind }: { toml: Toml; kind: Kind }): VNode {
  if (kind === "roll") return <Setting label="Expression" class="code" path={["roll", "expression"]} />;
  if (kind === "tournament") return <Placed toml={toml} label="Entrants" path={["tournament", "entrants"]} />;
  if (kind === "timeline") {
    return (
      <div class="sides">
        <Placed toml={toml} label="The cast" path={["timeline", "who"]} />
        <Setting label="Steps" class="short" path={["timeline", "steps"]} />
      </div>
    );
  }
  return (
    <>
      <Sides toml={toml} />
      {kind === "tune" && <Tuning toml={toml} />}
      {kind === "worth" && <Worth toml={toml} />}
    </>
  );
}

function Worth({ toml }: { toml: Toml }): VNode {
  const owner = `${lineUp(toml.get("fight", "a"))?.[0]?.who}.`;
  const own = [...numbers.value.keys()]
    .filter((key) => key.startsWith(owner))
    .map((key) => key.slice(owner.length));
  const raised = listOf(toml.get("worth", "raise"));
  const offered = new Set([
    ...own.filter((stat) => stats.value.has(stat)),
    ...raised.filter((stat) => typeof stat === "string"),
  ]);
  const toggle = (stat: string, isOn: boolean): void => {
    const wanted = isOn ? [...raised, stat] : raised.filter((other) => other !== stat);
    editScenario((old) => old.set(["worth", "raise"], wanted.length ? wanted : undefined).open(["worth"]));
  };
  return (
    <div class="row bottom">
      <Labelled text="Stats to raise (all, if none is ticked)">
        <div class="row">
          {[...offered].map((stat) => (
            <Check key={stat} checked={raised.includes(stat)} onToggle={(isOn) => toggle(stat, isOn)}>
              {stat}
            </Check>
          ))}
        </div>
      </Labelled>
      <Labelled text="Priced in">
        <Select
          label="Priced in"
          value={show(toml.get("worth", "price"))}
          options={[["", "as usual"], "none", ...own]}
          onPick={(stat) => put(["worth", "price"], stat || undefined)}
        />
      </Labelled>
    </div>
  );
}
