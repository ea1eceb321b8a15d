//! Named files, and places in them.

use serde::{Deserialize, Serialize};

/// A file of a project. It also stands for the IR that the file compiles to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FileId(u32);

impl FileId {
    /// A text that is given by itself is this one.
    pub const FIRST: Self = Self(0);
    /// Of our own models, which are in no project.
    pub(crate) const LIBRARY: Self = Self(u32::MAX);

    /// Each item with the id of its place.
    pub(crate) fn number<T>(items: &[T]) -> impl Iterator<Item = (Self, &T)> {
        (0..).map(Self).zip(items)
    }

    /// The item in its place.
    pub(crate) fn among<T>(self, items: &[T]) -> Option<&T> {
        items.get(self.0 as usize)
    }

    /// JSON leaves it out.
    pub(crate) fn is_first(&self) -> bool {
        *self == Self::FIRST
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    #[serde(default, skip_serializing_if = "FileId::is_first")]
    pub file: FileId,
    pub line: u32,
    /// In bytes from 1; 0 stands for the whole line.
    pub column: u32,
}
