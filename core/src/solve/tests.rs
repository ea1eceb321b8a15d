//! The circuits, the clauses and the solver against the evaluator.

use super::*;
use crate::host::Stage;
use crate::ilr::{Node, Op, Sort, evaluate};
use fastrand::Rng;
use num_bigint::BigUint;
use std::cell::Cell;

fn binary_operators() -> Vec<Op> {
    Op::all_that(|op| op.is_on_one_width() && op.arity() == 2).collect()
}

/// Often at an edge, often short.
fn sample(random: &mut Rng, width: u32) -> Word {
    let any = Word::new(width, BigUint::from_bytes_le(&[(); 32].map(|()| random.u8(..))));
    match random.u8(..8) {
        0 => Word::from_signed(width, random.i8(-2..3)),
        1 => Word::from_signed(width, Word::signed_min(width).signed() + random.i8(-1..2)),
        2 => Word::from_u64(width, random.u64(..=u64::from(width) + 1)),
        3 => Word::from_signed(width, (Word::signed_min(width).signed() >> random.u32(..width)) + random.i8(-1..2)),
        4 => any,
        _ => Word::from_signed(width, any.signed() >> random.u32(..width)),
    }
}

/// Runs the circuit of a term on values of `variables`, 64 rows at a time.
fn assert_circuit_agrees(terms: &Terms, term: TermId, variables: &[TermId], rows: &[Vec<Word>]) {
    let mut blaster = Blaster::default();
    let inputs: Vec<(usize, u32)> = (variables.iter().enumerate())
        .flat_map(|(column, &variable)| (0..terms.width(variable)).map(move |place| (column, place)))
        .collect();
    for &variable in variables {
        blaster.blast(terms, variable, &()).unwrap();
    }
    let bits = blaster.blast(terms, term, &()).unwrap().to_vec();
    for rows in rows.chunks(64) {
        let values = blaster.gates.simulate(|gate, _| {
            let (column, place) = inputs[gate - 1];
            rows.iter().rev().fold(0, |lanes, row| lanes << 1 | u64::from(row[column].bit(place)))
        });
        for (lane, row) in rows.iter().enumerate() {
            let value = |variable| row[variables.iter().position(|&other| other == variable).unwrap()].clone();
            let found = circuits::word(&bits, |bit| values.of(bit) >> lane & 1 == 1);
            assert_eq!(found, evaluate(terms, term, value), "{:?} on {row:?}", terms[term]);
        }
    }
}

fn all_pairs(width: u32) -> Vec<Vec<Word>> {
    (0..1 << (2 * width)).map(|both| vec![Word::from_u64(width, both), Word::from_u64(width, both >> width)]).collect()
}

#[test]
fn every_operator_is_right_on_all_small_values_as_variables_and_as_constants() {
    for width in 1..=5 {
        let mut terms = Terms::default();
        let [x, y] = ["x", "y"].map(|name| terms.variable(Sort::bits(width), name));
        let rows = all_pairs(width);
        for op in binary_operators() {
            let term = terms.make(op, &[x, y]);
            assert_circuit_agrees(&terms, term, &[x, y], &rows);
            for value in 0..1 << width {
                let constant = terms.number(width, value);
                for operands in [[x, constant], [constant, x], [x, x]] {
                    let term = terms.make(op, &operands);
                    assert_circuit_agrees(&terms, term, &[x, y], &rows[..1 << width]);
                }
            }
        }
    }
}

#[test]
fn every_operator_is_right_on_wide_values_of_every_shape() {
    let mut random = Rng::with_seed(1);
    for width in [8, 13, 32, 64, 65, 128] {
        let mut terms = Terms::default();
        let variables = ["x", "y"].map(|name| terms.variable(Sort::bits(width), name));
        for op in binary_operators() {
            for round in 0..6 {
                let operands = variables.map(|variable| {
                    let part = terms.extract(variable, 0, random.u32(1..=width));
                    match if round == 0 { 0 } else { random.u8(..4) } {
                        0 => variable,
                        1 => terms.convert(Op::ZExt, width, part),
                        2 => terms.convert(Op::SExt, width, part),
                        _ => terms.constant(&sample(&mut random, width)),
                    }
                });
                let term = terms.make(op, &operands);
                let rows: Vec<_> = (0..128).map(|_| [(); 2].map(|()| sample(&mut random, width)).to_vec()).collect();
                assert_circuit_agrees(&terms, term, &variables, &rows);
            }
        }
    }
}

/// Terms of the leaves' width, each built on those before it.
pub(super) fn random_terms(random: &mut Rng, terms: &mut Terms, leaves: &[TermId], count: usize) -> Vec<TermId> {
    let (width, operators) = (terms.width(leaves[0]), binary_operators());
    let mut made = leaves.to_vec();
    made.push(terms.constant(&sample(random, width)));
    for _ in 0..count {
        let [a, b, c] = [(); 3].map(|()| made[random.usize(..made.len())]);
        let term = match random.u8(..8) {
            0 => terms.make(Op::Not, &[a]),
            1 => {
                let (both, low) = (terms.make(Op::Concat, &[a, b]), random.u32(..=width));
                terms.extract(both, low, random.u32(1..=width))
            }
            2 => {
                let condition = terms.extract(c, random.u32(..width), 1);
                terms.make(Op::Select, &[condition, a, b])
            }
            _ => terms.make(operators[random.usize(..operators.len())], &[a, b]),
        };
        made.push(terms.convert([Op::ZExt, Op::SExt][random.usize(..2)], width, term));
    }
    made
}

pub(super) fn value_in(model: &Model, terms: &Terms, term: TermId) -> Word {
    evaluate(terms, term, |leaf| {
        let node = terms[leaf];
        if node.op == Op::Variable {
            let known = model.variables.iter().find(|(variable, _)| *variable == leaf);
            return known.map_or(Word::from_u64(node.width(), 0), |(_, value)| value.clone());
        }
        let start = value_in(model, terms, node[1]).to_u64().unwrap();
        let byte = |index: u64| {
            let place = (node[0], blast::wrap(start.wrapping_add(index), terms.width(node[1])));
            model.bytes.iter().find(|&&(variable, offset, _)| (variable, offset) == place).map_or(0, |found| found.2)
        };
        Word::new(node.width(), BigUint::from_bytes_le(&(0..node.parameter.into()).map(byte).collect::<Vec<_>>()))
    })
}

/// Also checks the model or the proof.
fn is_satisfiable(solver: &mut Solver, terms: &Terms, conditions: &[TermId]) -> bool {
    let Some(model) = solver.satisfy(terms, conditions, &()).unwrap() else {
        let certificate = solver.certify(terms, conditions, &()).unwrap();
        assert!(!matches!(certificate, Certificate::Refused(_)), "{certificate:?}");
        return false;
    };
    assert!(conditions.iter().all(|&condition| !value_in(&model, terms, condition).is_zero()));
    true
}

fn dimacs_is_satisfiable(terms: &Terms, conditions: &[TermId]) -> bool {
    let mut solver = varisat::Solver::new();
    solver.add_dimacs_cnf(dimacs(terms, conditions, &()).unwrap().as_bytes()).unwrap();
    solver.solve().unwrap()
}

#[test]
fn answers_about_random_formulas_agree_with_trying_every_value() {
    let (mut random, mut reused) = (Rng::with_seed(2), 0);
    for _ in 0..200 {
        let (mut terms, mut solver) = (Terms::default(), Solver::default());
        let variables = ["x", "y"].map(|name| terms.variable(Sort::Bits(4), name));
        let made = random_terms(&mut random, &mut terms, &variables, 12);
        let (term, rows) = (made[made.len() - 1], all_pairs(4));
        assert_circuit_agrees(&terms, term, &variables, &rows);
        let value = |row: &Vec<Word>| evaluate(&terms, term, |leaf| row[usize::from(leaf == variables[1])].clone());
        let reached: Vec<Word> = rows.iter().map(value).collect();
        for target in 0..16 {
            let constant = terms.number(4, target);
            let question = [terms.make(Op::Eq, &[term, constant])];
            let expected = reached.contains(&Word::from_u64(4, target));
            assert_eq!(is_satisfiable(&mut solver, &terms, &question), expected);
            assert_eq!(dimacs_is_satisfiable(&terms, &question), expected);
            // The same gates in the other direction.
            let [not_equal, below] = [Op::Ne, Op::Ult].map(|op| terms.make(op, &[term, constant]));
            let expected = reached.iter().any(|value| value.to_u64() < Some(target));
            assert_eq!(is_satisfiable(&mut solver, &terms, &[not_equal, below]), expected);
        }
        reused += solver.stats().tactics.iter().filter(|&&tactic| tactic == Tactic::Reuse).count();
    }
    assert!(reused > 1000, "{reused}");
}

pub(super) fn read(terms: &mut Terms, contents: TermId, offset: TermId, bytes: u16) -> TermId {
    terms.intern(Node::new(Op::Read, Sort::Bits(8 * bytes), bytes, &[contents, offset]))
}

#[test]
fn overlapping_reads_see_the_same_bytes_even_where_offsets_wrap() {
    let mut terms = Terms::default();
    let [memory, other] = ["memory", "other"].map(|name| terms.variable(Sort::Contents, name));
    let [i, j] = ["i", "j"].map(|name| terms.variable(Sort::Bits(32), name));
    let [last, two, one] = [u64::MAX, 2, 1].map(|value| terms.number(32, value));
    let mut solver = Solver::default();
    for (start, inner) in [(i, j), (last, j), (i, one), (last, one)] {
        for (contents, can_differ) in [(memory, false), (other, true)] {
            let (whole, half) = (read(&mut terms, memory, start, 4), read(&mut terms, contents, inner, 2));
            let (high, middle) = (terms.extract(whole, 16, 16), terms.make(Op::Add, &[start, two]));
            let question = [terms.make(Op::Ne, &[high, half]), terms.make(Op::Eq, &[middle, inner])];
            assert_eq!(is_satisfiable(&mut solver, &terms, &question), can_differ);
            assert_eq!(dimacs_is_satisfiable(&terms, &question), can_differ);
            assert_eq!(
                is_satisfiable(&mut solver, &terms, &question[..1]),
                can_differ || (start, inner) != (last, one)
            );
        }
    }
}

#[test]
fn many_reads_get_their_axioms_on_demand() {
    let mut terms = Terms::default();
    let memory = terms.variable(Sort::Contents, "memory");
    let offsets: Vec<TermId> = (0..70).map(|_| terms.variable(Sort::Bits(16), "offset")).collect();
    let mut question = Vec::new();
    for (index, &offset) in offsets.iter().enumerate() {
        let (byte, value) = (read(&mut terms, memory, offset, 1), terms.number(8, index as u64 % 3));
        question.push(terms.make(Op::Eq, &[byte, value]));
    }
    let mut solver = Solver::default();
    assert!(is_satisfiable(&mut solver, &terms, &question));
    assert!(!Reads::new(&solver.blaster, &terms, &question).are_few());
    question.push(terms.make(Op::Eq, &[offsets[67], offsets[68]]));
    assert!(!is_satisfiable(&mut solver, &terms, &question));
}

#[test]
fn a_deep_term_needs_no_stack() {
    let mut terms = Terms::default();
    let mut all = TermId::TRUE;
    for _ in 0..100_000 {
        let next = terms.variable(Sort::BOOL, "x");
        all = terms.make(Op::And, &[all, next]);
    }
    let model = Solver::default().satisfy(&terms, &[all], &()).unwrap().unwrap();
    assert_eq!(model.variables.iter().filter(|(_, value)| !value.is_zero()).count(), 100_000);
}

/// Stops once the solver has learned some clauses.
#[derive(Default)]
struct Impatient(Cell<u64>);

impl Host for Impatient {
    fn now_ms(&self) -> f64 {
        0.0
    }

    fn should_stop(&self) -> bool {
        self.0.get() > 1000
    }

    fn progress(&self, progress: crate::Progress) {
        self.0.set(if progress.stage == Stage::Solve { progress.done } else { 0 });
    }
}

/// That multiplication does not distribute over addition.
pub(super) fn not_distributive(terms: &mut Terms, width: u32) -> TermId {
    let [x, y, z] = ["x", "y", "z"].map(|name| terms.variable(Sort::bits(width), name));
    let sum = terms.make(Op::Add, &[y, z]);
    let [whole, first, second] = [sum, y, z].map(|factor| terms.make(Op::Mul, &[x, factor]));
    let parts = terms.make(Op::Add, &[first, second]);
    terms.make(Op::Ne, &[whole, parts])
}

#[test]
fn a_hard_question_can_be_stopped_and_an_easy_one_asked_next() {
    let impatient = Impatient::default();
    let (mut terms, mut solver) = (Terms::default(), Solver::default());
    let (hard, easy) = (not_distributive(&mut terms, 32), not_distributive(&mut terms, 3));
    let possible = terms.variable(Sort::BOOL, "p");
    // The second time, it is part of a series.
    for _ in 0..2 {
        assert_eq!(solver.satisfy(&terms, &[hard], &impatient).unwrap_err(), Interrupt::Stopped(Stage::Solve));
        assert!(!is_satisfiable(&mut solver, &terms, &[easy]));
        assert!(is_satisfiable(&mut solver, &terms, &[possible]));
        assert!(solver.series.is_some());
    }
}

#[test]
fn a_script_names_each_term_once_and_keeps_names_as_text() {
    let mut terms = Terms::default();
    let (memory, offset) = (terms.variable(Sort::Contents, "@m"), terms.variable(Sort::Bits(8), "a|\n(exit)"));
    let (half, seven) = (read(&mut terms, memory, offset, 2), terms.number(16, 7));
    let question = [terms.make(Op::Slt, &[half, seven])];
    let expected = "(set-logic QF_ABV)
(declare-fun |m!2| () (Array (_ BitVec 8) (_ BitVec 8)))
(declare-fun |a__(exit)!3| () (_ BitVec 8))
(define-fun t4 () (_ BitVec 16) (concat (select |m!2| (bvadd |a__(exit)!3| (_ bv1 8))) (select |m!2| |a__(exit)!3|)))
(define-fun t6 () (_ BitVec 1) (ite (bvslt t4 (_ bv7 16)) #b1 #b0))
(assert (= t6 #b1))
(check-sat)
";
    assert_eq!(smt_lib(&terms, &question, &[]), expected);
}

#[test]
#[ignore = "needs z3"]
fn soak_core_z3_gives_exported_scripts_the_same_answers() {
    use std::io::Write;
    use std::process::{Command, Stdio};
    let mut random = Rng::with_seed(3);
    let (mut scripts, mut expected) = (String::new(), String::new());
    for _ in 0..1500 {
        let mut terms = Terms::default();
        let memory = terms.variable(Sort::Contents, "memory");
        let [x, y] = ["x", "y"].map(|name| terms.variable(Sort::Bits(4), name));
        let [first, second] = [x, y].map(|offset| {
            let bytes = read(&mut terms, memory, offset, 2);
            terms.extract(bytes, random.u32(..13), 4)
        });
        let made = random_terms(&mut random, &mut terms, &[x, y, first, second], 10);
        let mut fix = |&term: &TermId| {
            let value = terms.constant(&sample(&mut random, 4));
            terms.make(Op::Eq, &[term, value])
        };
        let question = [&x, &y, &made[made.len() - 1]].map(&mut fix);
        scripts += &(smt_lib(&terms, &question, &[]) + "(reset)\n");
        expected += if is_satisfiable(&mut Solver::default(), &terms, &question) { "sat\n" } else { "unsat\n" };
    }
    let mut z3 = Command::new("z3").arg("-in").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    z3.stdin.take().unwrap().write_all(scripts.as_bytes()).unwrap();
    assert_eq!(String::from_utf8(z3.wait_with_output().unwrap().stdout).unwrap(), expected);
}

#[test]
fn a_certificate_says_what_was_checked() {
    let impatient = Impatient::default();
    let (mut terms, mut solver) = (Terms::default(), Solver::default());
    let (hard, easy) = (not_distributive(&mut terms, 32), not_distributive(&mut terms, 3));
    assert!(matches!(solver.certify(&terms, &[easy], &()), Ok(Certificate::Checked { clauses: 1.., .. })));
    assert_eq!(solver.certify(&terms, &[easy, TermId::FALSE], &()), Ok(Certificate::NothingToSolve));
    assert!(matches!(solver.certify(&terms, &[TermId::TRUE], &()), Ok(Certificate::Refused(_))));
    assert_eq!(solver.certify(&terms, &[hard], &impatient), Err(Interrupt::Stopped(Stage::Solve)));
}

/// What simulation finds on its own, in the turns that go with this many learned clauses. A model is checked.
fn simulation_finds(terms: &Terms, conditions: &[TermId], learned: usize) -> Option<bool> {
    tactics_find("all", terms, conditions, learned)
}

fn tactics_find(tactics: &str, terms: &Terms, conditions: &[TermId], learned: usize) -> Option<bool> {
    let mut blaster = Blaster::default();
    let required = require(&mut blaster, terms, conditions, &()).unwrap();
    let mut search = blaster.search(terms, &required).unwrap();
    let (finding, _) = search.catch_up(learned, tactics.parse().unwrap(), &()).unwrap()?;
    let Finding::Model(true_inputs) = finding else { return Some(false) };
    let value = |leaf| circuits::word(blaster.blasted(terms, leaf), |bit| true_inputs.contains(&(bit.index() as u32)));
    let value = |leaf| blaster.bits(terms, leaf).map_or(Word::from_u64(terms.width(leaf), 0), |_| value(leaf));
    assert!(conditions.iter().all(|&condition| !evaluate(terms, condition, value).is_zero()));
    Some(true)
}

#[test]
fn simulation_agrees_with_varisat_and_misses_no_single_model() {
    let mut random = Rng::with_seed(4);
    for _ in 0..150 {
        let (mut terms, width) = (Terms::default(), random.u32(2..=7));
        let variables = ["x", "y", "z"].map(|name| terms.variable(Sort::bits(width), name));
        let made = random_terms(&mut random, &mut terms, &variables, 12);
        let values = variables.map(|_| Word::from_u64(width, random.u64(..)));
        let point = |leaf| values[variables.iter().position(|&variable| variable == leaf).unwrap()].clone();
        let mut fix = |&term: &TermId| {
            let value = terms.constant(&evaluate(&terms, term, point));
            terms.make(Op::Eq, &[term, value])
        };
        let mut question: Vec<TermId> = made.iter().rev().map(&mut fix).collect();
        assert_eq!(simulation_finds(&terms, &question, 200_000), Some(true));
        question[0] = terms.make(Op::Not, &[question[0]]);
        for part in [&question[..4], &question] {
            assert_eq!(simulation_finds(&terms, part, 200_000), Some(dimacs_is_satisfiable(&terms, part)));
        }
    }
}

#[test]
fn choices_are_enumerated_and_followed_as_varisat_would_decide_them() {
    let (mut random, mut answers) = (Rng::with_seed(5), [0; 2]);
    for _ in 0..300 {
        let mut terms = Terms::default();
        // Each wide input is only tested, once.
        let choices = ["a", "b", "c", "d", "e", "f"].map(|name| {
            let (input, limit) = (terms.variable(Sort::bits(32), name), terms.number(32, random.u64(1..)));
            let test = terms.make([Op::Eq, Op::Ne, Op::Ult, Op::Sge][random.usize(..4)], &[input, limit]);
            let arms = [(); 2].map(|()| terms.number(3, random.u64(..)));
            terms.make(Op::Select, &[test, arms[0], arms[1]])
        });
        let made = random_terms(&mut random, &mut terms, &choices, 12);
        let fix = |&term: &TermId| {
            let value = terms.number(terms.width(term), random.u64(..2));
            terms.make([Op::Eq, Op::Ne, Op::Ne][random.usize(..3)], &[term, value])
        };
        let question = Vec::from_iter(made.iter().rev().take(3).map(fix));
        let expected = dimacs_is_satisfiable(&terms, &question);
        for tactic in ["enumerate", "paths"] {
            assert_eq!(tactics_find(tactic, &terms, &question, 1000), Some(expected), "{tactic}");
        }
        assert_ne!(tactics_find("merge", &terms, &question, 5000), Some(!expected));
        answers[usize::from(expected)] += 1;
    }
    assert!(answers[0] > 30 && answers[1] > 30, "{answers:?}");
}

#[test]
fn a_choice_that_no_path_comes_to_costs_nothing() {
    let mut terms = Terms::default();
    let (mut goes_on, mut length) = (TermId::TRUE, terms.number(8, 0));
    for round in 0..60 {
        // Three loops, one after another.
        let choice = terms.variable(Sort::BOOL, "more");
        goes_on = if round % 20 == 0 { choice } else { terms.make(Op::And, &[goes_on, choice]) };
        let step = terms.convert(Op::ZExt, 8, goes_on);
        length = terms.make(Op::Add, &[length, step]);
    }
    let (square, no_square) = (terms.make(Op::Mul, &[length, length]), terms.number(8, 129));
    let question = [terms.make(Op::Eq, &[square, no_square])];
    assert_eq!(["enumerate", "paths"].map(|it| tactics_find(it, &terms, &question, 4000)), [None, Some(false)]);
}

/// That two chains of steps, each spelt in two ways, end differently. With a `fault`, that step is off at one input.
fn chains_differ(random: &mut Rng, terms: &mut Terms, steps: usize, fault: Option<usize>) -> TermId {
    let mut ends = [terms.variable(Sort::bits(24), "start"); 2];
    for step in 0..steps {
        let (input, [one, other]) = (terms.variable(Sort::bits(24), format!("input{step}")), ends);
        let [either, both, differing] = [Op::Or, Op::And, Op::Xor].map(|op| terms.make(op, &[other, input]));
        ends = match random.u8(..3) {
            0 => [terms.make(Op::Add, &[one, input]), terms.make(Op::Add, &[either, both])],
            1 => [terms.make(Op::Xor, &[one, input]), terms.make(Op::Sub, &[either, both])],
            _ => {
                let twice = terms.make(Op::Add, &[both, both]);
                [terms.make(Op::Add, &[input, one]), terms.make(Op::Add, &[differing, twice])]
            }
        };
        if fault == Some(step) {
            let [rare, bit] = [random.u64(1 << 22..1 << 23), 1 << random.u8(..24)].map(|it| terms.number(24, it));
            let (is_rare, off) = (terms.make(Op::Eq, &[input, rare]), terms.make(Op::Xor, &[ends[1], bit]));
            ends[1] = terms.make(Op::Select, &[is_rare, off, ends[1]]);
        }
    }
    terms.make(Op::Ne, &ends)
}

#[test]
fn gates_are_merged_only_if_no_input_tells_them_apart() {
    let mut random = Rng::with_seed(9);
    for _ in 0..10 {
        for fault in [None, Some(random.usize(..4))] {
            let mut terms = Terms::default();
            let question = chains_differ(&mut random, &mut terms, 4, fault);
            assert_eq!(tactics_find("merge", &terms, &[question], 30_000) == Some(false), fault.is_none());
        }
    }
}

#[test]
fn simulation_settles_wide_inputs_only_if_they_are_confined() {
    let mut terms = Terms::default();
    let mut question = vec![not_distributive(&mut terms, 16)];
    assert_eq!(simulation_finds(&terms, &question, 1000), None);
    let limit = terms.number(16, 11);
    for term in terms.cone([question[0]]) {
        question.extend((terms[term].op == Op::Variable).then(|| terms.make(Op::Ult, &[term, limit])));
    }
    assert_eq!(simulation_finds(&terms, &question, 1000), Some(false));
}

struct AtMost(usize);

impl sat::Watch for AtMost {
    fn goes_on(&mut self, learned: usize) -> bool {
        learned <= self.0
    }
}

#[test]
fn enumeration_takes_few_runs_however_the_bits_divide_into_groups() {
    let mut terms = Terms::default();
    // Its 15 bits need 256 runs of 128 values, and 16,384 if the odd bit is set last. Eight learned clauses allow under 2,000.
    let question = not_distributive(&mut terms, 5);
    assert_eq!(tactics_find("enumerate", &terms, &[question], 8), Some(false));
}

#[test]
fn a_series_does_not_learn_the_same_again() {
    let mut terms = Terms::default();
    let question = [not_distributive(&mut terms, 4)];
    let cnf = complete_cnf(&mut Blaster::default(), &terms, &question, &()).unwrap();
    let ask = |series: &mut Series<AtMost>, learned| series.solve(&cnf, AtMost(learned), &()).unwrap().0;
    assert!(matches!(ask(&mut Series::new(), 100), sat::Outcome::Stopped));
    let mut series = Series::new();
    assert!(matches!(ask(&mut series, usize::MAX), sat::Outcome::NoModel));
    assert!(matches!(ask(&mut series, 100), sat::Outcome::NoModel));
}

#[test]
fn each_tactic_decides_some_question_and_none_while_it_is_off() {
    let mut terms = Terms::default();
    let [x, y] = ["x", "y"].map(|name| terms.variable(Sort::Bits(32), name));
    let (quotient, three) = (terms.make(Op::UDiv, &[x, y]), terms.number(32, 3));
    let [common, less_common] = [Op::Ule, Op::Ugt].map(|op| terms.make(op, &[quotient, three]));
    let (narrow, wider) = (not_distributive(&mut terms, 4), not_distributive(&mut terms, 5));
    let chains = chains_differ(&mut Rng::with_seed(1), &mut terms, 3, None);
    for (tactic, question, is_possible) in [
        (Tactic::Sample, common, true),
        (Tactic::Enumerate, narrow, false),
        (Tactic::Simplify, wider, false),
        (Tactic::Reuse, less_common, true),
        (Tactic::Merge, chains, false),
    ] {
        for on in [true, false] {
            let mut solver = Solver::new("none".parse::<Tactics>().unwrap().with(tactic, on));
            for _ in 0..if is_possible { 3 } else { 1 } {
                assert_eq!(solver.satisfy(&terms, &[question], &()).unwrap().is_some(), is_possible);
            }
            assert_eq!(solver.method(), if on { Method::Tactic(tactic) } else { Method::Solver }, "{tactic}");
        }
    }
}

#[test]
fn what_varisat_learned_before_it_was_stopped_holds_in_a_model() {
    let mut terms = Terms::default();
    let [x, y] = ["x", "y"].map(|name| terms.variable(Sort::Bits(20), name));
    let [wide_x, wide_y] = [x, y].map(|factor| terms.convert(Op::ZExt, 40, factor));
    let (product, square) = (terms.make(Op::Mul, &[wide_x, wide_y]), terms.number(40, 1_000_003 * 1_000_003));
    let mut blaster = Blaster::default();
    let question = [terms.make(Op::Eq, &[product, square])];
    let cnf = complete_cnf(&mut blaster, &terms, &question, &()).unwrap();
    let values = blaster.gates.simulate(|gate, _| 1_000_003 >> ((gate - 1) % 20) & 1);
    let mut sat = sat::Sat::for_one_question();
    sat.add(&cnf.clauses, &()).unwrap();
    let (outcome, _, learned) = sat.solve(&[], AtMost(500));
    assert!(matches!(outcome, sat::Outcome::Stopped) && learned.short.count() > 100);
    let holds =
        |literal: &Signal| values.holds(Signal::new(cnf.gates[literal.index()] as usize)) != literal.is_negated();
    assert!(learned.short.iter().all(|clause| clause.iter().any(holds)));
}
