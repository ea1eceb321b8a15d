//! The locals of one call: allocas, lifetime markers and the room for arguments.

use super::arbitrary::uninitialised;
use super::objects::{add_object, bring_to_life, bring_to_life_uninitialised, end_life, seal, zeroes};
use super::operands::Operands;
use super::stack::Stack;
use crate::analysis::Renewal;
use crate::encode::path::{Execution, Flow};
use crate::encode::plan::Home;
use crate::encode::position::Position;
use crate::encode::value::Value;
use crate::ilr::{Op, TermId};
use crate::ir::{FunctionId, Operand, Operation, RegisterId, Type, TypeId};
use crate::library::Builtin;
use crate::memory::{ObjectId, ObjectKind};

#[derive(Clone)]
pub(super) struct Locals {
    function: FunctionId,
    /// Each with whether lifetime markers govern it.
    objects: Vec<(ObjectId, bool)>,
    stack: Stack,
    /// The extra arguments of the innermost variadic call that is open.
    variadic_area: Option<ObjectId>,
    /// Whether a token has counted the objects.
    is_counted: bool,
}

impl Locals {
    pub fn new(function: FunctionId) -> Self {
        Self { function, objects: Vec::new(), stack: Stack::default(), variadic_area: None, is_counted: false }
    }

    pub fn for_callee(&self, function: FunctionId) -> Self {
        Self { function, objects: Vec::new(), is_counted: false, ..*self }
    }

    /// Those of another path to the same place.
    pub fn absorb(&mut self, other: &Self) {
        let missing = Vec::from_iter(other.objects.iter().filter(|it| !self.objects.contains(it)).copied());
        self.objects.extend(missing);
    }

    /// What another path's must have too, for `absorb`.
    pub fn fixed(&self) -> impl Iterator<Item = ObjectId> {
        self.objects.iter().map(|it| it.0).filter(|_| self.is_counted)
    }

    pub fn variadic_area(&self) -> Option<ObjectId> {
        self.variadic_area
    }

    pub fn set_variadic_area(&mut self, area: ObjectId) {
        self.variadic_area = Some(area);
    }

    /// Counts bytes that a caller has put on the stack for this call.
    pub fn count_argument(&mut self, bytes: u64) {
        self.stack.add(bytes);
    }

    pub fn make_argument_area(&mut self, run: &mut Execution, size: u64, alignment: u64) -> ObjectId {
        let (size, name) =
            (run.build.offset(size), format!("{}.arguments", run.task.module.functions[self.function].name));
        let object = add_object(run, ObjectKind::Local, name, run.here.site(), size, Some(alignment));
        let zeroes = zeroes(run.build);
        bring_to_life(run, object, zeroes);
        self.objects.push((object, false));
        object
    }

    pub fn alloca(&mut self, run: &mut Execution, operands: &mut Operands) -> Flow<Option<Value>> {
        let register = run.here.instruction().result.expect("an alloca has a result");
        let renewal = run.here.analysis().scoped.get(&register);
        if run.here.analysis().is_in_frame(run.task.module, run.here.at) {
            let size = run.task.module.types.allocation_size(definition_of(&run.here, register).0);
            self.stack.reserve(run, size)?;
        }
        if renewal == Some(&Renewal::NewObject) {
            return Ok(None);
        }
        let local = self.make_local(run, operands, register)?;
        if let (Some(_), Some(pointer)) = (renewal, &local) {
            end_life(run, pointer[0].term);
        }
        Ok(local)
    }

    /// A pointer to the new local, or the first value of a promoted one.
    fn make_local(
        &mut self,
        run: &mut Execution,
        operands: &mut Operands,
        register: RegisterId,
    ) -> Flow<Option<Value>> {
        let (types, (element, count, alignment)) = (&run.task.module.types, definition_of(&run.here, register));
        if let Home::Promoted(slot) = run.here.plan.homes[register.index()] {
            if !run.here.plan.read_uninitialised.contains(&run.here.at) {
                return Ok(None);
            }
            let value = Value::One(uninitialised(run, element, &local_name(&run.here, register)));
            run.here.name_slot(run.build, slot, &value);
            return Ok(Some(value));
        }
        if let Type::Unsupported(_) = types[element] {
            return run.unsupported(format!("a value of type `{}`", types.spell(element)));
        }
        let mut size = run.build.offset(types.allocation_size(element));
        if let Some(count) = count {
            let count = operands.defined(run, count, 0)?;
            let count = run.build.resize(count, types.pointer_width(), false);
            size = run.build.op(Op::Mul, &[count, size]);
        }
        let alignment = (!run.here.analysis().promotable.contains(&register)).then_some(alignment);
        let name = local_name(&run.here, register);
        let object = add_object(run, ObjectKind::Local, name, run.here.site(), size, alignment);
        bring_to_life_uninitialised(run, object);
        self.objects.push((object, run.here.analysis().scoped.contains_key(&register)));
        self.count_on_stack(run, register, object)?;
        Ok(Some(run.build.start_of(object).into()))
    }

    fn count_on_stack(&self, run: &mut Execution, alloca: RegisterId, object: ObjectId) -> Flow {
        let (analysis, definition) = (run.here.analysis(), run.here.function().registers[alloca].definition);
        let is_counted = definition.is_some_and(|id| analysis.is_in_frame(run.task.module, id));
        if is_counted || analysis.promotable.contains(&alloca) { Ok(()) } else { self.stack.put(run, object) }
    }

    /// `None` unless the current call is a marker that governs a local.
    pub fn lifetime_marker(
        &mut self,
        run: &mut Execution,
        operands: &mut Operands,
        callee: FunctionId,
    ) -> Option<Flow> {
        let starts = match run.task.program.builtin(callee)? {
            Builtin::LifetimeStart => true,
            Builtin::LifetimeEnd => false,
            _ => return None,
        };
        let register = *run.here.analysis().markers.get(&run.here.at)?;
        Some(self.renew(run, operands, register, starts))
    }

    fn renew(&mut self, run: &mut Execution, operands: &mut Operands, register: RegisterId, starts: bool) -> Flow {
        let current = operands.register(run, register).map(|pointer| pointer[0].term);
        current.into_iter().for_each(|pointer| end_life(run, pointer));
        match (run.here.analysis().scoped[&register], run.here.plan.homes[register.index()]) {
            (Renewal::NewObject, Home::Slot(slot) | Home::Promoted(slot)) => {
                run.path.slots[slot] = if starts { self.make_local(run, operands, register)? } else { None };
            }
            _ if starts => match current.and_then(|pointer| run.build.targets(pointer).only()) {
                Some(object) => {
                    let (start, whole) = (run.build.start_of(object), run.build.number(64, u64::MAX));
                    seal(run, start, whole, false);
                    bring_to_life_uninitialised(run, object);
                    self.count_on_stack(run, register, object)?;
                }
                None => return run.unsupported("a lifetime that starts after the loop that holds its `alloca`"),
            },
            _ => {}
        }
        Ok(())
    }

    /// The token counts the frame's locals. Those that other paths made in between do not exist on this one.
    pub fn stack_save(&mut self, run: &mut Execution) -> TermId {
        self.is_counted = true;
        let count = run.build.offset(self.objects.len() as u64);
        run.build.pointer(ObjectId::NOWHERE, count)
    }

    pub fn stack_restore(&self, run: &mut Execution, token: TermId) -> Flow {
        let kept = run.build.address_of(token);
        for index in run.build.bounds(kept).0..self.objects.len() as u64 {
            if let (object, false) = self.objects[index as usize] {
                let (before, start) = (run.path.heap, run.build.start_of(object));
                end_life(run, start);
                let is_later = run.build.against(Op::Ule, kept, index);
                run.path.heap = run.build.select(is_later, run.path.heap, before);
            }
        }
        Ok(())
    }

    pub fn end_all(&self, run: &mut Execution) {
        for &(object, _) in &self.objects {
            let start = run.build.start_of(object);
            end_life(run, start);
        }
    }
}

fn definition_of(here: &Position, alloca: RegisterId) -> (TypeId, Option<Operand>, u64) {
    match here.function().registers[alloca].definition.map(|id| &here.task.module.instructions[id].operation) {
        Some(&Operation::Alloca { element, count, alignment }) => (element, count, alignment),
        _ => unreachable!("only allocas make locals"),
    }
}

fn local_name(here: &Position, alloca: RegisterId) -> String {
    here.plan.name(here.function(), alloca).unwrap_or_else(|| "temporary".into())
}
