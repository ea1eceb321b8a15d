//! Writes graphs for Graphviz. The colours are the light theme's; `static/styles/graphs.css` maps them to the other.

use serde::{Deserialize, Serialize};
use std::fmt::Write;

pub(super) const INK: &str = "#1c2029";
pub(super) const FAINT: &str = "#5b6373";
pub(super) const EDGE: &str = "#b9bfca";
pub(super) const PAPER: &str = "#ffffff";
pub(super) const SHADE: &str = "#f5f6f8";
pub(super) const BAD: &str = "#b3261e";
pub(super) const BAD_WASH: &str = "#fdeeec";

/// Beyond this a drawing takes seconds and shows little.
pub(super) const MAX_NODES: usize = 300;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Graph {
    pub dot: String,
    /// Node `K` has the id `nK`, followed by `k` and its key if it was given one.
    pub nodes: Vec<GraphNode>,
    /// By node, what it goes by in the other drawings of the same graph; if nothing else is said, its number.
    pub keys: Vec<u32>,
    /// The nodes that stand for others, which a click brings out.
    pub folds: Vec<u32>,
    /// What was left out.
    pub note: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GraphNode {
    pub ir_lines: Vec<u32>,
    /// In the call graph, the context that it stands for.
    pub context: Option<u32>,
}

/// Each is told by its line as well as its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Look {
    Plain,
    /// On the counterexample's path: a heavy line.
    Path,
    /// Where the check fails: a heavy line and a fill.
    Failure,
    /// Cut off by the bound: dashed.
    Cut,
}

impl Look {
    pub fn path_if(taken: bool) -> Self {
        if taken { Self::Path } else { Self::Plain }
    }

    /// The page finds by their classes the nodes to open a drawing at.
    fn of_node(self, style: &str) -> String {
        match self {
            Self::Plain => String::new(),
            Self::Path => format!("class=path color=\"{BAD}\" penwidth=2"),
            Self::Failure => format!("class=failure color=\"{BAD}\" penwidth=2 fillcolor=\"{BAD_WASH}\""),
            Self::Cut => format!("style=\"{style},dashed\" color=\"{FAINT}\" fillcolor=\"{PAPER}\""),
        }
    }
}

pub(super) struct Drawing(Graph);

impl Drawing {
    pub fn new(attributes: &str) -> Self {
        let font = format!("fontname=Courier fontcolor=\"{INK}\"");
        let dot = format!(
            "digraph {{\ngraph [bgcolor=\"{PAPER}\" {font} fontsize=12 nodesep=0.25 ranksep=0.28 {attributes}]\n\
             node [shape=box style=\"rounded,filled\" fillcolor=\"{SHADE}\" color=\"{EDGE}\" {font} fontsize=13 \
             margin=\"0.1,0.05\" width=0.3 height=0.3]\n\
             edge [color=\"{FAINT}\" arrowsize=0.6 {font} fontcolor=\"{FAINT}\" fontsize=11]\n"
        );
        Self(Graph { dot, ..Graph::default() })
    }

    pub fn statement(&mut self, statement: std::fmt::Arguments) {
        writeln!(self.0.dot, "{statement}").expect("a string takes any text");
    }

    /// A box with a bold title, a faint remark beside it, and lines of text below.
    pub fn node(&mut self, node: GraphNode, look: Look, title: &str, remark: &str, lines: &[String]) -> usize {
        let mut label = format!("<b>{}</b>", escaped_or_space(title));
        if !remark.is_empty() {
            label += &format!("<font color=\"{FAINT}\"> {}</font>", escaped(remark));
        }
        let body: String = lines.iter().map(|line| format!("{}<br align=\"left\"/>", escaped(line))).collect();
        self.shaped_node(node, &format!("{} label=<{label}<br align=\"left\"/>{body}>", look.of_node("rounded,filled")))
    }

    /// A folder that stands for what is not drawn. `lines` say what that is, and `ir_lines` where it comes from.
    pub fn fold(&mut self, ir_lines: Vec<u32>, look: Look, lines: &[String]) -> usize {
        let label: String = lines.iter().map(|line| format!("{}<br align=\"left\"/>", escaped(line))).collect();
        let style = look.of_node("filled");
        let attributes = format!("shape=folder style=filled fillcolor=\"{PAPER}\" {style} class=fold label=<{label}>");
        let number = self.shaped_node(GraphNode { ir_lines, context: None }, &attributes);
        self.0.folds.push(number as u32);
        number
    }

    pub fn shaped_node(&mut self, node: GraphNode, attributes: &str) -> usize {
        let number = self.0.nodes.len();
        self.0.nodes.push(node);
        self.0.keys.push(number as u32);
        self.statement(format_args!("n{number} [id=n{number} {attributes}]"));
        number
    }

    /// A fold has the key of the node that takes its place when it is opened.
    pub fn key(&mut self, node: usize, key: u32) {
        self.0.keys[node] = key;
        self.statement(format_args!("n{node} [id=n{node}k{key}]"));
    }

    pub fn edge(&mut self, from: usize, to: usize, look: Look, label: &str) {
        let style = match look {
            Look::Plain => String::new(),
            Look::Path | Look::Failure => format!("color=\"{BAD}\" penwidth=2"),
            Look::Cut => "style=dashed".into(),
        };
        let label = if label.is_empty() { String::new() } else { format!("label=< {}>", escaped(label)) };
        self.statement(format_args!("n{from} -> n{to} [{style} {label}]"));
    }

    pub fn finish(mut self, note: Option<String>) -> Graph {
        self.0.dot.push('}');
        Graph { note, ..self.0 }
    }
}

/// Any text as part of an HTML-like label. Graphviz reads `\N` and its kin even there.
pub(super) fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\\' => escaped.push_str("\\\\"),
            '\u{fffe}' | '\u{ffff}' => escaped.push(' '),
            _ if character.is_control() => escaped.push(' '),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// Graphviz refuses a tag with nothing in it.
pub(super) fn escaped_or_space(text: &str) -> String {
    if text.is_empty() { " ".into() } else { escaped(text) }
}

/// 1204 becomes "1,204", as elsewhere on the page.
pub(super) fn grouped(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

pub(super) fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}
