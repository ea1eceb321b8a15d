//! The memoised function from a term to its normal form: innermost first, without recursion.

use super::{RuleId, RuleSet};
use crate::arrange::Arranged;
use crate::host::{Host, Interrupt, Stage, poll};
use crate::ilr::{Node, TermId, Terms};
use crate::limit::Limit;
use itertools::Itertools;

/// With their tables they stay under 2 GB, in a browser too.
pub(crate) const MAX_TERMS: usize = 8_000_000;
const STEPS_BETWEEN_POLLS: u32 = 1 << 12;
/// How often the user's rules may fire on the way to one normal form, beyond once for each term that there was.
const MAX_OWN_FIRINGS: usize = 10_000;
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

/// A term gives way to the same operator on the normal forms of its operands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rebuild {
    pub from: TermId,
    pub to: TermId,
    /// How many firings came before.
    pub after: usize,
}

/// A term under way is known to equal this one, by a rule or by rebuilding.
#[derive(Clone, Copy)]
struct Successor {
    to: TermId,
    rule: Option<RuleId>,
}

pub(crate) struct Rewriter<T> {
    pub terms: Terms,
    pub rules: RuleSet,
    pub theory: T,
    /// By rule.
    pub counts: Vec<u64>,
    /// Every firing in order, when recording.
    pub log: Option<Vec<Firing>>,
    /// In order, when recording. With the log they give the formula after any step.
    pub rebuilds: Vec<Rebuild>,
    normal_forms: Vec<TermId>,
    stack: Vec<(TermId, Option<Successor>)>,
    steps: u32,
}

impl<T: Theory> Rewriter<T> {
    pub fn new(rules: RuleSet, theory: T, record: bool) -> Self {
        let mut terms = Terms::default();
        terms.keeps_factor_order = !rules.orders_operands();
        Self {
            terms,
            counts: vec![0; rules.count()],
            rules: rules.afresh(),
            theory,
            log: record.then(Vec::new),
            rebuilds: Vec::new(),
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
        let mut own_firings_left = MAX_OWN_FIRINGS + self.terms.count();
        while let Some(&(term, step)) = self.stack.last() {
            self.tick(host)?;
            let normal = match (self.cached(term), step) {
                (Some(normal), _) => normal,
                (None, Some(step)) => self.cached(step.to).expect("it was above on the stack"),
                (None, None) => {
                    let node = self.terms[term];
                    if let Some(&operand) = node.operands().iter().find(|&&operand| self.cached(operand).is_none()) {
                        self.stack.push((operand, None));
                        continue;
                    }
                    if let Some(step) = self.step(term, node, root, host) {
                        self.stack.pop();
                        self.stack.extend([(term, Some(step)), (step.to, None)]);
                        if step.rule.is_some_and(|rule| self.rules.is_own(rule)) {
                            own_firings_left = own_firings_left.checked_sub(1).ok_or_else(|| self.runaway())?;
                        }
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
    fn step(&mut self, term: TermId, node: Node, root: TermId, host: &dyn Host) -> Option<Successor> {
        let rebuilt = node.map_operands(|operand| self.normal_forms[operand.index()]);
        if rebuilt != node {
            let to = self.terms.intern(rebuilt);
            if let Some(log) = &self.log {
                self.rebuilds.push(Rebuild { from: term, to, after: log.len() });
            }
            return Some(Successor { to, rule: None });
        }
        let (rule, result) =
            self.rules.apply(&mut self.terms, term, host).or_else(|| self.theory.lower(&mut self.terms, term))?;
        debug_assert_eq!(self.terms[result].sort, node.sort, "{} changes the sort", self.rules.name(rule));
        self.counts[rule.index()] += 1;
        if let Some(log) = &mut self.log {
            log.push(Firing { rule, matched: term, result, root });
        }
        Some(Successor { to: result, rule: Some(rule) })
    }

    /// Names the rules that are under way when the user's have fired too often.
    fn runaway(&self) -> Interrupt {
        const LOOK_BACK: usize = 256;
        let recent = &self.stack[self.stack.len().saturating_sub(LOOK_BACK)..];
        let rules = recent.iter().filter_map(|(_, step)| step.as_ref()?.rule).arranged().rev().dedup();
        let rules = rules.map(|rule| self.rules.name(rule).to_owned()).collect();
        Interrupt::Exceeded(Limit::Rewriting { rules, grows: recent.iter().map(|entry| entry.0).all_unique() })
    }

    fn tick(&mut self, host: &dyn Host) -> Result<(), Interrupt> {
        self.steps = self.steps.wrapping_add(1);
        if !self.steps.is_multiple_of(STEPS_BETWEEN_POLLS) {
            return Ok(());
        }
        if self.terms.count().max(self.stack.len()) > MAX_TERMS {
            return Err(Interrupt::Exceeded(Limit::Terms(MAX_TERMS)));
        }
        poll(host, Stage::Encode, self.terms.count())
    }
}
