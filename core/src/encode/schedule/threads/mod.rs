//! Which thread moves next.
//!
//! A *state* is a path with a place in the unrolled program for each thread. In a *turn* one thread goes on to the next place
//! where another could get in its way, and which thread that is, is left to the solver. Every turn leads to a later state, so
//! states are taken in order, and those that meet are merged as paths are. So the formula is an ordinary one, and grows with
//! the number of states and not of interleavings.

mod buffers;
mod calls;
mod choice;
mod idleness;
mod jumps;
mod merging;
mod primitives;
mod races;
mod state;
mod touches;
mod turn;

use super::{MOST_STEPS, STEPS_BETWEEN_POLLS, Unrolling};
use crate::encode::company::Touch;
use crate::encode::obligations::Obligations;
use crate::encode::path::{Formula, Path};
use crate::encode::plan::Liveness;
use crate::encode::position::Position;
use crate::encode::semantics::Semantics;
use crate::encode::sharing::Sharing;
use crate::encode::task::Task;
use crate::encode::world::Interleavings;
use crate::host::Interrupt;
use crate::inputs::{ScopeId, Site};
use crate::ir::{FunctionId, InstructionId};
use crate::limit::Limit;
use crate::options::Switches;
use crate::rewrite::MAX_TERMS;
use rustc_hash::FxHashMap;
use state::{Keys, State};
use std::collections::BTreeMap;

/// What taking up a state costs, in instructions.
const STEPS_OF_A_STATE: usize = 64;
/// Once a new rival is known the encoding is of no use, but it goes on for a while to find more.
const STATES_AFTER_A_LESSON: usize = 64;

struct Interleaver<'e, 'a> {
    task: &'a Task<'a>,
    start: Position<'a>,
    formula: &'e mut Formula<'a>,
    semantics: &'e mut Semantics,
    sharing: &'e mut Sharing,
    /// `Asked` and `Merged` stand for all.
    interleavings: Interleavings,
    /// It keeps more states apart, so it is done only where a thread can try a lock and give up.
    watches_overtaking: bool,
    liveness: Liveness,
    unrolling: Unrolling,
    /// The numbers that calls and blocks have in the record. Each is there once for all interleavings.
    contexts: FxHashMap<(ScopeId, FunctionId), usize>,
    blocks: FxHashMap<(ScopeId, InstructionId), usize>,
    steps: usize,
    states: usize,
    expansion: Expansion<'a>,
}

/// The turns from one state.
#[derive(Default)]
struct Expansion<'a> {
    successors: Vec<State<'a>>,
    /// The paths of the current turn that have parted, and may meet again.
    waiting: BTreeMap<Keys, Vec<State<'a>>>,
    /// Where the current turn began.
    first_site: Option<Site>,
    /// By thread, the accesses that it stands at, each with whether it is atomic.
    pending: Vec<Vec<(Touch, bool)>>,
    /// A run has ended where none was known to, so the turns must be taken again.
    is_void: bool,
}

/// Follows every thread of a path, until each has ended or the builder is interrupted.
pub(in crate::encode) fn interleave<'a>(
    formula: &mut Formula<'a>,
    semantics: &mut Semantics,
    sharing: &mut Sharing,
    start: Position<'a>,
    path: Path,
) -> Unrolling {
    let interleavings = match (start.task.world.interleavings, start.task.options.switches) {
        (Interleavings::Asked, Switches::AtMost(most)) => Interleavings::Switches(most),
        (interleavings, _) => interleavings,
    };
    let (liveness, unrolling, contexts, blocks, expansion) = Default::default();
    formula.company();
    let mut interleaver = Interleaver {
        task: start.task,
        start,
        formula,
        semantics,
        sharing,
        interleavings,
        watches_overtaking: start.task.module.functions.iter().any(|it| it.library && it.name.contains("_try")),
        liveness,
        unrolling,
        contexts,
        blocks,
        steps: 0,
        states: 0,
        expansion,
    };
    interleaver.run(path);
    Unrolling { scopes: interleaver.sharing.scopes.clone(), ..interleaver.unrolling }
}

impl<'a> Interleaver<'_, 'a> {
    fn run(&mut self, path: Path) {
        let (mut obligations, lessons, mut last_state) = (self.formula.take_obligations(), self.sharing.lessons, None);
        let first = self.first_state(path);
        let mut queue = BTreeMap::from([(self.place_in_queue(&first), vec![first])]);
        while let Some((_, arrivals)) = queue.pop_first() {
            for state in self.gather(arrivals) {
                if self.sharing.lessons > lessons {
                    last_state.get_or_insert(2 * self.states + STATES_AFTER_A_LESSON);
                }
                if self.formula.build.is_interrupted() || last_state.is_some_and(|last| self.states > last) {
                    queue.clear();
                    break;
                }
                obligations.append(self.expand(&state));
                for successor in std::mem::take(&mut self.expansion.successors) {
                    queue.entry(self.place_in_queue(&successor)).or_default().push(successor);
                }
            }
        }
        self.formula.enter(obligations);
    }

    /// Who has just run, and what a run has spent, matter only under a bound.
    fn place_in_queue(&self, state: &State) -> (Keys, usize, u32) {
        let is_bounded = matches!(self.interleavings, Interleavings::Switches(_) | Interleavings::Delays(_));
        (state.keys(), if is_bounded { state.current } else { 0 }, state.spent)
    }

    fn expand(&mut self, state: &State<'a>) -> Obligations {
        let turns = self.unrolling.turns.len();
        self.states += 1;
        loop {
            self.count_steps(STEPS_OF_A_STATE);
            self.expansion = Expansion::default();
            self.take_turns(state);
            let obligations = self.formula.take_obligations();
            if !self.expansion.is_void {
                return obligations;
            }
            self.unrolling.turns.truncate(turns);
        }
    }

    fn count_steps(&mut self, steps: usize) {
        self.steps += steps;
        if self.steps % STEPS_BETWEEN_POLLS >= steps || self.formula.build.is_interrupted() {
            return;
        }
        if self.steps > MOST_STEPS {
            self.formula.build.interrupt(Interrupt::Exceeded(Limit::Instructions(MOST_STEPS)));
        } else if self.formula.weight() + self.sharing.scopes.count() / 2 + 2 * self.unrolling.turns.len() > MAX_TERMS {
            self.formula.build.interrupt(Interrupt::Exceeded(Limit::EncodedTerms(MAX_TERMS)));
        } else {
            self.formula.build.poll();
        }
    }
}
