//! The formula as a listing: inputs, a definition for each named term, and the property.

mod legend;
mod outline;
mod smt;
mod text;
mod wording;

pub use legend::{Explained, Legend};
pub(super) use outline::{Outline, goals, is_literal};

use super::listing::{Rows, Style};
use super::{Checked, Request, Session};
use crate::host::Host;
use crate::ilr::{Op, TermId};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    #[default]
    Encoded,
    Rewritten,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Syntax {
    #[default]
    C,
    Ilr,
    SmtLib,
}

/// In the order of the listing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumIter)]
#[serde(rename_all = "kebab-case")]
pub enum Section {
    Inputs,
    Constraints,
    /// What every question takes to be true of where objects lie.
    Layout,
    /// What a rule on the whole question has kept of the terms that it took out.
    Lemmas,
    /// A check fails if its term is true.
    Property,
    /// The bound, or something that is not modelled, is reached if its term is true.
    Limits,
}

/// Which rows there are and how they read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct FormulaQuery {
    pub form: Form,
    pub syntax: Syntax,
    pub closed: Vec<Section>,
    /// Terms whose rows hide the definitions that no other row needs.
    pub folded: Vec<u32>,
    /// Keeps only the rows that hold this text, in any case.
    pub search: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FormulaRow {
    Heading { section: Section, rows: usize, discharged: usize },
    Term(TermRow),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TermRow {
    pub term: u32,
    pub pieces: Vec<Piece>,
    /// What kind of check it is, and where it comes from.
    pub remark: String,
    /// Of the terms that it defines, but not of the names and addresses that it only uses.
    pub ir_lines: Vec<u32>,
    pub foldable: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    pub text: String,
    pub style: Style,
    /// The term that it names, if that has a row of its own.
    pub refers_to: Option<u32>,
    /// Of the term that it spells or names.
    pub ir_lines: Vec<u32>,
    /// What its operator means; empty if it has none, or C's own.
    pub meaning: String,
}

#[derive(Clone, Copy)]
enum Entry {
    Heading {
        section: Section,
        rows: usize,
        discharged: usize,
    },
    Definition(TermId),
    /// Into `Outline::goals`.
    Goal(usize),
}

impl Checked {
    pub(super) fn outline(&self, form: Form) -> &Outline {
        self.kept.get::<[OnceCell<Outline>; 2]>()[form as usize].get_or_init(|| Outline::of(self, form))
    }

    /// `None` if the term has not been rewritten. The rewritten form is the one that the solver got.
    pub(super) fn in_form(&self, raw: TermId, form: Form) -> Option<TermId> {
        if form == Form::Encoded || matches!(self.terms()[raw].op, Op::Constant | Op::Variable) {
            return Some(raw);
        }
        let normal = self.encoding().rewriter.cached(raw)?;
        Some(self.run.weakened.as_ref().and_then(|it| it.form.copies.get(&normal)).copied().unwrap_or(normal))
    }

    /// The first row of a listing that comes from one of these lines of the IR, or else that uses an address which does.
    pub(super) fn formula_row(&self, query: &FormulaQuery, lines: &[u32]) -> Option<usize> {
        let formula = Formula::of(self, query);
        let entries = &formula.listing(query).entries;
        let touches = |own: Vec<u32>| own.iter().any(|line| lines.binary_search(line).is_ok());
        let find = |literals| entries.iter().position(|&entry| touches(formula.lines_of(entry, literals)));
        find(false).or_else(|| find(true))
    }
}

struct Listing {
    query: FormulaQuery,
    entries: Vec<Entry>,
}

/// An outline, with all that it takes to print its rows.
#[derive(Clone, Copy)]
struct Formula<'a> {
    checked: &'a Checked,
    outline: &'a Outline,
    syntax: Syntax,
}

impl<'a> Formula<'a> {
    fn of(checked: &'a Checked, query: &FormulaQuery) -> Self {
        Self { checked, outline: checked.outline(query.form), syntax: query.syntax }
    }

    fn listing(self, query: &FormulaQuery) -> Rc<Listing> {
        let mut last = self.checked.kept.get::<RefCell<Option<Rc<Listing>>>>().borrow_mut();
        let known = last.take().filter(|listing| listing.query == *query);
        last.insert(known.unwrap_or_else(|| Rc::new(Listing { query: query.clone(), entries: self.entries(query) })))
            .clone()
    }

    fn entries(self, query: &FormulaQuery) -> Vec<Entry> {
        let (terms, outline) = (self.checked.terms(), self.outline);
        let wanted = query.search.trim().to_lowercase();
        let folded: FxHashSet<TermId> =
            query.folded.iter().filter(|_| wanted.is_empty()).map(|&id| TermId(id)).collect();
        let mut needed: FxHashSet<TermId> = outline.goals.iter().map(|goal| goal.term).collect();
        for term in outline.cone.iter().rev() {
            if needed.contains(term) && !folded.contains(term) {
                needed.extend(terms[*term].operands());
            }
        }
        let defined = |inputs: bool| {
            let named = outline.cone.iter().filter(|term| needed.contains(term) && outline.name(**term).is_some());
            named
                .filter(|&&term| (terms[term].op == Op::Variable) == inputs)
                .map(|&term| Entry::Definition(term))
                .collect()
        };

        let mut entries = Vec::new();
        for section in <Section as strum::IntoEnumIterator>::iter() {
            let goals = || outline.goals.iter().enumerate().filter(|(_, goal)| goal.section == section);
            let mut rows: Vec<Entry> = match section {
                Section::Inputs | Section::Constraints => defined(section == Section::Inputs),
                _ => goals()
                    .filter(|(_, goal)| goal.term != TermId::FALSE)
                    .map(|(index, _)| Entry::Goal(index))
                    .collect(),
            };
            let discharged = goals().filter(|(_, goal)| goal.term == TermId::FALSE).count();
            if rows.is_empty() && discharged == 0 && section != Section::Property {
                continue;
            }
            rows.retain(|&entry| wanted.is_empty() || self.text(entry).to_lowercase().contains(&wanted));
            entries.push(Entry::Heading { section, rows: rows.len(), discharged });
            if !query.closed.contains(&section) {
                entries.extend(rows);
            }
        }
        entries
    }

    fn row(self, entry: Entry) -> FormulaRow {
        match entry {
            Entry::Heading { section, rows, discharged } => FormulaRow::Heading { section, rows, discharged },
            Entry::Definition(term) => FormulaRow::Term(self.definition(term)),
            Entry::Goal(index) => FormulaRow::Term(self.goal(&self.outline.goals[index])),
        }
    }

    fn text(self, entry: Entry) -> String {
        let FormulaRow::Term(row) = self.row(entry) else { return String::new() };
        row.pieces.iter().map(|piece| piece.text.as_str()).chain(["  ", &row.remark]).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FormulaRows {
    pub query: FormulaQuery,
    pub rows: Range<usize>,
}

impl Request for FormulaRows {
    type Answer = Rows<FormulaRow>;

    fn answer(self, session: &mut Session, _: &dyn Host) -> Option<Rows<FormulaRow>> {
        let formula = Formula::of(session.checked()?, &self.query);
        let entries = &formula.listing(&self.query).entries;
        Some(Rows::of(entries.len(), &self.rows, |number| formula.row(entries[number])))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FormulaTarget {
    Term(u32),
    /// The first row that comes from one of these lines of the IR, which are sorted.
    Lines(Vec<u32>),
}

/// The number of a row of `FormulaRows`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindFormulaRow {
    pub query: FormulaQuery,
    pub target: FormulaTarget,
}

impl Request for FindFormulaRow {
    type Answer = usize;

    fn answer(self, session: &mut Session, _: &dyn Host) -> Option<usize> {
        let checked = session.checked()?;
        match self.target {
            FormulaTarget::Lines(lines) => checked.formula_row(&self.query, &lines),
            FormulaTarget::Term(wanted) => {
                let entries = &Formula::of(checked, &self.query).listing(&self.query).entries;
                entries.iter().position(|entry| matches!(entry, Entry::Definition(term) if term.0 == wanted))
            }
        }
    }
}
