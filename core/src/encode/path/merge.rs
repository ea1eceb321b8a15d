//! How paths meet.

use super::guards::{GuardId, Guards};
use super::state::Path;
use crate::encode::builder::Builder;
use crate::encode::placements::choose_address;
use crate::encode::position::Position;
use crate::encode::value::Value;
use crate::ilr::{Chooser, LONGEST_CHAIN, Op, TermId, first_of};
use std::collections::BTreeMap;

/// More, such as the exits of a long loop or the cases of a large switch, are merged as a balanced tree.
const MOST_PATHS_MERGED_IN_TURN: usize = 4 * LONGEST_CHAIN;

/// Each path with the condition that it is taken, given the guard under which it is listed.
type Climbing = BTreeMap<GuardId, (Ladder, TermId)>;

/// Paths that are yet to be made one.
struct Ladder {
    /// The last whose condition holds is taken.
    rungs: Vec<(TermId, Path)>,
    otherwise: Path,
}

/// Lent by `Formula::merge`.
pub(super) struct Merger<'e, 'a> {
    pub build: &'e mut Builder<'a>,
    pub guards: &'e mut Guards,
    /// Where they meet.
    pub here: Position<'a>,
}

impl Merger<'_, '_> {
    /// Makes one path of several that exclude each other, by moving each up the tree of guards until it meets another.
    /// Each choice between them is put down to the branch that parted them.
    pub fn merge(&mut self, mut paths: Vec<Path>) -> Option<Path> {
        if paths.len() <= 1 {
            return paths.pop();
        }
        let (mut climbing, are_many) = (Climbing::new(), paths.len() > MOST_PATHS_MERGED_IN_TURN);
        for path in paths {
            let (guard, alone) = (path.guard, Ladder { rungs: Vec::new(), otherwise: path });
            self.list_under(&mut climbing, guard, alone, TermId::TRUE);
        }
        loop {
            let (id, (ladder, taken)) = climbing.pop_last()?;
            if climbing.is_empty() {
                let guard = self.guards.narrow(self.build, id, taken);
                self.here.note_origin(self.build);
                return Some(Path { guard, ..self.collapse(ladder) });
            }
            if let Some(record) = &mut self.build.record {
                record.move_to_branch(id.index(), TermId::new(self.build.rewriter.terms.count()));
            }
            let guard = self.guards[id];
            let (ladder, taken) = match guard.sibling.and_then(|sibling| Some((sibling, climbing.remove(&sibling)?))) {
                None => (ladder, self.build.deferred(Op::And, &[guard.literal, taken])),
                Some((sibling, (mut other, other_taken))) => {
                    let other_literal = self.guards[sibling].literal;
                    let either = match (taken, other_taken) {
                        (TermId::TRUE, rest) => self.build.deferred(Op::Or, &[guard.literal, rest]),
                        (rest, TermId::TRUE) => self.build.deferred(Op::Or, &[other_literal, rest]),
                        _ => self.build.deferred(Op::Select, &[guard.literal, taken, other_taken]),
                    };
                    let mut shorter = (guard.literal, ladder);
                    if shorter.1.rungs.len() > other.rungs.len() {
                        shorter = (other_literal, std::mem::replace(&mut other, shorter.1));
                    }
                    other.rungs.push((shorter.0, self.collapse(shorter.1)));
                    if !are_many {
                        other = Ladder { otherwise: self.collapse(other), rungs: Vec::new() };
                    }
                    (other, either)
                }
            };
            self.list_under(&mut climbing, guard.parent, ladder, taken);
        }
    }

    fn list_under(&mut self, climbing: &mut Climbing, id: GuardId, ladder: Ladder, taken: TermId) {
        let entry = match climbing.remove(&id) {
            None => (ladder, taken),
            Some((other, other_taken)) => {
                let (path, other) = (self.collapse(ladder), self.collapse(other));
                let both = Ladder { rungs: Vec::new(), otherwise: self.choose(taken, path, other) };
                (both, self.either(taken, other_taken))
            }
        };
        climbing.insert(id, entry);
    }

    fn collapse(&mut self, Ladder { mut rungs, otherwise }: Ladder) -> Path {
        rungs.reverse();
        first_of(self, rungs, otherwise)
    }
}

impl Chooser<Path> for Merger<'_, '_> {
    fn either(&mut self, left: TermId, right: TermId) -> TermId {
        self.build.deferred(Op::Or, &[left, right])
    }

    fn choose(&mut self, condition: TermId, mut then: Path, otherwise: Path) -> Path {
        then.memory = self.build.select(condition, then.memory, otherwise.memory);
        then.heap = self.build.select(condition, then.heap, otherwise.heap);
        then.unwritten = self.build.select(condition, then.unwritten, otherwise.unwritten);
        self.build.name(then.memory, || "mem".into());
        self.build.name(then.heap, || "live".into());
        for (ours, theirs) in then.focus.iter_mut().zip(otherwise.focus) {
            *ours = self.build.deferred(Op::Select, &[condition, *ours, theirs]);
        }
        then.starved = self.build.deferred(Op::Select, &[condition, then.starved, otherwise.starved]);
        then.supposing = then.supposing.min(otherwise.supposing);
        then.on_stack.extend(otherwise.on_stack);
        then.on_stack.sort_unstable();
        then.on_stack.dedup();
        then.free_address = choose_address(self.build, condition, then.free_address, otherwise.free_address);
        for (slot, (ours, theirs)) in then.slots.iter_mut().zip(otherwise.slots).enumerate() {
            if let Some(chosen) = choose_value(self.build, condition, ours, theirs) {
                self.here.name_slot(self.build, slot, chosen);
            }
        }
        choose_value(self.build, condition, &mut then.result, otherwise.result);
        then
    }
}

/// Gives back the value if it is a new one.
fn choose_value<'v>(
    build: &mut Builder,
    condition: TermId,
    ours: &'v mut Option<Value>,
    theirs: Option<Value>,
) -> Option<&'v Value> {
    match (&ours, theirs) {
        (Some(a), Some(b)) if *a != b => {
            let chosen = a.iter().zip(b.iter()).map(|(&a, &b)| build.choose(condition, a, b)).collect();
            return Some(ours.insert(chosen));
        }
        (None, theirs) => *ours = theirs,
        _ => {}
    }
    None
}
