//! Two functions that are compared: their texts, their runs, and what would repair them.

use super::ir_text::{is_clutter, tokens};
use super::listing::{Style, Token, shortened};
use super::place::position;
use super::{Checked, Request, Session, SideBySide, Trace, Trial};
use crate::check::{Repair, repairs};
use crate::host::Host;
use crate::ir::{FunctionId, InstructionId};
use crate::options::{Options, PoisonMode};
use serde::{Deserialize, Serialize};

const MOST_LINES: usize = 600;
const LONGEST_LINE: usize = 200;

/// With this run, if there is a counterexample.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PairOf(pub Trace);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShownPair {
    pub functions: [Vec<FunctionLine>; 2],
    pub runs: SideBySide,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FunctionLine {
    pub number: u32,
    pub ir_lines: Vec<u32>,
    pub tokens: Vec<Token>,
}

impl Request for PairOf {
    type Answer = ShownPair;

    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<ShownPair> {
        let checked = session.checked()?;
        let pair = checked.program()?.pair.as_ref()?;
        // Optimised code keeps too little of its variables.
        let by_source = checked.has_source() && checked.program()?.poison == PoisonMode::Eager;
        let functions = [pair.first, pair.second].map(|id| lines(checked, id, by_source));
        let runs = self.0.open(session, host).and_then(Result::ok);
        let runs = runs.map(|(debugger, program)| debugger.side_by_side(program, by_source, host));
        Some(ShownPair { functions, runs: runs.unwrap_or_default() })
    }
}

fn lines(checked: &Checked, id: FunctionId, by_source: bool) -> Vec<FunctionLine> {
    let (module, function) = (checked.module(), &checked.module().functions[id]);
    let place = |id: InstructionId| {
        let ir_line = module.instructions[id].span.line;
        Some((if by_source { position(module, id)?.line } else { ir_line }, ir_line))
    };
    let places: Vec<(u32, u32)> = function.instructions().filter_map(place).collect();
    let scope = module.debug.scopes.iter().find(|it| by_source && Some(it.subprogram) == function.subprogram);
    let first = scope.and_then(|it| it.start).map_or(function.span.line, |(line, _)| line);
    let text = |line| checked.shown_line(id, line, by_source);
    let last = places.iter().map(|it| it.0).max().unwrap_or(0);
    let last = last + u32::from(!text(last).trim_end().ends_with('}') && text(last + 1).trim_start().starts_with('}'));
    let line = |number| {
        let text = shortened(text(number), LONGEST_LINE);
        let text = if by_source { text } else { text.split(" ; preds").next().unwrap_or_default().trim_end().into() };
        FunctionLine {
            number,
            ir_lines: places.iter().filter(|it| it.0 == number).map(|it| it.1).collect(),
            tokens: if by_source { vec![Token { style: Style::Plain, text }] } else { tokens(&text, true) },
        }
    };
    (first..=last).filter(|&line| by_source || !is_clutter(text(line))).take(MOST_LINES).map(line).collect()
}

/// Of a wrong pair in IR. It needs no check.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RepairPair(pub Trial);

impl Request for RepairPair {
    type Answer = Vec<Repair>;

    fn answer(self, _: &mut Session, host: &dyn Host) -> Option<Vec<Repair>> {
        let Trial { ir, options, target, .. } = self.0;
        Some(repairs(&ir, &Options { target, ..options }, host).unwrap_or_default())
    }
}
