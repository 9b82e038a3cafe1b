// The characters or the items, as a grid with a row for each stat.

import { Fragment, type VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { sheetDialog } from "../project/bring";
import { editScenario, travel } from "../project/session";
import { freeName, type Group, type Member, removeMember, renameMember, statOf } from "../scenario/cast";
import { amountOf } from "../scenario/cell";
import { removeAxes, sweptKeys } from "../scenario/sweep";
import type { Toml } from "../scenario/toml";
import { typed, typedList } from "../scenario/values";
import { cast, stats } from "../study/reference";
import { Field, Scroller, Select } from "../ui/fields";
import { Button, IconButton } from "../ui/Icon";
import { Prose } from "../ui/Problems";
import { tell } from "../ui/Toasts";
import { BEST, Dial } from "./Dial";
import { inPlay, MOST_AT_ONCE } from "./numbers";
import { put, Section } from "./parts";

/** The keys that are not stats. */
const SPECIAL: Record<Group, Map<string, string>> = {
  characters: new Map([
    ["like", "copies this character's stats"],
    ["gear", "the items carried"],
    ["count", "how many take part"],
  ]),
  items: new Map([
    ["price", "what tournaments weigh against strength"],
    ["set", "numbers that it replaces, and does not add to"],
  ]),
};

/** The path of the member just added, whose column is often out of sight. */
let newest = "";

const meaningOf = (group: Group, stat: string): string | undefined =>
  SPECIAL[group].get(stat) ?? stats.value.get(stat)?.meaning;

function choicesFor(stat: string): string[] {
  if (stat === "like" || stat === "gear")
    return cast[stat === "like" ? "characters" : "items"].value.map(({ name }) => name);
  const known = stats.value.get(stat);
  const own =
    known?.default === "true" || known?.default === "false" ? ["true", "false"] : (known?.words ?? []);
  return own.length ? [...new Set([...own, BEST])] : [];
}

export function Cast({ toml, group }: { toml: Toml; group: Group }): VNode {
  const [called, setCalled] = useState<string[]>([]);
  const [selected, setSelected] = useState<[member: string, stat: string] | null>(null);
  // A row stays once it has been shown, so that emptying its last cell does not take it from under the cursor.
  const rows = useRef(new Set<string>()).current;
  const all = cast[group].value;
  const usual = group === "characters" ? inPlay.value : all.slice(0, MOST_AT_ONCE);
  const members = all.filter((member) => usual.includes(member) || called.includes(member.name));
  const hidden = all.filter((member) => !members.includes(member)).map(({ name }) => name);
  for (const { name, own } of members) {
    // A sheet's other columns are only labels.
    for (const stat of own.keys())
      if (meaningOf(group, stat) !== undefined || toml.get(group, name, stat) !== undefined) rows.add(stat);
  }
  for (const stat of group === "characters" ? stats.value.values() : [])
    if (stat.default === null) rows.add(stat.name);
  const spare = [...stats.value.keys(), ...SPECIAL[group].keys()].filter(
    (stat) => !rows.has(stat) && stat !== "set",
  );
  const swept = sweptKeys(toml);

  const add = (into: Group): void => {
    const name = freeName(
      into === "items" ? "item" : "character",
      cast[into].value.map(({ name }) => name),
    );
    const model = into === "characters" ? members.at(-1) : undefined;
    const given = [...new Map([...(model?.copied ?? []), ...(model?.own ?? [])])].filter(
      ([stat]) => rows.has(stat) && stat !== "like",
    );
    newest = `${into}.${name}`;
    // An item does nothing until somebody carries it.
    if (into !== group) rows.add("gear");
    editScenario((old) =>
      given.reduce(
        (text, [stat, value]) => text.set([into, name, stat], amountOf(value, stats.value.get(stat))),
        old.open([into, name]),
      ),
    );
    setCalled([...called, name]);
  };
  const addRow = (stat: string): void => {
    rows.add(stat);
    setSelected([members[0]?.name ?? "", stat]);
  };
  const removeRow = (stat: string): void => {
    const clear = (text: Toml, name: string): Toml =>
      removeAxes(text.remove([group, name, stat]), (axis) => axis === `${name}.${stat}`).open([group, name]);
    editScenario((old) => old.keys(group).reduce(clear, old));
    rows.delete(stat);
    setSelected(null);
  };
  const title = group === "items" ? "Items" : "Characters";
  const hint =
    group === "items"
      ? "Name an item in a character's gear. Its numbers add to theirs, and its dice replace theirs."
      : "Pick any number to drag it, sweep it or tune it.";
  return (
    <Section
      title={title}
      hint={all.length ? hint : "There is nobody yet. Add a character, or bring a spreadsheet."}
    >
      {members.length > 0 && (
        <Scroller label={`The grid of ${group}`}>
          <table class="grid">
            <thead>
              <tr>
                <th scope="col">Stat</th>
                {members.map((member, at) => (
                  <Name
                    key={at}
                    group={group}
                    member={member}
                    onRename={(name) => setCalled([...called, name])}
                  />
                ))}
              </tr>
            </thead>
            <tbody>
              {[...rows].map((stat) => {
                const member =
                  selected?.[1] === stat ? members.find(({ name }) => name === selected[0]) : undefined;
                return (
                  <Fragment key={stat}>
                    <tr>
                      <th scope="row" title={meaningOf(group, stat)}>
                        {stat.split(/(?<=_)/).flatMap((part, at) => [at > 0 && <wbr key={at} />, part])}
                        <small>
                          <Prose text={meaningOf(group, stat) ?? ""} />
                        </small>
                      </th>
                      {members.map((each) => (
                        <td key={each.name} class={each === member ? "selected" : undefined}>
                          <Entry
                            group={group}
                            member={each}
                            stat={stat}
                            label={`${each.name} ${stat}`}
                            isSwept={swept.has(`${each.name}.${stat}`)}
                            onSelect={() => setSelected([each.name, stat])}
                          />
                        </td>
                      ))}
                    </tr>
                    {member && (
                      <tr class="opened">
                        <td colSpan={members.length + 1}>
                          <Dial
                            key={member.name}
                            name={`${member.name}.${stat}`}
                            path={[group, member.name, stat]}
                            value={amountOf(
                              statOf(member, stat) ??
                                (group === "items"
                                  ? "0"
                                  : (stats.value.get(stat)?.default ?? (stat === "count" ? "1" : ""))),
                              stats.value.get(stat),
                            )}
                            meaning={meaningOf(group, stat) ?? "None of the chosen rules declares this stat."}
                            choices={choicesFor(stat)}
                            onRemove={() => removeRow(stat)}
                            onClose={() => setSelected(null)}
                          >
                            <Entry
                              group={group}
                              member={member}
                              stat={stat}
                              label={`All of ${member.name}.${stat}`}
                            />
                          </Dial>
                        </td>
                      </tr>
                    )}
                  </Fragment>
                );
              })}
            </tbody>
          </table>
        </Scroller>
      )}
      <div class="row tight">
        {members.length > 0 && (
          <Select
            label="Add a stat"
            options={spare.map(
              (stat) => [stat, [stat, meaningOf(group, stat)].filter(Boolean).join(": ")] as const,
            )}
            onPick={addRow}
          />
        )}
        {hidden.length > 0 && (
          <Select
            label={`Show one of ${hidden.length} more`}
            options={hidden}
            onPick={(name) => setCalled([...called, name])}
          />
        )}
        <Button icon="plus" look="quiet" onClick={() => add(group)}>
          {group === "items" ? "Item" : "Character"}
        </Button>
        {!cast.items.value.length && (
          <Button icon="plus" look="quiet" onClick={() => add("items")}>
            Item
          </Button>
        )}
        {group === "characters" && (
          <Button icon="sheet" look="quiet" onClick={() => (sheetDialog.value = "empty")}>
            Spreadsheet
          </Button>
        )}
      </div>
    </Section>
  );
}

function Name({
  group,
  member,
  onRename,
}: {
  group: Group;
  member: Member;
  onRename(name: string): void;
}): VNode {
  const { name, inSheet } = member;
  const heading = useRef<HTMLTableCellElement>(null);
  useLayoutEffect(() => {
    if (newest !== `${group}.${name}`) return;
    newest = "";
    const box = heading.current?.querySelector("input");
    box?.focus();
    box?.select();
    box?.scrollIntoView({ block: "center", inline: "center" });
  }, [name]);
  const rename = (text: string): void => {
    const wanted = text.trim();
    if (!wanted || wanted === name) return;
    if (cast[group].value.some((other) => other.name === wanted)) {
      tell(`The name \`${wanted}\` is taken. Choose another.`);
      return;
    }
    editScenario((toml) => renameMember(toml, group, name, wanted));
    onRename(wanted);
  };
  const remove = (): void => {
    editScenario((toml) => removeMember(toml, group, name));
    tell(`Removed \`${name}\`.`, () => travel("undo"));
  };
  return (
    <th scope="col" ref={heading}>
      {inSheet ? (
        <span class="from-sheet" title="From a spreadsheet. What you type here overrules it.">
          {name}
        </span>
      ) : (
        <div class="name" style={{ "--letters": name.length }}>
          <Field label={`Name of ${name}`} value={name} waits onCommit={rename} />
          <IconButton icon="close" label={`Remove ${name}`} onClick={remove} />
        </div>
      )}
    </th>
  );
}

interface EntryProps {
  group: Group;
  member: Member;
  stat: string;
  label: string;
  isSwept?: boolean;
  onSelect?(): void;
}

function Entry({ group, member, stat, label, isSwept, onSelect }: EntryProps): VNode {
  if (isSwept) {
    return (
      <button type="button" class="swept" aria-label={`${label}: swept`} onClick={onSelect}>
        swept
      </button>
    );
  }
  const commit = (text: string): void => {
    const value = stat === "gear" && text.trim() ? typedList(text) : typed(text);
    const path = [group, member.name];
    if (value === undefined && !member.inSheet)
      editScenario((toml) => toml.remove([...path, stat]).open(path));
    else put([...path, stat], value);
  };
  const usual = group === "characters" ? stats.value.get(stat)?.default : "";
  return (
    <Field
      label={label}
      value={member.own.get(stat) ?? ""}
      title={member.own.get(stat)}
      placeholder={member.copied.get(stat) ?? (usual === null ? "not set" : usual)}
      choices={choicesFor(stat)}
      onFocus={onSelect}
      onCommit={commit}
    />
  );
}
