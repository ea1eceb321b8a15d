//! Calls and returns: finding the callee, passing `byval` and variadic arguments, and ending the frame.

use super::compute::refuse_fast_math;
use super::machine::{Flow, Frame, Machine, end, limit, unsupported};
use super::memory::{Kind, Life};
use super::value::{Scalar, Value};
use crate::inputs::Step;
use crate::ir::{Attributes, Call, FunctionId, Operand, Operation, RegisterId};
use std::rc::Rc;

const DEEPEST_STACK: usize = 200_000;

impl Machine<'_> {
    pub fn call(&mut self, call: &Call) -> Flow {
        refuse_fast_math(call.flags)?;
        let callee = self.callee(call.callee)?;
        let function = &self.module.functions[callee];
        let mut arguments = Vec::with_capacity(call.arguments.len());
        for (index, (operand, attributes)) in call.arguments.iter().enumerate() {
            let mut value = self.operand(*operand, index + 1)?;
            self.hold_to(&mut value, [Some(attributes), function.parameters.get(index)], "is passed to a function")?;
            arguments.push(value);
        }
        let Some(builtin) = self.program.builtin(callee) else { return self.enter(callee, call, arguments) };
        let mut value = self.builtin(builtin, callee, call, &arguments)?;
        self.hold_to(
            &mut value,
            [&call.result_attributes, &function.result_attributes].map(Some),
            "is marked `noundef`",
        )?;
        self.name_block_in_result(&value);
        self.finish(value);
        Ok(())
    }

    fn callee(&mut self, operand: Operand) -> Flow<FunctionId> {
        if let Some(function) = self.module.direct_callee(operand) {
            return Ok(function);
        }
        let pointer = self.defined(operand, 0, "is the address of a call")?;
        let memory = &self.state.memory;
        match pointer.object().map(|id| (&memory[id].kind, memory.offset(id, &pointer))) {
            Some((&Kind::Function(function), 0)) => Ok(function),
            _ => self.bad_target(&pointer, "call", "a function"),
        }
    }

    fn enter(&mut self, callee: FunctionId, call: &Call, mut arguments: Vec<Value>) -> Flow {
        let function = &self.module.functions[callee];
        let count = function.parameters.len();
        let fits = |index: usize| self.type_of(call.arguments[index].0) == function.registers[index].ty;
        if arguments.len() < count
            || !(0..count).all(fits)
            || self.instruction().ty != function.result && self.result_is_used()
        {
            return unsupported(format!("a call to `{}` that does not match its type", function.name));
        }
        if self.state.callers.len() >= DEEPEST_STACK {
            return limit(format!("the run nests more than {DEEPEST_STACK} calls"));
        }
        let position = self.position();
        let scope = self.inputs.scopes.child(position.scope, Step::Call(position.instruction));
        let mut frame = Frame::new(self.module, callee, scope, self.user_position());
        if callee == self.program.entry && self.state.callers.is_empty() {
            self.note_aliasing(&arguments);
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
        let caller = std::mem::replace(&mut self.state.frame, frame);
        self.state.callers.push(Rc::new(caller));
        Ok(())
    }

    fn result_is_used(&self) -> bool {
        let Some(result) = self.instruction().result else { return false };
        let mut instructions = self.module.functions[self.state.frame.function].instructions();
        instructions.any(|id| self.module.instructions[id].operation.operands().contains(&Operand::Register(result)))
    }

    /// Gives the callee its own copy of a `byval` argument; any other is passed as it is.
    pub fn copy_argument(
        &mut self,
        frame: &mut Frame,
        kind: Kind,
        attributes: &Attributes,
        value: Value,
    ) -> Flow<Value> {
        let Some(ty) = attributes.byval else { return Ok(value) };
        let types = &self.module.types;
        let size = types.allocation_size(ty);
        let copy = self.make(kind, size, Some(attributes.alignment.unwrap_or(types.alignment(ty))))?;
        frame.locals.push((copy, false));
        frame.reserved = frame.reserved.saturating_add(size);
        let pointer = self.state.memory.pointer(copy, 0);
        self.copy_by_value(&pointer, &value, size)?;
        Ok(pointer.into_value())
    }

    pub fn copy_by_value(&mut self, to: &Scalar, from: &Value, size: u64) -> Flow {
        self.require_defined(from, "is the address of an argument")?;
        self.copy(to, &from[0], size, true)
    }

    pub fn leave(&mut self, result: Option<Operand>) -> Flow {
        let mut value = result.map(|result| self.operand(result, 0)).transpose()?.unwrap_or_default();
        let function = &self.module.functions[self.state.frame.function];
        let Some(call) = self.state.callers.last().map(|caller| &self.module.instructions[caller.at]) else {
            return end("the program ends");
        };
        let at_call = match &call.operation {
            Operation::Call(call) => Some(&call.result_attributes),
            _ => None,
        };
        self.hold_to(&mut value, [at_call, Some(&function.result_attributes)], "is returned")?;
        self.state.variadic.pop_if(|last| self.state.frame.variadic == Some(last.0));
        let caller = Rc::unwrap_or_clone(self.state.callers.pop().expect("there is a caller"));
        for (object, _) in std::mem::replace(&mut self.state.frame, caller).locals {
            self.state.memory.end(object, Life::Returned);
        }
        self.name_block_in_result(&value);
        self.finish(if call.ty == function.result { value } else { Value::new() });
        Ok(())
    }
}
