//! The meaning of operands, and of the instructions that only make a value.

mod constants;
mod float_faults;
mod intrinsics;
mod operations;
mod pointer_arithmetic;

use super::here::Here;
use super::judge::Judge;
use super::memory::Memory;
use super::mishaps::Mishaps;
use super::outcome::{Flow, unsupported};
use super::reads::Reads;
use super::validity::StraySubscript;
use super::value::{Provenance, Scalar, Value};
use crate::inputs::InputKey;
use crate::ir::{Module, Operand, TypeId};
use crate::options::CheckKind;

/// By constant, the values that are the same at each use.
pub(super) struct Constants(Vec<Option<Value>>);

impl Constants {
    pub fn new(module: &Module) -> Self {
        Self(vec![None; module.constants.len()])
    }
}

/// Works out values for the current instruction. It may read inputs, but can change neither a register nor memory.
pub(super) struct Evaluator<'m, 'i> {
    here: Here<'m>,
    memory: &'m Memory,
    constants: &'m mut Constants,
    reads: &'m mut Reads<'i>,
    mishaps: &'m mut Mishaps,
}

/// Builds a value lane by lane.
fn lanes(count: usize, mut lane: impl FnMut(usize) -> Flow<Scalar>) -> Flow<Value> {
    if count == 1 { Ok(lane(0)?.into_value()) } else { (0..count).map(lane).collect() }
}

impl<'m, 'i> Evaluator<'m, 'i> {
    pub fn new(
        here: Here<'m>,
        memory: &'m Memory,
        constants: &'m mut Constants,
        reads: &'m mut Reads<'i>,
        mishaps: &'m mut Mishaps,
    ) -> Self {
        Self { here, memory, constants, reads, mishaps }
    }

    fn judge(&self) -> Judge<'m> {
        Judge { here: self.here }
    }

    /// `position` is the operand's among those of the current instruction.
    #[inline]
    pub fn operand(&mut self, operand: Operand, position: usize) -> Flow<Value> {
        let known = match operand {
            Operand::Register(register) => &self.here.frame().registers[register.index()],
            Operand::Constant(constant) => match &self.constants.0[constant.index()] {
                Some(known) => known,
                None => return self.constant(constant, position as u32),
            },
        };
        Ok(if let [scalar] = &known[..] { scalar.clone().into_value() } else { known.clone() })
    }

    #[inline]
    pub fn scalar(&mut self, operand: Operand, position: usize) -> Flow<Scalar> {
        self.operand(operand, position)?.pop().map_or_else(|| unsupported("an operand that has no value"), Ok)
    }

    /// Fails if it is poison. `role` is as for `Judge::require_defined`.
    pub fn defined(&mut self, operand: Operand, position: usize, role: &str) -> Flow<Scalar> {
        let scalar = self.scalar(operand, position)?;
        self.judge().require_defined(std::slice::from_ref(&scalar), role)?;
        Ok(scalar)
    }

    /// An index of the current instruction that is outside its array.
    pub fn stray_subscript(&mut self) -> Flow<Option<StraySubscript>> {
        let subscripts = self.here.analysis().subscripts.get(&self.here.frame().at);
        for subscript in subscripts.into_iter().flatten() {
            let width = self.here.code.width(self.here.type_of(subscript.index));
            let index = self.scalar(subscript.index, 0)?.bits.read(width, true);
            if index.is_negative() || index >= subscript.length.into() {
                return Ok(Some(StraySubscript { index, length: subscript.length }));
            }
        }
        Ok(None)
    }

    /// A scalar that is poison if it is `faulty` and the check is on, and otherwise an input.
    fn arbitrary(&mut self, key: InputKey, ty: TypeId, faulty: bool, kind: CheckKind, detail: &str) -> Flow<Scalar> {
        let is_fatal = faulty && self.judge().is_on(kind) && !self.here.code.options.goes_on();
        let mut scalar = if is_fatal {
            self.here.code.zero(ty)?.remove(0)
        } else {
            self.reads.input(self.here, key, ty, Provenance::Nowhere)
        };
        if faulty {
            self.judge().spoil(&mut scalar, kind, || detail.into())?;
        }
        Ok(scalar)
    }
}
