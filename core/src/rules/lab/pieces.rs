//! The pieces of a formula that could be the left side of a rule: a term with a few of the operators below it.

use super::bank::weight;
use super::spelling::Speller;
use crate::arrange::Arrange;
use crate::host::Host;
use crate::ilr::{Op, TermId, Terms};
use crate::solve::clauses_by_term;
use itertools::Itertools;
use rustc_hash::FxHashMap;

const VARIABLES: [&str; 3] = ["x", "y", "z"];
const MOST_OPERATORS: usize = 7;
/// For each term.
const MOST_PIECES: usize = 60;
const MOST_ROOTS: usize = 1500;

pub(super) struct Piece {
    pub text: String,
    /// In each place where it occurs, the terms of its operators, the outermost first.
    pub places: Vec<Vec<TermId>>,
    /// Those of its operators, in all places.
    pub clauses: usize,
}

fn is_operator(terms: &Terms, term: TermId) -> bool {
    let fits = |term: &TermId| (1..=64).contains(&terms.width(*term));
    let node = &terms[term];
    node.op.is_bit_vector() && node.op.arity() > 0 && fits(&term) && node.operands().iter().all(fits)
}

/// The terms that a piece takes for variables, as they stand in its text.
fn in_order(terms: &Terms, inside: &[TermId], term: TermId) -> Vec<TermId> {
    match inside.contains(&term) {
        true => terms[term].operands().iter().flat_map(|&operand| in_order(terms, inside, operand)).collect(),
        false => Vec::from_iter((terms[term].op != Op::Constant).then_some(term)),
    }
}

/// Those that may well be simpler than they look: the smallest first, and of one size the dearest.
pub(super) fn pieces(terms: &Terms, formula: &[TermId], host: &dyn Host) -> Option<Vec<Piece>> {
    let shares = clauses_by_term(terms, formula, host).ok()?.by_term;
    let clauses = |term: &TermId| shares.get(term).copied().unwrap_or(0);
    let mut roots = terms.cone(formula.iter().copied());
    roots.retain(|&term| is_operator(terms, term));
    roots.arrange_by_key(|root| usize::MAX - terms[*root].operands().iter().chain([root]).map(clauses).sum::<usize>());

    let (mut pieces, mut places) = (Vec::new(), FxHashMap::default());
    for &root in roots.iter().take(MOST_ROOTS) {
        (!host.should_stop()).then_some(())?;
        let (mut insides, mut next) = (vec![vec![root]], 0);
        while let Some(inside) = insides.get(next).cloned() {
            next += 1;
            let operands = inside.iter().flat_map(|&term| terms[term].operands()).copied();
            let (constants, uses): (Vec<_>, Vec<_>) = operands.partition(|&term| terms[term].op == Op::Constant);
            let edge = uses.iter().copied().filter(|term| !inside.contains(term)).unique().collect_vec();
            for &below in edge.iter().filter(|&&term| is_operator(terms, term)) {
                let mut larger = [&inside[..], &[below]].concat();
                larger.arrange_by_key(|term| usize::MAX - term.index());
                let has_room = inside.len() < MOST_OPERATORS && edge.len() <= VARIABLES.len() + 1;
                if has_room && insides.len() < MOST_PIECES && !insides.contains(&larger) {
                    insides.push(larger);
                }
            }
            // If each operand is used once and can be anything, there is nothing to cancel.
            let is_dear = inside.iter().any(|&term| weight(terms[term].op) > 1);
            let is_promising = !uses.iter().all_unique() || constants.len() + usize::from(is_dear) > 1;
            if !is_promising || !(1..=VARIABLES.len()).contains(&edge.len()) {
                continue;
            }
            let variables =
                in_order(terms, &inside, root).into_iter().unique().zip(VARIABLES.map(String::from)).collect_vec();
            let Some(text) = Speller::new(terms, &variables).spell(root) else { continue };
            let place = *places.entry(text.clone()).or_insert(pieces.len());
            pieces.extend((place == pieces.len()).then(|| Piece { text, places: Vec::new(), clauses: 0 }));
            pieces[place].clauses += inside.iter().map(clauses).sum::<usize>();
            pieces[place].places.push(inside);
        }
    }
    pieces.retain(|piece| piece.clauses > 0);
    pieces.arrange_by_key(|piece| (piece.places[0].len(), usize::MAX - piece.clauses));
    Some(pieces)
}
