//! `--prove`: from "no bug within the bound" to a proof for every bound. `transform/induction` says why that is sound.
//!
//! | Modules | Job |
//! |---|---|
//! | `step`, `instances`, `lemmas`, `evidence` | Encode one step, and check a proof. Only these are trusted |
//! | `algebras`, `equations`, `templates`, `candidates` | Guess invariants, and drop those that a state refutes |
//! | `simulation`, `timeline`, `inference`, `choice` | Find such states, and then the invariants that are needed |
//! | `diagnosis`, `search` | Try one way after another, and say what fails |
//! | `parts` | Contracts first, and then the program |

mod algebras;
mod candidates;
mod choice;
mod diagnosis;
mod equations;
mod evidence;
mod inference;
mod instances;
mod lemmas;
mod parts;
mod search;
mod simulation;
mod step;
mod templates;
mod timeline;

pub(super) use parts::{Induction, prove};
pub(super) use step::Step;
