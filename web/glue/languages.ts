// Syntax colours for C and LLVM IR.

import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import { c } from "@codemirror/legacy-modes/mode/clike";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

const IR_TOKENS: [RegExp, string | null][] = [
  [/^;.*/, "comment"],
  [/^c?"[^"]*"?/, "string"],
  [/^[%@]("[^"]*"|[-\w$.]+)/, "variableName"],
  [/^[!#][-\w$.]*/, "meta"],
  [/^[-\w$.]+:/, "labelName"],
  [/^(i\d+|ptr|void|half|bfloat|float|double|x86_fp80|fp128|label|metadata)\b/, "typeName"],
  [/^(-?\d[\w.+]*|(true|false|null|undef|poison|zeroinitializer)\b)/, "number"],
  [/^\w+/, "keyword"],
];

function irToken(stream: StringStream): string | null {
  for (const [pattern, style] of IR_TOKENS) if (stream.match(pattern)) return style;
  stream.next();
  return null;
}

export const languages: Record<string, Extension> = {
  c: StreamLanguage.define(c),
  ll: StreamLanguage.define({ name: "llvm", token: irToken, languageData: { commentTokens: { line: ";" } } }),
};

/** The listings in the tabs use the same classes. */
export const colours: Extension = syntaxHighlighting(
  HighlightStyle.define([
    { tag: tags.keyword, class: "token-keyword" },
    { tag: tags.typeName, class: "token-type" },
    { tag: [tags.number, tags.atom, tags.string], class: "token-constant" },
    { tag: [tags.comment, tags.meta], class: "token-comment" },
    { tag: tags.labelName, class: "token-label" },
  ]),
);
