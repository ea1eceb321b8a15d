//! The rules as the command line and the page list and prove them.

mod lab;
mod prove;
mod sources;
mod switches;

pub use crate::rewrite::language::body_in;
pub use crate::rewrite::{Kind, OWN_GROUP};
pub(crate) use lab::{Allowance, discover};
pub use lab::{Offer, as_pair, generalise, has_numbers, of_pair, repair};
pub(crate) use prove::rule_set;
pub use prove::{Assignment, Counterexample, EFFORT, Proof};
pub use sources::Source;
pub use switches::Switches;

use crate::arrange::Arrange;
use crate::host::Host;
use crate::ir::ParseError;
use crate::memory::MemoryTheory;
use crate::rewrite::{Definition, RuleId, RuleSet, parse_own_rules};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    pub group: String,
    pub kind: Kind,
    pub form: Form,
    pub text: String,
    pub why: String,
    pub sources: Vec<Source>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    /// In the rule language, so its text is what is matched and proved.
    Declared,
    /// Its text only describes it.
    Coded,
    /// Code that the solver needs, so it has no switch.
    Lowering,
    /// Code that works on a whole question, so it leaves no steps.
    Pass,
}

impl Entry {
    pub(crate) fn of(rules: &RuleSet, rule: RuleId) -> Self {
        let definition = rules.definition(rule);
        Self {
            name: definition.name().into(),
            group: definition.group().into(),
            kind: definition.kind(),
            form: match definition {
                Definition::Declared(_) => Form::Declared,
                Definition::Coded(_) => Form::Coded,
                Definition::Lowering(_) => Form::Lowering,
                Definition::Pass(_) => Form::Pass,
            },
            text: definition.text().into(),
            why: definition.why().into(),
            sources: sources::of(definition),
        }
    }

    /// As in "A.8a-c, A.8h (corrected)".
    pub fn source_list(&self) -> String {
        sources::list(&self.sources)
    }

    /// A declared rule on one line.
    pub fn declaration(&self) -> String {
        format!("rule {}: {} \"{}\"\n", self.name, self.text, self.why)
    }
}

/// Some rules, group by group.
pub struct Catalogue {
    rules: RuleSet,
    listed: Vec<RuleId>,
}

impl Catalogue {
    pub fn built_in() -> Self {
        let rules = RuleSet::new(MemoryTheory::lowerings());
        Self { listed: by_group(&rules), rules }
    }

    /// The rules of a user's file, in its order.
    pub fn read(text: &str) -> Result<Self, ParseError> {
        let mut rules = RuleSet::new(MemoryTheory::lowerings());
        parse_own_rules(text, &rules)?.into_iter().for_each(|declaration| rules.add(declaration, None));
        Ok(Self { listed: rules.ids().filter(|&rule| rules.is_own(rule)).collect(), rules })
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.listed.iter().map(|&rule| Entry::of(&self.rules, rule))
    }

    /// The rules of a user's file with one to a line, which is how the page takes them out of use one by one.
    pub fn declarations(&self) -> String {
        let entries: Vec<Entry> = self.entries().collect();
        let mut group = OWN_GROUP;
        let declare = |rule: &'_ Entry, opens_group: bool| match opens_group {
            true => format!("group {}\n{}", rule.group, rule.declaration()),
            false => rule.declaration(),
        };
        entries.iter().map(|rule| declare(rule, std::mem::replace(&mut group, &rule.group) != rule.group)).collect()
    }

    /// Proves each rule as the iterator reaches it. A coded rule is proved on its examples; a lowering or pass has none.
    /// With no `widths`, each rule is tried at the usual ones and at those that its own numbers point to.
    pub fn proofs(
        &self,
        widths: Option<&[u32]>,
        effort: u64,
        host: &dyn Host,
    ) -> impl Iterator<Item = (Entry, Option<Proof>)> {
        let prove = move |&rule| prove::prove(self.rules.definition(rule), widths, effort, host);
        self.entries().zip(self.listed.iter().map(prove))
    }
}

/// Each group stands where its first rule does, but the user's come first and the lowerings last.
pub(crate) fn by_group(rules: &RuleSet) -> Vec<RuleId> {
    let mut ids: Vec<RuleId> = rules.ids().collect();
    ids.arrange_by_key(|&rule| match rules.definition(rule) {
        _ if rules.is_own(rule) => 0,
        Definition::Declared(_) => 1,
        Definition::Coded(_) => 2,
        Definition::Pass(_) => 3,
        Definition::Lowering(_) => 4,
    });
    let groups: Vec<&str> = ids.iter().map(|&rule| rules.definition(rule).group()).collect();
    ids.arrange_by_key(|&rule| groups.iter().position(|&group| group == rules.definition(rule).group()));
    ids
}
