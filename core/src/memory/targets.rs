//! Address range maps: the objects that a pointer may name, each with the range of its offsets.

use super::ObjectId;
use crate::ilr::{Op, Range, TermId, Terms};
use itertools::{EitherOrBoth, Itertools};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Sorted by object.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Targets(Rc<[(ObjectId, Range)]>);

impl Targets {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (ObjectId, Range)> + Clone + '_ {
        self.0.iter().copied()
    }

    pub fn objects(&self) -> impl DoubleEndedIterator<Item = ObjectId> + Clone + '_ {
        self.iter().map(|(object, _)| object)
    }

    pub fn offsets(&self, object: ObjectId) -> Option<Range> {
        self.0.binary_search_by_key(&object, |&(object, _)| object).ok().map(|position| self.0[position].1)
    }

    pub fn contains(&self, object: ObjectId) -> bool {
        self.offsets(object).is_some()
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn only(&self) -> Option<ObjectId> {
        self.objects().exactly_one().ok()
    }

    fn join(&self, other: &Self) -> Self {
        if Rc::ptr_eq(&self.0, &other.0) {
            return self.clone();
        }
        let pairs = self.iter().merge_join_by(other.iter(), |a, b| a.0.cmp(&b.0));
        let both = Vec::from_iter(pairs.map(|pair: EitherOrBoth<_>| pair.reduce(|a, b| (a.0, a.1.join(b.1)))));
        // Most often one has it all, and its memory can be shared.
        [self, other].into_iter().find(|it| *it.0 == both).cloned().unwrap_or_else(|| Self(both.into()))
    }
}

#[derive(Default)]
pub(super) struct TargetCache(FxHashMap<TermId, Targets>);

impl TargetCache {
    pub fn of(&mut self, terms: &Terms, pointer: TermId) -> Targets {
        if let Some(known) = self.0.get(&pointer) {
            return known.clone();
        }
        let range = |offset| terms.range(offset).expect("a pointer has at most 64 bits");
        let mut stack = vec![pointer];
        while let Some(&term) = stack.last() {
            let node = &terms[term];
            let parts = match node.op {
                Op::Advance => &node.operands()[..1],
                Op::Select => arms(terms, term),
                _ => &[],
            };
            if let Some(&missing) = parts.iter().find(|part| !self.0.contains_key(part)) {
                stack.push(missing);
                continue;
            }
            let targets = match (node.op, parts) {
                (Op::Pointer, _) => Targets(Rc::new([(ObjectId::of(terms, node[0]), range(node[1]))])),
                (Op::Advance, [base]) => Targets(
                    self.0[base].iter().map(|(object, offsets)| (object, offsets.plus(range(node[1])))).collect(),
                ),
                (_, [taken]) => self.0[taken].clone(),
                (_, [then, otherwise]) => self.0[then].join(&self.0[otherwise]),
                // Only once rewriting has been interrupted.
                _ => Targets::default(),
            };
            self.0.insert(term, targets);
            stack.pop();
        }
        self.0[&pointer].clone()
    }
}

/// The arms of a select that can be taken.
pub(super) fn arms(terms: &Terms, select: TermId) -> &[TermId] {
    let operands = terms[select].operands();
    match terms.known(operands[0]) {
        Some(1) => &operands[1..2],
        Some(_) => &operands[2..],
        None => &operands[1..],
    }
}
