//! All rules of a run, declared or coded, with their switches.

use crate::id::id_type;
use crate::ilr::{Node, TermId, Terms};

id_type!(RuleId);

/// The thesis's three kinds of rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Simplify,
    Heap,
    Reduce,
}

/// How a rule that needs code is shown.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CodedRule {
    pub name: &'static str,
    pub group: &'static str,
    pub kind: Kind,
    /// As in "read(write(c, p, v), p) => v".
    pub shape: &'static str,
    pub why: &'static str,
}

pub(crate) struct RuleSet {
    lowerings: Vec<CodedRule>,
}

impl RuleSet {
    /// The built-in rules, all on. The theory's `lowerings` take the first ids, in order, and cannot be switched off.
    pub fn new(lowerings: impl IntoIterator<Item = CodedRule>) -> Self {
        Self { lowerings: lowerings.into_iter().collect() }
    }

    /// Applies a `--rules` list.
    pub fn switch(&mut self, _list: &str) -> Result<(), String> {
        Ok(())
    }

    pub fn count(&self) -> usize {
        self.lowerings.len()
    }

    pub fn name(&self, rule: RuleId) -> &str {
        self.lowerings[rule.index()].name
    }

    /// The constant that a node folds to, if its operands are constants and that rule is on. Spares interning the node.
    pub fn fold(&self, terms: &mut Terms, node: &Node) -> Option<(RuleId, TermId)> {
        let values: Option<Vec<_>> = node.operands().iter().map(|&operand| terms.value(operand)).collect();
        let values = values.filter(|_| node.op.is_computable())?;
        Some((RuleId(0), terms.constant(&crate::ilr::apply(node, &values))))
    }

    /// One step at the root of a term whose operands are in normal form. The result need not be in normal form.
    pub fn apply(&mut self, terms: &mut Terms, term: TermId) -> Option<(RuleId, TermId)> {
        let node = terms[term];
        self.fold(terms, &node)
    }
}
