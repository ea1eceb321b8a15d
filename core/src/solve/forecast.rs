//! How many gates a term is likely to take, before it is blasted.

use crate::ilr::{Op, TermId, Terms};

/// Good to a small factor, which the gates made so far then settle.
pub(crate) fn likely_gates(terms: &Terms, term: TermId) -> u64 {
    let node = &terms[term];
    let free_bits = |term: &TermId| match terms.range(*term).map(|range| range.signed()) {
        Some((least, most)) => u64::from(128 - (most - least).leading_zeros()),
        None => terms.width(*term).into(),
    };
    let bits = || node.operands().iter().map(free_bits);
    let widest = bits().max().unwrap_or(0);
    match node.op {
        Op::Variable | Op::Read => node.width().into(),
        Op::Constant | Op::Not | Op::ZExt | Op::SExt | Op::Extract | Op::Concat => 0,
        Op::Mul | Op::UMulO | Op::SMulO => 2 * bits().map(|bits| bits.max(2)).product::<u64>(),
        Op::UDiv | Op::URem | Op::SDiv | Op::SRem => 3 * widest * widest,
        Op::Shl | Op::LShr | Op::AShr => widest * free_bits(&node[1]).min(6),
        Op::Select => free_bits(&term),
        Op::And | Op::Or | Op::Xor => widest,
        _ if bits().min() == Some(0) => widest,
        _ => 3 * widest,
    }
}
