// Syntax colours for C, LLVM IR, SMT-LIB and rewrite rules.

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

const SMT_TOKENS: [RegExp, string | null][] = [
  [/^;.*/, "comment"],
  [/^"[^"]*"?/, "string"],
  [/^(#[bx]\w+|(bv)?\d+|true|false)\b/, "number"],
  [/^(Bool|BitVec|Array)\b/, "typeName"],
  [/^((set|get|declare|define|check)-[-\w]+|assert|let|exit)\b/, "keyword"],
  [/^(\|[^|]*\||[^\s();"]+)/, "variableName"],
];

const RULE_TOKENS: [RegExp, string | null][] = [
  [/^\/\/.*/, "comment"],
  [/^"[^"]*"?/, "comment"],
  [/^(rule|group|if)(?= |$)/, "keyword"],
  [/^\w+(?=[(<])/, "typeName"],
  [/^(#\w+|\d\w*|(true|false|smin|smax)\b)/, "number"],
  [/^\w[-\w]*/, null],
];

function tokeniser(tokens: [RegExp, string | null][]): (stream: StringStream) => string | null {
  return (stream) => {
    for (const [pattern, style] of tokens) if (stream.match(pattern)) return style;
    stream.next();
    return null;
  };
}

export const languages: Record<string, Extension> = {
  c: StreamLanguage.define(c),
  ll: StreamLanguage.define({ token: tokeniser(IR_TOKENS), languageData: { commentTokens: { line: ";" } } }),
  smt2: StreamLanguage.define({
    name: "smt-lib",
    token: tokeniser(SMT_TOKENS),
    languageData: { commentTokens: { line: ";" } },
  }),
  rules: StreamLanguage.define({ token: tokeniser(RULE_TOKENS), languageData: { commentTokens: { line: "//" } } }),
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
