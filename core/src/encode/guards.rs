//! Execution conditions as a tree: each is its parent's and one more literal. Merging two paths then needs only the
//! literals below the point where they parted.

use super::Builder;
use crate::id::id_type;
use crate::ilr::{Op, TermId};

/// How far up the tree to look for a condition that has been decided before.
const REMEMBERED_DECISIONS: usize = 32;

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
    /// The normal form of a condition that the literal settles, and how.
    decision: Option<(TermId, bool)>,
}

pub(super) struct Guards(Vec<Guard>);

impl Default for Guards {
    fn default() -> Self {
        Self(vec![Guard {
            parent: GuardId::ALWAYS,
            literal: TermId::TRUE,
            term: TermId::TRUE,
            sibling: None,
            decision: None,
        }])
    }
}

impl std::ops::Index<GuardId> for Guards {
    type Output = Guard;

    fn index(&self, id: GuardId) -> &Guard {
        &self.0[id]
    }
}

impl Guards {
    /// What a condition must be wherever the guard holds, if that is plain to see.
    pub fn decide(&self, build: &mut Builder, guard: GuardId, condition: TermId) -> Option<bool> {
        build.decided(condition).or_else(|| {
            let (wanted, positive) = without_negation(build, condition);
            let ancestors = std::iter::successors(Some(guard), |&id| (id != GuardId::ALWAYS).then(|| self[id].parent));
            let mut decisions = ancestors.take(REMEMBERED_DECISIONS).filter_map(|id| self[id].decision);
            decisions.find(|&(decided, _)| decided == wanted).map(|(_, holds)| holds == positive)
        })
    }

    /// The guard with a condition that `decide` has left open.
    pub fn narrow(&mut self, build: &mut Builder, parent: GuardId, condition: TermId) -> GuardId {
        let decision = without_negation(build, condition);
        self.add(build, parent, condition, Some(decision))
    }

    /// The guards of both arms of a branch.
    pub fn split(&mut self, build: &mut Builder, parent: GuardId, condition: TermId) -> [GuardId; 2] {
        let (decided, holds) = without_negation(build, condition);
        let negation = build.deferred(Op::Not, &[condition]);
        let otherwise = self.add(build, parent, negation, Some((decided, !holds)));
        let then = self.add(build, parent, condition, Some((decided, holds)));
        (self.0[then].sibling, self.0[otherwise].sibling) = (Some(otherwise), Some(then));
        [then, otherwise]
    }

    /// The guard of merged paths, which between them cover `literal`.
    pub fn rejoin(&mut self, build: &mut Builder, parent: GuardId, literal: TermId) -> GuardId {
        if literal == TermId::TRUE { parent } else { self.add(build, parent, literal, None) }
    }

    fn add(
        &mut self,
        build: &mut Builder,
        parent: GuardId,
        literal: TermId,
        decision: Option<(TermId, bool)>,
    ) -> GuardId {
        let term = build.deferred(Op::And, &[self[parent].term, literal]);
        if build.rewriter.terms[term].op != Op::Not {
            build.name(term, || "g".into());
        }
        self.0.push(Guard { parent, literal, term, sibling: None, decision });
        GuardId::new(self.0.len() - 1)
    }
}

fn without_negation(build: &mut Builder, condition: TermId) -> (TermId, bool) {
    let normal = build.normal(condition);
    let node = build.rewriter.terms[normal];
    if node.op == Op::Not { (node[0], false) } else { (normal, true) }
}
