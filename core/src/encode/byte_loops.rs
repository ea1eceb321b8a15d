//! `--ranges loops`: a set or copy as a loop over its bytes, under the bound.

use super::value::Scalar;
use super::{CutReason, Encoder, Flow};
use crate::ilr::{Op, TermId};

impl Encoder<'_> {
    pub fn set_by_loop(&mut self, to: TermId, byte: TermId, length: TermId, valid: TermId) -> Flow {
        self.write_by_loop(to, length, valid, |_, _| byte.into())
    }

    pub fn copy_by_loop(&mut self, to: TermId, from: TermId, length: TermId, valid: TermId) -> Flow {
        self.write_by_loop(to, length, valid, |this, offset| this.read_cell(from, offset, 1, false))
    }

    /// All bytes are read before any is written, so the ranges may overlap. An invalid range takes no iterations.
    fn write_by_loop(
        &mut self,
        to: TermId,
        length: TermId,
        valid: TermId,
        mut byte: impl FnMut(&mut Self, u64) -> Scalar,
    ) -> Flow {
        let (bound, longest) = (self.unwind, self.build.bounds(length).1);
        if longest > bound.into() {
            let too_long = self.build.against(Op::Ugt, length, bound.into());
            let exceeds = self.build.and(valid, too_long);
            self.branch_off(exceeds, |this| this.cut(CutReason::Range { bound }))?;
        }
        let mut bytes = Vec::new();
        while (bytes.len() as u64) < longest.min(bound.into()) && self.build.interrupt.is_none() {
            bytes.push(byte(self, bytes.len() as u64));
        }
        for (byte, offset) in bytes.into_iter().zip(0..) {
            let (place, cell, before) = (self.advance(to, offset), self.cell(byte, 1), self.path.memory);
            let after = self.build.with_parameter(Op::Store, 1, &[before, place, cell]);
            let goes_on = self.build.against(Op::Ugt, length, offset);
            self.path.memory = self.build.select(goes_on, after, before);
        }
        Ok(())
    }
}
