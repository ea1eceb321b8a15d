//! A schedule, as inputs: what happens when a thread comes to a site, in place of its going on.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

/// Threads are numbered from 0 as they start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Move {
    /// The thread runs until the schedule says otherwise, or it cannot go on.
    Run(u8),
    /// The same, and the store that it stands at stays in its buffer.
    Hold(u8),
    /// The oldest store in the thread's buffer reaches memory.
    Flush(u8),
}

impl Move {
    pub fn thread(self) -> usize {
        let (Self::Run(thread) | Self::Hold(thread) | Self::Flush(thread)) = self;
        thread.into()
    }

    /// Two bytes for each, the first move lowest. Links hold this.
    pub(crate) fn pack(moves: &[Self]) -> BigUint {
        let bytes = moves.iter().flat_map(|&it| match it {
            Self::Run(thread) => [thread, 1],
            Self::Hold(thread) => [thread, 2],
            Self::Flush(thread) => [thread, 3],
        });
        BigUint::from_bytes_le(&Vec::from_iter(bytes))
    }

    pub(crate) fn unpack(value: &BigUint) -> Vec<Self> {
        let read = |pair: &[u8]| match *pair {
            [thread, 1] => Some(Self::Run(thread)),
            [thread, 2] => Some(Self::Hold(thread)),
            [thread, 3] => Some(Self::Flush(thread)),
            _ => None,
        };
        value.to_bytes_le().chunks(2).filter_map(read).collect()
    }
}
