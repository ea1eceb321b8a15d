//! One node of the graph of terms: an operator, its sort, and the ids of its operands.

use super::{Op, Sort};
use crate::id::id_type;
use std::hash::{Hash, Hasher};

id_type!(
    /// Equal terms have equal ids, and a term's id is greater than its operands'.
    TermId
);

impl TermId {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Node {
    pub op: Op,
    pub parameter: u16,
    pub sort: Sort,
    /// The operands; in a leaf, its number or the halves of its value.
    slots: [TermId; 4],
}

impl Node {
    pub fn new(op: Op, sort: Sort, parameter: u16, operands: &[TermId]) -> Self {
        debug_assert_eq!(operands.len(), op.arity());
        let mut slots = [TermId(0); 4];
        slots[..operands.len()].copy_from_slice(operands);
        Self { op, parameter, sort, slots }
    }

    pub(super) fn leaf(op: Op, sort: Sort, payload: u64) -> Self {
        Self { op, parameter: 0, sort, slots: [payload as u32, (payload >> 32) as u32, 0, 0].map(TermId) }
    }

    pub(super) fn payload(&self) -> u64 {
        u64::from(self.slots[0].0) | u64::from(self.slots[1].0) << 32
    }

    pub fn operands(&self) -> &[TermId] {
        &self.slots[..self.op.arity()]
    }

    pub fn map_operands(mut self, mut replace: impl FnMut(TermId) -> TermId) -> Self {
        for slot in &mut self.slots[..self.op.arity()] {
            *slot = replace(*slot);
        }
        self
    }

    /// 0 unless the sort is `Bits`.
    pub fn width(&self) -> u32 {
        if let Sort::Bits(width) = self.sort { width.into() } else { 0 }
    }
}

/// `node[i]` is its operand `i`.
impl std::ops::Index<usize> for Node {
    type Output = TermId;

    fn index(&self, position: usize) -> &TermId {
        debug_assert!(position < self.op.arity());
        &self.slots[position]
    }
}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.op as u64 | u64::from(self.parameter) << 8 | u64::from(self.width()) << 24);
        state.write_u64(self.payload());
        state.write_u64(u64::from(self.slots[2].0) | u64::from(self.slots[3].0) << 32);
    }
}
