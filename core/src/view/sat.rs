//! What the formula costs in clauses, by term and by line.

use super::circuit::has_circuit;
use super::formula::Form;
use super::listing::{Rows, shortened};
use super::{Checked, Focus, Request, Selection, Session};
use crate::arrange::Arrange;
use crate::host::Host;
use crate::ilr::{self, Notation, Op, TermId};
use crate::solve;
use crate::source::FileId;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

/// A selection offers no more circuits than this; the list has the rest.
const MOST_OFFERS: usize = 4;
const LONGEST_OFFER: usize = 32;
const LONGEST_ROW: usize = 120;

/// Of the question whether a check can fail.
pub(super) struct Costs {
    /// Each of its terms but the constants, with its clauses, the dearest first. Inputs and mere wiring have none.
    pub terms: Vec<(TermId, usize)>,
    pub variables: usize,
    pub clauses: usize,
    /// Its terms, operands first.
    cone: Vec<TermId>,
    /// Why the clauses could not be made.
    pub obstacle: Option<String>,
}

impl Costs {
    pub fn lists(&self, term: TermId) -> bool {
        self.cone.binary_search(&term).is_ok()
    }
}

impl Checked {
    pub(super) fn costs(&self, host: &dyn Host) -> &Costs {
        self.kept.once(|| {
            let (shares, obstacle) = match solve::clauses_by_term(self.terms(), self.run.solved(), host) {
                Ok(shares) if !self.run.formula.is_empty() => (shares, None),
                Ok(shares) => (shares, self.run.report.reason.clone()),
                Err(why) => (Default::default(), Some(why.to_string())),
            };
            let mut cone = self.terms().cone(self.run.solved().iter().copied());
            cone.retain(|&term| self.terms()[term].op != Op::Constant);
            let mut terms =
                Vec::from_iter(cone.iter().map(|term| (*term, shares.by_term.get(term).copied().unwrap_or(0))));
            terms.arrange_by_key(|&(_, clauses)| Reverse(clauses));
            Costs { terms, variables: shares.variables, clauses: shares.clauses, cone, obstacle }
        })
    }

    /// In the rewritten formula, or for a raw term that is not in it, as it was encoded.
    pub(super) fn name_of(&self, term: TermId) -> Option<&str> {
        let rewritten = |term| self.outline(Form::Rewritten).name(term);
        let given = || self.record().names.get(&term).map(String::as_str);
        rewritten(term).or_else(given).or_else(|| rewritten(self.in_form(term, Form::Rewritten)?))
    }

    /// A term on one line, as far down as `deepest`.
    pub(super) fn describe(&self, term: TermId, deepest: usize) -> String {
        let form = if self.outline(Form::Rewritten).contains(term) { Form::Rewritten } else { Form::Encoded };
        let is_cut = |operand: TermId, depth| depth > deepest && self.terms()[operand].op.arity() > 0;
        let mut name =
            |operand, depth| self.name_of(operand).or(is_cut(operand, depth).then_some("…")).map(String::from);
        match self.name_of(term).filter(|_| self.terms()[term].op == Op::Variable) {
            Some(name) => name.into(),
            None => ilr::print_with(&self.outline(form).vocabulary, self.terms(), term, Notation::C, &mut name).text,
        }
    }

    /// The terms whose circuits a selection stands for: its own operator, and then the dearest that it marks.
    fn offers(&self, focus: &Focus, host: &dyn Host) -> Vec<TermId> {
        let (costs, outline, subject) = (self.costs(host), self.outline(Form::Rewritten), self.subject(focus).terms);
        let listed = |raw| outline.counterparts(self, raw, Form::Rewritten).into_iter().rfind(|&it| costs.lists(it));
        let kept = subject.iter().find_map(|&raw| Some((raw, listed(raw)?)));
        let is_own = |raw: &TermId| {
            has_circuit(self.terms(), *raw) && focus.touches(self.outline(Form::Encoded).home(*raw).as_slice())
        };
        // Where the solver gets another operator or none, the one that was written can still be looked at.
        let written = match kept {
            Some((raw, kept)) => Some(raw).filter(|&raw| self.terms()[raw].op != self.terms()[kept].op).filter(is_own),
            None => subject.iter().copied().rfind(is_own),
        };
        let mut offers = Vec::from_iter(kept.map(|it| it.1).into_iter().chain(written));
        let others = costs.terms.iter().map(|it| it.0).filter(|&it| Some(it) != kept.map(|it| it.1));
        offers.extend(others.filter(|&term| focus.touches(outline.origins(term))).take(MOST_OFFERS - offers.len()));
        offers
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
        let (costs, outline) = (&checked.costs(host).terms, checked.outline(Form::Rewritten));
        Some(Rows::of(costs.len(), &self.rows, |number| {
            let (term, clauses) = costs[number];
            let place = outline.home(term).map(|line| checked.place_of(line)).unwrap_or_default();
            let text = match (outline.name(term), checked.terms()[term].op) {
                (_, Op::Variable) => format!("{} : an input", checked.describe(term, 0)),
                (Some(name), _) => format!("{name} = {}", checked.describe(term, 3)),
                (None, _) => checked.describe(term, 3),
            };
            CostRow {
                term: term.0,
                clauses,
                text: shortened(&text, LONGEST_ROW),
                place,
                ir_lines: outline.origins(term).to_vec(),
            }
        }))
    }
}

/// The term whose circuit to show: the one asked for if the selection allows it, else the selection's own. With no
/// selection it is the dearest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindCircuit {
    pub term: Option<u32>,
    pub selection: Option<Selection>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FoundCircuit {
    pub term: Option<u32>,
    /// Of `CostRows`: the term's, or else the first that is marked.
    pub row: Option<usize>,
    pub offers: Vec<Offer>,
    /// Of the question that is listed.
    pub variables: usize,
    pub clauses: usize,
    /// Why its clauses could not be made.
    pub obstacle: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub term: u32,
    pub text: String,
    /// If not, it is an operator as it was encoded, which the solver never gets.
    pub is_listed: bool,
}

impl Request for FindCircuit {
    type Answer = FoundCircuit;

    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<FoundCircuit> {
        let checked = session.checked()?;
        let (costs, outline) = (checked.costs(host), checked.outline(Form::Rewritten));
        let focus = self.selection.map(|selection| checked.resolve(&selection).0);
        let offers = focus.as_ref().map(|focus| checked.offers(focus, host)).unwrap_or_default();
        let is_allowed =
            |&term: &TermId| costs.lists(term) && focus.as_ref().is_none_or(|it| it.touches(outline.origins(term)));
        let first_allowed = costs.terms.iter().map(|it| it.0).find(is_allowed);
        let asked = self.term.map(TermId).filter(|term| is_allowed(term) || offers.contains(term));
        let term = asked.or(offers.first().copied()).or(first_allowed);
        let listed = term.into_iter().chain(offers.iter().copied()).find(|&term| costs.lists(term));
        let offer = |&term: &TermId| Offer {
            term: term.0,
            text: shortened(&checked.describe(term, 1), LONGEST_OFFER),
            is_listed: costs.lists(term),
        };
        Some(FoundCircuit {
            term: term.map(|term| term.0),
            row: costs.terms.iter().position(|it| Some(it.0) == listed),
            offers: offers.iter().map(offer).collect(),
            variables: costs.variables,
            clauses: costs.clauses,
            obstacle: costs.obstacle.clone(),
        })
    }
}

/// Clauses by line of a C file, or of the IR if there is no C. A term that several lines share counts for the first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClausesByLine(pub FileId);

impl Request for ClausesByLine {
    type Answer = Vec<(u32, usize)>;

    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<Vec<(u32, usize)>> {
        let checked = session.checked()?;
        let mut by_line = BTreeMap::new();
        for &(term, clauses) in checked.costs(host).terms.iter().filter(|it| it.1 > 0) {
            let home = checked.outline(Form::Rewritten).home(term).and_then(|line| checked.written_at(line));
            if let Some(at) = home.filter(|at| at.file == self.0) {
                *by_line.entry(at.line).or_default() += clauses;
            }
        }
        Some(by_line.into_iter().collect())
    }
}
