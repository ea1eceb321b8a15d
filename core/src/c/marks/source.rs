//! Where the statements of a C file begin and end, which neither the IR nor clang's messages say.
//!
//! The text is read as it stands, with no macro expanded.

use super::Program;
use crate::source::bytes_with_plain_line_ends;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

/// A line and a column, as clang counts them.
pub(super) type Position = (u32, u32);

const HEADINGS: [&str; 6] = ["if", "else", "while", "do", "for", "switch"];
/// What follows one of these may not be evaluated.
const SKIPPING: [&str; 8] = ["?", "&&", "||", "sizeof", "typeof", "__typeof__", "_Generic", "__builtin_choose_expr"];

pub(super) struct Token {
    pub at: Position,
    pub text: String,
    in_directive: bool,
}

/// A declaration or simple statement, a heading such as `if (...)` or `else`, a label, or the brace of a block.
pub(super) struct Clause {
    tokens: Range<usize>,
    /// The clause that opens the block around it. `None` at file level.
    pub block: Option<usize>,
}

#[derive(Default)]
pub(super) struct Source {
    code: Vec<Token>,
    directives: Vec<Token>,
    pub clauses: Vec<Clause>,
}

/// Reads each file when it is first asked for. One that cannot be read is empty.
pub(super) struct Sources<'a> {
    program: &'a Program<'a>,
    known: RefCell<FxHashMap<String, Rc<Source>>>,
}

impl<'a> Sources<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, known: RefCell::default() }
    }

    pub fn get(&self, file: &str) -> Rc<Source> {
        let read = || {
            // A preprocessed file holds the lines of others.
            let texts = [self.program.file, file].into_iter().map(|name| (name, (self.program.read)(name)));
            let mut found =
                texts.filter_map(|(name, text)| Some(tokens(&bytes_with_plain_line_ends(&text?), name, file)));
            Rc::new(found.find(|tokens| !tokens.is_empty()).map(Source::new).unwrap_or_default())
        };
        self.known.borrow_mut().entry(file.into()).or_insert_with(read).clone()
    }
}

pub(super) fn is_same_file(one: &str, other: &str) -> bool {
    one.trim_start_matches("./") == other.trim_start_matches("./")
}

impl Source {
    fn new(tokens: Vec<Token>) -> Self {
        let (directives, code): (Vec<_>, Vec<_>) = tokens.into_iter().partition(|token| token.in_directive);
        let mut clauses: Vec<Clause> = Vec::new();
        let (mut start, mut nesting, mut block, mut has_value) = (0, 0_u32, None, false);
        for (index, token) in code.iter().enumerate() {
            let (first, word) = (&*code[start].text, &*token.text);
            let names_type = |token: &Token| matches!(&*token.text, "struct" | "union" | "enum");
            let opens_block =
                word == "{" && nesting == 0 && !has_value && !code[start..index].iter().rev().take(2).any(names_type);
            let is_brace = opens_block || word == "}" && nesting == 0;
            match word {
                _ if is_brace => {}
                "(" | "[" | "{" => nesting += 1,
                ")" | "]" | "}" => nesting = nesting.saturating_sub(1),
                "=" | "return" => has_value |= nesting == 0,
                _ => {}
            }
            let ends = match word {
                ";" | "else" | "do" => true,
                ")" => HEADINGS.contains(&first),
                ":" => first == "case" || index == start + 1,
                _ => is_brace,
            };
            if ends && nesting == 0 {
                if is_brace && start < index {
                    clauses.push(Clause { tokens: std::mem::replace(&mut start, index)..index, block });
                }
                clauses.push(Clause { tokens: start..index + 1, block });
                if is_brace {
                    block = if opens_block { Some(clauses.len() - 1) } else { block.and_then(|it| clauses[it].block) };
                }
                (start, has_value) = (index + 1, false);
            }
        }
        Self { code, directives, clauses }
    }

    pub fn between(&self, from: Position, to: Position) -> impl DoubleEndedIterator<Item = &Token> {
        self.code.iter().filter(move |token| (from..=to).contains(&token.at))
    }

    pub fn clause_at(&self, at: Position) -> Option<usize> {
        let index = self.code.binary_search_by_key(&at, |token| token.at).ok()?;
        Some(self.clauses.partition_point(|clause| clause.tokens.end <= index)).filter(|&it| it < self.clauses.len())
    }

    /// Never empty.
    pub fn tokens_of(&self, clause: usize) -> &[Token] {
        &self.code[self.clauses[clause].tokens.clone()]
    }

    pub fn first_word(&self, clause: usize) -> &str {
        &self.tokens_of(clause)[0].text
    }

    pub fn is_heading(&self, clause: usize) -> bool {
        HEADINGS.contains(&self.first_word(clause))
    }

    pub fn is_body(&self, clause: usize) -> bool {
        clause > 0 && self.is_heading(clause - 1)
    }

    pub fn end_of(&self, clause: usize) -> Position {
        self.code[self.clauses[clause].tokens.end - 1].at
    }

    pub fn end_of_clause(&self, at: Position) -> Option<Position> {
        self.clause_at(at).map(|clause| self.end_of(clause))
    }

    /// The closing brace, for the clause that opens a block.
    pub fn end_of_block(&self, opening: usize) -> Option<Position> {
        self.clauses.iter().rposition(|clause| clause.block == Some(opening)).map(|last| self.end_of(last))
    }

    /// Whether an operator, in code or in the definition of a macro, may be in a part that is not evaluated.
    pub fn may_be_skipped(&self, at: Position) -> bool {
        let before = |tokens: &[Token]| tokens.binary_search_by_key(&at, |token| token.at).ok();
        let found = [&self.code, &self.directives].into_iter().find_map(|tokens| Some(&tokens[..before(tokens)?]));
        let Some(earlier) = found else { return true };
        // Whether a comma has been passed within the same brackets.
        let mut is_sibling = false;
        for word in backwards(earlier) {
            match word {
                ";" | "{" | "}" | "define" | "case" => break,
                "(" | "[" | "," => is_sibling = word == ",",
                _ if SKIPPING.contains(&word) && !is_sibling => return true,
                _ => {}
            }
        }
        false
    }

    /// For a position in the `?:` that begins at `start`. `None` if the two signs are in a macro.
    pub fn is_in_first_arm(&self, start: Position, at: Position) -> Option<bool> {
        backwards(self.between(start, at)).find(|&word| word == "?" || word == ":").map(|sign| sign == "?")
    }
}

/// Leaves out the brackets that are closed, and what is in them.
fn backwards<'a>(
    tokens: impl IntoIterator<Item = &'a Token, IntoIter: DoubleEndedIterator>,
) -> impl Iterator<Item = &'a str> {
    let mut depth = 0_u32;
    tokens.into_iter().rev().map(|token| &*token.text).filter(move |&word| {
        depth += u32::from(matches!(word, ")" | "]"));
        let is_outside = depth == 0;
        depth = depth.saturating_sub(matches!(word, "(" | "[").into());
        is_outside
    })
}

/// Those tokens of the text, which is called `name`, that line markers assign to the file `wanted`.
fn tokens(text: &[u8], name: &str, wanted: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let (mut at, mut line, mut line_start) = (0, 1, 0);
    let (mut is_wanted, mut first_of_line, mut in_directive) = (is_same_file(name, wanted), 0, false);
    while let Some(rest) = text.get(at..).filter(|rest| !rest.is_empty()) {
        let length = token_length(rest);
        let is_blank = rest[0].is_ascii_whitespace() || matches!(rest, [b'\\', ..] | [b'/', b'/' | b'*', ..]);
        if !is_blank {
            in_directive |= rest[0] == b'#';
            let text = String::from_utf8_lossy(&rest[..length]).into();
            tokens.push(Token { at: (line, (at - line_start + 1) as u32), text, in_directive });
        }
        for offset in (0..length).filter(|&it| rest[it] == b'\n') {
            (line, line_start) = (line.wrapping_add(1), at + offset + 1);
        }
        at += length;
        if line_start == at && length == 1 || at >= text.len() {
            let mut words =
                tokens[first_of_line..].iter().map(|token| &*token.text).skip(1).skip_while(|&it| it == "line");
            let marker = words.next().and_then(|number| number.parse().ok()).filter(|_| in_directive);
            let keep = is_wanted && marker.is_none();
            if let Some(number) = marker {
                line = number;
                is_wanted = words.next().map_or(is_wanted, |file| is_same_file(file.trim_matches('"'), wanted));
            }
            first_of_line = if keep { tokens.len() } else { first_of_line };
            tokens.truncate(first_of_line);
            in_directive = false;
        }
    }
    tokens
}

pub(in crate::c) fn token_length(text: &[u8]) -> usize {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..);
    match text {
        [b'/', b'*', rest @ ..] => rest.windows(2).position(|pair| pair == b"*/").map_or(text.len(), |at| at + 4),
        [b'/', b'/', ..] => text.iter().take_while(|&&byte| byte != b'\n').count(),
        [b'\\', b'\n', ..] | [b'&', b'&', ..] | [b'|', b'|', ..] => 2,
        [quote @ (b'"' | b'\''), ..] => {
            let mut length = 1;
            while let Some(byte) = text.get(length).filter(|&&byte| byte != b'\n') {
                length += if *byte == b'\\' { 2 } else { 1 };
                if byte == quote {
                    break;
                }
            }
            length.min(text.len())
        }
        _ => text.iter().take_while(|byte| is_in_word(byte)).count().max(1),
    }
}
