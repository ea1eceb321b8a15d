//! Execution conditions as a tree: each is its parent's and one more literal. Merging two paths then needs only the
//! literals below the point where they parted.

use super::facts::{Values, consequences, subject};
use crate::encode::builder::Builder;
use crate::id::id_type;
use crate::ilr::{Op, TermId};

/// How far up the tree to look for what is known of a term.
const REMEMBERED_LITERALS: usize = 128;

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
}

pub(super) struct Guards {
    tree: Vec<Guard>,
    /// Terms in normal form, each with all that is known of it there.
    facts: Vec<(TermId, Values)>,
}

impl Default for Guards {
    fn default() -> Self {
        let always =
            Guard { parent: GuardId::ALWAYS, literal: TermId::TRUE, term: TermId::TRUE, sibling: None, facts: (0, 0) };
        Self { tree: vec![always], facts: Vec::new() }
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
            let is_ruled_out = |(part, holds)| {
                let (term, needed) = subject(terms, part, holds);
                self.values(guard, term).is_some_and(|known| known.intersect(&needed).is_empty())
            };
            [true, false].into_iter().find(|&holds| consequences(terms, normal, !holds).into_iter().any(is_ruled_out))
        })
    }

    fn values(&self, guard: GuardId, term: TermId) -> Option<&Values> {
        let ancestors = std::iter::successors(Some(guard), |&id| (id != GuardId::ALWAYS).then(|| self[id].parent));
        let facts = ancestors
            .take(REMEMBERED_LITERALS)
            .flat_map(|id| self.facts[self[id].facts.0..self[id].facts.1].iter().rev());
        facts.into_iter().find(|fact| fact.0 == term).map(|fact| &fact.1)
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
        self.tree.push(Guard { parent, literal, term, sibling: None, facts: (self.facts.len(), self.facts.len()) });
        let (normal, terms) = (build.normal(condition), &build.rewriter.terms);
        for (part, holds) in consequences(terms, normal, holds) {
            let (term, values) = subject(terms, part, holds);
            let values = self.values(id, term).map(|known| known.intersect(&values)).unwrap_or(values);
            self.facts.push((term, values));
            self.tree[id].facts.1 += 1;
        }
        id
    }
}
