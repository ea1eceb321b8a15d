//! What a model may ask about a pointer's object.

use crate::encode::builder::Builder;
use crate::encode::company::TouchKind;
use crate::encode::path::{Execution, Flow};
use crate::ilr::{Op, TermId};
use crate::library::ObjectQuery;
use crate::memory::{ObjectId, ObjectKind};

/// `second` is the second argument, if the query has one.
pub(super) fn answer(run: &mut Execution, query: ObjectQuery, pointer: TermId, second: TermId) -> Flow<TermId> {
    let pointers = if query == ObjectQuery::Same { &[pointer, second][..] } else { &[pointer] };
    for &pointer in pointers {
        let is_open = run.build.points_to_any(pointer, |objects, id| {
            id == ObjectId::INPUT || objects.get(id).is_some_and(|object| object.unsupported.is_some())
        });
        run.unsupported_if(is_open, "a question about the object of a pointer that is an input; write a harness")?;
    }
    run.touch(TouchKind::Reads, pointer, None);
    let build = &mut *run.build;
    let objects = Vec::from_iter(build.targets(pointer).objects().filter(|id| id.is_real()));
    Ok(match query {
        ObjectQuery::Readable | ObjectQuery::Writable => {
            let writes = query == ObjectQuery::Writable;
            let valid = build.with_parameter(Op::ValidAccess, writes.into(), &[run.path.heap, pointer, second]);
            objects.into_iter().filter(|_| writes).fold(valid, |valid, id| {
                let (is_it, sealed) = (build.points_to(pointer, id), build.objects()[id].sealed);
                let is_constant = build.and(is_it, sealed);
                build.select(is_constant, TermId::FALSE, valid)
            })
        }
        ObjectQuery::Same => build.op(Op::SameObject, &[pointer, second]),
        ObjectQuery::IsBlock => {
            build.points_to_any(pointer, |objects, id| objects.get(id).is_some_and(|it| it.kind == ObjectKind::Block))
        }
        ObjectQuery::Offset => build.offset_of(pointer),
        ObjectQuery::Size => size_of_object(build, pointer),
    })
}

pub(super) fn size_of_object(build: &mut Builder, pointer: TermId) -> TermId {
    build.targets(pointer).objects().filter(|id| id.is_real()).fold(build.offset(0), |others, id| {
        let (is_it, size) = (build.points_to(pointer, id), build.objects()[id].size);
        build.select(is_it, size, others)
    })
}
