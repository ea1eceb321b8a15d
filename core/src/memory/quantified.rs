//! Sets and copies as new arrays with quantified axioms (Falke et al.), for solvers that take quantifiers.

use super::{Lowerer, MemoryTheory};
use crate::host::{Host, Interrupt};
use crate::ilr::{Op, Sort, TermId};
use crate::rewrite::Rewriter;
use rustc_hash::{FxHashMap, FxHashSet};

/// A condition that is true for every value of the variable `index`.
#[derive(Clone, Copy)]
pub(crate) struct ForAll {
    pub index: TermId,
    pub holds: TermId,
}

#[derive(Default)]
pub(super) struct Quantified {
    /// The array that stands for each set or copy.
    arrays: FxHashMap<TermId, TermId>,
    /// By array, not yet normalised.
    axioms: FxHashMap<TermId, ForAll>,
}

impl Lowerer<'_> {
    /// The array for an overlay. `cell` reads one cell of an array at an index.
    pub fn quantify(&mut self, overlay: TermId, cell: impl Fn(&mut Self, TermId, TermId) -> TermId) -> TermId {
        if let Some(&array) = self.theory.quantified.arrays.get(&overlay) {
            return array;
        }
        // The axiom serves every read, so it must not use what is known of this one.
        let facts = std::mem::replace(&mut self.facts, TermId::TRUE);
        let top = self.terms[overlay];
        let array = self.terms.variable(Sort::Contents, "range".to_owned());
        let index = self.terms.variable(self.terms[top[1]].sort, "index".to_owned());
        let distance = self.make(Op::Sub, &[index, top[1]]);
        let inside = self.make(Op::Ult, &[distance, top[2]]);
        let [own, new, old] = [array, top[3], top[0]].map(|contents| cell(self, contents, index));
        let value = self.select(inside, new, old);
        let holds = self.make(Op::Eq, &[own, value]);
        self.facts = facts;
        self.theory.quantified.arrays.insert(overlay, array);
        self.theory.quantified.axioms.insert(array, ForAll { index, holds });
        array
    }
}

impl Rewriter<MemoryTheory> {
    /// The axioms of the arrays that these normal forms read, and of those that the axioms read.
    pub fn quantified_axioms(&mut self, roots: &[TermId], host: &dyn Host) -> Result<Vec<ForAll>, Interrupt> {
        let (mut axioms, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), roots.to_vec());
        while let Some(term) = pending.pop() {
            pending.extend(self.terms[term].operands().iter().filter(|&&operand| seen.insert(operand)));
            if let Some(ForAll { index, holds }) = self.theory.quantified.axioms.get(&term).copied() {
                let holds = self.normalise(holds, host)?;
                axioms.push(ForAll { index, holds });
                pending.push(holds);
            }
        }
        Ok(axioms)
    }
}
