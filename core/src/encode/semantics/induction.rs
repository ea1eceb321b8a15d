//! The calls that a proof by induction leaves in a program.

use super::arbitrary::input_result;
use super::cells::Cells;
use super::changes::{Round, Snapshot};
use super::forgetting::{forget, refuse_forgotten_pointer};
use super::lanes::zero;
use super::object_queries::size_of_object;
use crate::analysis::Lineage;
use crate::encode::path::{Execution, Flow};
use crate::encode::trail::{Leap, Mark, Quantifier, Sighting};
use crate::encode::value::{Scalar, Value};
use crate::ilr::{Op, TermId};
use crate::library::ProofCall;
use crate::memory::ObjectId;
use crate::options::CheckKind;
use rustc_hash::FxHashMap;

const STRAY: &str = "a call that only a proof may make";

#[derive(Default)]
pub(super) struct Induction {
    /// The latest of each loop in each call. Rounds are encoded one after another, so that is the one that runs.
    stays: FxHashMap<(u32, Lineage), Stay>,
    /// The quantifiers whose bodies have begun, each with how many indices came before.
    open: Vec<(TermId, Mark, usize)>,
}

/// From entering a loop to leaving it.
struct Stay {
    entry: Snapshot,
    /// Where the present round began.
    previous: Snapshot,
}

impl Induction {
    pub fn call(
        &mut self,
        run: &mut Execution,
        cells: &mut Cells,
        call: ProofCall,
        arguments: &[Value],
    ) -> Flow<Option<Value>> {
        if run.task.program.frames.is_none() {
            return run.unsupported(STRAY);
        }
        let term = |index: usize| arguments[index][0].term;
        let number = |run: &mut Execution, index| match run.build.known(term(index)) {
            Some(number) => Ok(number as u32),
            None => run.unsupported("a loop whose rounds cannot be told apart"),
        };
        match call {
            ProofCall::Loop => {}
            ProofCall::Arrive | ProofCall::Pass => {
                let (number, step) = (number(run, 0)?, number(run, 1)?);
                let values = (call == ProofCall::Pass).then(|| Vec::from_iter((2..arguments.len()).map(term)));
                let (is_supposed, guard, mark) = (run.path.supposing > 0, run.guard(), run.mark());
                run.trail().sightings.push(Sighting { number, step, values, is_supposed, guard, mark });
                if call == ProofCall::Arrive {
                    self.arrive(run, cells, number, step)?;
                }
            }
            ProofCall::Forget => {
                let key = (number(run, 0)?, run.here.lineage);
                let Some(stay) = self.stays.get_mut(&key) else { return run.unsupported(STRAY) };
                stay.entry.restore(run);
                let frame = run.task.program.frames.as_ref().and_then(|frames| frames.get(&key));
                let changes = frame.map(|frame| forget(run, cells, frame, stay.entry.first_new)).unwrap_or_default();
                stay.previous = Snapshot::of(run);
                let leap = Leap { number: key.0, site: run.here.site(), mark: run.mark(), changes };
                run.trail().leaps.push(leap);
            }
            ProofCall::Suppose => run.path.supposing = run.path.supposing.saturating_add_signed(number(run, 0)? as i32),
            ProofCall::Claim => {
                let fails = run.build.not(term(0));
                run.oblige(CheckKind::Invariant, run.here.at, fails)?;
            }
            ProofCall::Plain => return Ok(Some(term(0).into())),
            ProofCall::Peek => {
                let offset = number(run, 1)?;
                let pointer = run.build.advance(term(0), offset.into());
                let value = peek(run, cells, pointer);
                if run.build.decided(term(2)) != Some(false) {
                    refuse_forgotten_pointer(run, value)?;
                }
                return Ok(Some(value.into()));
            }
            ProofCall::Offset => return Ok(Some(run.build.offset_of(term(0)).into())),
            ProofCall::Size => return Ok(Some(size_of_object(run.build, term(0)).into())),
            ProofCall::Instance => {
                let value = input_result(run, ObjectId::NOWHERE, "instance");
                self.open.push((value[0].term, run.mark(), run.trail().indices.len()));
                return Ok(Some(value));
            }
            ProofCall::Decided => self.close_quantifier(run, term(0), term(1)),
        }
        Ok(None)
    }

    fn arrive(&mut self, run: &mut Execution, cells: &Cells, number: u32, step: u32) -> Flow {
        let (key, now) = ((number, run.here.lineage), Snapshot::of(run));
        if step == 0 {
            self.stays.insert(key, Stay { entry: now.clone(), previous: now });
            return Ok(());
        }
        let Some(Stay { entry, previous }) = self.stays.get_mut(&key) else { return run.unsupported(STRAY) };
        let given = run.task.program.frames.as_ref().expect("it is a proof's program");
        let known = run.trail().grown.as_ref().unwrap_or(given).get(&key).cloned().unwrap_or_default();
        let mut round = Round { entry, previous: &std::mem::replace(previous, now), frame: known.clone() };
        let outcome = round.account_for(run, cells);
        if round.frame != known {
            run.trail().grown.get_or_insert_with(|| given.clone()).insert(key, round.frame);
        }
        outcome
    }

    fn close_quantifier(&mut self, run: &mut Execution, decides: TermId, variable: TermId) {
        let Some(place) = self.open.iter().rposition(|it| it.0 == variable) else { return };
        let (_, mark, first_index) = self.open.remove(place);
        let is_complete = run.failures_since(mark).into_iter().fold(run.guard(), |all, failure| {
            let passes = run.build.deferred(Op::Not, &[failure]);
            run.build.deferred(Op::And, &[all, passes])
        });
        let indices = first_index..run.trail().indices.len();
        run.trail().quantifiers.push(Quantifier { variable, decides, is_complete, indices });
    }
}

fn peek(run: &mut Execution, cells: &Cells, pointer: TermId) -> TermId {
    let ty = run.here.instruction().ty;
    let size = run.build.offset(run.task.module.types.store_size(ty));
    let valid = run.build.with_parameter(Op::ValidAccess, 0, &[run.path.heap, pointer, size]);
    let (Scalar { term: read, .. }, zero) = (cells.read(run, pointer, ty)[0], zero(run, ty)[0].term);
    run.build.select(valid, read, zero)
}
