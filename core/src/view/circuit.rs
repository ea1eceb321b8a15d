//! One operator as gates, and each gate as clauses.

use super::dot::{Drawing, FAINT, Graph, GraphNode, Look, MAX_NODES, PAPER, escaped};
use super::listing::{Rows, shortened};
use super::{Checked, Request, Session};
use crate::host::Host;
use crate::ilr::{Node, Notation, Op, Sort, TermId, Terms, Vocabulary, Word, print_with};
use crate::solve::{self, Circuit, Output, Wire};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::ops::Range;

const MAX_WIRES: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CircuitOf {
    pub term: u32,
    /// Shows the same operator on operands of this width, where that has a meaning.
    pub width: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CircuitDrawing {
    pub title: String,
    pub graph: Graph,
}

struct Labelled {
    circuit: Circuit,
    /// By wire.
    names: Vec<String>,
    title: String,
}

/// Whether a term is an operator on bits.
pub(super) fn has_circuit(terms: &Terms, term: TermId) -> bool {
    let node = &terms[term];
    node.op.is_bit_vector() && node.op.arity() > 0 && node.width() > 0
}

impl CircuitOf {
    /// The operator alone, over variables and constants, in a graph of its own.
    fn isolated(self, checked: &Checked) -> Option<(Terms, TermId)> {
        let (all, term) = (checked.terms(), TermId(self.term));
        let node = (term.index() < all.count() && has_circuit(all, term)).then(|| all[term])?;
        let resizable = !matches!(node.op, Op::ZExt | Op::SExt | Op::Extract | Op::Concat);
        let limit = self.width.filter(|&width| resizable && width > 0).unwrap_or(u32::MAX);
        let (mut terms, mut operands) = (Terms::default(), Vec::new());
        for (position, &operand) in node.operands().iter().enumerate() {
            let width = all.width(operand).min(limit);
            let first = node.operands().iter().position(|&other| other == operand).filter(|&first| first < position);
            let made = match (all.value(operand), first) {
                (_, Some(first)) => operands[first],
                // A constant that does not fit would turn into another, so it is shown as an input.
                (Some(value), _) if Word::from_signed(width, value.signed()).signed() == value.signed() => {
                    terms.constant(&Word::from_signed(width, value.signed()))
                }
                _ => {
                    let name = checked.name_of(operand).map(|name| shortened(name, 14));
                    terms.variable(Sort::bits(width), name.unwrap_or(["A", "B", "C"][position].into()))
                }
            };
            operands.push(made);
        }
        let root = terms.intern(Node::new(node.op, Sort::bits(node.width().min(limit)), node.parameter, &operands));
        Some((terms, root))
    }

    fn why_no_gates(self, checked: &Checked) -> String {
        let (terms, term) = (checked.terms(), TermId(self.term));
        match (term.index() < terms.count() && terms[term].op == Op::Variable).then(|| terms.width(term)) {
            Some(0) => {
                "Arbitrary bytes have no gates: each bit that is read is a variable for the solver to choose.".into()
            }
            Some(1) => "An input has no gates: this one is a single variable for the solver to choose.".into(),
            Some(bits) => {
                format!("An input has no gates: each of its {bits} bits is a variable for the solver to choose.")
            }
            None => "A read from memory has no gates: its clauses say that equal offsets hold equal bytes.".into(),
        }
    }

    fn labelled(self, checked: &Checked, host: &dyn Host) -> Result<Labelled, String> {
        let none = || self.why_no_gates(checked);
        let (terms, root) = self.isolated(checked).ok_or_else(none)?;
        let circuit = solve::circuit(&terms, root, MAX_WIRES, host);
        let circuit = circuit.map_err(|why| format!("Choose fewer bits: {why}."))?.ok_or_else(none)?;
        let mut gates = 0;
        let names = circuit.wires.iter().map(|wire| match *wire {
            Wire::Input { operand, .. } if terms.width(operand) == 1 => terms.variable_name(operand).to_owned(),
            Wire::Input { operand, bit } => format!("{}[{bit}]", terms.variable_name(operand)),
            Wire::Gate { .. } => {
                gates += 1;
                format!("w{gates}")
            }
        });
        let names = names.collect();
        let width = terms[root].operands().iter().map(|&operand| terms.width(operand)).max().unwrap_or(0);
        let text = print_with(&Vocabulary::default(), &terms, root, Notation::C, &mut |_, _| None).text;
        Ok(Labelled { circuit, names, title: format!("{text}, on {width} bit{}", if width == 1 { "" } else { "s" }) })
    }
}

impl Labelled {
    fn literal(&self, wire: i32) -> String {
        format!("{}{}", if wire < 0 { "¬" } else { "" }, self.names[wire.unsigned_abs() as usize - 1])
    }

    /// A circle where a wire arrives negates it.
    fn draw(&self, note: Option<String>) -> Graph {
        let (mut drawing, Circuit { wires, outputs }) = (Drawing::new("ranksep=0.3 nodesep=0.18"), &self.circuit);
        if wires.len() + outputs.len() > MAX_NODES {
            return drawing.finish(Some(format!("{} wires are too many to draw: choose fewer bits.", wires.len())));
        }
        let terminal = |text: &str| format!("shape=plain fillcolor=\"{PAPER}\" label=<{}>", escaped(text));
        for (wire, name) in wires.iter().zip(&self.names) {
            match wire {
                Wire::Input { .. } => drawing.shaped_node(GraphNode::default(), &terminal(name)),
                Wire::Gate { name: kind, .. } => drawing.node(GraphNode::default(), Look::Plain, kind, name, &[]),
            };
        }
        let connect = |drawing: &mut Drawing, wire: i32, to: usize, label: &str| {
            let head = if wire < 0 { "odot" } else { "normal" };
            let from = wire.unsigned_abs() - 1;
            drawing
                .statement(format_args!("n{from} -> n{to} [arrowhead={head} label=\"{label}\" fontcolor=\"{FAINT}\"]"));
        };
        for (to, wire) in wires.iter().enumerate() {
            let Wire::Gate { name, operands, .. } = wire else { continue };
            for (&operand, role) in operands.iter().zip([" if", " then", " else"]) {
                connect(&mut drawing, operand, to, if *name == "select" { role } else { "" });
            }
        }
        let mut results = Vec::new();
        for (bit, output) in outputs.iter().enumerate() {
            let name = if outputs.len() == 1 { "result".into() } else { format!("result[{bit}]") };
            let text =
                if let Output::Constant(value) = output { format!("{name} = {}", u8::from(*value)) } else { name };
            let node = drawing.shaped_node(GraphNode::default(), &terminal(&text));
            results.push(format!("n{node}"));
            if let Output::Wire(wire) = *output {
                connect(&mut drawing, wire, node, "");
            }
        }
        let inputs = wires.iter().positions(|wire| matches!(wire, Wire::Input { .. })).map(|node| format!("n{node}"));
        drawing.statement(format_args!("{{rank=source {}}} {{rank=sink {}}}", { inputs }.join(" "), results.join(" ")));
        drawing.finish(note)
    }
}

impl Request for CircuitOf {
    /// Or why there is none.
    type Answer = Result<CircuitDrawing, String>;

    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<Self::Answer> {
        let checked = session.checked()?;
        let is_free = checked.costs(host).terms.contains(&(TermId(self.term), 0));
        Some(self.labelled(checked, host).map(|it| {
            let has_gates = it.circuit.wires.iter().any(|wire| matches!(wire, Wire::Gate { .. }));
            let note = "In the whole formula its gates are shared, merged with others or not needed, so it counts 0.";
            CircuitDrawing { graph: it.draw((is_free && has_gates).then(|| note.into())), title: it.title }
        }))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClauseRows {
    pub circuit: CircuitOf,
    pub rows: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ClauseRow {
    Gate(String),
    Clause(String),
}

impl Request for ClauseRows {
    type Answer = Rows<ClauseRow>;

    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<Rows<ClauseRow>> {
        let labelled = self.circuit.labelled(session.checked()?, host).ok()?;
        let joined = |wires: &[i32], between| wires.iter().map(|&wire| labelled.literal(wire)).join(between);
        let mut rows = Vec::new();
        for (wire, own_name) in labelled.circuit.wires.iter().zip(&labelled.names) {
            let Wire::Gate { name, operands, clauses } = wire else { continue };
            rows.push(ClauseRow::Gate(format!("{own_name} = {name}({})", joined(operands, ", "))));
            rows.extend(clauses.iter().map(|clause| ClauseRow::Clause(joined(clause, " ∨ "))));
        }
        Some(Rows::of(rows.len(), &self.rows, |number| rows[number].clone()))
    }
}
