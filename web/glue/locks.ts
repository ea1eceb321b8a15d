// In an exercise, only the lines between the answer's markers can be edited.

import { type AnnotationType, EditorState, type Extension, type Text } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import type { Extent } from "./positions";

/** As `core/src/link/exercise.rs` reads them. */
const MARKER = /^\s*(?:\/\/|;)\s*(begin|end) answer\s*$/;

function answers(text: Text): Extent[] {
  const found: Extent[] = [];
  let from: number | undefined;
  for (let number = 1; number <= text.lines; number++) {
    const line = text.line(number);
    const marker = MARKER.exec(line.text)?.[1];
    if (marker === "begin") from ??= line.to + 1;
    if (marker === "end" && from !== undefined) {
      found.push({ from, to: line.from - 1 });
      from = undefined;
    }
  }
  return found;
}

const answerLine = Decoration.line({ class: "line-answer" });

/** A transaction with the annotation `exempt` may change anything. */
export function locks(exempt: AnnotationType<boolean>): Extension {
  return [
    EditorView.editorAttributes.of({ class: "locked" }),
    EditorView.decorations.compute(["doc"], ({ doc }) => {
      const starts = answers(doc).flatMap(({ from, to }) => {
        const first = doc.lineAt(from).number;
        return Array.from({ length: doc.lineAt(to).number - first + 1 }, (_, offset) => doc.line(first + offset).from);
      });
      return Decoration.set(starts.map((start) => answerLine.range(start)));
    }),
    EditorState.changeFilter.of((transaction) => {
      if (!transaction.docChanged || transaction.annotation(exempt)) return true;
      const open = answers(transaction.startState.doc);
      let allowed = true;
      transaction.changes.iterChangedRanges((from, to) => {
        allowed &&= open.some((answer) => answer.from <= from && to <= answer.to);
      });
      return allowed;
    }),
  ];
}
