//! Values of an iteration as functions of the variables at its start, and how they move from one iteration to the next.

use super::variables::Variable;
use crate::ir::{BinaryOp, CastOp, GlobalId, Predicate, RegisterId};

/// Arithmetic wraps, and nothing in an expression can fail.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Expression {
    pub ty: Scalar,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Scalar {
    Int(u32),
    Pointer,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Form {
    /// Read as signed; for a pointer, null.
    Number(i64),
    /// Defined before the loop.
    Register(RegisterId),
    Global(GlobalId),
    /// Its value when the iteration starts.
    Variable(Variable),
    Binary(BinaryOp, Box<[Expression; 2]>),
    Cast(CastOp, Box<Expression>),
    Compare(Predicate, Box<[Expression; 2]>),
    /// A pointer and a number of bytes.
    Advance(Box<[Expression; 2]>),
}

/// An operand of an extension, which moves evenly only for as long as the operand does not wrap.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Extended {
    pub value: Expression,
    pub op: CastOp,
    pub slope: i64,
}

pub(super) fn wrap(value: i64, width: u32) -> i64 {
    value << (64 - width) >> (64 - width)
}

impl Expression {
    pub fn number(width: u32, value: i64) -> Self {
        Self { ty: Scalar::Int(width), form: Form::Number(wrap(value, width)) }
    }

    /// 64 for a pointer, which only matters to slopes.
    pub fn width(&self) -> u32 {
        if let Scalar::Int(width) = self.ty { width } else { 64 }
    }

    pub fn as_number(&self) -> Option<i64> {
        if let Form::Number(value) = self.form { Some(value) } else { None }
    }

    pub fn binary(op: BinaryOp, left: Self, right: Self) -> Self {
        match (op, left.as_number(), right.as_number()) {
            (BinaryOp::Mul, Some(a), Some(b)) => Self::number(left.width(), a.wrapping_mul(b)),
            (BinaryOp::Mul, _, Some(1)) => left,
            _ => Self { ty: left.ty, form: Form::Binary(op, Box::new([left, right])) },
        }
    }

    /// `extension` applies if the width is greater.
    pub fn resize(self, extension: CastOp, width: u32) -> Self {
        let op = if width < self.width() { CastOp::Trunc } else { extension };
        match self.as_number() {
            _ if width == self.width() => self,
            Some(value) if value >= 0 || op != CastOp::ZExt => Self::number(width, value),
            _ => Self { ty: Scalar::Int(width), form: Form::Cast(op, Box::new(self)) },
        }
    }

    pub fn advance(self, bytes: Self) -> Self {
        match bytes.as_number() {
            Some(0) => self,
            _ => Self { ty: Scalar::Pointer, form: Form::Advance(Box::new([self, bytes])) },
        }
    }

    pub fn parts(&self) -> &[Self] {
        match &self.form {
            Form::Binary(_, parts) | Form::Compare(_, parts) | Form::Advance(parts) => &parts[..],
            Form::Cast(_, part) => std::slice::from_ref(part),
            _ => &[],
        }
    }

    /// Whether it or any part of it passes the test.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.any(test))
    }

    pub fn mentions(&self, variable: Variable) -> bool {
        self.any(&|it| it.form == Form::Variable(variable))
    }

    /// The `c` for which it is `variable + c`, in the narrower of the two widths.
    pub fn distance_from(&self, variable: Variable) -> Option<i64> {
        let plus = |value: &Self, constant: i64| Some(value.distance_from(variable)?.wrapping_add(constant));
        match (&self.form, self.parts()) {
            (Form::Variable(it), _) => (*it == variable).then_some(0),
            (Form::Binary(BinaryOp::Add, _), [left, right]) if left.as_number().is_some() => {
                plus(right, left.as_number()?)
            }
            (Form::Binary(BinaryOp::Add, _) | Form::Advance(_), [left, right]) => plus(left, right.as_number()?),
            (Form::Binary(BinaryOp::Sub, _), [left, right]) => plus(left, right.as_number()?.wrapping_neg()),
            (Form::Cast(..), [part]) => part.distance_from(variable),
            _ => None,
        }
    }

    /// By how much it grows in each iteration, given how the variables do, provided that nothing in `extended` wraps.
    pub fn slope(&self, step: &impl Fn(Variable) -> i64, extended: &mut Vec<Extended>) -> Option<i64> {
        if !self.any(&|it| matches!(it.form, Form::Variable(variable) if step(variable) != 0)) {
            return Some(0);
        }
        let mut slope = |part: &Self| part.slope(step, extended);
        let result = match (&self.form, self.parts()) {
            (&Form::Variable(variable), _) => step(variable),
            (Form::Binary(BinaryOp::Add, _) | Form::Advance(_), [a, b]) => slope(a)?.wrapping_add(slope(b)?),
            (Form::Binary(BinaryOp::Sub, _), [a, b]) => slope(a)?.wrapping_sub(slope(b)?),
            (Form::Binary(BinaryOp::Mul, _), [a, b]) => match a.as_number() {
                Some(factor) => slope(b)?.wrapping_mul(factor),
                None => slope(a)?.wrapping_mul(b.as_number()?),
            },
            (Form::Binary(BinaryOp::Shl, _), [a, b]) => slope(a)? << b.as_number()?,
            (Form::Cast(CastOp::Trunc, _), [value]) => slope(value)?,
            (&Form::Cast(op, _), [value]) => {
                let slope = slope(value)?;
                extended.push(Extended { value: value.clone(), op, slope });
                slope
            }
            _ => return None,
        };
        Some(wrap(result, self.width()))
    }
}
