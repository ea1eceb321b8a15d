//! One row of the formula as text, in pieces that know where they come from.

use super::outline::{Goal, is_literal};
use super::{Entry, Formula, Piece, Syntax, TermRow, smt};
use crate::ilr::{self, Notation, Op, Printed, Sort, TermId};
use crate::view::Style;
use crate::view::place::sorted;

fn piece(text: impl Into<String>, style: Style) -> Piece {
    Piece { text: text.into(), style, refers_to: None, ir_lines: Vec::new(), meaning: String::new() }
}

impl Formula<'_> {
    pub(super) fn definition(self, term: TermId) -> TermRow {
        let (node, name) = (self.checked.terms()[term], self.outline.name(term).unwrap_or_default());
        let mut pieces = if self.syntax == Syntax::SmtLib {
            let sort = smt::sort(node.sort, self.checked.module().types.pointer_width());
            let (command, sort) = match node.op {
                Op::Variable => ("(declare-const ", format!(" {sort}")),
                _ => ("(define-const ", format!(" {sort} ")),
            };
            vec![piece(command, Style::Comment), piece(smt::symbol(name), Style::Label), piece(sort, Style::Type)]
        } else if node.op == Op::Variable {
            let declared = self.outline.input_types.get(&term).filter(|_| self.syntax == Syntax::C);
            let sort = declared.map(|name| format!("{name}, ")).unwrap_or_default() + &self.sort(node.sort);
            vec![piece(name, Style::Label), piece(" : ", Style::Plain), piece(sort, Style::Type)]
        } else {
            vec![piece(name, Style::Label), piece(" = ", Style::Plain)]
        };
        if node.op != Op::Variable {
            pieces.extend(self.body(term));
        }
        if self.syntax == Syntax::SmtLib {
            pieces.push(piece(")", Style::Comment));
        }
        let remark = self.outline.home(term).map(|line| self.checked.place_of(line)).unwrap_or_default();
        self.finish(term, pieces, remark, self.lines_of(Entry::Definition(term), false))
    }

    pub(super) fn goal(self, goal: &Goal) -> TermRow {
        let pieces = match self.outline.name(goal.term) {
            Some(name) if self.syntax == Syntax::SmtLib => vec![self.reference(goal.term, &smt::symbol(name))],
            Some(name) => vec![self.reference(goal.term, name)],
            None => self.body(goal.term),
        };
        let place = goal.ir_line.map(|line| format!(", {}", self.checked.place_of(line))).unwrap_or_default();
        self.finish(goal.term, pieces, format!("{}{place}", goal.label), self.lines_of_goal(goal, false))
    }

    fn finish(self, term: TermId, pieces: Vec<Piece>, remark: String, ir_lines: Vec<u32>) -> TermRow {
        let foldable = pieces.iter().any(|piece| piece.refers_to.is_some_and(|other| other != term.0));
        TermRow { term: term.0, pieces, remark, ir_lines, foldable }
    }

    /// With `literals`, also of the fixed addresses in the row, which many rows share.
    pub(super) fn lines_of(self, entry: Entry, literals: bool) -> Vec<u32> {
        match entry {
            Entry::Heading { .. } => Vec::new(),
            Entry::Definition(term) => sorted(self.lines_within(term, literals)),
            Entry::Goal(index) => self.lines_of_goal(&self.outline.goals[index], literals),
        }
    }

    fn lines_of_goal(self, goal: &Goal, literals: bool) -> Vec<u32> {
        let within = self.outline.name(goal.term).is_none().then(|| self.lines_within(goal.term, literals));
        sorted(within.into_iter().flatten().chain(goal.ir_line))
    }

    /// Of a term and the operands that are written out in its row.
    fn lines_within(self, term: TermId, literals: bool) -> Vec<u32> {
        let (mut lines, mut open) = (Vec::new(), vec![term]);
        while let Some(term) = open.pop() {
            if literals || !is_literal(self.checked.terms(), term) {
                lines.extend(self.outline.origins(term));
            }
            open.extend(self.checked.terms()[term].operands().iter().filter(|&&it| self.outline.name(it).is_none()));
        }
        lines
    }

    fn sort(self, sort: Sort) -> String {
        match (sort, self.syntax) {
            (Sort::Bits(width), Syntax::Ilr) => format!("i{width}"),
            (Sort::BOOL, _) => "bool".into(),
            (Sort::Bits(width), _) => format!("{width} bits"),
            _ => "bytes".into(),
        }
    }

    fn reference(self, term: TermId, text: &str) -> Piece {
        Piece { refers_to: Some(term.0), ir_lines: self.outline.origins(term).to_vec(), ..piece(text, Style::Plain) }
    }

    fn print(self, term: TermId) -> Printed {
        let (terms, name) = (self.checked.terms(), |term| self.outline.name(term));
        let vocabulary = &self.outline.vocabulary;
        let in_notation =
            |notation| ilr::print_with(vocabulary, terms, term, notation, &mut |it, _| name(it).map(String::from));
        match self.syntax {
            Syntax::C => in_notation(Notation::C),
            Syntax::Ilr => in_notation(Notation::Ilr),
            Syntax::SmtLib => smt::print(vocabulary, terms, term, &name),
        }
    }

    /// Each byte of the text belongs to the innermost term around it.
    fn body(self, term: TermId) -> Vec<Piece> {
        let Printed { text, occurrences } = self.print(term);
        let mut owners = vec![0; text.len()];
        for (index, occurrence) in occurrences.iter().enumerate().rev() {
            owners[occurrence.bytes.clone()].fill(index);
        }
        let mut start = 0;
        let pieces = owners.chunk_by(|left, right| left == right).map(|run| {
            let (text, occurrence) = (&text[start..start + run.len()], &occurrences[run[0]]);
            start += run.len();
            let term = occurrence.term;
            if occurrence.named {
                return self.reference(term, text);
            }
            let style = if is_literal(self.checked.terms(), term) { Style::Constant } else { Style::Keyword };
            let meaning = self.explain(term).map(|it| format!("{}: {}", it.form, it.meaning)).unwrap_or_default();
            Piece { ir_lines: self.outline.origins(term).to_vec(), meaning, ..piece(text, style) }
        });
        pieces.collect()
    }
}
