//! Texts that parse, and what the module then holds.

mod building;
mod compilers;
mod editing;
mod errors;
mod layouts;
mod printing;

use super::*;

fn module(text: &str) -> Module {
    parse(text, &()).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn function<'a>(module: &'a Module, name: &str) -> &'a Function {
    &module.functions[module.function_named(name).unwrap()]
}

/// The operations of `@f` by name, an unsupported one by its construct.
fn operations(text: &str) -> String {
    let module = module(text);
    let names = function(&module, "f").instructions().map(|id| match &module.instructions[id].operation {
        Operation::Unsupported { construct, .. } => format!("<{construct}>"),
        other => format!("{other:?}").chars().take_while(char::is_ascii_alphabetic).collect(),
    });
    names.collect::<Vec<_>>().join(" ")
}

fn initialiser<'a>(module: &'a Module, name: &str) -> &'a ConstantKind {
    let global = module.globals.iter().find(|global| global.name == name).unwrap();
    &module.constants[global.initialiser.unwrap()].kind
}

#[test]
fn literals_become_bit_patterns() {
    for (literal, expected) in [
        ("i1 true", "1"),
        ("i1 -1", "1"),
        ("i8 -128", "80"),
        ("i8 255", "ff"),
        ("i64 -1", "ffffffffffffffff"),
        ("i65 -2", "1fffffffffffffffe"),
        ("i16 u0x8000", "8000"),
        ("i16 s0x0001", "ffff"),
        ("i32 zeroinitializer", "0"),
        ("float 1.000000e-01", "3dcccccd"),
        ("float 1.401300e-45", "1"),
        ("float 16777219.0", "4b800002"),
        ("float f0x3F3504F3", "3f3504f3"),
        ("float -inf", "ff800000"),
        ("float +qnan", "7fc00000"),
        ("float +snan(0x200000)", "7fa00000"),
        ("double -nan(0x3)", "fff8000000000003"),
        ("double 1.7976931348623157e+308", "7fefffffffffffff"),
        ("half 0x1.8p-1", "3a00"),
        ("x86_fp80 -2.0", "c0008000000000000000"),
        ("double 1.5", "3ff8000000000000"),
        ("double 1.000000e-01", "3fb999999999999a"),
        ("float -0.0", "80000000"),
        ("float 0x3FB99999A0000000", "3dcccccd"),
        ("float 0x36A0000000000000", "1"),
        ("float 0x380FFFFFC0000000", "7fffff"),
        ("float 0x7FF0000020000000", "7f800001"),
        ("float 0xFFF0000000000000", "ff800000"),
        ("half 65504.0", "7bff"),
        ("half 0xH3C00", "3c00"),
        ("bfloat 1.0", "3f80"),
        ("bfloat 0xR4000", "4000"),
        ("x86_fp80 0xK3FFFA000000000000000", "3fffa000000000000000"),
        ("fp128 0xL00000000000000013FFF400000000000", "3fff4000000000000000000000000001"),
        ("ppc_fp128 0xM3FF40000000000000000000000000000", "3ff4000000000000"),
    ] {
        let module = module(&format!("@g = global {literal}"));
        let ConstantKind::Bits(bits) = initialiser(&module, "g") else { panic!("{literal}") };
        assert_eq!(format!("{bits:x}"), expected, "{literal}");
    }
}

#[test]
fn strings_aliases_and_block_addresses_are_resolved() {
    let module = module(
        r#"@through = global i8* bitcast (i32* @second to i8*)
        @second = alias i32, i32* @first
        @first = alias i32, ptr @"te\78t"
        @text = constant [4 x i8] c"a\\\0Ab"
        @label = global ptr blockaddress(@f, %last)
        define void @f() { br label %last  middle: ret void  last: br label %middle }"#,
    );
    assert!(matches!(initialiser(&module, "through"), ConstantKind::Global(GlobalId(1))));
    assert!(matches!(initialiser(&module, "text"), ConstantKind::Bytes(bytes) if bytes == b"a\\\nb"));
    assert!(matches!(initialiser(&module, "label"), ConstantKind::BlockAddress(FunctionId(0), BlockId(2))));
    assert!(matches!(module.instructions[0].operation, Operation::Jump(BlockId(2))));
}

#[test]
fn unnamed_things_take_the_next_number() {
    let module = module("define i32 @f(i32, i32 %named) {\n add i32 %0, 1\n %7 = add i32 %2, %named\n ret i32 %7 }");
    let function = function(&module, "f");
    let names: Vec<_> = function.registers.iter().map(|register| register.name.as_str()).collect();
    assert_eq!((names, function.blocks[0].name.as_str()), (vec!["0", "named", "2", "7"], "1"));
}

#[test]
fn line_endings_and_a_byte_order_mark_change_no_line() {
    let text = "; one\n@s = global [1 x i8] c\"x\"\n/* three\nfour */\ndefine void @f() {\n  ret void\n}\n";
    for (mark, line_end) in [("", "\n"), ("\u{feff}", "\r\n"), ("", "\r")] {
        let text = format!("{mark}{text}");
        let span = module(&text.replace('\n', line_end)).instructions[0].span;
        assert_eq!((span.line, &text[span.start as usize..span.end as usize]), (6, "ret void"));
    }
}

#[test]
fn attributes_are_kept_or_skipped_by_shape() {
    let module = module(
        r#"define dso_local novel(1, (2)) range(i8 -1, 5) i8 @f(ptr "k"="v" noundef captures(none) byval(i64) align 8) #1 {
          %v = load i8, ptr %0, !range !0, !noundef !{}
          ret i8 %v
        }
        attributes #1 = { memory(argmem: read) optnone alignstack=8 "a"="b" noreturn }
        !0 = !{i8 0, i8 2}"#,
    );
    let function = function(&module, "f");
    assert!(function.optnone && function.noreturn);
    assert_eq!(function.result_attributes.ranges, [(255u8.into(), 5u8.into())]);
    let parameter = &function.parameters[0];
    assert_eq!((parameter.noundef, parameter.alignment), (true, Some(8)));
    assert_eq!(module.types[parameter.byval.unwrap()], Type::Int(64));
    let Operation::Load { promises: Some(promises), .. } = &module.instructions[0].operation else { panic!() };
    assert_eq!((promises.noundef, &promises.ranges[..]), (true, &[(0u8.into(), 2u8.into())][..]));
}

#[test]
fn what_cannot_be_checked_is_named() {
    for (body, expected) in [
        ("add novel i32 1, 2", "<the flag `novel` of `add`>"),
        ("icmp novel slt i32 1, 2", "<the flag `novel` of `icmp`>"),
        ("add i5000 1, 2", "<the type `i5000`>"),
        ("load i8, ptr addrspace(1) null", "<the type `ptr addrspace(1)`>"),
        ("load [99999 x i8], ptr null", "<a value with more than 65536 elements>"),
        ("icmp eq <vscale x 2 x i8> undef, undef", "<the type `<vscale x 2 x i1>`>"),
        ("select fast i1 true, float 0.0, float 1.0", "Select"),
        ("fadd nnan reassoc float 0.0, 1.0", "<the fast-math flag `reassoc`>"),
        ("atomicrmw add ptr null, i32 1 seq_cst, align 4", "<atomicrmw>"),
        (r#"call void asm sideeffect "nop", ""()"#, "<inline assembly>"),
        (r#"call i8 asm "", "=r"()"#, "<inline assembly>"),
        (r#"call void @f() [ "deopt"(i32 1) ]"#, "<operand bundles>"),
        (r#"call void @llvm.assume(i1 true) [ "align"(ptr null, i64 8) ]"#, "Call"),
        ("call void @llvm.experimental.noalias.scope.decl(metadata !{})", "Nothing"),
        ("fence seq_cst", "Nothing"),
    ] {
        assert_eq!(operations(&format!("define void @f() {{ {body} ret void }}")), format!("{expected} Return"));
    }
    for (text, expected) in [
        ("define void @f() null_pointer_is_valid { ret void }", "<the attribute `null_pointer_is_valid`> Return"),
        (
            r#"@g = global ptr @f, section ".init_array" define void @f() { ret void }"#,
            "<code run from the section `.init_array`> Return",
        ),
        (
            r#"define void @f() "denormal-fp-math"="preserve-sign" { fadd float 1.0, 1.0 ret void }"#,
            "<float arithmetic that flushes subnormal numbers> Return",
        ),
        (
            "define void @f() { br label %b b: phi novel float [0.0, %0] phi i8 [0, %0] ret void }",
            "Jump Phi <the flag `novel` of `phi`> Return",
        ),
        ("define void @f() { ret void dead: %x = add i8 %x, 1 ret void }", "Return <dead code> Return"),
    ] {
        assert_eq!(operations(text), expected);
    }
    let module = module("@i = ifunc void (), ptr @r @g = global ptr @i declare ptr @r()");
    assert!(matches!(initialiser(&module, "g"), ConstantKind::Unsupported(what) if what == "the ifunc `@i`"));
}

#[test]
fn an_invoke_is_a_call_and_a_jump() {
    let text = "define void @f() personality ptr null {
          invoke void @f() to label %good unwind label %bad
        good: ret void
        bad:
          %which = phi i8 [1, %0]
          %thrown = landingpad { ptr, i32 } cleanup catch ptr null
          resume { ptr, i32 } %thrown
        }";
    assert_eq!(operations(text), "Call Jump Return Phi <exceptions (`landingpad`)> <exceptions (`resume`)>");
    assert!(matches!(&module(text).instructions[3].operation, Operation::Phi(incoming) if incoming.is_empty()));
}

#[test]
fn harness_functions_are_declared_by_their_call() {
    let module = module("define void @f() { %x = call i8 @nondet_char() call void @klee_assume(i8 %x) ret void }");
    assert_eq!(module.types[function(&module, "nondet_char").result], Type::Int(8));
    assert_eq!(module.types[function(&module, "klee_assume").registers[0].ty], Type::Int(8));
}

#[test]
fn a_library_has_its_own_names_and_sees_only_what_it_imports() {
    let mut module = module("@g = external global i8 declare i8 @model() define void @f() { ret void }");
    let imports = [("own".into(), Import::Function(FunctionId(1))), ("cell".into(), Import::Global(GlobalId(0)))];
    let library = "@g = global ptr @cell define i8 @model() { call void @own() ret i8 1 }";
    parse_library(&mut module, library, &imports).unwrap();
    let functions: Vec<_> = module.functions.iter().map(|it| (it.name.as_str(), it.has_body(), it.library)).collect();
    assert_eq!(functions, [("model", false, false), ("f", true, false), ("model", true, true)]);
    let Operation::Call(call) = &module.instructions[1].operation else { panic!() };
    assert_eq!(module.direct_callee(call.callee), Some(FunctionId(1)));
    let [own, added] = &module.globals[..] else { panic!() };
    assert!(own.initialiser.is_none());
    assert!(matches!(module.constants[added.initialiser.unwrap()].kind, ConstantKind::Global(GlobalId(0))));

    let refusal = |text| parse_library(&mut module.clone(), text, &imports).unwrap_err().message;
    assert_eq!(refusal("define void @h() { call void @f() ret void }"), "`@f` is not declared");
    assert_eq!(refusal("define void @own() { ret void }"), "`@own` is defined twice");
}

#[test]
fn long_functions_and_long_tokens_need_no_deep_stack() {
    let blocks: String = (0..20_000).map(|n| format!("b{n}: br i1 true, label %b{}, label %b20000\n", n + 1)).collect();
    let long = "x".repeat(1 << 20);
    let text =
        format!("@{long} = global [{} x i8] c\"{long}\" define void @f() {{ {blocks} b20000: ret void }}", 1 << 20);
    assert_eq!(module(&text).functions[0].blocks.len(), 20_001);
}

#[test]
fn the_host_can_stop_the_parser() {
    struct Impatient;
    impl Host for Impatient {
        fn now_ms(&self) -> f64 {
            0.0
        }

        fn should_stop(&self) -> bool {
            true
        }
    }
    let text = format!("define void @f() {{ {} ret void }}", "fence seq_cst\n".repeat(20_000));
    assert_eq!(parse(&text, &Impatient).unwrap_err().message, "the check was stopped in the parse stage");
}
