//! SMT-LIB beyond one question about flat arrays: their equality, functions, quantifiers, and the assertion stack.

use crate::formulas::{SAT, UNSAT, solve, with_arrays};
use unspool_core::{Report, Verdict};

fn assert_each(declarations: &str, claims: &[(&str, Verdict)]) {
    for (claim, expected) in claims {
        let report = with_arrays(&format!("{declarations} (assert {claim})"));
        assert_eq!(report.verdict, *expected, "{claim}: {}", report.summary);
    }
}

fn answers(report: &Report) -> String {
    Vec::from_iter(report.queries.iter().map(|query| query.answer())).join(" ")
}

#[test]
fn arrays_are_equal_if_all_their_cells_are() {
    assert_each(
        "",
        &[
            ("(distinct a b)", SAT),
            ("(distinct (store a p (select a p)) a)", UNSAT),
            ("(and (= (store a p q) b) (distinct (select b p) q))", UNSAT),
            ("(= a (store a p q))", SAT),
            ("(and (= a (store b p q)) (= b (store a s o)) (distinct p s) (distinct (select a s) o))", UNSAT),
            ("(and (= (store a p q) (store b p q)) (= (select a p) (select b p)) (distinct a b))", UNSAT),
            ("(xor (= a b) (= (store a p (select b p)) b))", SAT),
            ("(and (distinct p s) (distinct (store (store a p q) s o) (store (store a s o) p q)))", UNSAT),
            ("(= (store a p q) (store ((as const A) #x07) s o))", SAT),
            ("(= (store ((as const A) #x01) p q) (store ((as const A) #x02) s o))", UNSAT),
            ("(distinct (set a p q #x01) (store a p q))", UNSAT),
            ("(and (= (copy a #xf0 a #x08 #x20) (set b #xff q #x03)) (distinct q #x00))", SAT),
        ],
    );
}

#[test]
fn a_small_index_can_run_out_of_values() {
    let declarations = "(define-sort Of (X) (Array Bool X)) (define-sort S () (Of Bool))
        (declare-const i Bool) (declare-const j Bool) (declare-const v S) (declare-const w S) (declare-const x S)";
    assert_each(
        declarations,
        &[
            ("(= (store (store ((as const S) false) i true) j true) ((as const S) true))", SAT),
            ("(= (store ((as const S) false) i true) ((as const S) true))", UNSAT),
            ("(distinct v w x ((as const S) true))", SAT),
            ("(distinct v w x ((as const S) true) ((as const S) false))", UNSAT),
        ],
    );
}

#[test]
fn arrays_may_hold_arrays_and_have_wide_indices() {
    let declarations = "(define-sort M () (Array B A)) (declare-const m M) (declare-const n M)
        (define-sort W () (_ BitVec 256)) (declare-const w (Array W B)) (declare-const i W) (declare-const j W)";
    assert_each(
        declarations,
        &[
            ("(distinct (select (select (store m p (store (select m p) q s)) p) q) s)", UNSAT),
            ("(and (= (select m p) a) (= (select m q) b) (distinct (select a s) (select b s)))", SAT),
            ("(and (= (select m p) a) (= (select m q) b) (distinct a b) (= p q))", UNSAT),
            ("(and (= (store m p a) (store ((as const M) b) q a)) (distinct (select b s) #x00) (distinct m n))", SAT),
            ("(distinct (select w i) (select w j))", SAT),
            ("(and (distinct (select w i) (select w j)) (= (bvnot i) (bvnot j)))", UNSAT),
        ],
    );
}

#[test]
fn a_function_gives_equal_results_for_equal_arguments() {
    let declarations = "(declare-fun f (B) B) (declare-fun hash (A B) B) (declare-fun row (B) A)
        (declare-sort U 0) (declare-fun g (U U U) U) (declare-const u U) (declare-const v U)";
    assert_each(
        declarations,
        &[
            ("(distinct (f (bvadd p p)) (f (bvshl p #x01)))", UNSAT),
            ("(and (= (f (f p)) p) (distinct (f p) p))", SAT),
            ("(distinct (hash a p) (hash (store a q (select a q)) p))", UNSAT),
            ("(distinct (hash a p) (hash (store a q s) p) (hash (row p) p))", SAT),
            ("(and (= (row p) (store (row q) s o)) (= p q) (distinct (select (row q) s) o))", UNSAT),
            ("(and (= u v) (distinct (g u v u) (g v u v)))", UNSAT),
            ("(distinct u v (g u v u) (g v u v))", SAT),
        ],
    );
}

#[test]
fn a_model_defines_functions_and_the_arrays_that_equations_name() {
    let report = solve(
        "(declare-fun f (Bool (_ BitVec 4)) Bool) (declare-const m (Array Bool Bool))
         (assert (and (f true #x3) (not (f false #x3)) (= m ((as const (Array Bool Bool)) true))))",
    );
    let [f, m] = &report.model.unwrap()[..] else { panic!() };
    assert_eq!(m, "(define-fun m () (Array Bool Bool) ((as const (Array Bool Bool)) true))");
    assert_eq!(solve(&format!("{f} (assert (and (f true #x3) (not (f false #x3))))")).verdict, SAT, "{f}");
}

#[test]
fn a_quantifier_has_a_witness_or_is_spelt_out() {
    let declarations = "(define-sort W () (_ BitVec 32)) (declare-const y W)
        (define-fun even ((n W)) Bool (exists ((half W)) (= n (bvadd half half))))
        (define-fun both ((it Bool)) Bool (forall ((x Bool)) (or x it)))";
    assert_each(
        declarations,
        &[
            ("(not (forall ((x W)) (= (bvadd x x) (bvshl x #x00000001))))", UNSAT),
            ("(=> (forall ((x W) (m A)) (= x y)) false)", SAT),
            ("(and (even #x00000002) (even #x00000004))", SAT),
            ("(even #x00000003)", UNSAT),
            ("(forall ((x (_ BitVec 3))) (exists ((z (_ BitVec 3))) (= (bvadd x z) #b001)))", SAT),
            ("(forall ((x (_ BitVec 3))) (exists ((z (_ BitVec 3))) (= (bvmul x z) #b001)))", UNSAT),
            ("(both (both false))", UNSAT),
            ("(and (forall ((x W)) (bvule y x)) (distinct y y))", UNSAT),
            ("(not (even #x00000002))", Verdict::Unknown),
            ("(= (even #x00000002) false)", Verdict::Unknown),
        ],
    );
}

#[test]
fn each_query_is_about_the_stack_as_it_stands() {
    let scripts = [
        ("(push) (assert false) (check-sat) (pop) (push) (assert false) (check-sat) (pop)", "unsat unsat", UNSAT),
        (
            "(push 2) (assert false) (check-sat) (pop) (check-sat) (assert false) (pop) (check-sat)",
            "unsat sat sat",
            SAT,
        ),
        ("(check-sat) (assert false) (check-sat)", "sat unsat", SAT),
        ("(declare-const x Bool) (check-sat-assuming (x (not x))) (check-sat-assuming (x))", "unsat sat", SAT),
        (
            "(push) (declare-const n Int) (assert (> n 0)) (check-sat) (pop) (assert false) (check-sat)",
            "unknown unsat",
            Verdict::Unknown,
        ),
        (
            "(declare-const x Bool) (assert false) (check-sat) (reset) (declare-const x Bool) (check-sat)",
            "unsat sat",
            SAT,
        ),
        ("(declare-const x Bool) (push) (assert x) (reset-assertions) (assert (not x)) (check-sat)", "sat", SAT),
        (
            "(set-option :global-declarations true) (push) (declare-const x Bool) (assert x) (pop) (assert (not x))",
            "sat",
            SAT,
        ),
    ];
    for (script, each, verdict) in scripts {
        let report = solve(script);
        assert_eq!((&*answers(&report), report.verdict), (each, verdict), "{script}");
    }
}

#[test]
fn bounds_on_an_index_end_with_their_level() {
    let differs = "(assert (distinct (select (store a p q) #x80) (select a #x80))) (check-sat)";
    let report = with_arrays(&format!("(push) (assert (bvult p #x10)) {differs} (pop)\n{differs}"));
    assert_eq!(answers(&report), "unsat sat");
    assert!(report.summary.contains("p = #x80") && report.summary.ends_with("the query at line 4, one of 2."));
}

#[test]
fn get_value_evaluates_any_term_in_the_last_model() {
    let report = with_arrays(
        "(assert (= p #x03)) (assert (= b (store ((as const A) p) p #x00))) (check-sat)
         (define-fun twice () B (bvadd p p)) (get-value (twice (select b #x04) (= b (store b p p)))) (get-value (r))",
    );
    let printed = "((twice #x06)\n ((select b #x04) #x03)\n ((= b (store b p p)) false))\n\
                   (error \"line 4, column 114: `r` is not declared\")\n";
    assert_eq!(report.queries[0].responses(), printed);
}
