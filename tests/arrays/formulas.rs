//! SMT-LIB as input.

use crate::{seeds, strategies};
use fastrand::Rng;
use std::process::Command;
use unspool_core::{Emit, Error, Options, Report, Verdict, check_formula, emit_formula};

pub const SAT: Verdict = Verdict::Unsafe;
pub const UNSAT: Verdict = Verdict::Safe;
const ARRAYS: &str = "(define-sort B () (_ BitVec 8)) (define-sort A () (Array B B))
(declare-const a A) (declare-const b A) (declare-const p B) (declare-const q B) (declare-const s B) (declare-const o B)\n";

pub fn solve(text: &str) -> Report {
    check_formula(text, &Options::default(), &()).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

pub fn with_arrays(text: &str) -> Report {
    solve(&format!("{ARRAYS}{text}"))
}

#[test]
fn operators_have_the_values_that_the_standard_gives() {
    let equations = [
        "(bvsmod #xf9 #x02) #x01",
        "(bvsmod #x07 #xfe) #xff",
        "(bvsmod #xf9 #x00) #xf9",
        "(bvsmod #xfa #x02) #x00",
        "(bvsrem #xf9 #x02) #xff",
        "(bvsdiv #xf9 #x00) #x01",
        "(bvudiv #x07 #x00) #xff",
        "(bvurem #x07 #x00) #x07",
        "(bvashr #x80 #x09) #xff",
        "(bvshl #x01 #x08) #x00",
        "(bvneg #x01) #xff",
        "(bvadd #x01 #x02 #x03) #x06",
        "(bvnand #x0c #x0a) #xf7",
        "(bvnor #x0c #x0a) #xf1",
        "(bvxnor #x0c #x0a) #xf9",
        "(bvcomp #x01 #x01) #b1",
        "((_ rotate_left 9) #x81) #x03",
        "((_ rotate_right 1) #x81) #xc0",
        "((_ repeat 3) #b10) #b101010",
        "((_ extract 7 4) #xa5) #xa",
        "((_ sign_extend 4) #x8) #xf8",
        "((_ zero_extend 0) #x8) (_ bv8 4)",
        "(concat #x1 #b0 #b111) #x17",
        "(=> false true false) true",
        "(xor true true true) true",
        "(distinct #x1 #x2 #x1) false",
        "(= #x1 #x1 #x2) false",
        "(bvslt #x8 #x0) true",
        "(bvnego #x80) true",
        "(bvumulo #x10 #x10) true",
        "(bvsdivo #x80 #xff) true",
        "(bvusubo #x01 #x02) true",
        "(bvumul_noovfl #x10 #x0f) true",
        "(bvsmul_noovfl #x10 #x08) false",
        "(bvsmul_noovfl #x10 #x80) true",
        "(bvsmul_noudfl #x10 #x80) false",
        "(bvsmul_noudfl #xf0 #x08) true",
        "(bvsmul_noudfl #x80 #x80) true",
        "(concat (bvredor #x2) (bvredand #xe)) #b10",
        "(ext_rotate_left #b011 #b101) #b101",
        "((_ bit2bool 1) #x2) true",
        "((as bvadd (_ BitVec 4)) #x1 #x2) #x3",
        "(let ((x #x1)) (let ((x #x2) (y x)) (concat x y))) #x21",
    ];
    for equation in equations {
        assert_eq!(solve(&format!("(assert (= {equation}))")).verdict, SAT, "{equation}");
        assert_eq!(solve(&format!("(assert (distinct {equation}))")).verdict, UNSAT, "{equation}");
    }
}

#[test]
fn the_signed_tests_of_a_product_each_guard_one_end_of_the_range() {
    let script = "(declare-const x (_ BitVec 4)) (declare-const y (_ BitVec 4))
        (define-fun exact () (_ BitVec 8) (bvmul ((_ sign_extend 4) x) ((_ sign_extend 4) y)))
        (assert (or (xor (bvsmul_noovfl x y) (bvsle exact #x07)) (xor (bvsmul_noudfl x y) (bvsge exact #xf8))))";
    assert_eq!(solve(script).verdict, UNSAT);
}

#[test]
fn arguments_of_two_sorts_are_told_apart_though_both_hold_only_zeros() {
    let script = "(define-sort F () (Array B Bool)) (declare-fun flags (A) F) (declare-fun count (F) B)
        (assert (= (count (flags a)) #x01))";
    assert_eq!(with_arrays(script).verdict, SAT);
}

#[test]
fn a_model_gives_every_constant_a_value() {
    let report = solve(
        "\u{feff}; a comment\r\n(declare-fun |x y| () (_ BitVec 6)) (declare-const on Bool)\r\n\
         (declare-const m (Array (_ BitVec 64) (_ BitVec 20)))\r\n\
         (define-fun twice ((v (_ BitVec 6))) (_ BitVec 6) (bvadd v v))\r\n\
         (assert (! (and (= (twice (twice |x y|)) #b001100) (bvult |x y| #b000100)) :named small))\r\n\
         (assert (= on small)) (assert (= (select m (_ bv5 64)) #xabcde)) (check-sat) (get-model)",
    );
    let sort = "(Array (_ BitVec 64) (_ BitVec 20))";
    let array = format!("(define-fun m () {sort} (store ((as const {sort}) #x00000) #x0000000000000005 #xabcde))");
    let scalars = ["(define-fun |x y| () (_ BitVec 6) #b000011)", "(define-fun on () Bool true)"];
    assert_eq!(report.model.unwrap(), [scalars[0], scalars[1], &array]);
}

#[test]
fn what_lies_outside_the_logic_is_unknown() {
    let scripts = [
        ("(declare-const n Int)", "the sort `Int`"),
        ("(declare-const m (Array (Array Bool Bool) Bool))", "an array whose index is an array"),
        ("(declare-sort List 1)", "a declared sort with parameters"),
        ("(define-sort S (X) (S X)) (declare-const s (S Bool))", "nested more than 16 deep"),
        ("(assert (forall ((x (_ BitVec 32))) (= x (bvadd x x))))", "every value of `x`"),
        (
            "(declare-sort U) (declare-const u U) (define-sort S () (Array U Bool))
          (assert (= (store ((as const S) false) u true) ((as const S) true)))",
            "whose size is open",
        ),
        ("(declare-const x (_ BitVec 5000))", "more than 4096 bits"),
    ];
    for (script, reason) in scripts {
        let report = solve(script);
        assert!(report.verdict == Verdict::Unknown && report.summary.contains(reason), "{}", report.summary);
    }
}

#[test]
fn an_error_names_its_cause_and_place() {
    let scripts = [
        ("(assert\n  (bvadd #x1 #b1))", "line 2, column 3: `bvadd` takes two bit-vectors of one width"),
        ("(assert #b1)", "line 1, column 9: this has the sort (_ BitVec 1), but Bool is needed"),
        ("(assert (not x))", "line 1, column 14: `x` is not declared"),
        ("(assert true)\n(assert (not true)", "line 2, column 1: this `(` is never closed"),
        ("(declare-const x Bool) (declare-const x Bool)", "line 1, column 39: `x` is defined twice"),
        ("(assert ((_ extract 4 0) #x1))", "line 1, column 9: `extract` takes a high and a low index"),
        ("(push) (pop 2) (check-sat)", "line 1, column 8: this pops more levels than have been pushed"),
        ("(push) (declare-const x Bool) (pop) (assert x)", "line 1, column 45: `x` is not declared"),
        ("(assert (= (as #x1 Bool) true))", "line 1, column 12: this has the sort (_ BitVec 4), but Bool is needed"),
        ("", "line 1, column 1: the input is empty"),
    ];
    for (script, expected) in scripts {
        let Err(Error::Parse(error)) = check_formula(script, &Options::default(), &()) else { panic!("{script}") };
        assert!(error.to_string().starts_with(expected), "{error}");
    }
}

#[test]
fn deep_nesting_needs_no_deep_stack() {
    let (lets, closing) = ("(let ((p (bvadd p #x01))) ".repeat(51_200), ")".repeat(51_200));
    assert_eq!(with_arrays(&format!("(assert (distinct p {lets}p{closing}))")).verdict, UNSAT);
}

#[test]
fn the_example_of_farinier_et_al_loses_its_store() {
    let script = include_str!("../../static/examples/read-over-write.smt2");
    let comparisons = |change: fn(&mut Options)| {
        let mut options = Options::default();
        (options.memory, options.rules) = (unspool_core::Memory::Fas, "none".into());
        change(&mut options);
        assert_eq!(check_formula(script, &options, &()).unwrap().verdict, SAT);
        emit_formula(script, Emit::Smt2, &options, &()).unwrap().matches("(bvcomp ").count()
    };
    assert_eq!(comparisons(|_| {}), 1, "only the last assertion compares anything");
    assert_eq!(comparisons(|options| options.no_intervals = true), 2);
}

#[test]
fn a_copy_is_read_as_its_source_even_where_it_ends_at_the_last_index() {
    let copied = "(assert (= b (copy a p a q s))) (assert (distinct (select b (bvadd p o)) (select a (bvadd q o))))";
    assert_eq!(with_arrays(&format!("{copied} (assert (bvult o s))")).verdict, UNSAT);
    assert_eq!(with_arrays(&format!("{copied} (assert (bvule o s))")).verdict, SAT);
    assert_eq!(with_arrays("(assert (distinct (select (set a #xfc q #x04) #xff) q))").verdict, UNSAT);
}

/// Terms over 4-bit indices, each with the value that it has where `x` and `y` have theirs.
struct Generator {
    random: Rng,
    variables: [u8; 2],
    arrays: Vec<[u8; 16]>,
    text: String,
}

impl Generator {
    fn index(&mut self) -> (String, u8) {
        let ([x, y], k) = (self.variables, self.random.u8(..16));
        let (text, value) = match self.random.u8(..8) {
            0 | 1 => (format!("#x{k:x}"), k),
            2 | 3 => (format!("(bvadd x #x{k:x})"), x + k),
            4 => (format!("(bvsub #x{k:x} (bvadd y #x3))"), 32 + k - y - 3),
            5 => (format!("(bvadd (bvadd y #x{k:x}) x)"), x + y + k),
            6 => (format!("(bvmul (bvadd y #x{k:x}) #x2)"), (y + k) * 2),
            _ => return self.read(),
        };
        (text, value % 16)
    }

    fn array(&mut self) -> (usize, [u8; 16]) {
        let number =
            if self.random.u8(..5) == 0 { self.random.usize(..self.arrays.len()) } else { self.arrays.len() - 1 };
        (number, self.arrays[number])
    }

    fn read(&mut self) -> (String, u8) {
        let ((array, cells), (index, at)) = (self.array(), self.index());
        (format!("(select a{array} {index})"), cells[usize::from(at)])
    }

    fn define_array(&mut self) {
        let ((array, old), (other, source)) = (self.array(), self.array());
        let [(p, to), (v, from), (s, length)] = [(); 3].map(|()| self.index());
        let distance = |at: u8| (at + 16 - to) % 16;
        let copied = |at: u8| source[usize::from((from + distance(at)) % 16)];
        let (term, written): (_, &dyn Fn(u8) -> Option<u8>) = match self.random.u8(..16) {
            0 => (format!("(set a{array} {p} {v} {s})"), &|at| (distance(at) < length).then_some(from)),
            1 => (format!("(set-inf a{array} {p} {v})"), &|at| (at >= to).then_some(from)),
            2 => (format!("(copy a{array} {p} a{other} {v} {s})"), &|at| (distance(at) < length).then(|| copied(at))),
            3 => (format!("(copy-inf a{array} {p} a{other} {v})"), &|at| (at >= to).then(|| copied(at))),
            4 => (format!("(ite (bvult {p} {v}) a{other} a{array})"), &|at| (to < from).then_some(source[at as usize])),
            _ => (format!("(store a{array} {p} {v})"), &|at| (at == to).then_some(from)),
        };
        self.text += &format!("(define-fun a{} () A {term})\n", self.arrays.len());
        self.arrays.push(std::array::from_fn(|at| written(at as u8).unwrap_or(old[at])));
    }
}

#[test]
fn every_strategy_finds_the_value_that_a_chain_of_stores_has() {
    for seed in seeds(0..20) {
        let mut random = Rng::with_seed(seed);
        let (variables, cells) = ([random.u8(..16), random.u8(..16)], std::array::from_fn(|_| random.u8(..16)));
        let mut text =
            String::from("(define-sort N () (_ BitVec 4)) (define-sort A () (Array N N)) (declare-const a0 A)\n");
        for (name, value) in ["x", "y"].into_iter().zip(variables) {
            let (low, high) = (value.saturating_sub(random.u8(..3)), (value + random.u8(..3)).min(15));
            text += &format!(
                "(declare-const {name} N) (assert (and (bvuge {name} #x{low:x}) (bvule {name} #x{high:x})))\n"
            );
            text += &format!("(assert (= (bvxor {name} (bvlshr {name} #x1)) #x{:x}))\n", value ^ value >> 1);
        }
        text.extend(
            cells.iter().enumerate().map(|(at, cell)| format!("(assert (= (select a0 #x{at:x}) #x{cell:x}))\n")),
        );
        let mut generator = Generator { random, variables, arrays: vec![cells], text };
        (0..12).for_each(|_| generator.define_array());
        let reads = [(); 6].map(|()| generator.read()).map(|(read, value)| format!("(= {read} #x{value:x})")).join(" ");
        for (name, options) in strategies::all() {
            for (claim, expected) in [(format!("(and {reads})"), SAT), (format!("(not (and {reads}))"), UNSAT)] {
                let script = format!("{}(assert {claim})", generator.text);
                assert_eq!(check_formula(&script, &options, &()).unwrap().verdict, expected, "{name}\n{script}");
            }
        }
    }
}

#[test]
fn the_command_answers_as_a_solver_does() {
    let folder = tempfile::tempdir().unwrap();
    let scripts = [
        ("(declare-const x Bool) (assert x)", 10, "sat\n(\n  (define-fun x () Bool true)\n)\n"),
        (
            "(check-sat) (get-value ((not true) #x1)) (assert false) (check-sat)",
            10,
            "sat\n(((not true) false)\n (#x1 #x1))\nunsat\n",
        ),
        ("(assert false)", 0, "unsat\n"),
        ("(declare-const x Int)", 12, "unknown\n"),
        ("(assert", 2, ""),
    ];
    for (script, status, printed) in scripts {
        let file = folder.path().join("formula.smt2");
        std::fs::write(&file, script).unwrap();
        let output = Command::new(env!("CARGO_BIN_EXE_unspool")).arg("check").arg(file).output().unwrap();
        assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stdout)), (Some(status), printed));
    }
}

#[test]
fn a_set_and_a_copy_are_exported_with_one_axiom_each() {
    let two_reads = "(define-fun c () A (copy a p (set b q #x07 s) o s))
        (assert (distinct (select c #x01) (select c #x02)))";
    let export = |what| emit_formula(&format!("{ARRAYS}{two_reads}"), what, &Options::default(), &()).unwrap();
    let quantified = export(Emit::Smt2Quantified);
    assert!(quantified.starts_with("(set-logic ABV)"), "{quantified}");
    assert_eq!(quantified.matches("(assert (forall").count(), 2, "{quantified}");
    assert!(!export(Emit::Smt2).contains("forall"));
}
