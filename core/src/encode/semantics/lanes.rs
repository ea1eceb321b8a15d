//! Values that are built scalar by scalar.

use crate::encode::path::{Execution, Flow};
use crate::encode::value::{Scalar, Value, leaf_types};
use crate::ir::{Type, TypeId};

/// Builds a value lane by lane.
pub(super) fn lanes(
    run: &mut Execution,
    count: usize,
    mut lane: impl FnMut(&mut Execution, usize) -> Flow<Scalar>,
) -> Flow<Value> {
    if count == 1 { lane(run, 0).map(Value::One) } else { (0..count).map(|index| lane(run, index)).collect() }
}

pub(super) fn zero(run: &mut Execution, ty: TypeId) -> Value {
    let types = &run.task.module.types;
    let zero = |ty| if types[ty] == Type::Pointer { run.build.null() } else { run.build.number(run.task.width(ty), 0) };
    leaf_types(types, ty).into_iter().map(zero).map(Scalar::from).collect()
}
