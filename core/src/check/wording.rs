//! The report's sentences.

use super::location::{function_name, locate};
use super::{Location, ProofMeans, Reason, Report, Verdict, Violation};
use crate::analysis::Program;
use crate::arrange::Arranged;
use crate::c::C_HEADERS;
use crate::encode::{Cut, CutReason, Encoding};
use crate::ir::{InstructionId, Module};
use crate::memory::ObjectKind;
use crate::options::CheckKind;
use crate::options::{Addresses, MemoryModel, Options};
use crate::replay::fails_at;
use itertools::Itertools;

const INPUTS_IN_A_SENTENCE: usize = 4;
const LONGEST_VALUE_IN_A_SENTENCE: usize = 60;

/// For a loop of the user's, its statement.
pub(super) fn cut_instruction(program: &Program, cut: &Cut) -> InstructionId {
    match cut.reason {
        CutReason::Loop { function, id, .. } if !program.module.functions[function].library => {
            program.analysis(function).loops.statement(&program.module, &program.module.functions[function], id)
        }
        _ => cut.instruction,
    }
}

pub(super) fn cut(program: &Program, cut: &Cut) -> Reason {
    let module = &program.module;
    let Location { function: caller, line, .. } = locate(module, cut_instruction(program, cut));
    let named = |function| function_name(module, function).to_owned();
    match cut.reason {
        CutReason::Loop { function, bound, .. } if module.functions[function].library => {
            Reason::LibraryLoop { function: named(function), caller, line, bound }
        }
        CutReason::Loop { function, id, bound } => {
            let number = program.analysis(function).loop_numbers[id.index()].unwrap_or(id.0);
            Reason::Loop { name: format!("{}.{number}", module.functions[function].name), line, bound }
        }
        CutReason::Recursion { function, bound } => Reason::Recursion { function: named(function), line, bound },
        CutReason::Depth { function, bound } => Reason::CallDepth { function: named(function), line, bound },
        CutReason::Switches { bound } => Reason::Switches { bound },
        CutReason::Range { bound } => Reason::ByteLoop { line, bound },
        CutReason::Missing(function) => {
            let function = module.functions[function].name.clone();
            Reason::NoBody { similar: similar_name(module, &function).map(String::from), function, caller, line }
        }
        CutReason::Unsupported(ref construct) => {
            Reason::Unsupported { function: caller, line, construct: construct.clone() }
        }
    }
}

/// A function of the program or of the C library that is one slip of the finger away.
fn similar_name<'a>(module: &'a Module, name: &str) -> Option<&'a str> {
    let own = module.functions.iter().filter(|it| it.has_body() && !it.library).map(|it| it.name.as_str());
    let before_parentheses = C_HEADERS.iter().flat_map(|(_, text)| text.split('(').dropping_back(1));
    let standard =
        before_parentheses.filter_map(|it| it.rsplit(|letter: char| !letter.is_alphanumeric() && letter != '_').next());
    own.chain(standard).find(|known| name.len() > 3 && strsim::osa_distance(name, known) == 1)
}

impl Report {
    /// For a check that ended before it had a program.
    pub fn unanswered(reason: Reason, options: &Options) -> Self {
        let mut report = Self::blank(options);
        report.explain(Some(reason), None);
        Self { summary: summary(&report), ..report }
    }
}

impl Violation {
    /// What fails where, after what must go wrong first.
    pub fn heading(&self) -> String {
        let (title, function) = (self.kind.title(), &self.location.function);
        let opening = match &self.conditions[..] {
            [] => title.into(),
            conditions => format!("If {}: {}", conditions.join(" and "), title.to_lowercase()),
        };
        format!("{opening} in `{function}` at {}", self.location.in_words())
    }

    /// The heading, with the first inputs and how far the loops have got.
    pub fn sentence(&self) -> String {
        let schedule = match self.preemptions {
            None | Some(0) => String::new(),
            Some(1) => " The run has one pre-emption.".into(),
            Some(count) => format!(" The run has {count} pre-emptions."),
        };
        let others = if self.lists_only_changes { " The other inputs are the common ones." } else { "" };
        format!("{}{}.{}{schedule}{others}", self.heading(), self.when, fails_at(&self.counters))
    }
}

/// One with no value is an event.
pub(super) fn input(name: &str, value: Option<&str>) -> String {
    value.map_or(name.into(), |value| format!("{name} = {value}"))
}

/// Leaves out the events, of which the heading tells those that go wrong.
pub(super) fn when(inputs: &[(String, Option<String>)]) -> String {
    let values = inputs.iter().filter_map(|(name, value)| Some((name, value.as_deref()?)));
    let short = |(name, value): (&String, &str)| match value.get(..LONGEST_VALUE_IN_A_SENTENCE) {
        Some(start) if start != value && value.starts_with('"') => format!("{name} = {start}…"),
        _ => input(name, Some(value)),
    };
    let listed = values.clone().take(INPUTS_IN_A_SENTENCE).map(short).join(", ");
    match values.count() {
        0 => String::new(),
        1..=INPUTS_IN_A_SENTENCE => format!(" when {listed}"),
        count => format!(" when {listed} and {} more", count - INPUTS_IN_A_SENTENCE),
    }
}

fn levels_in_words(levels: u32) -> String {
    format!("{levels} level{}", if levels == 1 { "" } else { "s" })
}

pub(super) fn summary(report: &Report) -> String {
    let reason = report.reason.as_deref().unwrap_or_default();
    match (report.verdict, &report.violations[..]) {
        (_, [first, others @ ..]) => {
            let more = match others.len() {
                0 => String::new(),
                1 => " One more check fails.".into(),
                count => format!(" {count} more checks fail."),
            };
            format!("{}{more}", first.sentence())
        }
        (Verdict::Safe, _)
            if let Some([first, second]) = &report.compared
                && !report.checked.contains(&CheckKind::Mismatch) =>
        {
            format!(
                "`{second}` fails no check where `{first}` fails none. Their results are not compared: `mismatch` is off."
            )
        }
        (Verdict::Safe, _) if let Some([first, second]) = &report.compared => format!(
            "`{second}` may stand for `{first}`: wherever `{first}` fails no check, it fails none either, and gives the \
             same result and memory."
        ),
        (Verdict::Bounded, _) if report.compared.is_some() => format!("No difference within the bound, but {reason}."),
        (Verdict::Safe, _) if report.checked.is_empty() => "Every check is switched off, so none can fail.".into(),
        (Verdict::Safe, _) if let Some(levels) = report.pointer_inputs => {
            format!(
                "No check can fail, for pointer inputs that lead to objects at most {} deep.",
                levels_in_words(levels)
            )
        }
        (Verdict::Safe, _) if report.proof.as_ref().is_some_and(|it| it.means == ProofMeans::Induction) => {
            "No check can fail, at any bound: that is proved by induction.".into()
        }
        (Verdict::Safe, _) if report.memory_model.is_some() => {
            "No check can fail, whatever the inputs and the schedule.".into()
        }
        (Verdict::Safe, _) => "No check can fail, whatever the inputs.".into(),
        (Verdict::Bounded, _) => format!("No bug within the bound, but {reason}."),
        _ => format!("No verdict: {reason}."),
    }
}

pub(super) fn assumptions(program: &Program, options: &Options, encoding: &Encoding) -> Vec<String> {
    let (module, objects) = (&program.module, &encoding.rewriter.theory.objects);
    let mut assumed = program.assumed.clone();
    let places = encoding.obligations.assumptions.iter().map(|it| it.instruction).unique().map(|id| locate(module, id));
    let lines = places.map(|it| (it.unit, it.line, it.in_words().replacen("line ", "", 1))).arranged().dedup();
    assumed.extend(match &lines.map(|(.., words)| words).collect::<Vec<_>>()[..] {
        [] => None,
        [line] => Some(format!("The assumption at line {line} holds.")),
        lines => Some(format!("The assumptions at lines {} hold.", lines.iter().join(", "))),
    });
    assumed.extend(encoding.assumed_functions.iter().map(|&id| {
        let (function, is_replaced) = (&module.functions[id], module.functions[id].subprogram.is_some());
        let what = if is_replaced { "is replaced by a stub" } else { "has no body" };
        format!("`{}` {what}: it returns anything and changes no memory.", function.name)
    }));
    assumed.extend(options.pointer_inputs.filter(|_| program.has_pointer_inputs).map(|levels| {
        format!(
            "Each pointer input is null or points to one object of its type, its own or a shared one, {} deep.",
            levels_in_words(levels)
        )
    }));
    if !options.property.is_empty() {
        assumed.push(format!("Only these properties count: {}.", options.property.join(", ")));
    }
    if options.malloc_succeeds && objects.iter().any(|(_, object)| object.kind == ObjectKind::Block) {
        assumed.push("Allocation succeeds, unless the size is above PTRDIFF_MAX.".into());
    }
    if let Some(pair) = &program.pair {
        let first = &module.functions[pair.first];
        assumed.extend(pair.unchanged.iter().map(|&id| {
            format!("`{}` has its initial value, since nothing in this file changes it.", module.globals[id].name)
        }));
        let alone = first
            .registers
            .iter()
            .zip(&first.parameters)
            .zip(&pair.is_alone)
            .filter(|(it, alone)| **alone && it.1.sret.is_none());
        assumed.extend(alone.map(|((it, _), _)| format!("No other input points into the block of `{}`.", it.name)));
        let prints = |name: &str| ["print", "put", "write"].iter().any(|word| name.contains(word));
        if module.functions.iter().any(|it| !it.has_body() && !it.library && prints(&it.name)) {
            assumed.push("What the two functions print does not matter.".into());
        }
    }
    if program.starts_threads() {
        assumed.push(match options.memory_model {
            Some(MemoryModel::Tso) => "Stores wait in buffers, as on x86, and the compiler reorders no access.".into(),
            _ => "Every thread sees each store at once, and the compiler reorders no access.".into(),
        });
    }
    if encoding.sensitivity.abort {
        assumed.push("`abort` ends a run without a bug, since the program uses SV-COMP's names.".into());
    }
    let placement_matters = objects.looks_at_addresses() || !encoding.sensitivity.coincidences.is_empty();
    if options.addresses == Some(Addresses::Fixed) && placement_matters {
        assumed.push("Objects lie one after another in memory, in the order in which they are made.".into());
    }
    assumed
}
