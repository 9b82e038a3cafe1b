// Who takes part, and the settings of each kind of study.

import type { VNode } from "preact";
import { editScenario } from "../project/session";
import { lineUp, type Squad, setLineUp } from "../scenario/cast";
import { type Kind, tuning } from "../scenario/kind";
import { sweptKeys } from "../scenario/sweep";
import type { Path, Toml } from "../scenario/toml";
import { listOf, show, typed } from "../scenario/values";
import { characterNames, stats } from "../study/reference";
import { Check, Field, Labelled, Select } from "../ui/fields";
import { IconButton } from "../ui/Icon";
import { numbers } from "./numbers";
import { InText, put, Setting } from "./parts";

const METRICS = ["win_a", "win_b", "draw", "rounds_mean", "winner_left"];

export function Analysis({ toml, kind }: { toml: Toml; kind: Kind }): VNode {
  if (kind === "roll") return <Setting label="Expression" class="code" path={["roll", "expression"]} />;
  if (kind === "tournament") return <LineUp toml={toml} label="Entrants" path={["tournament", "entrants"]} />;
  if (kind === "timeline") {
    return (
      <div class="sides">
        <LineUp toml={toml} label="The cast" path={["timeline", "who"]} />
        <Setting label="Steps" class="short" path={["timeline", "steps"]} />
      </div>
    );
  }
  const waves = listOf(toml.get("fight", "waves"));
  return (
    <>
      <div class="sides">
        <LineUp toml={toml} label="Side a" path={["fight", "a"]} />
        {waves.length ? (
          <Labelled text="Side b">
            <InText>{waves.length} waves, met in turn.</InText>
          </Labelled>
        ) : (
          <LineUp toml={toml} label="Side b" path={["fight", "b"]} />
        )}
      </div>
      {kind === "tune" && <Tuning toml={toml} />}
      {kind === "worth" && <Worth toml={toml} />}
    </>
  );
}

function LineUp({ toml, label, path }: { toml: Toml; label: string; path: Path }): VNode {
  const squads = lineUp(toml.get(...path));
  const names = characterNames.value;
  if (sweptKeys(toml).has(path.join("."))) {
    return (
      <Labelled text={label}>
        <p class="hint in-text">The sweep chooses.</p>
      </Labelled>
    );
  }
  if (!squads) {
    return (
      <Labelled text={label}>
        <InText>
          <code>{show(toml.get(...path))}</code>
        </InText>
      </Labelled>
    );
  }
  const set = (changed: Squad[]): void => editScenario((old) => setLineUp(old, path, changed));
  return (
    <Labelled text={label}>
      {squads.map(({ who, count }, at) => (
        <div key={at} class="squad">
          <Field
            label={`${label}: how many of ${who}`}
            class="count"
            value={show(count)}
            onCommit={(text) => set(squads.with(at, { who, count: typed(text) ?? 1 }))}
          />
          <Select
            label={`${label}: place ${at + 1}`}
            value={who}
            options={names}
            onPick={(who) => set(squads.with(at, { who, count }))}
          />
          {squads.length > 1 && (
            <IconButton
              icon="close"
              label={`${label}: take out ${who}`}
              onClick={() => set(squads.toSpliced(at, 1))}
            />
          )}
        </div>
      ))}
      <Select
        label={`Add to ${label.toLowerCase()}`}
        options={names}
        onPick={(who) => set([...squads, { who, count: 1 }])}
      />
    </Labelled>
  );
}

function Tuning({ toml }: { toml: Toml }): VNode {
  const vary = (key: string): void =>
    editScenario((old) => tuning(old, characterNames.value, key, numbers.value.get(key) ?? 10));
  return (
    <div class="row bottom">
      <Labelled text="Number to tune">
        <Select
          label="Number to tune"
          value={show(toml.get("tune", "vary"))}
          options={[...numbers.value.keys()]}
          onPick={vary}
        />
      </Labelled>
      <Setting label="Range" class="short" path={["tune", "range"]} placeholder="5..90" />
      <Setting
        label="Until"
        class="medium"
        path={["tune", "metric"]}
        placeholder="win_a"
        choices={[...METRICS, ...toml.keys("metrics")]}
      />
      <Setting label="Is" class="short" path={["tune", "target"]} placeholder="0.5" />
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
