//! The two runs of a pair as rows, so that both can be stepped together. A call is one step.

use super::view::{Deed, SideBySide};
use crate::host::Host;
use crate::ir::{Instruction, InstructionId, Operand, Operation};
use crate::replay::machine::Machine;
use crate::replay::outcome::Outcome;
use crate::replay::pair::Turn;
use crate::replay::source_types::Notation;
use crate::replay::value::Scalar;

/// Of each function. The last is always among them.
const MOST_DEEDS: usize = 500;
const RESULT: &str = "returns";

/// `by_source` leaves out what has no name in C.
pub(super) fn side_by_side(machine: &mut Machine, by_source: bool, host: &dyn Host) -> SideBySide {
    let (mut sides, mut running, mut is_cut) = ([Vec::new(), Vec::new()], None, false);
    let outcome = loop {
        let side = match machine.state().turn {
            _ if machine.state().stack.depth() != 1 || machine.in_library() => None,
            Turn::Neither => None,
            Turn::First(_) => Some(0),
            Turn::Second(_) => Some(1),
        };
        if let Some(side) = side {
            let (id, deeds): (_, &mut Vec<Deed>) = (machine.frame().at, &mut sides[side]);
            let finished = running.replace((side, id)).filter(|it| it.0 == side && !by_source);
            for deed in [finished.and_then(|(_, id)| result(machine, id)), effect(machine, id, by_source)] {
                is_cut |= deed.is_some() && deeds.drain(deeds.len().min(MOST_DEEDS - 1)..).count() > 0;
                deeds.extend(deed);
            }
        }
        if let Err(outcome) = machine.may_go_on(host).and_then(|()| machine.step()) {
            break *outcome;
        }
    };
    if let Some((side, id)) = running
        && !matches!(machine.code.module.instructions[id].operation, Operation::Return(_))
    {
        let name = if matches!(outcome, Outcome::Failed(_)) { "fails" } else { "stops" };
        sides[side].push(deed(machine, id, by_source, name.into(), String::new()));
    }
    let rows = align(sides);
    let first_difference = rows.iter().position(differs).unwrap_or(rows.len().saturating_sub(1));
    SideBySide { rows, first_difference, is_cut }
}

fn deed(machine: &Machine, id: InstructionId, by_source: bool, name: String, value: String) -> Deed {
    let module = machine.code.module;
    let (ir_line, location) = (module.instructions[id].span.line, module.instructions[id].location);
    let line = location.filter(|_| by_source).map_or(ir_line, |it| module.debug.locations[it].line);
    Deed { line, ir_line, name, value, is_poison: false, cause: None }
}

fn giving(deed: Deed, id: InstructionId, value: &[Scalar]) -> Deed {
    let poisons = || value.iter().filter_map(|leaf| leaf.poison.as_ref());
    let cause = poisons().find(|it| it.made_by == Some(id)).map(|it| it.detail.clone());
    Deed { is_poison: poisons().next().is_some(), cause, ..deed }
}

/// Of an instruction that has just finished.
fn result(machine: &Machine, id: InstructionId) -> Option<Deed> {
    let Instruction { result, function, ty, operation, .. } = &machine.code.module.instructions[id];
    let register = result.filter(|_| !matches!(operation, Operation::Alloca { .. }))?;
    let name = format!("%{}", machine.code.module.functions[*function].registers[register].name);
    let value = &machine.frame().registers[register.index()];
    Some(giving(deed(machine, id, false, name, machine.speller().spell_value(value, *ty)), id, value))
}

/// Of a store, a branch or a return that is about to run.
fn effect(machine: &mut Machine, id: InstructionId, by_source: bool) -> Option<Deed> {
    let (module, instruction) = (machine.code.module, machine.instruction());
    instruction.location.map(drop).or((!by_source).then_some(()))?;
    let mut operand = |operand: Operand, position| machine.evaluator().operand(operand, position).ok();
    let (name, text, value) = match instruction.operation {
        Operation::Return(None) => (RESULT.into(), String::new(), Default::default()),
        Operation::Return(Some(value)) => {
            let value = operand(value, 0)?;
            (RESULT.into(), machine.speller().spell_result(&value), value)
        }
        Operation::Branch { condition, .. } if by_source => {
            let value = operand(condition, 0)?;
            ("condition".into(), (!value[0].bits.is_zero()).to_string(), value)
        }
        Operation::Store { value, pointer, .. } => {
            let (ty, value, pointer) =
                (module.type_of(instruction.function, value), operand(value, 0)?, operand(pointer, 1)?);
            let (speller, object) = (machine.speller(), pointer[0].object()?);
            let (names, offset) = (&speller.code.names, speller.memory.offset(object, &pointer[0]));
            let object = &speller.memory[object];
            let part = names.part(object, offset, true).narrowed(&module.debug, Some(module.types.store_size(ty)));
            let text =
                match (&value[..], part.ty.and_then(|it| it.notation(&module.debug)), module.types.scalar_width(ty)) {
                    ([scalar], notation, Some(width)) => {
                        speller.spell_scalar(scalar, notation.unwrap_or(Notation::of(&module.types, ty)), width, None)
                    }
                    _ => speller.spell_value(&value, ty),
                };
            (if names.holds_result(&object.kind) { "result".into() } else { part.spell() }, text, value)
        }
        _ => return None,
    };
    Some(giving(deed(machine, id, by_source, name, text), id, &value))
}

/// A number, or a condition, names one thing in one function and another in the other.
fn are_namesakes(ours: &Deed, theirs: &Deed) -> bool {
    ours.name == theirs.name && ours.name != "condition" && ours.name.trim_start_matches('%').parse::<u32>().is_err()
}

/// Namesakes share a row, and so do the last steps. Between those, both functions move on at once.
fn align([mut first, mut second]: [Vec<Deed>; 2]) -> Vec<[Option<Deed>; 2]> {
    let (last, mut rows) = ([first.pop(), second.pop()], Vec::new());
    while !first.is_empty() || !second.is_empty() {
        let meeting = |(ours, deed)| Some([ours, second.iter().position(|it| are_namesakes(deed, it))?]);
        let nearest = first.iter().enumerate().filter_map(meeting).min_by_key(|[ours, theirs]| ours + theirs);
        let [ours, theirs] = nearest.unwrap_or([first.len(), second.len()]);
        for count in [[ours, theirs], [nearest.is_some().into(); 2]] {
            let (mut ours, mut theirs) = (first.drain(..count[0]), second.drain(..count[1]));
            rows.extend((0..count[0].max(count[1])).map(|_| [ours.next(), theirs.next()]));
        }
    }
    rows.extend(last.iter().any(Option::is_some).then_some(last));
    rows
}

/// Where the first function has poison, the second may have anything.
fn differs(row: &[Option<Deed>; 2]) -> bool {
    match row {
        [Some(ours), Some(theirs)] if are_namesakes(ours, theirs) => !ours.is_poison && ours.value != theirs.value,
        [_, theirs] => theirs.as_ref().is_some_and(|it| it.cause.is_some()),
    }
}
