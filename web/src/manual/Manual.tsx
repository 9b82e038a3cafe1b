import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { go, route } from "../route";
import { type Page, pages } from "../shipped";
import { Select } from "../ui/fields";
import { Prose } from "../ui/Problems";
import { headingOf, search, toHtml } from "./pages";

export function Manual(): VNode {
  const [, name, anchor = ""] = route.value;
  const [query, setQuery] = useState("");
  const page = pages.find((each) => each.name === name) ?? pages[0];
  useLayoutEffect(() => setQuery(""), [route.value]);
  return (
    <div class="manual">
      <aside class="stack close" aria-label="Contents">
        <input
          type="search"
          aria-label="Search the manual"
          placeholder="Search the manual"
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
        <Select
          label="Page"
          value={page?.name}
          options={pages.map((each) => [each.name, headingOf(each)] as const)}
          onPick={(picked) => go("manual", picked)}
        />
        <nav aria-label="Pages">
          {pages.map((each) => (
            <a
              key={each.name}
              href={`#manual/${each.name}`}
              aria-current={each === page && !query ? "page" : undefined}
              onClick={() => setQuery("")}
            >
              {headingOf(each)}
            </a>
          ))}
        </nav>
      </aside>
      {query.trim() ? (
        <Hits query={query} onPick={() => setQuery("")} />
      ) : (
        page && <Text page={page} anchor={anchor} />
      )}
    </div>
  );
}

function Text({ page, anchor }: { page: Page; anchor: string }): VNode {
  const { html, actions } = useMemo(() => toHtml(page), [page]);
  const article = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const heading = document.getElementById(`manual-${anchor}`);
    if (heading) heading.scrollIntoView();
    else article.current?.closest("main")?.scrollTo(0, 0);
  }, [page, anchor]);
  const click = ({ target }: MouseEvent): void => {
    if (target instanceof HTMLButtonElement) actions[Number(target.dataset.action)]?.act();
  };
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the clicks are those of buttons inside it
    <article class="prose" ref={article} onClick={click} dangerouslySetInnerHTML={{ __html: html }} />
  );
}

function Hits({ query, onPick }: { query: string; onPick(): void }): VNode {
  const hits = search(query);
  return (
    <section class="prose" aria-label="Search results">
      <h1>{hits.length ? "Found in the manual" : "Nothing found"}</h1>
      {!hits.length && <p>No section has all of those words. Try fewer, or pick a page.</p>}
      <ul class="hits">
        {hits.map(({ href, page, heading, excerpt: [before, word, after] }) => (
          <li key={href}>
            <a href={href} onClick={onPick}>
              <Prose text={heading} />
            </a>{" "}
            {page !== heading && <span class="hint">in {page}</span>}
            <p class="hint">
              {before}
              <strong>{word}</strong>
              {after}
            </p>
          </li>
        ))}
      </ul>
    </section>
  );
}
