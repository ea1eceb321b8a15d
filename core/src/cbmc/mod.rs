//! CBMC 6's command line and its list of results, in terms of ours. `docs/cbmc.md` has the meanings.

mod command;
mod results;
mod table;

pub use command::{Action, Command};
pub use results::{Conclusion, PropertyResult, Results, Status, verify};
pub use table::is_option;
