//! The IR as a listing.

use super::ir_text::tokens;
use super::listing::{Rows, Token, shortened};
use super::{Request, Session};
use crate::host::Host;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// An initialiser can fill megabytes.
const LONGEST_ROW: usize = 2000;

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
