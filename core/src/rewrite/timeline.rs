//! The formula as it stood after any number of firings, worked out from a rewriter's record.
//!
//! No such formula was ever built. Each term that gave way points to its successor with the time at which it did, and
//! a walk that follows the pointers up to a given time sees the formula of that moment.

use super::{Firing, Rewriter, Theory};
use crate::ilr::{TermId, Terms};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

#[derive(Clone, Copy)]
struct Hop {
    to: TermId,
    /// It shows once this many rules have fired.
    time: u32,
    by_rule: bool,
}

pub(crate) struct Timeline {
    /// By term.
    hops: Vec<Option<Hop>>,
    /// The terms that gave way, in order.
    order: Vec<TermId>,
    firings: usize,
}

impl Timeline {
    pub fn new(rewriter: &Rewriter<impl Theory>) -> Self {
        let log = rewriter.log.as_deref().unwrap_or_default();
        let hop = |to, time: usize, by_rule| Hop { to, time: time as u32, by_rule };
        let fired = log.iter().enumerate().map(|(step, firing)| (firing.matched, hop(firing.result, step + 1, true)));
        let rebuilt = rewriter.rebuilds.iter().map(|rebuild| (rebuild.from, hop(rebuild.to, rebuild.after, false)));
        let (mut hops, mut order) = (vec![None; rewriter.terms.count()], Vec::new());
        for (from, hop) in fired.merge_by(rebuilt, |fired, rebuilt| fired.1.time <= rebuilt.1.time) {
            // What was under way when the rewriter was stopped may go round in a circle.
            if rewriter.cached(from).is_some() && hops[from.index()].replace(hop).is_none() {
                order.push(from);
            }
        }
        Self { hops, order, firings: log.len() }
    }

    fn hop(&self, term: TermId) -> Option<Hop> {
        self.hops.get(term.index()).copied().flatten()
    }

    /// What stands for the term after `time` firings.
    pub fn at(&self, time: usize, mut term: TermId) -> TermId {
        while let Some(hop) = self.hop(term).filter(|hop| hop.time as usize <= time) {
            term = hop.to;
        }
        term
    }

    /// How many terms the formula with these roots has before the first firing, and after each.
    pub fn sizes(&self, terms: &Terms, roots: &[TermId]) -> Vec<u32> {
        let successors = (0..terms.count()).map(TermId::new).collect();
        let mut census = Census { terms, successors, uses: vec![0; terms.count()], size: 0 };
        roots.iter().for_each(|&root| census.count(root, 1));
        let mut sizes = Vec::with_capacity(self.firings + 1);
        for &from in &self.order {
            let hop = self.hop(from).expect("it gave way");
            sizes.resize(hop.time as usize, census.size);
            census.replace(from, hop.to);
        }
        sizes.resize(self.firings + 1, census.size);
        sizes
    }

    /// The term and those above it, up to a root, on a shortest way. Empty if the formula does not then contain it.
    pub fn ancestors(&self, terms: &Terms, roots: &[TermId], time: usize, term: TermId) -> Vec<TermId> {
        let mut open: VecDeque<TermId> = roots.iter().map(|&root| self.at(time, root)).collect();
        let mut parents: FxHashMap<TermId, Option<TermId>> = open.iter().map(|&root| (root, None)).collect();
        while !parents.contains_key(&term) {
            let Some(parent) = open.pop_front() else { return Vec::new() };
            for operand in terms[parent].operands().iter().map(|&operand| self.at(time, operand)) {
                parents.entry(operand).or_insert_with(|| {
                    open.push_back(operand);
                    Some(parent)
                });
            }
        }
        std::iter::successors(Some(term), |term| parents[term]).collect()
    }

    /// The steps that first led to a term, and to its operands, nearest first.
    pub fn derivation<'t>(&'t self, terms: &'t Terms, log: &'t [Firing], term: TermId) -> impl Iterator<Item = usize> {
        let mut first_into: FxHashMap<TermId, TermId> = FxHashMap::default();
        for &from in self.order.iter().rev() {
            first_into.insert(self.hop(from).expect("it gave way").to, from);
        }
        // Backward to where a term came from, and from there forward through what became of its operands.
        let (mut open, mut seen) = (VecDeque::from([(term, true)]), FxHashSet::default());
        let steps = std::iter::from_fn(move || {
            let (term, backward) = open.pop_front()?;
            if !seen.insert((term, backward)) {
                return Some(None);
            }
            let from = if backward { first_into.get(&term).copied() } else { Some(term) };
            let Some((from, hop)) = from.and_then(|from| Some((from, self.hop(from)?))) else {
                let builder = backward.then(|| builder_of(terms, log, term)).flatten();
                open.extend(builder.map(|step| (log[step].matched, true)));
                return Some(builder);
            };
            open.push_back(if backward { (from, true) } else { (hop.to, false) });
            if !hop.by_rule {
                open.extend(terms[from].operands().iter().map(|&operand| (operand, false)));
            }
            Some(hop.by_rule.then(|| hop.time as usize - 1))
        });
        steps.flatten().unique()
    }
}

/// The step that made a term as a part of its result. Ids grow, so it is the first to reach that id.
fn builder_of(terms: &Terms, log: &[Firing], term: TermId) -> Option<usize> {
    let step = log.iter().position(|firing| firing.result.max(firing.root) >= term)?;
    let Firing { matched, result, root, .. } = log[step];
    (root.max(matched) < term && terms.cone([result]).contains(&term)).then_some(step)
}

/// Counts the terms in use while they are replaced one by one.
struct Census<'t> {
    terms: &'t Terms,
    successors: Vec<TermId>,
    uses: Vec<i32>,
    size: u32,
}

impl Census<'_> {
    fn current(&mut self, mut term: TermId) -> TermId {
        while self.successors[term.index()] != term {
            let next = self.successors[term.index()];
            self.successors[term.index()] = self.successors[next.index()];
            term = next;
        }
        term
    }

    fn count(&mut self, term: TermId, change: i32) {
        let mut open = vec![(term, change)];
        while let Some((term, change)) = open.pop() {
            let term = self.current(term);
            let before = self.uses[term.index()];
            self.uses[term.index()] += change;
            if before == 0 || before + change == 0 {
                self.size = self.size.wrapping_add_signed(change.signum());
                open.extend(self.terms[term].operands().iter().map(|&operand| (operand, change.signum())));
            }
        }
    }

    fn replace(&mut self, from: TermId, to: TermId) {
        let uses = self.uses[from.index()];
        if uses > 0 {
            self.count(to, uses);
            self.count(from, -uses);
        }
        self.successors[from.index()] = to;
    }
}
