//! Arrays that are made from each other or compared form a family. How a family is reduced depends on what it holds.

use super::sorts::Sort;
use super::written::{Polarity, Written, is_equation};
use crate::ilr::{Op, TermId};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Default)]
pub(super) struct Traits {
    /// It has an array of arrays, or an index that the solver cannot take.
    is_irregular: bool,
    /// Some of its arrays may have to be equal.
    pub is_equated: bool,
    pub has_constants: bool,
    /// It has a `set` or a `copy`.
    pub has_ranges: bool,
}

impl Traits {
    /// Whether the rewriter can take its arrays as they are.
    pub fn is_plain(self) -> bool {
        !(self.is_irregular || self.is_equated && self.has_constants)
    }
}

#[derive(Default)]
pub(super) struct Families {
    /// Each array but the head of its family has an older one.
    elders: FxHashMap<TermId, TermId>,
    /// By head.
    traits: FxHashMap<TermId, Traits>,
    pub polarities: FxHashMap<TermId, Polarity>,
}

impl Families {
    pub fn of(Written { terms, sorts, .. }: &Written, assertions: &[TermId], cone: &[TermId]) -> Self {
        let mut this = Self::default();
        this.polarities.extend(assertions.iter().map(|&it| (it, Polarity::Positive)));
        let is_array = |&term: &TermId| terms.width(term) == 0;
        let is_too_wide = |width| !(1..=64).contains(&width);
        let is_irregular = |sort| {
            let (indices, _) = sorts.levels(Sort::Array(sort));
            indices.len() > 1 || is_too_wide(indices[0].width())
        };
        let (mut found, mut arguments) = (Vec::new(), FxHashMap::default());
        for &term in cone.iter().rev() {
            let (node, polarity) = (&terms[term], this.polarities[&term]);
            for (position, &operand) in node.operands().iter().enumerate() {
                let new = polarity.of_operand(node.op, position);
                this.polarities
                    .entry(operand)
                    .and_modify(|old| *old = if *old == new { new } else { Polarity::Both })
                    .or_insert(new);
            }
            let mut members = Vec::from_iter(node.operands().iter().copied().chain([term]).filter(is_array));
            let mut traits = Traits::default();
            match node.op {
                Op::Get => {
                    traits.is_irregular = is_array(&term) || is_too_wide(terms.width(node[1]));
                    if is_array(&node[1]) {
                        // The arguments of functions are compared with all others of their sort.
                        let argument = members.remove(1);
                        this.join(argument, *arguments.entry(node.parameter).or_insert(argument));
                        let is_irregular = is_irregular(node.parameter);
                        found.push((argument, Traits { is_irregular, is_equated: true, ..Traits::default() }));
                    }
                }
                Op::Put => traits.is_irregular = is_array(&node[2]) || is_too_wide(terms.width(node[1])),
                Op::Repeat => (traits.is_irregular, traits.has_constants) = (is_array(&node[0]), true),
                Op::Overlay | Op::Shift => {
                    (traits.is_irregular, traits.has_ranges) = (is_too_wide(terms.width(node[1])), true);
                }
                _ if is_equation(terms, node) => {
                    traits.is_irregular = is_irregular(node.parameter);
                    traits.is_equated = polarity != Polarity::Negative;
                }
                _ => {}
            }
            members.iter().for_each(|&member| this.join(member, members[0]));
            found.extend(members.first().map(|&member| (member, traits)));
        }
        for (member, more) in found {
            let head = this.head(member);
            let traits = this.traits.entry(head).or_default();
            traits.is_irregular |= more.is_irregular;
            traits.is_equated |= more.is_equated;
            traits.has_constants |= more.has_constants;
            traits.has_ranges |= more.has_ranges;
        }
        this
    }

    fn join(&mut self, one: TermId, other: TermId) {
        let (one, other) = (self.head(one), self.head(other));
        if one != other {
            self.elders.insert(one.max(other), one.min(other));
        }
    }

    /// The oldest array of a family.
    pub fn head(&mut self, mut member: TermId) -> TermId {
        while let Some(&elder) = self.elders.get(&member) {
            let next = self.elders.get(&elder).copied().unwrap_or(elder);
            self.elders.insert(member, next);
            member = next;
        }
        member
    }

    pub fn traits(&mut self, member: TermId) -> Traits {
        let head = self.head(member);
        self.traits[&head]
    }
}
