//! The check `pointer-arithmetic`.

use super::Evaluator;
use crate::options::CheckKind;
use crate::replay::number::Number;
use crate::replay::outcome::{Flow, fail};
use crate::replay::promises::Stride;
use crate::replay::validity::has_known_size;
use crate::replay::value::Scalar;

impl Evaluator<'_, '_> {
    pub(super) fn checks_pointers(&self) -> bool {
        self.judge().is_on(CheckKind::PointerArithmetic)
            && !self.here.in_library()
            && !self.here.instruction().instrumentation
    }

    pub(super) fn check_move(&self, base: &Scalar, strides: &[Stride]) -> Flow {
        let (code, memory) = (self.here.code, self.memory);
        let (start, size) = match base.object() {
            Some(id) if has_known_size(code, memory, base) => (memory.signed_offset(id, base), memory[id].size),
            None if base.is_null() => (0, 0),
            _ => return Ok(()),
        };
        let magnitude = Number::from(start.unsigned_abs() as u64);
        let mut offset = if start < 0 { &Number::ZERO - &magnitude } else { magnitude };
        let is_outside = |offset: &Number| offset.is_negative() || *offset > size.into();
        for stride in strides {
            let before = offset.clone();
            offset = &offset + &(&stride.index * &stride.size.into());
            if !stride.index.is_zero() && (is_outside(&before) || is_outside(&offset)) {
                let detail = match base.object().map(|id| code.names.object(&memory[id])) {
                    Some(object) => format!(
                        "moves a pointer to offset {offset} of {object}; only 0 to {size}, just past its end, are allowed"
                    ),
                    None => "moves a null pointer".into(),
                };
                return fail(CheckKind::PointerArithmetic, detail);
            }
        }
        Ok(())
    }

    pub(super) fn check_related(&self, a: &Scalar, b: &Scalar, action: &str) -> Flow {
        if a.object() == b.object() {
            return Ok(());
        }
        let names = &self.here.code.names;
        let [a, b] = [a, b].map(|pointer| match pointer.object() {
            Some(id) => format!("a pointer into {}", names.object(&self.memory[id])),
            None => names.stray_pointer(pointer),
        });
        fail(CheckKind::PointerArithmetic, format!("{action} {a} and {b}, which are not in one object"))
    }
}
