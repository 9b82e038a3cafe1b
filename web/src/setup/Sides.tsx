// Who takes part: the two sides, or side a and the waves that it meets.

import type { ComponentChildren, VNode } from "preact";
import { editScenario } from "../project/session";
import { lineUp, type Squad, setOpponents, writeLineUp } from "../scenario/cast";
import { sweptKeys } from "../scenario/sweep";
import type { Path, Toml, Value } from "../scenario/toml";
import { listOf, show, typed } from "../scenario/values";
import { characterNames } from "../study/reference";
import { Field, Labelled, Select } from "../ui/fields";
import { Button, IconButton } from "../ui/Icon";
import { InText, put } from "./parts";

/** A longer series is easier to edit as text. */
const MOST_WAVES = 12;

export function Sides({ toml }: { toml: Toml }): VNode {
  const waves = listOf(toml.get("fight", "waves"));
  const b = toml.get("fight", "b");
  const set = (wanted: Value[]): void => editScenario((old) => setOpponents(old, wanted));
  const swept = sweptKeys(toml);
  const isFixed = !swept.has("fight.b") && !swept.has("fight.waves");
  const all = waves.length ? waves : b === undefined ? [] : [b];
  const last = all.at(-1);
  const more = isFixed && last !== undefined && all.length < MOST_WAVES && (
    <Button icon="plus" look="quiet" onClick={() => set([...all, last])}>
      Wave
    </Button>
  );
  return (
    <div class="sides">
      <Placed toml={toml} label="Side a" path={["fight", "a"]} />
      {!waves.length || !isFixed ? (
        <Placed
          toml={toml}
          label="Side b"
          path={["fight", swept.has("fight.waves") ? "waves" : "b"]}
          more={more}
        />
      ) : waves.length > MOST_WAVES ? (
        <Labelled text="Side b">
          <InText>{waves.length} waves, met in turn.</InText>
        </Labelled>
      ) : (
        <div>
          {waves.map((wave, at) => (
            <LineUp
              key={at}
              label={`Wave ${at + 1}`}
              value={wave}
              canGo={waves.length > 1}
              more={at === waves.length - 1 && more}
              onChange={(changed) => set(changed ? waves.with(at, changed) : waves.toSpliced(at, 1))}
            />
          ))}
        </div>
      )}
    </div>
  );
}

interface Shown {
  label: string;
  /** Another action, beside that which adds to it. */
  more?: ComponentChildren;
}

/** A line-up that has a key of its own. */
export function Placed({ toml, path, ...shown }: Shown & { toml: Toml; path: Path }): VNode {
  if (sweptKeys(toml).has(path.join("."))) {
    return (
      <Labelled text={shown.label}>
        <p class="hint in-text">The sweep chooses.</p>
      </Labelled>
    );
  }
  return <LineUp {...shown} value={toml.get(...path)} onChange={(changed) => put(path, changed)} />;
}

interface Props extends Shown {
  value: Value | undefined;
  /** Whether its last squad may be taken out. */
  canGo?: boolean;
  onChange(value: Value | undefined): void;
}

function LineUp({ label, more, value, canGo, onChange }: Props): VNode {
  const squads = lineUp(value);
  const names = characterNames.value;
  const set = (changed: Squad[]): void => onChange(changed.length ? writeLineUp(changed) : undefined);
  const squad = ({ who, count }: Squad, at: number, all: Squad[]): ComponentChildren => (
    <div key={at} class="squad">
      <Field
        label={`${label}: how many of ${who}`}
        class="count"
        value={show(count)}
        onCommit={(text) => set(all.with(at, { who, count: typed(text) ?? 1 }))}
      />
      <Select
        label={`${label}: place ${at + 1}`}
        value={who}
        options={names}
        onPick={(who) => set(all.with(at, { who, count }))}
      />
      {(all.length > 1 || canGo) && (
        <IconButton
          icon="close"
          label={`${label}: take out ${who}`}
          onClick={() => set(all.toSpliced(at, 1))}
        />
      )}
    </div>
  );
  return (
    <Labelled text={label}>
      {squads ? (
        <>
          {squads.map(squad)}
          <div class="row tight">
            <Select
              label={`Add to ${label.toLowerCase()}`}
              options={names}
              onPick={(who) => set([...squads, { who, count: 1 }])}
            />
            {more}
          </div>
          {label === "Side a" && squads.length > 1 && (
            <p class="hint">
              Order counts: the usual <code>targeting</code> attacks whoever is listed first.
            </p>
          )}
        </>
      ) : (
        <InText>
          <code>{show(value)}</code>
        </InText>
      )}
    </Labelled>
  );
}
