// What can be done with the number that is picked: drag it, sweep it or tune it.

import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { editScenario, scenario } from "../project/session";
import { kindOf, tuning } from "../scenario/kind";
import { addAxis, sweptKeys } from "../scenario/sweep";
import type { Path, Value } from "../scenario/toml";
import { around, show, typed } from "../scenario/values";
import { isVaried } from "../scenario/varied";
import { characterNames } from "../study/reference";
import { Button, IconButton } from "../ui/Icon";
import { Prose, sentence } from "../ui/Problems";
import { put } from "./parts";
import { AxisValues, removeAxis } from "./Sweep";

/** As the value of a stat that has choices, this leaves them to the engine. */
export const BEST = "best";

/** About what the narrowest cell shows. */
const CELL_LETTERS = 7;

interface Props {
  /** The key that a sweep calls it by. */
  name: string;
  path: Path;
  value: Value | undefined;
  meaning: string;
  choices: string[];
  /** A wide box for the value, shown if its cell is too narrow for it. */
  children?: ComponentChildren;
  onRemove(): void;
  onClose(): void;
}

export function Dial({
  name,
  path,
  value,
  meaning,
  choices,
  children,
  onRemove,
  onClose,
}: Props): VNode | null {
  const box = useRef<HTMLDivElement>(null);
  // Settled on opening, so that the box does not go while it is typed in.
  const isLong = useRef(show(value).length > CELL_LETTERS).current;
  useEffect(() => {
    box.current?.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }, []);
  const toml = scenario.value;
  if (!toml) return null;
  const axis = sweptKeys(toml).get(name);
  const isTuned = isVaried(toml, name);
  const isNumber = typeof value === "number" && !axis && !isTuned;
  const isOfFights = !["roll", "timeline"].includes(kindOf(toml));
  const canChoose = isOfFights && choices.includes(BEST);
  const sweep = (): void =>
    editScenario((old) =>
      addAxis(
        old,
        name,
        value ?? 0,
        choices
          .filter((choice) => choice !== BEST || value === BEST)
          .map((choice) => typed(choice) ?? choice),
      ),
    );
  return (
    <div class="dial stack close" ref={box}>
      <div class="row spread top">
        <p class="hint">
          <code>{name}</code>{" "}
          {isTuned ? "The tuning finds this number." : meaning && <Prose text={sentence(meaning)} />}
        </p>
        <IconButton icon="close" label={`Close ${name}`} onClick={onClose} />
      </div>
      {isLong && !axis && children}
      {isNumber && <Slider name={name} path={path} value={value} />}
      {axis && <AxisValues axis={axis} />}
      <div class="row tight">
        {axis && !axis.isCases && (
          <Button icon="sweep" onClick={() => removeAxis(axis)}>
            Stop sweeping
          </Button>
        )}
        {!axis && !isTuned && (
          <Button icon="sweep" onClick={sweep}>
            Sweep it
          </Button>
        )}
        {isNumber && isOfFights && (
          <Button
            icon="target"
            onClick={() => editScenario((old) => tuning(old, characterNames.value, name, value))}
          >
            Tune it
          </Button>
        )}
        {/* It stays once pressed, or "Remove the row" would slide under the finger. */}
        {canChoose && !axis && (
          <Button icon="target" disabled={value === BEST} onClick={() => put(path, BEST)}>
            Find the best play
          </Button>
        )}
        <Button icon="bin" look="quiet" onClick={onRemove}>
          Remove the row
        </Button>
      </div>
    </div>
  );
}

function Slider({ name, path, value }: { name: string; path: Path; value: number }): VNode {
  // The ends hold still during a drag, and move only for a number typed beyond them.
  const range = useRef(around(value));
  if (value < range.current.from || value > range.current.to) range.current = around(value);
  const { from, to, step } = range.current;
  return (
    <div class="slider">
      <span>{from}</span>
      <input
        type="range"
        aria-label={`Drag ${name}`}
        min={from}
        max={to}
        step={step}
        value={value}
        onInput={(event) => put(path, event.currentTarget.valueAsNumber, true)}
      />
      <span>{to}</span>
    </div>
  );
}
