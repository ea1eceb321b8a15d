//! What a condition says about single terms: the values that each may still have.
//!
//! The encoder uses this only to leave out branches that cannot be taken, such as a sixth round of `i < n` after
//! `n <= 5`.

use crate::ilr::{Op, TermId, Terms};
use smallvec::{SmallVec, smallvec};

/// How many conjuncts or disjuncts of one condition are looked at.
const MOST_PARTS: usize = 16;
const MOST_INTERVALS: usize = 8;

/// Unsigned intervals, inclusive, rising and disjoint.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Values(SmallVec<[(u64, u64); 2]>);

impl Values {
    /// From `first` up to `last`, wrapping past `top`.
    fn wrapping(first: u64, last: u64, top: u64) -> Self {
        let (first, last) = (first & top, last & top);
        Self(if first <= last { smallvec![(first, last)] } else { smallvec![(0, last), (first, top)] })
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// May hold more than the two have in common, but is empty only if they have nothing.
    pub fn intersect(&self, other: &Self) -> Self {
        let overlaps = self.0.iter().flat_map(|a| other.0.iter().map(|b| (a.0.max(b.0), a.1.min(b.1))));
        let mut common: SmallVec<[(u64, u64); 2]> = overlaps.filter(|(low, high)| low <= high).collect();
        while common.len() > MOST_INTERVALS {
            let (_, high) = common.remove(MOST_INTERVALS / 2);
            common[MOST_INTERVALS / 2 - 1].1 = high;
        }
        Self(common)
    }
}

/// A term, and values among which it must be for the condition to come out as `holds`. A condition that compares
/// nothing with a constant is its own subject.
pub(super) fn subject(terms: &Terms, condition: TermId, holds: bool) -> (TermId, Values) {
    comparison(terms, condition, holds).unwrap_or((condition, Values::wrapping(holds.into(), holds.into(), 1)))
}

fn comparison(terms: &Terms, condition: TermId, holds: bool) -> Option<(TermId, Values)> {
    let node = terms[condition];
    // Whether it is true when the left side is below, at and above the right, and whether signs count.
    let (mut truth, signed) = match node.op {
        Op::Eq => ([false, true, false], false),
        Op::Ne => ([true, false, true], false),
        Op::Ult | Op::Slt => ([true, false, false], node.op == Op::Slt),
        Op::Ule | Op::Sle => ([true, true, false], node.op == Op::Sle),
        Op::Ugt | Op::Sgt => ([false, false, true], node.op == Op::Sgt),
        Op::Uge | Op::Sge => ([false, true, true], node.op == Op::Sge),
        _ => return None,
    };
    let (mut term, constant) = match terms.small_value(node[1]) {
        Some(constant) => (node[0], constant),
        None => {
            truth.reverse();
            (node[1], terms.small_value(node[0])?)
        }
    };
    let top = u64::MAX >> (64 - terms.width(term));
    let (least, most) = if signed { (top / 2 + 1, top / 2) } else { (0, top) };
    let (before, after) = (constant.wrapping_sub(1), constant.wrapping_add(1));
    let (first, last) = match truth.map(|is_true| is_true == holds) {
        [true, false, false] if constant == least => return Some((term, Values(SmallVec::new()))),
        [false, false, true] if constant == most => return Some((term, Values(SmallVec::new()))),
        [true, false, true] => (after, before),
        [true, at, _] => (least, if at { constant } else { before }),
        [_, at, true] => (if at { constant } else { after }, most),
        _ => (constant, constant),
    };
    let added = (terms[term].op == Op::Add).then(|| terms.small_value(terms[term][1])).flatten();
    if added.is_some() {
        term = terms[term][0];
    }
    let [first, last] = [first, last].map(|end| end.wrapping_sub(added.unwrap_or(0)));
    Some((term, Values::wrapping(first, last, top)))
}

/// Some of the conditions, each with its outcome, that follow when this one comes out as `holds`.
pub(super) fn consequences(terms: &Terms, condition: TermId, holds: bool) -> SmallVec<[(TermId, bool); 2]> {
    let mut parts: SmallVec<[(TermId, bool); 2]> = smallvec![(condition, holds)];
    let mut next = 0;
    while let Some(&(part, holds)) = parts.get(next) {
        let node = &terms[part];
        match (node.op, holds) {
            (Op::Not, _) => parts[next] = (node[0], !holds),
            (Op::And, true) | (Op::Or, false) if parts.len() < MOST_PARTS => {
                parts.extend([(node[0], holds), (node[1], holds)]);
                next += 1;
            }
            _ => next += 1,
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ilr::{Sort, Word, evaluate};
    use itertools::iproduct;

    #[test]
    fn a_comparison_gives_exactly_the_values_that_satisfy_it() {
        let mut terms = Terms::default();
        let x = terms.variable(Sort::bits(3), "x");
        let comparisons = Op::ALL.iter().filter(|op| op.is_comparison());
        for (&op, added, constant, swapped, holds) in iproduct!(comparisons, 0..8, 0..8, [false, true], [false, true]) {
            let [added, constant] = [added, constant].map(|number| terms.number(3, number));
            let sum = terms.make(Op::Add, &[x, added]);
            let condition = terms.make(op, &if swapped { [constant, sum] } else { [sum, constant] });
            let (term, values) = subject(&terms, condition, holds);
            assert!(term == x || values.is_empty());
            for value in 0..8 {
                let outcome = !evaluate(&terms, condition, |_| Word::from_u64(3, value)).is_zero();
                assert_eq!(!values.intersect(&Values::wrapping(value, value, 7)).is_empty(), outcome == holds);
            }
        }
    }
}
