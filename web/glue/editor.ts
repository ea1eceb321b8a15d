// The source editor.

import { defaultKeymap, history, historyField, historyKeymap, indentLess, indentMore, isolateHistory } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Annotation, Compartment, type EditorState, type Extension, Transaction } from "@codemirror/state";
import { EditorView, type ViewUpdate, keymap, lineNumbers } from "@codemirror/view";
import { colours, languages } from "./languages";
import { locks } from "./locks";
import { heatStrip, marks, setHeat, setMarks } from "./marks";
import { type Extent, type Position, extentOf, offsetOf, positionAt, tokenAt } from "./positions";

/** Sent as JSON. */
type EditorEvent = { edit: string } | { pick: Stretch } | { hover: Stretch | null } | "check";

interface Stretch {
  from: Position;
  to: Position;
}

interface Problem extends Position {
  /** In bytes; 0 marks one token. */
  length: number;
  severity: Diagnostic["severity"];
  message: string;
}

const fromOutside = Annotation.define<boolean>();

export class Editor {
  private readonly view: EditorView;
  private readonly language = new Compartment();
  private readonly locks = new Compartment();
  private readonly history = new Compartment();
  /** The documents that were shown before, as they were left, by address. */
  private readonly left = new Map<string, EditorState>();
  private shown = { opening: 0, address: "" };
  private hovered = "";
  /** Whether the user has clicked or typed since coming here. Tab takes someone who has not on to the next control. */
  private atWork = false;

  constructor(
    parent: HTMLElement,
    private readonly onEvent: (event: string) => void,
    private readonly label: string,
  ) {
    this.view = new EditorView({ parent, extensions: this.extensions() });
  }

  /** Undo brings the old text back. */
  setText(text: string): void {
    if (text === this.view.state.doc.toString()) return;
    this.view.dispatch({
      changes: { from: 0, to: this.view.state.doc.length, insert: text },
      selection: { anchor: 0 },
      scrollIntoView: true,
      annotations: [
        fromOutside.of(true),
        isolateHistory.of("full"),
        Transaction.addToHistory.of(this.view.state.doc.length > 0),
      ],
    });
  }

  /** Each document has its own history. A new `opening` tells another document from a new address for the same one. */
  setDocument(opening: number, address: string, text: string): void {
    const before = this.shown;
    this.shown = { opening, address };
    if (opening === before.opening && text === this.view.state.doc.toString()) return;
    const earlier = this.left.get(address);
    this.left.set(before.address, this.view.state);
    this.view.dispatch({ effects: this.history.reconfigure([]) });
    this.setText(text);
    const restored = earlier?.doc.toString() === text ? historyField.init(() => earlier.field(historyField)) : [];
    this.view.dispatch({ effects: this.history.reconfigure([history(), restored]) });
  }

  setLanguage(name: string): void {
    this.view.dispatch({ effects: this.language.reconfigure(languages[name] ?? []) });
  }

  setLocked(locked: boolean): void {
    this.view.dispatch({ effects: this.locks.reconfigure(locked ? locks(fromOutside) : []) });
  }

  setMarks(json: string): void {
    this.view.dispatch({ effects: setMarks.of(JSON.parse(json)) });
  }

  setHeat(json: string): void {
    this.view.dispatch({ effects: setHeat.of(JSON.parse(json)) });
  }

  setProblems(json: string): void {
    const text = this.view.state.doc;
    const diagnostics = (JSON.parse(json) as Problem[]).map((problem): Diagnostic => {
      const { from, to } = extentOf(text, problem);
      const end = problem.length > 0 ? offsetOf(text, { ...problem, column: problem.column + problem.length }) : to;
      return { from, to: end, severity: problem.severity, message: problem.message };
    });
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  /** Scrolls to a line, unless the user is at work in the editor. */
  reveal(line: number): void {
    if (this.view.hasFocus) return;
    const offset = offsetOf(this.view.state.doc, { line, column: 0 });
    this.view.dispatch({ effects: EditorView.scrollIntoView(offset, { yMargin: 48 }) });
  }

  putCaret(line: number, column: number): void {
    const anchor = offsetOf(this.view.state.doc, { line, column });
    this.view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.view.focus();
  }

  destroy(): void {
    this.view.destroy();
  }

  private extensions(): Extension {
    return [
      lineNumbers({ domEventHandlers: { click: (_, line) => (this.send({ pick: this.stretch(line) }), true) } }),
      heatStrip,
      marks,
      this.history.of(history()),
      indentOnInput(),
      bracketMatching(),
      colours,
      this.language.of([]),
      this.locks.of([]),
      keymap.of([
        { key: "Mod-Enter", run: () => (this.send("check"), true) },
        { key: "Tab", run: (view) => this.atWork && indentMore(view), shift: (view) => this.atWork && indentLess(view) },
        ...defaultKeymap,
        ...historyKeymap,
        ...searchKeymap,
      ]),
      EditorView.contentAttributes.of({ "aria-label": this.label, tabindex: "0" }),
      EditorView.updateListener.of((update) => this.onUpdate(update)),
      EditorView.domEventObservers({
        mousemove: (event) => this.hover(this.under(event)),
        blur: () => (this.atWork = false),
        mouseup: () => (this.atWork = true),
        mouseleave: () => this.hover(undefined),
        click: (event) => {
          const extent = this.view.state.selection.main.empty ? this.under(event) : undefined;
          if (extent) this.send({ pick: this.stretch(extent) });
        },
      }),
    ];
  }

  private onUpdate({ docChanged, transactions, state }: ViewUpdate): void {
    if (transactions.some((transaction) => transaction.annotation(fromOutside))) return;
    this.atWork ||= transactions.some((transaction) => transaction.annotation(Transaction.userEvent));
    if (docChanged) return this.send({ edit: state.doc.toString() });
    const happened = (event: string): boolean => transactions.some((transaction) => transaction.isUserEvent(event));
    const range = state.selection.main;
    // A click is left to its own handler, which knows on which side of the caret it fell.
    if (!happened("select") || (range.empty && happened("select.pointer"))) return;
    const extent = range.empty ? (tokenAt(state.doc, range.head) ?? state.doc.lineAt(range.head)) : range;
    this.send({ pick: this.stretch(extent) });
  }

  /** The token under the pointer, or else its line. */
  private under({ clientX: x, clientY: y }: MouseEvent): Extent | undefined {
    const caret = this.view.posAtCoords({ x, y });
    if (caret === null) return undefined;
    const line = this.view.state.doc.lineAt(caret);
    const leftOfCaret = x < (this.view.coordsAtPos(caret)?.left ?? 0) && caret > line.from;
    return tokenAt(this.view.state.doc, leftOfCaret ? caret - 1 : caret) ?? line;
  }

  private hover(extent: Extent | undefined): void {
    const key = extent ? `${extent.from} ${extent.to}` : "";
    if (key !== this.hovered) this.send({ hover: extent ? this.stretch(extent) : null });
    this.hovered = key;
  }

  private stretch({ from, to }: Extent): Stretch {
    return { from: positionAt(this.view.state.doc, from), to: positionAt(this.view.state.doc, to) };
  }

  private send(event: EditorEvent): void {
    this.onEvent(JSON.stringify(event));
  }
}
