//! How reads were resolved, how the strategies compare, and what the witness index made of the program.

mod naming;
mod reads;
mod trial;
mod witness;

pub use reads::*;
pub use trial::*;
pub use witness::*;

pub(super) fn each_request(visitor: &mut impl super::Visitor) {
    visitor.visit::<ReadRows>();
    visitor.visit::<FindRead>();
    visitor.visit::<ReadSteps>();
    visitor.visit::<WitnessRows>();
    visitor.visit::<FindWitnessRow>();
    visitor.visit::<WitnessLoops>();
}
