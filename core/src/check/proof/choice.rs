//! Chooses the few invariants that a proof needs from all that hold.

use super::algebras::State;
use super::timeline::{Event, Invariants, Timeline};
use crate::check::questions::Answer;
use crate::ir::Predicate;
use crate::transform::induction::{Comparison, Invariant};
use itertools::Itertools;

/// Few of the invariants that are enough for the events that count, and for themselves. `None` if all are not enough.
pub(super) fn needed(
    timeline: &mut Timeline,
    all: &Invariants,
    counts: &dyn Fn(usize, &Event) -> bool,
) -> Answer<Option<Invariants>> {
    let counts = &|place, event: &Event| matches!(event, Event::Point(_)) || counts(place, event);
    let (mut chosen, mut order) = (vec![Vec::new(); all.len()], Vec::new());
    loop {
        let question = timeline.question(&chosen, counts)?;
        if timeline.satisfy(&question)?.is_none() {
            break;
        }
        let fault = timeline.first_fault(&chosen).unwrap_or(usize::MAX);
        let supposed = timeline
            .points()
            .filter(|(place, it)| *place < fault && it.is_supposed && timeline.simulation.holds(it.guard));
        let broken = supposed.flat_map(|(_, point)| {
            let state = timeline.state(point);
            all[point.number].iter().filter(move |it| !State(&state).satisfies(it)).map(|it| (point.number, it))
        });
        let Some((number, invariant)) = broken.min_by_key(|it| it.1.weight()) else { return Ok(None) };
        chosen[number].push(invariant.clone());
        order.push((number, invariant));
    }
    // One that was chosen early may have been made needless by a later one, and with it what it needed.
    order.reverse();
    while let Some(place) = first_needless(timeline, &mut chosen, &order, counts) {
        order.remove(place);
        order.rotate_left(place);
    }
    Ok(Some(chosen.into_iter().map(with_equations).collect()))
}

/// `x <= y` and `x >= y` become `x == y`.
fn with_equations(invariants: Vec<Invariant>) -> Vec<Invariant> {
    use Predicate::*;
    let with =
        |it: &Invariant, predicate| Invariant { claim: Comparison { predicate, ..it.claim.clone() }, ..it.clone() };
    let joined = invariants.iter().map(|it| {
        let is_half = |pair: &[Predicate; 2]| {
            pair.contains(&it.claim.predicate) && pair.iter().all(|&half| invariants.contains(&with(it, half)))
        };
        if [[Sle, Sge], [Ule, Uge]].iter().any(is_half) { with(it, Eq) } else { it.clone() }
    });
    joined.unique().collect()
}

/// Takes it out of `chosen`. Showing that one is needless may be too hard, and then it stays.
fn first_needless(
    timeline: &mut Timeline,
    chosen: &mut Invariants,
    order: &[(usize, &Invariant)],
    counts: &dyn Fn(usize, &Event) -> bool,
) -> Option<usize> {
    const WORK: u64 = 100;
    order.iter().position(|&(number, invariant)| {
        let mut fewer = chosen.clone();
        fewer[number].retain(|it| it != invariant);
        let host = timeline.questions.host;
        let answer = host.within(WORK, || timeline.question(&fewer, counts).and_then(|it| timeline.satisfy(&it)));
        let is_needless = matches!(answer, Ok(None));
        if is_needless {
            *chosen = fewer;
        }
        is_needless
    })
}
