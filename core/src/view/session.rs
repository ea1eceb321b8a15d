//! A check, kept so that its stages can be looked at.

use super::Request;
use super::arrays::{NewLine, Resolutions};
use super::fate::Steps;
use super::focus::ir_line;
use super::formula::{Form, Listing, Outline};
use super::ir::Lines;
use super::rewrites::History;
use super::sat::Costs;
use super::source_map::SourceMap;
use crate::analysis::Program;
use crate::check::{Error, Extent, Problem, Report, Run};
use crate::encode::{Encoding, Origin, Record};
use crate::host::Host;
use crate::ilr::{TermId, Terms};
use crate::inputs::Inputs;
use crate::ir::{InstructionId, Module};
use crate::options::{Options, Target};
use crate::replay::{Visits, visits};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

/// All that one worker knows.
#[derive(Default)]
pub struct Session {
    checked: Option<Checked>,
}

impl Session {
    pub(crate) fn checked(&self) -> Option<&Checked> {
        self.checked.as_ref()
    }

    pub(crate) fn checked_mut(&mut self) -> Option<&mut Checked> {
        self.checked.as_mut()
    }
}

pub(crate) struct Checked {
    pub run: Run,
    pub options: Options,
    pub(super) ir: Lines,
    /// The C that the IR was compiled from.
    pub(super) source: Option<Lines>,

    no_module: Module,

    // What the views work out when they are first asked.
    tidy_lines: OnceCell<Vec<u32>>,
    instructions_by_line: OnceCell<FxHashMap<u32, InstructionId>>,
    source_map: OnceCell<SourceMap>,
    visits: OnceCell<Visits>,
    outlines: [OnceCell<Outline>; 2],
    pub(super) listing: RefCell<Option<Rc<Listing>>>,
    pub(super) history: OnceCell<History>,
    pub(super) resolutions: OnceCell<Resolutions>,
    pub(super) transformed: OnceCell<Vec<NewLine>>,
    pub(super) costs: OnceCell<Costs>,
    pub(super) steps: OnceCell<Steps>,
    /// With the place of its violation in the report.
    pub(super) debugger: Option<(usize, crate::replay::Debugger)>,
}

#[derive(Clone, Copy)]
pub(super) struct Made {
    /// Of the IR or the script; `None` in library code.
    pub line: Option<u32>,
    /// `None` in a script.
    pub at: Option<Origin>,
}

impl Checked {
    /// The one that was encoded.
    pub fn program(&self) -> Option<&Program> {
        self.run.subject().map(|subject| &subject.program)
    }

    /// An empty one if there is no program.
    pub fn module(&self) -> &Module {
        self.program().map_or(&self.no_module, |program| &program.module)
    }

    pub fn is_script(&self) -> bool {
        self.run.report.model.is_some()
    }

    /// Each raw term, with every place that made it.
    pub(super) fn made(&self) -> impl Iterator<Item = (TermId, Made)> {
        let written = if let Problem::Script(script) = &self.run.problem { &script.lines[..] } else { &[] };
        let run = |&(term, at): &(TermId, Origin)| {
            (term, Made { line: ir_line(self.module(), at.instruction), at: Some(at) })
        };
        let written = written.iter().map(|&(term, line)| (term, Made { line: Some(line), at: None }));
        self.record().origins.iter().map(run).chain(written)
    }

    pub fn encoding(&self) -> &Encoding {
        &self.run.encoding
    }

    pub fn terms(&self) -> &Terms {
        &self.run.encoding.rewriter.terms
    }

    pub fn record(&self) -> &Record {
        self.run.encoding.record.as_ref().expect("a session's run is recorded")
    }

    pub fn tidy_lines(&self) -> &[u32] {
        self.tidy_lines.get_or_init(|| self.ir.tidy())
    }

    pub(super) fn source_map(&self) -> &SourceMap {
        self.source_map.get_or_init(|| {
            let text = self.source.as_ref().map_or("", Lines::text);
            self.program().map(|program| SourceMap::new(program, text)).unwrap_or_default()
        })
    }

    pub(super) fn outline(&self, form: Form) -> &Outline {
        self.outlines[form as usize].get_or_init(|| Outline::of(self, form))
    }

    /// `None` with a witness index, where the graphs are of another program than the counterexamples.
    pub(super) fn program_as_run(&self) -> Option<&Program> {
        self.run.subject().filter(|subject| subject.original.is_none()).map(|subject| &subject.program)
    }

    /// Of the first counterexample; empty if there is none.
    pub(super) fn visits(&self, host: &dyn Host) -> &Visits {
        let of = |(program, inputs): (_, &Inputs)| visits(program, &mut inputs.clone(), &self.options, host);
        self.visits
            .get_or_init(|| self.program_as_run().zip(self.run.counterexamples.first()).map(of).unwrap_or_default())
    }

    pub(super) fn instruction_on(&self, line: u32) -> Option<InstructionId> {
        let instructions = (0..self.module().instructions.len()).rev().map(InstructionId::new);
        let by_line = || instructions.filter_map(|id| Some((ir_line(self.module(), id)?, id))).collect();
        self.instructions_by_line.get_or_init(by_line).get(&line).copied()
    }

    /// The line in the editor that a line of the IR belongs to.
    pub(super) fn editor_line(&self, ir_line: u32) -> Option<u32> {
        match self.source {
            Some(_) => self.source_map().source_line(ir_line),
            None => Some(ir_line),
        }
    }

    /// As in "line 7"; for code that the editor does not show, its function.
    pub(super) fn place_of(&self, ir_line: u32) -> String {
        let function =
            || Some(&self.module().functions[self.module().instructions[self.instruction_on(ir_line)?].function]);
        match (self.editor_line(ir_line), function()) {
            (Some(line), _) => format!("line {line}"),
            (None, Some(function)) => format!("function {}", function.name),
            (None, None) => format!("IR line {ir_line}"),
        }
    }
}

/// Checks a module and keeps its stages for the other requests.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub ir: String,
    /// `ir` is an SMT-LIB script instead.
    pub is_formula: bool,
    pub source: Option<String>,
    pub options: Options,
    /// Of IR that has no data layout.
    pub target: Target,
    /// If not, it stops where the SAT solver would start.
    pub solve: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub report: Report,
    /// The program's own functions that have a body.
    pub functions: Vec<String>,
    /// In the formula before it is rewritten.
    pub encoded_terms: usize,
    pub reads: usize,
}

impl Request for Check {
    type Answer = Result<Summary, Error>;

    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<Self::Answer> {
        Some(self.run(host).map(|(checked, summary)| {
            session.checked = Some(checked);
            summary
        }))
    }
}

impl Check {
    fn run(mut self, host: &dyn Host) -> Result<(Checked, Summary), Error> {
        (self.options.target, self.options.cites_ir) = (self.target, self.source.is_none());
        let start = if self.is_formula { Run::of_formula } else { Run::new };
        let run = start(&self.ir, &self.options, Extent { record: true, solve: self.solve }, host)?;
        let functions = run.replayed_program().into_iter().flat_map(|program| &program.module.functions);
        let own = functions.filter(|function| function.has_body() && !function.library);
        let mut summary = Summary {
            report: run.report.clone(),
            functions: own.map(|function| function.name.clone()).collect(),
            reads: 0,
            encoded_terms: run.encoding.rewriter.terms.cone(run.failures()).len(),
        };
        let checked = Checked {
            run,
            options: self.options,
            ir: Lines::new(self.ir),
            source: self.source.map(Lines::new),
            no_module: Module::default(),
            tidy_lines: OnceCell::new(),
            instructions_by_line: OnceCell::new(),
            source_map: OnceCell::new(),
            visits: OnceCell::new(),
            outlines: Default::default(),
            listing: RefCell::default(),
            history: OnceCell::new(),
            resolutions: OnceCell::new(),
            transformed: OnceCell::new(),
            costs: OnceCell::new(),
            steps: OnceCell::new(),
            debugger: None,
        };
        summary.reads = checked.raw_reads().len();
        if !self.solve {
            // No solver has counted them.
            let (costs, stats) = (checked.costs(host), &mut summary.report.stats);
            (stats.variables, stats.clauses) = (costs.variables, costs.clauses);
        }
        Ok((checked, summary))
    }
}
