//! What both functions of a pair start from. In the kindest world nothing is poison and each pointer starts a block of
//! its own.

use super::cells::Cells;
use super::mishaps::mishap;
use super::objects::{add_object, bring_to_life, global_object};
use crate::encode::inputs::Meaning;
use crate::encode::path::{Execution, Flow};
use crate::encode::value::{Scalar, Value};
use crate::ilr::{Op, Sort, TermId};
use crate::inputs::{InputKey, PointerPart, Site};
use crate::library::{Mishap, Pair};
use crate::memory::{GAP, ObjectId, ObjectKind};
use crate::options::PoisonMode;

fn admits_poison(run: &mut Execution) -> bool {
    let program = run.task.program;
    let is_possible = program.poison == PoisonMode::Deferred && program.is_pair_in_ir();
    run.sensitivity().mishaps |= is_possible;
    is_possible && run.task.world.mishaps
}

/// Any leaf of an argument may be poison, unless that would make the first function fail.
pub(super) fn maybe_poison(run: &mut Execution, index: usize, value: Value) -> Value {
    if run.task.module.functions[run.task.program.entry].parameters[index].noundef || !admits_poison(run) {
        return value;
    }
    let name = format!("{}_is_poison", run.task.module.functions[run.task.program.entry].registers[index].name);
    let leaf = |(&leaf, index): (&Scalar, u64)| {
        let key = InputKey::Poison { site: run.here.site(), index };
        Scalar { poison: run.variable(Meaning::Value(key), Sort::BOOL, &name), ..leaf }
    };
    value.iter().zip(0..).map(leaf).collect()
}

/// Contents that come from outside the program.
pub(super) fn given_contents(run: &mut Execution, cells: &mut Cells, site: Site, name: &str) -> TermId {
    let bytes = run.variable(Meaning::Bytes(site), Sort::Contents, name);
    cells.note_pointers();
    if admits_poison(run) {
        cells.note_poison();
        let marks = run.variable(Meaning::PoisonMarks(site), Sort::Contents, &format!("{name}_is_poison"));
        run.build.objects().poison_marks.insert(bytes, marks);
    }
    run.build.deferred(Op::External, &[bytes])
}

/// A pointer argument. `blocks` are those of the earlier ones that it may share.
pub(super) fn pointer(
    run: &mut Execution,
    cells: &mut Cells,
    pair: &Pair,
    index: usize,
    blocks: &mut Vec<ObjectId>,
) -> Flow<TermId> {
    let name = &run.task.module.functions[pair.first].registers[index].name;
    let (site, width) = (run.here.site(), run.build.pointer_width());
    let part = |run: &mut Execution, part: PointerPart| {
        let meaning = Meaning::Value(run.here.result_key(part as usize));
        let bits = run.variable(meaning, Sort::bits(part.width(width)), &format!("{name}_{part}"));
        run.note_integer(bits);
        run.pairing().offsets.extend(matches!(part, PointerPart::Offset).then_some(bits));
        run.build.resize(bits, width, false)
    };
    let size = part(run, PointerPart::Size);
    let own = add_object(run, ObjectKind::Block, name.clone(), site, size, Some(GAP));
    run.build.objects()[own].is_given = !pair.is_from_c;
    let contents = given_contents(run, cells, site, name);
    bring_to_life(run, own, contents);

    let mut homes = vec![ObjectId::NOWHERE];
    if !pair.is_alone[index] {
        homes.extend(blocks.iter().copied().chain(pair.targets.iter().map(|&id| global_object(run.task, id))));
        blocks.push(own);
    }
    let (plain, is_elsewhere) = (run.build.start_of(own), mishap(run, Mishap::Aliasing));
    if is_elsewhere == TermId::FALSE {
        return Ok(plain);
    }
    let (home, offset) = (part(run, PointerPart::Home), part(run, PointerPart::Offset));
    let (mut pointer, mut room) = (run.build.pointer(own, offset), size);
    for (id, number) in homes.into_iter().zip(1..) {
        let (is_it, zero) = (run.build.against(Op::Eq, home, number), run.build.offset(0));
        let (size, at) = run.build.objects().get(id).map_or((zero, zero), |object| (object.size, offset));
        let there = run.build.pointer(id, at);
        (pointer, room) = (run.build.select(is_it, there, pointer), run.build.select(is_it, size, room));
    }
    let is_inside = run.build.op(Op::Ule, &[offset, room]);
    run.restrict(is_inside)?;
    Ok(run.build.select(is_elsewhere, pointer, plain))
}
