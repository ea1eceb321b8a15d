//! The implication graph behind a conflict, or behind the newest literal.

use super::wording::{Narrator, spell};
use crate::cdcl::{Literal, Step, variable};
use crate::view::dot::{BAD, Drawing, Look, counted};
use crate::view::listing::shortened;
use crate::view::{Graph, GraphNode};
use itertools::Itertools;

const MOST_NODES: usize = 40;
const LONGEST_MEANING: usize = 22;

/// `None` before anything has a value.
pub(super) fn implications(narrator: &Narrator, last: Option<&Step>) -> Option<Graph> {
    let state = narrator.state;
    let conflict = if let Some(&Step::Conflict { clause }) = last { Some(clause) } else { None };
    let analysis = conflict.and_then(|clause| state.analyse(clause));
    let assignment = |variable| state.assignment(variable).expect("it is a cause");
    let variables_of = |clause: usize| state.clauses[clause].iter().copied().map(variable);

    // Going back from the end. Earlier levels are drawn without their own causes.
    let mut shown = match conflict {
        Some(clause) => variables_of(clause).collect(),
        None => vec![variable(state.trail.last()?.literal)],
    };
    let mut next = 0;
    while let Some(effect) = shown.get(next).copied().map(assignment) {
        for cause in effect.reason.filter(|_| effect.level == state.level()).into_iter().flat_map(variables_of) {
            if !shown.contains(&cause) {
                shown.push(cause);
            }
        }
        next += 1;
    }
    let left_out = shown.drain(shown.len().min(MOST_NODES)..).count();

    let is_cut = |at: usize| analysis.iter().flat_map(|it| &it.learnt).any(|&it: &Literal| variable(it) == at);
    let is_resolved = |at: usize| analysis.iter().any(|it| it.resolved.contains(&at));
    let mut drawing = Drawing::new("rankdir=LR");
    for &at in &shown {
        let it = assignment(at);
        let remark = format!("{} {}", if it.reason.is_some() { "level" } else { "decision" }, it.level);
        let meaning = Some(narrator.meaning(at).replace('`', "")).filter(|it| !it.is_empty());
        let lines =
            Vec::from_iter(meaning.iter().flat_map(|it| it.rsplitn(2, ", ")).map(|it| shortened(it, LONGEST_MEANING)));
        let lines = Vec::from_iter(lines.into_iter().rev());
        drawing.node(GraphNode::default(), Look::path_if(is_cut(at)), &spell(it.literal), &remark, &lines);
    }
    let effects = shown.iter().map(|&at| (assignment(at), is_resolved(at)));
    let mut effects =
        Vec::from_iter(effects.map(|(it, is_past)| (it.reason.filter(|_| it.level == state.level()), is_past)));
    if conflict.is_some() {
        drawing.node(GraphNode::default(), Look::Failure, "conflict", "", &[]);
        effects.push((conflict, true));
    }
    for (to, &(reason, is_past_cut)) in effects.iter().enumerate() {
        let Some(clause) = reason else { continue };
        for from in variables_of(clause).filter_map(|cause| shown.iter().position(|&it| it == cause)) {
            if from != to {
                drawing.edge(
                    from,
                    to,
                    Look::path_if(is_past_cut && is_cut(shown[from])),
                    &narrator.clause_name(clause),
                );
            }
        }
    }
    if analysis.is_some() {
        let inside = effects.iter().positions(|it| it.1).map(|node| format!("n{node}")).join(" ");
        drawing.statement(format_args!(
            "subgraph cluster {{ label=\"past the cut\" style=dashed color=\"{BAD}\" {inside} }}"
        ));
    }
    Some(drawing.finish((left_out > 0).then(|| format!("Not drawn: {}.", counted(left_out, "earlier cause")))))
}
