//! A small SAT solver that is written to be read and watched. No verdict comes from it.
//!
//! A literal is a number as in DIMACS: `3` says that variable 3 is true, and `-3` that it is false.

mod dimacs;
mod search;
mod state;
#[cfg(test)]
mod tests;

pub(crate) use dimacs::{MOST_CLAUSES, Problem};
pub(crate) use search::{MOST_STEPS, search};
pub(crate) use state::{State, Step};

pub(crate) type Literal = i32;

pub(crate) fn variable(literal: Literal) -> usize {
    literal.unsigned_abs() as usize
}
