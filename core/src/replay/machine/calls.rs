//! Calls and returns: finding the callee, passing `byval` and variadic arguments, and ending the frame.

use super::Machine;
use crate::analysis::uses_of_values::{returns_scalar, uses_every_argument};
use crate::inputs::ScopeStep;
use crate::ir::{Attributes, Call, FunctionId, Operand, Operation, RegisterId};
use crate::library::Section;
use crate::library::variadic::Layout;
use crate::limit::Limit;
use crate::replay::call_stack::Frame;
use crate::replay::contents::{Contents, Source};
use crate::replay::here::Here;
use crate::replay::holders;
use crate::replay::memory::{Kind, Life};
use crate::replay::outcome::{Flow, end, limit, unsupported};
use crate::replay::promises::hold_to;
use crate::replay::value::{Scalar, Value};

const DEEPEST_STACK: usize = 200_000;

impl Machine<'_> {
    pub(super) fn call(&mut self, call: &Call) -> Flow {
        let (instruction, callee) = (self.instruction(), self.callee(call.callee)?);
        let function = &self.code.module.functions[callee];
        let mut arguments = Vec::with_capacity(call.arguments.len());
        for (index, (operand, attributes)) in call.arguments.iter().enumerate() {
            let mut value = self.evaluator().operand(*operand, index + 1)?;
            if self.judge().follows_writes() && uses_every_argument(self.code.program, callee) {
                self.judge().require_written(&value, "is passed to a function")?;
            }
            hold_to(
                self.validity(),
                &mut value,
                [Some(attributes), function.parameters.get(index)],
                "is passed to a function",
            )?;
            let ty = self.here().type_of(*operand);
            self.evaluator().loosen(instruction.fast_math, ty, &mut value, index + 1)?;
            arguments.push(value);
        }
        let Some(builtin) = self.code.program.builtin(callee) else { return self.enter(callee, call, arguments) };
        let mut value = self.builtin(builtin, callee, call, &arguments)?;
        self.evaluator().loosen(instruction.fast_math, instruction.ty, &mut value, 0)?;
        hold_to(
            self.validity(),
            &mut value,
            [&call.result_attributes, &function.result_attributes].map(Some),
            "is marked `noundef`",
        )?;
        self.name_block_in_result(&value);
        self.finish(value);
        Ok(())
    }

    fn callee(&mut self, operand: Operand) -> Flow<FunctionId> {
        if let Some(function) = self.code.module.direct_callee(operand) {
            return Ok(function);
        }
        let pointer = self.evaluator().defined(operand, 0, "is the address of a call")?;
        let memory = &self.state.memory;
        match pointer.object().map(|id| (&memory[id].kind, memory.offset(id, &pointer))) {
            Some((&Kind::Function(function), 0)) => Ok(function),
            _ => self.validity().bad_target(&pointer, "call", "a function"),
        }
    }

    fn enter(&mut self, callee: FunctionId, call: &Call, mut arguments: Vec<Value>) -> Flow {
        let function = &self.code.module.functions[callee];
        let count = function.parameters.len();
        let fits = |index: usize| self.here().type_of(call.arguments[index].0) == function.registers[index].ty;
        if arguments.len() < count
            || !(0..count).all(fits)
            || self.instruction().ty != function.result && self.result_is_used()
        {
            return unsupported(format!("a call to `{}` that does not match its type", function.name));
        }
        if self.state.stack.depth() >= DEEPEST_STACK {
            return limit(Limit::CallsOfRun(DEEPEST_STACK));
        }
        let position = self.position();
        let scope = self.reads.scopes().child(position.scope, ScopeStep::Call(position.instruction));
        let user_call = self.state.here(&self.code).user_position(self.reads.scopes());
        let mut frame = Frame::new(self.code.module, callee, scope, user_call);
        if callee == self.code.program.entry && self.state.stack.depth() == 0 {
            self.mishaps.note_aliasing(&self.code, &self.state.memory, &arguments);
        }
        let extra = arguments.split_off(count);
        for (index, mut value) in arguments.into_iter().enumerate() {
            let mut attributes = [&function.parameters[index], &call.arguments[index].1].into_iter();
            if let Some(attributes) = attributes.find(|attributes| attributes.byval.is_some()) {
                value =
                    self.copy_argument(&mut frame, Kind::Local(callee, RegisterId::new(index)), attributes, value)?;
            }
            frame.registers[index] = value;
        }
        if function.variadic {
            self.pass_extra(&mut frame, call, extra)?;
        }
        frame.ends_step = self.code.program.has_threads && self.code.program.is_one_step(self.instruction(), callee);
        if frame.ends_step {
            self.state.threads.open_step(Section::Atomic);
        }
        self.state.stack.push(frame);
        Ok(())
    }

    fn result_is_used(&self) -> bool {
        let Some(result) = self.instruction().result else { return false };
        let mut instructions = self.code.module.functions[self.frame().function].instructions();
        instructions
            .any(|id| self.code.module.instructions[id].operation.operands().contains(&Operand::Register(result)))
    }

    /// Gives the callee its own copy of a `byval` argument; any other is passed as it is.
    fn copy_argument(&mut self, frame: &mut Frame, kind: Kind, attributes: &Attributes, value: Value) -> Flow<Value> {
        let Some(ty) = attributes.byval else { return Ok(value) };
        let types = &self.code.module.types;
        let size = types.allocation_size(ty);
        let copy = self.allocator().make(kind, size, Some(attributes.alignment.unwrap_or(types.alignment(ty))))?;
        frame.locals.push((copy, false));
        frame.reserved = frame.reserved.saturating_add(size);
        let pointer = self.state.memory.pointer(copy, 0);
        self.copy_by_value(&pointer, &value, size)?;
        Ok(pointer.into_value())
    }

    fn copy_by_value(&mut self, to: &Scalar, from: &Value, size: u64) -> Flow {
        self.judge().require_defined(from, "is the address of an argument")?;
        self.copy(to, &from[0], size, true)
    }

    fn pass_extra(&mut self, frame: &mut Frame, call: &Call, mut values: Vec<Value>) -> Flow {
        let (named, kind) = (call.arguments.len() - values.len(), Kind::Variadic(frame.function));
        let layout = Layout::of(self.code.module, self.frame().function, call, named);
        for ((slot, value), (_, attributes)) in layout.slots.iter().zip(&mut values).zip(&call.arguments[named..]) {
            if !slot.by_value {
                *value = self.copy_argument(frame, kind.clone(), attributes, std::mem::take(value))?;
            }
        }
        let area = self.allocator().make(kind, layout.size, Some(layout.alignment))?;
        let mut contents = Contents::filled(layout.size, Source::Repeated(Scalar::plain(0)));
        for (number, index) in layout.header.into_iter().zip(0..) {
            contents.write(4 * index, 4, Source::Scalar(Scalar::plain(number), 4));
        }
        self.state.memory[area].contents = contents;
        frame.locals.push((area, false));
        frame.variadic = Some(area);
        for (slot, value) in layout.slots.iter().zip(values) {
            let (place, size) =
                (self.state.memory.pointer(area, slot.offset), self.code.module.types.allocation_size(slot.ty));
            match slot.by_value {
                true => self.copy_by_value(&place, &value, size)?,
                false => self.accessor().write((area, slot.offset), slot.ty, &value)?,
            }
        }
        self.state.variadic.begin(area, layout);
        Ok(())
    }

    pub(super) fn leave(&mut self, result: Option<Operand>) -> Flow {
        let mut value = result.map(|result| self.evaluator().operand(result, 0)).transpose()?.unwrap_or_default();
        let function = &self.code.module.functions[self.frame().function];
        if self.judge().follows_writes() && returns_scalar(self.code.module, self.frame().function) {
            self.judge().require_written(&value, "is returned")?;
        }
        let Some(call) = self.state.stack.caller().map(|caller| &self.code.module.instructions[caller.at]) else {
            return end("the program ends");
        };
        self.evaluator().loosen(call.fast_math, function.result, &mut value, 0)?;
        let at_call = match &call.operation {
            Operation::Call(call) => Some(&call.result_attributes),
            _ => None,
        };
        hold_to(self.validity(), &mut value, [at_call, Some(&function.result_attributes)], "is returned")?;
        self.compare_with_first(&value)?;
        self.state.variadic.end(self.frame().variadic);
        if self.frame().ends_step {
            self.state.threads.close_step();
        }
        for (object, _) in self.state.stack.pop().locals {
            self.state.memory.end(object, Life::Returned);
        }
        self.name_block_in_result(&value);
        self.finish(if call.ty == function.result { value } else { Value::new() });
        Ok(())
    }

    fn name_block_in_result(&mut self, result: &[Scalar]) {
        let here = Here { code: &self.code, stack: &self.state.stack };
        holders::name_block_in_result(here, &mut self.state.memory, result);
    }
}
