//! For a memory or heap term, the last operation in it that touched each object.
//!
//! The maps are persistent, so merging two paths costs what differs between them.

use super::targets::arms;
use super::{Lowerer, ObjectId};
use crate::ilr::{Op, TermId};
use imbl::OrdMap;
use imbl::ordmap::DiffItem;
use rustc_hash::FxHashMap;

type History = OrdMap<ObjectId, TermId>;

#[derive(Default)]
pub(super) struct Histories(FxHashMap<TermId, History>);

impl Lowerer<'_> {
    pub fn last_touch(&mut self, state: TermId, object: ObjectId) -> Option<TermId> {
        let mut stack = smallvec::SmallVec::<[TermId; 8]>::from_slice(&[state]);
        while let Some(&term) = stack.last() {
            let known = &self.theory.histories.0;
            if known.contains_key(&term) {
                stack.pop();
                continue;
            }
            let node = self.terms[term];
            let earlier = match node.op {
                Op::InitialMemory | Op::EmptyHeap => &[],
                Op::Select => arms(self.terms, term),
                _ => &node.operands()[..1],
            };
            if let Some(&missing) = earlier.iter().find(|state| !known.contains_key(state)) {
                stack.push(missing);
                continue;
            }
            let mut history = earlier.first().map(|state| known[state].clone()).unwrap_or_default();
            match (node.op, earlier) {
                (Op::Select, [then, otherwise]) => self.merge(&mut history, &known[then], &known[otherwise], term),
                (Op::Select | Op::InitialMemory | Op::EmptyHeap, _) => {}
                (Op::Create | Op::Malloc, _) => {
                    history.insert(ObjectId::of(self.terms, node[1]), term);
                }
                _ => {
                    let targets = self.targets(node[1]);
                    let written = targets.objects().filter(|&object| self.theory.objects.is_accessible(object, true));
                    history.extend(written.map(|object| (object, term)));
                }
            }
            self.theory.histories.0.insert(term, history);
        }
        self.theory.histories.0[&state].get(&object).copied()
    }

    /// An object made on one path only, or whose allocation has failed on one, is taken from the path on which something
    /// can point to it.
    fn merge(&self, merged: &mut History, then: &History, otherwise: &History, select: TermId) {
        for difference in then.diff(otherwise) {
            let (object, touch) = match difference {
                DiffItem::Add(&object, &touch) | DiffItem::Remove(&object, &touch) => {
                    (object, if self.theory.objects.is_global(object) { select } else { touch })
                }
                DiffItem::Update { old: (&object, _), new: (_, &if_born) } => {
                    let fails_here = self.theory.objects[object].stillborn == Some(self.terms[select][0]);
                    (object, if fails_here { if_born } else { select })
                }
            };
            merged.insert(object, touch);
        }
    }
}
