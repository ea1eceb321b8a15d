//! The names under which the memory lowerings are shown and counted.

use crate::rewrite::{CodedRule, Kind};

macro_rules! lowerings {
    ($($group:literal $kind:ident { $($variant:ident $name:literal $shape:literal $why:literal,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Lowering { $($($variant,)*)* }

        impl Lowering {
            pub const ALL: &[Self] = &[$($(Self::$variant,)*)*];
            pub const RULES: &[CodedRule] = &[
                $($(CodedRule { name: $name, group: $group, kind: Kind::$kind, shape: $shape, why: $why },)*)*
            ];
        }
    };
}

lowerings! {
    "pointers" Reduce {
        Advance "advance-pointer" "advance(pointer(o, x), d) => pointer(o, add(x, d))"
            "Pointer arithmetic changes the offset and never the object.",
        PointsTo "points-to" "pointsto(select(c, p, q), o) => select(c, pointsto(p, o), pointsto(q, o))"
            "Which object a pointer names depends only on the choices that made it.",
        ObjectNumber "object-number" "pointsto(p, o) => object(p) has the bits of o, if p may name many; object(pointer(o, x)) => o"
            "One number tells which of many objects a pointer names, in place of a question for each.",
        Offset "pointer-offset" "offset(pointer(o, x)) => x"
            "A pointer is an object and an offset.",
        Address "pointer-address" "address(pointer(o, x)) => add(base of o, x)"
            "An address is the object's own plus the offset.",
        Locate "locate-address" "locate(pointer(o, x), a) => pointer(o, sub(a, base of o))"
            "A pointer put together from bytes keeps their object.",
        SameObject "same-object" "sameobject(p, q) => some o with pointsto(p, o) and pointsto(q, o)"
            "Only the objects that both pointers may name need a look.",
        SamePlace "pointer-equality" "sameplace(p, q) => same object and offset"
            "Addresses matter only for a pointer that may have left its object.",
        Below "pointer-order" "below(p, q) => offsets compared in one object, else addresses"
            "Within one object the order does not depend on where it lies.",
    }
    "memory" Reduce {
        Load "load-from-objects" "load(m, p) => select(pointsto(p, o), read(contents(m, o), offsetin(p, o)), ...)"
            "A load reads one of the objects that its pointer may name.",
        ContentsSkip "contents-skip" "contents(store(m, p, v), o) => contents(m, o) if p cannot point to o"
            "What happens to other objects does not matter, however much of it there is.",
        ContentsInitial "contents-initial" "contents(create(m, o, c), o) => c"
            "An object starts with its initialiser, or with arbitrary bytes.",
        ContentsStore "contents-over-store" "contents(store(m, p, v), o) => write(contents(m, o), offsetin(p, o), v)"
            "A store writes to the object that its pointer names.",
        ContentsRange "contents-over-range" "contents(copy(m, p, q, n), o) => overlay(contents(m, o), offsetin(p, o), n, source)"
            "A set or copy of any length is one term.",
        ContentsSelect "contents-over-select" "contents(select(c, m, n), o) => select(c, contents(m, o), contents(n, o))"
            "Where paths meet, only the objects that they left different are merged.",
        ReadHit "read-over-write" "read(write(c, x, v), x) => v"
            "A read gets what was last written there.",
        MapHit "store-map-hit" "read(c, x) => read(the last write to x in c, x)"
            "A map from offsets finds the last write without walking past the others.",
        MapMiss "store-map-miss" "read(c, x) => read(what lies under the map of c, x)"
            "No write in the map can touch these bytes.",
        MapCases "store-map-cases" "read(c, x) => select(eq(x, k), read(c, k), ...)"
            "An unknown offset is compared with each written one that lies in its range.",
        ReadSplit "read-in-parts" "read(c, x) => concat(read(c, add(x, n)), read(c, x))"
            "A value is split only where writes overlap it in part.",
        ReadSelect "read-over-select" "read(select(b, c, d), x) => select(b, read(c, x), read(d, x))"
            "A read after two paths meet asks each of them.",
        ReadRange "read-over-range" "read(overlay(c, y, n, s), x) => select(ult(sub(x, y), n), read(s, x), read(c, x))"
            "A read inside the range of a set or copy goes to its source.",
        ReadRepeat "read-over-set" "read(repeat(v), x) => concat(v, ..., v)"
            "Every byte of a set has the same value.",
        ReadShift "read-over-copy" "read(shifted(c, d), x) => read(c, add(x, d))"
            "A copied byte is the source's byte at the same distance from the start.",
        ReadArbitrary "read-arbitrary" "readpointer(uninitialised, x) => pointer(nowhere, read(uninitialised, x))"
            "Arbitrary bytes belong to no object.",
        OtherObject "pass-other-object" "read(contents(store(m, p, v), o), x) => read(contents(m, o), x) if p names another object"
            "The store goes to another object.",
        OtherOffset "pass-other-offset" "read(write(c, add(b, k), v), add(b, l)) => read(c, add(b, l)) if k and l are apart"
            "The two indices have one base, and their constants differ.",
        OtherInterval "pass-other-interval" "read(write(c, y, v), x) => read(c, x) if the intervals of x and y do not meet"
            "The two indices lie in intervals that do not meet.",
        MapLeap "map-list-leap" "read(c, x) => read(the newest store of c that may touch x, x)"
            "A list of maps passes a whole pack of stores without comparing each.",
        Undecided "read-over-write-undecided" "read(write(c, y, v), x) => select(eq(x, y), v, read(c, x))"
            "The indices may or may not be equal, so the solver gets both cases.",
        Instantiate "instantiate-range" "read(overlay(c, y, n, s), x) => a new variable, equal to what read-over-range gives"
            "The axiom of a set or copy is stated once for each index that is read.",
        Quantify "quantify-range" "read(overlay(c, y, n, s), x) => read(a new array, x)"
            "In an export with quantifiers, one axiom defines every cell of a set or copy.",
        ElementBytes "element-as-bytes" "get(a, i) => read(a, mul(i, size of an element))"
            "A read of an array that nothing is known about is left to the solver.",
        ReadLeft "read-left-to-solver" "read(given(uninitialised, g), x) => read(uninitialised, x)"
            "No store is left to pass, so the read has no more use for its execution condition.",
        ReadPlain "read-plain" "readpoison(c, x) => false if no poison was written to c"
            "Contents that never took in a pointer or poison give none back.",
    }
    "heap" Heap {
        ValidAccess "valid-access" "validaccess(h, p, n) => for each o, pointsto(p, o) implies alive(h, o) and in bounds"
            "An access must lie inside the live object that its pointer came from.",
        ValidFree "valid-free" "validfree(h, p) => null, or the start of a live block"
            "Only a live block from the heap can be freed, and only by its start.",
        AliveSkip "alive-skip" "alive(free(h, p), o) => alive(h, o) if p cannot point to o"
            "What happens to other objects does not matter.",
        AliveInitial "alive-initially" "alive(empty, o) => whether o is a global"
            "Globals live for the whole run.",
        AliveMalloc "alive-after-malloc" "alive(malloc(h, o, n), o) => true"
            "An object is alive once it is allocated.",
        AliveFree "alive-after-free" "alive(free(h, p), o) => and(not(pointsto(p, o)), alive(h, o))"
            "Freeing ends the object that the pointer names.",
        AliveSelect "alive-over-select" "alive(select(c, g, h), o) => select(c, alive(g, o), alive(h, o))"
            "Where paths meet, an object is alive if it was on the path taken.",
    }
}
