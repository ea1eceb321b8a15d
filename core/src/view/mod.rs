//! What the page shows of a check, as plain data. The page sends a [`Request`] for the slice that is on screen.
//!
//! The page and the core are built together, so nothing here is promised to stay the same.

mod arrays;
mod checking;
mod circuit;
mod compiling;
mod dot;
mod export;
mod fate;
mod focus;
mod formula;
mod graphs;
mod ir;
mod ir_text;
mod kept;
mod lines;
mod listing;
mod native_test;
mod pair;
mod place;
mod rewrites;
mod sat;
mod search;
mod session;
mod settling;
mod source_map;
mod trace;

pub use crate::ilr::Notation;
pub use arrays::*;
pub use checking::*;
pub use circuit::*;
pub use compiling::NextCompileStep;
pub use dot::{Graph, GraphNode};
pub use export::Export;
pub use fate::{Account, Fate, FateOf, Shown};
pub use focus::{Focus, Selection};
pub use formula::*;
pub use graphs::*;
pub use ir::*;
pub use listing::{Rows, Style, Token};
pub use native_test::*;
pub use pair::*;
pub use rewrites::*;
pub use sat::*;
pub use search::*;
pub use session::*;
pub use settling::*;
pub use trace::*;

use crate::host::Host;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub trait Request: Serialize + DeserializeOwned {
    type Answer: Serialize + DeserializeOwned;

    /// `None` if the session has nothing of the kind, such as a trace when there is no counterexample.
    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<Self::Answer>;
}

pub trait Visitor {
    fn visit<R: Request>(&mut self);
}

/// The requests that need no check before them, the check of a script, proofs and coverage. Few visits need any of them.
pub fn each_further_request(visitor: &mut impl Visitor) {
    visitor.visit::<CheckScript>();
    visitor.visit::<CheckFurther>();
    visitor.visit::<NativeSuite>();
    visitor.visit::<NativeTest>();
    visitor.visit::<Export>();
    visitor.visit::<NextCompileStep>();
    visitor.visit::<TryStrategy>();
    visitor.visit::<RepairPair>();
    rewrites::each_further_request(visitor);
}

/// The check of a program, and all that can be asked about a check.
pub fn each_request(visitor: &mut impl Visitor) {
    visitor.visit::<Check>();
    visitor.visit::<Settle>();
    visitor.visit::<Selection>();
    visitor.visit::<FateOf>();
    visitor.visit::<SpecimenOf>();
    visitor.visit::<PairOf>();

    visitor.visit::<IrRows>();
    visitor.visit::<FindIrRow>();
    visitor.visit::<FormulaRows>();
    visitor.visit::<FindFormulaRow>();
    visitor.visit::<Legend>();
    visitor.visit::<CostRows>();
    visitor.visit::<FindCircuit>();
    visitor.visit::<ClausesByLine>();
    visitor.visit::<CircuitOf>();
    visitor.visit::<ClauseRows>();
    visitor.visit::<NamedClauses>();
    visitor.visit::<SearchAt>();

    graphs::each_request(visitor);
    arrays::each_request(visitor);
    trace::each_request(visitor);
    rewrites::each_request(visitor);
}
