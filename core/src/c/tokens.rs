//! C as tokens with their brackets matched, which is enough to reword it.

use super::marks::token_length;
use std::ops::Range;

const OPERATORS: [&str; 10] = ["==>", "==", "!=", "<=", ">=", "<<", ">>", "->", "++", "--"];
const INTEGER_WORDS: [&str; 6] = ["char", "short", "int", "long", "signed", "unsigned"];

/// Bytes of the text, and what takes their place.
pub(super) type Edit = (Range<usize>, String);

/// A directive ends with a token of its own, the line break.
pub(super) struct Code<'a> {
    text: &'a str,
    pub tokens: Vec<Range<usize>>,
    /// By token, the bracket that matches it, or itself.
    pub partners: Vec<usize>,
    integer_types: Vec<&'a str>,
}

impl<'a> Code<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut code = Self { text, tokens: Vec::new(), partners: Vec::new(), integer_types: INTEGER_WORDS.into() };
        let (mut at, mut in_directive, mut open, mut in_typedef) = (0, false, Vec::new(), false);
        while let Some(rest) = text.as_bytes().get(at..).filter(|rest| !rest.is_empty()) {
            let operator = OPERATORS.into_iter().chain(["\\\r\n"]).find(|it| rest.starts_with(it.as_bytes()));
            let (start, index) = (at, code.tokens.len());
            at += operator.map_or_else(|| token_length(rest), str::len);
            let ends_directive = rest[0] == b'\n' && std::mem::take(&mut in_directive);
            if !ends_directive
                && (rest[0].is_ascii_whitespace() || matches!(rest, [b'\\', ..] | [b'/', b'/' | b'*', ..]))
            {
                continue;
            }
            in_directive |= rest[0] == b'#';
            code.tokens.push(start..at);
            code.partners.push(index);
            match code.word(index) {
                "(" | "[" | "{" => open.push(index),
                ")" | "]" | "}" => open.pop().into_iter().for_each(|first| code.partners.swap(first, index)),
                "typedef" => in_typedef = true,
                ";" if std::mem::take(&mut in_typedef) && code.is_integer(code.word(index.saturating_sub(2))) => {
                    code.integer_types.push(code.word(index - 1));
                }
                _ => {}
            }
        }
        code
    }

    /// Empty outside the text.
    pub fn word(&self, index: usize) -> &'a str {
        self.tokens.get(index).and_then(|range| self.text.get(range.clone())).unwrap_or_default()
    }

    pub fn spell(&self, range: Range<usize>) -> String {
        let gap =
            |index: usize| if index > 0 && self.tokens[index - 1].end == self.tokens[index].start { "" } else { " " };
        range.flat_map(|index| [gap(index), self.word(index)]).collect()
    }

    pub fn is_name(&self, index: usize) -> bool {
        self.word(index).starts_with(|it: char| it.is_alphanumeric() || it == '_')
    }

    pub fn is_integer(&self, word: &str) -> bool {
        self.integer_types.contains(&word) || word.ends_with("_t") && (word.contains("int") || word.contains("size"))
    }

    pub fn before(&self, index: usize) -> Range<usize> {
        self.tokens[index].start..self.tokens[index].start
    }

    /// The tokens of a range that are in no bracket within it.
    pub fn outer(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let next = |&index: &usize| Some(self.partners.get(index)?.max(&index) + 1);
        std::iter::successors(Some(range.start), next).take_while(move |index| range.contains(index))
    }

    pub fn unwrapped(&self, mut range: Range<usize>) -> Range<usize> {
        while self.word(range.start) == "(" && self.partners[range.start] + 1 == range.end && range.len() > 1 {
            range = range.start + 1..range.end - 1;
        }
        range
    }
}
