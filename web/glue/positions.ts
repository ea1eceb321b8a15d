// Compilers count a line's bytes from 1; CodeMirror counts the document's UTF-16 units from 0.

import type { Text } from "@codemirror/state";

export interface Position {
  line: number;
  /** 0 stands for the whole line. */
  column: number;
}

export interface Extent {
  from: number;
  to: number;
}

const encoder = new TextEncoder();
const TOKEN = /[%@#!]?[\p{L}\p{N}_$]+|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|->|\+\+|--|&&|\|\||(?:<<|>>|[-+*/%&|^<>=!])=?|\S/gu;

export function positionAt(text: Text, offset: number): Position {
  const line = text.lineAt(offset);
  return { line: line.number, column: encoder.encode(line.text.slice(0, offset - line.from)).length + 1 };
}

export function offsetOf(text: Text, { line: number, column }: Position): number {
  const line = text.line(Math.max(1, Math.min(number, text.lines)));
  return line.from + encoder.encodeInto(line.text, new Uint8Array(Math.max(0, column - 1))).read;
}

/** The word or operator that holds the character after `offset`. */
export function tokenAt(text: Text, offset: number): Extent | undefined {
  const line = text.lineAt(offset);
  for (const match of line.text.matchAll(TOKEN)) {
    const from = line.from + match.index;
    if (from > offset) break;
    if (offset < from + match[0].length) return { from, to: from + match[0].length };
  }
  return undefined;
}

/** The token at a position, or its line without the indentation. */
export function extentOf(text: Text, position: Position): Extent {
  const offset = offsetOf(text, position);
  if (position.column > 0) return { from: offset, to: tokenAt(text, offset)?.to ?? offset };
  const line = text.lineAt(offset);
  return { from: line.to - line.text.trimStart().length, to: line.to };
}
