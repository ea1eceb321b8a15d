//! Checks a proof from its invariants alone. They are written into the program, which is then checked like any other.

use super::lemmas::Lemmas;
use super::step::{Goal, Step};
use crate::check::Verdict;
use crate::check::questions::Answer;
use crate::transform::induction::Design;

/// The step, and whether it is a proof.
pub(super) fn check(goal: Goal, design: &Design) -> Answer<(Step, bool)> {
    let mut step = Step::new(goal, &mut Design { observes: false, ..design.clone() })?;
    let mut questions = step.questions(goal);
    let mut formula = questions.formula()?;
    formula.extend(Lemmas::default().about(questions.terms(), &formula));
    if questions.satisfy(&formula)?.is_none() {
        questions.conclude(&mut formula)?;
    }
    questions.finish();
    let holds = step.report.verdict == Verdict::Safe && !step.finds_objects_by_address();
    Ok((step, holds))
}
