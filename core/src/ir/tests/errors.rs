//! Texts that are refused. «» mark the span of the error.

use crate::ir::{MAX_NESTING, parse};

fn check(marked: &str, expected: &str) {
    let text = marked.replace(['«', '»'], "");
    let Err(error) = parse(&text, &()) else { panic!("accepted: {marked}") };
    let found = format!("{}«{}»{}", &text[..error.span.start], &text[error.span.clone()], &text[error.span.end..]);
    assert!(found == marked && error.message.contains(expected), "{found}\n{error}\ninstead of\n{marked}\n{expected}");
}

#[test]
fn faults_in_a_function() {
    for (body, expected) in [
        ("%x = «ad» i32 1, 2", "expected an instruction"),
        ("%x = add «int» %a, 2", "expected a type"),
        ("%x = add i64 «%a», 1", "`%a` has the type `i32`, but is used as `i64`"),
        ("%x = add i8 «%y», 1 %y = add i32 1, 1", "`%y` has the type `i32`"),
        ("%x = add i32 «%b», 1 ret void", "`%b` is not defined"),
        ("«%a» = add i32 1, 1", "defined twice"),
        ("«%0» = add i32 1, 1", "the next free one is 1"),
        ("«%x» = store i32 1, ptr null", "no result"),
        ("add i8 «256», 1", "does not fit in `i8`"),
        ("add i8 «-129», 1", "does not fit in `i8`"),
        ("add «float» 1.0, 1.0", "expected an integer type"),
        ("fadd float «0x3FB999999999999A», 1.0", "0x3FB99999A0000000"),
        ("fadd float «1.0e39», 1.0", "no value that a `float` can have"),
        ("%x = load «%a»", "no type is named `%a`"),
        ("call void @f(ptr «byval»(%struct.S) null)", "a definition is missing"),
        ("fadd double «1», 1.0", "a value of the type `double`"),
        ("and «nsw» i32 1, 1", "cannot have the flag"),
        ("icmp «lt» i32 1, 1", "expected a predicate"),
        ("«zext i32 %a to i8»", "cannot turn `i32` into `i8`"),
        ("«bitcast ptr null to i64»", "cannot turn"),
        ("select i1 true, i32 1, «i8» 1", "expected the type `i32`"),
        ("load i32, «i32» %a", "expected a pointer type"),
        ("alloca «void»", "no value has the type"),
        ("alloca i8, align «3»", "power of two"),
        ("getelementptr { i8 }, ptr null, i32 0, «i32 1»", "has no field 1"),
        ("getelementptr { i8 }, ptr null, i32 0, «i32 %a»", "must be an `i32` literal"),
        ("getelementptr i8, ptr null, i32 0, «i32 0»", "one too many"),
        ("extractvalue [2 x i8] undef, «2»", "has no member 2"),
        ("insertvalue { i8 } undef, «i32» 1, 0", "expected the type `i8`"),
        ("shufflevector <1 x i8> undef, <1 x i8> undef, «<1 x i32> <i32 2>»", "shuffle mask"),
        ("call void (i32) «@f(i8 1)»", "do not suit"),
        ("ret «i32» 1", "returns `void`, not `i32`"),
        ("add i32 1, «1»", "must end with a terminator"),
        ("br label «%nowhere»", "is not defined"),
        ("br label «%a»", "is a value, not a block"),
        ("top: br label «%top»", "entry block"),
        ("br label %b b: ret void «b:» ret void", "defined twice"),
        ("switch i8 1, label %b [ i8 -1, label %b «i8 255», label %b ] b: ret void", "already has this case"),
        ("%x = add i32 «%x», 1 ret void", "not defined on every path"),
        ("br i1 true, label %b, label %c b: %x = add i8 1, 1 br label %c c: add i8 «%x», 1 ret void", "every path"),
        ("br label %b b: %x = phi i8 [«%x», %0] ret void", "every path"),
        ("br label %b b: fence seq_cst «phi» i8 [1, %0] ret void", "must come before"),
        ("br label %b b: «phi i8 [1, %0]» br label %b", "no value for `%b`"),
        ("br label %b b: «phi i8 [1, %0], [1, %b]» ret void", "lists `%b`"),
        ("br label %b b: phi i8 [1, %0], [«2, %0»] ret void", "another value"),
        ("ret void, !dbg «!»{}", "is not a `!DILocation`"),
    ] {
        check(&format!("define void @f(i32 %a) {{ {body} }}"), expected);
    }
}

#[test]
fn faults_in_a_module() {
    for (text, expected) in [
        ("«» ; nothing\n", "the input is empty"),
        ("«int» main(void) { return 0; }", "looks like C"),
        ("/* a */ «#»include <assert.h>", "looks like C"),
        ("«»BC\u{fffd}\u{fffd}5\u{14}", "bitcode"),
        ("«%x» = add i32 1, 2", "inside a function"),
        ("define void @f() { ret «void»", "expected `}`, but the text ends here"),
        ("declare void @f() declare void «@f»()", "defined twice"),
        ("define void @f(int)(i32 %x) { ret «i32» %x }", "returns `void`"),
        ("declare void @f() odd(«@g» = global)", "cannot be defined here"),
        ("@g = global [2 x i8] «c\"abc\"»", "has 3 bytes"),
        ("@g = global [2 x i8] «[i8 1]»", "has 2 members, not 1"),
        ("@g = global i8 «ptrtoint (ptr @g to i64)»", "has the type `i64`"),
        ("source_filename = «\"»a.c", "no closing quote"),
        ("%a = type { %b } %b = type { [1 x «%a»] }", "contains itself"),
        ("%a = type opaque @g = global «%a» undef", "has no size"),
        ("@g = external global [4294967296 x [4294967296 x i8]«]»", "larger than the limit"),
        ("target datalayout = \"p:16:16\" @g = external global «[65536 x i8]»", "too large for 16-bit pointers"),
        ("target datalayout = «\"e-i64:7\"»", "`i64:7` in the data layout"),
        ("@a = alias i8, ptr «@b» @b = alias i8, ptr @a", "refers to itself"),
        ("@g = global <9999999 x i8> splat (i8 1«)»", "limit of 4194304 lanes"),
        ("define void @f() !dbg !0 { ret void } !0 = !DILexicalBlock(scope: «!0»)", "inside itself"),
        (
            "define void @f() { ret void, !dbg !0 } !0 = !DILocation(scope: !DISubprogram(), inlinedAt: «!0»)",
            "inlined at itself",
        ),
        (
            "@g = global i8 0, !dbg !DIGlobalVariableExpression(var: !DIGlobalVariable(type: !0))
            !0 = «!DIDerivedType»(tag: DW_TAG_typedef, baseType: !0)",
            "contains itself",
        ),
    ] {
        check(text, expected);
    }
}

#[test]
fn columns_count_characters() {
    let error = parse("\u{feff}@\"é\" = global i8 x", &()).unwrap_err();
    assert_eq!((error.line, error.column), (1, 18));
}

#[test]
fn nesting_is_allowed_up_to_the_limit() {
    let texts = |depth: usize| {
        let chain = |link: fn(usize) -> String| (0..depth).map(link).collect::<String>();
        let backwards: String = (0..depth).rev().map(|n| format!("%t{n} = type {{ %t{} }}\n", n + 1)).collect();
        [
            format!("@g = external global {}i8{}", "[1 x ".repeat(depth), "]".repeat(depth)),
            format!("@g = global i8 {}1{}", "add (i8 1, i8 ".repeat(depth), ")".repeat(depth)),
            format!("!0 = {}{}", "!{".repeat(depth), "}".repeat(depth)),
            chain(|n| format!("%t{n} = type {{ %t{} }}\n", n + 1)) + &format!("%t{depth} = type i8"),
            format!("%t{depth} = type i8\n{backwards}"),
            chain(|n| format!("@a{n} = alias i8, ptr @a{}\n", n + 1)) + &format!("@a{depth} = global i8 0"),
        ]
    };
    for text in texts(MAX_NESTING as usize - 2) {
        parse(&text, &()).unwrap();
    }
    for text in texts(10_000) {
        assert!(parse(&text, &()).unwrap_err().message.contains("limit of 200 levels"));
    }
}

#[test]
fn sizes_have_limits() {
    let doubling: String = (0..60).map(|n| format!("%t{} = type {{ %t{n}, %t{n} }}\n", n + 1)).collect();
    assert!(
        parse(&format!("%t0 = type {{}}\n{doubling}"), &()).unwrap_err().message.contains("limit of 1048576 fields")
    );
    assert!(parse(&" ".repeat((64 << 20) + 1), &()).unwrap_err().message.contains("limit of 64 MB"));
}

#[test]
fn braces_in_names_and_comments_hide_no_definition() {
    let text = "define void @f() { %\"{\" = alloca { i8 } ; {\"\n /* {\n */ call void @g() ret void }\n\
                declare void @g()\n@h = global i8 1 declare void «@h»()";
    check(text, "defined twice");
    let module = parse(&text.replace(" declare void «@h»()", ""), &()).unwrap();
    assert_eq!(module.globals.first().unwrap().span.line, 5);
}
