//! What each declaration promises: that the rule fires, and that it is sound.

use super::*;
use crate::ilr::{Notation, Op, Sort, TermId, Terms, evaluate, print};
use crate::rewrite::language::{Bindings, parse_rules};
use crate::rewrite::{Rewriter, RuleId};

fn proof_of(text: &str, effort: u64) -> Proof {
    prove_declared(&parse_rules(text, "own").unwrap()[0].rule, None, effort, &())
}

fn declared(rules: &RuleSet) -> impl Iterator<Item = (RuleId, &Rule)> {
    rules.ids().filter_map(|id| match rules.definition(id) {
        Definition::Declared(declaration) => Some((id, &declaration.rule)),
        _ => None,
    })
}

/// The left side with these bits dealt out to its variables. What is no `#` constant is a term with that one value in
/// its range, so that conditions can be known.
fn left_side(terms: &mut Terms, rule: &Rule, widths: Widths, mut bits: u64) -> TermId {
    let mut bindings = Bindings::new(widths);
    for (term, variable) in bindings.terms.iter_mut().zip(&rule.variables) {
        *term = terms.number(widths.of(variable.width), bits);
        bits >>= widths.of(variable.width);
        if !variable.name.starts_with('#') {
            let choice = terms.variable(Sort::BOOL, &variable.name);
            *term = terms.make(Op::Select, &[choice, *term, *term]);
        }
    }
    bindings.build_as_written(terms, &rule.left)
}

/// Runs the matcher, its judging of conditions and the builder, none of which a proof looks at.
#[test]
fn every_declared_rule_fires_and_keeps_the_value_for_all_small_operands() {
    let all = RuleSet::new([]);
    for (id, rule) in declared(&all) {
        let (mut alone, mut terms, mut firings) = (RuleSet::new([]), Terms::default(), 0);
        alone.switch(all.name(id)).unwrap();
        for widths in (1..=4).flat_map(|width| instances(rule, width).unwrap()) {
            let bits: u32 = rule.variables.iter().map(|variable| widths.of(variable.width)).sum();
            for values in (0..1 << bits).filter(|_| bits <= 9) {
                let left = left_side(&mut terms, rule, widths, values);
                let Some((_, right)) = alone.apply(&mut terms, left, &()) else { continue };
                let value = |side| evaluate(&terms, side, |_| crate::ilr::Word::from_bool(false));
                assert_eq!(value(left), value(right), "{} at {widths:?} with {values:b}", all.name(id));
                firings += 1;
            }
        }
        assert!(firings > 0, "{} never fires", all.name(id));
    }
}

#[test]
fn every_declared_rule_holds_for_all_values_at_small_widths() {
    let all = RuleSet::new([]);
    for (id, rule) in declared(&all) {
        for widths in (1..=3).flat_map(|width| instances(rule, width).unwrap()) {
            assert_eq!(Claim::of_rule(rule, widths).try_all_values(&()), Some(None), "{}", all.name(id));
        }
    }
}

#[test]
fn no_rule_is_refuted_at_8_or_32_bits_and_most_are_proved() {
    let all = RuleSet::new([]);
    let mut unfinished = Vec::new();
    for id in all.ids() {
        let Some(proof) = prove(all.definition(id), Some(&[3, 8, 32]), 1500, &()) else { continue };
        let holds = proof.refuted.is_empty() && !proof.proved.is_empty();
        assert!(holds, "{}: {proof:?}", all.name(id));
        unfinished.extend(proof.unfinished.first().map(|_| all.name(id)));
    }
    assert!(unfinished.len() * 5 < all.count(), "{unfinished:?}");
}

#[test]
fn coded_rules_rewrite_each_of_their_examples() {
    let all = RuleSet::new([]);
    for id in all.ids() {
        let Definition::Coded(coded) = all.definition(id) else { continue };
        for text in coded.examples {
            let example = parse_term(text, None).unwrap();
            let fires = |widths| Claim::of_example(coded, &example, widths).is_some();
            assert!(instances(&example, 8).unwrap().into_iter().any(fires), "{}: {text}", coded.name);
        }
    }
}

#[test]
fn the_misprinted_rules_of_the_thesis_are_refuted() {
    let refute = |text| {
        let Counterexample { variables, left, right, .. } = proof_of(text, EFFORT).counterexample.unwrap();
        let number = |Assignment { value, .. }: &Assignment| match value.as_str() {
            "true" | "false" => u32::from(value == "true"),
            _ => value.split(' ').next().unwrap().parse().unwrap(),
        };
        assert_ne!(left.value, right.value);
        (
            variables.iter().map(|variable| (number(variable), variable.width)).collect::<Vec<_>>(),
            [&left, &right].map(number),
        )
    };
    let (values, sides) = refute("rule a8h: and(or(a:1, b), or(a, not(b))) => b");
    assert_eq!(sides, [values[0].0, values[1].0]);
    let (values, sides) = refute("rule a17k: uaddo(sext<w>(x:u), sext(y:v)) => false if u < w, v < w");
    let extended = |(value, width): (u32, u32)| u32::from(((value << (8 - width)) as i8 >> (8 - width)) as u8);
    assert!(sides == [1, 0] && extended(values[0]) + extended(values[1]) > 255);
    let (values, sides) = refute("rule a18a: and(1, x) => x");
    assert_eq!(sides, [values[0].0 & 1, values[0].0]);
    let (values, sides) = refute("rule a22f: shl(x, 0) => 0");
    assert_eq!(sides, [values[0].0, 0]);
}

#[test]
fn a_proof_states_its_widths() {
    for (text, summary) in [
        ("rule r: sub(x, x) => 0", "proved at widths 1-8, 32, 64"),
        ("rule r: and(x, 1) => x", "refuted at widths 2-8, 32, 64; proved at 1"),
        ("rule r: and(x, 255) => x", "refuted at widths 9, 32, 64; proved at 1-8"),
        ("rule r: concat(x:8, 0:16) => shl(zext(x), 16)", "proved at width 24"),
        ("rule r: not(x:w) => x if w > 100", "refuted at widths 101, 102"),
        ("rule r: urem(mul(x, x), x) => 0 if not(umulo(x, x))", "proved at widths 1-8, 32; not finished at 64"),
    ] {
        assert_eq!(proof_of(text, 2500).summary(), summary, "{text}");
    }
}

#[test]
fn a_rule_is_tried_at_the_widths_that_its_numbers_point_to() {
    for (text, wrong_at) in [
        ("and(x:w, 255) => x if w <= 16", 9),
        ("and(x:w, 0xffffffffff) => x if w < 64", 41),
        ("or(x:w, -4096) => or(x, 0) if w < 32", 13),
        ("lshr(x:w, 12) => 0 if w >= 4, w < 32", 13),
        ("lshr(x:w, 200) => 0 if w >= 8", 201),
        ("lshr(x:w, #c) => 0 if eq(#c, 20), w > 5, w < 32", 21),
        ("not(x:w) => x if w > 8, w < 32", 9),
        ("not(x:w) => x if w + w == 40", 20),
        ("not(x:w) => x if w + 5 > 20, w + 7 < 30", 16),
        ("not(x:w) => x if eq(w, 300:16)", 300),
        ("zext<w>(x:u) => sext(x) if u > 10, u < 14", 32),
        ("zext<w>(x:u) => sext(x) if u + 20 == w", 21),
        ("extract<l, 1>(x) => 0 if l > 40, l < 50", 64),
        ("concat(x:u, y:v) => 0 if u >= 40, v >= 50", 90),
        ("concat(x:12, y) => zext(y)", 32),
    ] {
        let proof = proof_of(&format!("rule r: {text}"), EFFORT);
        assert!(proof.refuted.contains(&wrong_at), "{text}: {proof:?}");
    }
}

#[test]
fn nothing_is_proved_where_the_conditions_cannot_hold() {
    let never = "never applies in the cases tried, at widths 1-8, 32, 64";
    for (text, summary) in [
        ("add(x, #c) => x if ult(#c, 0)", never),
        ("add(x, y) => x if ult(x, y), ult(y, x)", never),
        ("not(x:w) => x if w < 3, w > 5", never),
        ("eq(x, #c) => false if ult(x, #c), ult(0, x)", "proved at widths 2-8, 32, 64"),
    ] {
        assert_eq!(proof_of(&format!("rule r: {text}"), EFFORT).summary(), summary, "{text}");
    }
}

#[test]
fn a_proof_says_when_only_some_narrower_widths_were_tried() {
    let summary = proof_of("rule r: trunc<u>(zext(x:u)) => x", EFFORT).summary();
    assert_eq!(summary, "proved at widths 1-8, 32, 64; above 8, for some of the narrower widths and bit positions");
}

fn normalise(own_rules: &str, forced: &[&str], term: &str) -> Result<(String, Vec<String>), String> {
    let force_rules = forced.iter().map(|&name| name.into()).collect();
    let options = Options { own_rules: own_rules.into(), force_rules, ..Options::default() };
    let mut rewriter = Rewriter::new(rule_set([], &options, &())?, (), false);
    let term = parse_term(term, Some(32)).unwrap().build_term(&mut rewriter.terms).unwrap();
    let normal = rewriter.normalise(term, &()).map_err(|interrupt| interrupt.to_string())?;
    Ok((print(&rewriter.terms, normal, Notation::Ilr, |_, _| None).text, rewriter.rules.refusals().collect()))
}

#[test]
fn an_own_rule_fires_only_where_it_is_proved() {
    let rule = "rule byte: or(x, 255) => -1";
    assert_eq!(normalise(rule, &[], "or(x:8, 255)"), Ok(("-1".into(), vec![])));
    let refusal = "Your rule `byte` was not applied at width 9: it is wrong there.";
    assert_eq!(normalise(rule, &[], "or(x:9, 255)"), Ok(("or(x, 255)".into(), vec![refusal.into()])));
    assert_eq!(normalise(rule, &["byte"], "or(x:9, 255)"), Ok(("-1".into(), vec![])));
    let hard = "rule hard: mul(x, add(y, z)) => add(mul(x, y), mul(x, z))";
    let rule = &parse_rules(hard, "own").unwrap()[0].rule;
    assert_eq!(judge(rule, instances(rule, 16).unwrap()[0], &()), Soundness::Unfinished);
}

#[test]
fn own_rules_that_cannot_be_used_say_why() {
    for (rules, forced, term, message) in [
        ("rule r: shl(x, 0) => 0", &[][..], "x", "your rule `r` is wrong: with x:8 = "),
        ("rule add-zero: add(x, 0) => x", &[], "x", "column 6: `add-zero` is the name of a built-in rule"),
        ("rule sums: add(x, 0) => x", &[], "x", "name of a group"),
        ("rule r: add(x, 0) => x\nrule r: sub(x, 0) => x", &[], "x", "line 2, column 6: there is already"),
        ("", &["add-zero"], "x", "`add-zero` cannot be forced"),
        ("rule swap: add(x, y) => add(y, x)", &[], "add(a, b)", "round in a loop under `swap`;"),
        ("rule back: ult(x, y) => ugt(y, x)", &[], "ult(a, b)", "round in a loop under `back`, `ugt-swap`;"),
        ("rule up: sub(x, y) => sub(xor(not(x), y), y)", &["up"], "sub(a, b)", "keeps growing under `up`"),
    ] {
        let error = normalise(rules, forced, term).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}
