//! The moves that threads may make, and the schedule that some of them are.

use crate::ilr::TermId;
use crate::inputs::{InputKey, Move, Site};
use num_bigint::BigUint;
use std::rc::Rc;

/// The turns of one run follow each other in the order of encoding.
pub(crate) struct Turn {
    /// It is taken.
    pub guard: TermId,
    pub made: Move,
    /// By thread, where it stands before.
    pub sites: Rc<[Site]>,
    /// The thread wakes with no signal.
    pub is_spurious: bool,
}

/// The inputs that make a replay take these turns.
pub(crate) fn schedule<'t>(turns: impl Iterator<Item = &'t Turn>) -> Vec<(InputKey, BigUint)> {
    let (mut switches, mut running, mut moves, mut site) = (Vec::new(), 0, Vec::new(), None);
    for turn in turns {
        moves.push(turn.made);
        site = Some(turn.sites[running]);
        if let Move::Run(next) | Move::Hold(next) = turn.made {
            let goes_on = moves == [Move::Run(running as u8)] && !turn.is_spurious;
            switches.extend((!goes_on).then(|| (InputKey::Switch(turn.sites[running]), Move::pack(&moves))));
            running = next.into();
            moves.clear();
        }
    }
    switches.extend(site.filter(|_| !moves.is_empty()).map(|site| (InputKey::Switch(site), Move::pack(&moves))));
    switches
}
