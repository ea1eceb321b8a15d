//! The program after the witness index.

use crate::check::Problem;
use crate::host::Host;
use crate::ir::{Line, Module, Subject};
use crate::view::ir_text::{is_clutter, tokens};
use crate::view::listing::{Rows, Token, shortened};
use crate::view::place::ir_line;
use crate::view::{Checked, Request, Session};
use serde::{Deserialize, Serialize};
use std::ops::Range;

const LONGEST_ROW: usize = 400;

struct NewLine {
    text: String,
    /// Of the original: the line itself, or the one before which it was added. Else that of the row above.
    line: u32,
    is_changed: bool,
}

fn line_of(module: &Module, subject: Subject, is_changed: bool) -> Option<u32> {
    let span = match subject {
        Subject::Instruction(id) => module.instructions[id].span,
        Subject::Block(function, block) => {
            module.instructions[module.functions[function].blocks[block].range.start as usize].span
        }
        Subject::Global(id) if !is_changed && !module.globals[id].library => module.globals[id].span,
        Subject::Function(id) if !is_changed && !module.functions[id].library => module.functions[id].span,
        _ => return None,
    };
    Some(span.line)
}

impl Checked {
    fn transformed(&self) -> Option<&[NewLine]> {
        let Problem::Program(subject, Some(_)) = &self.run.problem else { return None };
        Some(self.kept.once(|| {
            let (module, mut lines) = (&subject.program.module, Vec::<NewLine>::new());
            for Line { text, subject: spelled } in subject.print() {
                if is_clutter(&text) || text.is_empty() && lines.last().is_none_or(|last| last.text.is_empty()) {
                    continue;
                }
                let is_changed = subject.original.as_ref().is_some_and(|it| it.derivation.is_new(spelled));
                let line = line_of(module, spelled, is_changed).or(lines.last().map(|last| last.line)).unwrap_or(1);
                lines.push(NewLine { text: shortened(&text, LONGEST_ROW), line, is_changed });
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

/// The first row of `WitnessRows` for this line of the original, or else for the next that has one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindWitnessRow {
    pub ir_line: u32,
}

impl Request for FindWitnessRow {
    type Answer = usize;

    fn answer(self, session: &mut Session, _: &dyn Host) -> Option<usize> {
        // Globals are printed first, wherever they were written.
        let rows = session.checked()?.transformed()?.iter().enumerate();
        rows.filter(|(_, it)| it.line >= self.ir_line).min_by_key(|(_, it)| it.line).map(|(row, _)| row)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WitnessLoops;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WitnessLoop {
    pub ir_line: u32,
    /// Where it begins, which is where most is added.
    pub head_line: u32,
    pub sentence: String,
}

impl Request for WitnessLoops {
    type Answer = Vec<WitnessLoop>;

    fn answer(self, session: &mut Session, _: &dyn Host) -> Option<Vec<WitnessLoop>> {
        let checked = session.checked()?;
        let Problem::Program(subject, Some(abstraction)) = &checked.run.problem else { return None };
        let loops = abstraction.loops.iter().filter_map(|it| {
            let module = &subject.given().module;
            let (jump, ir_line) = (&module.instructions[it.statement], ir_line(module, it.statement)?);
            let blocks =
                jump.operation.successors().into_iter().map(|block| &module.functions[jump.function].blocks[block]);
            let starts =
                blocks.filter_map(|block| block.instructions().next()).map(|id| module.instructions[id].span.line);
            let head_line = starts.fold(ir_line, u32::min);
            let sentence = match &it.obstacle {
                Some(obstacle) => format!("is left to the bound: it {obstacle}"),
                None => "runs only the witness's iteration and its last".into(),
            };
            Some(WitnessLoop {
                ir_line,
                head_line,
                sentence: format!("The loop at {} {sentence}.", checked.place_of(ir_line)),
            })
        });
        Some(loops.collect())
    }
}
