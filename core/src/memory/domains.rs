//! Multi-interval domains: what an index can be, given the comparisons with constants that a condition implies.

use crate::ilr::{Op, Range, TermId, Terms};
use imbl::OrdMap;
use itertools::iproduct;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

/// More are joined into one.
const MOST_INTERVALS: usize = 8;

/// Further down in a term, its own range has to do.
const DEEPEST: u32 = 12;
/// A select counts for this many levels, since below it lie all the paths that have met.
const LEVELS_OF_A_SELECT: u32 = 3;

/// A union of one or more ranges.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Domain(SmallVec<[Range; 1]>);

impl Domain {
    /// `None` if there are no ranges.
    fn of(ranges: impl Iterator<Item = Range>) -> Option<Self> {
        let mut all = Self(SmallVec::new());
        for range in ranges {
            all.0.extend((!all.0.contains(&range)).then_some(range));
        }
        match all.0.len() {
            0 => None,
            1..=MOST_INTERVALS => Some(all),
            _ => Some(all.hull().into()),
        }
    }

    pub fn hull(&self) -> Range {
        self.0.iter().copied().reduce(Range::join).expect("a domain is not empty")
    }

    pub fn plus(&self, distances: Range) -> Self {
        Self(self.0.iter().map(|range| range.plus(distances)).collect())
    }

    /// Whether `size` cells from an index of this domain miss `other_size` cells from any of the other.
    pub fn misses(&self, size: u16, other: &Self, other_size: u16) -> bool {
        let overlaps = (1 - i128::from(size), i128::from(other_size) - 1);
        iproduct!(&self.0, &other.0).all(|(ours, &theirs)| ours.minus(theirs).values_within(overlaps).next().is_none())
    }

    /// Where the two cannot both hold, nothing runs and any answer will do.
    fn meet(&self, other: &Self) -> Self {
        let pieces = iproduct!(&self.0, &other.0).flat_map(|(&ours, &theirs)| ours.clipped_to(theirs));
        Self::of(pieces).unwrap_or_else(|| self.clone())
    }
}

impl From<Range> for Domain {
    fn from(range: Range) -> Self {
        Self(smallvec![range])
    }
}

#[derive(Clone)]
struct Facts {
    bounds: OrdMap<TermId, Domain>,
    /// A part of the condition that implies them all. Conditions that add nothing share it, and so share their reads.
    source: TermId,
}

#[derive(Default)]
pub(super) struct Domains {
    facts: FxHashMap<TermId, Facts>,
    /// By condition, term and depth.
    known: FxHashMap<(TermId, TermId, u32), Domain>,
}

impl Domains {
    /// The part of a condition in normal form that bounds anything; true if none does.
    pub fn informative_part(&mut self, terms: &Terms, condition: TermId) -> TermId {
        let mut stack = vec![condition];
        while let Some(&term) = stack.last() {
            let node = &terms[term];
            let parts = if matches!(node.op, Op::And | Op::Or) { node.operands() } else { &[] };
            if !self.facts.contains_key(&term) {
                if let Some(&missing) = parts.iter().find(|part| !self.facts.contains_key(part)) {
                    stack.push(missing);
                    continue;
                }
                let mut facts = match *parts {
                    [a, b] if node.op == Op::And => both(&self.facts[&a], &self.facts[&b], term),
                    [a, b] => either(&self.facts[&a], &self.facts[&b], term),
                    _ => Facts { bounds: bound(terms, term).into_iter().collect(), source: term },
                };
                if facts.bounds.is_empty() {
                    facts.source = TermId::TRUE;
                }
                self.facts.insert(term, facts);
            }
            stack.pop();
        }
        self.facts[&condition].source
    }

    /// What an index of at most 64 bits can be wherever the condition holds.
    pub fn of(&mut self, terms: &Terms, index: TermId, condition: TermId) -> Domain {
        if !self.facts.contains_key(&condition) {
            self.informative_part(terms, condition);
        }
        self.within_depth(terms, index, condition, DEEPEST)
    }

    fn within_depth(&mut self, terms: &Terms, term: TermId, condition: TermId, depth: u32) -> Domain {
        let (node, own) = (&terms[term], Domain::from(terms.range(term).expect("it has at most 64 bits")));
        if node.op == Op::Constant {
            return own;
        }
        if let Some(known) = self.known.get(&(condition, term, depth)) {
            return known.clone();
        }
        let computable = node.op.is_bit_vector() && node.operands().iter().all(|&it| terms.range(it).is_some());
        let mut domain = own;
        if computable && depth > 0 && node.op != Op::Variable {
            let below = depth.saturating_sub(if node.op == Op::Select { LEVELS_OF_A_SELECT } else { 1 });
            let mut operand = |at: usize| match node.operands().get(at) {
                Some(&operand) => self.within_depth(terms, operand, condition, below).0,
                None => smallvec![Range::exactly(1, 0)],
            };
            let (a, b, c) = (operand(0), operand(1), operand(2));
            let ranges: Option<Vec<Range>> = match node.op {
                Op::Select if a.iter().any(|it| it.single().is_none()) => Some(b.into_iter().chain(c).collect()),
                _ => iproduct!(a, b, c).map(|operands| Range::transfer(node, operands.into())).collect(),
            };
            domain = ranges.and_then(|ranges| Domain::of(ranges.into_iter())).unwrap_or(domain);
        }
        if let Some(bounds) = self.facts[&condition].bounds.get(&term) {
            domain = domain.meet(bounds);
        }
        self.known.insert((condition, term, depth), domain.clone());
        domain
    }
}

fn both(a: &Facts, b: &Facts, conjunction: TermId) -> Facts {
    let (mut all, fewer) = if a.bounds.len() < b.bounds.len() { (b.clone(), a) } else { (a.clone(), b) };
    for (&term, domain) in &fewer.bounds {
        let met = all.bounds.get(&term).map_or_else(|| domain.clone(), |other| other.meet(domain));
        if all.bounds.get(&term) != Some(&met) {
            all.bounds.insert(term, met);
            all.source = conjunction;
        }
    }
    all
}

fn either(a: &Facts, b: &Facts, disjunction: TermId) -> Facts {
    let (more, fewer) = if a.bounds.len() < b.bounds.len() { (b, a) } else { (a, b) };
    let joined = fewer.bounds.iter().filter_map(|(&term, domain)| {
        Some((term, Domain::of(domain.0.iter().chain(&more.bounds.get(&term)?.0).copied())?))
    });
    Facts { bounds: joined.collect(), source: disjunction }
}

/// What a comparison with a constant says of the other side.
fn bound(terms: &Terms, literal: TermId) -> Option<(TermId, Domain)> {
    let negated = terms[literal].op == Op::Not;
    let test = &terms[if negated { terms[literal][0] } else { literal }];
    if !test.op.is_comparison() {
        return None;
    }
    let (mut term, constant, swapped) = match (terms.small_value(test[0]), terms.small_value(test[1])) {
        (None, Some(constant)) => (test[0], constant, false),
        (Some(constant), None) => (test[1], constant, true),
        _ => return None,
    };
    let width = terms.width(term);
    let read = if test.op.reads_signed() { Range::signed } else { Range::unsigned };
    let ((least, most), (value, _)) = (read(Range::any(width)), read(Range::exactly(width, constant)));
    use Op::*;
    let holds = |when: [Op; 5]| when.contains(&test.op) != negated;
    let (if_less, if_greater) = (holds([Ne, Ult, Ule, Slt, Sle]), holds([Ne, Ugt, Uge, Sgt, Sge]));
    let (below, above) = if swapped { (if_greater, if_less) } else { (if_less, if_greater) };
    let at = i128::from(holds([Eq, Ule, Uge, Sle, Sge]));
    let (low, high) = match (below, above) {
        (true, true) => (value + 1, value + most - least),
        (true, false) => (least, value - 1 + at),
        (false, true) => (value + 1 - at, most),
        (false, false) => (value, value),
    };
    let mut range = (low <= high).then(|| Range::between(width, (low, high), 1))?;
    if terms[term].op == Add
        && let Some(added) = terms.small_value(terms[term][1])
    {
        (term, range) = (terms[term][0], range.minus(Range::exactly(width, added)));
    }
    Some((term, range.into()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ilr::{Sort, Word, evaluate};
    use fastrand::Rng;

    fn index(random: &mut Rng, terms: &mut Terms, variables: [TermId; 2], depth: u32) -> TermId {
        let op = [Op::Add, Op::Add, Op::Sub, Op::Mul, Op::And, Op::Select][random.usize(..6)];
        match random.u32(..2 + depth) {
            0 => variables[random.usize(..2)],
            1 => terms.number(4, random.u64(..16)),
            _ => {
                let mut operands = vec![condition(random, terms, variables, 0); usize::from(op == Op::Select)];
                operands.extend([(); 2].map(|()| index(random, terms, variables, depth - 1)));
                terms.make(op, &operands)
            }
        }
    }

    fn condition(random: &mut Rng, terms: &mut Terms, variables: [TermId; 2], depth: u32) -> TermId {
        if depth > 0 {
            let parts = [(); 2].map(|()| condition(random, terms, variables, depth - 1));
            return terms.make([Op::And, Op::And, Op::Or][random.usize(..3)], &parts);
        }
        let mut sides = [variables[random.usize(..2)], terms.number(4, random.u64(..16))];
        if random.bool() {
            let added = terms.number(4, random.u64(..16));
            sides[0] = terms.make(Op::Add, &[sides[0], added]);
        }
        random.shuffle(&mut sides);
        let test = terms.make(random.choice(Vec::from_iter(Op::all_that(Op::is_comparison))).unwrap(), &sides);
        if random.bool() { terms.make(Op::Not, &[test]) } else { test }
    }

    #[test]
    fn an_index_lies_in_its_domain_wherever_the_informative_part_of_the_condition_holds() {
        let (mut random, mut narrowed) = (Rng::with_seed(6), 0);
        for round in 0..1500 {
            let (mut terms, mut domains) = (Terms::default(), Domains::default());
            let variables = ["x", "y"].map(|name| terms.variable(Sort::Bits(4), name));
            let whole = condition(&mut random, &mut terms, variables, round % 3);
            let index = index(&mut random, &mut terms, variables, 2);
            let part = domains.informative_part(&terms, whole);
            let domain = domains.of(&terms, index, part);
            narrowed += u32::from(Some(domain.hull()) != terms.range(index));
            for values in iproduct!(0..16, 0..16) {
                let leaf = |it| Word::from_u64(4, if it == variables[0] { values.0 } else { values.1 });
                let [whole, part, index] = [whole, part, index].map(|it| evaluate(&terms, it, leaf).to_u64().unwrap());
                assert!(whole <= part, "round {round}");
                assert!(part == 0 || domain.0.iter().any(|range| range.contains(index)), "round {round}");
            }
        }
        assert!(narrowed > 200, "only {narrowed} domains used their condition");
    }
}
