//! A term as text in which each fragment knows its term, cut to what a reader can take in.

use crate::ilr::{Notation, Op, TermId, Terms, print_replaced};
use crate::rewrite::Timeline;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fragment {
    pub text: String,
    /// The innermost term that it is part of.
    pub term: u32,
    pub marked: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Writer<'w> {
    pub terms: &'w Terms,
    /// What the program calls some terms.
    pub names: &'w FxHashMap<TermId, String>,
    pub notation: Notation,
    /// How many operators to spell out. What lies below them shows by its name, or as dots.
    pub room: usize,
    /// From this depth on, a term that has a name shows by it even if there is room.
    pub reach: usize,
}

impl Writer<'_> {
    pub fn fragments(self, term: TermId) -> Vec<Fragment> {
        match self.names.get(&term).filter(|_| self.reach == 0 || self.terms[term].op == Op::Variable) {
            Some(name) => vec![Fragment { text: name.clone(), term: term.0, marked: false }],
            None => self.write(term, &|term| term, &[], |_| false),
        }
    }

    pub fn text(self, term: TermId) -> String {
        self.fragments(term).into_iter().map(|fragment| fragment.text).collect()
    }

    /// The last of `ancestors` before and after a step, with the first of them marked.
    pub fn change(self, timeline: &Timeline, step: usize, ancestors: &[TermId]) -> [Vec<Fragment>; 2] {
        let (matched, top) = (ancestors[0], ancestors[ancestors.len() - 1]);
        [step, step + 1].map(|time| {
            let way = ancestors.iter().map(|&term| timeline.at(time, term)).collect_vec();
            self.write(top, &|term| timeline.at(time, term), &way, |part| timeline.at(step, part) == matched)
        })
    }

    /// The terms on `way` are spelled out in any case, and the first gets room of its own.
    fn write(
        self,
        top: TermId,
        shown: &dyn Fn(TermId) -> TermId,
        way: &[TermId],
        is_marked: impl Fn(TermId) -> bool,
    ) -> Vec<Fragment> {
        let mut open = Self { reach: if way.is_empty() { self.reach } else { 1 }, ..self }.nearest(shown(top), shown);
        open.extend(way.first().into_iter().flat_map(|&focus| self.nearest(focus, shown)));
        // A shared term is spelled out wherever it occurs, which unchecked would take exponential room.
        let mut spelled = 0;
        let printed = print_replaced(self.terms, top, self.notation, shown, |term, _| {
            let is_leaf = self.terms[term].operands().is_empty();
            spelled += usize::from(!is_leaf);
            let has_room =
                way.contains(&term) && spelled < 100 * self.room || open.contains(&term) && spelled < 6 * self.room;
            let name = self.names.get(&term).cloned();
            match self.terms[term].op {
                Op::Variable => name,
                _ => (!is_leaf && !has_room).then(|| name.unwrap_or_else(|| "…".into())),
            }
        });
        let mut owners = vec![(0, false); printed.text.len()];
        for occurrence in printed.occurrences.iter().rev() {
            let (term, marked) = (shown(occurrence.term).0, is_marked(occurrence.term));
            owners[occurrence.bytes.clone()].iter_mut().for_each(|owner| *owner = (term, owner.1 || marked));
        }
        let mut rest = printed.text.as_str();
        let fragment = |run: &[(u32, bool)]| {
            let text;
            (text, rest) = rest.split_at(run.len());
            Fragment { text: text.into(), term: run[0].0, marked: run[0].1 }
        };
        owners.chunk_by(PartialEq::eq).map(fragment).collect()
    }

    /// The operators nearest to the root that there is room for.
    fn nearest(self, root: TermId, shown: &dyn Fn(TermId) -> TermId) -> Vec<TermId> {
        let (mut found, mut open) = (Vec::new(), VecDeque::from([(root, 0)]));
        while let Some((term, depth)) = open.pop_front().filter(|_| found.len() < self.room) {
            let operands = self.terms[term].operands();
            let goes_by_name = depth >= self.reach && self.names.contains_key(&term);
            if !operands.is_empty() && !goes_by_name && !found.contains(&term) {
                found.push(term);
                open.extend(operands.iter().map(|&operand| (shown(operand), depth + 1)));
            }
        }
        found
    }
}
