//! Whether a call has the operands that its builtin describes, so that the encoder and the replay need not look.

use super::{Annotation, Builtin, FloatIntrinsic, IntegerIntrinsic, ObjectQuery, ProofCall, WitnessCall};
use crate::ir::{Call, FloatKind, FunctionId, Module, Type, TypeId, Types};
use smallvec::SmallVec;

impl Builtin {
    /// `result` is the type of the call, made in `caller`.
    pub fn accepts(&self, module: &Module, caller: FunctionId, call: &Call, result: TypeId) -> bool {
        use Type::{Float, Int, Pointer};
        let types = &module.types;
        let ids: SmallVec<[TypeId; 4]> =
            call.arguments.iter().map(|&(value, _)| module.type_of(caller, value)).collect();
        let kinds: SmallVec<[&Type; 4]> = ids.iter().map(|&id| &types[id]).collect();
        let literal_at =
            |position: usize| call.arguments.get(position).and_then(|&(value, _)| module.integer_literal(value));
        let gives_pointer = types[result] == Pointer;
        if matches!(types[result], Type::Unsupported(_)) {
            return matches!(self, Self::Unsupported(_));
        }
        match self {
            Self::Input { .. } | Self::Argument(_) | Self::Sanitizer(_) => true,
            Self::Abort | Self::Stop | Self::Finish | Self::Unsupported(_) | Self::Nothing | Self::Typed => true,
            Self::Mishap(_) => types[result] == Int(1),
            Self::MakeSymbolic => matches!(kinds[..], [Pointer, Int(_)] | [Pointer, Int(_), Pointer]),
            Self::Assume => matches!(kinds[..], [Int(_) | Float(_) | Pointer, ..]),
            Self::Assert => matches!(kinds[..], [Int(_) | Float(_) | Pointer] | [Int(_) | Float(_) | Pointer, Pointer]),
            Self::Fail(_) => matches!(kinds[..], [] | [Pointer, ..]),
            Self::Witness(WitnessCall::Assume) => matches!(kinds[..], [Int(1)]),
            Self::Witness(WitnessCall::Focus) => matches!(kinds[..], [Int(32), Int(1)]),
            Self::Witness(WitnessCall::Forget) => kinds[..] == [&Pointer, &Int(types.pointer_width()), &Int(1)],
            Self::Identity => ids.first() == Some(&result),
            Self::Allocate => {
                matches!(kinds[..], [Int(_), Int(_)] | [Int(_), Int(_), Pointer])
                    && gives_pointer
                    && literal_at(1).is_some_and(u64::is_power_of_two)
            }
            Self::Free => matches!(kinds[..], [Pointer, ..]),
            Self::BlockSize => matches!(kinds[..], [Pointer]) && types[result] == Int(types.pointer_width()),
            Self::AddressBits => kinds[..] == [&Pointer, &types[result]] && types[result] == Int(types.pointer_width()),
            Self::InputPointers => matches!(kinds[..], [Pointer, Int(_)]),
            Self::InputPointer => kinds[..] == [&Int(types.pointer_width())] && gives_pointer,
            Self::Copy { .. } => matches!(kinds[..], [Pointer, Pointer, Int(_), ..]),
            Self::Set => matches!(kinds[..], [Pointer, Int(8), Int(_), ..]),
            Self::LifetimeStart | Self::LifetimeEnd => matches!(kinds[..], [Pointer] | [Int(_), Pointer]),
            Self::InvariantStart => matches!(kinds[..], [Int(64), Pointer]),
            Self::InvariantEnd => matches!(kinds[..], [Pointer, Int(64), Pointer]),
            Self::StackSave | Self::VariadicArguments => kinds.is_empty() && gives_pointer,
            Self::Annotation(call) => call.accepts(types, &kinds, result),
            Self::Proof(call) => call.accepts(types, &kinds, result),
            Self::Object(query) => query.accepts(types, &kinds, result),
            // Only our own text calls these.
            Self::Pair(_) | Self::Estimate(_) | Self::Thread(_) => true,
            Self::StackRestore => matches!(kinds[..], [Pointer]),
            Self::Integer(intrinsic) => intrinsic.accepts(types, &ids, result, literal_at(1).is_some()),
            Self::Float(intrinsic) => intrinsic.accepts(types, &ids, result, literal_at(1).is_some()),
            Self::Reduce(_) => {
                matches!(kinds[..], [&Type::Vector { element, length: 1.. }] if element == result)
                    && matches!(types[result], Int(_))
            }
        }
    }
}

impl IntegerIntrinsic {
    fn accepts(self, types: &Types, operands: &[TypeId], result: TypeId, second_is_literal: bool) -> bool {
        let Some(&first) = operands.first() else { return false };
        let Type::Int(width) = types[types.lane(first)] else { return false };
        let uniform = |count: usize| operands.len() == count && operands.iter().all(|&operand| operand == first);
        match self {
            Self::WithOverflow { .. } => {
                uniform(2)
                    && matches!(&types[result], Type::Struct { fields, .. }
                        if matches!(fields[..], [value, flag] if value == first && lane_width(types, first, flag) == Some(1)))
            }
            Self::ThreeWay { .. } => uniform(2) && lane_width(types, first, result).is_some_and(|width| width >= 2),
            Self::Saturating { .. } | Self::SaturatingShift { .. } | Self::Min { .. } | Self::Max { .. } => {
                uniform(2) && result == first
            }
            Self::Abs | Self::LeadingZeros | Self::TrailingZeros => {
                matches!(*operands, [_, flag] if types[flag] == Type::Int(1)) && second_is_literal && result == first
            }
            Self::CountOnes | Self::BitReverse => uniform(1) && result == first,
            Self::ByteSwap => uniform(1) && result == first && width % 16 == 0,
            Self::FunnelLeft | Self::FunnelRight => uniform(3) && result == first,
        }
    }
}

impl FloatIntrinsic {
    fn accepts(self, types: &Types, operands: &[TypeId], result: TypeId, second_is_literal: bool) -> bool {
        let Some(&first) = operands.first() else { return false };
        let Type::Float(kind) = types[types.lane(first)] else { return false };
        let uniform = |count: usize| operands == &[result; 3][..count];
        match self {
            // A pair of doubles has two signs.
            Self::Abs => uniform(1) && kind != FloatKind::PpcFp128,
            Self::CopySign => uniform(2) && kind != FloatKind::PpcFp128,
            _ if kind.width() > 64 => false,
            Self::Sqrt | Self::Floor | Self::Ceil | Self::Trunc | Self::Round | Self::RoundEven => uniform(1),
            Self::Min | Self::Max => uniform(2),
            Self::MulAdd => uniform(3),
            // Rounding to a `float` first would round twice.
            Self::FusedMulAdd => uniform(3) && kind != FloatKind::BFloat,
            Self::IsClass => operands.len() == 2 && second_is_literal && lane_width(types, first, result) == Some(1),
            Self::SaturatingToInteger { .. } => operands.len() == 1 && lane_width(types, first, result).is_some(),
        }
    }
}

/// The width of the integers in `ty`, if it has as many lanes as `like`.
fn lane_width(types: &Types, like: TypeId, ty: TypeId) -> Option<u32> {
    match types[types.lane(ty)] {
        Type::Int(width) if types.member_count(like) == types.member_count(ty) => Some(width),
        _ => None,
    }
}

impl Annotation {
    fn accepts(self, types: &Types, operands: &[&Type], result: TypeId) -> bool {
        match self {
            Self::IsEntry => types[result] == Type::Int(1),
            Self::BeginAssigns => matches!(operands, [Type::Int(32)]),
            Self::Assigns => operands == [&Type::Pointer, &Type::Int(types.pointer_width())],
            Self::EndAssigns => true,
        }
    }
}

impl ProofCall {
    fn accepts(self, types: &Types, operands: &[&Type], result: TypeId) -> bool {
        use Type::{Int, Pointer};
        match self {
            Self::Loop => true,
            Self::Arrive | Self::Pass => matches!(operands, [Int(32), Int(32), ..]),
            Self::Forget | Self::Suppose => matches!(operands, [Int(32)]),
            Self::Claim => matches!(operands, [Int(1)]),
            Self::Decided => matches!(operands, [Int(1), Int(64)]),
            Self::Plain => operands == [&types[result]],
            Self::Peek => matches!(operands, [Pointer, Int(64), Int(1)]) && matches!(types[result], Int(_) | Pointer),
            Self::Offset | Self::Size => operands == [&Pointer] && types[result] == Int(types.pointer_width()),
            Self::Instance => types[result] == Int(64),
        }
    }
}

impl ObjectQuery {
    fn accepts(self, types: &Types, operands: &[&Type], result: TypeId) -> bool {
        let (size, truth) = (&Type::Int(types.pointer_width()), &Type::Int(1));
        let (second, answer) = match self {
            Self::Readable | Self::Writable => (Some(size), truth),
            Self::Same => (Some(&Type::Pointer), truth),
            Self::IsBlock => (None, truth),
            Self::Offset | Self::Size => (None, size),
        };
        operands.iter().copied().eq([&Type::Pointer].into_iter().chain(second)) && types[result] == *answer
    }
}
