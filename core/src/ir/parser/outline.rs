//! The first pass: finds the data layout and where each type, symbol, attribute group and metadata node is defined.

use super::attributes::FunctionTraits;
use super::{Author, Kind, Lazy, Parser, Result, Token};
use crate::ir::layout::DataLayout;
use crate::ir::{ConstantId, FunctionId, GlobalId, Import, TypeId};
use crate::options::Target;
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;

#[derive(Clone, Copy)]
pub(super) enum Symbol {
    Function(FunctionId),
    Global(GlobalId),
    Alias(Lazy<ConstantId>),
    IndirectFunction,
    /// Demangling has given several symbols this name.
    Ambiguous,
}

/// The first token of each metadata node. Compilers number them in order, and then no lookup misses the cache.
#[derive(Default)]
pub(super) struct NumberedNodes {
    in_order: Vec<Token>,
    others: FxHashMap<u32, Token>,
}

impl NumberedNodes {
    pub fn get(&self, number: u32) -> Option<Token> {
        self.in_order.get(number as usize).or_else(|| self.others.get(&number)).copied()
    }

    /// False if the number is taken.
    fn define(&mut self, number: u32, first: Token) -> bool {
        let is_new = self.get(number).is_none();
        if number as usize == self.in_order.len() {
            self.in_order.push(first);
        } else {
            self.others.insert(number, first);
        }
        is_new
    }
}

#[derive(Default)]
pub(super) struct Outline<'a> {
    has_layout: bool,
    pub types: FxHashMap<Cow<'a, str>, Lazy<TypeId>>,
    pub symbols: FxHashMap<Cow<'a, str>, Symbol>,
    /// Those that have a place in the module but no header yet.
    pub unread_functions: FxHashSet<FunctionId>,
    pub attribute_groups: FxHashMap<&'a str, FunctionTraits>,
    pub metadata: NumberedNodes,
    pub named_metadata: FxHashMap<&'a str, Token>,
    /// Uses of nodes that were not yet defined.
    pub metadata_uses: Vec<Token>,
    /// Parts of it have been cut, or it has the form of LLVM 3.6 or before.
    pub ignores_debug_info: bool,
    /// Where each run of metadata definitions starts, and the token after it.
    pub metadata_runs: FxHashMap<u32, Token>,
    /// The words of `module asm`, any of which may name a function that it defines.
    pub assembly_words: FxHashSet<String>,
    /// A section whose contents run before or after `main`.
    pub startup_section: Option<String>,
}

const STARTUP_SECTIONS: &[&str] = &[
    ".init_array",
    ".preinit_array",
    ".fini_array",
    ".ctors",
    ".dtors",
    ".CRT$X",
    "__mod_init_func",
    "__mod_term_func",
];

impl<'a> Outline<'a> {
    pub fn importing(imports: &'a [(String, Import)]) -> Self {
        let mut outline = Self::default();
        for (name, import) in imports {
            let symbol = match *import {
                Import::Function(id) => Symbol::Function(id),
                Import::Global(id) => Symbol::Global(id),
            };
            outline.symbols.insert(name.into(), symbol);
        }
        outline
    }
}

impl Parser<'_> {
    pub(super) fn read_outline(&mut self) -> Result<()> {
        // No type may be made before the layout is known, so symbols get their places afterwards.
        let mut symbols = Vec::new();
        let (mut in_function_header, mut braces_match) = (false, true);
        loop {
            self.step()?;
            let token = self.advance();
            match token.kind {
                Kind::End => break,
                // An open string or comment hides the rest of the text. Other faults are left to the second pass, which
                // knows what was expected.
                Kind::Invalid if self.slice(token.span).contains(['"', '*']) => {
                    self.visit(token, |parser| parser.expected("LLVM IR"))?
                }
                // Nothing is defined inside braces.
                Kind::OpenBrace if braces_match => braces_match = self.skim_braces(token),
                Kind::Local if self.eat(Kind::Equals) && self.eat_word("type") => {
                    let earlier = self.outline.types.insert(self.contents(token), Lazy::Unread(self.token));
                    if earlier.is_some() {
                        return self.defined_twice(token);
                    }
                }
                Kind::Global if self.eat(Kind::Equals) => symbols.push((token, self.symbol_keyword()?)),
                Kind::Global if std::mem::take(&mut in_function_header) => symbols.push((token, "function")),
                Kind::MetadataNumber | Kind::MetadataName if self.at(Kind::Equals) => self.outline_metadata(token)?,
                Kind::Word => match self.slice(token.span) {
                    "define" | "declare" => in_function_header = true,
                    keyword => self.outline_keyword(keyword)?,
                },
                _ => {}
            }
        }
        if self.author == Author::User && !self.outline.has_layout {
            let target = Target::of_triple(&self.module.triple).unwrap_or(self.target);
            self.module.types.layout = DataLayout::parse(target.data_layout()).expect("ours are well formed");
            if self.module.triple.is_empty() {
                self.module.triple = format!("{target}-unknown-unknown");
            }
        }
        self.outline.ignores_debug_info |= self.outline.metadata_uses.iter().any(|&reference| self.is_cut(reference));
        if self.is_demangled {
            self.set_aside_namesakes(&mut symbols);
        }
        self.intern_common_types()?;
        symbols.into_iter().try_for_each(|(name, keyword)| self.reserve_symbol(name, keyword))
    }

    fn outline_keyword(&mut self, keyword: &str) -> Result<()> {
        match keyword {
            "datalayout" if self.eat(Kind::Equals) && self.author == Author::User => {
                let string = self.expect(Kind::String)?;
                let layout = DataLayout::parse(&self.contents(string));
                self.module.types.layout = layout.or_else(|message| self.fail(string.span, message))?;
                self.outline.has_layout = !self.contents(string).is_empty();
            }
            "triple" if self.eat(Kind::Equals) && self.author == Author::User => {
                let string = self.expect(Kind::String)?;
                self.module.triple = self.contents(string).into_owned();
            }
            "attributes" if self.at(Kind::AttributeGroup) => {
                let name = self.advance();
                self.expect(Kind::Equals)?;
                let traits = self.attribute_group()?;
                self.outline.attribute_groups.entry(self.bare(name)).or_default().include(&traits);
            }
            "module" if self.eat_word("asm") && self.at(Kind::String) => {
                let assembly = self.contents(self.token);
                let words = assembly.split(|character: char| !character.is_alphanumeric() && character != '_');
                // Some targets put an underscore before each symbol.
                let words = words.flat_map(|word| [word, word.strip_prefix('_').unwrap_or(word)]);
                self.outline.assembly_words.extend(words.map(String::from));
            }
            "section" if self.at(Kind::String) => {
                let section = self.contents(self.token);
                if STARTUP_SECTIONS.iter().any(|name| section.contains(name)) {
                    self.outline.startup_section = Some(section.into_owned());
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn outline_metadata(&mut self, first: Token) -> Result<()> {
        let mut name = first;
        loop {
            self.step()?;
            self.expect(Kind::Equals)?;
            self.eat_word("distinct");
            self.outline.ignores_debug_info |=
                self.eat_word("metadata") || self.slice(self.token.span).starts_with("!MD");
            if name.kind == Kind::MetadataName {
                self.outline.named_metadata.insert(self.bare(name), self.token);
            } else if !self.outline.metadata.define(self.metadata_number(name)?, self.token) {
                return self.defined_twice(name);
            }
            if !matches!(self.token.kind, Kind::Bang | Kind::MetadataName) {
                return self.expected("a metadata node such as `!{}`");
            }
            self.metadata_reference()?;
            if !matches!(self.token.kind, Kind::MetadataNumber | Kind::MetadataName) {
                self.outline.metadata_runs.insert(first.span.start, self.token);
                return Ok(());
            }
            name = self.advance();
        }
    }

    /// What looked like a definition may have stood where the second pass skips text, such as inside an attribute.
    pub(super) fn check_symbols_were_read(&self) -> Result<()> {
        let functions = self.outline.unread_functions.iter().map(|&function| self.module.functions[function].span);
        let globals =
            self.module.globals.iter().filter(|global| global.ty == self.types.void).map(|global| global.span);
        match functions.chain(globals).min_by_key(|span| span.start) {
            Some(span) => self.fail(span, format!("{} cannot be defined here", self.quote(span))),
            None => Ok(()),
        }
    }

    pub(super) fn defined_twice<T>(&self, name: Token) -> Result<T> {
        self.fail(name.span, format!("{} is defined twice", self.quote(name.span)))
    }

    pub(super) fn not_defined<T>(&self, name: Token) -> Result<T> {
        self.fail(name.span, format!("{} is not defined", self.quote(name.span)))
    }
}
