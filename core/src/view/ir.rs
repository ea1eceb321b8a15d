//! The IR as a listing.

use super::ir_text::{is_clutter, tokens};
use super::listing::{Rows, Token, shortened};
use super::{Request, Session};
use crate::host::Host;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// An initialiser can fill megabytes.
const LONGEST_ROW: usize = 2000;

/// A text whose lines can be looked up.
pub(super) struct Lines {
    text: String,
    starts: Vec<usize>,
}

impl Lines {
    pub fn new(text: String) -> Self {
        let starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { text, starts }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn count(&self) -> u32 {
        self.starts.len() as u32
    }

    /// Counted from 1; empty past the end.
    pub fn get(&self, line: u32) -> &str {
        let start = self.starts.get((line as usize).wrapping_sub(1));
        start.and_then(|&start| self.text[start..].lines().next()).unwrap_or_default()
    }

    /// The numbers of the lines that are left once clutter and the gaps that it leaves are gone.
    pub fn tidy(&self) -> Vec<u32> {
        let mut kept: Vec<u32> = Vec::new();
        for line in (1..=self.count()).filter(|&line| !is_clutter(self.get(line))) {
            if !self.get(line).is_empty() || kept.last().is_some_and(|&last| !self.get(last).is_empty()) {
                kept.push(line);
            }
        }
        kept
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct IrRows {
    pub rows: Range<usize>,
    pub metadata: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct IrRow {
    pub line: u32,
    pub tokens: Vec<Token>,
}

impl Request for IrRows {
    type Answer = Rows<IrRow>;

    fn answer(self, session: &mut Session, _: &dyn Host) -> Option<Rows<IrRow>> {
        let checked = session.checked()?;
        let row = |line| IrRow { line, tokens: tokens(&shortened(checked.ir.get(line), LONGEST_ROW), !self.metadata) };
        Some(if self.metadata {
            Rows::of(checked.ir.count() as usize, &self.rows, |number| row(number as u32 + 1))
        } else {
            Rows::of(checked.tidy_lines().len(), &self.rows, |number| row(checked.tidy_lines()[number]))
        })
    }
}

/// The row of `IrRows` that shows a line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindIrRow {
    pub line: u32,
    pub metadata: bool,
}

impl Request for FindIrRow {
    type Answer = usize;

    fn answer(self, session: &mut Session, _: &dyn Host) -> Option<usize> {
        match self.metadata {
            true => (self.line as usize).checked_sub(1),
            false => session.checked()?.tidy_lines().binary_search(&self.line).ok(),
        }
    }
}
