//! Proved rules for the terms that remain in a formula: for each piece of it, a smaller term of the same value.

use super::bank::{Bank, COMPARISONS, OPERATORS, weight};
use super::cases::{Case, Dealer, compute, prove_guess};
use super::offer::{Allowance, Offer};
use super::pieces::pieces;
use crate::host::Host;
use crate::ilr::{Op, TermId, Terms};
use crate::rewrite::language::{Draft, Literal, Part, Pattern, Shape};
use crate::solve::clauses_by_term;
use itertools::Itertools;

const POLLS: u64 = 6000;
const POLLS_FOR_A_PIECE: u64 = 1500;
const TRIES: usize = 400;
/// Of the cases in which a piece is 0, and of the others, this many are searched with at first.
const WORKING_CASES: usize = 10;
const ROUNDS: usize = 6;
const MOST_LITERALS: usize = 3;

/// Each with the clauses of the terms that it matches, and then whether every piece was looked at.
pub(crate) fn discover(terms: &Terms, formula: &[TermId], host: &dyn Host) -> (Vec<(Offer, usize)>, bool) {
    let Some(pieces) = pieces(terms, formula, host) else { return (Vec::new(), false) };
    let (host, mut found, mut rules) = (&Allowance::new(host, POLLS), Vec::new(), Vec::<Draft>::new());
    for piece in pieces {
        if host.should_stop() {
            return (found, false);
        }
        // A smaller piece makes the more general rule, and it fires first.
        let is_matched = |term: &TermId| rules.iter().any(|known| known.rule.match_term(terms, *term).is_some());
        if !piece.places.iter().all(|inside| inside.iter().any(is_matched))
            && let Some(offer) = shorten(&piece.text, &Allowance::new(host, POLLS_FOR_A_PIECE))
        {
            rules.extend(Draft::read(&offer.body));
            found.push((offer, piece.clauses));
        }
    }
    (found, true)
}

fn size(pattern: &Pattern) -> u32 {
    let own = if let Shape::Apply { op, .. } = pattern.shape { weight(op) } else { 1 };
    own + pattern.operands().iter().map(size).sum::<u32>()
}

/// A proved rule with this left side, whose widths are all fixed.
fn shorten(left: &str, host: &dyn Host) -> Option<Offer> {
    let draft = Draft::read(&format!("{left} => 0"))?;
    let right = draft.sites.iter().find(|site| site.part == Part::Right)?.span.clone();
    let mut dealt = Dealer::new(&draft).deal(TRIES).concat();
    let (zeros, others): (Vec<&Case>, Vec<&Case>) = dealt.iter().partition(|case| case.sides_agree(&draft));
    let mut cases =
        [zeros, others].iter().flat_map(|kind| kind.iter().take(WORKING_CASES).copied().cloned()).collect_vec();
    for _ in 0..if cases.is_empty() { 0 } else { ROUNDS } {
        let guess = draft.replaced(vec![(right.clone(), guess(&draft, &cases, host)?)])?;
        let is_wrong = |case: &Case| case.carried(&draft, &guess).is_none_or(|case| !case.sides_agree(&guess));
        cases.push(match dealt.iter().position(is_wrong) {
            Some(place) => dealt.swap_remove(place),
            None if !saves_clauses(&guess, &cases[0].carried(&draft, &guess)?, host) => return None,
            None => match prove_guess(&draft, &guess, host) {
                Ok(proof) => return Some(Offer::new(&guess, proof)),
                Err(case) => *case?,
            },
        });
    }
    None
}

/// Whether the right side takes fewer clauses than the left, each by itself. Fewer operators may make the same gates.
fn saves_clauses(draft: &Draft, case: &Case, host: &dyn Host) -> bool {
    let mut terms = Terms::default();
    let bindings = draft.rule.fresh_bindings(&mut terms, case.widths);
    let [left, right] = [&draft.rule.left, &draft.rule.right].map(|side| {
        let side = bindings.build_as_written(&mut terms, side);
        let result = terms.variable(terms[side].sort, "");
        let question = terms.make(Op::Eq, &[side, result]);
        clauses_by_term(&terms, &[question], host).map_or(0, |shares| shares.clauses)
    });
    right < left
}

/// The smallest term that agrees with the left side in these cases, if it is smaller.
fn guess(draft: &Draft, cases: &[Case], host: &dyn Host) -> Option<String> {
    let left = &draft.rule.left;
    let mut bank = Bank::new(draft, cases, false);
    left.operands().iter().for_each(|operand| _ = bank.adopt(operand));
    add_literals(&mut bank, draft, cases);
    let values = cases.iter().map(|case| case.value(left)).collect_vec();
    let goal = (bank.number(left.width), &values[..]);
    let outermost = if goal.0 == Bank::TRUTH { [&COMPARISONS[..], &OPERATORS[..3]].concat() } else { OPERATORS.into() };

    let seeds = bank.terms.iter().positions(|term| term.is_seed).collect_vec();
    let widths = |width: usize| seeds.iter().copied().filter(|&term| bank.terms[term].width == width).collect_vec();
    for operands in [widths(Bank::TRUTH), widths(goal.0), widths(goal.0)].into_iter().multi_cartesian_product() {
        if bank.meets(Op::Select, &operands, goal) {
            bank.apply(Op::Select, &operands);
        }
    }
    bank.grow(&outermost, &[goal], host)?;
    let smallest = |bank: &Bank| bank.meeting(goal).map(|term| (term.size, term.text.clone())).min();
    // Two operators on three leaves are as large as this.
    const TWO_OPERATORS: u32 = 5;
    if size(left) > TWO_OPERATORS && smallest(&bank).is_none_or(|best| best.0 > TWO_OPERATORS) {
        bank.terms.iter_mut().for_each(|term| term.is_seed &= term.size <= 2);
        bank.grow(&OPERATORS[..9], &[], host)?;
        bank.grow(&outermost, &[goal], host)?;
    }
    Some(smallest(&bank).filter(|best| best.0 < size(left))?.1)
}

/// Constants that the right side may need: what the left side gives for plain values, what its literals give together,
/// and the values in the last counterexample and where a test comes out as it seldom does.
fn add_literals(bank: &mut Bank, draft: &Draft, cases: &[Case]) {
    let (left, last) = (&draft.rule.left, &cases[cases.len() - 1]);
    let bits = |pattern: &Pattern| last.widths.of(pattern.width);
    let leaves = draft.sites.iter().filter(|it| it.part == Part::Left && it.pattern.operands().is_empty());
    let (literals, variables): (Vec<_>, Vec<_>) = leaves.map(|site| &site.pattern).partition(|it| it.constant);
    let mut numbers = Vec::new();
    for value in [0, 1, -1] {
        let mut case = last.clone();
        for (place, variable) in case.values.iter_mut().zip(&draft.rule.variables) {
            *place = Literal::Integer(value).small_value(last.widths.of(variable.width));
        }
        numbers.push((left, case.value(left)));
    }
    for pair in literals.iter().take(MOST_LITERALS).permutations(2).filter(|pair| bits(pair[0]) == bits(pair[1])) {
        let (width, values) = (bits(pair[0]), [last.value(pair[0]), last.value(pair[1]), 0]);
        let combined = [Op::Add, Op::Sub, Op::Mul, Op::Shl].map(|op| compute(op, width, 0, width, values));
        numbers.extend(combined.map(|value| (*pair[0], value)));
    }
    numbers.extend(literals.iter().take(MOST_LITERALS).map(|&it| (it, last.value(it).wrapping_sub(1))));
    let is_rare = |case: &&Case| cases.iter().filter(|other| other.value(left) == case.value(left)).count() < 3;
    let rare = cases.iter().find(is_rare).filter(|_| bits(left) == 1);
    for case in rare.into_iter().chain([last]) {
        numbers.extend(variables.iter().map(|&variable| (variable, case.value(variable))));
    }
    for (pattern, value) in numbers {
        let (width, unused) = (bank.number(pattern.width), 64 - bits(pattern));
        bank.literal(width, Literal::Integer(((value << unused) as i64 >> unused).into()));
    }
}
