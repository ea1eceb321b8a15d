//! One firing as a graph: the term that matched beside its result, above the terms that they share.

use crate::host::Host;
use crate::ilr::{Notation, TermId};
use crate::rewrite::Firing;
use crate::view::dot::{Drawing, Graph, GraphNode, Look};
use crate::view::graphs::{Labels, TermGraph};
use crate::view::{Form, Request, Session};
use serde::{Deserialize, Serialize};

/// How many operators of each side are drawn at first.
const ROOM: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DrawStep {
    /// Among all firings.
    pub step: usize,
    pub notation: Notation,
    /// The keys of the folds that were opened, in order.
    pub unfolded: Vec<u32>,
}

impl Request for DrawStep {
    type Answer = Graph;

    fn answer(self, session: &mut Session, _: &dyn Host) -> Option<Graph> {
        let checked = session.checked()?;
        let firing @ Firing { matched, result, .. } = *checked.log().get(self.step)?;
        let (terms, names) = (checked.terms(), checked.writer(self.notation, ROOM).names);
        let (before, after) = (terms.cone([matched]), terms.cone([result]));
        let is_in = |cone: &[TermId], term| cone.binary_search(&term).is_ok();

        let mut graph = TermGraph::new(terms, None);
        for (side, reach) in [matched, result].into_iter().zip(checked.reaches(firing)) {
            graph.spread(&[side], ROOM, reach);
        }
        self.unfolded.iter().for_each(|&key| graph.unfold(&[result], key));

        let line = Vec::from_iter(checked.ir_line_of(firing));
        let origins = |term| [Form::Encoded, Form::Rewritten].map(|form| checked.outline(form).origins(term)).concat();
        let labels = Labels {
            notation: self.notation,
            name: &|term| names.get(&term).map(String::as_str),
            ir_lines: &|term| Some(origins(term)).filter(|lines| !lines.is_empty()).unwrap_or_else(|| line.clone()),
            remark: &|term| match (is_in(&before, term), is_in(&after, term)) {
                (true, true) => "kept".into(),
                (true, false) => String::new(),
                (false, _) => "new".into(),
            },
        };
        let mut drawing = Drawing::new("ranksep=0.2");
        for (title, key) in [("Matched", u32::MAX), ("Result", u32::MAX - 1)] {
            let node = GraphNode { ir_lines: line.clone(), context: None };
            let node =
                drawing.shaped_node(node, &format!("color=transparent fillcolor=transparent label=<<b>{title}</b>>"));
            drawing.key(node, key);
        }
        drawing.statement(format_args!("{{rank=source n0 -> n1 [style=invis]}}"));
        for (node, side) in [matched, result].into_iter().enumerate() {
            let term = graph.node(&mut drawing, side, &labels);
            drawing.edge(node, term, Look::Plain, "");
        }
        graph.draw(&mut drawing, &labels);
        Some(drawing.finish(None))
    }
}
