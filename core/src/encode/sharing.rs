//! What has been learnt of where threads get in each other's way. Only there does the encoder switch threads.
//!
//! Two accesses are rivals if they may touch one byte, one writes, and neither a common lock nor starting and joining keeps
//! them apart. If some run is left out for want of a switch, a run that is not left out has two rivals that were not known
//! to be. So an encoding that finds no new ones has left nothing out.

use crate::analysis::Lineage;
use crate::inputs::{ScopeId, Scopes, Site};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::rc::Rc;

/// An access of at most this many bytes is found by where it starts.
const NARROW: u64 = 16;

/// A thread goes by the scope that it starts in.
pub(crate) type ThreadName = ScopeId;

/// An instruction of one thread in all its rounds, or the step that it opens.
pub(crate) type Operation = (ThreadName, Lineage);

/// It holds for any encoding of one program.
#[derive(Default)]
pub(crate) struct Sharing {
    /// The encodings have these in common, so that a site means the same in each.
    pub scopes: Scopes,
    /// Where a run may end. The other threads must get their turn first.
    pub last_chances: FxHashSet<Site>,
    /// How many rivals are known.
    pub lessons: usize,
    rivals: FxHashMap<Operation, Vec<ThreadName>>,
    seen: FxHashSet<(Site, Access)>,
    /// By the site that made the object. The wide ones are under `None`.
    accesses: FxHashMap<Site, BTreeMap<Option<u64>, Vec<Access>>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Access {
    pub operation: Operation,
    /// The first, and the one after the last.
    pub bytes: (u64, u64),
    pub writes: bool,
    pub role: Role,
    /// Those that no other thread can hold, as an object and an offset.
    pub locks: Vec<(Site, u64)>,
    pub clock: Clock,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Plain,
    Acquires,
    /// It can be made before any rival that acquires or releases, with the same result.
    Releases,
}

/// By thread, how many threads that one is known to have started; the greatest number once it has been joined.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Clock(Rc<BTreeMap<ThreadName, u32>>);

impl Clock {
    fn time(&self, thread: ThreadName) -> u32 {
        self.0.get(&thread).copied().unwrap_or(0)
    }

    pub fn note_start(&mut self, by: ThreadName) {
        *Rc::make_mut(&mut self.0).entry(by).or_default() += 1;
    }

    pub fn note_join(&mut self, joined: ThreadName, its_clock: &Self) {
        for (thread, time) in its_clock.times().chain([(joined, u32::MAX)]) {
            let known = Rc::make_mut(&mut self.0).entry(thread).or_default();
            *known = time.max(*known);
        }
    }

    pub fn times(&self) -> impl Iterator<Item = (ThreadName, u32)> {
        self.0.iter().map(|(&thread, &time)| (thread, time))
    }
}

impl Access {
    fn precedes(&self, other: &Self) -> bool {
        other.clock.time(self.operation.0) > self.clock.time(self.operation.0)
    }

    fn is_rival_of(&self, other: &Self) -> bool {
        self.operation.0 != other.operation.0
            && (self.writes || other.writes)
            && self.bytes.0 < other.bytes.1
            && other.bytes.0 < self.bytes.1
            && !self.precedes(other)
            && !other.precedes(self)
            && self.locks.iter().all(|lock| !other.locks.contains(lock))
    }
}

impl Sharing {
    /// The threads that may have to move before the operation.
    pub fn rivals(&self, operation: Operation) -> &[ThreadName] {
        self.rivals.get(&operation).map_or(&[], Vec::as_slice)
    }

    pub fn note(&mut self, object: Site, access: Access) {
        if !self.seen.insert((object, access.clone())) {
            return;
        }
        let (known, (start, end)) = (self.accesses.entry(object).or_default(), access.bytes);
        let near = known.range(Some(start.saturating_sub(NARROW))..=Some(end)).map(|it| it.1).chain(known.get(&None));
        for other in near.flatten().filter(|other| access.is_rival_of(other)) {
            for (one, rival) in [(&access, other), (other, &access)] {
                let rivals = self.rivals.entry(one.operation).or_default();
                if (one.role != Role::Releases || rival.role == Role::Plain) && !rivals.contains(&rival.operation.0) {
                    rivals.push(rival.operation.0);
                    self.lessons += 1;
                }
            }
        }
        known.entry((end - start <= NARROW).then_some(start)).or_default().push(access);
    }
}
