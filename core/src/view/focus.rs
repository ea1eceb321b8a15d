//! The one selection. Whatever is picked comes down to lines of the IR, and every view says which lines a thing is from.

use super::{Request, Session};
use crate::host::Host;
use crate::ir::{InstructionId, Module};
use serde::{Deserialize, Serialize};

/// A place in the program's own source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    /// In bytes from 1; 0 stands for the whole line.
    pub column: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Selection {
    /// The instructions placed in this stretch, or if there are none, on its lines.
    Source { from: Position, to: Position },
    /// Lines of the IR.
    Ir(Vec<u32>),
}

/// Both are sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Focus {
    pub ir_lines: Vec<u32>,
    pub source: Vec<Position>,
}

impl Focus {
    pub fn touches(&self, ir_lines: &[u32]) -> bool {
        ir_lines.iter().any(|line| self.ir_lines.binary_search(line).is_ok())
    }
}

/// For code that was inlined from a header, the place of the call.
pub(super) fn position(module: &Module, instruction: InstructionId) -> Option<Position> {
    let debug = &module.debug;
    let first = module.instructions[instruction].location.map(|id| &debug.locations[id]);
    std::iter::successors(first, |location| location.inlined_at.map(|id| &debug.locations[id]))
        .take(debug.locations.len())
        .find(|location| debug.scopes[location.scope].file == 0 && location.line > 0)
        .map(|location| Position { line: location.line, column: location.column })
}

/// `None` in library code.
pub(super) fn ir_line(module: &Module, instruction: InstructionId) -> Option<u32> {
    let instruction = &module.instructions[instruction];
    (!module.functions[instruction.function].library).then_some(instruction.span.line)
}

pub(super) fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort_unstable();
    items.dedup();
    items
}

impl Request for Selection {
    type Answer = Focus;

    fn answer(self, session: &mut Session, _: &dyn Host) -> Option<Focus> {
        let module = session.checked()?.module();
        let placed = || {
            let instructions = (0..module.instructions.len()).map(InstructionId::new);
            instructions.filter_map(|id| Some((ir_line(module, id)?, position(module, id)?)))
        };
        Some(match self {
            Self::Ir(lines) => {
                let ir_lines = sorted(lines);
                let source =
                    sorted(placed().filter(|(line, _)| ir_lines.binary_search(line).is_ok()).map(|(_, at)| at));
                Focus { ir_lines, source }
            }
            Self::Source { from, to } => {
                let on_lines: Vec<_> = placed().filter(|(_, at)| (from.line..=to.line).contains(&at.line)).collect();
                let inside: Vec<_> = on_lines.iter().copied().filter(|(_, at)| (from..to).contains(at)).collect();
                let found = if inside.is_empty() { on_lines } else { inside };
                Focus { ir_lines: sorted(found.iter().map(|it| it.0)), source: sorted(found.iter().map(|it| it.1)) }
            }
        })
    }
}
