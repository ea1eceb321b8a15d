//! When each step of a run would happen if gcc had compiled the program, and whether that could change the run.

use super::expressions::{Expression, expressions, has_call};
use crate::arrange::Arrange;
use crate::ir::{FunctionId, InstructionId, Operand, Operation};
use crate::library::Builtin;
use crate::replay::machine::Machine;
use crate::replay::memory::Kind;
use crate::replay::value::ObjectId;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::rc::Rc;

#[derive(Default)]
pub(super) struct Order {
    studied: FxHashSet<FunctionId>,
    /// The expressions of which a part starts at an instruction, outermost first.
    starting: FxHashMap<InstructionId, Vec<Rc<Expression>>>,
    /// Outermost first.
    open: Vec<Evaluation>,
    /// The steps from which on the distance between the two orders changes: by how much, and after `finish` to what.
    shifts: Vec<(usize, i64)>,
    /// The last steps that read and wrote an object, or with no object standard input.
    touched: FxHashMap<Option<ObjectId>, [Option<usize>; 2]>,
    /// Whether handing out the inputs in gcc's order may not be enough.
    pub matters: bool,
}

struct Evaluation {
    expression: Rc<Expression>,
    depth: usize,
    /// For each part so far, its first step and how many inputs had been read by then.
    parts: Vec<(usize, usize)>,
}

impl Order {
    /// To be called before each step.
    pub fn watch(&mut self, machine: &mut Machine) {
        let (frame, depth) = (machine.frame(), machine.state().stack.depth());
        let (function, at, now) = (frame.function, frame.at, now(machine));
        if machine.code.module.functions[function].optnone && !machine.in_library() && self.studied.insert(function) {
            let mut found = expressions(machine.code.module, function);
            found.arrange_by_key(|it| Reverse(it.end));
            for expression in found.into_iter().map(Rc::new) {
                expression.starts.iter().for_each(|&id| self.starting.entry(id).or_default().push(expression.clone()));
            }
        }
        // A statement expression may jump out or return.
        let is_over = |it: &mut Evaluation| {
            it.depth > depth || it.depth == depth && (at == it.expression.end || at < it.expression.starts[0])
        };
        while let Some(evaluation) = self.open.pop_if(is_over) {
            self.close(evaluation, now);
        }
        for expression in self.starting.get(&at).into_iter().flatten() {
            let is_this = |it: &&mut Evaluation| it.depth == depth && Rc::ptr_eq(&it.expression, expression);
            match self.open.last_mut().filter(is_this) {
                Some(evaluation) => evaluation.parts.push(now),
                None if expression.starts[0] == at => {
                    self.open.push(Evaluation { expression: expression.clone(), depth, parts: vec![now] })
                }
                None => {}
            }
        }
        if !self.open.is_empty() {
            self.watch_memory(machine);
        }
    }

    /// To be called when the run has ended.
    pub fn finish(&mut self, machine: &Machine) {
        while let Some(evaluation) = self.open.pop() {
            // Under gcc the parts that this run never got to come first.
            let Expression { starts, end, .. } = &*evaluation.expression;
            self.matters |=
                starts.get(evaluation.parts.len()).is_some_and(|&it| has_call(machine.code.module, it, *end));
            self.close(evaluation, now(machine));
        }
        self.shifts.arrange_by_key(|&(step, _)| step);
        let mut total = 0;
        for (_, shift) in &mut self.shifts {
            total += *shift;
            *shift = total;
        }
    }

    pub fn differs(&self) -> bool {
        !self.shifts.is_empty()
    }

    /// Where a step comes under gcc.
    pub fn moved(&self, step: usize) -> i64 {
        let earlier = &self.shifts[..self.shifts.partition_point(|&(from, _)| from <= step)];
        step as i64 + earlier.last().map_or(0, |&(_, shift)| shift)
    }

    fn close(&mut self, Evaluation { expression, mut parts, .. }: Evaluation, end: (usize, usize)) {
        parts.push(end);
        let reading = parts.windows(2).filter(|part| part[0].1 < part[1].1).count();
        self.matters |= reading > 1 && !expression.is_certain;
        // Only inputs are handed out by their place in the run.
        if reading == 0 {
            return;
        }
        for part in parts.windows(2) {
            let (from, to) = (part[0].0, part[1].0);
            let shift = (end.0 - to) as i64 - (from - parts[0].0) as i64;
            self.shifts.extend([(from, shift), (to, -shift)]);
        }
    }

    fn watch_memory(&mut self, machine: &mut Machine) {
        let (read, written) = match machine.instruction().operation {
            Operation::Load { pointer, .. } => (Some(pointer), None),
            Operation::Store { pointer, .. } => (None, Some(pointer)),
            Operation::Call(ref call) => {
                let argument = |index: usize| call.arguments.get(index).map(|&(value, _)| value);
                match machine.code.module.direct_callee(call.callee).and_then(|it| machine.code.program.builtin(it)) {
                    Some(Builtin::Copy { .. }) => (argument(1), argument(0)),
                    Some(Builtin::Set | Builtin::MakeSymbolic | Builtin::Free) => (None, argument(0)),
                    Some(Builtin::Typed) => return self.touch(None, true, now(machine).0),
                    _ => return,
                }
            }
            _ => return,
        };
        for (pointer, writes) in [(read, false), (written, true)] {
            if let Some(object) = pointer.and_then(|pointer| variable_at(machine, pointer)) {
                self.touch(Some(object), writes, now(machine).0);
            }
        }
    }

    fn touch(&mut self, object: Option<ObjectId>, writes: bool, step: usize) {
        let in_other_part = |earlier: Option<usize>| {
            let around = self.open[..self.open.partition_point(|it| Some(it.parts[0].0) <= earlier)].last();
            around.and_then(|it| it.parts.last()).is_some_and(|&(start, _)| earlier < Some(start))
        };
        let [read, written] = self.touched.entry(object).or_default();
        self.matters |= in_other_part(*written) || writes && in_other_part(*read);
        if writes {
            *written = Some(step);
        } else if !in_other_part(*read) {
            *read = Some(step);
        }
    }
}

/// The number of the step that comes next, and how many inputs have been read.
fn now(machine: &Machine) -> (usize, usize) {
    (machine.state().stack.steps() + 1, machine.reads().list().len())
}

/// The object that a pointer leads to, unless it is a temporary, or `errno`, which the models write back unchanged.
fn variable_at(machine: &mut Machine, pointer: Operand) -> Option<ObjectId> {
    let object = machine.evaluator().scalar(pointer, 0).ok()?.object()?;
    match &machine.state().memory[object].kind {
        kind @ Kind::Local(..) if machine.code.names.variable(kind).is_none() => None,
        &Kind::Global(id) if machine.code.module.globals[id].name == "errno" => None,
        _ => Some(object),
    }
}
