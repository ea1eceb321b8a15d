//! Instructions and their operands.

use super::wording::{Gap, Phrase};
use super::{Atomic, BlockId, ConstantId, FloatKind, FunctionId, LocationId, RegisterId, Span, TypeId};
use crate::id::id_type;
use num_bigint::BigUint;
use smallvec::{SmallVec, smallvec};

id_type!(
    /// Unique in the module.
    InstructionId for Instruction
);

#[derive(Clone, Debug)]
pub(crate) struct Instruction {
    pub operation: Operation,
    /// Of the result; `Void` if there is none.
    pub ty: TypeId,
    /// Present whenever the type is not `Void`.
    pub result: Option<RegisterId>,
    pub function: FunctionId,
    pub block: BlockId,
    /// Marked `!nosanitize`: a sanitizer inserted it.
    pub instrumentation: bool,
    pub atomic: Option<Atomic>,
    pub fast_math: FastMath,
    /// Those of a call, with `tail`, and the kinds of metadata that are pledges, such as `!tbaa`.
    pub pledges: Pledges,
    /// In bytes, of an access to memory that states one.
    pub alignment: Option<u64>,
    pub location: Option<LocationId>,
    pub span: Span,
    /// What follows `%name =`, if the module has its wording. Empty if the parser made the instruction up.
    pub(super) phrase: Option<Box<Phrase>>,
}

impl Instruction {
    /// Those that it uses. Its words may name more than its operation does.
    pub(super) fn registers(&self) -> Vec<RegisterId> {
        let register = |operand| if let Operand::Register(register) = operand { Some(register) } else { None };
        match &self.phrase {
            Some(phrase) => phrase.registers().collect(),
            None => self.operation.operands().into_iter().filter_map(register).collect(),
        }
    }

    /// The blocks that it names, each with whether it is one that a phi lists.
    pub(super) fn visit_blocks(&mut self, visit: &mut dyn FnMut(&mut BlockId, bool)) {
        let is_phi = matches!(self.operation, Operation::Phi(_));
        self.operation.visit_blocks(&mut |block| visit(block, is_phi));
        for (_, gap) in self.phrase.iter_mut().flat_map(|phrase| &mut phrase.gaps) {
            match gap {
                Gap::Target(block) => visit(block, false),
                Gap::Source(block) => visit(block, true),
                _ => {}
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operand {
    Register(RegisterId),
    Constant(ConstantId),
}

/// The flags that can make a result poison.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Flags {
    /// On a `getelementptr`, `nusw`.
    pub nsw: bool,
    pub inbounds: bool,
    pub nuw: bool,
    pub exact: bool,
    pub disjoint: bool,
    /// On a `shl`, set by the linker: it is C's signed shift, for which a negative value counts as an overflow.
    pub nneg: bool,
    pub samesign: bool,
}

/// The fast-math flags that say what a value is. An instruction whose flags let it be rewritten cannot be checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct FastMath {
    pub nnan: bool,
    pub ninf: bool,
    pub nsz: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Operation {
    Binary {
        op: BinaryOp,
        flags: Flags,
        left: Operand,
        right: Operand,
    },
    FloatNegate {
        flags: Flags,
        value: Operand,
    },
    Compare {
        predicate: Predicate,
        flags: Flags,
        left: Operand,
        right: Operand,
    },
    FloatCompare {
        predicate: FloatPredicate,
        flags: Flags,
        left: Operand,
        right: Operand,
    },
    Cast {
        op: CastOp,
        flags: Flags,
        value: Operand,
    },
    Select {
        condition: Operand,
        then: Operand,
        otherwise: Operand,
    },
    Freeze(Operand),
    Phi(Vec<(Operand, BlockId)>),
    GetElementPtr {
        flags: Flags,
        element: TypeId,
        base: Operand,
        indices: Vec<Operand>,
    },
    Alloca {
        element: TypeId,
        count: Option<Operand>,
        alignment: u64,
    },
    /// `promises` holds metadata such as `!range` and `!noundef`. See also `Instruction::atomic`.
    Load {
        pointer: Operand,
        volatile: bool,
        promises: Option<Box<Attributes>>,
    },
    Store {
        value: Operand,
        pointer: Operand,
        volatile: bool,
    },
    ExtractValue {
        aggregate: Operand,
        path: Vec<u32>,
    },
    InsertValue {
        aggregate: Operand,
        value: Operand,
        path: Vec<u32>,
    },
    ExtractElement {
        vector: Operand,
        index: Operand,
    },
    InsertElement {
        vector: Operand,
        value: Operand,
        index: Operand,
    },
    /// A lane of the mask that is `None` is poison.
    ShuffleVector {
        left: Operand,
        right: Operand,
        mask: Vec<Option<u32>>,
    },
    /// An `invoke` is a call followed by a jump to its normal successor: nothing that is modelled unwinds.
    Call(Box<Call>),
    /// Cannot be checked, as in "landingpad", unless the linker has a model. As a terminator it has no successors.
    Unsupported {
        construct: String,
        operands: Vec<Operand>,
    },
    /// `fence`, and assembly with no text.
    Nothing,

    Return(Option<Operand>),
    Jump(BlockId),
    Branch {
        condition: Operand,
        then: BlockId,
        otherwise: BlockId,
    },
    Switch {
        value: Operand,
        default: BlockId,
        cases: Vec<(ConstantId, BlockId)>,
    },
    IndirectBranch {
        address: Operand,
        targets: Vec<BlockId>,
    },
    Unreachable,
}

#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub callee: Operand,
    pub arguments: Vec<(Operand, Attributes)>,
    pub result_attributes: Attributes,
}

/// Promises about what code does, such as `readonly` or `memory(none)`, as they were written.
pub(crate) type Pledges = Vec<String>;

/// What is promised about a parameter, a result or a loaded value, by attributes or by metadata.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Attributes {
    pub noundef: bool,
    pub nonnull: bool,
    pub noalias: bool,
    pub zeroext: bool,
    pub signext: bool,
    pub alignment: Option<u64>,
    pub dereferenceable: Option<u64>,
    pub dereferenceable_or_null: Option<u64>,
    /// `nofpclass`, as a mask of `llvm.is.fpclass`, and the type of the lanes.
    pub excluded_floats: Option<(u64, FloatKind)>,
    /// For a result, also the calling convention.
    pub pledges: Pledges,
    pub byval: Option<TypeId>,
    pub sret: Option<TypeId>,
    /// Half-open and possibly wrapping, in two's complement; the value lies in one of them. Empty if none is given.
    pub ranges: Vec<(BigUint, BigUint)>,
}

impl Attributes {
    /// `name` says whether the pointer may be null instead. Either way it is no poison.
    pub(super) fn make_dereferenceable(&mut self, name: &str, bytes: u64) {
        let field = if name.ends_with("null") { &mut self.dereferenceable_or_null } else { &mut self.dereferenceable };
        (*field, self.noundef) = (Some(bytes), true);
    }
}

impl Operation {
    /// In the order of the fields above (a call's callee first). An operand's position here keys its `undef`.
    pub fn operands(&self) -> SmallVec<[Operand; 3]> {
        use Operation::*;
        match self {
            Binary { left, right, .. }
            | Compare { left, right, .. }
            | FloatCompare { left, right, .. }
            | ShuffleVector { left, right, .. } => smallvec![*left, *right],
            FloatNegate { value, .. } | Cast { value, .. } | Freeze(value) | Switch { value, .. } => smallvec![*value],
            Select { condition, then, otherwise } => smallvec![*condition, *then, *otherwise],
            Phi(incoming) => incoming.iter().map(|&(value, _)| value).collect(),
            GetElementPtr { base, indices, .. } => std::iter::once(base).chain(indices).copied().collect(),
            Alloca { count: operand, .. } | Return(operand) => operand.iter().copied().collect(),
            Load { pointer, .. } | IndirectBranch { address: pointer, .. } => smallvec![*pointer],
            Store { value, pointer, .. } => smallvec![*value, *pointer],
            ExtractValue { aggregate, .. } => smallvec![*aggregate],
            InsertValue { aggregate, value, .. } => smallvec![*aggregate, *value],
            ExtractElement { vector, index } => smallvec![*vector, *index],
            InsertElement { vector, value, index } => smallvec![*vector, *value, *index],
            Call(call) => std::iter::once(call.callee).chain(call.arguments.iter().map(|&(value, _)| value)).collect(),
            Unsupported { operands, .. } => operands.iter().copied().collect(),
            Branch { condition, .. } => smallvec![*condition],
            Nothing | Jump(_) | Unreachable => smallvec![],
        }
    }

    /// In the same order.
    pub(super) fn operands_mut(&mut self) -> Vec<&mut Operand> {
        use Operation::*;
        match self {
            Binary { left, right, .. }
            | Compare { left, right, .. }
            | FloatCompare { left, right, .. }
            | ShuffleVector { left, right, .. } => vec![left, right],
            FloatNegate { value, .. } | Cast { value, .. } | Freeze(value) | Switch { value, .. } => vec![value],
            Select { condition, then, otherwise } => vec![condition, then, otherwise],
            Phi(incoming) => incoming.iter_mut().map(|(value, _)| value).collect(),
            GetElementPtr { base, indices, .. } => std::iter::once(base).chain(indices).collect(),
            Alloca { count: operand, .. } | Return(operand) => operand.iter_mut().collect(),
            Load { pointer, .. } | IndirectBranch { address: pointer, .. } => vec![pointer],
            Store { value, pointer, .. } => vec![value, pointer],
            ExtractValue { aggregate, .. } => vec![aggregate],
            InsertValue { aggregate, value, .. } => vec![aggregate, value],
            ExtractElement { vector, index } => vec![vector, index],
            InsertElement { vector, value, index } => vec![vector, value, index],
            Call(call) => {
                let crate::ir::Call { callee, arguments, .. } = &mut **call;
                std::iter::once(callee).chain(arguments.iter_mut().map(|(value, _)| value)).collect()
            }
            Unsupported { operands, .. } => operands.iter_mut().collect(),
            Branch { condition, .. } => vec![condition],
            Nothing | Jump(_) | Unreachable => Vec::new(),
        }
    }

    /// With repeats, a switch's default last.
    pub fn successors(&self) -> SmallVec<[BlockId; 2]> {
        match self {
            Self::Jump(target) => smallvec![*target],
            Self::Branch { then, otherwise, .. } => smallvec![*then, *otherwise],
            Self::Switch { default, cases, .. } => cases.iter().map(|&(_, target)| target).chain([*default]).collect(),
            Self::IndirectBranch { targets, .. } => targets.iter().copied().collect(),
            _ => smallvec![],
        }
    }

    /// Its successors, or the blocks that a phi lists.
    fn visit_blocks(&mut self, visit: &mut dyn FnMut(&mut BlockId)) {
        match self {
            Self::Phi(incoming) => incoming.iter_mut().for_each(|(_, block)| visit(block)),
            Self::Jump(target) => visit(target),
            Self::Branch { then, otherwise, .. } => [then, otherwise].into_iter().for_each(visit),
            Self::Switch { default, cases, .. } => cases.iter_mut().map(|(_, it)| it).chain([default]).for_each(visit),
            Self::IndirectBranch { targets, .. } => targets.iter_mut().for_each(visit),
            _ => {}
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum BinaryOp {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
    FAdd,
    FSub,
    FMul,
    FDiv,
    FRem,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Predicate {
    Eq,
    Ne,
    Ugt,
    Uge,
    Ult,
    Ule,
    Sgt,
    Sge,
    Slt,
    Sle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum FloatPredicate {
    False,
    Oeq,
    Ogt,
    Oge,
    Olt,
    Ole,
    One,
    Ord,
    Ueq,
    Ugt,
    Uge,
    Ult,
    Ule,
    Une,
    Uno,
    True,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum CastOp {
    Trunc,
    ZExt,
    SExt,
    FpTrunc,
    FpExt,
    FpToUi,
    FpToSi,
    UiToFp,
    SiToFp,
    #[strum(to_string = "ptrtoint", serialize = "ptrtoaddr")]
    PtrToInt,
    IntToPtr,
    Bitcast,
}
