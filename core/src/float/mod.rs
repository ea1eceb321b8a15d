//! Lowers IEEE 754 operators to bit-vector terms.

use crate::ilr::{TermId, Terms};
use crate::rewrite::CodedRule;

pub(crate) const LOWERINGS: &[CodedRule] = &[];

/// The index in `LOWERINGS` and an equal term, if the term's operator is a float operator.
pub(crate) fn lower(_terms: &mut Terms, _term: TermId) -> Option<(usize, TermId)> {
    None
}
