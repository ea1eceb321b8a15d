//! How a module was written, for a printer that must lose nothing.
//!
//! The checker has no use for attributes, most metadata, what typed pointers point to, or the details of what it cannot
//! check. An optimiser and a reader need them all. So on request the parser keeps the words of each part, with gaps
//! where they name another part. A part that the builder adds or changes has none, and is printed from its fields.

use super::{BlockId, ConstantId, FunctionId, Import, RegisterId};

#[derive(Clone, Debug, Default)]
pub(crate) struct Phrase {
    pub(super) words: String,
    /// By their offsets in the words.
    pub(super) gaps: Vec<(u32, Gap)>,
}

impl Phrase {
    pub(super) fn registers(&self) -> impl Iterator<Item = RegisterId> {
        self.gaps.iter().filter_map(|&(_, gap)| if let Gap::Register(register) = gap { Some(register) } else { None })
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Gap {
    Register(RegisterId),
    /// A block that is jumped to.
    Target(BlockId),
    /// A block that a phi lists.
    Source(BlockId),
    Symbol(Import),
    BlockAddress(ConstantId),
    /// Where `zeroext` goes, if the function's result is given that.
    Extension(FunctionId),
    /// Of a local symbol, with the space after it.
    Linkage(Import),
    /// Stays empty. What follows a function's parameters begins here.
    Properties,
}

/// The top level of a module.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wording {
    /// In the order of the text.
    pub(super) items: Vec<Item>,
    /// Symbols that are printed only if something else names them.
    pub(super) dispensable: Vec<Import>,
}

#[derive(Clone, Debug)]
pub(super) struct Item {
    pub follows_blank_line: bool,
    /// From the comments above it. That of a function ends with its `{`, as does that of an attribute group.
    pub phrase: Phrase,
    pub kind: ItemKind,
}

#[derive(Clone, Debug)]
pub(super) enum ItemKind {
    Symbol(Import),
    Attributes(Vec<String>),
    /// A type, an alias, metadata and the like.
    Other,
}
