//! Equality between arrays, as far as it only gives an array a name.

use super::operators::Equation;
use crate::arrange::Arrange;
use crate::ilr::{Op, TermId, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

/// The parts of a conjunction, each once, in the order written.
pub(super) fn conjuncts(terms: &Terms, roots: impl DoubleEndedIterator<Item = TermId>) -> Vec<TermId> {
    let (mut pending, mut seen, mut found) = (roots.rev().collect::<Vec<_>>(), FxHashSet::default(), Vec::new());
    while let Some(term) = pending.pop() {
        match terms[term] {
            _ if !seen.insert(term) => {}
            node if node.op == Op::And => pending.extend([node[1], node[0]]),
            _ => found.push(term),
        }
    }
    found
}

/// Puts each array that an asserted equation defines in the place of its name.
pub(super) struct Definitions {
    /// What a name, or the variable of the equation that defines it, stands for.
    meanings: FxHashMap<TermId, TermId>,
    /// By name.
    defining_equations: FxHashMap<TermId, TermId>,
    equations: FxHashSet<TermId>,
    /// `None` while under way.
    done: FxHashMap<TermId, Option<TermId>>,
}

impl Definitions {
    pub fn of(terms: &Terms, asserted: &[TermId], equations: &[Equation]) -> Self {
        let asserted: FxHashSet<_> = asserted.iter().collect();
        let (mut meanings, mut defining_equations) = (FxHashMap::default(), FxHashMap::default());
        for &Equation { variable, sides: [left, right] } in equations {
            let is_free =
                |&(name, _): &(TermId, TermId)| terms[name].op == Op::Variable && !meanings.contains_key(&name);
            if left == right {
                meanings.insert(variable, TermId::TRUE);
            } else if asserted.contains(&variable)
                && let Some((name, array)) = [(left, right), (right, left)].into_iter().find(is_free)
            {
                meanings.extend([(name, array), (variable, TermId::TRUE)]);
                defining_equations.insert(name, variable);
            }
        }
        let equations = equations.iter().map(|it| it.variable).collect();
        Self { meanings, defining_equations, equations, done: FxHashMap::default() }
    }

    /// The arrays that have a definition. Each must be substituted, used or not, to show that it is not circular.
    pub fn names(&self) -> Vec<TermId> {
        let mut names: Vec<_> = self.defining_equations.keys().copied().collect();
        names.arrange();
        names
    }

    /// What a term has been replaced by, if anything.
    pub fn replacement(&self, term: TermId) -> TermId {
        self.done.get(&term).copied().flatten().unwrap_or(term)
    }

    /// The error is the variable of an equation that is no definition.
    pub fn substitute(&mut self, terms: &mut Terms, root: TermId) -> Result<TermId, TermId> {
        if self.equations.is_empty() {
            return Ok(root);
        }
        let mut stack = vec![root];
        while let Some(&term) = stack.last() {
            let (node, meaning) = (terms[term], self.meanings.get(&term));
            if self.done.entry(term).or_default().is_some() {
                stack.pop();
                continue;
            }
            if meaning.is_none() && self.equations.contains(&term) {
                return Err(term);
            }
            let parts = meaning.map_or(node.operands(), std::slice::from_ref);
            let result = |part: &TermId| self.done.get(part).copied().flatten();
            match parts.iter().find(|part| result(part).is_none()) {
                Some(circular) if self.done.contains_key(circular) => {
                    let equation = stack.iter().rev().find_map(|name| self.defining_equations.get(name));
                    return Err(*equation.expect("only a definition can close a cycle"));
                }
                Some(&missing) => stack.push(missing),
                None => {
                    let rebuilt = || terms.intern(node.map_operands(|it| result(&it).expect("its operands are done")));
                    self.done.insert(term, Some(meaning.and_then(result).unwrap_or_else(rebuilt)));
                }
            }
        }
        Ok(self.done[&root].expect("the root is done last"))
    }
}
