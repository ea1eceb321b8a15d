//! `unspool cbmc`.

mod json;
mod text;

use crate::clang;
use crate::output::{self, Level};
use crate::project::Project;
use crate::watch::Watch;
use anyhow::{Context, Result, anyhow};
use std::process::ExitCode;
use unspool_core::Error;
use unspool_core::cbmc::{Action, Command, Conclusion, verify};

const BAD_USAGE: u8 = 64;
const BAD_SOURCE: u8 = 6;
const HELP: &str = "Usage: unspool cbmc FILE... [OPTION...]

Reads the arguments as CBMC 6 does. docs/cbmc.md lists the options and the differences.

Exit status: 0 successful, 10 failed, 5 inconclusive, 6 bad source, 64 bad usage.
";

pub fn run(arguments: &[String]) -> ExitCode {
    let has = |flags: &[&str]| arguments.iter().any(|it| flags.contains(&it.as_str()));
    let outcome = match Command::read(arguments) {
        _ if has(&["--help", "-h", "-?"]) => output::print(HELP).map(|()| 0),
        _ if has(&["--version"]) => {
            output::print(concat!("Unspool ", env!("CARGO_PKG_VERSION"), ", as CBMC 6\n")).map(|()| 0)
        }
        Ok(command) if command.files.is_empty() => Err(anyhow!(Error::Options("name a file to check".into()))),
        Ok(command) => carry_out(command),
        Err(message) => Err(anyhow!(Error::Options(message))),
    };
    ExitCode::from(outcome.unwrap_or_else(|error| {
        output::complain(&error);
        if matches!(error.downcast_ref(), Some(Error::Options(_))) { BAD_USAGE } else { BAD_SOURCE }
    }))
}

fn carry_out(command: Command) -> Result<u8> {
    if !command.idle.is_empty() {
        let note = format!("no effect here: {}", command.idle.join(", "));
        anstream::eprint!("{}", output::render(Level::NOTE, &note, &[], &[]));
    }
    let (project, watch) = (Project::read(&command.files)?, Watch::start(None)?);
    let include = command.include_folders.iter().map(Into::into).collect();
    let arguments = clang::Arguments { options: command.compile.clone(), include };
    let ir = project.compile(&arguments, &command.options, &watch)?.expect("there is no time limit").ir;
    let outfile = command.outfile.clone().filter(|it| it != "-" && matches!(command.action, Action::Print(_)));
    let outcome = watch.run(move |host| {
        let (options, is_json) = (&command.options, command.is_json);
        Ok(match command.action {
            Action::Print(stage) => (unspool_core::emit(&ir, stage, options, host)?, 0),
            Action::ShowProperties | Action::ShowLoops => {
                let outline = unspool_core::outline(&ir, options, host)?;
                (if is_json { json::outline } else { text::outline }(&outline, command.action == Action::ShowLoops), 0)
            }
            Action::Verify => {
                let results = verify(&ir, &command, host)?;
                let status = match (&results.report.coverage, &results.conclusion) {
                    (Some(coverage), _) if coverage.reason.is_some() => 5,
                    (Some(_), _) | (_, Conclusion::Successful) => 0,
                    (_, Conclusion::Failed) => 10,
                    (_, Conclusion::Inconclusive(_)) => 5,
                };
                (
                    if is_json {
                        json::results(&results)
                    } else {
                        output::without_controls(&text::results(&results, options))
                    },
                    status,
                )
            }
        })
    });
    let (text, status) = outcome.expect("there is no time limit").map_err(|error| match error {
        Error::NoEntry { message, .. } => anyhow!("{message} (with --function)"),
        error => project.refusal(error),
    })?;
    match outfile {
        Some(path) => std::fs::write(&path, text).with_context(|| format!("cannot write {path}"))?,
        None => output::print(&text)?,
    }
    Ok(status)
}

/// The id of each goal, as in `main.coverage.1`.
fn goal_ids(coverage: &unspool_core::Coverage) -> Vec<String> {
    let mut counts = std::collections::HashMap::<_, u32>::new();
    let id = |goal: &unspool_core::GoalResult| {
        let count = counts.entry(goal.location.function.clone()).or_default();
        *count += 1;
        format!("{}.coverage.{count}", goal.location.function)
    };
    coverage.goals.iter().map(id).collect()
}
