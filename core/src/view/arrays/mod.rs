//! How reads were resolved, how the strategies compare, and what the witness index made of the program.

mod reads;
mod trial;
mod witness;

pub use reads::*;
pub use trial::*;
pub use witness::*;
