//! The memoised function from a term to its normal form: innermost first, without recursion.

use super::{RuleId, RuleSet};
use crate::host::{Host, Interrupt, Stage, poll};
use crate::ilr::{Node, TermId, Terms};

/// About 1.3 GB with their tables.
const MAX_TERMS: usize = 1 << 24;
const STEPS_BETWEEN_POLLS: u32 = 1 << 12;
const UNVISITED: TermId = TermId(u32::MAX);

/// The lowerings that take memory and floats to bit-vectors.
pub(crate) trait Theory {
    /// One step at the root of a term whose operands are in normal form and to which no other rule applies.
    fn lower(&mut self, terms: &mut Terms, term: TermId) -> Option<(RuleId, TermId)>;
}

impl Theory for () {
    fn lower(&mut self, _: &mut Terms, _: TermId) -> Option<(RuleId, TermId)> {
        None
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Firing {
    pub rule: RuleId,
    /// Its operands are in normal form.
    pub matched: TermId,
    pub result: TermId,
    /// The term whose normal form was asked for.
    pub root: TermId,
}

pub(crate) struct Rewriter<T> {
    pub terms: Terms,
    pub rules: RuleSet,
    pub theory: T,
    /// By rule.
    pub counts: Vec<u64>,
    /// Every firing in order, when recording.
    pub log: Option<Vec<Firing>>,
    normal_forms: Vec<TermId>,
    /// Terms under way, each with the term that it is known to equal.
    stack: Vec<(TermId, Option<TermId>)>,
    steps: u32,
}

impl<T: Theory> Rewriter<T> {
    pub fn new(rules: RuleSet, theory: T, record: bool) -> Self {
        Self {
            terms: Terms::default(),
            counts: vec![0; rules.count()],
            rules,
            theory,
            log: record.then(Vec::new),
            normal_forms: Vec::new(),
            stack: Vec::new(),
            steps: 0,
        }
    }

    /// The normal form, if it has been worked out.
    pub fn cached(&self, term: TermId) -> Option<TermId> {
        self.normal_forms.get(term.index()).copied().filter(|&normal| normal != UNVISITED)
    }

    /// The normal form of a node that need not be kept itself.
    pub fn normalise_node(&mut self, node: Node, host: &dyn Host) -> Result<TermId, Interrupt> {
        if let Some((rule, constant)) = self.rules.fold(&mut self.terms, &node) {
            self.counts[rule.index()] += 1;
            return Ok(constant);
        }
        let term = self.terms.intern(node);
        self.normalise(term, host)
    }

    pub fn normalise(&mut self, root: TermId, host: &dyn Host) -> Result<TermId, Interrupt> {
        if let Some(normal) = self.cached(root) {
            return Ok(normal);
        }
        self.stack.clear();
        self.stack.push((root, None));
        while let Some(&(term, equal)) = self.stack.last() {
            self.tick(host)?;
            let normal = match (self.cached(term), equal) {
                (Some(normal), _) => normal,
                (None, Some(equal)) => self.cached(equal).expect("it was above on the stack"),
                (None, None) => {
                    let node = self.terms[term];
                    if let Some(&operand) = node.operands().iter().find(|&&operand| self.cached(operand).is_none()) {
                        self.stack.push((operand, None));
                        continue;
                    }
                    if let Some(next) = self.step(term, node, root) {
                        self.stack.pop();
                        self.stack.extend([(term, Some(next)), (next, None)]);
                        continue;
                    }
                    term
                }
            };
            if self.normal_forms.len() <= term.index() {
                self.normal_forms.resize(self.terms.count() + 1024, UNVISITED);
            }
            self.normal_forms[term.index()] = normal;
            self.stack.pop();
        }
        Ok(self.normal_forms[root.index()])
    }

    /// An equal term that is nearer to the normal form, given the normal forms of the operands.
    fn step(&mut self, term: TermId, node: Node, root: TermId) -> Option<TermId> {
        let rebuilt = node.map_operands(|operand| self.normal_forms[operand.index()]);
        if rebuilt != node {
            return Some(self.terms.intern(rebuilt));
        }
        let (rule, result) =
            self.rules.apply(&mut self.terms, term).or_else(|| self.theory.lower(&mut self.terms, term))?;
        debug_assert_eq!(self.terms[result].sort, node.sort, "{} changes the sort", self.rules.name(rule));
        self.counts[rule.index()] += 1;
        if let Some(log) = &mut self.log {
            log.push(Firing { rule, matched: term, result, root });
        }
        Some(result)
    }

    fn tick(&mut self, host: &dyn Host) -> Result<(), Interrupt> {
        self.steps = self.steps.wrapping_add(1);
        if !self.steps.is_multiple_of(STEPS_BETWEEN_POLLS) {
            return Ok(());
        }
        if self.terms.count().max(self.stack.len()) > MAX_TERMS {
            return Err(Interrupt::Limit(format!("the formula has more than {MAX_TERMS} terms; lower the bound")));
        }
        poll(host, Stage::Encode, self.terms.count())
    }
}
