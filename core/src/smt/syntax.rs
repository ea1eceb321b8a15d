//! SMT-LIB text to S-expressions, kept in one flat table so that no depth of nesting needs a deep stack.

use crate::host::{self, Host, Stage};
use crate::id::id_type;
use crate::ir::ParseError;
use logos::Logos;
use std::ops::Range;

use super::{Problem, Unsupported};

const MAX_INPUT_MEGABYTES: usize = 64;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n\u{feff}]+")]
#[logos(skip(r";[^\n\r]*", allow_greedy = true))]
pub(super) enum Kind {
    #[token("(")]
    List,
    #[token(")")]
    Close,
    #[regex("[0-9]+")]
    Numeral,
    #[regex("#b[01]+|#x[0-9a-fA-F]+")]
    Bits,
    #[regex(r"[a-zA-Z~!@$%^&*_+=<>.?/-][0-9a-zA-Z~!@$%^&*_+=<>.?/-]*|\|[^|]*\|")]
    Symbol,
    #[regex(r":[0-9a-zA-Z~!@$%^&*_+=<>.?/-]+")]
    Keyword,
    /// A decimal or a string.
    #[regex(r#"[0-9]+\.[0-9]+|"([^"]|"")*""#)]
    Other,
}

id_type!(Sexp for Entry);

pub(super) struct Entry {
    kind: Kind,
    bytes: Range<u32>,
    items: Range<u32>,
}

pub(super) struct Syntax<'a> {
    pub text: &'a str,
    pub commands: Vec<Sexp>,
    entries: Vec<Entry>,
    items: Vec<Sexp>,
    line_ends: Vec<usize>,
}

impl<'a> Syntax<'a> {
    pub fn parse(text: &'a str, host: &dyn Host) -> Result<Self, Problem> {
        let error = |span, message: &str| Err(ParseError::new(text, span, message).into());
        if text.len() > MAX_INPUT_MEGABYTES << 20 {
            return error(0..0, &format!("the input is larger than the limit of {MAX_INPUT_MEGABYTES} MB"));
        }
        let line_ends = text.match_indices('\n').map(|(at, _)| at).collect();
        let mut script = Self { text, commands: Vec::new(), entries: Vec::new(), items: Vec::new(), line_ends };
        // The open lists: where each starts in the text, and in `finished`.
        let (mut open, mut finished) = (Vec::new(), Vec::new());
        for (count, (kind, span)) in Kind::lexer(text).spanned().enumerate() {
            if count % (1 << 14) == 0 {
                host::poll(host, Stage::Parse, span.start)?;
            }
            let entry = match kind {
                Err(()) if text[span.start..].starts_with(['|', '"']) => {
                    return error(span.start..span.start + 1, "this quotation is never closed");
                }
                Err(()) => return error(span, "SMT-LIB has no such token"),
                Ok(Kind::List) => {
                    open.push((span.start, finished.len()));
                    continue;
                }
                Ok(Kind::Close) => {
                    let Some((start, first)) = open.pop() else { return error(span, "this `)` closes nothing") };
                    let before = script.items.len() as u32;
                    script.items.extend(finished.drain(first..));
                    let items = before..script.items.len() as u32;
                    Entry { kind: Kind::List, bytes: start as u32..span.end as u32, items }
                }
                Ok(kind) => Entry { kind, bytes: span.start as u32..span.end as u32, items: 0..0 },
            };
            finished.push(Sexp::new(script.entries.len()));
            script.entries.push(entry);
        }
        match open.first() {
            Some(&(start, _)) => error(start..start + 1, "this `(` is never closed"),
            None if finished.is_empty() => error(0..0, "the input is empty: expected SMT-LIB, such as `(assert true)`"),
            None => Ok(Self { commands: finished, ..script }),
        }
    }

    pub fn kind(&self, sexp: Sexp) -> Kind {
        self.entries[sexp].kind
    }

    pub fn span(&self, sexp: Sexp) -> Range<usize> {
        let bytes = &self.entries[sexp].bytes;
        bytes.start as usize..bytes.end as usize
    }

    pub fn line(&self, sexp: Sexp) -> u32 {
        self.line_ends.partition_point(|&end| end < self.span(sexp).start) as u32 + 1
    }

    pub fn spelling(&self, sexp: Sexp) -> &'a str {
        &self.text[self.span(sexp)]
    }

    /// Empty unless it is a list.
    pub fn items(&self, sexp: Sexp) -> &[Sexp] {
        let items = &self.entries[sexp].items;
        &self.items[items.start as usize..items.end as usize]
    }

    /// Without the bars that may quote it.
    pub fn symbol(&self, sexp: Sexp) -> Result<&'a str, Problem> {
        match self.kind(sexp) {
            Kind::Symbol => Ok(self.spelling(sexp).trim_matches('|')),
            _ => self.error(sexp, "expected a name"),
        }
    }

    pub fn numeral(&self, sexp: Sexp) -> Result<u32, Problem> {
        self.spelling(sexp).parse().or_else(|_| self.error(sexp, "expected a whole number below 2^32"))
    }

    /// The word that opens a list, and the rest of it. A quoted word is never a reserved one.
    pub fn form(&self, sexp: Sexp) -> Option<(&'a str, &[Sexp])> {
        let (&head, rest) = self.items(sexp).split_first()?;
        (self.kind(head) == Kind::Symbol).then(|| (self.spelling(head), rest))
    }

    pub fn error<T>(&self, at: Sexp, message: impl Into<String>) -> Result<T, Problem> {
        Err(ParseError::new(self.text, self.span(at), message).into())
    }

    pub fn unsupported<T>(&self, at: Sexp, construct: impl Into<String>) -> Result<T, Problem> {
        Err(Problem::Unsupported(Unsupported { line: self.line(at), construct: construct.into() }))
    }
}
