// What a tuning varies, and what it aims for.

import type { VNode } from "preact";
import { editScenario } from "../project/session";
import type { Toml } from "../scenario/toml";
import { show, typed } from "../scenario/values";
import { isVaried, setVaried, type Varied, variedOf, widely } from "../scenario/varied";
import { Field, Labelled, Select } from "../ui/fields";
import { IconButton } from "../ui/Icon";
import { numbers } from "./numbers";
import { reshape, Setting } from "./parts";

const METRICS = ["win_a", "win_b", "draw", "rounds_mean", "winner_left"];
const COUNTS = ["a.count", "b.count"];
const GOALS = ["highest", "lowest"];

export function Tuning({ toml }: { toml: Toml }): VNode {
  const varied = variedOf(toml);
  const spare = [...numbers.value.keys(), ...COUNTS].filter((key) => !isVaried(toml, key));
  const set = (wanted: Varied[]): void => reshape((old) => setVaried(old, wanted));
  const fresh = (key: string): Varied => widely(key, numbers.value.get(key) ?? 1);
  const aim = (text: string): void => {
    const [key, other] = GOALS.includes(text.trim())
      ? (["goal", "target"] as const)
      : (["target", "goal"] as const);
    editScenario((old) => old.set(["tune", key], typed(text)).remove(["tune", other]));
  };
  const has = (key: string): boolean => toml.get("tune", key) !== undefined;
  return (
    <>
      <Labelled
        text={varied.length > 1 ? "Numbers to tune, and their ranges" : "Number to tune, and its range"}
      >
        {varied.map(([key, range], at) => (
          <div key={at} class="squad">
            <Select
              label={at ? `Number ${at + 1} to tune` : "Number to tune"}
              value={key}
              options={[key, ...spare]}
              onPick={(picked) => set(varied.with(at, fresh(picked)))}
            />
            <Field
              label={`Range of ${key}`}
              class="short"
              value={show(range)}
              placeholder="5..90"
              onCommit={(text) => set(varied.with(at, [key, typed(text) ?? range]))}
            />
            {varied.length > 1 && (
              <IconButton
                icon="close"
                label={`Stop tuning ${key}`}
                onClick={() => set(varied.toSpliced(at, 1))}
              />
            )}
          </div>
        ))}
        {(has("goal") || !varied.length) && (
          <Select label="Tune a number" options={spare} onPick={(key) => set([...varied, fresh(key)])} />
        )}
      </Labelled>
      <div class="row bottom">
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
            class="medium"
            value={show(toml.get("tune", "goal") ?? toml.get("tune", "target"))}
            placeholder="50%"
            choices={["50%", ...GOALS]}
            onCommit={aim}
          />
        </Labelled>
      </div>
      {["goal", "budget", "cost"].some(has) ? (
        <div class="budget">
          <Setting label="Budget" class="short" path={["tune", "budget"]} placeholder="none" />
          <Setting label="What the numbers cost" path={["tune", "cost"]} placeholder="their sum" />
        </div>
      ) : (
        <p class="hint">
          <code>win_a</code> is how often side a wins. Aim for <code>highest</code> or <code>lowest</code> to
          tune several numbers within a budget.
        </p>
      )}
    </>
  );
}
