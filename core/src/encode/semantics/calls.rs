//! Calls and returns: which functions a call can lead to, and what crosses it.

use super::branches::bad_target;
use super::fast_math::loosen;
use super::locals::Locals;
use super::operands::Operands;
use super::poison::require_defined;
use super::promises::{hold_to, insist_on};
use super::storage::{Storage, SuspendedFrame};
use super::unwritten::require_written;
use super::variadic::write_header;
use crate::analysis::uses_of_values::{returns_scalar, uses_every_argument};
use crate::encode::path::{Ended, Execution, Flow, Path};
use crate::encode::position::Position;
use crate::encode::value::Value;
use crate::ilr::{Op, TermId};
use crate::ir::{Attributes, Call, FunctionId, InstructionId, Operand, Operation};
use crate::library::variadic::Layout;
use crate::memory::ObjectKind;
use crate::options::{CheckKind, PoisonMode};
use smallvec::SmallVec;

pub(super) type Arguments = SmallVec<[Value; 4]>;

pub(super) enum Callee {
    Named(FunctionId),
    Pointer(TermId),
}

/// A call whose callees are still to be encoded.
pub(crate) struct Invocation {
    pub arguments: Vec<Value>,
    /// The caller's, which no callee can change.
    pub slots: Vec<Option<Value>>,
    /// Each with the part of the path that goes there; the last comes first.
    pub callees: Vec<(FunctionId, Path)>,
}

impl Invocation {
    /// Takes the path.
    pub(super) fn new(run: &mut Execution, callee: Callee, arguments: Arguments) -> Self {
        if run.build.record.is_some() {
            // No instruction computes the `&x` that is passed.
            for argument in arguments.iter().filter(|it| it.len() == 1) {
                if run.build.rewriter.terms[argument[0].term].op == Op::Pointer {
                    run.here.note_value(run.build, argument);
                }
            }
        }
        let (slots, mut callees) = (std::mem::take(&mut run.path.slots), Vec::new());
        match callee {
            Callee::Named(function) => callees = vec![(function, run.path.take())],
            Callee::Pointer(pointer) => {
                let Err(Ended) = find_callees(run, pointer, &mut callees);
                callees.reverse();
            }
        }
        Self { arguments: arguments.into_vec(), slots, callees }
    }
}

fn find_callees(
    run: &mut Execution,
    pointer: TermId,
    callees: &mut Vec<(FunctionId, Path)>,
) -> Flow<std::convert::Infallible> {
    for object in run.build.targets(pointer).objects() {
        if let Some(ObjectKind::Function(function)) = run.build.objects().get(object).map(|object| object.kind) {
            let is_callee = run.build.is_at(pointer, object, 0);
            run.branch_off(is_callee, |taken| callees.push((function, taken.path.take())))?;
        }
    }
    bad_target(run, pointer, "call")
}

pub(super) fn current_call<'a>(here: &Position<'a>) -> &'a Call {
    let Operation::Call(call) = &here.instruction().operation else { unreachable!("it is a call") };
    call
}

/// A value that crosses a call, under the attributes at the call and at the function.
pub(super) fn cross(run: &mut Execution, mut value: Value, attributes: [Option<&Attributes>; 2]) -> Flow<Value> {
    for promises in attributes.into_iter().flatten() {
        value = hold_to(run, value, promises)?;
    }
    attributes.into_iter().flatten().try_for_each(|promises| insist_on(run, &value, promises))?;
    Ok(value)
}

pub(super) fn cross_arguments(
    run: &mut Execution,
    callee: FunctionId,
    call: &Call,
    arguments: &[Value],
) -> Flow<Arguments> {
    let parameters = &run.task.module.functions[callee].parameters;
    if run.task.is_on(CheckKind::Uninitialised) && uses_every_argument(run.task.program, callee) {
        arguments.iter().try_for_each(|argument| require_written(run, argument))?;
    }
    let pairs = arguments.iter().zip(&call.arguments).enumerate();
    let crossed = pairs.map(|(index, (value, (operand, given)))| {
        let value = cross(run, value.clone(), [Some(given), parameters.get(index)])?;
        loosen(run, run.here.instruction().fast_math, run.here.type_of(*operand), value, index + 1)
    });
    crossed.collect()
}

/// The arguments of the current call as a function with a body gets them, if the call fits its type.
pub(crate) fn accept_arguments(run: &mut Execution, callee: FunctionId, arguments: &[Value]) -> Flow<Arguments> {
    let (call, function) = (current_call(&run.here), &run.task.module.functions[callee]);
    let arguments = cross_arguments(run, callee, call, arguments)?;
    let count = function.parameters.len();
    let passed = call.arguments.iter().map(|&(operand, _)| run.here.type_of(operand));
    if !passed.take(count).eq(function.registers[..count].iter().map(|parameter| parameter.ty))
        || run.here.instruction().ty != function.result && result_is_used(&run.here)
    {
        return run.unsupported(format!("a call to `{}` that does not match its type", function.name));
    }
    Ok(arguments)
}

fn result_is_used(here: &Position) -> bool {
    let uses = |result, id: InstructionId| {
        here.task.module.instructions[id].operation.operands().contains(&Operand::Register(result))
    };
    here.instruction().result.is_some_and(|result| here.function().instructions().any(|id| uses(result, id)))
}

/// If the path ends while the arguments are passed, the caller's frame stays the current one.
pub(super) fn enter(
    run: &mut Execution,
    storage: &mut Storage,
    callee: FunctionId,
    arguments: &[Value],
) -> Flow<SuspendedFrame> {
    let (call, function) = (current_call(&run.here), &run.task.module.functions[callee]);
    let (named, extra) = arguments.split_at(function.parameters.len());
    let (mut registers, mut locals) = (vec![None; function.registers.len()], storage.locals.for_callee(callee));
    for (index, value) in named.iter().enumerate() {
        let by_value =
            [&function.parameters[index], &call.arguments[index].1].into_iter().find(|it| it.byval.is_some());
        registers[index] = Some(pass(run, storage, &mut locals, by_value, value)?);
    }
    if function.variadic {
        pass_extra(run, storage, &mut locals, call, extra)?;
    }
    if callee == run.task.program.entry && run.here.call.is_none() && run.task.program.pair.is_none() {
        storage.memory.note_given(run);
    }
    Ok(storage.suspend(registers, locals))
}

/// Gives the callee its own copy of a `byval` argument; any other is passed as it is.
fn pass(
    run: &mut Execution,
    storage: &mut Storage,
    callee: &mut Locals,
    attributes: Option<&Attributes>,
    value: &Value,
) -> Flow<Value> {
    let Some(&Attributes { byval: Some(ty), alignment, .. }) = attributes else { return Ok(value.clone()) };
    let types = &run.task.module.types;
    let size = types.allocation_size(ty);
    let copy = callee.make_argument_area(run, size, alignment.unwrap_or(types.alignment(ty)));
    callee.count_argument(size);
    let start = run.build.start_of(copy);
    copy_argument(run, storage, start, value, size)?;
    Ok(start.into())
}

fn pass_extra(run: &mut Execution, storage: &mut Storage, callee: &mut Locals, call: &Call, values: &[Value]) -> Flow {
    let named = call.arguments.len() - values.len();
    let layout = Layout::of(run.task.module, run.here.function, call, named);
    let passed = layout.slots.iter().zip(values).zip(&call.arguments[named..]);
    let passed =
        passed.map(|((slot, value), (_, given))| pass(run, storage, callee, (!slot.by_value).then_some(given), value));
    let values: Vec<Value> = passed.collect::<Flow<_>>()?;
    let area = callee.make_argument_area(run, layout.size, layout.alignment);
    callee.set_variadic_area(area);
    for (number, offset) in layout.header.into_iter().zip((0..).step_by(4)) {
        let number = run.build.number(32, number);
        write_header(run, area, offset, number);
    }
    for (slot, value) in layout.slots.iter().zip(values) {
        let start = run.build.offset(slot.offset);
        let pointer = run.build.pointer(area, start);
        match slot.by_value {
            true => copy_argument(run, storage, pointer, &value, run.task.module.types.allocation_size(slot.ty))?,
            false => storage.memory.write(run, pointer, slot.ty, &value),
        }
    }
    // An optimiser may read an argument under another type.
    if run.task.is_on(CheckKind::ArgumentType) && run.task.program.poison == PoisonMode::Eager {
        storage.memory.watch_variadic_area(area, layout);
    }
    Ok(())
}

fn copy_argument(run: &mut Execution, storage: &mut Storage, to: TermId, from: &Value, size: u64) -> Flow {
    require_defined(run, from)?;
    let size = run.build.offset(size);
    storage.memory.copy(run, &mut storage.operands, to, from[0].term, size, true)
}

/// What the caller gets from a `ret`. The start function's ends the program.
pub(super) fn leave(run: &mut Execution, operands: &mut Operands, result: Option<Operand>) -> Flow<Option<Value>> {
    let result = result.map(|result| operands.operand(run, result, 0)).transpose()?;
    result.iter().for_each(|result| run.here.note_value(run.build, result));
    if run.task.is_on(CheckKind::Uninitialised) && returns_scalar(run.task.module, run.here.function) {
        result.iter().try_for_each(|result| require_written(run, result))?;
    }
    let Some(call) = run.here.call.map(|call| &run.task.module.instructions[call]) else {
        return run.end_program();
    };
    let at_call = match &call.operation {
        Operation::Call(call) => Some(&call.result_attributes),
        _ => None,
    };
    let function = run.here.function();
    let result = result.map(|value| loosen(run, call.fast_math, function.result, value, 0)).transpose()?;
    let result = result.map(|value| cross(run, value, [at_call, Some(&function.result_attributes)]));
    Ok(result.transpose()?.filter(|_| call.ty == function.result))
}
