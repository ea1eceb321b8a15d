//! The `unspool` command. Each subcommand is a file with its `Arguments` and a `run`.

mod cbmc;
mod check;
mod clang;
mod course;
mod exercise;
mod formula;
mod input;
mod judging;
mod link;
mod listings;
mod mark;
mod options;
mod output;
mod project;
mod report;
mod rules;
mod search;
mod solver;
mod sources;
mod watch;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Parser, Subcommand};
use std::path::Path;
use std::process::ExitCode;

/// For bad input or usage, as clap has it.
const REFUSED: u8 = 2;

/// A bounded model checker for C and LLVM IR
#[derive(Parser)]
#[command(version, args_override_self = true)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Look for bugs in a program, up to a bound
    Check(check::Arguments),
    /// Check a program with CBMC's arguments, results and exit statuses
    #[command(disable_help_flag = true)]
    Cbmc {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// List the rewrite rules, or prove them
    Rules(rules::Arguments),
    /// Print each step of a small SAT solver, on a DIMACS file or on the clauses of a program
    Search(search::Arguments),
    /// Print a link that opens a program in the page
    Link(link::Arguments),
    /// Put a folder of lessons together as a course, and print its link
    Course(course::Arguments),
    /// Judge a class's answers against your own exercise or course
    Mark(mark::Arguments),
    #[command(name = mark::JUDGE_ONE, hide = true)]
    JudgeOne,
}

fn main() -> ExitCode {
    let words = Vec::from_iter(std::env::args_os().map(|it| it.to_string_lossy().into_owned()));
    if words.first().is_some_and(|program| Path::new(program).file_stem().is_some_and(|name| name == "cbmc")) {
        return cbmc::run(&words[1..]);
    }
    let outcome = match Arguments::try_parse().unwrap_or_else(|error| with_hint(error).exit()).command {
        Command::Cbmc { arguments } => return cbmc::run(&arguments),
        Command::Check(arguments) => check::run(arguments),
        Command::Rules(arguments) => rules::run(arguments),
        Command::Search(arguments) => search::run(arguments),
        Command::Link(arguments) => link::run(arguments),
        Command::Course(arguments) => course::run(arguments),
        Command::Mark(arguments) => mark::run(arguments),
        Command::JudgeOne => mark::judge_one(),
    };
    outcome.unwrap_or_else(|error| {
        output::complain(&error);
        ExitCode::from(REFUSED)
    })
}

fn with_hint(mut error: clap::Error) -> clap::Error {
    let given = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    if error.kind() == ErrorKind::UnknownArgument && unspool_core::cbmc::is_option(&given) {
        let hint = format!("{given} is an option of CBMC; `unspool cbmc` takes its command lines as they are");
        error.remove(ContextKind::SuggestedArg);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![hint.into()]));
    }
    error
}
