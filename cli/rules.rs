//! `unspool rules`, and the flag that brings a user's rules into a check.

mod laboratory;

use crate::input::Input;
use crate::output::{self, Level, Place, Rendered};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use unspool_core::Options;
use unspool_core::rules::{Catalogue, EFFORT, Entry, Form, Proof};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print the built-in rules by group
    List,
    /// Prove the built-in rules, or prove or refute those of a file
    #[command(
        after_help = "Exit status: 10 if a rule is refuted, else 12 if one is proved at no width or never applies, else 0."
    )]
    Prove {
        file: Option<PathBuf>,

        /// The widths of the widest term [default: 1 to 8, 32, 64, and those that a rule's own numbers point to]
        #[arg(long, value_name = "LIST", value_delimiter = ',')]
        #[arg(value_parser = clap::value_parser!(u32).range(1..=1024))]
        widths: Option<Vec<u32>>,

        /// Give up on a question when the solver has learned this many clauses
        #[arg(long, value_name = "N", default_value_t = EFFORT)]
        effort: u64,
    },
    #[command(flatten)]
    Laboratory(laboratory::Command),
}

#[derive(clap::Args)]
#[group(skip)]
pub struct RuleFile {
    /// Also use the rules in this file, each at the widths where it can be proved
    #[arg(long, value_name = "FILE")]
    rule_file: Option<PathBuf>,
}

impl RuleFile {
    pub fn add_to(self, mut options: Options) -> Result<Options> {
        if let Some(path) = self.rule_file {
            options.own_rules = read(&path)?.declarations();
        }
        Ok(options)
    }
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    match arguments.command {
        Command::List => list(),
        Command::Laboratory(command) => laboratory::run(command),
        Command::Prove { file: None, widths, effort } => prove(&Catalogue::built_in(), widths.as_deref(), effort),
        Command::Prove { file: Some(path), widths, effort } => prove(&read_some(&path)?, widths.as_deref(), effort),
    }
}

fn read_some(path: &Path) -> Result<Catalogue> {
    let rules = read(path)?;
    ensure!(rules.entries().next().is_some(), "{} has no rule", path.display());
    Ok(rules)
}

fn read(path: &Path) -> Result<Catalogue> {
    let input = Input::read(path)?;
    let text = input.text();
    let rules = Catalogue::read(&text).map_err(|error| {
        let place = Place::of_error(&input.name, &text, &error);
        Rendered(output::render(Level::ERROR, &error.message, &[(place, "")], &[]))
    })?;
    Ok(rules)
}

fn list() -> Result<ExitCode> {
    let entries: Vec<Entry> = Catalogue::built_in().entries().collect();
    let rule = |rule @ Entry { name, form, text, why, sources, .. }: &Entry| {
        let mark = if matches!(form, Form::Coded | Form::Pass) { " (code)" } else { "" };
        let sources = if sources.is_empty() { String::new() } else { format!(" [{}]", rule.source_list()) };
        format!("  {name}{mark}: {text}\n      {why}{sources}\n")
    };
    let group = |group: &[Entry]| {
        let mark = if group[0].form == Form::Lowering { " (lowerings, always on)" } else { "" };
        format!("group {}{mark}\n{}", group[0].group, group.iter().map(rule).collect::<String>())
    };
    let groups: Vec<String> = entries.chunk_by(|rule, next| rule.group == next.group).map(group).collect();
    output::print(&groups.join("\n"))?;
    Ok(ExitCode::SUCCESS)
}

fn prove(rules: &Catalogue, widths: Option<&[u32]>, effort: u64) -> Result<ExitCode> {
    let mut proofs: Vec<(String, Proof)> = Vec::new();
    let mut without_proof = 0;
    for (rule, proof) in rules.proofs(widths, effort, &()) {
        let Some(proof) = proof else {
            without_proof += 1;
            continue;
        };
        let mark = if rule.form == Form::Coded { " (its examples)" } else { "" };
        let counterexample = proof.counterexample.as_ref().map_or(String::new(), |values| format!("    {values}\n"));
        output::print(&format!("{}{mark}: {}\n{counterexample}", rule.name, proof.summary()))?;
        proofs.push((rule.name, proof));
    }

    let named = |test: fn(&Proof) -> bool| -> Vec<&str> {
        proofs.iter().filter(|(_, proof)| test(proof)).map(|(name, _)| name.as_str()).collect()
    };
    let refuted = named(|proof| !proof.refuted.is_empty());
    let idle = named(Proof::never_applies);
    let open = named(|proof| proof.refuted.is_empty() && proof.proved.is_empty() && !proof.never_applies());
    let partly = named(|proof| proof.refuted.is_empty() && !proof.proved.is_empty() && !proof.unfinished.is_empty());
    let whole = proofs.len() - refuted.len() - idle.len() - open.len() - partly.len();
    let mut totals = format!("\n{whole} of {} proved at every width tried\n", proofs.len());
    for (names, what) in [
        (&partly, "not finished at some widths"),
        (&open, "proved at no width"),
        (&idle, "never applied in the cases tried"),
        (&refuted, "refuted"),
    ] {
        if !names.is_empty() {
            totals += &format!("{} {what}: {}\n", names.len(), names.join(", "));
        }
    }
    if without_proof > 0 {
        totals +=
            &format!("{without_proof} on floats, memory or whole questions are outside what can be proved here\n");
    }
    output::print(&totals)?;
    Ok(ExitCode::from(match (refuted.len(), open.len() + idle.len()) {
        (0, 0) => 0,
        (0, _) => 12,
        _ => 10,
    }))
}
