//! All rules of a run, declared or coded, with their switches.

use super::coded::{self, Context, Facts};
use super::definition::{CodedRule, Definition};
use super::language::Declaration;
use super::library::{LIBRARY, Library};
use super::own::{Judge, OwnRule};
use super::weakening::WEAKENINGS;
use crate::host::Host;
use crate::id::id_type;
use crate::ilr::{Node, TermId, Terms};

id_type!(RuleId);

pub(crate) struct RuleSet {
    /// Those that are applied elsewhere: the lowerings, and last the weakenings.
    described: Vec<CodedRule>,
    library: &'static Library,
    /// They take the last ids, and are tried first.
    own: Vec<OwnRule>,
    /// By rule.
    on: Vec<bool>,
    order_operands: RuleId,
    /// Of the one `Terms` that the set is used with.
    facts: Facts,
}

impl RuleSet {
    /// The built-in rules, all on. The theory's `lowerings` take the first ids, in order, and cannot be switched off.
    pub fn new(lowerings: impl IntoIterator<Item = CodedRule>) -> Self {
        let described: Vec<_> = lowerings.into_iter().chain(WEAKENINGS.iter().map(|rule| rule.described)).collect();
        let library: &Library = &LIBRARY;
        let on = vec![true; described.len() + library.coded.len() + library.declared.len()];
        let order = library.coded.iter().position(|rule| rule.name == coded::ORDER_OPERANDS.name);
        let order_operands = RuleId::new(described.len() + order.expect("it is built in"));
        Self { described, library, own: Vec::new(), on, order_operands, facts: Facts::default() }
    }

    /// For use with another `Terms`.
    pub fn afresh(self) -> Self {
        Self { facts: Facts::default(), ..self }
    }

    /// Adds a rule of the user's, switched on. Without a judge it is forced.
    pub fn add(&mut self, declaration: Declaration, judge: Option<Judge>) {
        self.own.push(OwnRule { declaration, judge, judged: Vec::new() });
        self.on.push(true);
    }

    fn first_own(&self) -> usize {
        self.count() - self.own.len()
    }

    pub fn is_own(&self, rule: RuleId) -> bool {
        rule.index() >= self.first_own()
    }

    fn own_in_use(&self) -> impl Iterator<Item = &OwnRule> {
        self.own.iter().zip(&self.on[self.first_own()..]).filter_map(|(own, on)| on.then_some(own))
    }

    /// The user's rules that are on and need a proof to fire.
    pub fn guarded(&self) -> impl Iterator<Item = &Declaration> {
        self.own_in_use().filter(|own| own.judge.is_some()).map(|own| &own.declaration)
    }

    /// The user's rules that are on and fire without a proof. If there is one, no verdict can be trusted.
    pub fn forced(&self) -> impl Iterator<Item = &Declaration> {
        self.own_in_use().filter(|own| own.judge.is_none()).map(|own| &own.declaration)
    }

    /// Where the user's rules matched but were held back, a sentence each.
    pub fn refusals(&self) -> impl Iterator<Item = String> {
        self.own.iter().flat_map(OwnRule::refusals)
    }

    /// Applies a `--rules` list. One that opens by taking something away starts from all rules, any other from none.
    pub fn switch(&mut self, list: &str) -> Result<(), String> {
        let switchable = self.weakening(0).index()..self.count();
        self.on[switchable.clone()].fill(list.trim_start().starts_with('-'));
        for item in list.split(',').map(str::trim) {
            let (name, on) = item.strip_prefix('-').map_or((item, true), |name| (name, false));
            let named = |rule: &RuleId| [self.definition(*rule).name(), self.definition(*rule).group()].contains(&name);
            let (lowerings, rules): (Vec<_>, Vec<_>) =
                self.ids().filter(named).partition(|rule| rule.index() < switchable.start);
            match name {
                "all" => self.on[switchable.clone()].fill(on),
                "none" if on => self.on[switchable.clone()].fill(false),
                _ if !rules.is_empty() => rules.iter().for_each(|rule| self.on[rule.index()] = on),
                _ if lowerings.is_empty() => {
                    return Err(format!("there is no rule or group `{name}`; `unspool rules list` names them all"));
                }
                _ if on => {}
                _ => return Err(format!("`{name}` cannot be switched off: the solver needs that lowering")),
            }
        }
        Ok(())
    }

    pub fn count(&self) -> usize {
        self.on.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = RuleId> + use<> {
        (0..self.count()).map(RuleId::new)
    }

    pub fn is_on(&self, rule: RuleId) -> bool {
        self.on[rule.index()]
    }

    /// Of the one at this place in `WEAKENINGS`.
    pub fn weakening(&self, place: usize) -> RuleId {
        RuleId::new(self.described.len() - WEAKENINGS.len() + place)
    }

    pub fn orders_operands(&self) -> bool {
        self.is_on(self.order_operands)
    }

    /// Switches one rule that is no lowering.
    #[cfg(test)]
    pub fn set(&mut self, rule: RuleId, on: bool) {
        self.on[rule.index()] = on;
    }

    pub fn definition(&self, rule: RuleId) -> Definition<'_> {
        if self.is_own(rule) {
            return Definition::Declared(&self.own[rule.index() - self.first_own()].declaration);
        }
        match rule.index().checked_sub(self.described.len()) {
            None if rule >= self.weakening(0) => Definition::Pass(&self.described[rule.index()]),
            None => Definition::Lowering(&self.described[rule.index()]),
            Some(place) => match place.checked_sub(self.library.coded.len()) {
                None => Definition::Coded(self.library.coded[place]),
                Some(place) => Definition::Declared(&self.library.declared[place]),
            },
        }
    }

    pub fn name(&self, rule: RuleId) -> &str {
        self.definition(rule).name()
    }

    /// The constant that a node folds to, if its operands are constants and that rule is on. Spares interning the node.
    pub fn fold(&self, terms: &mut Terms, node: &Node) -> Option<(RuleId, TermId)> {
        let rule = RuleId::new(self.described.len() + self.library.folds[node.op as usize]?);
        self.is_on(rule).then(|| Some((rule, coded::fold(terms, node)?)))?
    }

    /// One step at the root of a term whose operands are in normal form. The result need not be in normal form.
    pub fn apply(&mut self, terms: &mut Terms, term: TermId, host: &dyn Host) -> Option<(RuleId, TermId)> {
        let node = terms[term];
        if !node.op.is_computable() {
            return None;
        }
        if let Some(folded) = self.fold(terms, &node) {
            return Some(folded);
        }
        for (rule, own) in (self.first_own()..).zip(&mut self.own) {
            if self.on[rule]
                && let Some(result) = own.apply(terms, term, host)
            {
                return Some((RuleId::new(rule), result));
            }
        }
        self.facts.catch_up(terms);
        let library = self.library;
        library.index.candidates(terms, &node).find_map(|candidate| {
            let rule = Some(RuleId::new(self.described.len() + candidate.rule)).filter(|&rule| self.is_on(rule))?;
            let result = match candidate.rule.checked_sub(library.coded.len()) {
                Some(place) => {
                    let declared = &library.declared[place].rule;
                    declared.match_variant(terms, term, candidate.variant)?.build(terms, &declared.right)
                }
                None => {
                    let commute = self.orders_operands();
                    (library.coded[candidate.rule].apply)(&mut Context { terms, facts: &self.facts, commute }, term)?
                }
            };
            Some((rule, result))
        })
    }
}
