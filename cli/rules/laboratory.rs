//! The commands of `unspool rules` that make rules. What they print of rules is a rule file.

use super::read_some;
use crate::input::{Input, Language};
use crate::options::CheckOptions;
use crate::project::Project;
use crate::watch::Watch;
use crate::{clang, output};
use anyhow::{Context, Result, anyhow, bail};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use unspool_core::Error;
use unspool_core::rules::{self, EFFORT, Entry, Offer};
use unspool_core::view::{Discover, Discoveries, Discovery, Trial};

/// The exit status when a search finds nothing.
const NOTHING_FOUND: u8 = 12;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print the rules of a file, each refuted one with a condition under which it is proved
    #[command(after_help = "Exit status: 12 if a refuted rule is left without one, else 0.")]
    Repair { file: PathBuf },
    /// Print the rules of a file, each proved one with any constants and widths in place of its numbers
    #[command(after_help = "Exit status: 12 if no rule has a more general form that is proved, else 0.")]
    Generalise { file: PathBuf },
    /// Print proved rules that make the formula of a program smaller, the greatest saving first
    #[command(after_help = "Exit status: 12 if none is found, else 0.")]
    Discover(Box<Program>),
    /// Print a rule as LLVM IR: the functions @src and @tgt
    ToPair {
        file: PathBuf,

        /// The name of the rule, if the file has several
        rule: Option<String>,

        /// The width of the widest term [default: 32, or the nearest at which the rule applies]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=128))]
        width: Option<u32>,
    },
    /// Print the functions @src and @tgt of an IR file as a rule
    FromPair { file: PathBuf },
}

#[derive(clap::Args)]
#[group(skip)]
pub struct Program {
    /// As for `unspool check`
    file: PathBuf,

    #[command(flatten)]
    options: CheckOptions,

    #[command(flatten, next_help_heading = "Compiling C")]
    clang: clang::Arguments,
}

pub fn run(command: Command) -> Result<ExitCode> {
    let is_found = match command {
        Command::Repair { file } => improve(&file, true)?,
        Command::Generalise { file } => improve(&file, false)?,
        Command::Discover(program) => discover(*program)?,
        Command::ToPair { file, rule, width } => to_pair(&file, rule, width).map(|()| true)?,
        Command::FromPair { file } => from_pair(&file).map(|()| true)?,
    };
    Ok(ExitCode::from(if is_found { 0 } else { NOTHING_FOUND }))
}

fn declaration(rule: &Entry, text: &str) -> String {
    let why = if rule.why.is_empty() { String::new() } else { format!(" \"{}\"", rule.why) };
    format!("rule {}: {text}{why}\n", rule.name)
}

fn account(offer: &Offer) -> String {
    let remarks = offer.remarks();
    format!("now {}{}{remarks}", offer.proof.summary(), if remarks.is_empty() { "" } else { "\n// " })
}

/// Repairs or generalises.
fn improve(file: &Path, repairs: bool) -> Result<bool> {
    let (mut group, mut any_found, mut all_found) = (rules::OWN_GROUP.to_owned(), false, true);
    for (rule, proof) in read_some(file)?.proofs(None, EFFORT, &()) {
        let proof = proof.unwrap_or_default();
        let is_refuted = !proof.refuted.is_empty();
        let (offers, otherwise) = match repairs {
            true if is_refuted => (rules::repair(&rule.text, &()), "; no condition was found that mends it"),
            false if !is_refuted && !proof.proved.is_empty() => {
                (Vec::from_iter(rules::generalise(&rule.text, &())), "; no more general rule was found")
            }
            _ => (Vec::new(), ""),
        };
        let mut text = if group == rule.group { String::new() } else { format!("group {}\n\n", rule.group) };
        group.clone_from(&rule.group);
        text += &match offers.first() {
            Some(offer) => format!("// was {}\n// {}\n{}", rule.text, account(offer), declaration(&rule, &offer.text)),
            None => format!("// unchanged, and {}{otherwise}\n{}", proof.summary(), declaration(&rule, &rule.text)),
        };
        for offer in offers.iter().skip(1) {
            text += &format!("// or with constants and widths alone: {}\n// {}\n", offer.text, account(offer));
        }
        output::print(&(text + "\n"))?;
        any_found |= !offers.is_empty();
        all_found &= !is_refuted || !offers.is_empty();
    }
    Ok(if repairs { all_found } else { any_found })
}

fn discover(Program { file, options, clang }: Program) -> Result<bool> {
    let (input, target) = (Input::read(&file)?, clang.options.target);
    let options = options.read(target)?;
    let watch = Watch::start(options.timeout)?;
    let ir = match input.language {
        Language::Ir | Language::Smt => input.text(),
        Language::C => clang::compile(&input, &clang, &options, &watch)?.context("time ran out")?.ir,
    };
    let request = Discover(Trial { ir, is_formula: input.language == Language::Smt, options, target });
    let found = watch.run(move |host| request.search(host)).context("time ran out")?;
    let Discoveries { clauses, rules, is_complete } =
        found.map_err(|error| Project(vec![input.clone()]).refusal(error))?;
    let mut text = String::new();
    for Discovery { rule, proof, firings, saved } in &rules {
        let times = if *firings == 1 { "once".into() } else { format!("{firings} times") };
        text += &format!("// saves {saved} of {clauses} clauses; fires {times}; {}\n", proof.summary());
        text += &format!("rule {}: {}\n\n", rule.name, rule.text);
    }
    if rules.is_empty() {
        text += &format!("// no rule was found that saves any of the {clauses} clauses\n");
    }
    if !is_complete {
        text += "// the search ended before it had looked at the whole formula\n";
    }
    output::print(&text).map(|()| !rules.is_empty())
}

fn to_pair(file: &Path, name: Option<String>, width: Option<u32>) -> Result<()> {
    let all: Vec<Entry> = read_some(file)?.entries().collect();
    let mut named = all.iter().filter(|rule| name.as_ref().is_none_or(|name| *name == rule.name));
    let (Some(rule), None) = (named.next(), named.next()) else {
        let names: Vec<&str> = all.iter().map(|rule| &*rule.name).collect();
        bail!("name one rule of {}: {}", file.display(), names.join(", "));
    };
    output::print(&rules::as_pair(&rule.text, width.as_slice(), &()).map_err(|why| anyhow!(why))?)
}

fn from_pair(file: &Path) -> Result<()> {
    let input = Input::read(file)?;
    let body = rules::of_pair(&input.text(), &())
        .map_err(|error| Project(vec![input.clone()]).refusal(Error::Parse(error)))?;
    let body = body.with_context(|| format!("{} does not define both @src and @tgt", input.name))?;
    output::print(&format!("rule from-pair: {body}\n"))
}
