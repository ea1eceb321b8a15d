//! The clauses of a check as DIMACS, with each variable named after the bit of the program that it stands for.

use crate::cdcl::MOST_CLAUSES;
use crate::host::Host;
use crate::ilr::{Op, TermId};
use crate::solve::{self, Role};
use crate::view::dot::grouped;
use crate::view::formula::Form;
use crate::view::listing::shortened;
use crate::view::{Checked, Request, Session};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

const LONGEST_TERM: usize = 40;

/// Of the question whether a check can fail. The answer may be why there are none to search.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NamedClauses;

impl Request for NamedClauses {
    type Answer = Result<String, String>;

    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<Self::Answer> {
        Some(session.checked()?.named_clauses(host))
    }
}

impl Checked {
    fn named_clauses(&self, host: &dyn Host) -> Result<String, String> {
        let refuse_many = |count: usize| match count {
            0 => Err("This program leaves no clauses to search: it is decided before the solver starts".into()),
            1..=MOST_CLAUSES => Ok(()),
            _ => Err(format!(
                "This program has {} clauses, and this solver takes {}. Try narrower types or a lower bound",
                grouped(count),
                grouped(MOST_CLAUSES)
            )),
        };
        self.costs(host).obstacle.clone().map_or(Ok(()), Err)?;
        refuse_many(self.costs(host).clauses)?;
        let has_name = |term| self.source_name(term).is_some();
        let (clauses, roles) =
            solve::clauses_with_roles(self.terms(), self.run.solved(), has_name, host).map_err(|it| it.to_string())?;
        refuse_many(clauses.len())?;
        let names = roles.iter().zip(1..).map(|(role, number)| format!("c {number} {}\n", self.name_of_role(role)));
        let header = format!("p cnf {} {}\n", roles.len(), clauses.len());
        Ok(names.chain([header]).chain(clauses.iter().map(|clause| clause.iter().join(" ") + " 0\n")).collect())
    }

    /// Not one that the Formula tab has made up.
    fn source_name(&self, term: TermId) -> Option<&str> {
        let is_numbered = |name: &str| {
            name.strip_prefix(['t', 'g']).is_some_and(|it| it.trim_start_matches('#').parse::<u32>().is_ok())
        };
        self.name_of(term).filter(|name| self.terms()[term].op == Op::Variable || !is_numbered(name))
    }

    fn name_of_role(&self, &Role { term, bit }: &Role) -> String {
        let text = self.source_name(term).map_or_else(|| self.describe(term, 1), String::from);
        let text = shortened(&text.replace(char::is_control, " "), LONGEST_TERM);
        let place = self.outline(Form::Rewritten).home(term).map(|line| format!(", {}", self.place_of(line)));
        let what = match bit {
            Some(_) if self.terms().width(term) == 1 => format!("`{text}`"),
            Some(bit) => format!("bit {bit} of `{text}`"),
            None => format!("a wire inside `{text}`"),
        };
        what + &place.unwrap_or_default()
    }
}
