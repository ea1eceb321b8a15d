//! What the language reference tells apart, but a run does not. In a pair in IR that may be all that differs, so it
//! becomes `unknown`.

use super::Pair;
use super::linker::{Edit, Linker};
use super::uses::definition;
use crate::ir::{CastOp, FunctionId, Instruction, InstructionId, Module, Operand, Operation, Type, TypeId, Types};

/// Of the calls that have a model, those whose effect no result shows.
const STREAM_FUNCTIONS: &str = "printf fprintf scanf fscanf __isoc99_scanf putchar putc fputc puts fputs perror fwrite fflush getchar fgetc getc fgets gets fopen fclose fread open close read write sleep usleep";

/// A load or store. Equal places are the same bytes, in one function or in both.
struct Access {
    /// No function for a parameter of the pair or a constant.
    base: (Option<FunctionId>, Operand),
    /// `None` if one is not constant.
    indices: Option<Vec<u64>>,
    ty: TypeId,
}

impl Linker<'_> {
    pub(super) fn refuse_niceties(&mut self, pair: &Pair) {
        let module = self.module;
        let accesses = Vec::from_iter(module.instructions.iter().filter_map(|it| Access::of(module, pair, it)));
        for (id, instruction) in (0..).map(InstructionId).zip(&module.instructions) {
            let (access, types) = (Access::of(module, pair, instruction), &module.types);
            let callee = module.callee_name(&instruction.operation);
            let construct = match (&instruction.operation, access) {
                _ if instruction.atomic.is_some() => "an atomic operation",
                (Operation::Cast { op: CastOp::IntToPtr, .. }, _) => "`inttoptr`",
                _ if STREAM_FUNCTIONS.split(' ').any(|it| it == callee) => "input or output",
                (Operation::Store { .. }, Some(access)) if has_padding(types, access.ty) => "a store of padding",
                (_, Some(access)) if accesses.iter().any(|other| access.is_pun_on(other, types)) => {
                    "memory that is used under two types, of which one is a pointer or ends inside a byte"
                }
                _ => continue,
            };
            let construct = format!("{construct}, inside a function that is compared");
            self.edit(
                id,
                Edit::Replace(Operation::Unsupported {
                    construct,
                    operands: instruction.operation.operands().into_vec(),
                }),
            );
        }
    }
}

impl Access {
    fn of(module: &Module, pair: &Pair, instruction: &Instruction) -> Option<Self> {
        let (function, mut indices) = (instruction.function, Some(Vec::new()));
        let (mut base, ty) = match instruction.operation {
            Operation::Load { pointer, .. } => (pointer, instruction.ty),
            Operation::Store { pointer, value, .. } => (pointer, module.type_of(function, value)),
            _ => return None,
        };
        while let Some(operation) = definition(module, function, base) {
            match operation {
                Operation::GetElementPtr { base: from, indices: steps, .. } => {
                    let steps: Option<Vec<u64>> = steps.iter().map(|&it| module.integer_literal(it)).collect();
                    indices = indices
                        .zip(steps)
                        .map(|(later, steps)| steps.into_iter().filter(|&it| it != 0).chain(later).collect());
                    base = *from;
                }
                &Operation::Cast { op: CastOp::Bitcast, value, .. } => base = value,
                _ => break,
            }
        }
        let is_shared = match base {
            Operand::Register(register) => {
                [pair.first, pair.second].contains(&function)
                    && register.index() < module.functions[function].parameters.len()
            }
            Operand::Constant(_) => true,
        };
        Some(Self { base: ((!is_shared).then_some(function), base), indices, ty })
    }

    fn is_pun_on(&self, other: &Self, types: &Types) -> bool {
        let is_delicate = |ty| types.holds_pointer(ty) || types.scalar_width(ty).is_some_and(|it| it % 8 != 0);
        let may_meet = self.indices.as_ref().zip(other.indices.as_ref()).is_none_or(|(ours, theirs)| ours == theirs);
        let both_hold_pointers = types.holds_pointer(self.ty) && types.holds_pointer(other.ty);
        self.base == other.base
            && may_meet
            && self.ty != other.ty
            && !both_hold_pointers
            && (is_delicate(self.ty) || is_delicate(other.ty))
    }
}

/// The parser limits how deeply types nest.
fn has_padding(types: &Types, ty: TypeId) -> bool {
    let count = match types[ty] {
        Type::Struct { .. } | Type::Array { .. } => types.member_count(ty).unwrap_or(0),
        _ => return false,
    };
    let members = || (0..count).map(|index| types.member(ty, index).0);
    members().map(|it| types.store_size(it)).sum::<u64>() < types.store_size(ty)
        || members().any(|it| has_padding(types, it))
}
