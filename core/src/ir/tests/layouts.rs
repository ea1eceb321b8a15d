//! Sizes, alignments and offsets under several data layouts.

use super::module;

const X86_64: &str = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128";
const I386: &str = "e-m:e-p:32:32-p270:32:32-p271:32:32-p272:64:64-f64:32:64-f80:32-n8:16:32-S128";
const POWERPC: &str = "E-m:e-p:32:32-Fn32-i64:64-n32";
const MSP430: &str = "e-m:e-p:16:16-i32:16-i64:16-f32:16-f64:16-a:8-n8:16-S16";

#[test]
fn types_are_laid_out_as_in_llvm() {
    // The store size, the allocation size, the alignment, and the offset of the last member.
    for (layout, ty, expected) in [
        ("e", "{ i8, i64 }", (12, 12, 4, Some(4))),
        ("e", "i128", (16, 16, 4, None)),
        ("e", "{ i8, ptr }", (16, 16, 8, Some(8))),
        // That of the target, as if there were none.
        ("", "{ i8, i64 }", (16, 16, 8, Some(8))),
        ("a:32", "{ i8 }", (1, 4, 4, Some(0))),
        (X86_64, "{ i8, i64, i8 }", (24, 24, 8, Some(16))),
        (X86_64, "<{ i8, i64 }>", (9, 9, 1, Some(1))),
        (X86_64, "{}", (0, 0, 1, None)),
        (X86_64, "i24", (3, 4, 4, None)),
        (X86_64, "[3 x i24]", (12, 12, 4, Some(8))),
        (X86_64, "x86_fp80", (10, 16, 16, None)),
        (X86_64, "<3 x i32>", (12, 16, 16, Some(8))),
        (X86_64, "<9 x i1>", (2, 2, 2, Some(1))),
        (X86_64, "{ ptr addrspace(270), i8 }", (8, 8, 4, Some(4))),
        (I386, "x86_fp80", (10, 12, 4, None)),
        (I386, "{ i8, double, ptr }", (16, 16, 4, Some(12))),
        (POWERPC, "{ ptr, i64 }", (16, 16, 8, Some(8))),
        (MSP430, "{ i8, ptr, i32 }", (8, 8, 2, Some(4))),
    ] {
        let module = module(&format!("@g = external global {ty} target datalayout = \"{layout}\""));
        let (types, id) = (&module.types, module.globals[0].ty);
        let last = types.member_count(id).and_then(|count| count.checked_sub(1)).map(|last| types.member(id, last).1);
        assert_eq!((types.store_size(id), types.allocation_size(id), types.alignment(id), last), expected, "{ty}");
        assert_eq!((types.spell(id).as_str(), types.big_endian()), (ty, layout == POWERPC));
    }
}

#[test]
fn a_named_type_may_point_to_itself_and_be_defined_late() {
    let module = module("@g = external global %a %a = type { %a*, void (%a)*, [2 x %a]*, %b } %b = type { %a* }");
    assert_eq!(module.types.spell(module.globals[0].ty), "{ ptr, ptr, ptr, { ptr } }");
}
