//! ILR, the logic that programs are encoded in: sorts, hash-consed terms, their values and their ranges.
//!
//! A truth value is a bit-vector of width 1, and a float is its bit pattern.

mod choice;
mod evaluate;
mod node;
mod op;
mod print;
mod range;
mod terms;
mod vocabulary;
mod word;

pub(crate) use choice::{Chooser, LONGEST_CHAIN, first_of};
pub(crate) use evaluate::{apply, apply_small};
pub(crate) use node::{Node, TermId};
pub(crate) use op::{Family, Lane, Op, Sort};
pub(crate) use print::{Occurrence, Printed, c_symbol, print, print_replaced, print_with};
pub(crate) use range::Range;
pub(crate) use terms::{Terms, evaluate};
pub use vocabulary::Notation;
pub(crate) use vocabulary::{Reading, Vocabulary};
pub(crate) use word::Word;
