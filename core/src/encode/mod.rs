//! From a program to a formula: unrolling, inlining, execution conditions and checks.
//!
//! | Part | Answers | Uses |
//! |---|---|---|
//! | `schedule` | Which block, round, call and thread comes next? | `semantics`, `path` |
//! | `semantics` | What does this instruction do to a path? | `path` |
//! | `path` | What holds along a path, and how do paths part and meet? | |
//!
//! The other modules are what the three work with and what they leave behind.

mod builder;
mod company;
mod costs;
mod inputs;
mod layout;
mod obligations;
mod pairing;
mod path;
mod placements;
mod plan;
mod position;
mod record;
mod schedule;
mod semantics;
mod sharing;
mod source_types;
mod task;
mod trail;
mod turns;
mod value;
mod world;

pub(crate) use costs::{Costs, Spender};
pub(crate) use inputs::InputVariables;
pub(crate) use layout::Layout;
pub(crate) use obligations::{Cut, CutReason, Obligations, Observation};
pub(crate) use pairing::{LOOSE_UNDEF, Pairing};
pub(crate) use plan::reachable_assertions;
pub(crate) use record::{BlockCopy, Context, Origin, Record};
pub(crate) use sharing::Sharing;
pub(crate) use source_types::SourceTypes;
pub(crate) use trail::{Change, Fresh, Leap, Mark, Quantifier, Trail};
pub(crate) use turns::{Turn, schedule};
pub(crate) use world::{Interleavings, Sensitivity, World};

use crate::analysis::Program;
use crate::host::{Host, Interrupt};
use crate::inputs::Scopes;
use crate::ir::FunctionId;
use crate::memory::{MemoryTheory, Strategy};
use crate::options::Options;
use crate::rewrite::{Rewriter, RuleSet};
use builder::Builder;
use path::{Formula, Ledger, Path};
use position::Position;
use schedule::Unrolling;
use semantics::Semantics;
use std::collections::BTreeSet;
use task::Task;

/// A program as terms. If encoding was interrupted, it is what had been made by then.
pub(crate) struct Encoding {
    pub rewriter: Rewriter<MemoryTheory>,
    pub obligations: Obligations,
    pub layout: Layout,
    pub sensitivity: Sensitivity,
    pub inputs: InputVariables,
    pub pairing: Pairing,
    pub trail: Trail,
    pub scopes: Scopes,
    /// Of a program with threads.
    pub turns: Vec<Turn>,
    /// The functions with no body whose calls were taken to be harmless.
    pub assumed_functions: BTreeSet<FunctionId>,
    pub costs: Costs,
    /// Of the user's functions.
    pub called: BTreeSet<FunctionId>,
    /// Calls of the user's functions.
    pub context_count: usize,
    pub record: Option<Record>,
    pub interrupt: Option<Interrupt>,
}

/// With `record`, the raw terms are kept, and where each came from.
pub(crate) fn encode(
    (program, sharing): (&Program, &mut Sharing),
    options: &Options,
    unwind: u32,
    world: World,
    mut rules: RuleSet,
    record: bool,
    host: &dyn Host,
) -> Encoding {
    let task = Task::new(program, options, unwind, world);
    loop {
        let lessons = sharing.lessons;
        let encoding = encode_once(&task, sharing, rules, record, host);
        if sharing.lessons == lessons || encoding.interrupt.is_some() {
            return encoding;
        }
        rules = encoding.rewriter.rules;
    }
}

fn encode_once<'a>(
    task: &'a Task<'a>,
    sharing: &mut Sharing,
    rules: RuleSet,
    record: bool,
    host: &'a dyn Host,
) -> Encoding {
    let Task { program, options, world, .. } = *task;
    let module = &program.module;
    let mut theory = MemoryTheory::new(module.types.pointer_width(), module.types.big_endian());
    theory.objects.symbolic_addresses = world.any_placement;
    theory.objects.are_unordered = program.has_threads;
    theory.strategy = Strategy::of(options, record);

    let rewriter = Rewriter::new(rules, theory, record);
    let mut build = Builder::new(rewriter, module.types.pointer_width(), record.then(Record::default), host);

    let (start, mut path) = (Position::start(task), Path::initial(&mut build));
    let mut formula = Formula::new(build);
    let mut semantics = Semantics::new(&mut formula.at(start, &mut path));
    let Unrolling { scopes, costs, called, context_count, turns } = match program.has_threads {
        true => schedule::interleave(&mut formula, &mut semantics, sharing, start, path),
        false => schedule::unroll(&mut formula, &mut semantics, start, path),
    };

    let (mut build, Ledger { obligations, mut inputs, sensitivity, pairing, trail, .. }) = formula.finish();
    let layout = layout::constrain_addresses(&mut build, &obligations, &mut inputs, world);
    let (rewriter, record, interrupt) = build.finish();
    Encoding {
        rewriter,
        obligations,
        layout,
        sensitivity,
        inputs,
        pairing,
        trail,
        scopes,
        turns,
        assumed_functions: semantics.into_assumed_functions(),
        costs,
        called,
        context_count,
        record,
        interrupt,
    }
}
