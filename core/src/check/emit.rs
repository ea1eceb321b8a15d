//! `--emit`: one stage as text.

use super::limits::Deadline;
use super::proof::Step;
use super::proving::with_proof;
use super::questions::Questions;
use super::subject::Subject;
use super::{Error, Extent, NativeBuild, Problem, Report, Run, nothing_to_print};
use crate::analysis::Program;
use crate::encode::{Encoding, InputVariables, Record, SourceTypes};
use crate::host::{Host, Interrupt, Stage};
use crate::ilr::{Notation, TermId, Terms, Vocabulary, print_with};
use crate::ir::Module;
use crate::options::{Options, Unwind};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// How deeply a line of the formula nests before a part gets a line of its own.
const DEEPEST_LINE: usize = 8;

/// What can be printed instead of a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Emit {
    Ir,
    Callgraph,
    Formula,
    Smt2,
    Dimacs,
    Test,
    Smt2Quantified,
}

impl Emit {
    pub(super) fn adapt(self, options: &Options) -> Options {
        Options { quantify_ranges: self == Self::Smt2Quantified, ..options.clone() }
    }
}

/// Takes a module as far as needed to print one stage.
pub fn emit(ir: &str, what: Emit, options: &Options, host: &dyn Host) -> Result<String, Error> {
    if options.prove && matches!(what, Emit::Ir | Emit::Smt2) {
        let host = &Deadline::new(host, options.timeout);
        let run = with_proof(ir, options, Extent { record: false, solve: true }, true, host)?;
        let steps = run.induction.steps.into_iter().map(|(title, step)| obligations(&title, step, what, options, host));
        let texts: Vec<String> = steps.try_collect()?;
        if !texts.is_empty() {
            return Ok(if what == Emit::Ir { texts[texts.len() - 1].clone() } else { texts.join("(reset)\n") });
        }
    }
    if what == Emit::Ir && options.abstract_arrays {
        return match Subject::new(ir, options, host)? {
            (subject, Some(_)) => Ok(crate::ir::text_of(&subject.print())),
            (_, None) => Err(Error::Options("the check was stopped".into())),
        };
    }
    if what == Emit::Ir {
        return match crate::ir::parse_for(options.target, ir, host) {
            Err(_) if host.should_stop() => Err(nothing_to_print(&Interrupt::Stopped(Stage::Parse).to_string())),
            parsed => Ok(parsed.map(|_| ir.to_owned())?),
        };
    }
    if what == Emit::Test {
        return super::export_test(ir, &NativeBuild::default(), options, host).map(|test| test.text);
    }
    // A formula with quantifiers cannot be solved here, so it cannot find its own bound either.
    let solve = options.unwind == Unwind::Auto && what != Emit::Smt2Quantified;
    let run = Run::new(ir, &what.adapt(options), Extent { record: what == Emit::Callgraph, solve }, host)?;
    match (what, run.subject(), &run.encoding.record) {
        _ if run.formula.is_empty() => Err(nothing_to_print(run.report.reason.as_deref().unwrap_or_default())),
        (Emit::Callgraph, Some(subject), Some(record)) => Ok(call_graph(&subject.program.module, record)),
        _ => question(run, what, "a check fails if", host),
    }
}

/// One step of a proof, as a program or as a script.
fn obligations(title: &str, mut step: Step, what: Emit, options: &Options, host: &Deadline) -> Result<String, Error> {
    if what == Emit::Ir {
        return Ok(crate::ir::text_of(&step.derivation.print(&step.program.module)));
    }
    let (options, mut report) = (options.for_a_proof(), Report::blank(options));
    let Encoding { obligations, layout, .. } = &step.encoding;
    let duties = obligations.checks.iter().map(|it| it.failure).chain(obligations.cuts.iter().map(|it| it.guard));
    let duties = duties.chain([layout.exhausted]).collect_vec();
    let mut questions = Questions::new(&step.program, &options, &mut step.encoding, &mut report, host);
    let conditions = questions.any(duties).and_then(|any| questions.in_layout(any));
    let conditions = conditions.map_err(|why| nothing_to_print(&why.to_string()))?;
    let script = crate::solve::smt_lib(questions.terms(), &conditions, &[]);
    Ok(format!("; The obligations of {}. They hold if this is unsatisfiable.\n{script}", title.escape_debug()))
}

/// What would go to the solver, in one of the notations.
pub(super) fn question(run: Run, what: Emit, heading: &str, host: &dyn Host) -> Result<String, Error> {
    let (mut rewriter, conditions) = (run.encoding.rewriter, run.formula);
    let program = if let Problem::Program(subject, _) = &run.problem { Some(&subject.program) } else { None };
    let text = match what {
        Emit::Smt2 | Emit::Smt2Quantified => rewriter
            .quantified_axioms(&conditions, host)
            .map(|axioms| crate::solve::smt_lib(&rewriter.terms, &conditions, &axioms)),
        Emit::Dimacs => crate::solve::dimacs(&rewriter.terms, &conditions, host),
        _ => Ok(formula(program, &run.encoding.inputs, &rewriter.terms, &conditions, heading)),
    };
    text.map_err(|why| nothing_to_print(&why.to_string()))
}

/// In Graphviz's language, one node for each context of the user's functions.
fn call_graph(module: &Module, record: &Record) -> String {
    let mut text = String::from("digraph calls {\n");
    // By context, the nearest one at or above it that is the user's.
    let mut shown: Vec<Option<usize>> = Vec::new();
    for (index, context) in record.contexts.iter().enumerate() {
        let (function, above) =
            (&module.functions[context.function], context.caller.and_then(|(caller, _)| shown[caller]));
        shown.push(if function.library { above } else { Some(index) });
        if function.library {
            continue;
        }
        let name = function.name.replace('\\', "\\\\").replace('"', "\\\"");
        let style = if context.cut { ", style=dashed, xlabel=\"cut by the bound\"" } else { "" };
        text += &format!("  n{index} [label=\"{name}\"{style}];\n");
        if let (Some(above), Some((caller, call))) = (above, context.caller) {
            let line = (above == caller).then(|| format!(" [label=\"line {}\"]", super::locate(module, call).line));
            text += &format!("  n{above} -> n{index}{};\n", line.unwrap_or_default());
        }
    }
    text + "}\n"
}

/// Shared terms are named once. An input goes by the variable that it is put in, whose type says how constants read.
fn formula(
    program: Option<&Program>,
    inputs: &InputVariables,
    terms: &Terms,
    conditions: &[TermId],
    heading: &str,
) -> String {
    let cone = terms.cone(conditions.iter().copied());
    let (source, mut vocabulary) = (program.map(SourceTypes::new), Vocabulary::default());
    for &term in &cone {
        if let Some(reading) = inputs.instruction_of(term).and_then(|id| source.as_ref()?.reading_of_input(id)) {
            vocabulary.read_as(term, reading);
        }
    }
    vocabulary.spread(terms, &cone);
    let uses = cone.iter().flat_map(|&term| terms[term].operands()).counts();
    let (mut names, mut depths) = (FxHashMap::<TermId, String>::default(), FxHashMap::<TermId, usize>::default());
    let (mut text, mut variables) = (String::new(), FxHashMap::<&str, usize>::default());
    let spell = |term, names: &FxHashMap<TermId, String>| {
        print_with(&vocabulary, terms, term, Notation::Ilr, &mut |it, _| names.get(&it).cloned()).text
    };
    for &term in &cone {
        let depth = terms[term].operands().iter().map(|operand| depths.get(operand).map_or(1, |depth| depth + 1)).max();
        match depth {
            None if terms.value(term).is_some() => {}
            None => {
                let holder = inputs.instruction_of(term).and_then(|id| source.as_ref()?.holder(id));
                let stem = holder.map_or(terms.variable_name(term), |variable| &variable.name);
                let number = variables.entry(stem).and_modify(|number| *number += 1).or_default();
                let name = format!("{stem}#{number}");
                let sort = Some(terms.width(term))
                    .filter(|&width| width > 0)
                    .map_or("bytes".into(), |width| format!("i{width}"));
                text += &format!("input {name} : {sort}\n");
                names.insert(term, name);
            }
            Some(depth) if depth >= DEEPEST_LINE || uses.get(&term).is_some_and(|&uses| uses > 1) => {
                let name = format!("t{}", names.len());
                text += &format!("{name} = {}\n", spell(term, &names));
                names.insert(term, name);
            }
            Some(depth) => depths.extend([(term, depth)]),
        }
    }
    let lines = conditions.iter().enumerate().map(|(position, &condition)| {
        let spelled = names.get(&condition).cloned().unwrap_or_else(|| spell(condition, &names));
        format!("{} {spelled}\n", if position == 0 { heading } else { "given" })
    });
    text + &lines.collect::<String>()
}
