//! The values of registers and constants.

use super::plan::Home;
use super::value::{Scalar, Value, leaf_types};
use super::{Encoder, Flow};
use crate::ilr::{TermId, Word};
use crate::inputs::InputKey;
use crate::ir::{CastOp, ConstantId, ConstantKind, Operand, Operation, RegisterId, Type, TypeId};
use crate::memory::ObjectId;
use crate::options::{CheckKind, PoisonMode};

impl Encoder<'_> {
    pub fn type_of(&self, operand: Operand) -> TypeId {
        self.module.type_of(self.frame.function, operand)
    }

    /// Of a scalar, or of a vector's lanes.
    pub fn width(&self, ty: TypeId) -> u32 {
        let types = &self.module.types;
        types.scalar_width(types.lane(ty)).expect("only scalars and vectors of them have lanes")
    }

    pub fn register(&self, register: RegisterId) -> Option<Value> {
        match self.frame.plan.homes[register.index()] {
            Home::Frame => self.frame.registers[register.index()].clone(),
            Home::Slot(slot) => self.path.slots[slot].clone(),
            Home::Promoted(_) => None,
        }
    }

    /// `position` is the operand's among those of the current instruction.
    pub fn operand(&mut self, operand: Operand, position: usize) -> Flow<Value> {
        match operand {
            Operand::Register(register) => match self.register(register) {
                Some(value) => Ok(self.sharpen(value)),
                // An alloca with no object is named only by casts that lead to lifetime markers.
                None if self.analysis().scoped.contains_key(&register) => Ok(self.null().into()),
                None if self.analysis().promotable.contains(&register) => Ok(self.null().into()),
                None => self.unsupported("an operand that has no value"),
            },
            Operand::Constant(constant) => match &self.constants[constant.index()] {
                Some(value) => Ok(value.clone()),
                None => {
                    let mut leaves = Vec::new();
                    let is_stable = self.constant(constant, constant, position as u32, &mut leaves)?;
                    let value: Value = leaves.into_iter().collect();
                    self.constants[constant.index()] = is_stable.then(|| value.clone());
                    Ok(value)
                }
            },
        }
    }

    pub fn scalar(&mut self, operand: Operand, position: usize) -> Flow<Scalar> {
        Ok(self.operand(operand, position)?[0])
    }

    /// A scalar whose use is undefined if it is poison.
    pub fn defined(&mut self, operand: Operand, position: usize) -> Flow<TermId> {
        let scalar = self.scalar(operand, position)?;
        self.require_defined(&[scalar])?;
        Ok(scalar.term)
    }

    pub fn zero(&mut self, ty: TypeId) -> Value {
        let types = &self.module.types;
        let zero = |ty| if types[ty] == Type::Pointer { self.null() } else { self.build.number(self.width(ty), 0) };
        leaf_types(types, ty).into_iter().map(zero).map(Scalar::from).collect()
    }

    /// Appends the leaves of a part of `whole`, and says whether they are the same at each use. The parser limits how
    /// deeply constants nest.
    fn constant(&mut self, id: ConstantId, whole: ConstantId, position: u32, leaves: &mut Vec<Scalar>) -> Flow<bool> {
        let module = self.module;
        let ty = module.constants[id].ty;
        if let Some(part) = module.types.unsupported_part(ty) {
            return self.unsupported(format!("a value of type `{}`", module.types.spell(part)));
        }
        let mut is_stable = true;
        match &module.constants[id].kind {
            ConstantKind::Bits(bits) => {
                leaves.push(self.build.constant(Word::new(self.width(ty), bits.clone())).into())
            }
            ConstantKind::Zero => leaves.extend(self.zero(ty).iter()),
            ConstantKind::Bytes(bytes) => {
                leaves.extend(bytes.iter().map(|&byte| Scalar::from(self.build.number(8, byte.into()))))
            }
            ConstantKind::Aggregate(members) => {
                for &member in members {
                    is_stable &= self.constant(member, whole, position, leaves)?;
                }
            }
            kind @ (ConstantKind::Undef | ConstantKind::Poison) => {
                is_stable = false;
                self.sensitivity.poison = true;
                let is_poison = match kind {
                    ConstantKind::Poison => self.poison_counts(whole),
                    _ => {
                        self.program.poison == PoisonMode::Deferred
                            && self.analysis().lasting_undefs.contains(&(self.frame.at, position as usize))
                    }
                };
                for ty in leaf_types(&module.types, ty) {
                    let key = InputKey::Undef { site: self.site(), operand: position, leaf: leaves.len() as u32 };
                    leaves.push(self.undefined(key, ty, is_poison)?);
                }
            }
            &ConstantKind::Global(id) => {
                let global = &module.globals[id];
                leaves.push(self.symbol(self.global_object(id), global.weak_external, &global.name)?);
            }
            &ConstantKind::Function(id) => {
                let function = &module.functions[id];
                leaves.push(self.symbol(self.function_object(id), function.weak_external, &function.name)?);
            }
            &ConstantKind::BlockAddress(function, block) => {
                let offset = self.offset(u64::from(block.0) + 1);
                leaves.push(self.build.pointer(self.function_object(function), offset).into());
            }
            ConstantKind::Expression(operation) => {
                leaves.extend(self.compute(operation, ty)?.iter());
                let is_cached =
                    |operand| matches!(operand, Operand::Constant(id) if self.constants[id.index()].is_some());
                // Arithmetic may need checks, and what an address finds depends on the objects made so far.
                is_stable = matches!(
                    **operation,
                    Operation::GetElementPtr { .. } | Operation::Cast { op: CastOp::PtrToInt, .. }
                ) && operation.operands().into_iter().all(is_cached);
            }
            ConstantKind::Unsupported(construct) => return self.unsupported(construct),
        }
        Ok(is_stable)
    }

    /// An `undef`, or a `poison` if `is_poison`.
    pub fn undefined(&mut self, key: InputKey, ty: TypeId, is_poison: bool) -> Flow<Scalar> {
        if !is_poison {
            return Ok(self.input(key, ty, ObjectId::NOWHERE, "undef"));
        }
        let zero = self.zero(ty)[0];
        self.unless(TermId::TRUE, CheckKind::Poison, key, ty, zero)
    }

    fn symbol(&mut self, object: ObjectId, is_weak: bool, name: &str) -> Flow<Scalar> {
        match is_weak {
            true => self.unsupported(format!("the address of the weak symbol `{name}`")),
            false => Ok(self.start_of(object).into()),
        }
    }

    /// Whether `poison` in this operand of the current instruction is poison, and not just arbitrary.
    fn poison_counts(&self, operand: ConstantId) -> bool {
        let is_scalar = self.module.types.member_count(self.module.constants[operand].ty).is_none();
        match self.instruction().operation {
            _ if self.program.poison == PoisonMode::Deferred => true,
            Operation::Phi(_) | Operation::Freeze(_) => false,
            Operation::InsertValue { .. } | Operation::InsertElement { .. } | Operation::ShuffleVector { .. } => {
                is_scalar
            }
            _ => true,
        }
    }
}
