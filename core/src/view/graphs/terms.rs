//! Terms as a graph, in which a term that is used twice is one node with two arrows to it.

use crate::ilr::{self, Notation, Op, TermId, Terms, Vocabulary};
use crate::view::dot::{Drawing, FAINT, GraphNode, Look, MAX_NODES, escaped};
use crate::view::formula::is_literal;
use crate::view::listing::shortened;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// How many terms come out of a fold that is opened.
const AT_A_TIME: usize = 8;
const LONGEST_NAME: usize = 28;
/// Stands for an operand while an operator is printed.
const SLOT: &str = "\u{1}";

/// The terms that are drawn. An operand that is not is drawn as a fold, or if it is a constant, within its user.
pub(in crate::view) struct TermGraph<'a> {
    terms: &'a Terms,
    /// With it, terms are worded as in the Formula tab, where a fixed address is a constant too.
    vocabulary: Option<&'a Vocabulary>,
    shown: Vec<TermId>,
    /// By term, its node.
    nodes: FxHashMap<TermId, u32>,
}

/// What a drawing says about each term.
pub(in crate::view) struct Labels<'a> {
    pub notation: Notation,
    pub name: &'a dyn Fn(TermId) -> Option<&'a str>,
    pub ir_lines: &'a dyn Fn(TermId) -> Vec<u32>,
    /// Shown faintly beside the name.
    pub remark: &'a dyn Fn(TermId) -> String,
}

impl<'a> TermGraph<'a> {
    pub fn new(terms: &'a Terms, vocabulary: Option<&'a Vocabulary>) -> Self {
        Self { terms, vocabulary, shown: Vec::new(), nodes: FxHashMap::default() }
    }

    pub fn shown(&self) -> &[TermId] {
        &self.shown
    }

    pub fn is_full(&self) -> bool {
        self.shown.len() >= MAX_NODES
    }

    fn is_constant(&self, term: TermId) -> bool {
        if self.vocabulary.is_some() { is_literal(self.terms, term) } else { self.terms[term].op == Op::Constant }
    }

    /// Adds up to `most` operators breadth first, going down no more than `depth` levels.
    pub fn spread(&mut self, roots: &[TermId], most: usize, depth: usize) {
        let limit = MAX_NODES.min(self.shown.len() + most);
        let (mut queue, mut seen) = (VecDeque::from_iter(roots.iter().map(|&root| (root, 0))), FxHashSet::default());
        while let Some((term, level)) = queue.pop_front().filter(|_| self.shown.len() < limit) {
            let operands = self.terms[term].operands();
            if level < depth && !operands.is_empty() && !self.is_constant(term) && seen.insert(term) {
                self.shown.extend(Some(term).filter(|term| !self.shown.contains(term)));
                queue.extend(operands.iter().map(|&operand| (operand, level + 1)));
            }
        }
    }

    /// Opens a fold by its key, if it is among the roots or below what is shown.
    pub fn unfold(&mut self, roots: &[TermId], key: u32) {
        let term = TermId(key);
        if roots.contains(&term) || self.shown.iter().any(|&user| self.terms[user].operands().contains(&term)) {
            self.spread(&[term], AT_A_TIME, usize::MAX);
        }
    }

    /// Draws all that is shown, with its operands.
    pub fn draw(&mut self, drawing: &mut Drawing, labels: &Labels) {
        for term in self.shown.clone() {
            let user = self.node(drawing, term, labels);
            for (slot, operand) in self.operator(term, labels.notation).1.into_iter().enumerate() {
                let operand = self.node(drawing, operand, labels);
                drawing.statement(format_args!("n{user}:p{slot}:s -> n{operand}"));
            }
        }
    }

    /// The number of a term's node, which is drawn if it has not been.
    pub fn node(&mut self, drawing: &mut Drawing, term: TermId, labels: &Labels) -> usize {
        if let Some(&known) = self.nodes.get(&term) {
            return known as usize;
        }
        let (op, name) = (self.terms[term].op, (labels.name)(term).map(|name| shortened(name, LONGEST_NAME)));
        let (node, remark) = (GraphNode { ir_lines: (labels.ir_lines)(term), context: None }, (labels.remark)(term));
        let text = self.operator(term, labels.notation).0;
        let number = if op.arity() == 0 || self.is_constant(term) {
            let title = name.filter(|_| op == Op::Variable).unwrap_or_else(|| shortened(&text, LONGEST_NAME));
            drawing.node(node, Look::Plain, &title, &remark, &[])
        } else if self.shown.contains(&term) {
            drawing
                .shaped_node(node, &format!("margin=\"0.08,0.03\" label=<{}>", table(name.as_deref(), &remark, &text)))
        } else {
            let text = name.unwrap_or_else(|| shortened(&text.replace(SLOT, "_"), LONGEST_NAME));
            drawing.fold(node.ir_lines, Look::Plain, &[text])
        };
        drawing.key(number, term.0);
        self.nodes.insert(term, number as u32);
        number
    }

    /// The text of a term with a slot for each operand that is no constant, and those operands.
    fn operator(&self, term: TermId, notation: Notation) -> (String, Vec<TermId>) {
        let mut operands = Vec::new();
        let mut slot = |operand, _| {
            (!self.is_constant(operand)).then(|| {
                operands.push(operand);
                SLOT.to_owned()
            })
        };
        let printed = match self.vocabulary {
            Some(vocabulary) => ilr::print_with(vocabulary, self.terms, term, notation, &mut slot),
            None => ilr::print(self.terms, term, notation, slot),
        };
        (printed.text, operands)
    }
}

/// An operator with a port in each slot, so that the arrows tell its operands apart.
fn table(name: Option<&str>, remark: &str, text: &str) -> String {
    let mut cells = Vec::new();
    for (place, piece) in text.split(SLOT).enumerate() {
        cells.extend(place.checked_sub(1).map(|slot| format!("<td port=\"p{slot}\">_</td>")));
        cells.extend((!piece.is_empty()).then(|| format!("<td>{}</td>", escaped(&shortened(piece, LONGEST_NAME)))));
    }
    let mut heading = name.map(|name| format!("<b>{}</b>", escaped(name))).unwrap_or_default();
    if !remark.is_empty() {
        heading += &format!("<font color=\"{FAINT}\"> {}</font>", escaped(remark));
    }
    if !heading.is_empty() {
        heading = format!("<tr><td colspan=\"{}\">{heading}</td></tr>", cells.len());
    }
    format!("<table border=\"0\" cellspacing=\"0\" cellpadding=\"1\">{heading}<tr>{}</tr></table>", cells.concat())
}
