//! The module: globals, functions, blocks and constants.

use super::{Attributes, BlockId, ConstantId, FunctionId, GlobalId, Phrase, Pledges, RegisterId, Span, Wording};
use super::{DebugBinding, DebugInfo, Instruction, InstructionId, Operand, Operation, SubprogramId, TypeId, Types};
use crate::id::subscript;
use num_bigint::BigUint;
use std::ops::Range;

subscript!(GlobalId for Global);
subscript!(FunctionId for Function);
subscript!(ConstantId for Constant);
subscript!(BlockId for Block);
subscript!(RegisterId for Register);

#[derive(Clone, Debug, Default)]
pub(crate) struct Module {
    pub types: Types,
    pub triple: String,
    /// The text of `llvm.ident`.
    pub compiler: Option<String>,
    /// Whether the text has what only an optimiser writes: `local_unnamed_addr`, a `tail` call, an inferred attribute.
    pub optimiser_marks: bool,
    /// Whether a function is compiled for a processor with x86's fused multiply-add.
    pub has_fma: bool,
    pub constants: Vec<Constant>,
    /// Aliases are resolved wherever they are used, and do not appear.
    pub globals: Vec<Global>,
    pub functions: Vec<Function>,
    /// The other names of functions.
    pub aliases: Vec<(String, FunctionId)>,
    /// Of all functions. Debug intrinsics are not among them: see `Function::bindings`.
    pub instructions: Vec<Instruction>,
    pub debug: DebugInfo,
    /// Only from `parse_to_edit`. Nothing but the builder may change a module that has one.
    pub(super) wording: Option<Wording>,
}

impl Module {
    pub fn is_from_clang_14(&self) -> bool {
        self.compiler.as_ref().is_some_and(|name| name.contains("version 14."))
    }

    /// Whether what is added must say what its pointers point to, for the compiler to read it back.
    pub(super) fn has_typed_pointers(&self) -> bool {
        self.wording.is_some() && self.is_from_clang_14()
    }

    pub fn function_named(&self, name: &str) -> Option<FunctionId> {
        self.functions.iter().position(|function| function.name == name).map(FunctionId::new)
    }

    pub fn type_of(&self, function: FunctionId, operand: Operand) -> TypeId {
        match operand {
            Operand::Register(register) => self.functions[function].registers[register].ty,
            Operand::Constant(constant) => self.constants[constant].ty,
        }
    }

    /// The bits of a constant that is written out, if they fit 64. Those of null are 0.
    pub fn literal(&self, operand: Operand) -> Option<u64> {
        let Operand::Constant(constant) = operand else { return None };
        match &self.constants[constant].kind {
            ConstantKind::Zero => Some(0),
            ConstantKind::Bits(bits) => bits.try_into().ok(),
            _ => None,
        }
    }

    pub fn integer_literal(&self, operand: Operand) -> Option<u64> {
        let Operand::Constant(constant) = operand else { return None };
        self.literal(operand).filter(|_| matches!(self.types[self.constants[constant].ty], super::Type::Int(_)))
    }

    /// Empty unless the operation calls a function outright.
    pub fn callee_name(&self, operation: &Operation) -> &str {
        let Operation::Call(call) = operation else { return "" };
        self.direct_callee(call.callee).map_or("", |callee| &self.functions[callee].name)
    }

    /// The function that an operand names outright.
    pub fn direct_callee(&self, callee: Operand) -> Option<FunctionId> {
        match callee {
            Operand::Constant(constant) => match self.constants[constant].kind {
                ConstantKind::Function(function) => Some(function),
                _ => None,
            },
            Operand::Register(_) => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Constant {
    pub ty: TypeId,
    pub kind: ConstantKind,
}

#[derive(Clone, Debug)]
pub(crate) enum ConstantKind {
    /// An integer in two's complement, or a float's bit pattern in its own format.
    Bits(BigUint),
    /// `null` and `zeroinitializer`.
    Zero,
    Undef,
    Poison,
    Global(GlobalId),
    Function(FunctionId),
    BlockAddress(FunctionId, BlockId),
    /// A struct, array or vector, `splat` included.
    Aggregate(Vec<ConstantId>),
    /// `c"..."`.
    Bytes(Vec<u8>),
    /// All operands are constants. A bitcast between pointers is replaced by its operand.
    Expression(Box<Operation>),
    /// Names the construct, as in "inline assembly".
    Unsupported(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Linkage {
    #[default]
    External,
    Private,
    Internal,
    AvailableExternally,
    Linkonce,
    LinkonceOdr,
    Weak,
    WeakOdr,
    Common,
    Appending,
    ExternWeak,
}

impl Linkage {
    /// Of the symbol's address.
    pub fn may_be_null(self) -> bool {
        self == Self::ExternWeak
    }

    /// Other files cannot link to it, as to a `static` function.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Private | Self::Internal)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Global {
    pub name: String,
    /// Of the contents.
    pub ty: TypeId,
    /// `None` for an external variable.
    pub initialiser: Option<ConstantId>,
    pub constant: bool,
    pub linkage: Linkage,
    pub thread_local: bool,
    pub alignment: u64,
    pub library: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub name: String,
    pub result: TypeId,
    pub result_attributes: Attributes,
    /// Parameter `i` is register `i`, in a declaration too.
    pub parameters: Vec<Attributes>,
    pub variadic: bool,
    pub registers: Vec<Register>,
    /// Empty in a declaration.
    pub blocks: Vec<Block>,
    /// Every label that a terminator names: the block it is in, the block it names, and where.
    pub edges: Vec<(BlockId, BlockId, Span)>,
    /// In program order.
    pub bindings: Vec<DebugBinding>,
    /// With a wording, the words of each debug intrinsic or record, and the instruction that follows it.
    pub(super) debug_records: Vec<(InstructionId, Phrase)>,
    pub optnone: bool,
    pub noreturn: bool,
    pub pledges: Pledges,
    /// An optimiser must keep calls to it apart, and so each keeps its line.
    pub nomerge: bool,
    pub linkage: Linkage,
    /// One of our models, not the user's code.
    pub library: bool,
    pub subprogram: Option<SubprogramId>,
    pub span: Span,
}

impl Function {
    /// A declaration with no parameters.
    pub(super) fn blank(name: &str, result: TypeId, span: Span) -> Self {
        Self {
            name: name.into(),
            result,
            result_attributes: Attributes::default(),
            parameters: Vec::new(),
            variadic: false,
            registers: Vec::new(),
            blocks: Vec::new(),
            edges: Vec::new(),
            bindings: Vec::new(),
            debug_records: Vec::new(),
            optnone: false,
            noreturn: false,
            pledges: Vec::new(),
            nomerge: false,
            linkage: Linkage::External,
            library: false,
            subprogram: None,
            span,
        }
    }

    pub fn has_body(&self) -> bool {
        !self.blocks.is_empty()
    }

    pub fn instructions(&self) -> impl Iterator<Item = InstructionId> + '_ {
        self.blocks.iter().flat_map(Block::instructions)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Register {
    /// Without the `%`.
    pub name: String,
    pub ty: TypeId,
    /// `None` for a parameter, and once the builder has removed the instruction.
    pub definition: Option<InstructionId>,
}

#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub name: String,
    /// Of `Module::instructions`: phis first, the terminator last.
    pub range: Range<u32>,
}

impl Block {
    pub fn instructions(&self) -> impl DoubleEndedIterator<Item = InstructionId> + use<> {
        self.range.clone().map(InstructionId)
    }

    pub fn terminator(&self) -> InstructionId {
        InstructionId(self.range.end - 1)
    }
}
