//! The user's files, and positions in them.

mod language;
mod line_ends;
mod project;

pub use language::{Language, is_cxx, is_header};
pub(crate) use line_ends::bytes_with_plain_line_ends;
pub use line_ends::with_plain_line_ends;
pub(crate) use project::Part;
pub use project::{FileId, Position, is_same_path, join_files, safe_path};
