//! What the searches find for rules that a class would write, and that a rule and its pair say the same.

use super::*;
use crate::ilr::Op;
use crate::rules::{Catalogue, EFFORT, Proof};

fn proof_of(body: &str) -> Proof {
    let rules = Catalogue::read(&format!("rule tested: {body}")).unwrap();
    rules.proofs(None, EFFORT, &()).next().unwrap().1.unwrap()
}

#[test]
fn a_wrong_rule_gets_the_condition_that_its_author_forgot() {
    for (rule, repaired) in [
        ("and(x, 255) => x", &["and(x, 255) => x if ule(x, 255)", "and(x:w, 255) => x if w <= 8"][..]),
        ("add(x:8, y) => or(x, y)", &["add(x:8, y) => or(x, y) if eq(and(x, y), 0)"]),
        ("slt(x, add(x, 1)) // wraps\n => true if varies(x)", &["slt(x, add(x, 1)) => true if varies(x), ne(x, smax)"]),
        ("sdiv(mul(x:5, y), y) => x", &["sdiv(mul(x:5, y), y) => x if not(smulo(x, y)), ne(y, 0)"]),
        ("add(x, 1) => x", &[]),
    ] {
        let offers = repair(rule, &());
        assert_eq!(Vec::from_iter(offers.iter().map(|offer| &offer.text)), repaired);
        for offer in offers {
            assert_eq!(offer.body.contains("// wraps"), rule.contains("// wraps"));
            assert_eq!(proof_of(&offer.body), offer.proof);
            assert!(offer.proof.refuted.is_empty() && !offer.proof.proved.is_empty());
        }
    }
}

#[test]
fn numbers_give_way_to_any_constants_and_widths() {
    for (rule, general) in [
        ("xor(or(x:8, 12), 12) => and(x, 243)", Some("xor(or(x:w, #c), #c) => and(x, not(#c))")),
        ("ult(and(x:8, 7), 8) => true", Some("ult(and(x:w, #c), #d) => true if ult(#c, #d)")),
        ("lshr(x:32, 31) => zext<32>(slt(x, 0))", Some("lshr(x:w, w - 1) => zext<w>(slt(x, 0))")),
        ("add(x, 0) => x", None),
    ] {
        assert_eq!(generalise(rule, &()).map(|offer| offer.text).as_deref(), general);
    }
}

#[test]
fn a_search_that_is_stopped_offers_nothing() {
    for polls in [0, 3, 30] {
        assert_eq!(repair("add(x, y) => or(x, y)", &Allowance::new(&(), polls)), []);
        assert_eq!(generalise("eq(add(x, 3), 10) => eq(x, 7)", &Allowance::new(&(), polls)), None);
    }
}

#[test]
fn each_operator_is_total_in_ir_and_has_the_same_value() {
    let binary = Op::all_that(|op| op.is_on_one_width() && op.arity() == 2).map(|op| format!("{}(x:w, y)", op.name()));
    let others = ["not(x)", "concat(x:1, y)", "extract<1, 2>(x)", "sext<9>(x)", "select(eq(x, y), smin, x)"];
    for (term, width) in binary.flat_map(|it| [(it.clone(), 1), (it, 3)]).chain(others.map(|it| (it.into(), 9))) {
        let pair = as_pair(&format!("{term} => {term}"), &[width], &()).unwrap();
        let rule = of_pair(&pair, &()).unwrap().unwrap();
        let (left, right) = rule.split_once(" => ").unwrap();
        assert!(!right.contains(" if "), "{pair}");
        assert_eq!(proof_of(&format!("{left} => {term}")).summary(), format!("proved at width {width}"), "{pair}");
    }
}

#[test]
fn a_condition_is_assumed_and_spares_the_guards() {
    let pair = as_pair("udiv(x, #c) => lshr(x, log2(#c)) if eq(shl(1, log2(#c)), #c)", &[], &()).unwrap();
    assert!(pair.contains("define i32 @src(i32 noundef %x, i32 noundef %const.c)"), "{pair}");
    assert!(pair.contains("call void @llvm.assume(") && !pair.contains("select"), "{pair}");
    assert!(as_pair("not(x:w) => x if w < 4", &[8], &()).is_err());
}

fn rule_of(source: &str, target: &str) -> Result<String, String> {
    let function = |name, body: &str| {
        format!("define i8 @{name}(i8 %x, i8 %0, i1 %c) {{\n{}\nret i8 %r\n}}\n", body.replace("; ", "\n"))
    };
    let text = function("src", source) + &function("tgt", target);
    of_pair(&text, &()).map(|rule| rule.unwrap().replace("\n ", "")).map_err(|error| error.message)
}

#[test]
fn flags_of_the_source_become_conditions() {
    for (source, target, rule, holds) in [
        (
            "%a = mul nsw i8 %x, 6; %r = sdiv i8 %a, 3",
            "%r = shl nsw i8 %x, 1",
            "sdiv(mul(x:8, 6), 3) => shl(x, 1) if not(smulo(x, 6))",
            true,
        ),
        ("%a = mul i8 %x, 6; %r = sdiv i8 %a, 3", "%r = shl i8 %x, 1", "sdiv(mul(x:8, 6), 3) => shl(x, 1)", false),
        ("%r = udiv i8 %0, %0", "%r = add i8 1, 0", "udiv(x1:8, x1) => add(1:8, 0:8) if ne(x1, 0)", true),
        (
            "%r = or disjoint i8 %x, %0",
            "%r = add nuw i8 %x, %0",
            "or(x:8, x1:8) => add(x, x1) if eq(and(x, x1), 0)",
            true,
        ),
        (
            "%a = add nuw i8 %x, 1; %r = select i1 %c, i8 %a, i8 %x",
            "%z = zext i1 %c to i8; %r = add nuw i8 %x, %z",
            "select(c:1, add(x:8, 1), x) => add(x, zext<8>(c)) if or(not(c), not(uaddo(x, 1)))",
            true,
        ),
    ] {
        assert_eq!(rule_of(source, target).as_deref(), Ok(rule));
        assert_eq!(proof_of(rule).proved == [8], holds);
    }
}

#[test]
fn what_no_rule_can_say_is_refused_with_its_cause() {
    for (source, target, cause) in [
        ("%r = add i8 %x, %x", "%r = shl nsw i8 %x, 1", "this `nsw` can make `@tgt` give poison"),
        ("%r = add i8 %x, %0", "%q = udiv i8 1, %0; %r = add i8 %0, %x", "can make `@tgt` be undefined"),
        ("%r = select i1 %c, i8 %x, i8 0", "%m = sext i1 %c to i8; %r = and i8 %m, %x", "a parameter that is poison"),
        ("%r = freeze i8 %x", "%r = add i8 %x, 0", "`freeze`"),
        ("%r = add i8 %x, undef", "%r = add i8 %x, 0", "`undef`"),
        ("br label %b; b:; %r = add i8 %x, 0", "%r = add i8 %x, 0", "no branches"),
        ("%p = alloca i8; %r = load i8, ptr %p", "%r = add i8 %x, 0", "only arithmetic"),
        ("call void @llvm.assume(i1 %c); %r = add i8 %x, 0", "%r = add i8 %x, 0", "does not use `c`"),
    ] {
        let refusal = rule_of(source, target).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}
