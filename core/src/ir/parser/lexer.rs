//! Tokens, and the parser's ways of moving over them.

use super::{Parser, Result};
use crate::ir::{MAX_NESTING, ParseError, Span};
use logos::{Lexer, Logos};
use std::borrow::Cow;
use std::str::FromStr;

#[derive(Logos, Clone, Copy, Debug, Default, PartialEq, Eq)]
// Text copied from a web page has no-break spaces.
#[logos(skip r"[ \t\u{a0}]+")]
pub(super) enum Kind {
    #[token("\n")]
    Newline,
    #[token(";", line_comment)]
    // The fence around code in a bug report.
    #[token("```", line_comment)]
    #[token("/*", block_comment)]
    #[token("\u{feff}")]
    Comment,
    #[regex(r"[a-zA-Z_][a-zA-Z0-9_]*")]
    Word,
    /// Also the key of a metadata field.
    #[regex(r#"([-a-zA-Z$._0-9]+|"[^"]*"):"#)]
    Label,
    #[regex(r#"%([-a-zA-Z$._0-9]+|"[^"]*")"#)]
    Local,
    #[regex(r#"@([-a-zA-Z$._0-9]+|"[^"]*")"#)]
    Global,
    #[regex(r#"\$([-a-zA-Z$._0-9]+|"[^"]*")"#)]
    Comdat,
    #[regex(r"![-a-zA-Z$._\\][-a-zA-Z$._0-9\\]*")]
    MetadataName,
    #[regex(r"![0-9]+")]
    MetadataNumber,
    #[regex(r#"!"[^"]*""#)]
    MetadataString,
    #[token("!")]
    Bang,
    #[regex(r"#[0-9]+")]
    AttributeGroup,
    #[regex(r"#dbg_[a-z_]+")]
    DebugRecord,
    #[regex(r"\^[0-9]+")]
    Summary,
    #[regex(r"-?[0-9]+")]
    #[regex(r"[us]0x[0-9a-fA-F]+")]
    Integer,
    #[regex(r"[-+]?[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?")]
    #[regex(r"0x[KLMHR]?[0-9a-fA-F]+")]
    #[regex(r"f0x[0-9a-fA-F]+|[-+]?0x[0-9a-fA-F]+\.[0-9a-fA-F]*[pP][-+]?[0-9]+")]
    #[regex(r"[-+](inf|qnan|s?nan\(0x[0-9a-fA-F]+\))")]
    Float,
    #[regex(r#""[^"]*""#)]
    String,
    #[regex(r#"c"[^"]*""#)]
    Bytes,
    #[token("=")]
    Equals,
    #[token(",")]
    Comma,
    #[token(":")]
    Colon,
    #[token("*")]
    Star,
    #[token("|")]
    Bar,
    #[token("...")]
    Ellipsis,
    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("<")]
    OpenAngle,
    #[token(">")]
    CloseAngle,
    /// Taking a run of these characters at once saves searching it for a label's colon again and again.
    #[regex(r"[-a-zA-Z$._0-9]+", priority = 0)]
    Invalid,
    #[default]
    End,
}

fn line_comment(lexer: &mut Lexer<Kind>) {
    lexer.bump(line_length(lexer.remainder()));
}

fn line_length(text: &str) -> usize {
    text.find('\n').unwrap_or(text.len())
}

fn line_breaks(text: &[u8]) -> u32 {
    text.iter().map(|&byte| u32::from(byte == b'\n')).sum()
}

fn block_comment(lexer: &mut Lexer<Kind>) -> bool {
    let end = lexer.remainder().find("*/");
    lexer.bump(end.map_or(lexer.remainder().len(), |end| end + 2));
    end.is_some()
}

impl Kind {
    pub fn closer(self) -> Option<Self> {
        match self {
            Self::OpenParen => Some(Self::CloseParen),
            Self::OpenBracket => Some(Self::CloseBracket),
            Self::OpenBrace => Some(Self::CloseBrace),
            Self::OpenAngle => Some(Self::CloseAngle),
            _ => None,
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::Equals => "`=`",
            Self::Comma => "`,`",
            Self::OpenParen => "`(`",
            Self::CloseParen => "`)`",
            Self::OpenBracket => "`[`",
            Self::CloseBracket => "`]`",
            Self::OpenBrace => "`{`",
            Self::CloseBrace => "`}`",
            Self::OpenAngle => "`<`",
            Self::CloseAngle => "`>`",
            Self::String => "a string",
            Self::Local => "a name that starts with `%`",
            Self::Global => "a name that starts with `@`",
            Self::Label => "a field such as `line:`",
            Self::MetadataName => "a name that starts with `!`",
            _ => "a keyword",
        }
    }
}

/// Also a bookmark: the parser can return to any token.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Token {
    pub kind: Kind,
    pub span: Span,
}

/// The bytes of a string's contents, in which `\\` and `\` with two hex digits are escapes.
pub(super) fn unescape(text: &str) -> Vec<u8> {
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text.as_bytes();
    loop {
        let (byte, length) = match rest {
            [] => return bytes,
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => {
                digit(high).zip(digit(low)).map_or((b'\\', 1), |(high, low)| ((high * 16 + low) as u8, 3))
            }
            [byte, ..] => (*byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// Shortens what goes into a message.
pub(super) fn abridge(text: &str) -> String {
    let shown = &text[..text.floor_char_boundary(80)];
    let shown = shown.lines().next().unwrap_or_default();
    if shown.len() < text.len() { format!("{shown}…") } else { shown.into() }
}

impl<'a> Parser<'a> {
    /// Moves on, and returns the token that was current.
    #[inline]
    pub(super) fn advance(&mut self) -> Token {
        let previous = self.token;
        self.read_token();
        previous
    }

    fn read_token(&mut self) {
        let (Span { start, end, mut line, .. }, file) = (self.token.span, self.file);
        self.previous = Span { start, end, line, file };
        // Only what is quoted can run over several lines.
        if let spelling @ ([.., b'"'] | [.., b'"', b':']) = &self.text.as_bytes()[start as usize..end as usize] {
            line += line_breaks(spelling);
        }
        let kind = loop {
            match self.lexer.next() {
                Some(Ok(Kind::Newline)) => line += 1,
                Some(Ok(Kind::Comment)) => line += line_breaks(self.lexer.slice().as_bytes()),
                Some(Ok(kind)) => break kind,
                Some(Err(())) => break Kind::Invalid,
                None => break Kind::End,
            }
        };
        let range = self.lexer.span();
        self.token = Token { kind, span: Span { start: range.start as u32, end: range.end as u32, line, file } };
        if self.is_demangled {
            self.take_in_demangled_name();
        }
    }

    pub(super) fn seek(&mut self, token: Token) {
        self.lexer = Kind::lexer(self.text);
        self.lexer.bump(token.span.end as usize);
        self.token = token;
    }

    /// Reads something at another place in the text, and comes back.
    pub(super) fn visit<T>(&mut self, token: Token, read: impl FnOnce(&mut Self) -> T) -> T {
        let (current, previous) = (self.token, self.previous);
        self.seek(token);
        let result = read(self);
        self.seek(current);
        self.previous = previous;
        result
    }

    pub(super) fn peek(&mut self) -> Token {
        self.visit(self.token, |parser| {
            parser.advance();
            parser.token
        })
    }

    pub(super) fn slice(&self, span: Span) -> &'a str {
        &self.text[span.start as usize..span.end as usize]
    }

    /// From the start of `first` to the end of the last token that was read.
    pub(super) fn since(&self, first: Token) -> Span {
        Span { end: self.previous.end.max(first.span.end), ..first.span }
    }

    /// The current token if it is a word, and otherwise "".
    pub(super) fn word(&self) -> &'a str {
        if self.at(Kind::Word) { self.slice(self.token.span) } else { "" }
    }

    /// A name or string as written, without its sigil or colon.
    pub(super) fn bare(&self, token: Token) -> &'a str {
        let text = self.slice(token.span);
        match token.kind {
            Kind::Label => &text[..text.len() - 1],
            Kind::String => text,
            _ => &text[1..],
        }
    }

    /// What a name or string stands for.
    pub(super) fn contents(&self, token: Token) -> Cow<'a, str> {
        let text = self.bare(token).trim_matches('"');
        if text.contains('\\') { String::from_utf8_lossy(&unescape(text)).into_owned().into() } else { text.into() }
    }

    pub(super) fn at(&self, kind: Kind) -> bool {
        self.token.kind == kind
    }

    pub(super) fn on_same_line(&self) -> bool {
        self.token.span.line == self.previous.line
    }

    pub(super) fn eat(&mut self, kind: Kind) -> bool {
        self.at(kind).then(|| self.advance()).is_some()
    }

    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        (self.word() == word).then(|| self.advance()).is_some()
    }

    /// Takes a comma unless it introduces the metadata at the end of an instruction.
    pub(super) fn eat_operand_comma(&mut self) -> bool {
        self.at(Kind::Comma) && self.peek().kind != Kind::MetadataName && self.eat(Kind::Comma)
    }

    pub(super) fn expect(&mut self, kind: Kind) -> Result<Token> {
        if self.at(kind) { Ok(self.advance()) } else { self.expected(kind.description()) }
    }

    pub(super) fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { self.expected(&format!("`{word}`")) }
    }

    /// Reads the current token as a number or keyword.
    pub(super) fn parsed<T: FromStr>(&mut self, what: &str) -> Result<T> {
        let Ok(value) = self.slice(self.token.span).parse() else { return self.expected(what) };
        self.advance();
        Ok(value)
    }

    /// Reads items with commas between them, and the bracket that closes them.
    pub(super) fn list<T>(&mut self, closer: Kind, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(closer) {
            if !items.is_empty() && !self.eat(Kind::Comma) {
                return self.expected(&format!("`,` or {}", closer.description()));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Skips a token, or everything up to its partner if it opens a bracket.
    pub(super) fn skip_group(&mut self) -> Result<()> {
        let mut closers = smallvec::SmallVec::<[Kind; 16]>::new();
        loop {
            match self.token.kind {
                kind if closers.last() == Some(&kind) => _ = closers.pop(),
                Kind::CloseParen
                | Kind::CloseBracket
                | Kind::CloseBrace
                | Kind::CloseAngle
                | Kind::Invalid
                | Kind::End => {
                    return self.expected(closers.last().map_or("a value", |closer| closer.description()));
                }
                Kind::MetadataNumber => self.note_metadata_use(),
                kind => kind.closer().into_iter().for_each(|closer| closers.push(closer)),
            }
            if closers.len() > MAX_NESTING as usize {
                return self.too_deep();
            }
            self.advance();
            if closers.is_empty() {
                return Ok(());
            }
        }
    }

    /// Moves to the partner of a `{`, several times as fast as by tokens. False, and stays, if there is none.
    pub(super) fn skim_braces(&mut self, opener: Token) -> bool {
        let (bytes, mut end, mut depth) = (self.text.as_bytes(), opener.span.end as usize, 1);
        let past = |from: usize, closer: &str| Some(from + self.text[from..].find(closer)? + closer.len());
        while depth > 0 {
            let Some(distance) = bytes[end..].iter().position(|byte| matches!(byte, b'{' | b'}' | b'"' | b';' | b'/'))
            else {
                return false;
            };
            end += distance + 1;
            match bytes[end - 1..] {
                [b'{', ..] => depth += 1,
                [b'}', ..] => depth -= 1,
                [b';', ..] => end += line_length(&self.text[end..]),
                [b'"', ..] => end = past(end, "\"").unwrap_or(bytes.len()),
                [b'/', b'*', ..] => end = past(end + 1, "*/").unwrap_or(bytes.len()),
                _ => {}
            }
        }
        let line = opener.span.line + line_breaks(&bytes[opener.span.end as usize..end]);
        self.seek(Token {
            kind: Kind::CloseBrace,
            span: Span { start: end as u32 - 1, end: end as u32, line, ..opener.span },
        });
        true
    }

    /// Every recursion of the parser goes through here.
    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= MAX_NESTING {
            return self.too_deep();
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn too_deep<T>(&self) -> Result<T> {
        self.fail(self.token.span, format!("this is nested more deeply than the limit of {MAX_NESTING} levels"))
    }

    pub(super) fn quote(&self, span: Span) -> String {
        format!("`{}`", abridge(self.slice(span)))
    }

    #[cold]
    pub(super) fn fail<T>(&self, span: Span, message: impl Into<String>) -> Result<T> {
        Err(Box::new(ParseError::new(self.text, span.start as usize..span.end as usize, message)))
    }

    #[cold]
    pub(super) fn expected<T>(&self, what: &str) -> Result<T> {
        match self.token.kind {
            Kind::End => self.fail(self.previous, format!("expected {what}, but the text ends here")),
            Kind::Invalid if self.slice(self.token.span).starts_with("/*") => {
                self.fail(Span { end: self.token.span.start + 2, ..self.token.span }, "this comment has no end")
            }
            Kind::Invalid if self.slice(self.token.span).contains('"') => {
                let span = Span { end: self.token.span.start + 1, ..self.token.span };
                self.fail(span, "this string has no closing quote")
            }
            _ => self.fail(self.token.span, format!("expected {what}, found {}", self.quote(self.token.span))),
        }
    }
}
