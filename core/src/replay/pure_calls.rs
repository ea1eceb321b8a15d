//! What the functions that have no body and touch no memory have returned, so that they return it again.

use super::memory::Memory;
use super::value::{Provenance, Scalar, Value};
use crate::ir::FunctionId;
use std::rc::Rc;

/// Each with its arguments and its result.
#[derive(Clone, Debug, Default)]
pub(super) struct PureCalls(Vec<Rc<(FunctionId, Vec<Scalar>, Value)>>);

impl PureCalls {
    /// `fresh`, unless there has been such a call.
    pub fn result(&mut self, memory: &Memory, callee: FunctionId, arguments: &[Value], fresh: Value) -> Value {
        let arguments: Vec<Scalar> = arguments.iter().flatten().cloned().collect();
        let stands_for = |(before, now): (&Scalar, &Scalar)| {
            let is_number = before.provenance == Provenance::Plain || now.provenance == Provenance::Plain;
            (now.poison.is_none() || before.poison.is_some())
                && if is_number { before.bits == now.bits } else { memory.equal(before, now) }
        };
        let earlier = self.0.iter().find(|it| it.0 == callee && it.1.iter().zip(&arguments).all(stands_for));
        let result = earlier.map_or(fresh, |it| it.2.clone());
        self.0.push(Rc::new((callee, arguments, result.clone())));
        result
    }
}
