//! Pointers as numbers: their bits, and which object an integer finds.

use crate::encode::builder::Builder;
use crate::ilr::{Op, TermId};
use crate::memory::{FIRST_ADDRESS, ObjectId, Placement};

/// The offset tells as much as the address, if the object is aligned enough.
pub(super) fn address_bits(build: &mut Builder, pointer: TermId, mask: TermId) -> TermId {
    let (largest, targets, objects) = (build.bounds(mask).1, build.targets(pointer), build.objects());
    let place = match targets.objects().all(|id| objects.get(id).is_none_or(|it| it.alignment > largest)) {
        true => build.offset_of(pointer),
        false => build.address_of(pointer),
    };
    build.op(Op::And, &[place, mask])
}

/// The origin of a number, if it can be more than a plain number.
pub(super) fn real_origin(build: &mut Builder, origin: Option<TermId>) -> Option<TermId> {
    origin.filter(|&origin| build.targets(origin).objects().any(|object| !is_plain(object)))
}

/// `inttoptr`.
pub(super) fn pointer_from(build: &mut Builder, address: TermId, origin: Option<TermId>) -> TermId {
    let Some(origin) = real_origin(build, origin) else { return look_up(build, address) };
    let plain = build.points_to_any(origin, |_, object| is_plain(object));
    if plain == TermId::FALSE {
        return origin;
    }
    // Null is plain too, and needs no search.
    let targets = build.targets(origin);
    let is_low = |offsets: crate::ilr::Range| offsets.unsigned().1 < FIRST_ADDRESS.into();
    if !targets.contains(ObjectId::INTEGER) && targets.offsets(ObjectId::NOWHERE).is_some_and(is_low) {
        return origin;
    }
    let found = look_up(build, address);
    build.select(plain, found, origin)
}

/// Where a loaded pointer has this stand-in for an object, it finds its object by address.
pub(super) fn settle(build: &mut Builder, loaded: TermId, stand_in: ObjectId) -> TermId {
    let offsets = build.targets(loaded).offsets(stand_in);
    if offsets.is_none_or(|offsets| offsets.unsigned().1 < FIRST_ADDRESS.into()) {
        return loaded;
    }
    let (is_number, address) = (build.points_to(loaded, stand_in), build.offset_in(loaded, stand_in));
    let found = look_up(build, address);
    build.select(is_number, found, loaded)
}

fn look_up(build: &mut Builder, address: TermId) -> TermId {
    let ((least, most), width) = (build.bounds(address), build.pointer_width());
    let objects = build.objects();
    objects.looked_up |= most >= FIRST_ADDRESS;
    let may_hold = |id: ObjectId, start: Placement, largest: u64| match start.most + u128::from(largest) {
        _ if most < FIRST_ADDRESS => false,
        // An object whose address the program has never seen might as well lie elsewhere.
        _ if objects.symbolic_addresses => objects.address_variables.contains_key(&id),
        end => end >> width != 0 || start.least <= most.into() && end >= least.into(),
    };
    let candidates =
        objects.iter().filter(|(id, object)| object.start.is_some_and(|start| may_hold(*id, start, object.largest)));
    let candidates: Vec<_> = candidates.map(|(id, object)| (id, object.size, object.born)).collect();
    // Of two that have had the address, the later is found.
    let mut found = build.pointer(ObjectId::NOWHERE, address);
    for (id, size, born) in candidates {
        let start = build.start_of(id);
        let base = build.address_of(start);
        let offset = build.op(Op::Sub, &[address, base]);
        let inside = build.op(Op::Ule, &[offset, size]);
        match build.decided(inside) {
            Some(false) => {}
            // Wherever the object lies, so the number was made from its address.
            Some(true) if build.objects().address_variables.contains_key(&id) => {
                return build.pointer(id, offset);
            }
            _ => {
                let (is_it, pointer) = (build.and(born, inside), build.pointer(id, offset));
                found = build.select(is_it, pointer, found);
            }
        }
    }
    found
}

fn is_plain(object: ObjectId) -> bool {
    matches!(object, ObjectId::NOWHERE | ObjectId::INTEGER)
}
