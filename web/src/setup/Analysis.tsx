// The settings of each kind of study.

import type { VNode } from "preact";
import { editScenario } from "../project/session";
import { lineUp } from "../scenario/cast";
import { type Kind, tuning } from "../scenario/kind";
import type { Toml } from "../scenario/toml";
import { listOf, show, typed } from "../scenario/values";
import { characterNames, stats } from "../study/reference";
import { Check, Field, Labelled, Select } from "../ui/fields";
import { numbers } from "./numbers";
import { InText, put, Setting } from "./parts";
import { Placed, Sides } from "./Sides";

const METRICS = ["win_a", "win_b", "draw", "rounds_mean", "winner_left"];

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

const COUNTS = ["a.count", "b.count"];
const GOALS = ["highest", "lowest"];

function Tuning({ toml }: { toml: Toml }): VNode {
  const varied = toml.get("tune", "vary") ?? "";
  const vary = (key: string): void =>
    editScenario((old) => tuning(old, characterNames.value, key, numbers.value.get(key) ?? 1));
  const aim = (text: string): void => {
    const [key, other] = GOALS.includes(text.trim())
      ? (["goal", "target"] as const)
      : (["target", "goal"] as const);
    editScenario((old) => old.set(["tune", key], typed(text)).remove(["tune", other]));
  };
  return (
    <div class="row bottom">
      {typeof varied === "string" ? (
        <>
          <Labelled text="Number to tune">
            <Select
              label="Number to tune"
              value={varied}
              options={[...numbers.value.keys(), ...COUNTS]}
              onPick={vary}
            />
          </Labelled>
          <Setting label="Range" class="short" path={["tune", "range"]} placeholder="5..90" />
        </>
      ) : (
        <InText>
          It varies <code>{show(varied)}</code>.
        </InText>
      )}
      <Setting
        label="Until"
        class="medium"
        path={["tune", "metric"]}
        placeholder="win_a"
        choices={[...METRICS, ...toml.keys("metrics")]}
      />
      <Labelled text="Is">
        <Field
          label="Is"
          class="short"
          value={show(toml.get("tune", "goal") ?? toml.get("tune", "target"))}
          placeholder="0.5"
          choices={["0.5", ...GOALS]}
          onCommit={aim}
        />
      </Labelled>
    </div>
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
