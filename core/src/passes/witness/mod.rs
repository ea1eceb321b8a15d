//! The witness index (Jana et al., "Scaling Bounded Model Checking by Transforming Programs with Arrays"): a loop over
//! an array runs only the iteration of one arbitrary index, and its last.
//!
//! The pass adds text to the LLVM IR and changes nothing but the targets of jumps. It is sound for two reasons.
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

pub(crate) use library_state::replace_stand_ins;

use crate::host::{self, Host, Interrupt, Stage};
use crate::ir::{CastOp, FunctionId, InstructionId, Operand, Operation, Type};
use crate::library::Program;
use crate::options::{CheckKind, Options, PoisonMode};
use crate::passes::{LoopId, literal};
use effects::{Effects, Obstacle};
use iteration::Iteration;
use rustc_hash::FxHashMap;
use skip::Skip;
use std::collections::BTreeSet;
use std::ops::Range;
use summary::Summary;
use variables::Variables;
use writer::{Writer, spell};

/// How far a pointer is traced back. It also ends a cycle in unreachable code.
const LONGEST_CHAIN: usize = 64;

/// Each level of nesting doubles the formula.
pub(crate) const MOST_LEVELS: usize = 4;

/// Changes to the text of a module, and what became of each loop.
#[derive(Debug, Default)]
pub(crate) struct Abstraction {
    /// In the order of the text.
    pub edits: Vec<Edit>,
    pub loops: Vec<Treatment>,
}

#[derive(Debug)]
pub(crate) struct Edit {
    pub replaced: Range<usize>,
    pub text: String,
}

#[derive(Debug)]
pub(crate) struct Treatment {
    pub statement: InstructionId,
    /// Why the loop is left to the bound. Completes "it ...".
    pub obstacle: Option<Obstacle>,
}

impl Abstraction {
    /// `program` is parsed from `text`.
    pub fn of(text: &str, program: &Program, options: &Options, host: &dyn Host) -> Result<Self, Interrupt> {
        let variables = Variables::of(program);
        let effects = Effects::of(&variables);
        let mut pass = Pass {
            variables: &variables,
            effects: &effects,
            options,
            result: Self::default(),
            needs: BTreeSet::new(),
            levels: FxHashMap::default(),
        };
        for &function in effects.callees_first.iter().rev() {
            pass.transform(function, host)?;
        }
        let Pass { mut result, needs, .. } = pass;
        result.loops.sort_by_key(|it| it.statement);
        if result.loops.iter().all(|it| it.obstacle.is_some()) {
            result.edits.clear();
            return Ok(result);
        }
        let builtins = format!(
            "declare void @witness-assume(i1)\ndeclare void @witness-focus(i32, i1)\n\
             declare void @witness-forget(ptr, i{}, i1)\ndeclare void @witness-counter-wraps()",
            program.module.types.pointer_width()
        );
        let ending = needs.into_iter().chain([builtins]).map(|item| format!("\n{item}")).collect::<String>();
        result.edits.push(Edit { replaced: text.len()..text.len(), text: format!("{ending}\n") });
        result.edits.sort_by_key(|edit| edit.replaced.start);
        Ok(result)
    }

    pub fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }

    /// The new program, to be read.
    pub fn apply(&self, text: &str) -> String {
        self.apply_marked(text).0
    }

    /// The same, and where the edits lie in it.
    pub fn apply_marked(&self, text: &str) -> (String, Vec<Range<usize>>) {
        self.splice(text, |edit| edit.text.clone())
    }

    /// The new program with each edit on one line, so that lines keep their numbers, and where the edits lie in it.
    pub fn apply_within_lines(&self, text: &str) -> (String, Vec<Range<usize>>) {
        self.splice(text, |edit| match edit.replaced.start == text.len() {
            true => edit.text.clone(),
            false => {
                edit.text.split('\n').map(|line| line.split(';').next().unwrap_or(line)).collect::<Vec<_>>().join(" ")
            }
        })
    }

    fn splice(&self, text: &str, render: impl Fn(&Edit) -> String) -> (String, Vec<Range<usize>>) {
        let (mut result, mut ranges, mut copied) = (String::new(), Vec::new(), 0);
        for edit in &self.edits {
            result += &text[copied..edit.replaced.start];
            let start = result.len();
            result += &render(edit);
            ranges.push(start..result.len());
            copied = edit.replaced.end;
        }
        (result + &text[copied..], ranges)
    }
}

struct Pass<'a> {
    variables: &'a Variables<'a>,
    effects: &'a Effects<'a>,
    options: &'a Options,
    result: Abstraction,
    needs: BTreeSet<String>,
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
                self.result.loops.push(Treatment {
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
        self.needs.extend(library_state::declarations(&iteration)?);
        let head = iteration.blocks[0];
        let out = Writer::new(self.variables, function, format!("loop-{}", id.0 + 1));
        for &(from, _, span) in iteration.body.edges.iter().filter(|edge| edge.1 == head) {
            let text = out.name(if iteration.contains(from) { "again" } else { "enter" });
            self.result.edits.push(Edit { replaced: span.start as usize..span.end as usize, text });
        }
        let head = &iteration.body.blocks[head];
        let text = Skip { out, summary: &summary, level, needs: &mut self.needs }.write(&spell('%', &head.name));
        self.insert(head.start, text + "\n");
        Ok(())
    }

    /// Outside the loops any witness will do, and the most telling is the index of the latest read.
    fn focus_on_read(&mut self, id: InstructionId) {
        let module = self.variables.module;
        let instruction = &module.instructions[id];
        if matches!(instruction.operation, Operation::Store { .. }) {
            return;
        }
        let mut out = Writer::new(self.variables, instruction.function, format!("read-{}", id.0));
        for (level, index) in subscripts::accessed_by(self.variables, id).into_iter().take(MOST_LEVELS).enumerate() {
            let Type::Int(width) = module.types[module.type_of(instruction.function, index)] else { continue };
            let index = match (index, literal(module, index)) {
                (Operand::Register(register), _) => out.register(register),
                (_, Some(value)) => value.to_string(),
                _ => continue,
            };
            let index = out.resize(&index, width, CastOp::SExt, 64);
            let witness = out.value(format_args!("load i64, ptr {}", skip::witness_index(level, &mut self.needs)));
            let hit = out.value(format_args!("icmp eq i64 {index}, {witness}"));
            out.line(format_args!("call void @witness-focus(i32 {level}, i1 {hit})"));
        }
        if !out.text.is_empty() {
            self.insert(instruction.span.start, format!("{}  ", out.text.trim_start()));
        }
    }

    fn insert(&mut self, at: u32, text: String) {
        self.result.edits.push(Edit { replaced: at as usize..at as usize, text });
    }
}
