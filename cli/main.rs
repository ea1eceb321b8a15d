//! The `unspool` command. Each subcommand is a file with its `Arguments` and a `run`.

mod check;
mod clang;
mod exercise;
mod formula;
mod input;
mod link;
mod options;
mod output;
mod report;
mod rules;
mod watch;

use clap::{Parser, Subcommand};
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
    /// List the rewrite rules, or prove them
    Rules(rules::Arguments),
    /// Print a link that opens a program in the page
    Link(link::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Check(arguments) => check::run(arguments),
        Command::Rules(arguments) => rules::run(arguments),
        Command::Link(arguments) => link::run(arguments),
    };
    outcome.unwrap_or_else(|error| {
        output::complain(&error);
        ExitCode::from(REFUSED)
    })
}
