//! Values that are only moved and compared, as in sorting and searching, need no bits: only their order matters.
//!
//! Each comparison becomes a truth value of its own, bound to the others by transitivity. That allows all that the
//! bit-vectors allow, so if it has no model then neither has the question. Transitivity is stated only for the triangles
//! of a chordal graph, after Bryant and Velev, and Strichman.

use super::Weaker;
use crate::ilr::{Op, Sort, TermId, Terms};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

/// With fewer unknowns, or narrower ones, their bits are cheap enough.
const FEWEST_UNKNOWNS: usize = 5;
const LEAST_WIDTH: u32 = 8;
const MOST_TRIANGLES: usize = 50_000;
const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

type Graph = BTreeMap<TermId, BTreeSet<TermId>>;

/// Terms that meet in comparisons and selects, and nowhere else.
struct Family {
    graph: Graph,
    signed: bool,
}

/// Takes out the comparisons inside families.
pub(super) fn by_order_alone(terms: &mut Terms, conditions: &[TermId]) -> Option<Weaker> {
    let cone = terms.cone(conditions.iter().copied());
    let mut order = Order { terms, at_most: FxHashMap::default(), lemmas: Vec::new() };
    let mut members = FxHashSet::default();
    for family in families(order.terms, &cone) {
        let Some(triangles) = triangles(family.graph.clone()) else { continue };
        order.relate(&family, &triangles);
        members.extend(family.graph.into_keys().filter(|&term| order.terms[term].op != Op::Constant));
    }
    if members.is_empty() {
        return None;
    }
    let mut replaced: FxHashMap<TermId, TermId> = FxHashMap::default();
    for term in cone {
        let node = order.terms[term];
        let new = |term| replaced.get(&term).copied().unwrap_or(term);
        if members.contains(&term) {
            if node.op == Op::Select {
                order.equal_to_an_arm(term, new(node[0]), node[1], node[2]);
            }
        } else if node.op.is_comparison() && node.operands().iter().any(|side| members.contains(side)) {
            replaced.insert(term, order.compare(node.op, node[0], node[1]));
        } else {
            replaced.insert(term, order.terms.intern(node.map_operands(new)));
        }
    }
    Some(Weaker { copies: replaced, lemmas: order.lemmas })
}

/// About how many that would make, which is far cheaper to tell.
pub(super) fn lemma_count(terms: &Terms, conditions: &[TermId]) -> usize {
    let families = families(terms, &terms.cone(conditions.iter().copied()));
    families.into_iter().filter_map(|family| triangles(family.graph)).map(|all| ORDERS.len() * all.len()).sum()
}

fn families(terms: &Terms, cone: &[TermId]) -> Vec<Family> {
    let (mut graph, mut used_otherwise) = (Graph::new(), FxHashSet::default());
    let mut read_as = [FxHashSet::default(), FxHashSet::default()];
    // Values that are only compared with constants, as a parser's characters are, have no order among themselves.
    let mut are_related = FxHashSet::default();
    for (term, node) in cone.iter().map(|&term| (term, &terms[term])) {
        match *node.operands() {
            [left, right] if node.op.is_comparison() && terms.width(left) >= LEAST_WIDTH => {
                link(&mut graph, left, right);
                are_related.extend([left, right].iter().all(|&it| terms[it].op != Op::Constant).then_some(left));
                if node.op.reads_signed() || node.op.reads_unsigned() {
                    read_as[usize::from(node.op.reads_signed())].extend([left, right]);
                }
            }
            [_, then, otherwise] if node.op == Op::Select && node.width() >= LEAST_WIDTH => {
                [then, otherwise].into_iter().for_each(|arm| link(&mut graph, term, arm));
            }
            _ => used_otherwise.extend(node.operands().iter().copied()),
        }
    }
    let is_constant = |term: TermId| terms[term].op == Op::Constant;
    let (mut families, mut seen) = (Vec::new(), FxHashSet::default());
    for &first in graph.keys().filter(|&&term| !is_constant(term)) {
        let (mut members, mut next) = (Vec::from_iter(seen.insert(first).then_some(first)), 0);
        while let Some(member) = members.get(next) {
            members.extend(graph[member].iter().filter(|&&other| !is_constant(other) && seen.insert(other)));
            next += 1;
        }
        let unknowns = || members.iter().map(|&term| terms[term].op).filter(|&op| op != Op::Select);
        let [unsigned, signed] = [0, 1].map(|way| members.iter().any(|term| read_as[way].contains(term)));
        if unknowns().count() >= FEWEST_UNKNOWNS
            && members.iter().any(|term| are_related.contains(term))
            && unknowns().all(|op| matches!(op, Op::Variable | Op::Read))
            && !(unsigned && signed || members.iter().any(|term| used_otherwise.contains(term)))
        {
            let mut own = Graph::new();
            members.iter().for_each(|&term| graph[&term].iter().for_each(|&other| link(&mut own, term, other)));
            let constants = own.keys().copied().filter(|&term| is_constant(term));
            let rising: Vec<TermId> = constants.sorted_by_key(|&constant| rank(terms, constant, signed)).collect();
            rising.into_iter().tuple_windows().for_each(|(a, b)| link(&mut own, a, b));
            families.push(Family { graph: own, signed });
        }
    }
    families
}

fn link(graph: &mut Graph, a: TermId, b: TermId) {
    for (from, to) in [(a, b), (b, a)] {
        graph.entry(from).or_default().extend((a != b).then_some(to));
    }
}

fn rank(terms: &Terms, term: TermId, signed: bool) -> Option<num_bigint::BigInt> {
    terms.value(term).map(|word| if signed { word.signed() } else { word.unsigned().clone().into() })
}

/// Removes the node with the fewest neighbours, joins those, and repeats.
fn triangles(mut graph: Graph) -> Option<Vec<[TermId; 3]>> {
    let mut by_degree: BTreeSet<(usize, TermId)> = graph.iter().map(|(&term, near)| (near.len(), term)).collect();
    let mut triangles = Vec::new();
    while let Some((degree, term)) = by_degree.pop_first() {
        if triangles.len() + degree.saturating_mul(degree) / 2 > MOST_TRIANGLES {
            return None;
        }
        let near = graph.remove(&term)?;
        for other in &near {
            let theirs = graph.get_mut(other)?;
            by_degree.remove(&(theirs.len(), *other));
            theirs.remove(&term);
            theirs.extend(near.iter().filter(|&third| third != other));
            by_degree.insert((theirs.len(), *other));
        }
        triangles.extend(near.iter().array_combinations().map(|[&a, &b]| [term, a, b]));
    }
    Some(triangles)
}

struct Order<'t> {
    terms: &'t mut Terms,
    /// For `a <= b`. Two constants may be ordered otherwise in the next family, and are set anew for each.
    at_most: FxHashMap<(TermId, TermId), TermId>,
    lemmas: Vec<TermId>,
}

impl Order<'_> {
    fn relate(&mut self, family: &Family, triangles: &[[TermId; 3]]) {
        let edges = family.graph.iter().flat_map(|(&a, near)| near.iter().map(move |&b| (a, b)));
        for (a, b) in edges.chain(triangles.iter().map(|&[_, a, b]| (a, b))) {
            match [a, b].map(|term| rank(self.terms, term, family.signed)) {
                [Some(left), Some(right)] => {
                    let [forward, backward] = [left <= right, right <= left].map(|it| self.terms.number(1, it.into()));
                    self.at_most.extend([((a, b), forward), ((b, a), backward)]);
                }
                _ if self.at_most.contains_key(&(a, b)) => {}
                _ => {
                    let both = [(); 2].map(|()| self.terms.variable(Sort::BOOL, "order"));
                    self.at_most.extend([((a, b), both[0]), ((b, a), both[1])]);
                    self.lemmas.push(self.terms.make(Op::Or, &both));
                }
            }
        }
        for corners in triangles {
            for [low, middle, high] in ORDERS.map(|order| order.map(|place| corners[place])) {
                let steps = self.terms.make(Op::And, &[self.at_most[&(low, middle)], self.at_most[&(middle, high)]]);
                self.imply(steps, self.at_most[&(low, high)]);
            }
        }
    }

    fn imply(&mut self, premise: TermId, conclusion: TermId) {
        let excuse = self.terms.make(Op::Not, &[premise]);
        self.lemmas.push(self.terms.make(Op::Or, &[excuse, conclusion]));
    }

    fn equal_to_an_arm(&mut self, select: TermId, condition: TermId, then: TermId, otherwise: TermId) {
        for (taken, arm) in [(condition, then), (self.terms.make(Op::Not, &[condition]), otherwise)] {
            self.imply(taken, self.at_most[&(select, arm)]);
            self.imply(taken, self.at_most[&(arm, select)]);
        }
    }

    fn compare(&mut self, op: Op, a: TermId, b: TermId) -> TermId {
        let [forward, backward] = [(a, b), (b, a)].map(|pair| if a == b { TermId::TRUE } else { self.at_most[&pair] });
        let weak = match op {
            Op::Eq | Op::Ne => self.terms.make(Op::And, &[forward, backward]),
            Op::Ule | Op::Sle | Op::Ugt | Op::Sgt => forward,
            _ => backward,
        };
        let is_strict = matches!(op, Op::Ne | Op::Ugt | Op::Sgt | Op::Ult | Op::Slt);
        if is_strict { self.terms.make(Op::Not, &[weak]) } else { weak }
    }
}
