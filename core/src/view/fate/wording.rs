//! A fate as a sentence.

use super::Fate;
use itertools::Itertools;

const MOST_RULES: usize = 3;

impl Fate {
    /// Names are in backticks. If something `is_marked`, that is not the selection's own value.
    pub(super) fn sentence(&self, is_marked: bool) -> String {
        let sentence = match self {
            Self::NoCode => "The compiler made no code of this.".into(),
            Self::Metadata => "This does not run, so it is shown only with debug info and attributes.".into(),
            Self::Declaration => "A declaration computes nothing. Pick a place where the name is used.".into(),
            Self::NeverReached => "No path gets here within the bound, so this was never encoded.".into(),
            Self::Stopped => "The check was stopped before this was encoded.".into(),
            Self::NoTerm => "This computes no value, so it makes no term.".into(),
            Self::Inlined(function) => {
                format!("This call gives no value: the body of `{function}` is encoded in its place.")
            }
            Self::Constant { rules, value: Some(value) } => {
                format!("Its value is known in advance{}: `{value}`.", by(rules))
            }
            Self::Constant { rules, value: None } => {
                format!("Each time it runs, its value is known in advance{}.", by(rules))
            }
            Self::NeverFails => "Its check can never fail, so it has no line.".into(),
            Self::Unneeded => "No check depends on its value, so that is left out.".into(),
            Self::OnlyLimits => "Only the limits still need its value, and they are a question of their own.".into(),
            Self::Decided => "Rewriting alone showed that a check fails, so nothing needs clauses.".into(),
            Self::Folded { rules, value: Some(value) } => format!("Rewritten to `{value}`{}.", by(rules)),
            Self::Folded { rules, value: None } => format!("Rewritten to a constant each time it runs{}.", by(rules)),
            Self::RewrittenAway(rule) => format!("Rewritten away: `{rule}` replaced a term that held it."),
            Self::Resolved(rule) => format!(
                "Rewritten away by `{rule}`: the solver gets no memory or pointers, only the values that reads come to."
            ),
            Self::Rewritten(rules) => return format!("Rewritten{}. What became of it is marked.", by(rules)),
            Self::Hidden => return "Its lines are hidden by the search, a fold or a closed section.".into(),
        };
        if is_marked { sentence + " What else comes from it is marked." } else { sentence }
    }
}

fn by(rules: &[String]) -> String {
    let names = rules.iter().take(MOST_RULES).map(|rule| format!("`{rule}`")).join(", ");
    match rules.len() {
        0 => String::new(),
        1..=MOST_RULES => format!(" by {names}"),
        count => format!(" by {names} and {} more", count - MOST_RULES),
    }
}
