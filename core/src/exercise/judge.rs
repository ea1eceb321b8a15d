//! Whether a trial is passed, and if not, why.

use super::conduct::Conduct;
use super::trials::{Demand, Trial};
use crate::check::{
    Error, Extent, GoalResult, GoalStatus, Method, Report, Run, Subject, Verdict, Violation, WarningKind,
};
use crate::host::Host;
use crate::inputs::Inputs;
use crate::ir::{self, Module};
use crate::options::{CheckKind, Options};
use crate::replay::{Outcome, replay};
use crate::view::{Request, Session};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

const INPUTS_SHOWN: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Miss {
    /// With the inputs of a counterexample, if there is one.
    pub reason: String,
    /// Checking the trial's program shows the counterexample, and gives no reference away.
    pub can_be_shown: bool,
}

impl Miss {
    /// As one reason why an answer does not pass. The trial of conduct has no goal.
    pub fn against(&self, goal: &str) -> String {
        if goal.is_empty() { self.reason.clone() } else { format!("It misses the goal “{goal}”. {}", self.reason) }
    }
}

impl From<String> for Miss {
    fn from(reason: String) -> Self {
        Self { reason, can_be_shown: false }
    }
}

impl From<Error> for Miss {
    fn from(error: Error) -> Self {
        error.to_string().into()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judge {
    pub trial: Trial,
    /// What the trial's source compiles to under its options, or the source itself if it is not C.
    pub ir: String,
    /// `ir` is an SMT-LIB script instead.
    pub is_formula: bool,
}

impl Request for Judge {
    type Answer = Result<(), Miss>;

    fn answer(self, _: &mut Session, host: &dyn Host) -> Option<Self::Answer> {
        Some(self.run(host))
    }
}

impl Judge {
    pub fn run(mut self, host: &dyn Host) -> Result<(), Miss> {
        let has_lines = !self.is_formula && !self.trial.answer_lines.is_empty();
        if has_lines && matches!(self.trial.demand, Demand::Conduct | Demand::Possible | Demand::Caught) {
            if self.trial.demand == Demand::Possible {
                let module = ir::parse_to_edit(&self.ir).map_err(Error::from)?;
                self.ir = ir::text_of(&ir::print(&self.conduct(&module).asserting()));
            }
            let module = ir::parse_for(self.trial.compile.target, &self.ir, host).map_err(Error::from)?;
            if let Some(offence) = self.conduct(&module).offence(&self.trial.forbid) {
                return Err(offence.into());
            }
        }
        match &self.trial.demand {
            Demand::Conduct => Ok(()),
            Demand::Fails(inputs) => self.replay(inputs, host),
            _ => self.trial.weigh(&self.check(host)?),
        }
    }

    fn options(&self) -> Options {
        let cites_ir = !self.trial.is_c && !self.trial.answer_lines.is_empty();
        Options { target: self.trial.compile.target, cites_ir, ..self.trial.options.clone() }
    }

    fn replay(&self, inputs: &str, host: &dyn Host) -> Result<(), Miss> {
        let options = self.options();
        let subject = Subject::new(&self.ir, &options, host)?.0;
        let mut inputs =
            Inputs::from_text(subject.given(), inputs).map_err(|why| format!("It cannot be run: {why}."))?;
        match replay(subject.given(), &mut inputs, &options, host).outcome {
            Outcome::Failed(_) => Ok(()),
            Outcome::Interrupted(_) => Err(String::from("Your run does not end.").into()),
            _ => Err(String::from("Your run does not do that. Change it in the Trace tab.").into()),
        }
    }

    fn conduct<'a>(&'a self, module: &'a Module) -> Conduct<'a> {
        Conduct::of(module, self.trial.is_c, &self.trial.answer_lines)
    }

    fn check(&self, host: &dyn Host) -> Result<Report, Error> {
        let mut options = self.options();
        let start = if self.is_formula { Run::of_formula } else { Run::with_extras };
        loop {
            let run = start(&self.ir, &options, Extent { record: false, solve: true }, host)?;
            let program = run.replayed_program().filter(|_| self.trial.carried_over);
            if !program.is_some_and(|program| crate::link::settle(&mut options, &run.report, &program.module)) {
                return Ok(run.report);
            }
        }
    }
}

impl Trial {
    fn weigh(&self, report: &Report) -> Result<(), Miss> {
        let vacuous = report.warning(WarningKind::Vacuous);
        Err(Miss::from(match (&self.demand, report.verdict, vacuous) {
            _ if report.unsound => "The verdict rests on a rule that is not proved.".into(),
            (Demand::Unsafe(_), Verdict::Unsafe, _) => return Ok(()),
            (Demand::Unsafe(fault), Verdict::Safe | Verdict::Bounded, _) => format!("Nothing fails with {fault}."),
            (Demand::Caught, ..) if report.entry != "main" => {
                "This claim needs a program that starts at `main`.".into()
            }
            (Demand::Covers, Verdict::Safe, _) if let Some(miss) = self.uncovered(report) => miss,
            (Demand::Terminates, Verdict::Safe, _) if let Some(miss) = endless(report) => miss,
            (Demand::Rewritten, Verdict::Safe, _) if let Some(miss) = unrewritten(report) => miss,
            (_, Verdict::Bounded, _)
                if let Some(state) = report.failed_proof.iter().flat_map(|it| &it.counterexample).next() =>
            {
                format!("There is no proof yet. It fails from the state {}.", state.state.join(", "))
            }
            (Demand::Caught | Demand::Possible, Verdict::Safe, _) | (_, Verdict::Safe, None) => return Ok(()),
            (_, Verdict::Safe, Some(warning)) => format!("The proof is vacuous. {}", warning.message),
            (_, Verdict::Bounded, _) => format!("`bounded` is not a proof. {}", report.summary),
            _ => return Err(self.refuted(report)),
        }))
    }

    fn uncovered(&self, report: &Report) -> Option<String> {
        let Some(coverage) = &report.coverage else { return Some("No line is reached.".into()) };
        let is_missed = |GoalResult { status, location, file, .. }: &&GoalResult| {
            let is_answer = self.answer_lines.iter().any(|it| Some(it.0) == *file && it.1.contains(&location.line));
            *status != GoalStatus::Covered && !is_answer
        };
        let missed = &coverage.goals.iter().find(is_missed)?.location;
        Some(format!("No run reaches line {}, in `{}`.", missed.line, missed.function))
    }

    fn refuted(&self, report: &Report) -> Miss {
        let Some(violation) = report.violations.first() else { return report.summary.clone().into() };
        let inputs = inputs_of(violation);
        let reason = match (&self.demand, violation.kind) {
            (Demand::Agrees(text), CheckKind::Assertion) => format!("`{text}` has the wrong value{inputs}."),
            (Demand::Possible, CheckKind::Assertion) => format!("A run does not get through your answer{inputs}."),
            (Demand::Caught, _) => format!("Nothing fails{inputs}."),
            _ => report.summary.clone(),
        };
        Miss { reason, can_be_shown: matches!(self.demand, Demand::Safe | Demand::Caught) }
    }
}

/// A loop that the bound covers ends too.
fn endless(report: &Report) -> Option<String> {
    let endless = report.proof.as_ref()?.loops.iter().find(|it| !it.terminates)?;
    Some(format!("Nothing shows that the loop at line {} ends.", endless.location.line))
}

fn unrewritten(report: &Report) -> Option<String> {
    let is_rewritten =
        report.decided_by.as_ref().is_some_and(|it| it.method == Method::Rewriting && it.rules.is_empty());
    let held_back = report.warning(WarningKind::RuleNotApplied).map(|warning| warning.message.clone());
    held_back.or((!is_rewritten).then(|| "The rules leave some of the formula for the solver.".into()))
}

/// As in " when a = 1, b = 2".
fn inputs_of(Violation { described, .. }: &Violation) -> String {
    let shown = described.iter().take(INPUTS_SHOWN).join(", ");
    match described.len() {
        0 => String::new(),
        1..=INPUTS_SHOWN => format!(" when {shown}"),
        _ => format!(" when {shown}, …"),
    }
}
