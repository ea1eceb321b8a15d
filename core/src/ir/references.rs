//! How one part of a module refers to another, or to the text.

use crate::id::id_type;
use crate::source::FileId;

id_type!(GlobalId);
id_type!(FunctionId);
id_type!(ConstantId);
id_type!(LocationId);
id_type!(
    /// Within one function; 0 is the entry.
    BlockId
);
id_type!(
    /// Within one function; the parameters come first.
    RegisterId
);

/// A symbol of the module, such as library text may name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Import {
    Function(FunctionId),
    Global(GlobalId),
}

/// Bytes of a file's IR, once that has plain line ends, and the line (from 1) on which they start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    // Side by side, `start` and `end` are copied from the lexer in one load, which stalls on its two stores.
    pub line: u32,
    pub end: u32,
    pub file: FileId,
}
