//! What the formula costs in clauses, by term and by line.

use super::formula::Form;
use super::listing::{Rows, shortened};
use super::{Checked, Request, Session};
use crate::host::Host;
use crate::ilr::{self, Notation, TermId};
use crate::solve;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

impl Checked {
    /// The terms that need clauses, dearest first. Empty if there are too many clauses to make.
    pub(super) fn costs(&self, host: &dyn Host) -> &[(TermId, usize)] {
        self.costs.get_or_init(|| {
            let mut costs =
                Vec::from_iter(solve::clauses_by_term(self.terms(), &self.run.formula, host).unwrap_or_default());
            costs.sort_by_key(|&(_, clauses)| Reverse(clauses));
            costs
        })
    }

    /// A term of the rewritten formula on one line.
    pub(super) fn describe(&self, term: TermId) -> String {
        let outline = self.outline(Form::Rewritten);
        let name = |operand, depth| outline.name(operand).or((depth > 3).then_some("…")).map(String::from);
        shortened(&ilr::print(self.terms(), term, Notation::C, name).text, 120)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CostRows {
    pub rows: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CostRow {
    pub term: u32,
    pub clauses: usize,
    pub text: String,
    pub place: String,
    pub ir_lines: Vec<u32>,
}

impl Request for CostRows {
    type Answer = Rows<CostRow>;

    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<Rows<CostRow>> {
        let checked = session.checked()?;
        let (costs, outline) = (checked.costs(host), checked.outline(Form::Rewritten));
        Some(Rows::of(costs.len(), &self.rows, |number| {
            let (term, clauses) = costs[number];
            let place = outline.home(term).map(|line| checked.place_of(line)).unwrap_or_default();
            CostRow {
                term: term.0,
                clauses,
                text: checked.describe(term),
                place,
                ir_lines: outline.origins(term).to_vec(),
            }
        }))
    }
}

/// The row of `CostRows` to look at, and its term: the one asked for, else the dearest from these lines, else the first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindCostRow {
    pub term: Option<u32>,
    /// Sorted.
    pub ir_lines: Vec<u32>,
}

impl Request for FindCostRow {
    type Answer = (usize, u32);

    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<(usize, u32)> {
        let checked = session.checked()?;
        let (costs, outline) = (checked.costs(host), checked.outline(Form::Rewritten));
        let selected = |term| outline.origins(term).iter().any(|line| self.ir_lines.binary_search(line).is_ok());
        let asked = costs
            .iter()
            .position(|&(term, _)| Some(term.0) == self.term && (selected(term) || self.ir_lines.is_empty()));
        let row = asked.or_else(|| costs.iter().position(|&(term, _)| selected(term))).unwrap_or(0);
        Some((row, costs.get(row)?.0.0))
    }
}

/// Clauses by line of the C, or of the IR if there is no C. A term that several lines share counts for the first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClausesByLine;

impl Request for ClausesByLine {
    type Answer = Vec<(u32, usize)>;

    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<Vec<(u32, usize)>> {
        let checked = session.checked()?;
        let mut by_line = BTreeMap::new();
        for &(term, clauses) in checked.costs(host) {
            if let Some(line) = checked.outline(Form::Rewritten).home(term).and_then(|line| checked.editor_line(line)) {
                *by_line.entry(line).or_default() += clauses;
            }
        }
        Some(by_line.into_iter().collect())
    }
}
