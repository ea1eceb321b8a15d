//! The calls that the witness index leaves in a program.

use super::inputs::Meaning;
use super::value::Value;
use super::{Encoder, Flow};
use crate::ilr::{Op, Sort, TermId};
use crate::library::WitnessCall;

/// Rounding a length up to this keeps reads of forgotten cells from being split into bytes.
const GRAIN: u64 = 64;

impl Encoder<'_> {
    pub fn witness_call(&mut self, call: WitnessCall, arguments: &[Value]) -> Flow {
        let term = |index: usize| arguments[index][0].term;
        match call {
            WitnessCall::Assume => self.restrict(term(0))?,
            WitnessCall::Focus => match self.build.known(term(0)).and_then(|it| self.path.focus.get_mut(it as usize)) {
                Some(focus) => *focus = term(1),
                None => return self.unsupported("a witness index that does not exist"),
            },
            WitnessCall::Forget => self.forget(term(0), term(1), term(2)),
        }
        Ok(())
    }

    /// The execution condition under which a failure or a cut counts.
    pub fn guard_in_focus(&mut self) -> TermId {
        self.path.focus.into_iter().fold(self.guard(), |guard, focus| self.build.deferred(Op::And, &[guard, focus]))
    }

    fn forget(&mut self, start: TermId, length: TermId, is_exact: TermId) {
        let width = self.module.types.pointer_width();
        let valid = self.build.with_parameter(Op::ValidAccess, 1, &[self.path.heap, start, length]);
        let in_part = self.build.and(is_exact, valid);

        let targets = self.build.targets(start);
        let largest = targets.objects().filter_map(|id| Some(self.build.objects().get(id)?.largest)).max().unwrap_or(0);
        let whole = largest.checked_next_multiple_of(GRAIN).unwrap_or(u64::MAX).min(u64::MAX >> (64 - width));
        let [zero, whole] = [0, whole].map(|number| self.build.number(width, number));
        let offset = self.offset_of(start);
        let to_the_start = self.build.op(Op::Sub, &[zero, offset]);
        let moved = self.build.select(in_part, zero, to_the_start);
        let (start, length) = (self.build.op(Op::Advance, &[start, moved]), self.build.select(in_part, length, whole));

        // The bytes may have been pointers. As inputs they have no object, so an access through one is an alarm.
        let bytes = self.variable(Meaning::Bytes(self.site()), Sort::Contents, "forgotten");
        let bytes = self.build.op(Op::External, &[bytes]);
        self.pointer_stored = true;
        self.path.memory = self.build.op(Op::Paste, &[self.path.memory, start, bytes, length]);
        self.build.name(self.path.memory, || "mem".into());
    }
}
