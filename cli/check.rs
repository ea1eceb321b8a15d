//! `unspool check`.

mod native;

use crate::clang::Compiled;
use crate::input::Language;
use crate::options::CheckOptions;
use crate::output::{self, Level};
use crate::project::Project;
use crate::solver::{self, WithSolver};
use crate::watch::Watch;
use crate::{clang, formula, listings, report};
use anyhow::{Result, bail};
use std::path::PathBuf;
use std::process::ExitCode;
use unspool_core::{Emit, ExportedTest, Host, Options, Outline, Reason, Repair, Report, Verdict};

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Exit status: 0 safe or unsat, 10 unsafe or sat, 11 bounded, 12 unknown, 2 bad input or usage.")]
pub struct Arguments {
    /// The .c, .cpp, .i and .ll files to link, or one .smt2 file, or - for IR on standard input. C is compiled with
    /// $CLANG, or else a clang on PATH
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    #[command(flatten)]
    options: CheckOptions,

    /// Have a solver on PATH answer in place of the one that is built in
    #[arg(long, value_name = "NAME", default_value = "varisat")]
    solver: solver::Name,

    /// Print the report as one JSON object
    #[arg(long, help_heading = "Output")]
    json: bool,

    /// Print a stage instead of the verdict
    #[arg(long, value_name = "STAGE", conflicts_with = "json", help_heading = "Output")]
    emit: Option<Emit>,

    /// Print the names that --property takes, instead of the verdict
    #[arg(long, conflicts_with = "emit", help_heading = "Output")]
    list_properties: bool,

    /// Print the names that --unwindset takes, instead of the verdict
    #[arg(long, conflicts_with = "emit", help_heading = "Output")]
    list_loops: bool,

    #[command(flatten, next_help_heading = "Compiling C")]
    clang: clang::Arguments,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { files, options, solver, json, emit, list_properties, list_loops, clang } = arguments;
    let solver = solver.find()?;
    let project = Project::read(&files)?;
    let input = project.first();
    let options = options.read(clang.options.target)?;
    let watch = Watch::start(options.timeout)?;
    let given = options.clone();
    let out_of_time = || out_of_time(&watch, &given, json);
    let Some(Compiled { ir, warnings }) = project.compile(&clang, &options, &watch)? else { return out_of_time() };
    let has_c = project.0.iter().any(|it| it.language == Language::C);
    if has_c && emit == Some(Emit::Ir) && !options.abstract_arrays && !options.prove {
        return output::print(&ir).map(|()| ExitCode::SUCCESS);
    }
    let compile_ms = if has_c { watch.elapsed_ms() } else { 0.0 };

    let is_formula = input.language == Language::Smt;
    let build = (emit == Some(Emit::Test)).then(|| native::build(&project, &clang));
    let work = move |host: &dyn Host| match (emit, build) {
        (Some(stage), _) if is_formula => unspool_core::emit_formula(&ir, stage, &options, host).map(Outcome::Text),
        (None, _) if is_formula => {
            unspool_core::check_formula(&ir, &options, host).map(|report| Outcome::Report(Box::new(report), Vec::new()))
        }
        _ if list_properties || list_loops => unspool_core::outline(&ir, &options, host).map(Outcome::Outline),
        (_, Some(build)) => unspool_core::export_test(&ir, &build, &options, host).map(Outcome::Test),
        (Some(stage), _) => unspool_core::emit(&ir, stage, &options, host).map(Outcome::Text),
        (None, _) => {
            let report = unspool_core::check(&ir, &options, host)?;
            let is_wrong_pair = report.compared.is_some() && report.verdict == Verdict::Unsafe;
            // Under a time limit the search could cost the verdict.
            let wants_repairs = is_wrong_pair && !json && options.timeout.is_none();
            let repairs = wants_repairs.then(|| unspool_core::repairs(&ir, &options, host).ok()).flatten();
            Ok(Outcome::Report(Box::new(report), repairs.unwrap_or_default()))
        }
    };
    match watch.run(move |host| work(&WithSolver(host, solver))) {
        Some(Ok(Outcome::Text(text))) => output::print(&text).map(|()| ExitCode::SUCCESS),
        Some(Ok(Outcome::Outline(outline))) => {
            let text = if json {
                serde_json::to_string(&outline)? + "\n"
            } else {
                listings::outline(&outline, list_properties, list_loops)
            };
            output::print(&text).map(|()| ExitCode::SUCCESS)
        }
        Some(Ok(Outcome::Test(test))) => {
            output::print(&test.text)?;
            test.caveats.iter().for_each(|it| anstream::eprint!("{}", output::render(Level::WARNING, it, &[], &[])));
            Ok(ExitCode::SUCCESS)
        }
        Some(Ok(Outcome::Report(mut report, repairs))) => {
            if let Some(failure @ Reason::SolverFailed { .. }) = &report.cause {
                bail!("{}", output::without_controls(&failure.to_string()));
            }
            report.stats.ms.compile = compile_ms;
            if report.violations.is_empty() || clang.options.optimise > 0 {
                anstream::eprint!("{warnings}");
            }
            if json {
                output::print(&(serde_json::to_string(&report)? + "\n"))?;
            } else if is_formula {
                output::print(&formula::render(&report))?;
                anstream::eprint!("{}", formula::remarks(&report));
            } else {
                output::print_styled(&report::render(&report, &repairs, input))?;
            }
            Ok(exit_status(report.verdict))
        }
        Some(Err(error)) if !watch.expired() => Err(project.refusal(error)),
        Some(Err(_)) | None => out_of_time(),
    }
}

enum Outcome {
    Text(String),
    Outline(Outline),
    Test(ExportedTest),
    Report(Box<Report>, Vec<Repair>),
}

fn exit_status(verdict: Verdict) -> ExitCode {
    ExitCode::from(match verdict {
        Verdict::Safe => 0,
        Verdict::Unsafe => 10,
        Verdict::Bounded => 11,
        Verdict::Unknown => 12,
    })
}

/// The verdict when there is no report to give it.
fn out_of_time(watch: &Watch, options: &Options, json: bool) -> Result<ExitCode> {
    let reason = Reason::Timeout { stage: watch.stage() };
    if json {
        output::print(&(serde_json::to_string(&Report::unanswered(reason, options))? + "\n"))?;
    } else {
        anstream::eprint!("{}", output::render(report::level(Verdict::Unknown), &reason.to_string(), &[], &[]));
    }
    Ok(exit_status(Verdict::Unknown))
}
