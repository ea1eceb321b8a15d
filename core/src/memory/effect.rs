//! What each lowering does for a read, in the words that the page uses.

use super::Lowering;
use crate::rewrite::RuleId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub(crate) enum Effect {
    #[strum(to_string = "hit")]
    Hits,
    #[strum(to_string = "skipped")]
    Skips,
    /// Passes any number of stores at once.
    #[strum(to_string = "skipped")]
    Leaps,
    #[strum(to_string = "to the solver")]
    Leaves,
    #[strum(to_string = "split")]
    Splits,
    /// Restates a store as a write to one object.
    Narrows,
}

impl Effect {
    /// `None` for a rule that compares no read with a store.
    pub fn of(rule: RuleId) -> Option<Self> {
        use Lowering::*;
        Some(match Lowering::ALL.get(rule.index())? {
            ReadHit | ReadRepeat | ReadShift => Self::Hits,
            OtherObject | OtherOffset | OtherInterval => Self::Skips,
            MapHit | MapMiss | MapLeap => Self::Leaps,
            Undecided | MapCases | ReadRange | Instantiate => Self::Leaves,
            ReadSplit | ReadSelect | ContentsSelect => Self::Splits,
            ContentsStore | ContentsRange => Self::Narrows,
            _ => return None,
        })
    }
}
