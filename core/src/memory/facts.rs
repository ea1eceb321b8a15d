//! How a read carries the condition under which it runs, so that its normal form still depends on the term alone.

use super::{Lowerer, MemoryTheory};
use crate::host::{Host, Interrupt};
use crate::ilr::{Node, Op, Range, TermId, Terms};
use crate::rewrite::Rewriter;
use rustc_hash::FxHashSet;

impl MemoryTheory {
    /// Whether a load through this pointer, in normal form, could make use of its execution condition.
    pub fn wants_facts(&self, terms: &Terms, pointer: TermId) -> bool {
        let is_constant = terms[pointer].op == Op::Pointer && terms.known(terms[pointer][1]).is_some();
        self.strategy.intervals && (self.strategy.flat || !is_constant)
    }

    /// The part of an execution condition, in normal form, that is worth attaching to such a load; true if none is.
    pub fn facts_for(&mut self, terms: &Terms, pointer: TermId, condition: TermId) -> TermId {
        let facts = self.domains.informative_part(terms, condition);
        if self.strategy.flat {
            return facts;
        }
        // A store map only asks about the read's own offset.
        let offset = Some(terms[pointer]).filter(|it| matches!(it.op, Op::Pointer | Op::Advance)).map(|it| it[1]);
        let narrows = |offset| self.domains.of(terms, offset, facts) != self.domains.of(terms, offset, TermId::TRUE);
        if facts != TermId::TRUE && offset.is_some_and(narrows) { facts } else { TermId::TRUE }
    }
}

impl Lowerer<'_> {
    /// The load or read without its condition, which becomes the facts of this step.
    pub fn take_facts(&mut self, node: Node) -> Node {
        if node.op.lane().is_none() || self.terms[node[0]].op != Op::Given {
            return node;
        }
        let given = self.terms[node[0]];
        self.facts = given[1];
        Node::new(node.op, node.sort, node.parameter, &[given[0], node[1]])
    }

    pub fn with_facts(&mut self, contents: TermId) -> TermId {
        match self.facts {
            TermId::TRUE => contents,
            facts => self.make(Op::Given, &[contents, facts]),
        }
    }

    /// What an offset can be where the read in hand matters.
    pub fn interval(&mut self, offset: TermId) -> Range {
        match (self.theory.strategy.intervals, self.facts) {
            (false, _) => self.alignment_of(offset),
            (true, TermId::TRUE) => self.range(offset),
            (true, facts) => self.theory.domains.of(self.terms, offset, facts).hull(),
        }
    }
}

impl Rewriter<MemoryTheory> {
    /// Under `--ranges instantiate`, the axioms for the reads that these normal forms need, and that those axioms need.
    /// Each only defines a new variable, so they can always be satisfied.
    pub fn range_axioms(&mut self, roots: &[TermId], host: &dyn Host) -> Result<Vec<TermId>, Interrupt> {
        let (mut axioms, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending = if self.theory.instances.is_empty() { Vec::new() } else { roots.to_vec() };
        while let Some(term) = pending.pop() {
            pending.extend(self.terms[term].operands().iter().filter(|&&operand| seen.insert(operand)));
            if let Some(&value) = self.theory.instances.get(&term) {
                let value = self.normalise(value, host)?;
                axioms.push(self.terms.make(Op::Eq, &[term, value]));
                pending.extend(seen.insert(value).then_some(value));
            }
        }
        Ok(axioms)
    }
}
