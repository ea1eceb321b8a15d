//! An asserted equation that only gives an array a name is solved by putting the array in the place of the name.

use super::written::{Written, conjuncts, is_equation};
use crate::ilr::{Op, TermId, Terms};
use rustc_hash::FxHashMap;

pub(super) struct Definitions {
    /// By name.
    meanings: FxHashMap<TermId, TermId>,
    /// `None` while under way.
    done: FxHashMap<TermId, Option<TermId>>,
}

impl Definitions {
    pub fn of(terms: &Terms, assertions: &[TermId]) -> Self {
        let mut meanings = FxHashMap::default();
        for node in conjuncts(terms, assertions).into_iter().map(|it| terms[it]).filter(|it| is_equation(terms, it)) {
            let is_free =
                |&(name, _): &(TermId, TermId)| terms[name].op == Op::Variable && !meanings.contains_key(&name);
            meanings.extend([(node[0], node[1]), (node[1], node[0])].into_iter().find(is_free));
        }
        Self { meanings, done: FxHashMap::default() }
    }

    pub fn count(&self) -> usize {
        self.meanings.len()
    }

    /// What a term has been replaced by, if anything.
    pub fn replacement(&self, term: TermId) -> TermId {
        self.done.get(&term).copied().flatten().unwrap_or(term)
    }

    /// A definition that turns out to be circular stays an equation. Any other becomes true.
    pub fn substitute(&mut self, written: &mut Written, root: TermId) -> TermId {
        let mut stack = vec![root];
        while let Some(&term) = stack.last() {
            let (node, meaning) = (written.terms[term], self.meanings.get(&term));
            if self.done.entry(term).or_default().is_some() {
                stack.pop();
                continue;
            }
            let parts = meaning.map_or(node.operands(), std::slice::from_ref);
            let result = |part: &TermId| self.done.get(part).copied().flatten();
            match parts.iter().find(|part| result(part).is_none()) {
                Some(circular) if self.done.contains_key(circular) => {
                    while let Some(last) = stack.pop_if(|last| self.meanings.remove(last).is_none()) {
                        self.done.remove(&last);
                    }
                }
                Some(&missing) => stack.push(missing),
                None => {
                    let new = meaning.and_then(result).unwrap_or_else(|| {
                        let node = node.map_operands(|it| result(&it).expect("its operands are done"));
                        let is_true = is_equation(&written.terms, &node) && node[0] == node[1];
                        if is_true { TermId::TRUE } else { written.remake(term, node) }
                    });
                    self.done.insert(term, Some(new));
                }
            }
        }
        self.done[&root].expect("the root is done last")
    }
}
