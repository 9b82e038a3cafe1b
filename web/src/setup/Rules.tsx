// The modules that the scenario loads, slot by slot.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { NewRules } from "../editor/NewRules";
import type { Module } from "../engine/api";
import { freeSlot } from "../project/bring";
import { beside, isRules, stemOf, withFile } from "../project/project";
import { edit, project } from "../project/session";
import { findModule, firstSentence } from "../scenario/modules";
import { sweptKeys } from "../scenario/sweep";
import type { Toml } from "../scenario/toml";
import { listOf, show } from "../scenario/values";
import { reference } from "../study/reference";
import { showText } from "../study/view";
import { Labelled, Select } from "../ui/fields";
import { Button, IconButton } from "../ui/Icon";
import { Prose } from "../ui/Problems";
import { tell } from "../ui/Toasts";
import { put, Section } from "./parts";

/** A copy that has a built-in module's name takes its place. */
function editModule({ name, text }: Module): void {
  const file = isRules(name) ? name : beside(project.value, `${name}.rules`);
  if (file !== name) {
    edit((old) => withFile(old, file, text));
    tell(`This project now has its own copy of \`${name}\`. Delete the file to go back to the built-in one.`);
  }
  showText(file);
}

/** Modules that have a rule of the same name are the likeliest to take each other's place. */
function rivalsFirst(modules: Module[], chosen: Module | undefined): string[] {
  const shared = ({ rules }: Module): number => rules.filter((rule) => chosen?.rules.includes(rule)).length;
  return modules.toSorted((a, b) => shared(b) - shared(a)).map(({ name }) => name);
}

export function Rules({ toml }: { toml: Toml }): VNode {
  const [isWriting, setWriting] = useState(false);
  const { modules } = reference.value;
  const offered = modules.filter(({ name }) => name !== "core");
  const swept = sweptKeys(toml);
  const slots = toml.keys("rules").filter((slot) => !swept.has(`rules.${slot}`));
  return (
    <Section title="Rules" hint="Most games take one module for combat and one for health.">
      {slots.map((slot) => {
        const names = listOf(toml.get("rules", slot)).map(show);
        const set = (wanted: string[]): void => put(["rules", slot], wanted.length > 1 ? wanted : wanted[0]);
        return names.map((name, at) => {
          const module = findModule(modules, name);
          return (
            <Labelled key={`${slot} ${at}`} text={slot}>
              <div class="squad">
                <Select
                  label={`Rules for ${slot}`}
                  value={name}
                  options={rivalsFirst(offered, module)}
                  onPick={(other) => set(names.with(at, other))}
                />
                {module && (
                  <IconButton
                    icon="edit"
                    label={`Edit the rules of ${name}`}
                    onClick={() => editModule(module)}
                  />
                )}
                <IconButton
                  icon="close"
                  label={`Leave out ${name}`}
                  onClick={() => set(names.toSpliced(at, 1))}
                />
              </div>
              {module && (
                <p class="hint">
                  <Prose text={firstSentence(module)} />
                </p>
              )}
            </Labelled>
          );
        });
      })}
      <div class="row tight">
        <Select
          label="Add a module"
          options={offered.map(
            (module) => [module.name, `${module.name}: ${firstSentence(module)}`] as const,
          )}
          onPick={(name) => put(["rules", freeSlot(stemOf(name), toml.keys("rules"))], name)}
        />
        <Button icon="edit" look="quiet" onClick={() => setWriting(true)}>
          Write your own
        </Button>
      </div>
      {isWriting && <NewRules onClose={() => setWriting(false)} />}
    </Section>
  );
}
