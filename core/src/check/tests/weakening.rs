//! The rules on whole questions, against the bits.

use crate::ilr::{Op, Sort, TermId, Terms};
use crate::rewrite::WEAKENINGS;
use crate::solve::Solver;

fn weakened(name: &str, terms: &mut Terms, conditions: &[TermId]) -> Option<Vec<TermId>> {
    let rule = WEAKENINGS.iter().find(|rule| rule.described.name == name).unwrap();
    Some((rule.apply)(terms, conditions, true)?.question(conditions))
}

/// The constants are far apart and far from the ends, so there is room for every order.
#[test]
fn order_alone_gives_the_same_answer_as_the_bits() {
    let (mut rng, mut answers) = (fastrand::Rng::with_seed(1), [0, 0]);
    for _ in 0..300 {
        let mut terms = Terms::default();
        let mut values: Vec<TermId> = (0..6).map(|_| terms.variable(Sort::bits(8), "x")).collect();
        values.extend([40, 80, 200].map(|constant| terms.number(8, constant)));
        let orders =
            if rng.bool() { [Op::Slt, Op::Sle, Op::Sgt, Op::Sge] } else { [Op::Ult, Op::Ule, Op::Ugt, Op::Uge] };
        let mut conditions = Vec::new();
        for _ in 0..rng.usize(10..20) {
            let [a, b, c, d] = [(); 4].map(|()| values[rng.usize(..values.len())]);
            let op = orders.get(rng.usize(..6)).copied().unwrap_or([Op::Eq, Op::Ne][rng.usize(..2)]);
            let comparison = terms.make(op, &[a, b]);
            if rng.bool() {
                conditions.push(comparison)
            } else {
                values.push(terms.make(Op::Select, &[comparison, c, d]))
            }
        }
        let Some(abstracted) = weakened("order-alone", &mut terms, &conditions) else { continue };
        let [exact, by_order] =
            [conditions, abstracted].map(|it| Solver::default().satisfy(&terms, &it, &()).unwrap().is_some());
        assert_eq!(exact, by_order);
        answers[usize::from(exact)] += 1;
    }
    assert!(answers.iter().all(|&count| count > 20), "{answers:?}");
}

#[test]
fn unknown_products_refute_nothing_that_is_possible() {
    let (mut rng, mut refuted) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..600 {
        let mut terms = Terms::default();
        let values: Vec<TermId> = (0..3).map(|_| terms.variable(Sort::bits(3), "x")).collect();
        let pick = |rng: &mut fastrand::Rng| [(); 2].map(|()| values[rng.usize(..3)]);
        let op = rng.choice([Op::Mul, Op::UDiv, Op::SDiv, Op::URem, Op::SRem]).unwrap();
        let products = [(); 2].map(|()| terms.make(op, &pick(&mut rng)));
        let conditions = [terms.make(Op::Ne, &products), terms.make(Op::Eq, &pick(&mut rng))];
        let Some(weaker) = weakened("unknown-products", &mut terms, &conditions) else { continue };
        let [exact, weak] =
            [&conditions[..], &weaker].map(|it| Solver::default().satisfy(&terms, it, &()).unwrap().is_some());
        assert!(weak || !exact);
        refuted += usize::from(!weak);
    }
    assert!(refuted > 20, "{refuted}");
}
