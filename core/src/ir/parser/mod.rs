//! A recursive-descent parser that type-checks as it reads.
//!
//! LLVM text may use any name before defining it. So a first pass, the outline, only notes where things are defined, and
//! the second jumps to a type, alias or metadata node when it first needs one.

mod attributes;
mod body;
mod calls;
mod constants;
mod control;
mod debug_info;
mod demangled;
mod dominators;
mod foreign;
mod keywords;
mod lexer;
mod literals;
mod memory;
mod metadata;
mod omissions;
mod operations;
mod outline;
mod pointees;
mod source_types;
mod symbols;
mod types;
mod verify;
mod wording;

use super::{ConstantId, Import, Module, ParseError, Span, TypeId};
use crate::host::{self, Host, Stage};
use crate::options::Target;
use crate::source::{FileId, with_plain_line_ends};
use lexer::{Kind, Token};
use logos::{Lexer, Logos};
use rustc_hash::FxHashMap;

const MAX_INPUT_MEGABYTES: usize = 64;
const STEPS_BETWEEN_POLLS: u32 = 1 << 14;

/// The error is boxed to keep the frames of a deep recursion small.
type Result<T> = std::result::Result<T, Box<ParseError>>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Author {
    User,
    Library,
}

/// A named type or an alias, which is read when it is first used.
#[derive(Clone, Copy)]
enum Lazy<T> {
    Unread(Token),
    Reading,
    Read(T),
}

struct Parser<'a> {
    text: &'a str,
    file: FileId,
    author: Author,
    /// Whether names may have been demangled.
    is_demangled: bool,
    /// For a text that names none.
    target: Target,
    host: &'a dyn Host,
    module: &'a mut Module,
    lexer: Lexer<'a, Kind>,
    token: Token,
    previous: Span,
    depth: u32,
    steps: u32,
    outline: outline::Outline<'a>,
    types: types::TypeCache,
    constants: constants::ConstantCache,
    /// Literals and symbols, by their type and spelling.
    scalars: FxHashMap<(TypeId, &'a str), ConstantId>,
    body: body::Body<'a>,
    debug: debug_info::DebugCache,
    notebook: wording::Notebook,
}

pub(super) fn read_into(
    module: &mut Module,
    file: FileId,
    text: &str,
    imports: &[(String, Import)],
    target: Target,
    host: &dyn Host,
) -> std::result::Result<(), ParseError> {
    let text = &*with_plain_line_ends(text);
    let author = if file == FileId::LIBRARY { Author::Library } else { Author::User };
    let untouched = (author == Author::User).then(|| module.clone());
    let read = |module: &mut Module, is_demangled| {
        Parser {
            text,
            file,
            author,
            is_demangled,
            target,
            host,
            module,
            lexer: Kind::lexer(text),
            token: Token { kind: Kind::End, span: Span { start: 0, end: 0, line: 1, file } },
            previous: Span::default(),
            depth: 0,
            steps: 0,
            outline: outline::Outline::importing(imports),
            types: Default::default(),
            constants: Default::default(),
            scalars: Default::default(),
            body: Default::default(),
            debug: Default::default(),
            notebook: Default::default(),
        }
        .read_module()
    };
    // What LLVM itself would read is never taken for demangled.
    let outcome = read(module, false).or_else(|error| {
        *module = untouched.filter(|_| !host.should_stop()).ok_or(error)?;
        read(module, true)
    });
    outcome.map_err(|error| ParseError { file, ..foreign::recognise(text).unwrap_or(*error) })
}

impl Parser<'_> {
    fn read_module(&mut self) -> Result<()> {
        if self.text.len() > MAX_INPUT_MEGABYTES << 20 {
            return self
                .fail(Span::default(), format!("the input is larger than the limit of {MAX_INPUT_MEGABYTES} MB"));
        }
        self.advance();
        let first = self.token;
        if self.at(Kind::End) && self.author == Author::User {
            return self.fail(Span::default(), "the input is empty: expected LLVM IR, such as `define i32 @main() {`");
        }
        self.read_outline()?;
        self.read_named_metadata()?;
        self.seek(first);
        while !self.at(Kind::End) {
            self.step()?;
            let first = self.token;
            self.top_level_item()?;
            self.note_item(first);
        }
        self.check_symbols_were_read()?;
        self.resolve_block_addresses()?;
        self.read_source_types()
    }

    fn step(&mut self) -> Result<()> {
        self.steps = self.steps.wrapping_add(1);
        if !self.steps.is_multiple_of(STEPS_BETWEEN_POLLS) {
            return Ok(());
        }
        host::poll(self.host, Stage::Parse, self.token.span.start as usize)
            .or_else(|interrupt| self.fail(self.token.span, interrupt.to_string()))
    }
}
