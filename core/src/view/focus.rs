//! The one selection. Whatever is picked comes down to lines of the IR, and every view says which lines a thing is from.

use super::place::sorted;
use super::source_map::Anchor;
use super::{Checked, Request, Session};
use crate::host::Host;
use crate::source::Position;
use serde::{Deserialize, Serialize};
use std::ops::Range;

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

impl Checked {
    /// Also says whether a stretch with no instruction of its own was taken for its lines.
    pub(super) fn resolve(&self, selection: &Selection) -> (Focus, bool) {
        let map = self.source_map();
        match *selection {
            Selection::Ir(ref lines) => {
                let ir_lines = sorted(lines.iter().copied());
                let anchors = map.anchors.iter().chain(&map.distant).filter(|it| ir_lines.binary_search(&it.1).is_ok());
                (Focus { source: sorted(anchors.map(|it| it.0)), ir_lines }, false)
            }
            Selection::Source { from, to } => {
                let within = |stretch: Range<Position>| {
                    let among =
                        |all: &[Anchor]| Vec::from_iter(all.iter().copied().filter(|it| stretch.contains(&it.0)));
                    [&map.anchors, &map.distant].into_iter().map(|all| among(all)).find(|found| !found.is_empty())
                };
                let inside = within(from..to);
                let is_widened = inside.is_none();
                let lines = Position { column: 0, ..from }..Position { column: u32::MAX, ..to };
                let found = inside.or_else(|| within(lines)).unwrap_or_default();
                let (ir_lines, source) = (sorted(found.iter().map(|it| it.1)), sorted(found.iter().map(|it| it.0)));
                (Focus { ir_lines, source }, is_widened)
            }
        }
    }
}

impl Request for Selection {
    type Answer = Focus;

    fn answer(self, session: &mut Session, _: &dyn Host) -> Option<Focus> {
        Some(session.checked()?.resolve(&self).0)
    }
}
