//! What particular clicks mark, and the reason that is given where they mark nothing.

use crate::stages::{IR, Stages, bound, formula};
use unspool_core::view::*;

const PROGRAM: &str = "#include <assert.h>
#define MAX(a, b) ((a) > (b) ? (a) : (b))
int nondet_int(void);
int total;
void add(int *sum, int n) { *sum ^= n; }
int unused(int q) { return q * 2; }
int main(void) {
  int a = nondet_int(), b = nondet_int(), c = nondet_int(), z;
  int s = a + b;
  int nothing = b - b;
  if (a > b)
    z = a;
  else
    z = b;
  add(&total, z);
  for (int i = 0; i < 2; i++)
    c = MAX(c, a | 5);
  assert((a ^ (b ^ 9)) != (c & 7) + nothing);
  assert(total != 3 || ((a * b) & 0) == 0);
  for (int turns = nondet_int(); turns >> 1;) {}
  return 0;
}
";

fn fate(stages: &mut Stages, before: &str, token: &str, shown: &Shown) -> Option<Fate> {
    stages.account(&stages.click(before, token), shown).fate
}

fn marked(stages: &mut Stages, before: &str, token: &str, shown: &Shown) -> Vec<String> {
    stages.marked(&stages.click(before, token), shown)
}

#[test]
fn each_operator_and_name_in_a_macro_has_its_own_instructions() {
    let stages = &mut Stages::of_c(PROGRAM);
    for (before, token, instructions) in [
        ("assert((a ", "^", &["xor i32 %"][..]),
        ("(b ", "^", &[", 9"]),
        ("9)) ", "!=", &["icmp ne"]),
        ("!= (", "c", &["ptr %c"]),
        ("MAX(c, a ", "|", &["or i32", "or i32"]),
    ] {
        let found = marked(stages, before, token, &IR);
        assert_eq!(found.len(), instructions.len(), "{token}: {found:?}");
        assert!(found.iter().zip(instructions).all(|(line, part)| line.contains(part)), "{token}: {found:?}");
    }
    assert!(!marked(stages, "assert((a ", "^", &IR)[0].ends_with(", 9"));
}

#[test]
fn a_read_an_assigned_name_and_a_call_mark_their_values() {
    let stages = &mut Stages::of_c(PROGRAM);
    for form in [Form::Encoded, Form::Rewritten] {
        assert_eq!(marked(stages, "if (a > ", "b", &formula(form)), ["b#0 : int, 32 bits"]);
        assert_eq!(marked(stages, "c = ", "nondet_int", &formula(form)), ["c#0 : int, 32 bits"]);
        assert_eq!(marked(stages, "else\n    ", "z", &formula(form)), ["b#0 : int, 32 bits"]);
    }
    assert_eq!(marked(stages, "if (a > ", "b", &Shown::Sat), ["b#0 : an input"]);
    assert!(marked(stages, "add(&", "total", &formula(Form::Encoded)).contains(&"&total".into()));

    let fibonacci = include_str!("../../static/examples/fibonacci.c");
    let stages = &mut Stages::new("c", fibonacci, "-O0", bound(2), true);
    assert!(
        matches!(&marked(stages, "assert(", "fib", &formula(Form::Encoded))[..], [it] if it.starts_with("fib.result#"))
    );
    for shown in [formula(Form::Encoded), formula(Form::Rewritten), Shown::Sat] {
        assert!(matches!(&marked(stages, "fib(n) ", "!=", &shown)[..], [it] if it.contains("= 2")), "{shown:?}");
    }
}

#[test]
fn a_merge_belongs_to_the_branch_that_parted_the_paths() {
    let stages = &mut Stages::of_c(PROGRAM);
    let is_merge = |row: &String| row.starts_with("z#") && row.ends_with("? a#0 : b#0");
    assert!(marked(stages, "b;\n  ", "if", &formula(Form::Encoded)).iter().any(is_merge));
    assert!(!marked(stages, "z = b;\n  ", "add", &formula(Form::Encoded)).iter().any(is_merge));
    assert!(!marked(stages, "if (", "a", &formula(Form::Encoded)).iter().any(is_merge));
    assert!(stages.listing(Form::Encoded, Syntax::C).contains("? a#0 : b#0  // line 11\n"));

    let source = "void assert(_Bool); void f(int a, int b) { int z = b; if (a > 0 && b > 0) z = a; assert(z != 7); }";
    assert!(marked(&mut Stages::of_c(source), "b; ", "if", &formula(Form::Encoded)).iter().any(is_merge));
}

#[test]
fn a_condition_is_found_where_the_formula_has_only_its_opposite() {
    let source = "void assert(_Bool); void f(int n) { int i = 0; while (i < n) i++; assert(n != 1); }";
    let stages = &mut Stages::of_c(source);
    assert!(marked(stages, "(i ", "<", &Shown::Sat).contains(&"n#0 <= 1".into()));
    assert_eq!(fate(stages, "(i ", "<", &Shown::Sat), None);
}

#[test]
fn what_is_not_marked_says_why() {
    let stages = &mut Stages::of_c(PROGRAM);
    let (encoded, rewritten) = (formula(Form::Encoded), formula(Form::Rewritten));
    let zero = Fate::Folded { rules: vec!["sub-self".into()], value: Some("0".into()) };
    for (before, token, shown, expected) in [
        ("#define ", "MAX", &IR, Fate::NoCode),
        ("int ", "nondet_int", &encoded, Fate::Declaration),
        ("return q ", "*", &encoded, Fate::NeverReached),
        ("int ", "s =", &encoded, Fate::Unneeded),
        ("b;\n  ", "add", &rewritten, Fate::Inlined("add".into())),
        ("nothing = b ", "-", &rewritten, zero),
        ("((a ", "*", &rewritten, Fate::RewrittenAway("and-zero".into())),
        ("{}\n  ", "return", &rewritten, Fate::Constant { rules: Vec::new(), value: Some("0".into()) }),
        ("turns ", ">>", &Shown::Sat, Fate::OnlyLimits),
    ] {
        assert_eq!(fate(stages, before, token, shown), Some(expected), "{before}{token}");
    }
    assert!(matches!(fate(stages, "; i ", "<", &encoded), Some(Fate::Constant { value: None, .. })));
    assert!(matches!(fate(stages, "{ *", "sum", &rewritten), Some(Fate::Resolved(_))));
    assert_eq!(fate(stages, "(c ", "&", &encoded), None);

    let searched = Shown::Formula(FormulaQuery { search: "bits".into(), ..FormulaQuery::default() });
    assert_eq!(fate(stages, "(c ", "&", &searched), Some(Fate::Hidden));
}

#[test]
fn the_rule_that_is_named_is_the_one_without_which_the_term_stays() {
    let source = "void assert(_Bool); void f(unsigned a, unsigned b, unsigned c) { assert((((a * b) & 0) | c) != 5); }";
    let stages = &mut Stages::of_c(source);
    let Some(Fate::RewrittenAway(rule)) = fate(stages, "(a ", "*", &Shown::Sat) else { panic!("it is gone") };
    assert_eq!(rule, "and-zero");

    let mut options = bound(1);
    options.rules = "none".parse().unwrap();
    let stages = &mut Stages::new("c", source, "-O0", options, true);
    assert_eq!(marked(stages, "(a ", "*", &formula(Form::Rewritten)).len(), 1);
}

#[test]
fn a_sum_that_no_check_needs_still_offers_its_adder() {
    let stages = &mut Stages::of_c(PROGRAM);
    let selection = Some(stages.click("s = a ", "+"));
    let found = stages.ask(FindCircuit { term: None, selection: selection.clone() });
    let offers: Vec<_> = found.offers.iter().map(|offer| (&*offer.text, offer.is_listed)).collect();
    assert_eq!(offers[..2], [("a#0 + b#0", false), ("saddo(a#0, b#0)", true)]);
    let title = |stages: &mut Stages, term: Option<u32>| {
        stages.ask(CircuitOf { term: term.unwrap(), width: Some(3) }).unwrap().title
    };
    assert_eq!(title(stages, found.term), "a#0 + b#0, on 3 bits");
    let check = stages.ask(FindCircuit { term: Some(found.offers[1].term), selection });
    assert_eq!(title(stages, check.term), "saddo(a#0, b#0), on 3 bits");

    let elsewhere = Some(stages.click("return q ", "*"));
    assert_eq!(stages.ask(FindCircuit { term: check.term, selection: elsewhere }).term, None);
}

#[test]
fn a_formula_that_is_left_unsolved_has_its_clauses_counted() {
    let source = "void assert(_Bool); void f(unsigned a, unsigned b) { assert(a * b != 12345); }";
    let mut unsolved = Stages::new("c", source, "-O0", bound(1), false);
    let listed: usize = unsolved.ask(CostRows { rows: 0..100 }).rows.iter().map(|row| row.clauses).sum();
    // One more clause asks the question.
    assert_eq!(unsolved.summary.report.stats.clauses, listed + 1);
    assert_eq!(unsolved.summary.report.stats.clauses, Stages::of_c(source).summary.report.stats.clauses);
}
