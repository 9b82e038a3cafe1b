// The manual's Markdown as HTML, with its links turned into ours. It is all Quintain's own text.

import { Marked, type Tokens } from "marked";
import { type Page, pages } from "../shipped";
import { type Action, Examples } from "./examples";

export const headingOf = (page: Page): string => /^# (.*)/.exec(page.text)?.[1] ?? page.name;

/** As GitHub makes them, which is what the pages' links use. */
const anchorOf = (heading: string): string =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\s_-]/gu, "")
    .replace(/\s/g, "-");

const escaped = (text: string): string => text.replace(/[&<>"]/g, (letter) => `&#${letter.charCodeAt(0)};`);

/** Undefined for a file of the repository that the page does not hold. */
function target(href: string, from: Page): string | undefined {
  const [path = "", anchor = ""] = href.split("#");
  const name = path.replace(/\.md$/, "") || from.name;
  if (pages.some((page) => page.name === name)) return `#manual/${name}/${anchor}`;
  if (/^\.\.\/(scenarios|reports)/.test(path)) return "#gallery";
  return href.startsWith("https:") ? href : undefined;
}

/** A button in the HTML gives the number of its action as `data-action`. */
export function toHtml(page: Page): { html: string; actions: Action[] } {
  const [reader, actions] = [new Examples(), [] as Action[]];
  const button = (action?: Action): string =>
    action ? `<button type="button" data-action="${actions.push(action) - 1}">${action.label}</button>` : "";
  const marked = new Marked({
    renderer: {
      heading({ depth, text, tokens }: Tokens.Heading): string {
        return `<h${depth} id="manual-${anchorOf(text)}">${this.parser.parseInline(tokens)}</h${depth}>`;
      },
      link({ href, tokens }: Tokens.Link): string {
        const [to, text] = [target(href, page), this.parser.parseInline(tokens)];
        return to
          ? `<a href="${escaped(to)}"${to.startsWith("#") ? "" : ' target="_blank" rel="noreferrer"'}>${text}</a>`
          : text;
      },
      image: (): string => "",
      code({ lang = "", text }: Tokens.Code): string {
        const { file, parts } = reader.read(lang, text);
        const html = parts.map(
          ({ code, action }) => `<div><pre tabindex="0">${escaped(code)}</pre>${button(action)}</div>`,
        );
        return `<div class="example">${file ? `<p>${escaped(file)}</p>` : ""}${html.join("")}</div>`;
      },
    },
  });
  const html = marked.parse(page.text, { async: false });
  return {
    html: html
      .replaceAll("<table>", '<div class="scroller" tabindex="0"><table>')
      .replaceAll("</table>", "</table></div>"),
    actions,
  };
}

export interface Hit {
  href: string;
  page: string;
  heading: string;
  /** What comes before the first word, that word, and what follows. */
  excerpt: [string, string, string];
}

/** The sections that have every word, those with them in the heading first. */
export function search(query: string): Hit[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const hits = pages.flatMap((page) =>
    page.text.split(/^(?=#{2,3} )/m).flatMap((section) => {
      const [first = "", ...rest] = section.split("\n");
      const heading = first.replace(/^#+ /, "");
      const text = rest
        .filter((line) => !/^(```|\|[-:| ]+$)/.test(line))
        .map((line) =>
          line.startsWith("|") ? `${line.slice(1, -1).trim().replaceAll(" | ", " · ")};` : line,
        )
        .join(" ")
        .replace(/\[([^\]]*)\]\([^)]*\)/g, "$1")
        .replace(/`|\*\*/g, "")
        .replace(/\s+/g, " ");
      const [inHeading, inText] = [heading.toLowerCase(), text.toLowerCase()];
      if (!words.every((word) => inHeading.includes(word) || inText.includes(word))) return [];
      const score = words.reduce(
        (sum, word) => sum + 20 * Number(inHeading.includes(word)) + inText.split(word).length,
        0,
      );
      const word = words.find((each) => inText.includes(each)) ?? "";
      const [at, end] = [inText.indexOf(word), inText.indexOf(word) + word.length];
      const from = text.lastIndexOf(" ", Math.max(0, at - 60)) + 1;
      const before = `${from > 1 ? "…" : ""}${text.slice(from, at)}`;
      const excerpt: Hit["excerpt"] = [before, text.slice(at, end), `${text.slice(end, from + 200)}…`];
      return [
        { href: `#manual/${page.name}/${anchorOf(heading)}`, page: headingOf(page), heading, excerpt, score },
      ];
    }),
  );
  return hits.sort((a, b) => b.score - a.score).slice(0, 30);
}
