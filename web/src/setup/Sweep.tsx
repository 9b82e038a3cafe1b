// The axes of the sweep, each with the values that it takes.

import type { VNode } from "preact";
import { isSheet } from "../project/project";
import { editScenario } from "../project/session";
import { type Axis, addAxis, axesOf, removeAxes, sweptKeys } from "../scenario/sweep";
import type { Toml, Value } from "../scenario/toml";
import { listOf, show, showList, typed, typedList } from "../scenario/values";
import { variedOf } from "../scenario/varied";
import { characterNames, reference } from "../study/reference";
import { Field, Labelled, Select } from "../ui/fields";
import { IconButton } from "../ui/Icon";
import { settings } from "./numbers";
import { InText, put, Section, Setting } from "./parts";

const SIDES = ["fight.a", "fight.b"];

export const removeAxis = (axis: Axis): void =>
  editScenario((toml) => removeAxes(toml, (name) => name === axis.name));

/** A range, or a sheet's name, stands for many values. */
const isWhole = (text: string): boolean => text.includes("..") || isSheet(text);

function namesFor(axis: string): string[] {
  if (axis.startsWith("rules.")) return ["none", ...reference.value.modules.map(({ name }) => name)];
  return SIDES.includes(axis) ? characterNames.value : [];
}

export function Sweep({ toml }: { toml: Toml }): VNode {
  const axes = axesOf(toml);
  const offered = new Map<string, Value | undefined>(settings.value);
  for (const key of [...SIDES, ...toml.keys("rules").map((slot) => `rules.${slot}`)])
    offered.set(key, toml.get(...key.split(".")));
  for (const name of [...sweptKeys(toml).keys(), ...variedOf(toml).map(([key]) => key)]) offered.delete(name);
  const keys = [...offered.keys()].filter((key) => offered.get(key) !== undefined);
  const add = (key: string): void => {
    const rival = toml.get("fight", key === "fight.a" ? "b" : "a");
    const others = SIDES.includes(key)
      ? characterNames.value.filter((name) => name !== rival).slice(0, 24)
      : [];
    editScenario((old) => addAxis(old, key, offered.get(key) ?? 0, others));
  };
  return (
    <Section
      title="Sweep"
      hint={
        axes.length
          ? "Every combination is played."
          : "Try a range of values, and get a curve in place of one number."
      }
    >
      {axes.map((axis) => (
        <div key={axis.name} class="axis">
          <div class="row spread">
            <code>{axis.name}</code>
            <IconButton icon="close" label={`Stop sweeping ${axis.name}`} onClick={() => removeAxis(axis)} />
          </div>
          <AxisValues axis={axis} />
        </div>
      ))}
      {keys.length > 0 && <Select label="Sweep something" options={keys} onPick={add} />}
    </Section>
  );
}

export function AxisValues({ axis: { name, path, value, isCases } }: { axis: Axis }): VNode {
  if (value instanceof Map) {
    if (isCases)
      return <InText>The cases {Array.from(value.keys(), (name) => `“${name}”`).join(", ")}.</InText>;
    if (value.has("sheet")) {
      const label = `The rows of ${show(value.get("sheet"))} where`;
      return <Setting label={label} class="code" path={[...path, "where"]} placeholder="any row" />;
    }
    const commit = (end: string, text: string): void => {
      if (text.trim() || end === "step") put([...path, end], typed(text));
    };
    return (
      <div class="range">
        {["from", "to", "step"].map((end) => (
          <Labelled key={end} text={end}>
            <Field
              label={`${name} ${end}`}
              value={show(value.get(end))}
              placeholder="1"
              onCommit={(text) => commit(end, text)}
            />
          </Labelled>
        ))}
      </div>
    );
  }
  const commit = (text: string): void => {
    const values = typedList(text);
    if (values.length) put(path, values.length === 1 && isWhole(text.trim()) ? text.trim() : values);
  };
  const more = (Array.isArray(value) ? namesFor(name) : []).filter((other) => !listOf(value).includes(other));
  return (
    <Labelled text="values, with commas between them">
      <div class="squad">
        <Field label={`Values of ${name}`} value={showList(value)} onCommit={commit} />
        {more.length > 0 && (
          <Select
            label="Add a value"
            options={more}
            onPick={(other) => put(path, [...listOf(value), other])}
          />
        )}
      </div>
    </Labelled>
  );
}
