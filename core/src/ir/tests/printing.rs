//! What the printer writes, and that it reads back. tests/programs.rs does the same for every program there.

use super::module;
use crate::ir::*;

const EVERYTHING: &str = include_str!("fixtures/everything.ll");

#[test]
fn fixtures_survive_a_round_trip() {
    for text in [
        include_str!("fixtures/clang-14-O0.ll"),
        include_str!("fixtures/clang-19-O2.ll"),
        include_str!("fixtures/clang-22-O1.ll"),
        include_str!("fixtures/rustc.ll"),
        EVERYTHING,
    ] {
        check_round_trip(text).unwrap_or_else(|difference| panic!("{difference}"));
    }
}

/// A round trip cannot notice what the parser drops both times.
#[test]
fn linkage_and_atomics_are_printed_as_they_were_written() {
    let printed = text_of(&print(&module(EVERYTHING)));
    let marked: Vec<&str> = EVERYTHING.lines().filter_map(|line| line.strip_suffix(" ; same")).collect();
    assert!(marked.len() > 20);
    for line in marked {
        assert!(printed.lines().any(|it| it == line), "`{line}` is missing from\n{printed}");
    }
}

#[test]
fn a_wording_gives_back_what_clang_wrote() {
    // The order of the blocks in a label's comment is an accident of clang's.
    let lines = |text: &str| Vec::from_iter(text.lines().map(|line| line.split("; preds").next().unwrap().to_owned()));
    let text = include_str!("fixtures/clang-22-O1.ll");
    assert_eq!(lines(&text_of(&print(&parse_to_edit(text).unwrap()))), lines(text));
}

#[test]
fn library_code_is_only_declared_and_under_other_names() {
    let mut module = module("declare void @model() define void @f() { call void @model() ret void }");
    let library = "@state = global i8 1 define void @model() { store i8 0, ptr @state ret void }";
    parse_library(&mut module, library, &[]).unwrap();
    // As the linker rewires a call.
    module.constants[0].kind = ConstantKind::Function(FunctionId(2));
    let printed = text_of(&print(&module));
    assert!(printed.ends_with("  call void @__library.model()\n  ret void\n}\n\ndeclare void @__library.model()\n"));
    assert!(!printed.contains("state"), "{printed}");
}
