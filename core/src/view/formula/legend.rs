//! What the operators of a listing mean.

use super::{Form, Formula, Syntax};
use crate::host::Host;
use crate::ilr::{self, Notation, Op, TermId};
use crate::view::{Request, Session};
use serde::{Deserialize, Serialize};

/// A line for each operator: how it is written, a colon, and what it means.
const OPERATORS: &str = include_str!("operators.txt");

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explained {
    pub name: String,
    /// As in `advance(p, n)`.
    pub form: String,
    pub meaning: String,
}

fn look_up(name: &str) -> Option<Explained> {
    let is_its = |line: &&str| line.strip_prefix(name).is_some_and(|rest| rest.starts_with(['(', '<', ':']));
    let (form, meaning) = OPERATORS.lines().find(is_its)?.split_once(": ")?;
    Some(Explained { name: name.into(), form: form.into(), meaning: meaning.into() })
}

impl Formula<'_> {
    /// The name of a term's operator and the symbol written in its place, unless C or SMT-LIB says what it means.
    fn foreign_operator(self, term: TermId) -> Option<(&'static str, Option<&'static str>)> {
        let (terms, vocabulary) = (self.checked.terms(), &self.outline.vocabulary);
        let op = terms[term].op;
        let (notation, symbol) = match self.syntax {
            _ if matches!(op, Op::Constant | Op::Variable) => return None,
            Syntax::C if vocabulary.address(terms, term).is_some() => return None,
            Syntax::C => (Notation::C, ilr::c_symbol(terms, term)),
            Syntax::SmtLib if op.is_bit_vector() || op == Op::Read => return None,
            Syntax::Ilr | Syntax::SmtLib => (Notation::Ilr, None),
        };
        symbol.is_none_or(|it| it.ends_with('u')).then(|| (vocabulary.operator(terms, term, notation), symbol))
    }

    pub(super) fn explain(self, term: TermId) -> Option<Explained> {
        let (name, symbol) = self.foreign_operator(term)?;
        let explained = look_up(name)?;
        Some(match symbol {
            Some(symbol) => Explained { name: symbol.into(), form: format!("a {symbol} b"), ..explained },
            None => explained,
        })
    }
}

/// The operators of a listing that its notation does not already have, in the order in which they first appear.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Legend {
    pub form: Form,
    pub syntax: Syntax,
}

impl Request for Legend {
    type Answer = Vec<Explained>;

    fn answer(self, session: &mut Session, _: &dyn Host) -> Option<Vec<Explained>> {
        let checked = session.checked()?;
        let formula = Formula { checked, outline: checked.outline(self.form), syntax: self.syntax };
        let (mut names, mut legend) = (Vec::new(), Vec::new());
        for &term in &formula.outline.cone {
            if let Some((name, _)) = formula.foreign_operator(term).filter(|(name, _)| !names.contains(name)) {
                names.push(name);
                legend.extend(formula.explain(term));
            }
        }
        Some(legend)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_operator_is_explained_with_its_operands() {
        for op in Op::ALL.iter().filter(|op| !matches!(op, Op::Constant | Op::Variable)) {
            let form = look_up(op.name()).unwrap_or_else(|| panic!("{} is not explained", op.name())).form;
            assert_eq!(
                form.split_once('(').map_or(0, |(_, operands)| operands.split(',').count()),
                op.arity(),
                "{form}"
            );
        }
    }
}
