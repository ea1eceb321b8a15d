//! Debug info: where instructions come from, and what the source calls things.

use super::{FloatKind, GlobalId, InstructionId, LocationId, Operand, Span};
use crate::id::{id_type, subscript};
use crate::source::{FileId, Part, Position};

subscript!(LocationId for DebugLocation);
id_type!(SubprogramId for Subprogram);
id_type!(VariableId for Variable);
id_type!(SourceTypeId for SourceType);
id_type!(LexicalScopeId for LexicalScope);

#[derive(Clone, Debug, Default)]
pub(crate) struct DebugInfo {
    /// The reader has the IR before them and not the source, so messages name lines of the IR.
    pub cites_ir: bool,
    /// By file of the project; empty if the module is one text.
    pub project: Vec<Part>,
    pub files: Vec<DebugFile>,
    pub locations: Vec<DebugLocation>,
    pub scopes: Vec<LexicalScope>,
    pub subprograms: Vec<Subprogram>,
    pub variables: Vec<Variable>,
    pub types: Vec<SourceType>,
    pub globals: Vec<(GlobalId, VariableId)>,
    /// The labels of the source, each with the instruction that follows it.
    pub labels: Vec<(InstructionId, String)>,
    /// Where those labels stand.
    pub label_locations: Vec<(InstructionId, LocationId)>,
}

impl DebugInfo {
    pub fn file_of(&self, location: &DebugLocation) -> &DebugFile {
        &self.files[self.scopes[location.scope].file]
    }

    /// For a line in a file of the project that is IR, the file's name and the place in it.
    pub fn in_ir_file(&self, span: Span) -> Option<(&str, Position)> {
        let part = span.file.among(&self.project).filter(|part| part.is_ir())?;
        Some((&part.name, Position { file: span.file, line: span.line - part.lines_before, column: 0 }))
    }

    /// `None` unless it names a line in a file of the project.
    pub fn position(&self, location: &DebugLocation) -> Option<Position> {
        let file = self.file_of(location).own.filter(|_| location.line > 0)?;
        Some(Position { file, line: location.line, column: location.column })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct DebugFile {
    /// As the compiler wrote it.
    pub name: String,
    /// Which file of the project it is. Of a single text, only the file that it was compiled from is one.
    pub own: Option<FileId>,
}

#[derive(Clone, Debug)]
pub(crate) struct DebugLocation {
    /// 0 if the compiler names no line.
    pub line: u32,
    /// In bytes from 1; 0 if unknown.
    pub column: u32,
    pub scope: LexicalScopeId,
    pub inlined_at: Option<LocationId>,
    /// The number of its metadata node, if that has one.
    pub(super) node: Option<u32>,
}

#[derive(Clone, Debug)]
pub(crate) struct LexicalScope {
    /// `None` for a function's outermost scope.
    pub parent: Option<LexicalScopeId>,
    pub subprogram: SubprogramId,
    /// Into `DebugInfo::files`.
    pub file: usize,
    /// Its line and column. `None` if it is no block, and only goes on with its parent in another file.
    pub start: Option<(u32, u32)>,
    /// The number of its metadata node, if that has one.
    pub(super) node: Option<u32>,
}

#[derive(Clone, Debug)]
pub(crate) struct Subprogram {
    pub name: String,
    pub result: Option<SourceTypeId>,
}

/// A function with no body has no debug info, but a name such as `nondet_uint` tells whether its result is signed.
pub(crate) fn sign_in_name(name: &str) -> Option<bool> {
    const UNSIGNED: [&str; 13] =
        ["unsigned", "uint", "ulong", "ushort", "uchar", "size_t", "bool", "u8", "u16", "u32", "u64", "u128", "usize"];
    match UNSIGNED.iter().any(|word| name.contains(word)) {
        true => Some(false),
        false => ["_int", "_long", "_longlong", "_short"].iter().any(|word| name.ends_with(word)).then_some(true),
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub name: String,
    pub ty: Option<SourceTypeId>,
    /// `None` at file level.
    pub scope: Option<LexicalScopeId>,
    /// Counted from 1.
    pub argument: Option<u32>,
    /// Of a global: its place in `DebugInfo::files`, and its line.
    pub defined_at: Option<(usize, u32)>,
}

/// A debug intrinsic or record.
#[derive(Clone, Debug)]
pub(crate) struct DebugBinding {
    /// It takes effect just before this instruction.
    pub before: InstructionId,
    pub variable: VariableId,
    /// Of the variable as a whole.
    pub place: Place,
    /// If it speaks of only some of the variable's bits.
    pub fragment: Option<Fragment>,
    pub location: Option<LocationId>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Fragment {
    pub start: u64,
    pub bits: u64,
    /// The operand that holds those bits, and how many of its own lie below them.
    pub source: Option<(Operand, u32)>,
}

impl Fragment {
    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.start + other.bits && other.start < self.start + self.bits
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Place {
    /// The variable lives at this address.
    Address(Operand),
    Value(Operand),
    /// Optimised out, or given by an expression.
    Unknown,
}

#[derive(Clone, Debug)]
pub(crate) struct SourceType {
    /// Empty if it has none.
    pub name: String,
    pub bits: u64,
    /// It is the qualifier `const`.
    pub constant: bool,
    pub shape: Shape,
    /// The format, if its shape is `Float`.
    pub float: Option<FloatKind>,
}

#[derive(Clone, Debug)]
pub(crate) enum Shape {
    Signed,
    Unsigned,
    Character {
        signed: bool,
    },
    Boolean,
    Float,
    Pointer(Option<SourceTypeId>),
    /// A typedef, or (with no name) a qualifier.
    Alias(Option<SourceTypeId>),
    /// Outermost dimension first; `None` where the length is not constant.
    Array {
        element: SourceTypeId,
        lengths: Vec<Option<u64>>,
    },
    Record {
        union: bool,
        members: Vec<Member>,
    },
    Enumeration(Vec<(String, i128)>),
    Other,
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub name: String,
    pub ty: SourceTypeId,
    pub offset_bits: u64,
    /// The width of a bit-field.
    pub field_bits: Option<u64>,
}
