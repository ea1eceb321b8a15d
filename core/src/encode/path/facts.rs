//! What a condition says about single terms: the values that each may still have.
//!
//! The encoder uses this only to leave out branches that cannot be taken, such as a sixth round of `i < n` after
//! `n <= 5`, whether `i` is a constant or only has a range.

use crate::ilr::{Op, Range, TermId, Terms};
use smallvec::{SmallVec, smallvec};

/// How many conjuncts or disjuncts of one condition are looked at.
const MOST_PARTS: usize = 16;
const MOST_INTERVALS: usize = 8;
/// Of extensions and added constants around a term.
const MOST_LAYERS: usize = 4;

/// Unsigned intervals, inclusive, rising and disjoint.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Values(SmallVec<[(u64, u64); 2]>);

impl Values {
    /// From `first` up to `last`, wrapping past `top`.
    fn wrapping(first: u64, last: u64, top: u64) -> Self {
        let (first, last) = (first & top, last & top);
        Self(if first <= last { smallvec![(first, last)] } else { smallvec![(0, last), (first, top)] })
    }

    fn of(range: Range) -> Self {
        let [unsigned, signed] = [range.unsigned(), range.signed()]
            .map(|(low, high)| Self::wrapping(low as u64, high as u64, top(range.width())));
        unsigned.intersect(&signed)
    }

    /// Each plus `distance`, wrapping past `top`.
    fn moved(&self, distance: u64, top: u64) -> Self {
        let moved =
            |&(low, high): &(u64, u64)| Self::wrapping(low.wrapping_add(distance), high.wrapping_add(distance), top).0;
        let mut intervals: SmallVec<_> = self.0.iter().flat_map(moved).collect();
        intervals.sort_unstable();
        Self(intervals)
    }

    /// The first and the last when counting from `least`.
    fn ends(&self, least: u64, top: u64) -> Option<(u64, u64)> {
        let Self(rising) = self.moved(least, top);
        Some((rising.first()?.0 ^ least, rising.last()?.1 ^ least))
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

fn top(width: u32) -> u64 {
    u64::MAX >> (64 - width)
}

/// A term that is another one plus `before`, then widened with zeroes, plus `after`.
struct Wrapping {
    inner: TermId,
    before: u64,
    after: u64,
}

fn wrapping(terms: &Terms, term: TermId) -> Option<Wrapping> {
    let node = &terms[term];
    let (before, after) = match node.op {
        Op::Add => (terms.small_value(node[1])?, 0),
        Op::ZExt => (0, 0),
        Op::SExt => (1 << (terms.width(node[0]) - 1), u64::MAX << (terms.width(node[0]) - 1)),
        _ => return None,
    };
    Some(Wrapping { inner: node[0], before, after })
}

/// What has been learnt on a path, of terms that wrap no other.
pub(super) struct Knowledge<'a, F> {
    pub terms: &'a Terms,
    pub learnt: F,
}

impl<'a, F: Fn(TermId) -> Option<&'a Values>> Knowledge<'a, F> {
    /// Of a term of at most 64 bits.
    pub fn values(&self, term: TermId) -> Values {
        let terms = self.terms;
        let mut layers: SmallVec<[_; 2]> = SmallVec::new();
        let mut core = term;
        while let Some(layer) = wrapping(terms, core).filter(|_| layers.len() < MOST_LAYERS) {
            let outer = std::mem::replace(&mut core, layer.inner);
            layers.push((outer, layer));
        }
        let own = Values::of(terms.range(core).expect("it has at most 64 bits"));
        let known = (self.learnt)(core).map(|learnt| learnt.intersect(&own)).unwrap_or(own);
        layers.iter().rfold(known, |values, (outer, Wrapping { inner, before, after })| {
            values.moved(*before, top(terms.width(*inner))).moved(*after, top(terms.width(*outer)))
        })
    }

    /// Terms that wrap no other, each with values among which it must be for the condition to come out as `holds`. A
    /// condition that compares nothing with a constant is among its own subjects.
    pub fn subjects(&self, condition: TermId, holds: bool) -> SmallVec<[(TermId, Values); 3]> {
        let (node, mut subjects) = (self.terms[condition], SmallVec::new());
        let compares = node.op.is_comparison() && self.terms.width(node[0]) <= 64;
        let is_constant = |side: usize| self.terms[node[side]].op == Op::Constant;
        if !compares || !is_constant(0) && !is_constant(1) {
            subjects.push((condition, Values::wrapping(holds.into(), holds.into(), 1)));
        }
        for side in (0..2).filter(|&side| compares && !is_constant(side)) {
            let mut allowed = outcomes(node.op).map(|is_true| is_true == holds);
            if side == 1 {
                allowed.reverse();
            }
            let values = self.beside(node[1 - side], allowed, node.op.reads_signed());
            subjects.extend(values.map(|values| self.unwrapped(node[side], values)));
        }
        subjects
    }

    /// The values that can be below, at or above the term, as `allowed` says. `None` for all.
    fn beside(&self, term: TermId, allowed: [bool; 3], signed: bool) -> Option<Values> {
        let top = top(self.terms.width(term));
        let (least, most) = if signed { (top / 2 + 1, top / 2) } else { (0, top) };
        let (low, high) = self.values(term).ends(least, top)?;
        let (first, last) = match allowed {
            [true, false, false] if high == least => return Some(Values(SmallVec::new())),
            [false, false, true] if low == most => return Some(Values(SmallVec::new())),
            [true, false, true] if low == high => (low.wrapping_add(1), low.wrapping_sub(1)),
            [true, _, true] => return None,
            [true, at, _] => (least, high.wrapping_sub((!at).into())),
            [_, at, true] => (low.wrapping_add((!at).into()), most),
            _ => (low, high),
        };
        Some(Values::wrapping(first, last, top))
    }

    fn unwrapped(&self, mut term: TermId, mut values: Values) -> (TermId, Values) {
        for _ in 0..MOST_LAYERS {
            let Some(Wrapping { inner, before, after }) = wrapping(self.terms, term) else { break };
            let [wide, narrow] = [term, inner].map(|it| top(self.terms.width(it)));
            let widened = values.moved(after.wrapping_neg(), wide).intersect(&Values::wrapping(0, narrow, wide));
            (term, values) = (inner, widened.moved(before.wrapping_neg(), narrow));
        }
        (term, values)
    }
}

/// Whether a comparison is true when its left side is below, at and above its right.
fn outcomes(comparison: Op) -> [bool; 3] {
    match comparison {
        Op::Eq => [false, true, false],
        Op::Ne => [true, false, true],
        Op::Ult | Op::Slt => [true, false, false],
        Op::Ule | Op::Sle => [true, true, false],
        Op::Ugt | Op::Sgt => [false, false, true],
        _ => [false, true, true],
    }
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
            let (term, values) = Knowledge { terms: &terms, learnt: |_| None }.subjects(condition, holds).remove(0);
            assert_eq!(term, x);
            for value in 0..8 {
                let outcome = !evaluate(&terms, condition, |_| Word::from_u64(3, value)).is_zero();
                assert_eq!(!values.intersect(&Values::wrapping(value, value, 7)).is_empty(), outcome == holds);
            }
        }
    }

    #[test]
    fn bounds_cross_a_comparison_of_two_terms_and_lose_no_value() {
        let (mut random, mut narrowed) = (fastrand::Rng::with_seed(2), 0);
        for _ in 0..3000 {
            let mut terms = Terms::default();
            let variables = ["x", "y"].map(|name| terms.variable(Sort::bits(3), name));
            let sides = variables.map(|variable| {
                let [before, after] = [3, 5].map(|width| terms.number(width, random.u64(..)));
                let moved = terms.make(Op::Add, &[variable, before]);
                let wide = terms.convert([Op::ZExt, Op::SExt][random.usize(..2)], 5, moved);
                if random.bool() { wide } else { terms.make(Op::Add, &[wide, after]) }
            });
            let condition = terms.make(random.choice(Vec::from_iter(Op::all_that(Op::is_comparison))).unwrap(), &sides);
            let learnt = [(); 2].map(|()| Values::wrapping(random.u64(..), random.u64(..), 7));
            let place = |term| variables.iter().position(|&it| it == term);
            let (knowledge, holds) =
                (Knowledge { terms: &terms, learnt: |it| Some(&learnt[place(it)?]) }, random.bool());
            let has = |values: &Values, value| !values.intersect(&Values::wrapping(value, value, 7)).is_empty();
            for (term, values) in knowledge.subjects(condition, holds).into_iter().skip(1) {
                narrowed += u32::from((0..8).any(|value| !has(&values, value)));
                for run in iproduct!(0..8, 0..8).map(<[u64; 2]>::from) {
                    let outcome =
                        !evaluate(&terms, condition, |it| Word::from_u64(3, run[place(it).unwrap()])).is_zero();
                    let happens = outcome == holds && has(&learnt[0], run[0]) && has(&learnt[1], run[1]);
                    assert!(!happens || has(&values, run[place(term).unwrap()]));
                }
            }
        }
        assert!(narrowed > 1000, "only {narrowed} sides were narrowed");
    }
}
