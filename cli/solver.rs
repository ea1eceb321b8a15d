//! `--solver`: runs an installed solver on each question.

use anyhow::{Context, Result};
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;
use unspool_core::{Host, OtherSolver, Progress, SolverInput};

const LONGEST_PAUSE: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Name {
    Varisat,
    Cadical,
    Kissat,
    Z3,
    Bitwuzla,
}

pub struct Installed {
    name: &'static str,
    path: PathBuf,
    input: SolverInput,
}

impl Name {
    /// `None` for the one that is built in.
    pub fn find(self) -> Result<Option<Installed>> {
        let (name, input) = match self {
            Self::Varisat => return Ok(None),
            Self::Cadical => ("cadical", SolverInput::Dimacs),
            Self::Kissat => ("kissat", SolverInput::Dimacs),
            Self::Z3 => ("z3", SolverInput::SmtLib),
            Self::Bitwuzla => ("bitwuzla", SolverInput::SmtLib),
        };
        let path = which::which(name).ok();
        let path = path.with_context(|| format!("there is no `{name}` on PATH; install it, or leave out --solver"))?;
        Ok(Some(Installed { name, path, input }))
    }
}

impl Installed {
    /// How it ended, and what it wrote to its two streams. `None` if it was stopped.
    fn execute(&self, question: &str, host: &dyn Host) -> io::Result<Option<(ExitStatus, [String; 2])>> {
        let folder = tempfile::tempdir()?;
        let name = if self.input == SolverInput::Dimacs { "question.cnf" } else { "question.smt2" };
        let [file, out, err] = [name, "out", "err"].map(|name| folder.path().join(name));
        fs::write(&file, question)?;
        let mut command = Command::new(&self.path);
        let mut child =
            command.arg(file).stdin(Stdio::null()).stdout(File::create(&out)?).stderr(File::create(&err)?).spawn()?;
        let mut pause = LONGEST_PAUSE / 32;
        loop {
            if let Some(status) = child.try_wait()? {
                let text = |path| fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
                return Ok(Some((status, [text(out)?, text(err)?])));
            }
            if host.should_stop() {
                return child.kill().and(child.wait()).map(|_| None);
            }
            std::thread::sleep(pause);
            pause = LONGEST_PAUSE.min(2 * pause);
        }
    }
}

impl OtherSolver for Installed {
    fn name(&self) -> &str {
        self.name
    }

    fn input(&self) -> SolverInput {
        self.input
    }

    fn run(&self, question: &str, host: &dyn Host) -> Option<Result<String, String>> {
        let (status, [out, err]) = match self.execute(question, host).transpose()? {
            Ok(ended) => ended,
            Err(error) => return Some(Err(format!("could not be run: {error}"))),
        };
        // SAT solvers give their answer as 10 or 20, and SMT solvers object to `get-value` after `unsat`.
        if matches!(status.code(), Some(0 | 10 | 20)) || status.code().is_some() && out.starts_with("unsat") {
            return Some(Ok(out));
        }
        let last_words = out.lines().chain(err.lines()).rfind(|line| !line.trim().is_empty());
        Some(Err(format!("ended with {status}{}", last_words.map(|it| format!(", saying: {it}")).unwrap_or_default())))
    }
}

/// A host that has the solver.
pub struct WithSolver<'a>(pub &'a dyn Host, pub Option<Installed>);

impl Host for WithSolver<'_> {
    fn now_ms(&self) -> f64 {
        self.0.now_ms()
    }

    fn should_stop(&self) -> bool {
        self.0.should_stop()
    }

    fn progress(&self, progress: Progress) {
        self.0.progress(progress);
    }

    fn other_solver(&self) -> Option<&dyn OtherSolver> {
        self.1.as_ref().map(|it| it as _)
    }
}
