//! The witness index (Jana et al., "Scaling Bounded Model Checking by Transforming Programs with Arrays"): a loop over
//! an array runs only the iteration of one arbitrary index, and its last.
//!
//! It adds blocks and instructions, and changes nothing but the targets of jumps. It is sound for two reasons.
//!
//! 1. Whatever the witness is, the new program can follow any run of the old one up to its first failure. It skips
//!    iterations by moving the counters on and forgetting all else that they could have written.
//! 2. Checks count only while the witness is *in focus*, and for each point of a run, some witness is in focus there.
//!    So every check is made in every iteration, for some witness. Nested loops have a witness each.

mod effects;
mod expression;
mod iteration;
mod library_state;
mod skip;
mod subscripts;
mod summary;
mod variables;
mod writer;

use super::Transformed;
use crate::analysis::{LoopId, Program};
use crate::arrange::Arrange;
use crate::host::{self, Host, Interrupt, Stage};
use crate::ir::{Builder, CastOp, FunctionId, InstructionId, Operand, Operation, Predicate, Type};
use crate::options::{CheckKind, Options, PoisonMode};
use effects::{Effects, Obstacle};
use iteration::Iteration;
use rustc_hash::FxHashMap;
use skip::{Entrances, Skip};
use summary::Summary;
use variables::Variables;
use writer::Writer;

/// How far a pointer is traced back. It also ends a cycle in unreachable code.
const LONGEST_CHAIN: usize = 64;

/// Each level of nesting doubles the formula.
pub(crate) const MOST_LEVELS: usize = 4;

/// What became of each loop.
#[derive(Debug)]
pub(crate) struct Abstraction {
    pub loops: Vec<Treatment>,
}

#[derive(Debug)]
pub(crate) struct Treatment {
    /// In the original program.
    pub statement: InstructionId,
    /// Why the loop is left to the bound. Completes "it ...".
    pub obstacle: Option<Obstacle>,
}

/// There is no new program if every loop is left to the bound.
pub(crate) fn apply(
    program: &Program,
    options: &Options,
    host: &dyn Host,
) -> Result<(Abstraction, Option<Transformed>), Interrupt> {
    let variables = Variables::of(program);
    let effects = Effects::of(&variables);
    let mut pass = Pass {
        variables: &variables,
        effects: &effects,
        options,
        builder: Builder::new(&program.module),
        loops: Vec::new(),
        levels: FxHashMap::default(),
    };
    for &function in effects.callees_first.iter().rev() {
        pass.transform(function, host)?;
    }
    let Pass { builder, mut loops, .. } = pass;
    loops.arrange_by_key(|it| it.statement);
    let transformed = loops.iter().any(|it| it.obstacle.is_none()).then(|| Transformed::new(program, builder));
    Ok((Abstraction { loops }, transformed))
}

pub(crate) fn applies(program: &Program, options: &Options) -> bool {
    matches!(apply(program, options, &()), Ok((_, Some(_))))
}

struct Pass<'a> {
    variables: &'a Variables<'a>,
    effects: &'a Effects<'a>,
    options: &'a Options,
    builder: Builder<'a>,
    loops: Vec<Treatment>,
    /// How many abstracted loops may be running when a function is called. Such loops make no recursive or indirect
    /// call, so every caller that matters is transformed before its callees.
    levels: FxHashMap<FunctionId, usize>,
}

impl Pass<'_> {
    fn transform(&mut self, function: FunctionId, host: &dyn Host) -> Result<(), Interrupt> {
        let body = &self.variables.module.functions[function];
        let loops = &self.variables.program.analysis(function).loops;
        let outside = self.levels.get(&function).copied().unwrap_or(0);
        // By loop, the first level that is free inside it. A loop comes after its parent.
        let mut inside = Vec::new();
        let level_in = |inside: &[usize], id: Option<LoopId>| id.map_or(outside, |id| inside[id.index()]);
        for (index, found) in loops.loops.iter().enumerate() {
            host::poll(host, Stage::Encode, 0)?;
            let mut level = level_in(&inside, found.parent);
            if !body.library {
                let obstacle = self.abstract_loop(function, LoopId::new(index), level).err();
                level += usize::from(obstacle.is_none());
                self.loops.push(Treatment {
                    statement: loops.statement(self.variables.module, body, LoopId::new(index)),
                    obstacle,
                });
            }
            inside.push(level);
        }
        for &block in &loops.order {
            let level = level_in(&inside, loops.innermost[block.index()]);
            for id in body.blocks[block].instructions() {
                if let Some(callee) = self.effects.callee(id) {
                    self.levels.entry(callee).and_modify(|it| *it = level.max(*it)).or_insert(level);
                } else if level == 0 && !body.library {
                    self.focus_on_read(id);
                }
            }
        }
        Ok(())
    }

    fn abstract_loop(&mut self, function: FunctionId, id: LoopId, level: usize) -> Result<(), Obstacle> {
        let (program, checks) = (self.variables.program, self.options.checks);
        if program.poison == PoisonMode::Deferred {
            return Err("may carry poison from one iteration to the next, as optimised code does".into());
        }
        if checks.contains(CheckKind::UnsignedOverflow) && !program.unsigned_overflow_instrumented {
            return Err("would be skipped with arithmetic that the `unsigned-overflow` check forbids".into());
        }
        if level == MOST_LEVELS {
            return Err(format!("lies inside {MOST_LEVELS} abstracted loops, which is the limit"));
        }
        let iteration = Iteration::of(self.variables, self.effects, function, id)?;
        let summary = Summary::of(&iteration, checks)?;
        library_state::check_forgettable(&iteration)?;
        let head = iteration.blocks[0];
        let out = Writer::new(self.variables, &mut self.builder, function, format!("loop-{}", id.0 + 1));
        let Entrances { enter, again } = Skip { out, summary: &summary, level }.write(head);
        for &(from, ..) in iteration.body.edges.iter().filter(|edge| edge.1 == head) {
            self.builder.redirect(from, head, if iteration.contains(from) { again } else { enter });
        }
        Ok(())
    }

    /// Outside the loops any witness will do, and the most telling is the index of the latest read.
    fn focus_on_read(&mut self, id: InstructionId) {
        let module = self.variables.module;
        let instruction = &module.instructions[id];
        if matches!(instruction.operation, Operation::Store { .. }) {
            return;
        }
        for (level, index) in subscripts::accessed_by(self.variables, id).into_iter().take(MOST_LEVELS).enumerate() {
            let is_integer = matches!(module.types[module.type_of(instruction.function, index)], Type::Int(_));
            if !is_integer || matches!(index, Operand::Constant(_)) && module.literal(index).is_none() {
                continue;
            }
            let prefix = format!("read-{}.{level}", id.0);
            let mut out = Writer::new(self.variables, &mut self.builder, instruction.function, prefix);
            out.build.insert_before(id);
            let (index, witness) = (out.build.resize(index, CastOp::SExt, 64), out.witness(level));
            let hit = out.build.compare(Predicate::Eq, index, witness);
            out.focus(level, hit);
        }
    }
}
