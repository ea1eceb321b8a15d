//! The program after the witness index.

use crate::check::Problem;
use crate::host::Host;
use crate::view::focus::ir_line;
use crate::view::ir_text::{is_clutter, tokens};
use crate::view::listing::{Rows, Token, shortened};
use crate::view::{Checked, Request, Session};
use serde::{Deserialize, Serialize};
use std::ops::Range;

const LONGEST_ROW: usize = 400;

pub(in crate::view) struct NewLine {
    text: String,
    /// Of the original: the line itself, or the one before which it was added.
    line: u32,
    is_changed: bool,
}

impl Checked {
    fn transformed(&self) -> Option<&[NewLine]> {
        let Problem::Program(_, Some(abstraction)) = &self.run.problem else { return None };
        Some(self.transformed.get_or_init(|| {
            let (text, edits) = abstraction.apply_marked(self.ir.text());
            let (mut lines, mut start, mut line) = (Vec::new(), 0, 1);
            let first_edit_after = |byte: usize| edits.get(edits.partition_point(|edit| edit.end <= byte));
            for row in text.split_inclusive('\n') {
                let (indent, end) = (row.len() - row.trim_start().len(), start + row.len());
                let is_changed = first_edit_after(start + indent).is_some_and(|edit| edit.start < end - 1);
                let is_gap = row.trim().is_empty() && lines.last().is_none_or(|last: &NewLine| last.text.is_empty());
                if !is_clutter(row) && !is_gap {
                    lines.push(NewLine { text: shortened(row.trim_end(), LONGEST_ROW), line, is_changed });
                }
                line += u32::from(first_edit_after(end - 1).is_none_or(|edit| edit.start >= end));
                start = end;
            }
            lines
        }))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WitnessRows {
    pub rows: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WitnessRow {
    pub ir_line: u32,
    pub is_changed: bool,
    pub tokens: Vec<Token>,
}

impl Request for WitnessRows {
    type Answer = Rows<WitnessRow>;

    fn answer(self, session: &mut Session, _: &dyn Host) -> Option<Rows<WitnessRow>> {
        let lines = session.checked()?.transformed()?;
        Some(Rows::of(lines.len(), &self.rows, |number| {
            let NewLine { ref text, line, is_changed } = lines[number];
            WitnessRow { ir_line: line, is_changed, tokens: tokens(text, true) }
        }))
    }
}

/// The first row of `WitnessRows` from this line of the original on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindWitnessRow {
    pub ir_line: u32,
}

impl Request for FindWitnessRow {
    type Answer = usize;

    fn answer(self, session: &mut Session, _: &dyn Host) -> Option<usize> {
        session.checked()?.transformed()?.iter().position(|it| it.line >= self.ir_line)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WitnessLoops;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WitnessLoop {
    pub ir_line: u32,
    pub sentence: String,
}

impl Request for WitnessLoops {
    type Answer = Vec<WitnessLoop>;

    fn answer(self, session: &mut Session, _: &dyn Host) -> Option<Vec<WitnessLoop>> {
        let checked = session.checked()?;
        let Problem::Program(subject, Some(abstraction)) = &checked.run.problem else { return None };
        let loops = abstraction.loops.iter().filter_map(|it| {
            let ir_line = ir_line(&subject.given().module, it.statement)?;
            let sentence = match &it.obstacle {
                Some(obstacle) => format!("is left to the bound: it {obstacle}"),
                None => "runs only the witness's iteration and its last".into(),
            };
            Some(WitnessLoop { ir_line, sentence: format!("The loop at {} {sentence}.", checked.place_of(ir_line)) })
        });
        Some(loops.collect())
    }
}
