//! `--trace`: a counterexample as what each line changes.

use super::{Location, locate};
use crate::analysis::Program;
use crate::ir::InstructionId;
use crate::replay::Debugger;
use crate::replay::view::{Cell, Content, Motion, Stride};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

const MOST_LINES: usize = 2_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TraceStep {
    pub location: Location,
    /// The debugger's number for it.
    #[serde(default)]
    pub step: u32,
    /// Threads are numbered from 0 as they start.
    #[serde(default)]
    pub thread: u8,
    /// How many calls are under way.
    pub depth: usize,
    /// Each variable or part of one, with its new value.
    pub changes: Vec<(String, String)>,
    /// Steps are left out after this one.
    pub is_cut: bool,
}

pub(crate) fn trace(program: &Program, debugger: &mut Debugger) -> Vec<TraceStep> {
    let module = &program.module;
    let own =
        (0..).map(InstructionId).zip(&module.instructions).filter(|(_, it)| !module.functions[it.function].library);
    let by_line = FxHashMap::from_iter(own.map(|(id, it)| (it.span.line, id)));
    let mut visit = |from, motion| debugger.snapshot(program, from, motion, Stride::Line, &[]);
    let (mut steps, mut current) = (Vec::new(), visit(0, Motion::To(0)));
    while let Some(before) = current.take() {
        let Some(&instruction) = by_line.get(&before.ir_line) else { break };
        let (mut changes, is_cut) = (Vec::new(), steps.len() + 1 == MOST_LINES);
        current = visit(before.step as usize, Motion::Into).filter(|after| after.step > before.step && !is_cut);
        if let Some(after) = &current {
            let frames = after.frames.iter().filter(|_| after.thread == before.thread);
            let variables = frames.flat_map(|it| &it.variables).chain(&after.globals);
            let cells = variables.chain(after.blocks.iter().map(|it| &it.cell)).chain(&after.registers);
            cells.for_each(|cell| collect_changes(cell, &cell.name, &mut changes));
        }
        let (location, depth) = (locate(module, instruction), before.frames.len());
        steps.push(TraceStep { location, step: before.step, thread: before.thread, depth, changes, is_cut });
    }
    // The last step of a run is a stop of its own, on the same line.
    if let [.., before, last] = &steps[..]
        && steps.iter().any(|step| step.thread > 0)
        && (before.thread, before.location.line) == (last.thread, last.location.line)
    {
        steps.pop();
    }
    steps
}

fn collect_changes(cell: &Cell, name: &str, changes: &mut Vec<(String, String)>) {
    match &cell.content {
        Content::Value(text) | Content::Pointer { text, .. } if cell.changed => {
            changes.push((name.into(), text.clone()))
        }
        Content::Elements(parts) => {
            parts.iter().for_each(|it| collect_changes(it, &format!("{name}[{}]", it.name), changes))
        }
        Content::Members(parts) => {
            parts.iter().for_each(|it| collect_changes(it, &format!("{name}.{}", it.name), changes))
        }
        _ => {}
    }
}
