//! Calls and returns: finding the callee, passing `byval` and variadic arguments, and ending the frame.

use super::compute::refuse_fast_math;
use super::contents::{Contents, Source};
use super::machine::{Flow, Frame, Machine, end, limit, unsupported};
use super::memory::{Kind, Life};
use super::value::{Scalar, Value};
use crate::inputs::Step;
use crate::ir::{Attributes, Call, FunctionId, Operand, Operation, RegisterId, TypeId};
use std::rc::Rc;

const DEEPEST_STACK: usize = 200_000;

impl Machine<'_> {
    pub fn call(&mut self, call: &Call) -> Flow {
        refuse_fast_math(call.flags)?;
        let callee = self.callee(call.callee)?;
        let function = &self.module.functions[callee];
        let mut arguments = Vec::with_capacity(call.arguments.len());
        for (index, (operand, attributes)) in call.arguments.iter().enumerate() {
            let value = self.operand(*operand, index + 1)?;
            if attributes.noundef || function.parameters.get(index).is_some_and(|parameter| parameter.noundef) {
                self.require_defined(&value, "is passed to a function")?;
            }
            arguments.push(value);
        }
        let Some(builtin) = self.program.builtin(callee) else { return self.enter(callee, call, arguments) };
        let value = self.builtin(builtin, callee, call, &arguments)?;
        if call.result_attributes.noundef || function.result_attributes.noundef {
            self.require_defined(&value, "is marked `noundef`")?;
        }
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
            self.pass_extra(&mut frame, &call.arguments[count..], extra)?;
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
    fn copy_argument(&mut self, frame: &mut Frame, kind: Kind, attributes: &Attributes, value: Value) -> Flow<Value> {
        let Some(ty) = attributes.byval else { return Ok(value) };
        let types = &self.module.types;
        let size = types.allocation_size(ty);
        let copy = self.make(kind, size, Some(attributes.alignment.unwrap_or(types.alignment(ty))))?;
        frame.locals.push((copy, false));
        let pointer = self.state.memory.pointer(copy, 0);
        self.copy_by_value(&pointer, &value, size)?;
        Ok(pointer.into_value())
    }

    fn copy_by_value(&mut self, to: &Scalar, from: &Value, size: u64) -> Flow {
        self.require_defined(from, "is the address of an argument")?;
        self.copy(to, &from[0], size, true)
    }

    fn pass_extra(&mut self, frame: &mut Frame, extra: &[(Operand, Attributes)], values: Vec<Value>) -> Flow {
        let types = &self.module.types;
        let architecture = self.module.triple.split('-').next().unwrap_or_default();
        let word = u64::from(types.pointer_width()).div_ceil(8);
        let mut slots: Vec<(u64, TypeId, bool, Value)> = vec![];
        let (mut size, mut area_alignment) = (0u64, word);
        for ((operand, attributes), mut value) in extra.iter().zip(values) {
            let inline = attributes.byval.filter(|_| architecture != "wasm32");
            if inline.is_none() {
                value = self.copy_argument(frame, Kind::Variadic(frame.function), attributes, value)?;
            }
            let ty = inline.unwrap_or(self.type_of(*operand));
            let i386 = matches!(architecture, "i386" | "i486" | "i586" | "i686");
            let alignment = if i386 { word } else { types.alignment(ty).max(word) };
            let offset = size.next_multiple_of(alignment);
            size = offset + types.allocation_size(ty).next_multiple_of(word);
            area_alignment = area_alignment.max(alignment);
            slots.push((offset, ty, inline.is_some(), value));
        }
        let area = self.make(Kind::Variadic(frame.function), size, Some(area_alignment))?;
        self.state.memory[area].contents = Contents::filled(size, Source::Repeated(Scalar::plain(0)));
        frame.locals.push((area, false));
        frame.variadic = Some(area);
        for (offset, ty, by_value, value) in slots {
            if by_value {
                self.copy_by_value(&self.state.memory.pointer(area, offset), &value, types.allocation_size(ty))?;
            } else {
                self.write((area, offset), ty, &value)?;
            }
        }
        Ok(())
    }

    pub fn leave(&mut self, result: Option<Operand>) -> Flow {
        let value = result.map(|result| self.operand(result, 0)).transpose()?.unwrap_or_default();
        let function = &self.module.functions[self.state.frame.function];
        let Some(call) = self.state.callers.last().map(|caller| &self.module.instructions[caller.at]) else {
            return end("the program ends");
        };
        if function.result_attributes.noundef
            || matches!(&call.operation, Operation::Call(call) if call.result_attributes.noundef)
        {
            self.require_defined(&value, "is returned")?;
        }
        let caller = Rc::unwrap_or_clone(self.state.callers.pop().expect("there is a caller"));
        for (object, _) in std::mem::replace(&mut self.state.frame, caller).locals {
            self.state.memory.end(object, Life::Returned);
        }
        self.finish(if call.ty == function.result { value } else { Value::new() });
        Ok(())
    }
}
