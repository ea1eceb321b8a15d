//! `unspool search`.

use crate::clang::{self, Compiled};
use crate::input::Input;
use crate::options::CheckOptions;
use crate::output::{self, Level, Place, Rendered};
use crate::project::Project;
use crate::watch::Watch;
use anyhow::{Context, Result, anyhow};
use std::path::PathBuf;
use std::process::ExitCode;
use unspool_core::view::{Check, CheckScript, NamedClauses, Request, Searched, Session};
use unspool_core::{Host, Language};

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Exit status: 0 unsatisfiable, 10 satisfiable, 12 given up, 2 bad input or usage.")]
pub struct Arguments {
    /// A .cnf file of DIMACS, or the files of a program as `check` takes them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Make the first decisions yourself: 3 makes variable 3 true, -3 false, and 0 leaves one to the solver
    #[arg(long, value_name = "LITERAL,...", value_delimiter = ',', allow_hyphen_values = true)]
    decide: Vec<i32>,

    #[command(flatten)]
    options: CheckOptions,

    #[command(flatten, next_help_heading = "Compiling C")]
    clang: clang::Arguments,
}

pub fn run(Arguments { files, decide, options, clang }: Arguments) -> Result<ExitCode> {
    let is_dimacs = |it: &std::ffi::OsStr| ["cnf", "dimacs"].iter().any(|known| it.eq_ignore_ascii_case(known));
    let dimacs = match &files[..] {
        [file] if file.extension().is_some_and(is_dimacs) => Input::read(file)?.edited_text(),
        _ => clauses_of(Project::read(&files)?, options, &clang)?,
    };
    let searched = Searched::new(&dimacs, &Vec::from_iter(decide.into_iter().map(Some))).map_err(|error| {
        let place = Place::of_error(&files[0].to_string_lossy(), &dimacs, &error);
        Rendered(output::render(Level::ERROR, &error.message, &[(place, "")], &[]))
    })?;
    let (status, answer) = match searched.outcome() {
        Ok(Some(model)) => {
            (10, format!("s SATISFIABLE\nv {}0\n", String::from_iter(model.iter().map(|it| format!("{it} ")))))
        }
        Ok(None) => (0, "s UNSATISFIABLE\n".into()),
        Err(why) => (12, format!("c {why}\ns UNKNOWN\n")),
    };
    let steps = searched.stories().map(|story| format!("c {story}\n"));
    output::print(&output::without_controls(&String::from_iter(steps.chain([answer]))))?;
    Ok(ExitCode::from(status))
}

fn clauses_of(project: Project, options: CheckOptions, clang: &clang::Arguments) -> Result<String> {
    let (target, language) = (clang.options.target, project.first().language);
    let options = options.read(target)?;
    let (watch, late) = (Watch::start(options.timeout)?, "the time limit was reached");
    let Compiled { ir, .. } = project.compile(clang, &options, &watch)?.context(late)?;
    let is_compiled = language == Language::C || project.0.len() > 1;
    let sources = project.0.iter().filter(|_| is_compiled).map(Input::edited_text).collect();
    let check = Check { ir, sources, options, target, solve: false };
    let work = move |host: &dyn Host| {
        let session = &mut Session::default();
        let checked = if language == Language::Smt {
            CheckScript(check).answer(session, host)
        } else {
            check.answer(session, host)
        };
        checked.expect("a check has an answer").map(|_| NamedClauses.answer(session, host).expect("there is a check"))
    };
    watch.run(work).context(late)?.map_err(|error| project.refusal(error))?.map_err(|why| anyhow!(why))
}
