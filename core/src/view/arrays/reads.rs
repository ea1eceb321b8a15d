//! The reads of the formula, and for each the steps that the rewriter took to resolve it.

use crate::host::Host;
use crate::ilr::{self, Notation, Op, Sort, TermId};
use crate::inputs::ScopeId;
use crate::memory::Effect;
use crate::rewrite::Firing;
use crate::view::formula::Form;
use crate::view::listing::{Rows, shortened};
use crate::view::session::Made;
use crate::view::{Checked, Request, Session};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::ops::Range;

const LONGEST_TEXT: usize = 120;

struct Resolutions {
    /// Raw terms, in the order of encoding.
    reads: Vec<(TermId, Made)>,
    /// By the term that was matched.
    firings: FxHashMap<TermId, Firing>,
    /// For the normal form of a store, or of the write that it became, where it was made.
    stores: FxHashMap<TermId, Made>,
}

impl Checked {
    pub(in crate::view) fn raw_reads(&self) -> Vec<(TermId, Made)> {
        let reads = self.made().filter(|it| matches!(self.terms()[it.0].op, Op::Load | Op::LoadPointer | Op::Get));
        reads.unique_by(|it| it.0).collect()
    }

    fn resolutions(&self) -> &Resolutions {
        self.kept.once(|| {
            let (rewriter, terms) = (&self.encoding().rewriter, self.terms());
            let mut stores = FxHashMap::default();
            for (raw, made) in self.made().filter(|it| terms[it.0].op != Op::Select && it.1.line.is_some()) {
                if let (Sort::Memory | Sort::Contents, Some(normal)) = (terms[raw].sort, rewriter.cached(raw)) {
                    stores.entry(normal).or_insert(made);
                }
            }
            let log = rewriter.log.as_deref().unwrap_or_default();
            for firing in log.iter().filter(|firing| Effect::of(firing.rule) == Some(Effect::Narrows)) {
                let write = rewriter.cached(self.chain_of(firing.result));
                let origin = stores.get(&self.chain_of(firing.matched)).copied();
                stores.extend(write.zip(origin));
            }
            let firings = log.iter().map(|&firing| (firing.matched, firing)).collect();
            Resolutions { reads: self.raw_reads(), firings, stores }
        })
    }

    fn place_in_run(&self, made: Made) -> Option<String> {
        Some(self.place_and_turn(made.line?, made.at.map_or(ScopeId::ROOT, |at| at.scope)))
    }

    /// The stores that a read, or the contents of an object, looks at.
    fn chain_of(&self, mut term: TermId) -> TermId {
        let terms = self.terms();
        while terms[term].op.lane().is_some() || matches!(terms[term].op, Op::Get | Op::Given | Op::ContentsOf) {
            term = terms[term][0];
        }
        term
    }

    fn spell(&self, term: TermId, form: Form) -> String {
        let (outline, terms) = (self.outline(form), self.terms());
        let name = |part: TermId, depth| match terms[part].sort {
            _ if part == term => None,
            Sort::Memory | Sort::Contents if terms[part].op != Op::Variable => outline.name(part).or(Some("…")),
            _ => outline.name(part).or((depth > 3).then_some("…")),
        };
        let mut name = |part, depth| name(part, depth).map(String::from);
        shortened(&ilr::print_with(&outline.vocabulary, terms, term, Notation::C, &mut name).text, LONGEST_TEXT)
    }

    /// Follows the log from a raw read, through the reads that each step gives back.
    fn steps_of_read(&mut self, read: TermId) -> Vec<(Firing, Effect)> {
        self.resolutions();
        let (firings, rewriter) = (
            &self.kept.once::<Resolutions>(|| unreachable!("it was just made")).firings,
            &mut self.run.encoding.rewriter,
        );
        let (mut steps, mut pending, mut seen) = (Vec::new(), vec![read], FxHashSet::default());
        while let Some(term) = pending.pop() {
            let node = rewriter.terms[term];
            if !seen.insert(term) || rewriter.cached(term).is_none_or(|normal| normal == term) {
                continue;
            }
            if node.op.lane().is_none() && node.op != Op::Get {
                pending.extend(node.operands().iter().rev());
                continue;
            }
            let matched = node.map_operands(|operand| rewriter.cached(operand).unwrap_or(operand));
            if let Some(&firing) = firings.get(&rewriter.terms.intern(matched)) {
                steps.extend(Effect::of(firing.rule).map(|effect| (firing, effect)));
                pending.push(firing.result);
            }
        }
        steps
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReadRows {
    pub rows: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReadRow {
    /// As the source has it, or else `term`.
    pub text: String,
    /// As the formula has it.
    pub term: String,
    pub place: String,
    pub ir_line: Option<u32>,
}

impl Request for ReadRows {
    type Answer = Rows<ReadRow>;

    fn answer(self, session: &mut Session, _: &dyn Host) -> Option<Rows<ReadRow>> {
        let checked = session.checked()?;
        let reads = &checked.resolutions().reads;
        Some(Rows::of(reads.len(), &self.rows, |number| {
            let (term, origin) = reads[number];
            let (term, ir_line) = (checked.spell(term, Form::Encoded), origin.line);
            let name = ir_line.and_then(|_| checked.name_of_read(origin.at?.instruction));
            let text = name.map_or_else(|| term.clone(), |name| shortened(&name, LONGEST_TEXT));
            ReadRow { text, term, place: checked.place_in_run(origin).unwrap_or_default(), ir_line }
        }))
    }
}

/// The row of `ReadRows` to look at: the one asked for, else the first from these lines, else the last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindRead {
    pub read: Option<usize>,
    /// Sorted.
    pub ir_lines: Vec<u32>,
}

impl Request for FindRead {
    type Answer = usize;

    fn answer(self, session: &mut Session, _: &dyn Host) -> Option<usize> {
        let checked = session.checked()?;
        let reads = &checked.resolutions().reads;
        let selected = |&row: &usize| reads[row].1.line.is_some_and(|line| self.ir_lines.binary_search(&line).is_ok());
        let asked = self.read.filter(|&row| row < reads.len());
        asked.filter(selected).or_else(|| (0..reads.len()).find(selected)).or(asked).or(reads.len().checked_sub(1))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReadSteps {
    pub read: usize,
    pub rows: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReadStep {
    /// As in "skipped".
    pub outcome: String,
    /// The store that was looked at, or for the last row the read's value.
    pub subject: String,
    /// The same, as the formula has it.
    pub term: String,
    pub why: String,
    pub ir_line: Option<u32>,
}

impl Request for ReadSteps {
    type Answer = Rows<ReadStep>;

    fn answer(self, session: &mut Session, _: &dyn Host) -> Option<Rows<ReadStep>> {
        let checked = session.checked_mut()?;
        let (read, origin) = *checked.resolutions().reads.get(self.read)?;
        let mut steps = checked.steps_of_read(read);
        steps.retain(|&(_, effect)| effect != Effect::Narrows);
        let rewriter = &checked.encoding().rewriter;
        Some(Rows::of(steps.len() + 1, &self.rows, |number| {
            let Some(&(firing, effect)) = steps.get(number) else {
                let value = rewriter.cached(read).map(|value| checked.spell(value, Form::Rewritten));
                let subject = value.unwrap_or("none: nothing depends on this read".into());
                let (term, ir_line) = (subject.clone(), origin.line);
                return ReadStep { outcome: "value".into(), subject, term, why: String::new(), ir_line };
            };
            let store = checked.chain_of(firing.matched);
            let (origin, term) =
                (checked.resolutions().stores.get(&store).copied(), checked.spell(store, Form::Rewritten));
            let place = origin.and_then(|it| checked.place_in_run(it)).map(|place| place + ": ").unwrap_or_default();
            let name = match checked.terms()[store] {
                merge if merge.op == Op::Select => {
                    let condition = checked.outline(Form::Rewritten).name(merge[0]).map(String::from);
                    Some(format!(
                        "the merge on {}",
                        condition.unwrap_or_else(|| checked.spell(merge[0], Form::Rewritten))
                    ))
                }
                _ => origin.and_then(|origin| checked.name_of_store(origin.at?.instruction)),
            };
            let subject = place + &shortened(name.as_ref().unwrap_or(&term), LONGEST_TEXT);
            let subject = if effect == Effect::Leaps { format!("from {subject}") } else { subject };
            ReadStep {
                outcome: effect.to_string(),
                subject,
                term,
                why: rewriter.rules.definition(firing.rule).why().into(),
                ir_line: origin.and_then(|origin| origin.line),
            }
        }))
    }
}
