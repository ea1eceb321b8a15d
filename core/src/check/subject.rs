//! From text to the program that is encoded: parsing, linking and transforming.

use super::{Error, Report, Stats, properties};
use crate::analysis::{Fact, Program, goals};
use crate::encode::Sharing;
use crate::host::Host;
use crate::ir::{self, Derivation, FunctionId, Line};
use crate::library::{CONTRACT, NoEntry};
use crate::options::{CheckKind, Criterion, MemoryModel, Options, PoisonMode};
use crate::transform::witness::{self, Abstraction};
use crate::transform::{Transformed, annotations, jumps};
use std::cell::RefCell;

/// The program as it was given, when another is encoded in its place.
pub(crate) struct Original {
    pub program: Program,
    /// The way back to it.
    pub derivation: Derivation,
}

/// What is encoded, and what it was made from.
pub(crate) struct Subject {
    /// Under `--abstract-arrays` it has more instructions than the text, but the same lines.
    pub program: Program,
    pub original: Option<Original>,
    /// What one encoding of threads learns saves the next from learning it. With all states merged it sees rivals that
    /// are none, so that way has the second to itself.
    pub sharing: [RefCell<Sharing>; 2],
}

impl Subject {
    pub fn of(program: Program, original: Option<Original>) -> Self {
        Self { program, original, sharing: Default::default() }
    }

    pub fn given(&self) -> &Program {
        self.original.as_ref().map_or(&self.program, |original| &original.program)
    }

    /// The program that is encoded.
    pub fn print(&self) -> Vec<Line> {
        let module = &self.program.module;
        self.original.as_ref().map_or_else(|| ir::print(module), |original| original.derivation.print(module))
    }

    /// There is no abstraction unless the options ask for one and the host lets it finish. A stop is noticed again by
    /// the next stage.
    pub fn new(ir: &str, options: &Options, host: &dyn Host) -> Result<(Self, Option<Abstraction>), Error> {
        let mut given = link(ir, options, host)?;
        validate_names(&given, options).map_err(Error::Options)?;
        validate_checks(&given, options).and(properties::validate(&given, options)).map_err(Error::Options)?;
        if given.pair.is_some() && options.abstract_arrays {
            return Err(Error::Options("the witness index cannot be used to compare two functions".into()));
        }
        if given.has_threads && (given.pair.is_some() || options.abstract_arrays) {
            return Err(Error::Options(
                "a program with threads or locks can have neither a pair nor a witness index".into(),
            ));
        }
        if given.pair.is_some() && options.prove {
            return Err(Error::Options("two functions can be compared only within a bound, not by induction".into()));
        }
        if options.explain && (given.pair.is_some() || options.abstract_arrays) {
            return Err(Error::Options("a verdict cannot be explained for a pair, or under the witness index".into()));
        }
        if let Some(criterion) = options.cover {
            if given.pair.is_some() || options.abstract_arrays {
                return Err(Error::Options("goals cannot be covered in a pair, or under the witness index".into()));
            }
            place_probes(&mut given, criterion);
        }
        let applied = options.abstract_arrays.then(|| witness::apply(&given, options, host).ok()).flatten();
        let (abstraction, transformed) = applied.unzip();
        let subject = match transformed.flatten() {
            Some(Transformed { program, derivation }) => {
                Self::of(program, Some(Original { program: given, derivation }))
            }
            None => Self::of(given, None),
        };
        Ok((subject, abstraction))
    }
}

fn place_probes(program: &mut Program, criterion: Criterion) {
    let facts = goals(program, criterion).into_iter().flat_map(|goal| goal.ways).flatten();
    for Fact { instruction, value, .. } in facts {
        let probe = program.probes.entry(instruction).or_default();
        *probe = probe.or(value);
    }
}

fn link(ir: &str, options: &Options, host: &dyn Host) -> Result<Program, Error> {
    let mut module = ir::parse_for(options.target, ir, host)?;
    module.debug.cites_ir = options.cites_ir;
    ir::resolve_symbols(&mut module).map_err(Error::Link)?;
    let module = annotations::lower(module, options.checks).map_err(Error::Link)?;
    let module = jumps::lower(&module).unwrap_or(module);
    Program::link(module, options).map_err(|NoEntry { message, candidates }| Error::NoEntry { message, candidates })
}

pub(super) fn blank_report(program: &Program, options: &Options, unwind: u32) -> Report {
    let module = &program.module;
    let instructions = module.instructions.iter().filter(|it| !module.functions[it.function].library).count();
    Report {
        entry: module.functions[program.entry].name.trim_end_matches(CONTRACT).into(),
        compared: program.pair.as_ref().map(|it| [it.first, it.second].map(|id| module.functions[id].name.clone())),
        unwind,
        poison: program.poison,
        pointer_inputs: options.pointer_inputs.filter(|_| program.has_pointer_inputs),
        memory_model: program.starts_threads().then(|| options.memory_model.unwrap_or(MemoryModel::Sc)),
        allocates: program.allocates(),
        stubbed: program.stubbed.iter().map(|&id| module.functions[id].name.clone()).collect(),
        stats: Stats { instructions, ..Stats::default() },
        ..Report::blank(options)
    }
}

fn validate_names(program: &Program, options: &Options) -> Result<(), String> {
    let own = |name: &str| program.module.function_named(name).filter(|&id| program.module.functions[id].has_body());
    let loop_count = |function: FunctionId| program.analysis(function).loop_numbers.iter().flatten().count();
    // A command for CBMC also names the loops of its own library.
    for name in options.unwindset.names().filter(|name| own(name).is_none() && !options.cbmc_bounds) {
        let (function, number) = name.rsplit_once('.').unwrap_or((name, ""));
        match own(function).map(loop_count) {
            Some(count) if (0..count).any(|known| known.to_string() == number) => {}
            Some(0) => return Err(format!("a bound is set for `{name}`, but `{function}` has no loop")),
            Some(count) => {
                return Err(format!(
                    "a bound is set for `{name}`, but the loops of `{function}` go from 0 to {}",
                    count - 1
                ));
            }
            None => {
                return Err(format!("a bound is set for `{name}`, but there is no function `{function}` with a body"));
            }
        }
    }
    Ok(())
}

/// A check that could not see its faults is refused, since it would pass.
fn validate_checks(program: &Program, options: &Options) -> Result<(), String> {
    use CheckKind::{Conversion, PointerArithmetic, Uninitialised};
    let obstacle = |kind| match kind {
        Conversion if !program.conversions_instrumented => Some("IR does not say which integers are signed"),
        Uninitialised | PointerArithmetic if program.poison == PoisonMode::Deferred && !program.poison_is_unclear => {
            Some("an optimiser removes such faults and makes harmless ones")
        }
        Uninitialised if options.abstract_arrays => Some("the witness index skips the rounds that write"),
        Uninitialised if program.pair.is_some() => Some("in a pair, an unwritten value is a choice"),
        _ => None,
    };
    let refusal = |kind| Some(format!("`{kind}` cannot be checked here: {}; leave that check out", obstacle(kind)?));
    options.checks.iter().find_map(refusal).map_or(Ok(()), Err)
}
