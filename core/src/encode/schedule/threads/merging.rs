//! How states meet.
//!
//! Merging is always right, but it turns constants into choices that only the solver can see through. So states whose
//! constants differ stay apart for as long as they are few.

use super::Interleaver;
use super::state::{Constants, State, Thread};
use crate::encode::builder::Builder;
use crate::encode::value::Value;
use crate::encode::world::Interleavings;
use crate::fingerprint::fingerprint;
use crate::ilr::{Op, TermId};
use std::collections::BTreeMap;
use std::rc::Rc;

/// With the threads in the same places.
const MOST_KEPT_APART: usize = 256;
const STATES_BEFORE_ALL_ARE_MERGED: usize = 30_000;

/// Zero for what is no constant, and for zero itself, which most memory begins with.
pub(super) fn print_of(build: &mut Builder, value: &Value) -> u64 {
    value.iter().fold(0, |print, scalar| {
        let normal = build.normal(scalar.term);
        let terms = &build.rewriter.terms;
        let parts = match terms[normal].op {
            Op::Pointer => terms.known(terms[normal][0]).zip(terms.known(terms[normal][1])),
            _ if terms.width(normal) == 0 => None,
            _ => terms.known(normal).map(|number| (0, number)),
        };
        parts.filter(|&parts| parts != (0, 0)).map_or(print, |parts| fingerprint((print, parts)))
    })
}

impl<'a> Interleaver<'_, 'a> {
    /// Brings the key and the print of a parked thread up to date.
    pub(super) fn seal(&mut self, mut thread: Thread<'a>) -> Rc<Thread<'a>> {
        let values = thread.values().flatten().chain(thread.buffer.iter().map(|it| &it.stored.value));
        let mut prints = Vec::from_iter(values.map(|value| print_of(&mut self.formula.build, value)));
        prints.extend(
            thread
                .anchors()
                .map(|anchor| if anchor.changed == TermId::TRUE { 2 } else { u64::from(anchor.is_overtaken) }),
        );
        (thread.print, thread.key) = (fingerprint(prints), Rc::new(thread.make_key()));
        Rc::new(thread)
    }

    /// For states with equal keys.
    pub(super) fn gather(&mut self, arrivals: Vec<State<'a>>) -> Vec<State<'a>> {
        let mut alike = BTreeMap::<u64, Vec<State>>::new();
        for state in arrivals {
            let prints = Vec::from_iter(state.threads.iter().map(|thread| thread.print));
            alike.entry(fingerprint((state.constants.print, prints))).or_default().push(state);
        }
        let are_many = alike.len() > MOST_KEPT_APART || self.states > STATES_BEFORE_ALL_ARE_MERGED;
        if are_many || self.interleavings == Interleavings::Merged {
            return vec![self.merge(alike.into_values().flatten().collect())];
        }
        alike.into_values().map(|states| self.merge(states)).collect()
    }

    /// The threads' values travel in the paths' slots.
    pub(super) fn merge(&mut self, mut states: Vec<State<'a>>) -> State<'a> {
        if states.len() == 1 {
            return states.remove(0);
        }
        let mut merged = states[0].clone();
        let differs =
            |&number: &usize| states.iter().any(|it| !Rc::ptr_eq(&it.threads[number], &merged.threads[number]));
        let mut threads =
            Vec::from_iter((0..merged.threads.len()).filter(differs).map(|it| (it, (*merged.threads[it]).clone())));
        let mut paths = Vec::new();
        for State { mut path, threads: theirs, constants, .. } in states {
            for (number, thread) in &mut threads {
                let mut other = (*theirs[*number]).clone();
                thread.absorb(&mut other);
                other.visit_values(&mut |value| path.slots.push(value.take()));
            }
            if constants.print != merged.constants.print {
                merged.constants = Constants::default();
            }
            paths.push(path);
        }
        merged.path = self.formula.merge(self.start, paths).expect("there are several");
        let mut values = std::mem::take(&mut merged.path.slots).into_iter();
        for (number, mut thread) in threads {
            thread.visit_values(&mut |value| *value = values.next().flatten());
            merged.threads[number] = self.seal(thread);
        }
        merged
    }
}

impl Thread<'_> {
    /// All but the values of one with the same key.
    fn absorb(&mut self, other: &mut Self) {
        self.frames.iter_mut().zip(&other.frames).for_each(|(ours, theirs)| ours.parked.absorb(&theirs.parked));
        for (ours, theirs) in self.anchors().zip(other.anchors()) {
            ours.turns = ours.turns.max(theirs.turns);
            ours.is_overtaken |= theirs.is_overtaken && theirs.changed != TermId::TRUE;
            if ours.locks != theirs.locks {
                theirs.changed = TermId::TRUE;
            }
        }
    }

    /// In an order that depends on the key alone.
    fn visit_values(&mut self, visit: &mut dyn FnMut(&mut Option<Value>)) {
        self.frames.iter_mut().flat_map(|it| it.slots.iter_mut().chain(&mut it.parked.values)).for_each(&mut *visit);
        for anchor in self.anchors() {
            anchor.values.iter_mut().for_each(&mut *visit);
            visit_term(&mut anchor.changed, visit);
        }
        for store in &mut self.buffer {
            let mut value = Some(store.stored.value.clone());
            visit(&mut value);
            value.into_iter().for_each(|value| store.stored.value = value);
            visit_term(&mut store.pointer, visit);
            visit_term(&mut store.stored.takes_effect, visit);
        }
    }
}

fn visit_term(term: &mut TermId, visit: &mut dyn FnMut(&mut Option<Value>)) {
    let mut value = Some(Value::from(*term));
    visit(&mut value);
    value.into_iter().for_each(|value| *term = value[0].term);
}
