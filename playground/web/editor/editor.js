// The editor: CodeMirror, with our marks, dragging and assistance.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { ask } from "../engine.js";
import { applyFix, assisting, showProblems, wordAt } from "./assisting.js";
import { dragging } from "./dragging.js";
import { marks, showMarks } from "./marks.js";

/** `onEdit(isNudge)` is called after each change that the user makes. */
export function editorIn(parent, onEdit) {
  let isMarking = false;

  async function mark() {
    if (isMarking) return;
    isMarking = true;
    const doc = view.state.doc;
    const list = await ask("marks", doc.toString()).catch(() => null);
    isMarking = false;
    if (list && view.state.doc === doc) showMarks(view, list);
    else if (list) mark();
  }

  function updated(update) {
    if (!update.docChanged) return;
    const isNudge = update.transactions.every((each) => each.isUserEvent("nudge"));
    onEdit(isNudge);
    if (!isNudge) mark();
  }

  const extensions = [
    marks,
    dragging,
    assisting,
    history(),
    lineNumbers(),
    keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap]),
    placeholder("test T: sensitivity=90% specificity=80%\npopulation P=5%\nevaluate T"),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": "Script" }),
    EditorView.updateListener.of(updated),
  ];
  const view = new EditorView({ parent, extensions });

  return {
    mark,
    text: () => view.state.doc.toString(),
    cursor: () => view.state.selection.main.head,
    word: () => wordAt(view.state, view.state.selection.main.head),
    focus: () => view.focus(),
    showProblems: (problems) => showProblems(view, problems),
    fix: (fix) => applyFix(view, fix),
    /** Undo does not reach back into the script that was open before. */
    load: (doc) => view.setState(EditorState.create({ doc, extensions })),
    goTo({ start }) {
      view.dispatch({ selection: { anchor: Math.min(start, view.state.doc.length) }, scrollIntoView: true });
      view.focus();
    },
    /** Add a line, and leave the cursor `back` characters from its end. */
    append(line, back) {
      const from = view.state.doc.length;
      const insert = view.state.doc.lineAt(from).length ? `\n${line}` : line;
      view.dispatch({
        changes: { from, insert },
        selection: { anchor: from + insert.length - back },
        scrollIntoView: true,
      });
      view.focus();
    },
  };
}
