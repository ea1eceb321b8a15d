//! The firings of a check, one by one.

use super::fragments::{Fragment, Writer};
use crate::arrange::Arrange;
use crate::host::Host;
use crate::ilr::{Notation, TermId};
use crate::rewrite::{Definition, Firing, Kind};
use crate::rules::Entry;
use crate::view::{Checked, Request, Rows, Session};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::ops::Range;

const ROOM_IN_A_ROW: usize = 3;
const ROOM: usize = 8;
/// How far down a coded rule is taken to look.
const REACH_OF_CODE: usize = 2;
/// How many operators above a change are shown with it.
const SURROUNDINGS: usize = 4;
/// Among how many later firings a term is looked for that holds one outside the formula.
const LOOK_AHEAD: usize = 16;
const CHART_POINTS: usize = 400;
const LONGEST_DERIVATION: usize = 40;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LogFilter {
    pub kind: Option<Kind>,
    pub rule: Option<String>,
}

impl Checked {
    fn steps(&self, filter: &LogFilter) -> Vec<usize> {
        let rules = &self.rewriter().rules;
        let passes = |rule: Definition| {
            filter.kind.is_none_or(|kind| kind == rule.kind()) && filter.rule.iter().all(|name| name == rule.name())
        };
        let passing: Vec<bool> = rules.ids().map(|rule| passes(rules.definition(rule))).collect();
        (0..self.log().len()).filter(|&step| passing[self.log()[step].rule.index()]).collect()
    }

    /// How far down the rule looks into the term that matched, and how far down it builds its result.
    pub(super) fn reaches(&self, firing: Firing) -> [usize; 2] {
        match self.rewriter().rules.definition(firing.rule) {
            Definition::Declared(declaration) => [declaration.rule.left.depth().max(1), declaration.rule.right.depth()],
            _ => [REACH_OF_CODE; 2],
        }
    }

    fn log_row(&self, step: usize, notation: Notation) -> LogRow {
        let (firing, writer) = (self.log()[step], self.writer(notation, ROOM_IN_A_ROW));
        LogRow {
            step,
            rule: self.rewriter().rules.name(firing.rule).into(),
            matched: writer.text(firing.matched),
            result: writer.text(firing.result),
            ir_lines: Vec::from_iter(self.ir_line_of(firing)),
        }
    }
}

/// Pairs of a number of firings and the terms that the formula then has, from none to all; thinned out if many.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sizes;

impl Request for Sizes {
    type Answer = Vec<(usize, u32)>;

    fn answer(self, session: &mut Session, _: &dyn Host) -> Option<Self::Answer> {
        let sizes = &session.checked()?.history().sizes;
        let last = sizes.len() - 1;
        let times = (0..last).step_by(last / CHART_POINTS + 1).chain([last]);
        Some(times.map(|time| (time, sizes[time])).collect())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogRows {
    pub rows: Range<usize>,
    pub filter: LogFilter,
    pub notation: Notation,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogRow {
    /// Among all firings, from 0.
    pub step: usize,
    pub rule: String,
    pub matched: String,
    pub result: String,
    pub ir_lines: Vec<u32>,
}

impl Request for LogRows {
    type Answer = Rows<LogRow>;

    fn answer(self, session: &mut Session, _: &dyn Host) -> Option<Self::Answer> {
        let checked = session.checked()?;
        let steps = checked.steps(&self.filter);
        Some(Rows::of(steps.len(), &self.rows, |row| checked.log_row(steps[row], self.notation)))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShowStep {
    /// Of the filtered log.
    pub row: usize,
    pub filter: LogFilter,
    pub notation: Notation,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RewriteStep {
    pub step: usize,
    pub rule: Entry,
    pub matched: Vec<Fragment>,
    /// Of a declared rule.
    pub bindings: Vec<(String, Vec<Fragment>)>,
    pub result: Vec<Fragment>,
    pub ir_line: Option<u32>,
    /// The number and text of the line in the editor.
    pub source: Option<(u32, String)>,
    /// The formula around the term, before and after. `None` if the step was under way when rewriting was stopped.
    pub surroundings: Option<[Vec<Fragment>; 2]>,
    /// Of the formula before and after, if a check's condition holds the term.
    pub sizes: Option<[u32; 2]>,
    /// The row in which the same rule fires next.
    pub next_firing: Option<usize>,
}

impl Request for ShowStep {
    type Answer = RewriteStep;

    fn answer(self, session: &mut Session, _: &dyn Host) -> Option<RewriteStep> {
        let checked = session.checked()?;
        let (steps, log, rewriter) = (checked.steps(&self.filter), checked.log(), checked.rewriter());
        let step = *steps.get(self.row)?;
        let (Firing { rule, matched, result, .. }, writer) = (log[step], checked.writer(self.notation, ROOM));
        let (mut bindings, reaches) = (Vec::new(), checked.reaches(log[step]));
        if let Definition::Declared(declaration) = rewriter.rules.definition(rule) {
            let bound = declaration.rule.match_term(&rewriter.terms, matched)?;
            let number = |value: u32| vec![Fragment { text: value.to_string(), term: matched.0, marked: false }];
            let variables = declaration.rule.variables.iter().zip(bound.terms);
            bindings.extend(
                variables
                    .map(|(variable, term)| (variable.name.clone(), Writer { reach: 0, ..writer }.fragments(term))),
            );
            let numbers = declaration.rule.plan.names.iter();
            bindings.extend(numbers.map(|(name, slot)| (name.clone(), number(bound.widths.of(*slot)))));
        }
        let timeline = &checked.history().timeline;
        let ancestors_in = |roots: &[TermId]| {
            Some(timeline.ancestors(&rewriter.terms, roots, step, matched)).filter(|found| !found.is_empty())
        };
        let in_formula = ancestors_in(&checked.history().roots);
        let sizes = in_formula.is_some().then(|| [step, step + 1].map(|time| checked.history().sizes[time]));
        let later = log[step..].iter().take(LOOK_AHEAD).rev().map(|firing| firing.root).dedup();
        let mut ancestors =
            in_formula.into_iter().chain(later.filter_map(|root| ancestors_in(&[root]))).next().unwrap_or_default();
        ancestors.truncate(SURROUNDINGS + 1);
        let took_effect = !ancestors.is_empty() && timeline.at(step + 1, matched) != matched;
        let ir_line = checked.ir_line_of(log[step]);
        Some(RewriteStep {
            step,
            rule: Entry::of(&rewriter.rules, rule),
            matched: Writer { reach: reaches[0], ..writer }.fragments(matched),
            bindings,
            result: Writer { reach: reaches[1], ..writer }.fragments(result),
            ir_line,
            source: ir_line.and_then(|line| checked.source_line(line)),
            surroundings: took_effect
                .then(|| Writer { reach: reaches[0].max(reaches[1]), ..writer }.change(timeline, step, &ancestors)),
            sizes,
            next_firing: (self.row + 1..steps.len()).find(|&row| log[steps[row]].rule == rule),
        })
    }
}

/// Asks how a term came to be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Derive {
    pub term: u32,
    pub notation: Notation,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Derivation {
    pub term: Vec<Fragment>,
    /// Where the encoder made this very term, if it did.
    pub source: Option<(u32, String)>,
    /// In order.
    pub steps: Vec<LogRow>,
    /// Whether more distant steps were left out.
    pub cut: bool,
}

impl Request for Derive {
    type Answer = Derivation;

    fn answer(self, session: &mut Session, _: &dyn Host) -> Option<Derivation> {
        let checked = session.checked()?;
        let terms = &checked.rewriter().terms;
        let term = Some(TermId(self.term)).filter(|term| term.index() < terms.count())?;
        let mut all = checked.history().timeline.derivation(terms, checked.log(), term);
        let mut steps: Vec<usize> = all.by_ref().take(LONGEST_DERIVATION).collect();
        steps.arrange();
        Some(Derivation {
            term: checked.writer(self.notation, ROOM).fragments(term),
            source: checked.home_of(term).and_then(|line| checked.source_line(line)),
            steps: steps.into_iter().map(|step| checked.log_row(step, self.notation)).collect(),
            cut: all.next().is_some(),
        })
    }
}
