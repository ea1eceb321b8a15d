//! Which array subscripts an access relies on, so that it can be held to a member array's own bounds.

use crate::ir::Operand;

/// The access is invalid unless `index`, read as signed, is at least 0 and below `length`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Subscript {
    pub index: Operand,
    pub length: u64,
}
