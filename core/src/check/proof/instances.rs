//! Instances of the quantifiers in a proof's step.
//!
//! A quantifier has been encoded for one arbitrary index, as the witness index does with a loop. That is enough to prove
//! a `forall`. To use one, take the index to be a counterexample if there is any: then whatever another index decides,
//! this one decides too. That is added for the subscripts that the program uses.

use crate::check::limits::Deadline;
use crate::check::questions::Answer;
use crate::encode::{Encoding, Quantifier};
use crate::ilr::{Node, Op, TermId, Terms};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// Nested quantifiers multiply them.
const MOST_INSTANCES: usize = 600;
const MOST_INDICES: usize = 24;

pub(super) fn add(encoding: &mut Encoding, host: &Deadline) -> Answer<()> {
    let mut quantifiers = encoding.trail.quantifiers.clone();
    let mut subscripts = encoding.trail.indices.clone();
    for term in quantifiers.iter_mut().flat_map(|it| [&mut it.decides, &mut it.is_complete]).chain(&mut subscripts) {
        *term = encoding.rewriter.normalise(*term, host)?;
    }
    let mut pending = VecDeque::from_iter(
        quantifiers.iter().map(|it| (it.clone(), indices_for(&mut encoding.rewriter.terms, it, &subscripts))),
    );
    let mut count = 0;
    while let Some((quantifier, indices)) = pending.pop_front().filter(|_| count < MOST_INSTANCES) {
        count += indices.len();
        for &index in &indices {
            let terms = &mut encoding.rewriter.terms;
            let mut copy =
                Copy { first: quantifier.variable, done: FxHashMap::from_iter([(quantifier.variable, index)]) };
            let there = copy.of(terms, quantifier.decides);
            let applies = terms.make(Op::And, &[quantifier.is_complete, there]);
            let does_not = terms.make(Op::Not, &[applies]);
            let axiom = terms.make(Op::Or, &[does_not, quantifier.decides]);
            encoding.layout.places = terms.make(Op::And, &[encoding.layout.places, axiom]);

            // A quantifier in the body has a counterexample of its own in each instance.
            for inner in quantifiers.iter().filter(|it| it.variable > quantifier.variable) {
                if let Some(&variable) = copy.done.get(&inner.variable) {
                    let (decides, is_complete) = (copy.of(terms, inner.decides), quantifier.is_complete);
                    pending.push_back((Quantifier { variable, decides, is_complete, indices: 0..0 }, indices.clone()));
                }
            }
        }
    }
    Ok(())
}

/// Those outside its body, the nearest first. A body such as `a[k] <= a[k + 1]` needs their neighbours too.
fn indices_for(terms: &mut Terms, quantifier: &Quantifier, subscripts: &[TermId]) -> Vec<TermId> {
    let body = quantifier.indices.clone();
    let others = (0..subscripts.len()).filter(|place| !body.contains(place));
    let nearest = others.sorted_by_key(|&place| (terms.known(subscripts[place]).is_some(), place.abs_diff(body.start)));
    // The first element is often reached with no subscript.
    let first = terms.number(64, 0);
    let mut indices =
        [first].into_iter().chain(nearest.map(|place| subscripts[place])).unique().take(MOST_INDICES).collect_vec();
    if subscripts[body].iter().filter(|&&it| terms.known(it).is_none()).unique().count() > 1 {
        let one = terms.number(64, 1);
        let neighbours = indices.iter().flat_map(|&index| [Op::Add, Op::Sub].map(|op| terms.make(op, &[index, one])));
        indices.extend(neighbours.collect_vec());
    }
    indices
}

/// Of a body for another index. The variables that were made in the body are made anew.
struct Copy {
    first: TermId,
    done: FxHashMap<TermId, TermId>,
}

impl Copy {
    fn of(&mut self, terms: &mut Terms, root: TermId) -> TermId {
        for term in terms.cone([root]).into_iter().filter(|&term| term > self.first) {
            let node = terms[term];
            let copy = match node.op {
                _ if self.done.contains_key(&term) => continue,
                Op::Constant => continue,
                Op::Variable => terms.variable(node.sort, terms.variable_name(term).to_owned()),
                _ => {
                    let operands = node.operands().iter().map(|it| *self.done.get(it).unwrap_or(it)).collect_vec();
                    terms.intern(Node::new(node.op, node.sort, node.parameter, &operands))
                }
            };
            self.done.insert(term, copy);
        }
        *self.done.get(&root).unwrap_or(&root)
    }
}
