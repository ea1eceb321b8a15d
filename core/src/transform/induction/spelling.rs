//! An invariant in C, with only the casts and brackets that its meaning needs.

use super::expression::{Comparison, Expression, Int, Invariant};
use super::vocabulary::Variable;
use crate::ir::{BinaryOp, Predicate};

const TIGHTEST: u8 = 9;
const COMPARISON: u8 = 4;

struct Spelled {
    text: String,
    /// How tightly its outermost operator binds.
    level: u8,
    /// What C makes of the text.
    ty: Int,
}

impl Spelled {
    fn at(&self, level: u8) -> String {
        if self.level < level { format!("({})", self.text) } else { self.text.clone() }
    }
}

fn type_name(ty: Int) -> &'static str {
    match (ty.width, ty.signed) {
        (1, _) => "_Bool",
        (..=8, true) => "signed char",
        (..=8, false) => "unsigned char",
        (..=16, true) => "short",
        (..=16, false) => "unsigned short",
        (..=32, true) => "int",
        (..=32, false) => "unsigned",
        (_, true) => "long long",
        (_, false) => "unsigned long long",
    }
}

/// With the type that it has.
fn exact(expression: &Expression, variables: &[Variable]) -> Spelled {
    let (text, level) = match *expression {
        Expression::Number(value, ty) => {
            let suffix = [["u", ""], ["ULL", "LL"]][usize::from(ty.width > 32)][usize::from(ty.signed)];
            match ty.signed && value == *ty.range().start() {
                true => (format!("({}{suffix} - 1)", value + 1), TIGHTEST),
                false => (format!("{value}{suffix}"), TIGHTEST),
            }
        }
        Expression::Variable { index, on_entry, .. } => (variables[index].spell(on_entry), TIGHTEST),
        Expression::Cast(ty, ref inner) => {
            (format!("({}){}", type_name(ty), exact(inner, variables).at(TIGHTEST)), TIGHTEST)
        }
        Expression::Binary(op, ref left, ref right) => {
            let (sign, level) = match op {
                BinaryOp::Add => ("+", 6),
                BinaryOp::Sub => ("-", 6),
                BinaryOp::Mul => ("*", 7),
                BinaryOp::UDiv | BinaryOp::SDiv => ("/", 7),
                BinaryOp::URem | BinaryOp::SRem => ("%", 7),
                BinaryOp::And => ("&", 1),
                BinaryOp::Xor => ("^", 1),
                _ => ("|", 1),
            };
            let [a, b] = operands([left, right], variables, &|a, b| a.usual(b) == left.ty());
            let inner = if level < COMPARISON { TIGHTEST } else { level };
            (format!("{} {sign} {}", a.at(inner), b.at(TIGHTEST.min(inner + 1))), level)
        }
    };
    Spelled { text, level, ty: expression.ty() }
}

/// Without a conversion that an operator could make by itself.
fn bare(expression: &Expression, variables: &[Variable]) -> Spelled {
    match expression {
        &Expression::Number(value, _) if Int::INT.range().contains(&value) => {
            exact(&Expression::Number(value, Int::INT), variables)
        }
        Expression::Cast(ty, inner) if ty.width >= inner.ty().width && ty.width >= 32 => exact(inner, variables),
        _ => exact(expression, variables),
    }
}

/// As bare as `will_do` allows. A suffix is lighter than a cast.
fn operands(pair: [&Expression; 2], variables: &[Variable], will_do: &dyn Fn(Int, Int) -> bool) -> [Spelled; 2] {
    let mut spelled = pair.map(|it| bare(it, variables));
    if !will_do(spelled[0].ty, spelled[1].ty) {
        let marked = usize::from(matches!(pair[1], Expression::Number(..)));
        spelled[marked] = exact(pair[marked], variables);
    }
    spelled
}

impl Comparison {
    fn spell(&self, variables: &[Variable]) -> String {
        use Predicate::*;
        let (ty, is_equation) = (self.left.ty(), matches!(self.predicate, Eq | Ne));
        if let (Some((index, on_entry)), &Expression::Number(number, _)) = (self.variables().next(), &self.right)
            && let Some(pointer) = variables[index].tested_pointer(on_entry).filter(|_| is_equation)
        {
            return format!("{pointer} {} 0", if (self.predicate == Eq) == (number == 0) { "==" } else { "!=" });
        }
        let will_do = |a: Int, b: Int| {
            let usual = a.usual(b);
            usual == ty
                || is_equation && usual.width == ty.width
                || [usual, ty].iter().all(|it| it.holds(a) && it.holds(b))
        };
        let [left, right] = operands([&self.left, &self.right], variables, &will_do);
        let sign = match self.predicate {
            Eq => "==",
            Ne => "!=",
            Ult | Slt => "<",
            Ule | Sle => "<=",
            Ugt | Sgt => ">",
            Uge | Sge => ">=",
        };
        format!("{} {sign} {}", left.at(COMPARISON), right.at(COMPARISON))
    }
}

impl Invariant {
    pub fn spell(&self, variables: &[Variable]) -> String {
        Vec::from_iter(self.comparisons().map(|it| it.spell(variables))).join(" ==> ")
    }
}
