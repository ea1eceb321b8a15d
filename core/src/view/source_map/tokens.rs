//! The words and operators of a C file as it is written, without comments and directives.

use crate::source::{FileId, Position};
use std::ops::Range;

const LONG_OPERATORS: &str = "<<= >>= -> ++ -- && || << >> <= >= == != += -= *= /= %= &= |= ^=";
/// The loosest first.
const PRECEDENCES: [&str; 13] =
    [",", "=", "? :", "||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"];

pub(super) struct Token<'s> {
    pub at: Position,
    pub text: &'s str,
    /// The bracket that is open here.
    pub inside: Option<usize>,
    /// Of a bracket, the other one; else the token itself.
    pub partner: usize,
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        self.text.starts_with(is_in_word)
    }

    pub fn is_any(&self, words: &str) -> bool {
        words.split(' ').any(|word| word == self.text)
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

pub(super) struct Tokens<'s>(pub Vec<Token<'s>>);

impl<'s> Tokens<'s> {
    /// Of one file after another.
    pub fn of(texts: &[&'s str]) -> Self {
        let mut tokens = Self(Vec::new());
        FileId::number(texts).for_each(|(file, text)| tokens.add(file, text));
        tokens
    }

    fn add(&mut self, file: FileId, text: &'s str) {
        let (tokens, mut inside) = (&mut self.0, None);
        let (mut start, mut line, mut line_start, mut in_directive) = (0, 1, 0, false);
        while let Some(first) = text[start..].chars().next() {
            let piece = &text[start..start + length_at(&text[start..], first)];
            in_directive = first == '#' || in_directive && first != '\n';
            let is_blank = first.is_whitespace() || first == '\\' || piece.starts_with("//") || piece.starts_with("/*");
            if !is_blank && !in_directive {
                let (index, at) = (tokens.len(), Position { file, line, column: (start - line_start + 1) as u32 });
                let opener = inside.filter(|_| ")]}".contains(first));
                if let Some(opener) = opener {
                    let opener: &mut Token = &mut tokens[opener];
                    (opener.partner, inside) = (index, opener.inside);
                }
                tokens.push(Token { at, text: piece, inside, partner: opener.unwrap_or(index) });
                inside = if "([{".contains(first) { Some(index) } else { inside };
            }
            for (offset, _) in piece.match_indices('\n') {
                (line, line_start) = (line + 1, start + offset + 1);
            }
            start += piece.len();
        }
    }

    pub fn at(&self, position: Position) -> Option<usize> {
        self.0.binary_search_by_key(&position, |token| token.at).ok()
    }

    /// On a line that was reworded for clang, a column may lie inside a token.
    pub fn around(&self, position: Position) -> Option<usize> {
        let index = self.0.partition_point(|token| token.at <= position).checked_sub(1)?;
        let (at, length) = (self.0[index].at, self.0[index].text.len() as u32);
        (position < Position { column: at.column + length, ..at }).then_some(index)
    }

    /// Empty beyond either end.
    pub fn text(&self, index: usize) -> &'s str {
        self.0.get(index).map_or("", |token| token.text)
    }

    /// Whether an operator stands before its only operand.
    pub fn is_prefix(&self, index: usize) -> bool {
        let ends_operand = |token: &Token| {
            (token.is_word() || token.is_any(") ] ++ --") || token.text.starts_with(['"', '\'']))
                && !token.is_any("return else do sizeof case")
        };
        !self.0.get(index.wrapping_sub(1)).is_some_and(ends_operand)
    }

    /// The name or operator of the instruction that a token would become, as in `+` for `+=`.
    pub fn meaning(&self, index: usize) -> &'s str {
        match self.text(index) {
            "*" | "&" | "+" if self.is_prefix(index) => "",
            "++" | "--" => "+",
            "~" => "^",
            text @ ("=" | "==" | "!=" | "<=" | ">=") => text,
            text => text.strip_suffix('=').unwrap_or(text),
        }
    }

    /// What stands in the parentheses after a name.
    pub fn arguments(&self, name: usize) -> Range<usize> {
        let is_called = self.0[name].is_word() && self.text(name + 1) == "(";
        if is_called { name + 2..self.0[name + 1].partner } else { 0..0 }
    }

    /// The last token that must be evaluated before this one is.
    pub fn last_operand(&self, index: usize) -> usize {
        let precedence = |index: usize| {
            let level = PRECEDENCES.iter().position(|level| self.0[index].is_any(level));
            level.filter(|_| !self.is_prefix(index)).unwrap_or(PRECEDENCES.len())
        };
        if self.0[index].is_word() {
            return self.arguments(index).end.max(index);
        }
        let own = precedence(index).min(PRECEDENCES.len() - 1);
        let ends = |&next: &usize| self.0[next].inside == self.0[index].inside && precedence(next) <= own;
        let end = self.0[index].inside.map_or(index, |opener| self.0[opener].partner);
        (index + 1..end).find(ends).unwrap_or(end).max(index + 1) - 1
    }

    /// The name that a chain such as `m->text[i].x` begins with, given a `[`, `.` or `->` in it.
    pub fn head_of_chain(&self, mut link: usize) -> Option<usize> {
        loop {
            let before = self.0[link.checked_sub(1)?].partner.min(link - 1);
            link = match self.text(before) {
                "[" => before,
                "(" if self.is_prefix(before) => return Some(before),
                "(" => before,
                _ if matches!(self.text(before.wrapping_sub(1)), "." | "->") => before - 1,
                _ => return Some(before),
            };
        }
    }

    /// The tokens of the same statement from this one on, or back.
    pub fn statement(&self, from: usize, forward: bool) -> impl Iterator<Item = usize> {
        const FARTHEST: usize = 200;
        let indices = (0..FARTHEST).map(move |step| if forward { from + step } else { from.wrapping_sub(step) });
        indices.take_while(|&index| !matches!(self.text(index), "" | ";" | "{" | "}"))
    }
}

/// Of the token, comment or blank that `text` begins with.
fn length_at(text: &str, first: char) -> usize {
    match first {
        '/' if text.starts_with("//") => text.find('\n').unwrap_or(text.len()),
        '/' if text.starts_with("/*") => text[2..].find("*/").map_or(text.len(), |end| end + 4),
        '\\' if text[1..].starts_with('\n') => 2,
        '"' | '\'' => {
            let mut escaped = true;
            let closes = |letter| {
                let is_plain = !escaped;
                escaped = is_plain && letter == '\\';
                is_plain && (letter == first || letter == '\n')
            };
            text.find(closes).map_or(text.len(), |end| end + usize::from(text[end..].starts_with(first)))
        }
        _ if is_in_word(first) => text.find(|letter| !is_in_word(letter)).unwrap_or(text.len()),
        _ => LONG_OPERATORS.split(' ').find(|it| text.starts_with(it)).map_or(first.len_utf8(), str::len),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_directives_are_no_tokens_and_columns_count_bytes() {
        let tokens = Tokens::of(&["#define A \\\n (\n/* é\n */ f(\"é\\\")\", x<<=1); // '\n'"]);
        let texts: Vec<&str> = tokens.0.iter().map(|token| token.text).collect();
        assert_eq!(texts, ["f", "(", "\"é\\\")\"", ",", "x", "<<=", "1", ")", ";", "'"]);
        assert_eq!(tokens.0[4].at, Position { file: FileId::FIRST, line: 4, column: 16 });
        assert_eq!(tokens.arguments(0), 2..7);
    }

    #[test]
    fn each_file_has_its_own_lines_and_brackets() {
        let texts = ["\nf(", "\ng)"];
        let tokens = Tokens::of(&texts);
        let starts = FileId::number(&texts).map(|(file, _)| tokens.at(Position { file, line: 2, column: 1 }));
        assert_eq!(starts.collect::<Vec<_>>(), [Some(0), Some(2)]);
        assert_eq!((tokens.0[2].inside, tokens.0[3].partner), (None, 3));
    }

    #[test]
    fn any_text_can_be_walked() {
        let tokens = Tokens::of(&[")] . [ ( x -> [ } /* "]);
        for index in 0..tokens.0.len() {
            assert!(tokens.head_of_chain(index).is_none_or(|head| head < index));
            assert!(tokens.last_operand(index) < tokens.0.len());
        }
    }
}
