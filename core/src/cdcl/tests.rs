use super::*;
use fastrand::Rng;
use varisat::{ExtendFormula, Lit};

fn is_satisfiable(clauses: &[Vec<Literal>]) -> bool {
    let mut solver = varisat::Solver::new();
    for clause in clauses {
        solver.add_clause(&Vec::from_iter(clause.iter().map(|&it| Lit::from_dimacs(it as isize))));
    }
    solver.solve().unwrap()
}

#[test]
fn it_agrees_with_varisat_whoever_decides_and_learns_only_what_follows() {
    let (mut random, mut answers, mut far_jumps) = (Rng::with_seed(3), [0; 2], 0);
    for _ in 0..400 {
        let variables = random.i32(3..30);
        let literal = |random: &mut Rng| random.i32(1..=variables) * [1, -1][random.usize(..2)];
        let clause = |random: &mut Rng| {
            let length = [1, 2, 4, 4].get(random.usize(..60)).unwrap_or(&3);
            String::from_iter((0..*length).map(|_| format!("{} ", literal(random)))) + "0\n"
        };
        let problem = Problem::read(&String::from_iter((0..4 * variables).map(|_| clause(&mut random)))).unwrap();
        let choices = Vec::from_iter((0..random.usize(..12)).map(|_| Some(literal(&mut random))));

        let (steps, mut state) = (search(&problem, &choices), State::new(&problem.clauses));
        for step in &steps {
            match *step {
                Step::Propagate { clause, .. } | Step::Conflict { clause } => {
                    assert_eq!(state.demand(clause).as_ref(), Some(step));
                }
                Step::Decide { literal, .. } => {
                    assert_eq!(state.value(literal), None);
                    assert!((0..state.clauses.len()).all(|clause| state.demand(clause).is_none()));
                }
                Step::Learn { ref clause, level } => {
                    let denied = clause.iter().map(|&literal| vec![-literal]);
                    assert!(!is_satisfiable(&Vec::from_iter(problem.clauses.iter().cloned().chain(denied))));
                    far_jumps += u32::from(level + 1 < state.level());
                }
                Step::Satisfied | Step::Refuted => {}
            }
            state.take(step);
        }
        let expected = is_satisfiable(&problem.clauses);
        assert_eq!(steps.last(), Some(if expected { &Step::Satisfied } else { &Step::Refuted }));
        let holds = |clause: &Vec<Literal>| clause.iter().any(|&literal| state.value(literal) == Some(true));
        assert_eq!(problem.clauses.iter().all(holds), expected);
        answers[usize::from(expected)] += 1;
    }
    assert!(answers[0] > 50 && answers[1] > 50 && far_jumps > 50, "{answers:?} {far_jumps}");
}

#[test]
fn a_file_as_people_save_it_reads_as_a_clean_one() {
    let clean = Problem::read("c 2 it rains\np cnf 2 2\n1 -2 0\n2 0\n").unwrap();
    assert_eq!((&clean.clauses[..], &*clean.names[&2]), (&[vec![1, -2], vec![2]][..], "it rains"));
    for text in ["\u{feff}c 2 it rains\r\np  cnf 9 9\r\n\r\n 1\t-2\r\n1 0 2", "c 2 it rains\n1 -2 0\n2 0\n%\n0\n"] {
        assert_eq!(Problem::read(text).as_ref(), Ok(&clean));
    }
}

#[test]
fn what_is_no_clause_is_an_error_at_its_place() {
    let too_many = "1 0\n".repeat(MOST_CLAUSES + 1);
    for (text, line, column) in
        [("", 1, 1), ("1 0\n2 x3 0", 2, 3), ("1 -20000 0", 1, 3), (&too_many, MOST_CLAUSES as u32 + 1, 1)]
    {
        let error = Problem::read(text).unwrap_err();
        assert_eq!((error.line, error.column), (line, column), "{}", error.message);
    }
}
