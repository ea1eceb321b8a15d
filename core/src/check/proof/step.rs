//! Encodes one step of a proof, again and again until it covers every loop that needs it and the frames lack nothing.

use crate::analysis::{LoopId, Program};
use crate::check::Report;
use crate::check::limits::Deadline;
use crate::check::questions::{Answer, Questions};
use crate::encode::{CutReason, Encoding, World, encode};
use crate::host::{Stage, poll};
use crate::ir::{Derivation, FunctionId};
use crate::memory::MemoryTheory;
use crate::options::Options;
use crate::transform::Transformed;
use crate::transform::induction::{self, Design, Induced, Stated, can_cover_loops_of, vocabulary};
use itertools::Itertools;

pub(super) type LoopRef = (FunctionId, LoopId);

/// What is to be proved.
#[derive(Clone, Copy)]
pub(super) struct Goal<'a> {
    pub program: &'a Program,
    pub options: &'a Options,
    /// For the loops and calls that the proof does not cover.
    pub unwind: u32,
    /// The loops that are left to that bound, although the encoder cannot see that it is enough.
    pub spared: &'a [LoopRef],
    pub host: &'a Deadline<'a>,
}

pub(crate) struct Step {
    pub program: Program,
    pub derivation: Derivation,
    pub encoding: Encoding,
    pub(super) report: Report,
}

impl Step {
    /// `design` gains the loops that turn out to reach the bound.
    pub(super) fn new(goal: Goal, design: &mut Design) -> Answer<Self> {
        let Goal { options, unwind, host, .. } = goal;
        let Transformed { mut program, mut derivation } = induction::apply(goal.program, design);
        let mut world = World { mishaps: true, ..World::default() };
        loop {
            poll(host, Stage::Encode, 0)?;
            let rules =
                crate::rules::rule_set(MemoryTheory::lowerings(), options, host).expect("a proof has the usual rules");
            let mut encoding = encode((&program, &mut Default::default()), options, unwind, world, rules, false, host);
            encoding.interrupt.take().map_or(Ok(()), Err)?;

            let unbounded = loops_at_bound(&encoding)
                .into_iter()
                .filter_map(|it| original(goal.program, &program, &derivation, it));
            if cover(goal, design, unbounded) {
                Transformed { program, derivation } = induction::apply(goal.program, design);
                continue;
            }
            let (found, asked) = (&encoding.sensitivity, world);
            world.negative_nans |= found.makes_nans;
            world.any_placement |=
                encoding.rewriter.theory.objects.looks_at_addresses() || !found.coincidences.is_empty();
            match encoding.trail.grown.take() {
                Some(frames) => program.frames = Some(frames),
                None if world != asked => {}
                None => {
                    super::instances::add(&mut encoding, host)?;
                    return Ok(Self { program, derivation, encoding, report: Report::blank(options) });
                }
            }
        }
    }

    /// Then it proves nothing: an arbitrary number may have come from a pointer, and does not know its object.
    pub(super) fn finds_objects_by_address(&self) -> bool {
        self.encoding.rewriter.theory.objects.looked_up
    }

    pub(super) fn questions<'a>(&'a mut self, goal: Goal<'a>) -> Questions<'a> {
        Questions::new(&self.program, goal.options, &mut self.encoding, &mut self.report, goal.host)
    }
}

pub(super) fn loops_at_bound(encoding: &Encoding) -> Vec<LoopRef> {
    let cuts = encoding.obligations.cuts.iter();
    cuts.filter_map(
        |cut| if let CutReason::Loop { function, id, .. } = cut.reason { Some((function, id)) } else { None },
    )
    .unique()
    .collect()
}

/// Says whether any was added.
pub(super) fn cover(goal: Goal, design: &mut Design, loops: impl IntoIterator<Item = LoopRef>) -> bool {
    let (program, count) = (goal.program, design.loops.len());
    for (function, id) in loops {
        let is_covered = design.loops.iter().any(|it| (it.function, it.id) == (function, id));
        if !is_covered && !goal.spared.contains(&(function, id)) && can_cover_loops_of(program, function) {
            let (stated, variables) = (Stated::of(program, function, id), vocabulary(program, function, id));
            design.loops.push(Induced { function, id, stated, variables, invariants: Vec::new() });
        }
    }
    design.loops.len() > count
}

fn original(given: &Program, built: &Program, derivation: &Derivation, (function, id): LoopRef) -> Option<LoopRef> {
    let head = &built.module.functions[function].blocks[built.analysis(function).loops.loops[id].head];
    let old = &given.module.instructions[head.instructions().find_map(|it| derivation.old_instruction(it))?];
    Some((function, given.analysis(function).loops.innermost[old.block.index()]?))
}
