//! Calls and returns. Each call is encoded afresh, in a context of its own.

use super::control::Frame;
use super::paths::Path;
use super::plan::Plan;
use super::record::Context;
use super::value::Value;
use super::{CutReason, Encoder, Ended, Flow};
use crate::host::Interrupt;
use crate::ilr::{Op, TermId};
use crate::inputs::{ScopeId, Step};
use crate::ir::{Attributes, Call, FunctionId, InstructionId, Operand, Operation};
use crate::library::Builtin;
use crate::memory::{ObjectId, ObjectKind};
use crate::options::CheckKind;
use smallvec::SmallVec;
use std::rc::Rc;

const DEEPEST_STACK: usize = 200_000;

/// A call through a pointer may have several callees, which are encoded in turn.
pub(super) struct CallInProgress {
    arguments: Rc<[Value]>,
    /// The caller's.
    slots: Vec<Option<Value>>,
    callees: Vec<(FunctionId, Path)>,
    returned: Vec<Path>,
}

impl<'a> Encoder<'a> {
    fn current_call(&self) -> &'a Call {
        let Operation::Call(call) = &self.instruction().operation else { unreachable!("a frame waits at a call") };
        call
    }

    pub fn call(&mut self, call: &Call) -> Flow<Option<Value>> {
        self.refuse_fast_math(call.flags)?;
        let direct = self.module.direct_callee(call.callee);
        if let Some(marker) = direct.and_then(|callee| self.lifetime_marker(callee)) {
            return marker.map(|()| None);
        }
        let pointer = direct.is_none().then(|| self.defined(call.callee, 0)).transpose()?;
        let arguments = call.arguments.iter().zip(1..).map(|(&(operand, _), position)| self.operand(operand, position));
        let arguments: SmallVec<[Value; 4]> = arguments.collect::<Flow<_>>()?;
        if let Some(callee) = direct.filter(|&callee| self.program.builtin(callee).is_some()) {
            return self.call_builtin(callee, call, &arguments);
        }
        if self.build.record.is_some() {
            // No instruction computes the `&x` that is passed.
            for argument in arguments.iter().filter(|it| it.len() == 1) {
                if self.build.rewriter.terms[argument[0].term].op == Op::Pointer {
                    self.note_value(argument);
                }
            }
        }
        let slots = std::mem::take(&mut self.path.slots);
        let mut callees = Vec::from_iter(direct.map(|callee| (callee, self.take_path())));
        if let Some(pointer) = pointer {
            let Err(Ended) = self.find_callees(pointer, &mut callees);
            callees.reverse();
        }
        self.frame.call =
            Some(CallInProgress { arguments: arguments[..].into(), slots, callees, returned: Vec::new() });
        Err(Ended)
    }

    fn find_callees(
        &mut self,
        pointer: TermId,
        callees: &mut Vec<(FunctionId, Path)>,
    ) -> Flow<std::convert::Infallible> {
        for object in self.build.targets(pointer).objects() {
            if let Some(ObjectKind::Function(function)) = self.build.objects().get(object).map(|object| object.kind) {
                let is_callee = self.is_at(pointer, object, 0);
                self.branch_off(is_callee, |taken| callees.push((function, taken.take_path())))?;
            }
        }
        self.bad_target(pointer, "call")
    }

    pub fn is_at(&mut self, pointer: TermId, object: ObjectId, offset: u64) -> TermId {
        let (inside, actual) = (self.build.points_to(pointer, object), self.offset_in(pointer, object));
        let there = self.build.against(Op::Eq, actual, offset);
        self.build.and(inside, there)
    }

    pub fn bad_target<T>(&mut self, pointer: TermId, action: &str) -> Flow<T> {
        let is_input = self.build.points_to(pointer, ObjectId::INPUT);
        self.unsupported_if(is_input, &format!("a {action} through a pointer that is an input; write a harness"))?;
        self.check(CheckKind::InvalidAccess, TermId::TRUE)?;
        self.unsupported(format!("a {action} through a bad pointer"))
    }

    /// A value that crosses a call, under the attributes at the call and at the function.
    fn cross(&mut self, mut value: Value, attributes: [Option<&Attributes>; 2]) -> Flow<Value> {
        for promises in attributes.into_iter().flatten() {
            value = self.hold_to(value, promises)?;
        }
        if attributes.into_iter().flatten().any(|promises| promises.noundef) {
            self.require_defined(&value)?;
        }
        Ok(value)
    }

    fn cross_arguments(&mut self, callee: FunctionId, call: &Call, arguments: &[Value]) -> Flow<SmallVec<[Value; 4]>> {
        let parameters = &self.module.functions[callee].parameters;
        let pairs = arguments.iter().zip(&call.arguments).enumerate();
        pairs
            .map(|(index, (value, (_, given)))| self.cross(value.clone(), [Some(given), parameters.get(index)]))
            .collect()
    }

    fn call_builtin(&mut self, callee: FunctionId, call: &Call, arguments: &[Value]) -> Flow<Option<Value>> {
        let arguments = self.cross_arguments(callee, call, arguments)?;
        let value = self.builtin(callee, call, &arguments)?;
        if matches!(self.program.builtin(callee), Some(Builtin::Input { .. } | Builtin::Argument(_))) {
            return Ok(value);
        }
        let attributes = [&call.result_attributes, &self.module.functions[callee].result_attributes].map(Some);
        value.map(|value| self.cross(value, attributes)).transpose()
    }

    /// Enters the next callee, or goes on after the call. False if that gave no path to follow.
    pub fn continue_call(&mut self) -> bool {
        self.note_origin();
        let mut progress = self.frame.call.take().expect("a call is in progress");
        let Some((callee, path)) = progress.callees.pop() else {
            let Some(mut path) = self.merge(progress.returned) else { return false };
            let result = path.result.take();
            self.path = Path { slots: progress.slots, ..path };
            self.finish(result);
            return true;
        };
        self.path = path;
        let (call, arguments) = (self.current_call(), progress.arguments.clone());
        if self.program.builtin(callee).is_some() {
            let result = self.call_builtin(callee, call, &arguments);
            progress.returned.extend(result.map(|result| Path { result, ..self.take_path() }));
            self.frame.call = Some(progress);
            return false;
        }
        self.frame.call = Some(progress);
        self.enter(callee, call, &arguments).is_ok()
    }

    fn enter(&mut self, callee: FunctionId, call: &Call, arguments: &[Value]) -> Flow {
        let arguments = self.cross_arguments(callee, call, arguments)?;
        let function = &self.module.functions[callee];
        let count = function.parameters.len();
        let passed = call.arguments.iter().map(|&(operand, _)| self.type_of(operand));
        if !passed.take(count).eq(function.registers[..count].iter().map(|parameter| parameter.ty))
            || self.instruction().ty != function.result && self.result_is_used()
        {
            return self.unsupported(format!("a call to `{}` that does not match its type", function.name));
        }
        let scope = self.scopes.child(self.frame.scope(), Step::Call(self.frame.at));
        let user_depth = self.frame.user_depth + u32::from(!function.library);
        if let Some(reason) = self.exceeded_bound(callee, user_depth) {
            self.record_context(callee, scope, true);
            self.cut(reason);
            return Err(Ended);
        }
        if self.callers.len() >= DEEPEST_STACK {
            let limit = format!("calls nest more than {DEEPEST_STACK} deep; lower the bound");
            self.build.interrupt = Some(Interrupt::Limit(limit));
            return Err(Ended);
        }
        let plan =
            self.plans[callee.index()].get_or_insert_with(|| Rc::new(Plan::of(self.program, callee, self.options)));
        let mut frame = Frame::new(self.module, callee, plan.clone(), scope);
        (frame.user_call, frame.user_depth, frame.reserved) = (self.origin(), user_depth, self.frame.reserved);
        for (index, value) in arguments[..count].iter().enumerate() {
            let by_value =
                [&function.parameters[index], &call.arguments[index].1].into_iter().find(|it| it.byval.is_some());
            frame.registers[index] = Some(self.pass(&mut frame, by_value, value)?);
        }
        if function.variadic {
            self.pass_extra(&mut frame, call, &arguments[count..])?;
        }
        if callee == self.program.entry && self.callers.is_empty() {
            self.given = Some((self.path.memory, self.build.objects().count()));
        }
        frame.context = self.record_context(callee, scope, false);
        self.context_count += usize::from(!function.library);
        self.open_frames[callee.index()] += 1;
        self.callers.push(std::mem::replace(&mut self.frame, frame));
        self.begin_function();
        Ok(())
    }

    fn exceeded_bound(&self, function: FunctionId, user_depth: u32) -> Option<CutReason> {
        let definition = &self.module.functions[function];
        let bound = self.options.unwindset.of_function(&definition.name).unwrap_or(self.unwind);
        if self.open_frames[function.index()] > bound {
            return Some(CutReason::Recursion { function, bound });
        }
        // The entry function itself is no call.
        let bound = self.options.depth.filter(|&depth| user_depth.saturating_sub(1) > depth)?;
        Some(CutReason::Depth { function, bound })
    }

    pub fn record_context(&mut self, function: FunctionId, scope: ScopeId, cut: bool) -> usize {
        let Some(record) = &mut self.build.record else { return 0 };
        let caller = (scope != ScopeId::ROOT).then_some((self.frame.context, self.frame.at));
        record.contexts.push(Context { caller, function, scope, cut });
        record.contexts.len() - 1
    }

    fn result_is_used(&self) -> bool {
        let uses = |result, id: InstructionId| {
            self.module.instructions[id].operation.operands().contains(&Operand::Register(result))
        };
        self.instruction().result.is_some_and(|result| self.function().instructions().any(|id| uses(result, id)))
    }

    /// Gives the callee its own copy of a `byval` argument; any other is passed as it is.
    pub fn pass(&mut self, frame: &mut Frame, attributes: Option<&Attributes>, value: &Value) -> Flow<Value> {
        let Some(&Attributes { byval: Some(ty), alignment, .. }) = attributes else { return Ok(value.clone()) };
        let types = &self.module.types;
        let size = types.allocation_size(ty);
        let copy = self.make_argument_area(frame, size, alignment.unwrap_or(types.alignment(ty)));
        frame.reserved = frame.reserved.saturating_add(size);
        let start = self.start_of(copy);
        self.copy_argument(start, value, size)?;
        Ok(start.into())
    }

    pub fn make_argument_area(&mut self, frame: &mut Frame, size: u64, alignment: u64) -> ObjectId {
        let (size, name) = (self.offset(size), format!("{}.arguments", self.module.functions[frame.function].name));
        let object = self.add_object(ObjectKind::Local, name, self.site(), size, Some(alignment));
        let zeroes = self.zeroes();
        self.bring_to_life(object, zeroes);
        frame.locals.push((object, false));
        object
    }

    pub fn copy_argument(&mut self, to: TermId, from: &Value, size: u64) -> Flow {
        self.require_defined(from)?;
        let size = self.offset(size);
        self.copy(to, from[0].term, size, true)
    }

    pub fn leave(&mut self, result: Option<Operand>) -> Flow {
        let result = result.map(|result| self.operand(result, 0)).transpose()?;
        result.iter().for_each(|result| self.note_value(result));
        let Some(call) = self.callers.last().map(|caller| &self.module.instructions[caller.at]) else {
            return self.end_program();
        };
        let at_call = match &call.operation {
            Operation::Call(call) => Some(&call.result_attributes),
            _ => None,
        };
        let result = result.map(|value| self.cross(value, [at_call, Some(&self.function().result_attributes)]));
        let result = result.transpose()?.filter(|_| call.ty == self.function().result);
        let path = Path { slots: Vec::new(), result, ..self.take_path() };
        self.frame.returned.push(path);
        Err(Ended)
    }

    /// Hands the paths that have returned to the caller; false if there is none.
    pub fn end_function(&mut self) -> bool {
        let Some(mut caller) = self.callers.pop() else { return false };
        let returned = std::mem::take(&mut self.frame.returned);
        if let Some(path) = self.merge(returned) {
            self.path = path;
            for (object, _) in std::mem::take(&mut self.frame.locals) {
                let start = self.start_of(object);
                self.end_life(start);
            }
            caller.call.as_mut().expect("the caller waits").returned.push(self.take_path());
            self.path.result = None;
        }
        caller.largest_touched = caller.largest_touched.max(self.frame.largest_touched);
        self.open_frames[self.frame.function.index()] -= 1;
        self.frame = caller;
        true
    }
}
