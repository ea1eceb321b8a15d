//! `--explain`: a minimal set of lines that a verdict of no bug needs.
//!
//! Each line is a group of constraints, and the lines that cannot be loosened are an unsatisfiable core. Loosening only
//! adds runs, so a line that is needed once stays needed, and one pass gives a core from which none can go.

use super::attempt::{Extent, Setting};
use super::limits::Deadline;
use super::subject::Subject;
use super::worlds::Checker;
use super::{Error, Explanation, Location, Report, Verdict, locate};
use crate::analysis::Program;
use crate::arrange::Arrange;
use crate::encode::Encoding;
use crate::host::Host;
use crate::ir::{FunctionId, InstructionId, Operand, Operation, Place};
use crate::library::Builtin;
use crate::options::Options;
use crate::transform::loosening::{self, Statement};
use std::collections::{BTreeMap, BTreeSet};

/// For one trial, beyond a few times what the verdict took.
const WORK_FOR_A_TRIAL: u64 = 600;
const TIMES_THE_VERDICT: u64 = 3;

struct Line {
    location: Location,
    statement: Statement,
    assumes: bool,
}

struct Search<'a> {
    ir: &'a str,
    program: &'a Program,
    setting: Setting<'a>,
    report: &'a Report,
    work: u64,
    loose: Vec<&'a Statement>,
    explanation: Explanation,
}

/// The verdict is `safe` or `bounded`, and is all that the host has worked on.
pub(super) fn explain(
    ir: &str,
    (program, encoding, report): (&Program, &Encoding, &Report),
    options: &Options,
    host: &Deadline,
) -> Result<Explanation, Error> {
    let is_active = |line: &Line| {
        line.statement.iter().any(|&id| !loosening::outlets(program, id).is_empty())
            || !loosening::exports(program, &line.statement).is_empty()
    };
    let (mut active, idle): (Vec<Line>, Vec<Line>) = lines(program, &encoding.called).partition(is_active);
    // They come first, so that as few as can be are needed.
    active.arrange_by_key(|line| !line.assumes);

    let options = &Options { all: false, certify: false, ..options.clone() };
    let setting = Setting { options, extent: Extent { record: false, solve: true }, host };
    let explanation = Explanation { line_count: active.len(), ..Explanation::default() };
    let work = WORK_FOR_A_TRIAL + TIMES_THE_VERDICT * host.work_done();
    let mut search = Search { ir, program, setting, report, work, loose: Vec::new(), explanation };
    search.loosen(&active)?;

    let mut found = search.explanation;
    for line in active.iter().chain(&idle) {
        let is_needed = found.needed.contains(&line.location);
        let list = match (line.assumes, is_needed) {
            (true, true) => &mut found.needed_assumptions,
            (true, false) => &mut found.unneeded_assumptions,
            (false, false) if line.statement.iter().any(|&id| steers(program, id, !is_active(line))) => &mut found.kept,
            _ => continue,
        };
        list.push(line.location.clone());
    }
    for list in [&mut found.needed, &mut found.undecided, &mut found.kept] {
        list.arrange_by_key(|it| (it.unit, it.line));
    }
    Ok(found)
}

impl<'a> Search<'a> {
    /// Tries them all at once, and else each half.
    fn loosen(&mut self, lines: &'a [Line]) -> Result<(), Error> {
        let before = self.loose.len();
        self.loose.extend(lines.iter().map(|line| &line.statement));
        let stands = self.verdict_stands()?;
        if stands == Some(true) || lines.is_empty() {
            return Ok(());
        }
        self.loose.truncate(before);
        let [line] = lines else {
            let (first, second) = lines.split_at(lines.len() / 2);
            return self.loosen(first).and_then(|()| self.loosen(second));
        };
        self.explanation.needed.push(line.location.clone());
        self.explanation.undecided.extend(stands.is_none().then(|| line.location.clone()));
        Ok(())
    }

    /// `None` if that takes too long.
    fn verdict_stands(&self) -> Result<Option<bool>, Error> {
        let host = self.setting.host;
        if host.should_stop() {
            return Ok(None);
        }
        let subject = Subject::of(loosening::apply(self.program, &self.loose).program, None);
        let checker = Checker::new(self.ir, &subject, self.setting);
        let attempt = host.within(self.work, || checker.at_bound(self.report.unwind))?;
        Ok((!attempt.met_a_limit()).then(|| [Verdict::Safe, self.report.verdict].contains(&attempt.report.verdict)))
    }
}

/// Of the user's functions that were called.
fn lines(program: &Program, called: &BTreeSet<FunctionId>) -> impl Iterator<Item = Line> {
    let (module, mut lines) = (&program.module, BTreeMap::new());
    for &function in called {
        for id in module.functions[function].instructions() {
            let (instruction, location) = (&module.instructions[id], locate(module, id));
            let has_line = instruction.location.is_some_and(|it| module.debug.locations[it].line > 0);
            if has_line || location.file.is_none() || module.functions[function].subprogram.is_none() {
                let key = (location.unit, location.file.clone(), location.line, function);
                let line = lines.entry(key).or_insert(Line { location, statement: Vec::new(), assumes: false });
                line.statement.push(id);
                line.assumes |= program.builtin_called(&instruction.operation) == Some(&Builtin::Assume)
                    && !instruction.instrumentation;
            }
        }
    }
    lines.into_values()
}

/// Whether it calls the program's own code, ends the run or returns. On a line that does nothing else, a jump counts.
fn steers(program: &Program, id: InstructionId, is_alone: bool) -> bool {
    let (module, instruction) = (&program.module, &program.module.instructions[id]);
    match instruction.operation {
        _ if instruction.instrumentation => false,
        Operation::Call(ref call) => module
            .direct_callee(call.callee)
            .is_none_or(|callee| module.functions[callee].has_body() && !module.functions[callee].library),
        Operation::Jump(_) => is_alone,
        // The place where clang gathers a function's result.
        Operation::Store { pointer: pointer @ Operand::Register(register), .. } => {
            let function = &module.functions[instruction.function];
            program.analysis(instruction.function).promotable.contains(&register)
                && !function.bindings.is_empty()
                && function.bindings.iter().all(|it| !matches!(it.place, Place::Address(it) if it == pointer))
        }
        Operation::Unreachable | Operation::Return(_) => true,
        _ => false,
    }
}
