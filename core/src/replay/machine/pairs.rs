//! Runs the two functions of a pair, one after the other, from the same arguments and memory.

use super::Machine;
use crate::inputs::{InputKey, PointerPart};
use crate::ir::{FunctionId, RegisterId, Type};
use crate::library::{Pair, PairCall};
use crate::options::CheckKind;
use crate::replay::contents::Cause;
use crate::replay::memory::Kind;
use crate::replay::outcome::{Flow, end, fail};
use crate::replay::pair::{Comparison, Expected, Turn};
use crate::replay::spelling::Speller;
use crate::replay::value::{Poison, Provenance, Scalar, Value};
use std::rc::Rc;

impl Machine<'_> {
    /// It may be poison, and need keep no promise.
    pub(super) fn pair_argument(&mut self, pair: &Pair, index: u32, callee: FunctionId) -> Flow<Value> {
        let ty = self.instruction().ty;
        let mut value = match self.code.module.types[ty] {
            Type::Pointer => self.pair_pointer(pair, index)?,
            _ => self.reads.input_result(self.state.here(&self.code), ty, Provenance::Outside)?,
        };
        self.reads.credit(&value, callee);
        let site = self.state.here(&self.code).site(self.reads.scopes());
        for (scalar, leaf) in value.iter_mut().zip(0..) {
            if self.reads.inputs().is_poison(InputKey::Result { site, leaf }, 1) {
                scalar.poison =
                    Some(Poison::given(format!("the input `{}`", self.code.parameter(RegisterId(index)).text)));
            }
        }
        Ok(value)
    }

    fn pair_pointer(&mut self, pair: &Pair, index: u32) -> Flow<Value> {
        let (program, width) = (self.code.program, self.code.module.types.pointer_width());
        let site = self.state.here(&self.code).site(self.reads.scopes());
        let [offset, size, home] = [PointerPart::Offset, PointerPart::Size, PointerPart::Home]
            .map(|part| self.reads.bits(InputKey::Result { site, leaf: part as u32 }, part.width(width)).low());
        // The blocks are the only objects that start-up code makes, so they come in the order of the parameters.
        let parameters = self.code.module.functions[pair.first].registers.iter().zip(&pair.is_alone);
        let alone = parameters.filter(|(it, _)| it.ty == self.instruction().ty).map(|(_, &is_alone)| is_alone);
        let blocks = self.state.memory.iter().filter(|(_, object)| self.code.is_argument(&object.kind));
        let shared = blocks.zip(alone).filter(|(_, is_alone)| !is_alone).map(|((id, _), _)| id);
        let homes = shared.chain(pair.targets.iter().map(|&id| self.code.global_object(id)));
        let other = homes.zip(2..).find(|&(_, number)| number == home && !pair.is_alone[index as usize]);

        let register = self.instruction().result.expect("an argument has a value");
        let own = self.allocator().make(Kind::Local(program.start, register), size, Some(16))?;
        self.state.memory.forget(own, site, Cause::External);
        let (memory, object) = (&self.state.memory, other.map_or(own, |(id, _)| id));
        let pointer = match home {
            _ if !self.reads.is_mishap_chosen(self.state.here(&self.code)) => memory.pointer(own, 0),
            1 => Scalar::null(),
            _ if offset > memory[object].size => return end("a pointer input lies outside its block"),
            _ => memory.pointer(object, offset),
        };
        let name = self.code.parameter(RegisterId(index)).text;
        match memory.offset(own, &pointer) {
            _ if self.reads.inputs().is_poison(InputKey::Result { site, leaf: 0 }, 1) => {
                self.mishaps.note_that(format!("`{name}` is poison"));
            }
            _ if pointer.is_null() => self.mishaps.note_that(format!("`{name}` is null")),
            offset @ 1.. if object == own => {
                self.mishaps.note_that(format!("`{name}` is at offset {offset} of its block"))
            }
            _ => {}
        }
        Ok(pointer.into_value())
    }

    pub(super) fn pair_call(&mut self, call: PairCall, arguments: &[Value]) {
        let state = &mut self.state;
        state.turn = match (call, &state.turn) {
            (PairCall::Rewind, Turn::First(start)) => {
                let (memory, result) = (state.memory.clone(), arguments.first().cloned().unwrap_or_default());
                state.memory.go_back_to(start);
                state.starved = false;
                Turn::Second(Rc::new(Expected { memory, result, shared: start.count() }))
            }
            _ => Turn::First(Rc::new(state.memory.clone())),
        };
    }

    /// A function returns. If it is the second of a pair, that is where the two are compared.
    pub(super) fn compare_with_first(&mut self, result: &[Scalar]) -> Flow {
        let (Turn::Second(expected), 1) = (&self.state.turn, self.state.stack.depth()) else { return Ok(()) };
        let (second, program) = (self.speller(), self.code.program);
        let witness = self.reads.bits(InputKey::witness(program.first_instruction()), 64).low();
        let first = Speller { memory: &expected.memory, ..second };
        let comparison = Comparison { first, second, shared: expected.shared, witness };
        match comparison.difference(&expected.result, result, program.module.functions[program.entry].result) {
            Some(detail) if self.judge().is_on(CheckKind::Mismatch) => fail(CheckKind::Mismatch, detail),
            _ => {
                self.state.turn = Turn::Neither;
                Ok(())
            }
        }
    }

    /// The program ends with no fault.
    pub(super) fn end_in_pair(&self) -> Flow {
        let (Turn::Second(_), Some(pair)) = (&self.state.turn, &self.code.program.pair) else { return Ok(()) };
        let [first, second] = [pair.first, pair.second].map(|id| self.code.names.function(id));
        self.judge().check(CheckKind::Mismatch, || format!("`{second}` ends the program, but `{first}` returns"))
    }
}
