//! What passes between the page and a checker's worker. Both are built together, so none of it need stay the same.
//!
//! The page sends a request's name, a line break and its JSON. The worker sends a tag and JSON, and answers in order.

pub const ANSWER: char = 'a';
pub const PROGRESS: char = 'p';
/// Followed by plain text. The worker is of no use afterwards.
pub const PANIC: char = '!';

pub fn name_of<R: unspool_core::view::Request>() -> &'static str {
    std::any::type_name::<R>()
}
