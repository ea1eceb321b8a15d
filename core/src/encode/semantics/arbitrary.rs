//! Values that are left to the solver.

use super::unwritten;
use crate::encode::inputs::Meaning;
use crate::encode::path::Execution;
use crate::encode::value::{Scalar, Value, leaf_types};
use crate::ilr::{Sort, TermId};
use crate::inputs::InputKey;
use crate::ir::{Type, TypeId};
use crate::memory::ObjectId;

/// A pointer gets `object`, which is no real one.
fn with_type(run: &mut Execution, bits: TermId, ty: TypeId, object: ObjectId) -> Scalar {
    match run.task.module.types[ty] {
        Type::Pointer => return run.build.pointer(object, bits).into(),
        Type::Int(_) => run.note_integer(bits),
        _ => {}
    }
    bits.into()
}

pub(super) fn input(run: &mut Execution, key: InputKey, ty: TypeId, object: ObjectId, name: &str) -> Scalar {
    let bits = run.variable(Meaning::Value(key), Sort::bits(run.task.width(ty)), name);
    let bits = if object == ObjectId::INPUT { run.draw(name, bits) } else { bits };
    with_type(run, bits, ty, object)
}

/// An arbitrary result for the current instruction.
pub(super) fn input_result(run: &mut Execution, object: ObjectId, name: &str) -> Value {
    let leaves = leaf_types(&run.task.module.types, run.here.instruction().ty).into_iter().enumerate();
    leaves.map(|(leaf, ty)| input(run, run.here.result_key(leaf), ty, object, name)).collect()
}

/// The value of a promoted local before anything is stored in it.
pub(super) fn uninitialised(run: &mut Execution, ty: TypeId, name: &str) -> Scalar {
    let sort = Sort::bits(run.task.module.types.store_size(ty) as u32 * 8);
    let bytes = run.variable(Meaning::Bytes(run.here.site()), sort, name);
    let bits = run.build.resize(bytes, run.task.width(ty), false);
    Scalar { unwritten: unwritten::of_fresh_local(run, ty), ..with_type(run, bits, ty, ObjectId::NOWHERE) }
}
