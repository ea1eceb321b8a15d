//! The sorts of QF_ABV. ILR does not tell a truth value from a bit, nor one array from another, so they are kept here.

use crate::ilr::{self, TermId};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scalar {
    Bool,
    Bits(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    Scalar(Scalar),
    Array { index: Scalar, element: Scalar },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Value {
    pub term: TermId,
    pub sort: Sort,
}

impl Scalar {
    pub fn width(self) -> u32 {
        if let Self::Bits(width) = self { width } else { 1 }
    }
}

impl Sort {
    pub const BOOL: Self = Self::Scalar(Scalar::Bool);

    pub fn bits(width: u32) -> Self {
        Self::Scalar(Scalar::Bits(width))
    }

    pub fn in_ilr(self) -> ilr::Sort {
        match self {
            Self::Scalar(scalar) => ilr::Sort::bits(scalar.width()),
            Self::Array { .. } => ilr::Sort::Contents,
        }
    }

    pub fn of(self, term: TermId) -> Value {
        Value { term, sort: self }
    }
}

impl fmt::Display for Sort {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Scalar(Scalar::Bool) => f.write_str("Bool"),
            Self::Scalar(Scalar::Bits(width)) => write!(f, "(_ BitVec {width})"),
            Self::Array { index, element } => write!(f, "(Array {} {})", Self::Scalar(index), Self::Scalar(element)),
        }
    }
}
