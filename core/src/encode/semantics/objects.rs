//! How objects of any kind begin and end.

use super::unwritten;
use crate::encode::builder::Builder;
use crate::encode::company::TouchKind;
use crate::encode::inputs::Meaning;
use crate::encode::path::Execution;
use crate::encode::placements::place;
use crate::encode::task::Task;
use crate::ilr::{Op, Sort, TermId};
use crate::inputs::Site;
use crate::ir::{FunctionId, GlobalId};
use crate::memory::{Object, ObjectId, ObjectKind};

pub(super) fn function_object(function: FunctionId) -> ObjectId {
    ObjectId::nth(function.index())
}

pub(super) fn global_object(task: &Task, global: GlobalId) -> ObjectId {
    ObjectId::nth(task.module.functions.len() + global.index())
}

pub(super) fn zeroes(build: &mut Builder) -> TermId {
    let zero = build.number(8, 0);
    build.op(Op::Repeat, &[zero])
}

/// With no alignment it takes no address.
pub(super) fn add_object(
    run: &mut Execution,
    kind: ObjectKind,
    name: String,
    site: Site,
    size: TermId,
    alignment: Option<u64>,
) -> ObjectId {
    let (size, (least, largest)) = (run.build.normal(size), run.build.bounds(size));
    let key = run.company().map(|company| {
        company.made_by_instruction += 1;
        (site, company.made_by_instruction, size)
    });
    if let Some(id) = run.company().zip(key).and_then(|(company, key)| company.objects.get(&key).copied()) {
        return make_again(run, id);
    }
    let mut free = run.company().and_then(|company| company.free_address).unwrap_or(run.path.free_address);
    let start = alignment.map(|alignment| place(run.build, &mut free, alignment, size, (least, largest)));
    let (alignment, born, made_by) = (alignment.unwrap_or(1), run.guard(), run.here.blame());
    let object = Object {
        kind,
        name,
        site,
        lineage: run.here.lineage_of(site),
        made_by,
        is_given: false,
        size,
        largest,
        alignment,
        born,
        stillborn: None,
        start,
        heap_before: run.path.heap,
        first_heir: None,
        replaces: None,
        sealed: TermId::FALSE,
        initial: None,
        unsupported: None,
        unsupported_parts: Vec::new(),
    };
    let id = run.build.objects().add(object);
    match run.company().zip(key) {
        Some((company, key)) => (company.free_address, _) = (Some(free), company.objects.insert(key, id)),
        None => run.path.free_address = free,
    }
    id
}

/// In another interleaving.
fn make_again(run: &mut Execution, id: ObjectId) -> ObjectId {
    let (guard, Object { born, heap_before, .. }) = (run.guard(), &run.build.objects()[id]);
    let (born, heaps) = ([*born, guard], [guard, run.path.heap, *heap_before]);
    let (born, heap_before) = (run.build.deferred(Op::Or, &born), run.build.deferred(Op::Select, &heaps));
    let object = &mut run.build.objects()[id];
    (object.born, object.heap_before) = (born, heap_before);
    id
}

pub(super) fn bring_to_life(run: &mut Execution, id: ObjectId, contents: TermId) {
    unwritten::create(run, id, true);
    begin_life(run, id, contents);
}

fn begin_life(run: &mut Execution, id: ObjectId, contents: TermId) {
    let (object, size) = (id.term(run.build.terms()), run.build.objects()[id].size);
    run.path.memory = run.build.op(Op::Create, &[run.path.memory, object, contents]);
    run.path.heap = run.build.op(Op::Malloc, &[run.path.heap, object, size]);
    run.build.name(run.path.memory, || "mem".into());
    run.build.name(run.path.heap, || "live".into());
}

pub(super) fn bring_to_life_uninitialised(run: &mut Execution, id: ObjectId) {
    let Object { name, largest, .. } = &run.build.objects()[id];
    let (name, largest) = (name.clone(), *largest);
    let contents = run.variable(Meaning::Bytes(run.here.site()), Sort::Contents, &name);
    run.build.objects().extents.insert(contents, largest);
    unwritten::create(run, id, false);
    begin_life(run, id, contents);
}

pub(super) fn is_alive(run: &mut Execution, id: ObjectId) -> TermId {
    let object = id.term(run.build.terms());
    run.build.op(Op::Alive, &[run.path.heap, object])
}

/// The room of what the pointer names may go to the objects made from now on.
pub(super) fn bequeath(run: &mut Execution, pointer: TermId) {
    let (targets, objects) = (run.build.targets(pointer), run.build.objects());
    let next = ObjectId::nth(if objects.are_unordered { 0 } else { objects.count() });
    targets.objects().filter(|id| id.is_real()).for_each(|id| _ = objects[id].first_heir.get_or_insert(next));
}

/// Makes each object that the range covers a constant, or a variable again. A length of -1 covers any.
pub(super) fn seal(run: &mut Execution, pointer: TermId, length: TermId, is_sealed: bool) {
    let (length, targets) = (run.build.known(length), run.build.targets(pointer));
    for (id, _) in targets.iter().filter(|(id, offsets)| id.is_real() && offsets.single() == Some(0)) {
        if length.is_some_and(|length| length >= run.build.objects()[id].largest) {
            let (is_it, before) = (run.build.points_to(pointer, id), run.build.objects()[id].sealed);
            let now = run.build.deferred(Op::And, &[run.guard(), is_it]);
            let after = run.build.number(1, is_sealed.into());
            run.build.objects()[id].sealed = run.build.deferred(Op::Select, &[now, after, before]);
        }
    }
}

pub(super) fn end_life(run: &mut Execution, pointer: TermId) {
    run.touch(TouchKind::Writes, pointer, None);
    bequeath(run, pointer);
    run.path.heap = run.build.op(Op::Free, &[run.path.heap, pointer]);
    run.build.name(run.path.heap, || "live".into());
}
