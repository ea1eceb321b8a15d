//! A check, kept so that its stages can be looked at.

use super::kept::Kept;
use super::lines::Lines;
use super::place::ir_line;
use super::source_map::SourceMap;
use crate::analysis::Program;
use crate::check::{Problem, Run};
use crate::encode::{Encoding, Origin, Record};
use crate::host::Host;
use crate::ilr::{TermId, Terms};
use crate::inputs::Counterexample;
use crate::ir::{FunctionId, InstructionId, Module};
use crate::options::Options;
use crate::replay::{Visits, visits};
use crate::source::{FileId, Part, Position};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

/// All that one worker knows.
#[derive(Default)]
pub struct Session {
    pub(super) checked: Option<Checked>,
    /// What needs no check.
    pub(super) kept: Kept,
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
    /// By file, the C that the IR was compiled from. Empty if the IR is what the user wrote.
    sources: Vec<Lines>,

    no_module: Module,

    // What the views work out when they are first asked.
    tidy_lines: OnceCell<Vec<u32>>,
    instructions_by_line: OnceCell<FxHashMap<u32, InstructionId>>,
    source_map: OnceCell<SourceMap>,
    visits: OnceCell<Visits>,
    pub(super) kept: Kept,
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
    pub(super) fn new(run: Run, options: Options, ir: String, sources: Vec<String>) -> Self {
        Self {
            run,
            options,
            ir: Lines::new(ir),
            sources: sources.into_iter().map(Lines::new).collect(),
            no_module: Module::default(),
            tidy_lines: OnceCell::new(),
            instructions_by_line: OnceCell::new(),
            source_map: OnceCell::new(),
            visits: OnceCell::new(),
            kept: Kept::default(),
            debugger: None,
        }
    }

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
            let is_ir = |file: FileId| file.among(&self.module().debug.project).is_some_and(Part::is_ir);
            let texts = FileId::number(&self.sources).map(|(file, lines)| if is_ir(file) { "" } else { lines.text() });
            let texts = Vec::from_iter(texts);
            self.program().map(|program| SourceMap::new(program, &texts)).unwrap_or_default()
        })
    }

    /// `None` with a witness index, where the graphs are of another program than the counterexamples.
    pub(super) fn program_as_run(&self) -> Option<&Program> {
        self.run.subject().filter(|subject| subject.original.is_none()).map(|subject| &subject.program)
    }

    /// Of the first counterexample; empty if there is none.
    pub(super) fn visits(&self, host: &dyn Host) -> &Visits {
        let of = |(program, found): (_, &Counterexample)| visits(program, found.inputs().to_mut(), &self.options, host);
        self.visits
            .get_or_init(|| self.program_as_run().zip(self.run.counterexamples.first()).map(of).unwrap_or_default())
    }

    pub(super) fn instruction_on(&self, line: u32) -> Option<InstructionId> {
        let instructions = (0..self.module().instructions.len()).rev().map(InstructionId::new);
        let by_line = || instructions.filter_map(|id| Some((ir_line(self.module(), id)?, id))).collect();
        self.instructions_by_line.get_or_init(by_line).get(&line).copied()
    }

    pub(super) fn has_source(&self) -> bool {
        !self.sources.is_empty()
    }

    /// The whole line of a place in the C, or if there is none, in the IR.
    pub(super) fn line_at(&self, at: Position) -> &str {
        at.file.among(&self.sources).unwrap_or(&self.ir).get(at.line)
    }

    /// Of the C that holds this function, or of the IR.
    pub(super) fn shown_line(&self, function: FunctionId, line: u32, in_source: bool) -> &str {
        let file = self.module().functions[function].span.file;
        file.among(&self.sources).filter(|_| in_source).unwrap_or(&self.ir).get(line)
    }

    /// The place in what the user wrote that a line of the IR belongs to.
    pub(super) fn written_at(&self, ir_line: u32) -> Option<Position> {
        match self.has_source() {
            true => self.source_map().origin(ir_line),
            false => Some(Position { file: FileId::FIRST, line: ir_line, column: 0 }),
        }
    }

    /// As in "line 7"; for code that the editor does not show, its function.
    pub(super) fn place_of(&self, ir_line: u32) -> String {
        let function =
            || Some(&self.module().functions[self.module().instructions[self.instruction_on(ir_line)?].function]);
        match (self.written_at(ir_line), function()) {
            (Some(at), _) if let Some(file) = at.file.among(&self.module().debug.project) => {
                format!("line {} of {}", at.line, file.name)
            }
            (Some(at), _) => format!("line {}", at.line),
            (None, Some(function)) => format!("function {}", function.name),
            (None, None) => format!("IR line {ir_line}"),
        }
    }
}
