// The studies that ship with Quintain, by topic, each a project to start from.

import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { gather } from "../project/gather";
import { isScenario, stemOf } from "../project/project";
import { start } from "../route";
import { KINDS, kindOf } from "../scenario/kind";
import { Toml } from "../scenario/toml";
import { show } from "../scenario/values";
import { studies } from "../shipped";
import { pane, usualPane } from "../study/view";
import { Starts } from "./Starts";

/** In the order shown. A folder that is not named here comes last, under its own name. */
const TOPICS = new Map([
  ["balance", "Balancing a game"],
  ["tactics", "Best play"],
  ["5e", "Fifth edition"],
  ["games", "Other games"],
  ["questions", "Questions that designers ask"],
  ["soak", "Damage against armour"],
  ["health", "Health and wounds"],
  ["party", "Parties"],
  ["fatigue", "Fatigue"],
  ["armour", "Armour that wears"],
  ["effects", "Magic and lasting effects"],
  ["ranger", "Hiding and hounds"],
  ["growth", "Growth and experience"],
]);

interface Card {
  path: string;
  topic: string;
  title: string;
  question: string;
  kind: string;
}

function cardOf(path: string): Card {
  const toml = new Toml(studies[path] ?? "");
  const [topic = "", title] = [path.split("/")[0], show(toml.get("title")) || stemOf(path)];
  return { path, topic, title, question: show(toml.get("question")), kind: KINDS[kindOf(toml)].name };
}

function begin(path: string): void {
  start(gather(path, studies));
  pane.value = usualPane();
}

export function Gallery(): VNode {
  const [query, setQuery] = useState("");
  const cards = useMemo(() => Object.keys(studies).filter(isScenario).map(cardOf), []);
  const words = query.toLowerCase().split(/\s+/);
  const found = cards.filter(({ topic, title, question, kind, path }) => {
    const text = [TOPICS.get(topic), title, question, kind, path].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const topics = [...new Set([...TOPICS.keys(), ...found.map(({ topic }) => topic)])];
  return (
    <div class="page stack">
      <header>
        <h1>Gallery</h1>
        <p class="question">Open a study, and change it into your own. The original stays here.</p>
      </header>
      <div class="row spread">
        <Starts />
        <input
          type="search"
          aria-label="Search the studies"
          placeholder="Search the studies"
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
      </div>
      {!found.length && (
        <p class="empty">
          No study mentions that. Try fewer words, or look in the <a href="#manual">manual</a>.
        </p>
      )}
      {topics.map((topic) => {
        const own = found.filter((card) => card.topic === topic);
        return (
          own.length > 0 && (
            <section key={topic} class="stack close topic">
              <h2>{TOPICS.get(topic) ?? topic.charAt(0).toUpperCase() + topic.slice(1)}</h2>
              <ul class="cards">
                {own.map(({ path, title, question, kind }) => (
                  <li key={path}>
                    <button type="button" data-study={path} onClick={() => begin(path)}>
                      <span class="kind">{kind}</span>
                      <strong>{title}</strong>
                      <span class="hint">{question}</span>
                    </button>
                  </li>
                ))}
              </ul>
            </section>
          )
        );
      })}
    </div>
  );
}
