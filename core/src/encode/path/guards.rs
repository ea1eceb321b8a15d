//! Execution conditions as a tree: each is its parent's and one more literal. Merging two paths then needs only the
//! literals below the point where they parted.

use super::facts::{Knowledge, Values, consequences};
use crate::encode::builder::Builder;
use crate::id::id_type;
use crate::ilr::{Op, TermId, Terms};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// How far up the tree to look for what is known of a term.
const REMEMBERED_LITERALS: usize = 128;
/// The first things learnt of a term, which tend to be the harness's assumptions, are found from any distance.
const LASTING_FACTS: usize = 4;

id_type!(
    /// Greater than its parent's.
    GuardId for Guard
);

impl GuardId {
    pub const ALWAYS: Self = Self(0);
}

#[derive(Clone, Copy)]
pub(crate) struct Guard {
    pub parent: GuardId,
    pub literal: TermId,
    /// The whole condition, deferred.
    pub term: TermId,
    /// The other arm of the same branch.
    pub sibling: Option<GuardId>,
    /// What the literal adds, as a range of `Guards::facts`.
    facts: (usize, usize),
    depth: u32,
    /// An ancestor, chosen so that any other is a logarithmic number of steps away (Myers).
    leap: GuardId,
}

pub(super) struct Guards {
    tree: Vec<Guard>,
    /// Terms in normal form, each with all that is known of it there.
    facts: Vec<(TermId, Values)>,
    /// By term, its first facts: where each holds, and its place.
    lasting: FxHashMap<TermId, SmallVec<[(GuardId, u32); 2]>>,
}

impl Default for Guards {
    fn default() -> Self {
        let (root, term) = (GuardId::ALWAYS, TermId::TRUE);
        let always = Guard { parent: root, literal: term, term, sibling: None, facts: (0, 0), depth: 0, leap: root };
        Self { tree: vec![always], facts: Vec::new(), lasting: FxHashMap::default() }
    }
}

impl std::ops::Index<GuardId> for Guards {
    type Output = Guard;

    fn index(&self, id: GuardId) -> &Guard {
        &self.tree[id]
    }
}

impl Guards {
    pub fn count(&self) -> usize {
        self.tree.len()
    }

    /// What a condition must be wherever the guard holds, if that is plain to see.
    pub fn decide(&self, build: &mut Builder, guard: GuardId, condition: TermId) -> Option<bool> {
        build.decided(condition).or_else(|| {
            let (normal, terms) = (build.normal(condition), &build.rewriter.terms);
            let known = self.knowledge(terms, guard);
            let is_ruled_out = |(part, holds)| {
                known
                    .subjects(part, holds)
                    .iter()
                    .any(|(term, needed)| known.values(*term).intersect(needed).is_empty())
            };
            [true, false].into_iter().find(|&holds| consequences(terms, normal, !holds).into_iter().any(is_ruled_out))
        })
    }

    fn knowledge<'a>(
        &'a self,
        terms: &'a Terms,
        guard: GuardId,
    ) -> Knowledge<'a, impl Fn(TermId) -> Option<&'a Values>> {
        Knowledge { terms, learnt: move |term| self.values(guard, term) }
    }

    fn values(&self, guard: GuardId, term: TermId) -> Option<&Values> {
        let lasting = self.lasting.get(&term)?;
        let early =
            || lasting.iter().rfind(|&&(from, _)| self.implies(guard, from)).map(|&(_, at)| &self.facts[at as usize]);
        if lasting.len() < LASTING_FACTS {
            return early().map(|fact| &fact.1);
        }
        let ancestors = std::iter::successors(Some(guard), |&id| (id != GuardId::ALWAYS).then(|| self[id].parent));
        let facts = ancestors
            .take(REMEMBERED_LITERALS)
            .flat_map(|id| self.facts[self[id].facts.0..self[id].facts.1].iter().rev());
        facts.into_iter().find(|fact| fact.0 == term).or_else(early).map(|fact| &fact.1)
    }

    fn implies(&self, mut guard: GuardId, ancestor: GuardId) -> bool {
        while self[guard].depth > self[ancestor].depth {
            let Guard { leap, parent, .. } = self[guard];
            guard = if self[leap].depth >= self[ancestor].depth { leap } else { parent };
        }
        guard == ancestor
    }

    /// The guard with one more literal.
    pub fn narrow(&mut self, build: &mut Builder, parent: GuardId, literal: TermId) -> GuardId {
        if literal == TermId::TRUE { parent } else { self.add(build, parent, literal, (literal, true)) }
    }

    /// The guards of both arms of a branch.
    pub fn split(&mut self, build: &mut Builder, parent: GuardId, condition: TermId) -> [GuardId; 2] {
        let negation = build.deferred(Op::Not, &[condition]);
        let otherwise = self.add(build, parent, negation, (condition, false));
        let then = self.add(build, parent, condition, (condition, true));
        (self.tree[then].sibling, self.tree[otherwise].sibling) = (Some(otherwise), Some(then));
        [then, otherwise]
    }

    /// The literal says that `condition` comes out as `holds`.
    fn add(
        &mut self,
        build: &mut Builder,
        parent: GuardId,
        literal: TermId,
        (condition, holds): (TermId, bool),
    ) -> GuardId {
        let term = build.deferred(Op::And, &[self[parent].term, literal]);
        if build.rewriter.terms[term].op != Op::Not {
            build.name(term, || "g".into());
        }
        let id = GuardId::new(self.tree.len());
        if let Some(record) = &mut build.record {
            record.branched(id.index());
        }
        let (near, far) = (self[parent].leap, self[self[parent].leap].leap);
        let are_even = self[parent].depth - self[near].depth == self[near].depth - self[far].depth;
        let (depth, leap) = (self[parent].depth + 1, if are_even { far } else { parent });
        let facts = (self.facts.len(), self.facts.len());
        self.tree.push(Guard { parent, literal, term, sibling: None, facts, depth, leap });
        let (normal, terms) = (build.normal(condition), &build.rewriter.terms);
        for (part, holds) in consequences(terms, normal, holds) {
            let subjects = self.knowledge(terms, id).subjects(part, holds);
            for (term, values) in subjects {
                let before = self.knowledge(terms, id).values(term);
                self.learn(id, term, before.intersect(&values), &before);
            }
        }
        id
    }

    fn learn(&mut self, newest: GuardId, term: TermId, values: Values, before: &Values) {
        if values != *before {
            let lasting = self.lasting.entry(term).or_default();
            lasting.extend((lasting.len() < LASTING_FACTS).then_some((newest, self.facts.len() as u32)));
            self.facts.push((term, values));
            self.tree[newest].facts.1 += 1;
        }
    }
}
