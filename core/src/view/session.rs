//! A check, kept so that its stages can be looked at.

use super::Request;
use super::ir::Lines;
use crate::check::{Error, Report};
use crate::host::Host;
use crate::ir::Module;
use crate::options::Options;
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;

/// All that one worker knows.
#[derive(Default)]
pub struct Session {
    checked: Option<Checked>,
}

impl Session {
    pub(crate) fn checked(&self) -> Option<&Checked> {
        self.checked.as_ref()
    }

    pub(crate) fn checked_mut(&mut self) -> Option<&mut Checked> {
        self.checked.as_mut()
    }
}

pub(crate) struct Checked {
    module: Module,
    pub options: Options,
    pub(super) ir: Lines,
    /// The C that the IR was compiled from.
    pub(super) source: Option<Lines>,

    // What the views work out when they are first asked.
    tidy_lines: OnceCell<Vec<u32>>,
}

impl Checked {
    pub fn module(&self) -> &Module {
        &self.module
    }

    pub fn tidy_lines(&self) -> &[u32] {
        self.tidy_lines.get_or_init(|| self.ir.tidy())
    }
}

/// Checks a module and keeps its stages for the other requests.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub ir: String,
    pub source: Option<String>,
    pub options: Options,
    /// If not, it stops where the SAT solver would start.
    pub solve: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub report: Report,
    /// The program's own functions that have a body.
    pub functions: Vec<String>,
}

impl Request for Check {
    type Answer = Result<Summary, Error>;

    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<Self::Answer> {
        Some(self.run(host).map(|(checked, summary)| {
            session.checked = Some(checked);
            summary
        }))
    }
}

impl Check {
    fn run(self, host: &dyn Host) -> Result<(Checked, Summary), Error> {
        let module = crate::ir::parse(&self.ir, host)?;
        let report = crate::check(&self.ir, &self.options, host)?;
        let own = module.functions.iter().filter(|function| function.has_body() && !function.library);
        let summary = Summary { report, functions: own.map(|function| function.name.clone()).collect() };
        let checked = Checked {
            module,
            options: self.options,
            ir: Lines::new(self.ir),
            source: self.source.map(Lines::new),
            tidy_lines: OnceCell::new(),
        };
        Ok((checked, summary))
    }
}
