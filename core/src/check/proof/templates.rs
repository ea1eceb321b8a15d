//! The shapes that candidates for a loop's invariants are guessed in.

use super::equations::{Column, Equations};
use crate::ir::BinaryOp::{self, Add, And, Mul, Sub};
use crate::ir::Predicate::{self, Eq, Ne, Sge, Sgt, Sle, Slt};
use crate::transform::induction::{Comparison, Expression, Hints, Int, Variable};
use itertools::Itertools;

const MOST_CHANGING: usize = 12;
const MOST_PARTNERS: usize = 12;
const MOST_CONSTANTS: usize = 10;
const MOST_CONDITIONS: usize = 16;
const MOST_CASES: usize = 6;
/// For the shapes whose number grows fastest.
const FEW: usize = 4;

/// How much is guessed. Each has the first, and nothing of the others unless it says so.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Richness {
    /// Ranges, orders, linear equations, remainders, and the program's own conditions.
    Plain,
    /// The same once a variable has changed.
    Moved,
    /// The same under each condition in the loop, and once a variable has changed.
    Cases,
    /// That one variable grows no faster than a multiple of another.
    Rates,
    /// Equations with products of two variables.
    Products,
}

/// Candidates of which each implies the next.
pub(super) type Ladder = Vec<Comparison>;

pub(super) struct Templates<'a> {
    pub variables: &'a [Variable],
    pub hints: &'a Hints,
    /// Each variable that the loop changes, with its value on entry in the plainest words.
    pub changing: Vec<(Expression, Expression)>,
    pub unchanging: Vec<Expression>,
}

fn number(value: i128) -> Expression {
    Expression::Number(value, Int::LONG)
}

impl Templates<'_> {
    fn is_test(&self, variable: &Expression) -> bool {
        matches!(*variable, Expression::Variable { index, .. } if self.variables[index].tested_pointer(false).is_some())
    }

    fn numbers(&self) -> impl Iterator<Item = &(Expression, Expression)> + Clone {
        self.changing.iter().filter(|it| !self.is_test(&it.0)).take(MOST_CHANGING)
    }

    fn partners(&self) -> impl Iterator<Item = &Expression> + Clone {
        self.unchanging.iter().filter(|it| !self.is_test(it)).take(MOST_PARTNERS)
    }

    fn steps(&self) -> impl Iterator<Item = i128> + Clone {
        self.hints.steps.iter().copied().filter(|&step| step > 1).take(FEW)
    }

    fn conditions(&self) -> impl Iterator<Item = &(Comparison, bool)> {
        let changes = |index| {
            self.changing.iter().any(|it| matches!(it.0, Expression::Variable { index: own, .. } if own == index))
        };
        self.hints.conditions.iter().filter(move |it| it.0.variables().any(|it| changes(it.0))).take(MOST_CONDITIONS)
    }

    pub fn ladders(&self, richness: Richness) -> Vec<Ladder> {
        let mut ladders = Vec::new();
        for (now, _) in self.changing.iter().filter(|it| self.is_test(&it.0)) {
            ladders.extend([0, 1].map(|truth| vec![now.is(Eq, &number(truth))]));
        }
        for (place, (now, start)) in self.numbers().enumerate() {
            ladders.extend(self.ranges(now, start));
            ladders.extend(self.remainders(now, start));
            let start = Some(start).filter(|it| matches!(it, Expression::Variable { on_entry: true, .. }));
            for other in self.numbers().skip(place + 1).map(|it| &it.0).chain(self.partners()).chain(start) {
                ladders.extend(self.orders(now, other));
                ladders.extend((richness == Richness::Cases).then(|| vec![now.is(Ne, other)]));
            }
        }
        for condition in self.conditions().flat_map(|it| [it.0.clone(), it.0.negated()]) {
            let weaker = |predicates: &[Predicate]| {
                predicates.iter().map(|&it| condition.left.is(it, &condition.right)).collect_vec()
            };
            ladders.extend(match condition.predicate {
                Eq => vec![weaker(&[Eq, Sle]), weaker(&[Sge])],
                Slt | Predicate::Ult => vec![weaker(&[Slt, Sle])],
                Sgt | Predicate::Ugt => vec![weaker(&[Sgt, Sge])],
                _ => vec![vec![condition.clone()]],
            });
        }
        if richness == Richness::Rates {
            ladders.extend(self.rates());
        }
        ladders
    }

    fn ranges(&self, now: &Expression, start: &Expression) -> [Ladder; 2] {
        let own = if let Expression::Number(value, _) = *start { Some(value) } else { None };
        let near = |constant: i128| {
            [1, 2].into_iter().chain(self.steps()).flat_map(move |step| [constant + step - 1, constant - step + 1])
        };
        let constants = self.hints.constants.iter().copied().take(MOST_CONSTANTS).chain([0]).flat_map(near);
        let range = now.ty().range();
        let limits =
            constants.chain(own).map(|it| if range.contains(&it) || it >= -1 { it } else { now.ty().wrap(it) });
        let limits = std::collections::BTreeSet::from_iter(limits.filter(|it| range.contains(it)));
        let limit = |predicate, &value: &i128| now.is(predicate, &Expression::Number(value, now.ty()));
        [
            limits.iter().filter(|&it| it < range.end()).map(|it| limit(Sle, it)).collect(),
            limits.iter().rev().filter(|&it| it > range.start()).map(|it| limit(Sge, it)).collect(),
        ]
    }

    fn orders(&self, one: &Expression, other: &Expression) -> [Ladder; 2] {
        let has_room = one.ty().width.max(other.ty().width) < 64;
        let margins =
            std::collections::BTreeSet::from_iter(self.steps().map(|step| step - 1).chain([1]).filter(|_| has_room));
        [(Slt, Sle, Add), (Sgt, Sge, Sub)].map(|(strict, weak, op)| {
            let loose = margins.iter().map(|&margin| one.is(weak, &other.to(Int::LONG).with(op, &number(margin))));
            [one.is(strict, other), one.is(weak, other)].into_iter().chain(loose).collect()
        })
    }

    fn remainders(&self, now: &Expression, start: &Expression) -> Vec<Ladder> {
        let ty = now.ty().usual(now.ty());
        let same = |op: BinaryOp, by: i128| {
            let there = match *start {
                Expression::Number(value, _) => number(if op == And { value & by } else { value % by }),
                _ => start.to(ty).with(op, &number(by)),
            };
            now.to(ty).with(op, &number(by)).is(Eq, &there)
        };
        let masks = [255, 63, 15, 7, 3, 1].into_iter().filter(|&mask| mask < 1 << (now.ty().width - 1));
        let parities = [0, 1].map(|bit| vec![now.to(ty).with(And, &number(1)).is(Eq, &number(bit))]);
        let remainder = if ty.signed { BinaryOp::SRem } else { BinaryOp::URem };
        let odd_steps = self.steps().filter(|step| step.count_ones() > 1 && ty.range().contains(step));
        let others = odd_steps.map(|step| vec![same(remainder, step)]);
        [masks.map(|mask| same(And, mask)).collect()].into_iter().chain(parities).chain(others).collect()
    }

    fn rates(&self) -> Vec<Ladder> {
        let narrow = self.numbers().filter(|it| it.0.ty().width <= 32).take(FEW);
        let gains =
            narrow.map(|(now, start)| [(now, start), (start, now)].map(|(to, from)| to.to(Int::LONG).with(Sub, from)));
        let constants = self.hints.constants.iter().take(MOST_CONSTANTS).map(|it| it.abs()).chain(self.steps());
        let factors = std::collections::BTreeSet::from_iter(
            constants.chain([1, u8::MAX.into()]).filter(|it| (1..1 << 30).contains(it)),
        );
        let pairs = gains
            .collect_vec()
            .into_iter()
            .permutations(2)
            .flat_map(|it| it[0].clone().into_iter().cartesian_product(it[1].clone()));
        pairs
            .map(|(one, other)| factors.iter().map(|&factor| one.is(Sle, &number(factor).with(Mul, &other))).collect())
            .collect()
    }

    pub fn equations(&self, richness: Richness) -> Vec<Equations> {
        let widths = self.numbers().map(|it| if it.0.ty().width > 32 { 64 } else { 32 }).unique();
        let system = |width| {
            let ty = Int { width, signed: false };
            let fitting = self.numbers().filter(|it| it.0.ty().width <= width);
            let gain = |(now, start): &(Expression, Expression), times: Option<&Expression>| -> Column {
                let product = |it: &Expression| times.map_or(it.to(ty), |times| it.to(ty).with(Mul, times));
                let before = match *start {
                    Expression::Number(value, _) => (-value, times.map(|it| it.to(ty))),
                    _ => (-1, Some(product(start))),
                };
                vec![(1, Some(product(now))), before]
            };
            let mut columns = fitting.clone().map(|it| gain(it, None)).collect_vec();
            for (place, changing) in fitting.clone().take(FEW).enumerate().filter(|_| richness == Richness::Products) {
                let factors = fitting.clone().take(FEW).skip(place).map(|it| &it.0).chain(self.partners().take(FEW));
                columns.extend(factors.map(|times| gain(changing, Some(times))));
            }
            Equations::new(ty, columns)
        };
        widths.map(system).collect()
    }

    pub fn cases(&self, richness: Richness) -> Vec<Comparison> {
        let moved = self.numbers().take(FEW).map(|(now, start)| now.is(Ne, start));
        let own = self
            .hints
            .conditions
            .iter()
            .filter(|it| it.1)
            .take(MOST_CASES)
            .flat_map(|it| [it.0.clone(), it.0.negated()]);
        match richness {
            Richness::Moved => moved.collect(),
            Richness::Cases => moved.chain(own).unique().collect(),
            _ => Vec::new(),
        }
    }
}
