//! What the page shows of a check, as plain data. The page sends a [`Request`] for the slice that is on screen.
//!
//! The page and the core are built together, so nothing here is promised to stay the same.

mod arrays;
mod circuit;
mod dot;
mod export;
mod focus;
mod formula;
mod graphs;
mod ir;
mod ir_text;
mod listing;
mod rewrites;
mod sat;
mod session;
mod settling;
mod trace;

pub use crate::ilr::Notation;
pub use arrays::*;
pub use circuit::*;
pub use dot::{Graph, GraphNode};
pub use export::Export;
pub use focus::{Focus, Position, Selection};
pub use formula::*;
pub use graphs::*;
pub use ir::*;
pub use listing::{Rows, Style, Token};
pub use rewrites::*;
pub use sat::*;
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

/// Every request that a worker answers.
pub fn each_request(visitor: &mut impl Visitor) {
    visitor.visit::<Check>();
    visitor.visit::<Settle>();
    visitor.visit::<Selection>();
    visitor.visit::<Export>();

    visitor.visit::<IrRows>();
    visitor.visit::<FindIrRow>();
    visitor.visit::<CallGraph>();
    visitor.visit::<Flow>();
    visitor.visit::<FormulaRows>();
    visitor.visit::<FindFormulaRow>();
    visitor.visit::<CostRows>();
    visitor.visit::<FindCostRow>();
    visitor.visit::<ClausesByLine>();
    visitor.visit::<CircuitOf>();
    visitor.visit::<ClauseRows>();

    visitor.visit::<ReadRows>();
    visitor.visit::<FindRead>();
    visitor.visit::<ReadSteps>();
    visitor.visit::<TryStrategy>();
    visitor.visit::<WitnessRows>();
    visitor.visit::<FindWitnessRow>();
    visitor.visit::<WitnessLoops>();

    visitor.visit::<Trace>();
    visitor.visit::<PinTrace>();
    visitor.visit::<TraceInputs>();
    visitor.visit::<ChangeInput>();
    visitor.visit::<TraceStep>();
    visitor.visit::<TraceValues>();
    visitor.visit::<NativeTest>();
    rewrites::each_request(visitor);
}
