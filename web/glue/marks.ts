// What the checker has to say about the text, drawn in the editor.

import { type Range, RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, GutterMarker, gutter } from "@codemirror/view";
import { type Position, extentOf, offsetOf } from "./positions";

/** Its line gets the class `line-KIND`, and the token at its column `mark-KIND`. */
export interface Mark extends Position {
  kind: string;
}

/** A bar beside a line, `share` of the full width. */
export interface Heat {
  line: number;
  kind: string;
  share: number;
  label: string;
  title: string;
}

export const setMarks = StateEffect.define<Mark[]>();
export const setHeat = StateEffect.define<Heat[]>();

function decorate(text: Text, marks: Mark[]): DecorationSet {
  const ranges: Range<Decoration>[] = [];
  const seen = new Set<string>();
  for (const mark of marks.filter(({ line }) => line >= 1 && line <= text.lines)) {
    const key = `${mark.kind} ${mark.line}`;
    if (!seen.has(key)) ranges.push(Decoration.line({ class: `line-${mark.kind}` }).range(text.line(mark.line).from));
    seen.add(key);
    const { from, to } = extentOf(text, mark);
    if (mark.column > 0 && from < to) ranges.push(Decoration.mark({ class: `mark-${mark.kind}` }).range(from, to));
  }
  return Decoration.set(ranges, true);
}

export const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(decorations, { effects, changes, newDoc }) {
    const replacement = effects.findLast((effect) => effect.is(setMarks));
    return replacement ? decorate(newDoc, replacement.value) : decorations.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

class HeatBar extends GutterMarker {
  constructor(private readonly heat: Heat) {
    super();
  }

  override toDOM(): HTMLElement {
    const bar = document.createElement("div");
    bar.className = `heat ${this.heat.kind}`;
    bar.style.setProperty("--share", `${Math.ceil(100 * this.heat.share)}%`);
    bar.textContent = this.heat.label;
    bar.title = this.heat.title;
    return bar;
  }
}

export const heatStrip = StateField.define<RangeSet<GutterMarker>>({
  create: () => RangeSet.empty,
  update(bars, { effects, changes, newDoc }) {
    const lines: Heat[] | undefined = effects.findLast((effect) => effect.is(setHeat))?.value;
    const barOf = (heat: Heat): Range<GutterMarker> =>
      new HeatBar(heat).range(offsetOf(newDoc, { line: heat.line, column: 0 }));
    return lines ? RangeSet.of(lines.map(barOf), true) : bars.map(changes);
  },
  provide: (field) => gutter({ class: "heat-strip", markers: (view) => view.state.field(field) }),
});
