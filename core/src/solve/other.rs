//! Puts a question to the host's own solver. A model is checked here; a refutation is taken on trust.

use super::Model;
use super::blast::wrap;
use super::clauses::Cnf;
use super::search::Finding;
use super::smt_lib::{smt_lib, symbol};
use crate::host::{Host, Interrupt, OtherSolver, Stage, poll};
use crate::ilr::{Op, TermId, Terms, Word, evaluate};
use itertools::Itertools;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

pub(super) fn wrong_model(solver: &dyn OtherSolver) -> Interrupt {
    failure(solver, "gave a model that does not satisfy the question".into())
}

fn failure(solver: &dyn OtherSolver, how: String) -> Interrupt {
    Interrupt::SolverFailed { solver: solver.name().into(), how }
}

fn no_answer(solver: &dyn OtherSolver, output: &str) -> Interrupt {
    let said = output.lines().find(|line| !line.is_empty() && !line.starts_with('c'));
    failure(solver, said.map_or("gave no answer".into(), |line| format!("gave no answer, but said: {line:.200}")))
}

fn run(solver: &dyn OtherSolver, question: &str, host: &dyn Host) -> Result<String, Interrupt> {
    poll(host, Stage::Solve, 0)?;
    solver.run(question, host).ok_or(Interrupt::Stopped(Stage::Solve))?.map_err(|how| failure(solver, how))
}

/// The answer is in the form of the SAT competitions.
pub(super) fn solve_clauses(solver: &dyn OtherSolver, cnf: &Cnf, host: &dyn Host) -> Result<Finding, Interrupt> {
    let output = run(solver, &cnf.dimacs(), host)?;
    let lines = |kind| output.lines().filter_map(move |line| line.strip_prefix(kind)).map(str::trim);
    match lines("s ").exactly_one().ok() {
        Some("UNSATISFIABLE") => Ok(Finding::NoModel),
        Some("SATISFIABLE") => {
            let numbers = lines("v ").flat_map(str::split_whitespace).filter_map(|it| it.parse::<usize>().ok());
            let mut gates = Vec::from_iter(numbers.filter_map(|it| cnf.gates.get(it.checked_sub(1)?).copied()));
            gates.sort_unstable();
            Ok(Finding::Model(gates))
        }
        _ => Err(no_answer(solver, &output)),
    }
}

pub(super) fn solve_terms(
    solver: &dyn OtherSolver,
    terms: &Terms,
    conditions: &[TermId],
    host: &dyn Host,
) -> Result<Option<Model>, Interrupt> {
    let cone = terms.cone(conditions.iter().copied());
    let with_op = |op| cone.iter().copied().filter(move |&term| terms[term].op == op && terms.width(term) > 0);
    let offsets = with_op(Op::Read).map(|read| terms[read][1]).filter(|&offset| terms[offset].op != Op::Constant);
    let wanted = with_op(Op::Variable).chain(with_op(Op::Read)).chain(offsets).unique().collect_vec();
    let mut script = "(set-option :produce-models true)\n".to_owned() + &smt_lib(terms, conditions, &[]);
    if !wanted.is_empty() {
        script += &format!("(get-value ({}))\n", wanted.iter().map(|&term| symbol(terms, term)).join(" "));
    }
    let output = run(solver, &script, host)?;
    let mut words = output.split_whitespace();
    match words.next() {
        Some("unsat") => return Ok(None),
        Some("sat") => {}
        _ => return Err(no_answer(solver, &output)),
    }
    // Each term is echoed before its value, and a solver may echo its definition.
    let values = output.split_once('(').map_or(Vec::new(), |(_, pairs)| last_words_of_pairs(pairs));
    let values: Option<FxHashMap<_, _>> =
        wanted.iter().zip(values).map(|(&term, it)| Some((term, Word::new(terms.width(term), number(it)?)))).collect();
    let values = values.filter(|it| it.len() == wanted.len()).ok_or_else(|| wrong_model(solver))?;
    if conditions.iter().any(|&condition| evaluate(terms, condition, |leaf| values[&leaf].clone()).is_zero()) {
        return Err(wrong_model(solver));
    }
    let bytes = with_op(Op::Read).flat_map(|read| {
        let (node, bytes) = (terms[read], values[&read].unsigned().to_bytes_le());
        let start =
            terms.small_value(node[1]).or_else(|| values[&node[1]].to_u64()).expect("an offset has at most 64 bits");
        let offset = move |index: u16| wrap(start.wrapping_add(index.into()), terms.width(node[1]));
        (0..node.parameter).map(move |at| (node[0], offset(at), bytes.get(usize::from(at)).copied().unwrap_or(0)))
    });
    let variables = with_op(Op::Variable).map(|variable| (variable, values[&variable].clone()));
    Ok(Some(Model { variables: variables.collect(), bytes: bytes.unique().collect() }))
}

/// Of a text such as `(a #b1) (|b(| #x2))`.
fn last_words_of_pairs(text: &str) -> Vec<&str> {
    let (mut words, mut depth, mut is_quoted) = (Vec::new(), 0, false);
    for (at, letter) in text.char_indices() {
        match letter {
            '|' => is_quoted = !is_quoted,
            '(' if !is_quoted => depth += 1,
            ')' if !is_quoted => {
                depth -= 1;
                words.extend(text[..at].split_whitespace().next_back().filter(|_| depth == 0));
            }
            _ => {}
        }
    }
    words
}

fn number(word: &str) -> Option<BigUint> {
    let (digits, radix) = word.strip_prefix("#b").zip(Some(2)).or(word.strip_prefix("#x").zip(Some(16)))?;
    BigUint::parse_bytes(digits.as_bytes(), radix)
}
