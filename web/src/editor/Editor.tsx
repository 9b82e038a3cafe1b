// CodeMirror, kept in step with one file of the project.

import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
} from "@codemirror/autocomplete";
import { defaultKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { type Action, type Diagnostic, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Annotation, type Extension, type Text } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { render, type VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Place, Problem } from "../engine/api";
import { isSheet } from "../project/project";
import { destination } from "../study/view";
import { Explanation } from "../ui/Problems";
import { completions, help } from "./assist";
import { languageOf } from "./languages";

/** Marks a change that came from the project, and so need not go back to it. */
const fromProject = Annotation.define<boolean>();

/** A sheet's places are in the engine's own rendering of it, where only the row is the file's. */
function rangeOf(place: Place, text: Text): { from: number; to: number } {
  const { from, to } = isSheet(place.file)
    ? text.line(Math.min(place.line, text.lines))
    : { from: place.start, to: place.end };
  return { from: Math.min(from, text.length), to: Math.min(to, text.length) };
}

function diagnostic(problem: Problem, place: Place, text: Text): Diagnostic {
  const renderMessage = (): HTMLElement => {
    const box = document.createElement("div");
    render(<Explanation problem={problem} />, box);
    return box;
  };
  const action = (insert: string): Action => ({
    name: `Write ${insert}`,
    apply: (view, from, to) => view.dispatch({ changes: { from, to, insert } }),
  });
  const actions = problem.help.flatMap(({ replacement }) =>
    replacement && !isSheet(place.file) ? [action(replacement)] : [],
  );
  return {
    ...rangeOf(place, text),
    severity: problem.severity,
    message: problem.text,
    renderMessage,
    actions,
  };
}

/** Changes only the stretch that differs, so that the cursor and the scroll stay. */
function follow(view: EditorView, text: string): void {
  const old = view.state.doc.toString();
  if (old === text) return;
  let [from, to, end] = [0, old.length, text.length];
  while (from < Math.min(to, end) && old[from] === text[from]) from++;
  while (from < Math.min(to, end) && old[to - 1] === text[end - 1]) [to, end] = [to - 1, end - 1];
  const changes = view.state.changes({ from, to, insert: text.slice(from, end) });
  view.dispatch({
    changes,
    selection: { anchor: changes.mapPos(to, 1) },
    scrollIntoView: view.hasFocus,
    annotations: fromProject.of(true),
  });
}

interface Props {
  name: string;
  text: string;
  /** Null while those of this very text are awaited. */
  problems: Problem[] | null;
  onEdit(text: string): void;
}

function extensions({ name, onEdit }: Props): Extension {
  return [
    lineNumbers(),
    lintGutter(),
    highlightActiveLine(),
    bracketMatching(),
    closeBrackets(),
    indentUnit.of("    "),
    indentOnInput(),
    languageOf(name),
    isSheet(name)
      ? []
      : [
          EditorView.lineWrapping,
          help(name),
          autocompletion({ override: [completions(name)], icons: false }),
        ],
    keymap.of([
      { key: "Tab", run: acceptCompletion },
      ...closeBracketsKeymap,
      ...defaultKeymap,
      ...searchKeymap,
      ...lintKeymap,
    ]),
    EditorView.contentAttributes.of({ "aria-label": `The text of ${name}`, tabindex: "0" }),
    EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (docChanged && !transactions.some((change) => change.annotation(fromProject)))
        onEdit(state.doc.toString());
    }),
  ];
}

export function Editor(props: Props): VNode {
  const { name, text, problems } = props;
  const holder = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  useLayoutEffect(() => {
    const view = new EditorView({
      doc: text,
      parent: holder.current ?? undefined,
      extensions: extensions(props),
    });
    editor.current = view;
    return () => view.destroy();
  }, []);
  useLayoutEffect(() => {
    if (editor.current) follow(editor.current, text);
  }, [text]);
  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || !problems) return;
    const marks = problems.flatMap((problem) =>
      problem.place?.file === name ? [diagnostic(problem, problem.place, view.state.doc)] : [],
    );
    view.dispatch(setDiagnostics(view.state, marks));
  }, [problems]);
  const place = destination.value;
  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || !place) return;
    destination.value = null;
    if (place.file !== name) return;
    const { from, to } = rangeOf(place, view.state.doc);
    view.dispatch({
      selection: { anchor: from, head: to },
      effects: EditorView.scrollIntoView(from, { y: "center" }),
    });
    view.focus();
  }, [place]);
  return <div class="editor" ref={holder} />;
}
