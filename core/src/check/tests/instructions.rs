//! Each instruction and intrinsic at edge and random operands: the formula must allow the interpreter's result alone,
//! and fail the check that the interpreter fails.

use super::{expect, interpret};
use crate::check::Verdict;
use crate::options::{Options, PoisonMode};
use fastrand::Rng;

const TRIES: usize = 6;

/// `operation` makes `%r`, of `result_bits`, from `%a`, `%b` and `%c`, which have type `ty` of `bits`.
fn agree(
    declaration: &str,
    operation: &str,
    (ty, bits): (&str, u32),
    (result, result_bits): (&str, u32),
    rng: &mut Rng,
) {
    for round in 0..TRIES {
        let values = [(); 3].map(|()| interesting(bits, ty, rng));
        let poison = if round % 2 == 0 { PoisonMode::Eager } else { PoisonMode::Deferred };
        let rules = if round % 3 == 0 { "none" } else { "all" };
        let options = Options { poison: Some(poison), rules: rules.into(), ..Options::default() };
        let program = |symbolic: bool, end: &str| {
            let operands = ["a", "b", "c"].iter().zip(values).map(|(name, value)| match symbolic {
                true => format!(
                    "%{name}.bits = call i{bits} @nondet_bits()\n%{name}.is = icmp eq i{bits} %{name}.bits, {value}
                     call void @suppose(i1 %{name}.is)\n%{name} = bitcast i{bits} %{name}.bits to {ty}\n"
                ),
                false => format!("%{name} = bitcast i{bits} {value} to {ty}\n"),
            });
            format!(
                "{declaration}\ndeclare i{bits} @nondet_bits()\ndefine void @main() {{\n{}{operation}
                 %bits = bitcast {result} %r to i{result_bits}\n%used = icmp eq i{result_bits} %bits, 0
                 br i1 %used, label %end, label %end\nend:\n{end}\nret void\n}}",
                operands.collect::<String>()
            )
        };
        match interpret(&program(false, &format!("%spelled = udiv i{result_bits} %bits, 0")), &options) {
            Ok(value) => {
                let demand = |predicate| {
                    format!("%ok = icmp {predicate} i{result_bits} %bits, {value}\ncall void @demand(i1 %ok)")
                };
                expect(Verdict::Safe, &program(true, &demand("eq")), &options);
                expect(Verdict::Unsafe, &program(true, &demand("ne")), &options);
            }
            Err(kind) => assert_eq!(expect(Verdict::Unsafe, &program(true, ""), &options).violations[0].kind, kind),
        }
    }
}

fn interesting(bits: u32, ty: &str, rng: &mut Rng) -> u128 {
    let floats = [0.0, -0.0, 1.0, -1.5, 2.5, 0.1, 127.9, 128.0, -128.5, 256.0, 1e-40, 1e38, f32::INFINITY, f32::NAN];
    if ty == "float" && rng.u8(..4) > 0 {
        return floats[rng.usize(..floats.len())].to_bits().into();
    }
    let (mask, sign) = (u128::MAX >> (128 - bits), 1 << (bits - 1));
    [0, 1, 2, 3, mask, mask - 1, sign, sign - 1, bits.into(), rng.u128(..), rng.u128(..)][rng.usize(..11)] & mask
}

const INTEGERS: [(&str, u32); 4] = [("i1", 1), ("i8", 8), ("i13", 13), ("<2 x i4>", 8)];

#[test]
fn integer_instructions() {
    let rng = &mut Rng::with_seed(1);
    let operators = "add,add nsw,add nuw,sub nsw,sub nuw,mul nsw,mul nuw,udiv,udiv exact,sdiv,sdiv exact,urem,srem,shl,\
                     shl nsw,shl nuw,lshr,lshr exact,ashr,ashr exact,and,or,or disjoint,xor";
    for ty in INTEGERS {
        for operator in operators.split(',') {
            agree("", &format!("%r = {operator} {} %a, %b", ty.0), ty, ty, rng);
        }
    }
    for predicate in "eq,ne,ugt,uge,ult,ule,sgt,sge,slt,sle,samesign ult".split(',') {
        agree("", &format!("%r = icmp {predicate} i70 %a, %b"), ("i70", 70), ("i1", 1), rng);
    }
    for (cast, to) in [("trunc", 3), ("trunc nsw", 3), ("trunc nuw", 3), ("zext", 70), ("zext nneg", 9), ("sext", 70)] {
        agree("", &format!("%r = {cast} i8 %a to i{to}"), ("i8", 8), (&format!("i{to}"), to), rng);
    }
}

#[test]
fn integer_intrinsics() {
    let rng = &mut Rng::with_seed(2);
    let pairs = "sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat smin smax umin umax"
        .split(' ')
        .map(|it| (it, "T %a, T %b"));
    let flagged = ["abs", "ctlz", "cttz"].into_iter().flat_map(|it| [(it, "T %a, i1 true"), (it, "T %a, i1 false")]);
    let others =
        [("ctpop", "T %a"), ("bitreverse", "T %a"), ("fshl", "T %a, T %b, T %c"), ("fshr", "T %a, T %b, T %c")];
    for (name, arguments) in pairs.chain(flagged).chain(others) {
        INTEGERS.into_iter().for_each(|ty| intrinsic(name, arguments, ty, ty, rng));
    }
    intrinsic("bswap", "T %a", ("i48", 48), ("i48", 48), rng);
    ["scmp", "ucmp"].into_iter().for_each(|name| intrinsic(name, "T %a, T %b", ("i8", 8), ("i3", 3), rng));
    for reduction in "add mul and or xor smin smax umin umax".split(' ') {
        intrinsic(&format!("vector.reduce.{reduction}"), "T %a", ("<3 x i4>", 12), ("i4", 4), rng);
    }
    for name in "sadd uadd ssub usub smul umul".split(' ') {
        let callee = format!("{{i8, i1}} @llvm.{name}.with.overflow.i8");
        for (field, result) in [("i8", 8), ("i1", 1)].into_iter().enumerate() {
            let operation = format!("%both = call {callee}(i8 %a, i8 %b)\n%r = extractvalue {{i8, i1}} %both, {field}");
            agree(&format!("declare {callee}(i8, i8)"), &operation, ("i8", 8), result, rng);
        }
    }
}

fn intrinsic(name: &str, arguments: &str, ty: (&str, u32), result: (&str, u32), rng: &mut Rng) {
    let (callee, arguments) = (format!("{} @llvm.{name}.t", result.0), arguments.replace('T', ty.0));
    let types: Vec<&str> = arguments.split(", ").filter_map(|argument| Some(argument.rsplit_once(' ')?.0)).collect();
    agree(
        &format!("declare {callee}({})", types.join(", ")),
        &format!("%r = call {callee}({arguments})"),
        ty,
        result,
        rng,
    );
}

/// `operation` makes `%open`, and `%r` is the same but for what is left open: the bits of a NaN, or if `of_zero`, a zero's sign.
fn agree_but_for_the_sign(
    declaration: &str,
    operation: &str,
    from: (&str, u32),
    to: (&str, u32),
    of_zero: bool,
    rng: &mut Rng,
) {
    let (ty, test) = (to.0, if of_zero { "ueq" } else { "uno" });
    let operation = format!(
        "%open = {operation}\n%is_open = fcmp {test} {ty} %open, 0.0\n%is_nan = fcmp uno {ty} %open, 0.0
         %plain = select i1 %is_nan, {ty} 0x7FF8000000000000, {ty} 0.0\n%r = select i1 %is_open, {ty} %plain, {ty} %open"
    );
    agree(declaration, &operation, from, to, rng);
}

#[test]
fn floats() {
    let (rng, float, double) = (&mut Rng::with_seed(3), ("float", 32), ("double", 64));
    for operator in ["fadd", "fsub", "fmul", "fdiv"] {
        agree_but_for_the_sign("", &format!("{operator} float %a, %b"), float, float, false, rng);
    }
    agree("", "%r = fneg float %a", float, float, rng);
    for predicate in "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true".split(' ') {
        agree("", &format!("%r = fcmp {predicate} float %a, %b"), float, ("i1", 1), rng);
    }
    for (cast, from, to) in [
        ("fptosi", float, ("i8", 8)),
        ("fptoui", float, ("i8", 8)),
        ("sitofp", ("i70", 70), float),
        ("uitofp", ("i1", 1), float),
    ] {
        agree("", &format!("%r = {cast} {} %a to {}", from.0, to.0), from, to, rng);
    }
    agree_but_for_the_sign("", "fpext float %a to double", float, double, false, rng);
    agree_but_for_the_sign("", "fptrunc double %a to float", double, float, false, rng);
    intrinsic("fabs", "T %a", float, float, rng);
    intrinsic("copysign", "T %a, T %b", float, float, rng);
    let roundings = "floor ceil trunc round roundeven".split(' ').map(|name| (name, 1));
    for (name, count) in roundings.chain([("minnum", 2), ("maxnum", 2), ("fmuladd", 3)]) {
        let call = format!("float @llvm.{name}.t({})", ["float %a", "float %b", "float %c"][..count].join(", "));
        agree_but_for_the_sign(&format!("declare {call}"), &format!("call {call}"), float, float, count == 2, rng);
    }
    ["fptosi.sat", "fptoui.sat"].into_iter().for_each(|name| intrinsic(name, "T %a", float, ("i8", 8), rng));
    (0..10).for_each(|class| intrinsic("is.fpclass", &format!("T %a, i32 {}", 1 << class), float, ("i1", 1), rng));
}

#[test]
fn floats_of_sixteen_bits() {
    let (rng, float) = (&mut Rng::with_seed(5), ("float", 32));
    for ty @ (name, _) in [("half", 16), ("bfloat", 16)] {
        for operator in ["fadd", "fmul", "frem"] {
            agree_but_for_the_sign("", &format!("{operator} {name} %a, %b"), ty, ty, false, rng);
        }
        agree("", &format!("%r = fcmp olt {name} %a, %b"), ty, ("i1", 1), rng);
        agree("", &format!("%r = fptosi {name} %a to i8"), ty, ("i8", 8), rng);
        agree("", &format!("%r = sitofp i13 %a to {name}"), ("i13", 13), ty, rng);
        agree_but_for_the_sign("", &format!("fptrunc float %a to {name}"), float, ty, false, rng);
        agree_but_for_the_sign("", &format!("fpext {name} %a to float"), ty, float, false, rng);
        intrinsic("is.fpclass", "T %a, i32 409", ty, ("i1", 1), rng);
    }
    let (half, fused) = (("half", 16), "call half @llvm.fma.f16(half %a, half %b, half %c)");
    agree_but_for_the_sign("", fused, half, half, false, rng);
}

#[test]
fn the_flags_of_getelementptr() {
    let rng = &mut Rng::with_seed(6);
    for flags in ["nusw", "nuw", "nusw nuw", "inbounds", "inbounds nuw"] {
        for ty in [("i8", 8), ("i64", 64), ("i70", 70)] {
            let operation = format!(
                "%object = alloca [8 x i16]\n%middle = getelementptr i8, ptr %object, i64 6
                 %moved = getelementptr {flags} [1 x i16], ptr %middle, {0} %a, {0} %b\n%r = icmp eq ptr %moved, %middle",
                ty.0
            );
            agree("", &operation, ty, ("i1", 1), rng);
        }
    }
}

#[test]
fn vectors_in_either_byte_order() {
    let (rng, vector) = (&mut Rng::with_seed(4), ("<3 x i5>", 15));
    let index = "%whole = bitcast <3 x i5> %b to i15\n%i = trunc i15 %whole to i2\n";
    for layout in ["target datalayout = \"e\"", "target datalayout = \"E\""] {
        agree(layout, &format!("{index}%r = extractelement <3 x i5> %a, i2 %i"), vector, ("i5", 5), rng);
        agree(layout, &format!("{index}%r = insertelement <3 x i5> %a, i5 9, i2 %i"), vector, vector, rng);
        agree(
            layout,
            "%r = shufflevector <3 x i5> %a, <3 x i5> %b, <2 x i32> <i32 4, i32 0>",
            vector,
            ("<2 x i5>", 10),
            rng,
        );
        agree(layout, "%r = bitcast <3 x i5> %a to <5 x i3>", vector, ("<5 x i3>", 15), rng);
        agree(
            layout,
            "%m = icmp slt <3 x i5> %a, %b\n%r = select <3 x i1> %m, <3 x i5> %a, <3 x i5> %c",
            vector,
            vector,
            rng,
        );
        agree(layout, "%p = alloca i16\nstore <3 x i5> %a, ptr %p\n%r = load i8, ptr %p", vector, ("i8", 8), rng);
        agree(layout, "%p = alloca i16\nstore i16 %a, ptr %p\n%r = load <3 x i5>, ptr %p", ("i16", 16), vector, rng);
    }
}
