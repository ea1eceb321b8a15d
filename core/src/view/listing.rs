//! What the listings share: a window of rows, and coloured text.

use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Part of a list that may be too long to send whole.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rows<T> {
    pub total: usize,
    pub first: usize,
    pub rows: Vec<T>,
}

impl<T> Rows<T> {
    /// The rows of `wanted` that exist.
    pub(crate) fn of(total: usize, wanted: &Range<usize>, row: impl FnMut(usize) -> T) -> Self {
        let first = wanted.start.min(total);
        Self { total, first, rows: (first..wanted.end.min(total)).map(row).collect() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Token {
    pub style: Style,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Style {
    Plain,
    Keyword,
    Type,
    Constant,
    Comment,
    Label,
}

/// At most `limit` characters, the last an ellipsis if some were left out.
pub(super) fn shortened(text: &str, limit: usize) -> String {
    match text.chars().nth(limit) {
        Some(_) => text.chars().take(limit - 1).chain(['…']).collect(),
        None => text.to_owned(),
    }
}
