//! The values that a selected expression takes in the run.

use super::recording::Recording;
use super::view::{Motion, Sample, Stride};
use crate::ir::{CastOp, InstructionId, Module, Operand, Operation};
use crate::replay::machine::Machine;
use crate::replay::source_types::{CType, Notation};

const LONGEST_NAME: usize = 48;

/// The results of the instructions on some lines of the IR, which are sorted. If there are more than `most`, the first
/// and the last of them.
pub(super) fn samples(recording: &mut Recording, machine: &mut Machine, ir_lines: &[u32], most: usize) -> Vec<Sample> {
    let module = machine.code.module;
    let is_selected = |id: InstructionId| ir_lines.binary_search(&module.instructions[id].span.line).is_ok();
    let is_wanted = |id: InstructionId| {
        is_selected(id)
            && !makes_a_variable(module, id)
            && module.instructions[id].result.is_some()
            && !widened(module, id).is_some_and(is_selected)
    };
    let (mut range, mut early, mut late) = (0..recording.step_count, Vec::new(), Vec::new());
    while early.len() + late.len() < most {
        let backwards = early.len() >= most.div_ceil(2);
        let Some(step) = recording.find_instruction(machine, range.clone(), backwards, &is_wanted) else { break };
        range = if backwards { range.start..step } else { step + 1..range.end };
        if backwards { &mut late } else { &mut early }.extend(sample(recording, machine, step));
    }
    if let Some(first) = late.last_mut() {
        first.follows_gap = recording.find_instruction(machine, range, true, &is_wanted).is_some();
    }
    early.extend(late.into_iter().rev());
    early
}

/// That has no value in C.
fn makes_a_variable(module: &Module, id: InstructionId) -> bool {
    let instruction = &module.instructions[id];
    matches!(instruction.operation, Operation::Alloca { .. })
        && module.functions[instruction.function].subprogram.is_some()
}

/// For a conversion that C makes without a word, what it converts.
fn widened(module: &Module, id: InstructionId) -> Option<InstructionId> {
    let instruction = &module.instructions[id];
    let function = Some(&module.functions[instruction.function]).filter(|it| it.subprogram.is_some())?;
    match instruction.operation {
        Operation::Cast { op: CastOp::ZExt | CastOp::SExt | CastOp::FpExt, value: Operand::Register(from), .. } => {
            function.registers[from].definition
        }
        _ => None,
    }
}

/// A call has its result only once it has returned; an instruction that fails never has one.
fn sample(recording: &mut Recording, machine: &mut Machine, step: usize) -> Option<Sample> {
    let (module, id) = (machine.code.module, recording.step(machine, step).instruction);
    let done = recording.go(machine, step, Motion::Over, Stride::Instruction);
    if recording.step(machine, done).instruction.0 != id.0 + 1 {
        return None;
    }
    recording.visit(machine, done);
    let (instruction, debug) = (&module.instructions[id], &module.debug);
    let (register, function) = (instruction.result?, &module.functions[instruction.function]);
    let (value, expressions) =
        (&machine.frame().registers[register.index()], machine.code.names.expressions(instruction.function));
    let expression = expressions.of(Operand::Register(register));
    let name = match expression.text().filter(|text| text.len() <= LONGEST_NAME) {
        _ if function.subprogram.is_none() => format!("%{}", function.registers[register].name),
        text => text.unwrap_or("result").into(),
    };
    let value = match (&value[..], module.types.scalar_width(instruction.ty)) {
        ([scalar], Some(width)) => {
            let guessed = Notation::of(&module.types, instruction.ty)
                .with_sign(expressions.is_signed(Operand::Register(register)));
            let pointee = expression.ty.and_then(|ty| CType::from(ty.pointee(debug)?).size(debug));
            machine.speller().spell_scalar(
                scalar,
                expression.ty.and_then(|ty| ty.notation(debug)).unwrap_or(guessed),
                width,
                pointee,
            )
        }
        _ => machine.speller().spell_value(value, instruction.ty),
    };
    Some(Sample { step: step as u32, ir_line: instruction.span.line, name, value, follows_gap: false })
}
