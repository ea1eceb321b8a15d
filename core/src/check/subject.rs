//! From text to the program that is encoded: parsing, linking and transforming.

use super::{Error, Report, Stats};
use crate::analysis::Program;
use crate::host::Host;
use crate::ir::{self, Derivation, FunctionId, Line};
use crate::library::NoEntry;
use crate::options::Options;
use crate::transform::Transformed;
use crate::transform::witness::{self, Abstraction};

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
}

impl Subject {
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
    pub(super) fn new(ir: &str, options: &Options, host: &dyn Host) -> Result<(Self, Option<Abstraction>), Error> {
        let given = link(ir, options, host)?;
        validate_names(&given, options).map_err(Error::Options)?;
        if given.pair.is_some() && options.abstract_arrays {
            return Err(Error::Options("the witness index cannot be used to compare two functions".into()));
        }
        let applied = options.abstract_arrays.then(|| witness::apply(&given, options, host).ok()).flatten();
        let (abstraction, transformed) = applied.unzip();
        let subject = match transformed.flatten() {
            Some(Transformed { program, derivation }) => {
                Self { program, original: Some(Original { program: given, derivation }) }
            }
            None => Self { program: given, original: None },
        };
        Ok((subject, abstraction))
    }
}

fn link(ir: &str, options: &Options, host: &dyn Host) -> Result<Program, Error> {
    let mut module = ir::parse_for(options.target, ir, host)?;
    module.debug.cites_ir = options.cites_ir;
    Program::link(module, options).map_err(|NoEntry { message, candidates }| Error::NoEntry { message, candidates })
}

pub(super) fn blank_report(program: &Program, options: &Options, unwind: u32) -> Report {
    let module = &program.module;
    let instructions = module.instructions.iter().filter(|it| !module.functions[it.function].library).count();
    Report {
        entry: module.functions[program.entry].name.clone(),
        compared: program.pair.as_ref().map(|it| [it.first, it.second].map(|id| module.functions[id].name.clone())),
        unwind,
        poison: program.poison,
        allocates: program.allocates(),
        stubbed: program.stubbed.iter().map(|&id| module.functions[id].name.clone()).collect(),
        stats: Stats { instructions, ..Stats::default() },
        ..Report::blank(options)
    }
}

fn validate_names(program: &Program, options: &Options) -> Result<(), String> {
    let own = |name: &str| program.module.function_named(name).filter(|&id| program.module.functions[id].has_body());
    let loop_count = |function: FunctionId| program.analysis(function).loops.loops.len();
    for name in options.unwindset.names().filter(|name| own(name).is_none()) {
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
