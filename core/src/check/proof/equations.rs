//! The linear equations that hold in every state so far, by Gaussian elimination.
//!
//! They are about how far each variable has come since the loop was entered, and hold modulo a power of two.

use super::algebras::State;
use crate::arrange::Arrange;
use crate::ir::{BinaryOp, Predicate};
use crate::transform::induction::{Comparison, Expression, Int};
use num_integer::Integer;
use std::rc::Rc;

/// An equation with a larger factor is an accident of the states so far.
const LARGEST_FACTOR: i128 = 1 << 12;

/// A sum of multiples. `None` stands for 1.
pub(super) type Column = Vec<(i128, Option<Expression>)>;

#[derive(Clone)]
pub(super) struct Equations {
    ty: Int,
    /// The last is the constant.
    columns: Rc<[Column]>,
    /// Each has a factor for each column, and sums to zero.
    rows: Vec<Vec<i128>>,
}

impl Equations {
    /// All there can be, since there is no state yet. The expressions have this type.
    pub fn new(ty: Int, mut columns: Vec<Column>) -> Self {
        columns.push(vec![(1, None)]);
        let unit = |row| (0..columns.len()).map(|column| i128::from(row == column)).collect();
        Self { ty, rows: (0..columns.len()).map(unit).collect(), columns: columns.into() }
    }

    fn signed(&self, value: i128) -> i128 {
        Int { signed: true, ..self.ty }.wrap(value)
    }

    /// Gives the equation that had to go, if one did and was worth stating.
    pub fn admit(&mut self, mut state: State) -> Option<Comparison> {
        let dot = |pairs: &mut dyn Iterator<Item = (i128, i128)>| {
            pairs.fold(0, |sum: i128, (a, b)| sum.wrapping_add(a.wrapping_mul(b)))
        };
        let mut value = |column: &Column| {
            dot(&mut column.iter().map(|(factor, it)| (*factor, it.as_ref().map_or(1, |it| it.value(&mut state)))))
        };
        let values = Vec::from_iter(self.columns.iter().map(&mut value));
        let residuals = Vec::from_iter(
            self.rows.iter().map(|row| self.signed(dot(&mut row.iter().copied().zip(values.iter().copied())))),
        );
        let broken = (0..self.rows.len()).filter(|&row| residuals[row] != 0);
        let pivot = broken
            .rev()
            .min_by_key(|&row| (self.rows[row].iter().filter(|&&it| it != 0).count(), residuals[row].abs()))?;
        let (lost, mut rows) = (self.rows[pivot].clone(), Vec::new());
        for (index, row) in std::mem::take(&mut self.rows).into_iter().enumerate().filter(|it| it.0 != pivot) {
            let combined = row.iter().zip(&lost).map(|(own, other)| {
                own.checked_mul(residuals[pivot])?.checked_sub(other.checked_mul(residuals[index])?)
            });
            let Some(combined) = combined.collect::<Option<Vec<i128>>>() else { continue };
            let divisor = combined.iter().fold(0, |divisor: i128, factor| divisor.gcd(factor)).max(1);
            let reduced = Vec::from_iter(combined.iter().map(|factor| factor / divisor));
            // Division does not keep an equation that holds only by wrapping.
            let holds = self.signed(dot(&mut reduced.iter().copied().zip(values.iter().copied()))) == 0;
            rows.extend(if residuals[index] == 0 { Some(row) } else { holds.then_some(reduced) });
        }
        self.rows = rows;
        self.state(&lost)
    }

    pub fn all(&self) -> impl Iterator<Item = Comparison> {
        self.rows.iter().filter_map(|row| self.state(row))
    }

    fn state(&self, row: &[i128]) -> Option<Comparison> {
        if row[..row.len() - 1].iter().any(|factor| factor.abs() > LARGEST_FACTOR) {
            return None;
        }
        let mut sum: Column = Vec::new();
        for (factor, (own, part)) in
            row.iter().zip(&*self.columns).flat_map(|(factor, column)| column.iter().map(move |it| (factor, it)))
        {
            let place = sum.iter().position(|it| it.1 == *part).unwrap_or_else(|| {
                sum.push((0, part.clone()));
                sum.len() - 1
            });
            sum[place].0 = self.signed(sum[place].0.wrapping_add(factor.wrapping_mul(*own)));
        }
        sum.arrange_by_key(|it| it.1.is_none());
        let sign = sum.iter().find(|it| it.0 != 0 && it.1.is_some())?.0.signum();
        let side = |sign: i128| {
            sum.iter().filter(|it| it.0.signum() == sign).fold(
                Expression::Number(0, self.ty),
                |total, (factor, part)| {
                    let factor = Expression::Number(factor.abs(), self.ty);
                    total.with(
                        BinaryOp::Add,
                        &part.as_ref().map_or(factor.clone(), |part| factor.with(BinaryOp::Mul, part)),
                    )
                },
            )
        };
        Some(side(sign).is(Predicate::Eq, &side(-sign)))
    }
}
