//! The user's files, and positions in them.

mod language;
mod line_ends;
mod project;

pub use language::Language;
pub(crate) use line_ends::bytes_with_plain_line_ends;
pub use line_ends::with_plain_line_ends;
pub use project::{FileId, Position};
