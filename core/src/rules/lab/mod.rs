//! The laboratory: searches that make rules. They guess from sample values, and offer only what the prover then proves.

mod as_pair;
mod bank;
mod cases;
mod conditions;
mod discover;
mod generalise;
mod meaning;
mod of_pair;
mod offer;
mod pieces;
mod repair;
mod spelling;
#[cfg(test)]
mod tests;

pub use as_pair::as_pair;
pub(crate) use discover::discover;
pub use generalise::{generalise, has_numbers};
pub use of_pair::of_pair;
pub(crate) use offer::Allowance;
pub use offer::Offer;
pub use repair::repair;
