//! The threads of one state, as the page shows them, and the schedule that differs from there on.

use super::view::{Lane, LaneStatus};
use crate::inputs::{InputKey, Inputs, Move, Site};
use crate::options::CheckKind;
use crate::replay::machine::Machine;
use crate::replay::outcome::Outcome;
use crate::replay::source_types::Notation;
use crate::replay::thread_words::thread_name;
use crate::replay::threads::{Buffered, Touch};

/// None unless the program has threads. With an outcome, the run has ended so.
pub(super) fn lanes(machine: &mut Machine, outcome: Option<&Outcome>) -> Vec<Lane> {
    if !machine.code.program.has_threads {
        return Vec::new();
    }
    let has_race = matches!(outcome, Some(Outcome::Failed(failure)) if failure.kind == CheckKind::DataRace);
    let next = if has_race { machine.next_accesses() } else { Vec::new() };
    let (machine, words) = (&*machine, machine.thread_words());
    let (threads, names) = (words.threads, &machine.code.names);
    let accesses = |number: usize| if number == threads.current { &next } else { &threads.all[number].accesses };
    let lane = |number: usize| {
        let (thread, is_waiting) = (&threads.all[number], machine.is_kept_waiting(number));
        let races = |touch: &&Touch| {
            let mut others =
                (0..threads.all.len()).filter(|&it| it != number && [it, number].contains(&threads.current));
            has_race && others.any(|other| accesses(other).iter().any(|it| it.conflicts_with(touch)))
        };
        let id = number as u8;
        let moves = [Move::Run(id), Move::Hold(id), Move::Flush(id)];
        Lane {
            name: thread_name(number),
            routine: thread.routine.map(|it| names.function(it).into()),
            line: names.line(words.here_in(number).blamed_instruction()),
            status: match () {
                () if thread.has_finished => LaneStatus::Finished,
                () if is_waiting => LaneStatus::Waiting,
                () if number == threads.current => LaneStatus::Running,
                () => LaneStatus::Ready,
            },
            waits_for: thread.wait.as_ref().filter(|_| is_waiting).map(|wait| words.wait(wait)),
            is_in_cycle: is_waiting && threads.is_in_cycle(number),
            holds: thread.locks.iter().map(|(lock, is_shared)| (words.object(lock), *is_shared)).collect(),
            race: accesses(number).iter().find(races).map(|touch| words.access(touch)),
            buffer: thread.buffer.iter().map(|store| buffered(machine, store)).collect(),
            moves: moves.into_iter().filter(|&it| outcome.is_none() && machine.allows(it)).collect(),
        }
    };
    (0..threads.all.len()).map(lane).collect()
}

fn buffered(machine: &Machine, Buffered { touch, runs, .. }: &Buffered) -> String {
    let (memory, debug, (object, offset)) = (&machine.state().memory, &machine.code.module.debug, touch.place);
    let part = machine.code.names.part(&memory[object], offset, true).narrowed(debug, Some(touch.length));
    let mut contents = memory[object].contents.clone();
    contents.paste(offset, runs.clone());
    let notation = part.ty.and_then(|ty| ty.notation(debug)).unwrap_or(Notation::Unsigned);
    let value = contents
        .whole(offset, touch.length)
        .map(|it| machine.speller().spell_scalar(it, notation, 8 * touch.length as u32, None));
    format!("{} = {}", part.spell(), value.unwrap_or("…".into()))
}

/// The inputs of the run that is the same up to the machine's state and then makes this move. Nothing later is scheduled.
pub(super) fn with_move(machine: &mut Machine, made: Move) -> Option<Inputs> {
    let position = machine.position();
    let (threads, mut inputs) = (&machine.state().threads, machine.reads().inputs().clone());
    let arrival = (Site::At(position.scope, position.instruction), Vec::new());
    let (site, mut moves) = threads.decision.clone().unwrap_or(arrival);
    inputs.values.retain(|key, _| !matches!(key, InputKey::Switch(site) if !threads.followed.contains(site)));
    moves.push(made);
    moves.extend(matches!(made, Move::Flush(_)).then_some(Move::Run(threads.current as u8)));
    inputs.values.insert(InputKey::Switch(site), Move::pack(&moves));
    machine.allows(made).then_some(inputs)
}
