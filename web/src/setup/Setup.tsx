// A study without writing any text. Each control reads the scenario's text, and edits it in place.

import type { VNode } from "preact";
import { project, scenario } from "../project/session";
import { asKind, KINDS, type Kind, kindOf } from "../scenario/kind";
import type { Toml } from "../scenario/toml";
import { show, typed } from "../scenario/values";
import { cast, characterNames } from "../study/reference";
import { showText } from "../study/view";
import { Check, Segments } from "../ui/fields";
import { Button } from "../ui/Icon";
import { Analysis } from "./Analysis";
import { Cast } from "./Cast";
import { numbers } from "./numbers";
import { put, reshape, Section, Setting } from "./parts";
import { Rules } from "./Rules";
import { Sweep } from "./Sweep";
import { Values } from "./Values";

const OF_FIGHTS: Kind[] = ["fight", "tournament", "tune", "worth"];

const prose = (text: string): string | undefined => text.trim() || undefined;
/** `100,000` and `100 000` are counts. */
const whole = (text: string): ReturnType<typeof typed> => typed(text.replace(/(?<=\d)[, ](?=\d{3})/g, ""));

export function Setup(): VNode {
  const toml = scenario.value;
  if (!toml) {
    return (
      <div class="empty stack">
        <p>
          These controls cannot read the scenario's text. Mend what is marked in it, and write its quotes
          straight.
        </p>
        <Button icon="edit" look="primary" onClick={() => showText()}>
          Mend the text
        </Button>
      </div>
    );
  }
  const kind = kindOf(toml);
  const hasCast = kind !== "roll";
  return (
    <div class="setup" key={project.value.id}>
      <Question toml={toml} kind={kind} />
      {hasCast && <Cast toml={toml} group="characters" />}
      {hasCast && cast.items.value.length > 0 && <Cast toml={toml} group="items" />}
      {(!hasCast || toml.keys("values").length > 0) && <Values toml={toml} />}
      <Sweep toml={toml} />
      {hasCast && <Rules toml={toml} />}
      <Section title="The run">
        <div class="row bottom">
          {toml.get("precision") === undefined ? (
            <Setting
              label={hasCast ? "Fights in each cell" : "Rolls, if sampled"}
              class="medium"
              path={["fights"]}
              read={whole}
              write={(count) => (typeof count === "number" ? count.toLocaleString("en-GB") : show(count))}
              placeholder="as usual"
            />
          ) : (
            <Setting label="Precision" class="medium" path={["precision"]} />
          )}
          <Setting label="Seed" class="short" path={["seed"]} placeholder="1" />
          {hasCast && (
            <Check
              checked={toml.get("exact") === true}
              onToggle={(isOn) => put(["exact"], isOn || undefined)}
            >
              Solve exactly
            </Check>
          )}
        </div>
        <Setting label="Title" path={["title"]} read={prose} />
        <Setting label="Question" path={["question"]} read={prose} placeholder="What do you want to know?" />
      </Section>
    </div>
  );
}

function Question({ toml, kind }: { toml: Toml; kind: Kind }): VNode {
  const change = (wanted: Kind): void =>
    reshape((old) => asKind(old, wanted, characterNames.value, numbers.value));
  return (
    <Section title={OF_FIGHTS.includes(kind) ? "What to find out" : KINDS[kind].name} hint={KINDS[kind].asks}>
      {OF_FIGHTS.includes(kind) && (
        <Segments
          label="Kind of study"
          value={kind}
          options={OF_FIGHTS.map((each) => [each, KINDS[each].name] as const)}
          onPick={change}
        />
      )}
      <Analysis toml={toml} kind={kind} />
    </Section>
  );
}
