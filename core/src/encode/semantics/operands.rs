//! The values of registers and constants.

use super::compute::compute;
use super::fast_math::loosen;
use super::lanes::zero;
use super::objects::{function_object, global_object};
use super::poison::{require_defined, undefined};
use super::unwritten;
use crate::encode::path::{Execution, Flow};
use crate::encode::plan::Home;
use crate::encode::position::Position;
use crate::encode::value::{Scalar, Value, leaf_types};
use crate::ilr::{TermId, Word};
use crate::inputs::InputKey;
use crate::ir::{CastOp, ConstantId, ConstantKind, FastMath, Operand, Operation, RegisterId, TypeId};
use crate::memory::ObjectId;
use crate::options::{CheckKind, PoisonMode};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// By register, the values that are the same on every path through one call.
pub(super) type Registers = Vec<Option<Value>>;

pub(super) struct Operands {
    /// Of the current call.
    registers: Registers,
    /// By constant, the values that are the same at each use.
    constants: Vec<Option<Value>>,
    /// By the result of an allocation, the condition that it failed and the block.
    fallible: FxHashMap<TermId, (TermId, TermId)>,
}

impl Operands {
    pub fn new(start: &Position) -> Self {
        Self {
            registers: vec![None; start.function().registers.len()],
            constants: vec![None; start.task.module.constants.len()],
            fallible: FxHashMap::default(),
        }
    }

    pub fn replace_registers(&mut self, registers: Registers) -> Registers {
        std::mem::replace(&mut self.registers, registers)
    }

    /// Of one that is the same on every path through the call.
    pub fn in_frame(&self, register: RegisterId) -> Option<Value> {
        self.registers[register.index()].clone()
    }

    /// Gives the current instruction its result.
    pub fn define(&mut self, run: &mut Execution, value: Option<Value>) {
        let (here, instruction) = (&run.here, run.here.instruction());
        let Some(register) = instruction.result else { return };
        value.iter().for_each(|value| here.note_value(run.build, value));
        if let (Some(Value::One(scalar)), Some(_)) = (&value, &run.build.record)
            && !matches!(instruction.operation, Operation::Alloca { .. })
            && let Some(name) = here.plan.source_name(register)
        {
            run.build.name(scalar.term, || name.to_owned());
        }
        match here.plan.homes[register.index()] {
            Home::Frame => self.registers[register.index()] = value,
            Home::Slot(slot) | Home::Promoted(slot) => run.path.slots[slot] = value,
        }
    }

    pub fn register(&self, run: &Execution, register: RegisterId) -> Option<Value> {
        match run.here.plan.homes[register.index()] {
            Home::Frame => self.registers[register.index()].clone(),
            Home::Slot(slot) => run.path.slots[slot].clone(),
            Home::Promoted(_) => None,
        }
    }

    /// `position` is the operand's among those of the current instruction.
    pub fn operand(&mut self, run: &mut Execution, operand: Operand, position: usize) -> Flow<Value> {
        match operand {
            Operand::Register(register) => match self.register(run, register) {
                Some(value) => Ok(self.sharpen(run, value)),
                // An alloca with no object is named only by casts that lead to lifetime markers.
                None if run.here.analysis().scoped.contains_key(&register) => Ok(run.build.null().into()),
                None if run.here.analysis().promotable.contains(&register) => Ok(run.build.null().into()),
                None => run.unsupported("an operand that has no value"),
            },
            Operand::Constant(constant) => match &self.constants[constant.index()] {
                Some(value) => Ok(value.clone()),
                None => {
                    let mut leaves = Vec::new();
                    let is_stable = self.constant(run, constant, constant, position as u32, &mut leaves)?;
                    let value: Value = leaves.into_iter().collect();
                    self.constants[constant.index()] = is_stable.then(|| value.clone());
                    Ok(value)
                }
            },
        }
    }

    pub fn scalar(&mut self, run: &mut Execution, operand: Operand, position: usize) -> Flow<Scalar> {
        Ok(self.operand(run, operand, position)?[0])
    }

    /// A scalar whose use is undefined if it is poison.
    pub fn defined(&mut self, run: &mut Execution, operand: Operand, position: usize) -> Flow<TermId> {
        let scalar = self.scalar(run, operand, position)?;
        require_defined(run, &[scalar])?;
        Ok(scalar.term)
    }

    /// The value of an operation that only makes one.
    pub fn evaluate(&mut self, run: &mut Execution, operation: &Operation, ty: TypeId) -> Flow<Value> {
        if let Operation::Unsupported { construct, .. } = operation {
            return run.unsupported(construct);
        }
        let operands = operation.operands();
        let instruction = run.here.instruction();
        let is_instruction = std::ptr::eq(operation, &instruction.operation);
        let flags = if is_instruction { instruction.fast_math } else { FastMath::default() };
        // The flags of a `select` say nothing of the arm that is not taken.
        let of_operands = if matches!(operation, Operation::Select { .. }) { FastMath::default() } else { flags };
        let values = operands.iter().enumerate().map(|(position, &operand)| {
            let value = self.operand(run, operand, position)?;
            loosen(run, of_operands, run.here.type_of(operand), value, position + 1)
        });
        let values: SmallVec<[Value; 3]> = values.collect::<Flow<_>>()?;
        let from = operands.first().map_or(ty, |&operand| run.here.type_of(operand));
        let follows_writes = is_instruction && run.task.is_on(CheckKind::Uninitialised);
        if follows_writes {
            unwritten::check_operands(run, &values)?;
        }
        let result = compute(run, operation, &values, from, ty)?;
        let result = if follows_writes { unwritten::pass_on(run, &values, result) } else { result };
        loosen(run, flags, ty, result, 0)
    }

    /// The result of an allocation is this block unless it `fails`.
    pub fn note_fallible(&mut self, result: TermId, fails: TermId, block: TermId) {
        self.fallible.insert(result, (fails, block));
    }

    /// Past a test for null, the result of an allocation is its block. That keeps what is built from it constant.
    fn sharpen(&self, run: &mut Execution, value: Value) -> Value {
        if let (Value::One(scalar), false) = (&value, self.fallible.is_empty())
            && run.build.width(scalar.term) == 0
            && let Some(&(fails, block)) = self.fallible.get(&run.build.normal(scalar.term))
            && run.decide(fails) == Some(false)
        {
            return Value::One(Scalar { term: block, ..*scalar });
        }
        value
    }

    /// Appends the leaves of a part of `whole`, and says whether they are the same at each use. The parser limits how
    /// deeply constants nest.
    fn constant(
        &mut self,
        run: &mut Execution,
        id: ConstantId,
        whole: ConstantId,
        position: u32,
        leaves: &mut Vec<Scalar>,
    ) -> Flow<bool> {
        let module = run.task.module;
        let ty = module.constants[id].ty;
        if let Some(part) = module.types.unsupported_part(ty) {
            return run.unsupported(format!("a value of type `{}`", module.types.spell(part)));
        }
        let mut is_stable = true;
        match &module.constants[id].kind {
            ConstantKind::Bits(bits) => {
                leaves.push(run.build.constant(Word::new(run.task.width(ty), bits.clone())).into())
            }
            ConstantKind::Zero => leaves.extend(zero(run, ty).iter()),
            ConstantKind::Bytes(bytes) => {
                leaves.extend(bytes.iter().map(|&byte| Scalar::from(run.build.number(8, byte.into()))))
            }
            ConstantKind::Aggregate(members) => {
                for &member in members {
                    is_stable &= self.constant(run, member, whole, position, leaves)?;
                }
            }
            kind @ (ConstantKind::Undef | ConstantKind::Poison) => {
                is_stable = false;
                run.sensitivity().poison = true;
                let is_poison = match kind {
                    ConstantKind::Poison => poison_counts(run, whole),
                    _ => {
                        run.task.program.poison == PoisonMode::Deferred
                            && run.here.analysis().lasting_undefs.contains(&(run.here.at, position as usize))
                    }
                };
                for ty in leaf_types(&module.types, ty) {
                    let key = InputKey::Undef { site: run.here.site(), operand: position, leaf: leaves.len() as u32 };
                    leaves.push(undefined(run, key, ty, is_poison)?);
                }
            }
            &ConstantKind::Global(id) => {
                let global = &module.globals[id];
                let own = run.company().and_then(|it| it.own_globals.iter().find(|own| own.0 == id).map(|own| own.1));
                is_stable = !(global.thread_local && run.task.program.has_threads);
                leaves.push(symbol(
                    run,
                    own.unwrap_or(global_object(run.task, id)),
                    global.linkage.may_be_null(),
                    &global.name,
                )?);
            }
            &ConstantKind::Function(id) => {
                let function = &module.functions[id];
                leaves.push(symbol(run, function_object(id), function.linkage.may_be_null(), &function.name)?);
            }
            &ConstantKind::BlockAddress(function, block) => {
                let offset = run.build.offset(u64::from(block.0) + 1);
                leaves.push(run.build.pointer(function_object(function), offset).into());
            }
            ConstantKind::Expression(operation) => {
                leaves.extend(self.evaluate(run, operation, ty)?.iter());
                let is_cached =
                    |operand| matches!(operand, Operand::Constant(id) if self.constants[id.index()].is_some());
                // Arithmetic may need checks, and what an address finds depends on the objects made so far.
                is_stable = matches!(
                    **operation,
                    Operation::GetElementPtr { .. } | Operation::Cast { op: CastOp::PtrToInt, .. }
                ) && operation.operands().into_iter().all(is_cached)
                    && !run.task.is_on(CheckKind::PointerArithmetic);
            }
            ConstantKind::Unsupported(construct) => return run.unsupported(construct),
        }
        Ok(is_stable)
    }
}

fn symbol(run: &mut Execution, object: ObjectId, is_weak: bool, name: &str) -> Flow<Scalar> {
    match is_weak {
        true => run.unsupported(format!("the address of the weak symbol `{name}`")),
        false => Ok(run.build.start_of(object).into()),
    }
}

/// Whether `poison` in this operand of the current instruction is poison, and not just arbitrary.
fn poison_counts(run: &Execution, operand: ConstantId) -> bool {
    let is_scalar = run.task.module.types.member_count(run.task.module.constants[operand].ty).is_none();
    match run.here.instruction().operation {
        _ if run.task.program.poison == PoisonMode::Deferred => true,
        Operation::Phi(_) | Operation::Freeze(_) => false,
        Operation::InsertValue { .. } | Operation::InsertElement { .. } | Operation::ShuffleVector { .. } => is_scalar,
        _ => true,
    }
}
