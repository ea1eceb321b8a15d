//! What compilers print, whole and damaged. The clang fixtures are `fixtures/list.c` compiled with `-g`.

use super::{function, module};
use crate::ir::*;

const CLANG_14: &str = include_str!("fixtures/clang-14-O0.ll");
const CLANG_19: &str = include_str!("fixtures/clang-19-O2.ll");
const CLANG_22: &str = include_str!("fixtures/clang-22-O1.ll");
const RUSTC: &str = include_str!("fixtures/rustc.ll");

fn places<'a>(module: &'a Module, name: &'a str) -> impl Iterator<Item = Place> {
    let bindings = function(module, "total").bindings.iter();
    bindings.filter(move |binding| module.debug.variables[binding.variable].name == name).map(|binding| binding.place)
}

#[test]
fn every_clang_gives_the_same_source_types() {
    for text in [CLANG_14, CLANG_19, CLANG_22] {
        let module = module(text);
        let debug = &module.debug;
        assert!(module.compiler.as_ref().unwrap().contains("clang version"));
        let files = Vec::from_iter(debug.files.iter().map(|file| (&*file.name, file.own)));
        assert_eq!(files, [("list.c", Some(crate::source::FileId::FIRST))]);
        let total = &debug.subprograms[function(&module, "total").subprogram.unwrap()];
        let result = &debug.types[total.result.unwrap()];
        assert_eq!((result.name.as_str(), result.bits), ("weight", 64));
        let node = debug.types.iter().find(|ty| ty.name == "node").unwrap();
        let Shape::Record { union: false, members } = &node.shape else { panic!("{node:?}") };
        let fields: Vec<_> = members.iter().map(|field| (&*field.name, field.offset_bits, field.field_bits)).collect();
        assert_eq!(fields, [("next", 0, None), ("weights", 64, None), ("mark", 192, Some(3))]);
        assert!(matches!(&debug.types[members[1].ty].shape, Shape::Array { lengths, .. } if lengths == &[Some(2)]));
        assert_eq!(debug.variables[debug.globals[0].1].name, "name");
        assert!(!module.instructions.iter().any(|next| matches!(next.operation, Operation::Unsupported { .. })));
    }
}

#[test]
fn unoptimised_variables_live_at_addresses() {
    let module = module(CLANG_14);
    assert!(function(&module, "total").optnone);
    assert!(matches!(places(&module, "sum").collect::<Vec<_>>()[..], [Place::Address(_)]));
}

#[test]
fn optimised_variables_are_values_and_inlining_is_recorded() {
    for text in [CLANG_19, CLANG_22] {
        let module = module(text);
        let debug = &module.debug;
        assert!(matches!(places(&module, "head").next(), Some(Place::Value(Operand::Register(RegisterId(0))))));
        let inlined = debug.locations.iter().find(|location| location.line == 5).unwrap();
        assert_eq!(debug.subprograms[debug.scopes[inlined.scope].subprogram].name, "first");
        assert_eq!(debug.locations[inlined.inlined_at.unwrap()].line, 10);
    }
}

#[test]
fn debug_expressions_decide_the_place() {
    for (record, expected) in [
        ("value(ptr %p, !0, !DIExpression(DW_OP_deref), !1)", "Address"),
        ("value(ptr %p, !0, !DIExpression(DW_OP_LLVM_fragment, 0, 8), !1)", "Unknown"),
        ("value(!DIArgList(ptr %p, i8 1), !0, !DIExpression(), !1)", "Unknown"),
        ("value(ptr poison, !0, !DIExpression(), !1)", "Unknown"),
        ("value(i8 %later, !0, !DIExpression(), !1)", "Unknown"),
        ("assign(i1 undef, !0, !DIExpression(), !DIAssignID(), ptr %p, !DIExpression(), !1)", "Address"),
        ("assign(i8 1, !0, !DIExpression(), !DIAssignID(), ptr poison, !DIExpression(), !1)", "Value"),
    ] {
        let module = module(&format!(
            "define void @total(ptr %p) {{ #dbg_{record} %later = add i8 1, 1 ret void }}
            !0 = !DILocalVariable(name: \"x\") !1 = !DILocation(scope: !DISubprogram())"
        ));
        assert!(format!("{:?}", places(&module, "x").next().unwrap()).starts_with(expected), "{record}");
    }
}

#[test]
fn rustc_output_parses() {
    let module = module(RUSTC);
    assert_eq!(module.debug.subprograms[function(&module, "pick").subprogram.unwrap()].name, "pick");
    assert!(module.functions.iter().any(|function| function.name.contains("panic_bounds_check") && function.noreturn));
}

/// What later stages take for granted.
fn assert_well_formed(module: &Module) {
    for function in &module.functions {
        for id in function.instructions() {
            let operation = &module.instructions[id].operation;
            assert!(operation.successors().iter().all(|block| (1..function.blocks.len()).contains(&block.index())));
            for operand in operation.operands() {
                if let Operand::Register(register) = operand {
                    let is_parameter = register.index() < function.parameters.len();
                    assert_eq!(function.registers[register].definition.is_none(), is_parameter);
                }
            }
        }
    }
}

#[test]
fn damaged_text_is_refused_or_well_formed() {
    const ROUNDS: usize = 400;
    let mut random = fastrand::Rng::with_seed(1);
    for text in [CLANG_14, CLANG_19, CLANG_22, RUSTC] {
        let pieces: Vec<&str> = text.split_inclusive(|next: char| " ,()[]{}%!\"\n".contains(next)).collect();
        let mut accepted = 0;
        for _ in 0..ROUNDS {
            let mut damaged = pieces.clone();
            let (here, there) = (random.usize(..pieces.len()), random.usize(..pieces.len()));
            match random.u8(..8) {
                0 => damaged.truncate(here),
                1 => damaged[here] = "",
                2 => damaged[here] = random.choice(["é", "\\", "-1 ", "99999999999999999999", "0x", "void "]).unwrap(),
                3 => damaged.insert(here, pieces[there]),
                4 => damaged.swap(here, there),
                _ => damaged[here] = pieces[there],
            }
            let damaged = damaged.concat();
            match parse(&damaged, &()) {
                Ok(module) => {
                    accepted += 1;
                    assert_well_formed(&module);
                }
                Err(error) => assert!(damaged.get(error.span).is_some()),
            }
        }
        assert!((1..ROUNDS).contains(&accepted));
    }
}
