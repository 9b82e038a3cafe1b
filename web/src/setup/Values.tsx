// The named values that formulas read.

import { Fragment, type VNode } from "preact";
import { useState } from "preact/hooks";
import { editScenario } from "../project/session";
import { removeAxes, sweptKeys } from "../scenario/sweep";
import type { Toml } from "../scenario/toml";
import { show, typed } from "../scenario/values";
import { Field } from "../ui/fields";
import { Dial } from "./Dial";
import { put, Section } from "./parts";

export function Values({ toml }: { toml: Toml }): VNode {
  const [selected, setSelected] = useState<string | null>(null);
  const swept = sweptKeys(toml);
  const names = toml.keys("values");
  const remove = (name: string): void =>
    editScenario((old) => removeAxes(old, (axis) => axis === name).remove(["values", name]));
  const add = (text: string): void => {
    const name = text.trim().replace(/\s+/g, "_");
    if (name && !names.includes(name)) put(["values", name], 1);
    setSelected(name);
  };
  return (
    <Section title="Values" hint="Named numbers and dice, which any formula can read.">
      {names.length > 0 && (
        <div class="scroller">
          <table class="grid">
            <tbody>
              {names.map((name) => (
                <Fragment key={name}>
                  <tr>
                    <th scope="row">{name}</th>
                    <td class={name === selected ? "selected" : undefined}>
                      {swept.has(name) ? (
                        <button
                          type="button"
                          class="swept"
                          aria-label={`${name}: swept`}
                          onClick={() => setSelected(name)}
                        >
                          swept
                        </button>
                      ) : (
                        <Field
                          label={name}
                          value={show(toml.get("values", name))}
                          onFocus={() => setSelected(name)}
                          onCommit={(text) => text.trim() && put(["values", name], typed(text))}
                        />
                      )}
                    </td>
                  </tr>
                  {name === selected && (
                    <tr class="opened">
                      <td colSpan={2}>
                        <Dial
                          name={name}
                          path={["values", name]}
                          value={toml.get("values", name)}
                          meaning=""
                          choices={[]}
                          onRemove={() => remove(name)}
                          onClose={() => setSelected(null)}
                        />
                      </td>
                    </tr>
                  )}
                </Fragment>
              ))}
            </tbody>
          </table>
        </div>
      )}
      <Field
        label="Name of a new value"
        placeholder="Name a new value, and press Enter"
        value=""
        waits
        onCommit={add}
      />
    </Section>
  );
}
