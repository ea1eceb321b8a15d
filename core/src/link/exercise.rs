//! A task that travels with a program, and the checks that judge an answer to it.

use super::Settings;
use crate::check::{Report, Verdict};
use serde::{Deserialize, Serialize};

/// The lines between a comment that says this and one that says [`END_ANSWER`] are the student's. The rest is locked.
pub const BEGIN_ANSWER: &str = "begin answer";
pub const END_ANSWER: &str = "end answer";

/// An answer passes if the program is `safe`, not vacuously, and each variant of it is `unsafe`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Exercise {
    /// In Markdown.
    pub task: String,
    /// The program as the author left it.
    pub starter: String,
    /// Answers are judged under these, whatever the student has chosen since.
    #[serde(skip_serializing_if = "Settings::is_empty")]
    pub compile: Settings,
    #[serde(skip_serializing_if = "Settings::is_empty")]
    pub options: Settings,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<Variant>,
    /// Text that the answer may not contain outside comments, such as `assume`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub forbid: Vec<String>,
    /// As for a [`Link`](super::Link), but for good: each answer and variant is another program.
    #[serde(rename = "carried-over", skip_serializing_if = "std::ops::Not::not")]
    pub carried_over: bool,
}

/// A fault planted in the locked lines.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    /// What catching it shows, as a line of the checklist.
    pub goal: String,
    /// Occurs once in the locked lines.
    pub find: String,
    pub replace: String,
}

/// One check that an answer must get through.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trial {
    pub goal: String,
    pub source: String,
    /// What was planted, if the program is to be `unsafe`.
    fault: Option<String>,
}

/// Locked and open stretches in turn, the first and last locked. The markers are locked.
fn stretches(source: &str) -> Vec<String> {
    let is_marker = |line: &str, marker| {
        let comment = line.trim().strip_prefix("//").or_else(|| line.trim().strip_prefix(';'));
        comment.is_some_and(|comment| comment.trim() == marker)
    };
    let mut stretches = vec![String::new()];
    for line in source.lines() {
        let open = stretches.len() % 2 == 0;
        if open && is_marker(line, END_ANSWER) {
            stretches.push(String::new());
        }
        stretches.last_mut().expect("there is always one").extend([line, "\n"]);
        if !open && is_marker(line, BEGIN_ANSWER) {
            stretches.push(String::new());
        }
    }
    stretches
}

fn locked(stretches: &[String]) -> impl Iterator<Item = &String> {
    stretches.iter().step_by(2)
}

/// Clang drops an assertion that follows a `return`, and then no warning of vacuity comes. Made false, it must fail.
fn falsify_assertions(text: &str) -> String {
    let falsify = |line: &str| match line.trim_start().strip_prefix("assert(") {
        Some(condition) => format!("assert(1 ? 0 : {condition}"),
        None => line.into(),
    };
    text.split_inclusive('\n').map(falsify).collect()
}

impl Exercise {
    pub const MAX_VARIANTS: usize = 20;

    /// What the author must mend before anyone can answer.
    pub fn validate(&self) -> Result<(), String> {
        let starter = stretches(&self.starter);
        if starter.len() < 3 || starter.len().is_multiple_of(2) || starter.iter().any(String::is_empty) {
            return Err(format!("Put the lines to edit between the comments `{BEGIN_ANSWER}` and `{END_ANSWER}`."));
        }
        if self.variants.len() > Self::MAX_VARIANTS {
            return Err(format!("An exercise has at most {} variants.", Self::MAX_VARIANTS));
        }
        for Variant { find, .. } in &self.variants {
            let count: usize = locked(&starter).map(|text| text.matches(find.as_str()).count()).sum();
            if find.is_empty() || count != 1 {
                return Err(format!("The text that a variant replaces must occur once in the locked lines: `{find}`."));
            }
        }
        Ok(())
    }

    /// The checklist, in the order of the trials.
    pub fn goals(&self) -> impl Iterator<Item = &str> {
        let reached = locked(&stretches(&self.starter)).any(|text| falsify_assertions(text) != *text);
        std::iter::once("The program is safe, and not because nothing runs")
            .chain(reached.then_some("The locked assertions are still reached"))
            .chain(self.variants.iter().map(|variant| &*variant.goal))
    }

    /// The programs to check, or why the answer is not admitted.
    pub fn trials(&self, answer: &str) -> Result<Vec<Trial>, String> {
        self.validate()?;
        let (starter, answer) = (stretches(&self.starter), stretches(answer));
        if starter.len() != answer.len() || !locked(&starter).eq(locked(&answer)) {
            return Err("The locked lines have changed. Start the exercise again.".into());
        }
        answer.iter().skip(1).step_by(2).try_for_each(|text| self.admit(text))?;
        let with_locked = |change: &dyn Fn(&str) -> String| -> String {
            let stretch = |(place, text): (usize, &String)| if place % 2 == 0 { change(text) } else { text.clone() };
            answer.iter().enumerate().map(stretch).collect()
        };
        let probe = Some(with_locked(&falsify_assertions)).filter(|probe| *probe != answer.concat());
        let probe = probe.map(|source| (source, Some("the locked assertions made false".into())));
        let planted = self.variants.iter().map(|Variant { find, replace, .. }| {
            let change = if replace.is_empty() { "removed".into() } else { format!("changed to `{replace}`") };
            (with_locked(&|text| text.replace(find, replace)), Some(format!("`{find}` {change}")))
        });
        let programs = std::iter::once((answer.concat(), None)).chain(probe).chain(planted);
        let trial = |(goal, (source, fault)): (&str, _)| Trial { goal: goal.into(), source, fault };
        Ok(self.goals().zip(programs).map(trial).collect())
    }

    fn admit(&self, text: &str) -> Result<(), String> {
        // Either could switch the locked lines off without touching them.
        if text.rfind("/*") > text.rfind("*/") || text.trim_end().ends_with('\\') {
            return Err("A comment or a line of the answer runs on into the locked lines.".into());
        }
        for line in text.lines() {
            let code = line.split("//").next().unwrap_or_default().trim();
            if code.starts_with('#') && !code.starts_with("#include") {
                return Err("An answer may not use the preprocessor, except for `#include`.".into());
            }
            if let Some(word) = self.forbid.iter().find(|word| !word.is_empty() && code.contains(word.as_str())) {
                return Err(format!("This exercise is to be solved without `{word}`."));
            }
        }
        Ok(())
    }
}

impl Trial {
    /// Why the report on `source` does not meet the goal, if it does not.
    pub fn judge(&self, report: &Report) -> Result<(), String> {
        let vacuous = report.warnings.iter().find(|warning| warning.kind == "vacuous");
        match (&self.fault, report.verdict, vacuous) {
            _ if report.unsound => Err("The verdict rests on a rule that is not proved.".into()),
            (None, Verdict::Safe, None) | (Some(_), Verdict::Unsafe, _) => Ok(()),
            (None, Verdict::Safe, Some(warning)) => Err(format!("The proof is vacuous. {}", warning.message)),
            (None, Verdict::Bounded, _) => Err(format!("`bounded` is not a proof. {}", report.summary)),
            (Some(fault), Verdict::Safe | Verdict::Bounded, _) => Err(format!("Nothing fails with {fault}.")),
            _ => Err(report.summary.clone()),
        }
    }
}
