//! The formula as a graph: what is asked of the solver at the top, and the terms that it is made of below.

use super::path::Path;
use super::terms::{Labels, TermGraph};
use crate::encode::CutReason;
use crate::host::Host;
use crate::ilr::{Notation, TermId, Terms};
use crate::options::CheckKind;
use crate::view::dot::{Drawing, Graph, GraphNode, Look, counted};
use crate::view::formula::is_literal;
use crate::view::place::ir_line;
use crate::view::{Checked, Form, Request, Session, Trace};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// How much is drawn at first. A formula with no more terms than `SMALL` is drawn whole.
const OPENING_TERMS: usize = 16;
const SMALL: usize = 30;
const GOALS_AT_A_TIME: usize = 3;
const MOST_GOALS: usize = 60;
/// How many terms are drawn above and below one that is selected.
const AROUND: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FormulaGraph {
    pub form: Form,
    /// The check at which it fails comes first.
    pub trace: Trace,
    /// Sorted lines of the IR. A term from one of them is drawn, however deep it lies.
    pub around: Vec<u32>,
    /// The keys of the folds that were opened, in order.
    pub unfolded: Vec<u32>,
    /// Opens them all, as far as a drawing goes.
    pub whole: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FormulaDrawing {
    pub graph: Graph,
    /// Those of the checks, which are what the tabs count, and the further ones of the cuts.
    pub terms: usize,
    pub terms_of_cuts: usize,
    /// How many have more than one use, constants aside.
    pub shared: usize,
    /// How many terms there would be if nothing were shared.
    pub written_out: f64,
    /// Checks that are plainly false, and so not drawn.
    pub discharged: usize,
    /// No fold can be opened.
    pub is_full: bool,
}

/// Something that the solver is asked to make true.
struct Goal {
    term: TermId,
    title: &'static str,
    ir_line: Option<u32>,
    look: Look,
}

/// Of a goal by its place, apart from those of terms.
fn key_of_goal(place: usize) -> u32 {
    u32::MAX - place as u32
}

impl Request for FormulaGraph {
    type Answer = FormulaDrawing;

    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<FormulaDrawing> {
        let checked = session.checked()?;
        let (terms, outline) = (checked.terms(), checked.outline(self.form));
        let (goals, discharged) = checked.goals(self.form, &Path::of(checked, &self.trace, host));
        let roots = Vec::from_iter(goals.iter().map(|goal| goal.term));
        let census = Census::of(terms, &roots);

        let (mut graph, mut listed) = (TermGraph::new(terms, Some(&outline.vocabulary)), vec![false; goals.len()]);
        let mut list = |graph: &mut TermGraph, first: usize, count: usize, most: usize| {
            let places = first.min(goals.len())..goals.len().min(first + count);
            listed[places.clone()].fill(true);
            graph.spread(&roots[places], most, usize::MAX);
        };
        match census.cone.len() <= SMALL {
            true => list(&mut graph, 0, GOALS_AT_A_TIME, SMALL),
            false => list(&mut graph, 0, 1, OPENING_TERMS),
        }
        let is_selected = |lines: &[u32]| lines.iter().any(|line| self.around.binary_search(line).is_ok());
        let is_wanted = |term: &TermId| !is_literal(terms, *term) && is_selected(outline.origins(*term));
        let mut way = Vec::new();
        if !self.around.is_empty() && !graph.shown().iter().any(is_wanted) {
            way = way_up(terms, &roots, is_wanted);
            graph.spread(&way[..way.len().min(1)], AROUND, usize::MAX);
            way.iter().take(AROUND).for_each(|&term| graph.spread(&[term], 1, 1));
            let top = way.last().and_then(|top| roots.iter().position(|root| root == top));
            let asked = || goals.iter().position(|goal| is_selected(goal.ir_line.as_slice()));
            top.or_else(asked).into_iter().for_each(|place| list(&mut graph, place, 1, 1));
        }
        for &key in &self.unfolded {
            match (u32::MAX - key) as usize {
                place if place < goals.len() => list(&mut graph, place, GOALS_AT_A_TIME, GOALS_AT_A_TIME),
                _ => graph.unfold(&roots, key),
            }
        }
        if self.whole {
            list(&mut graph, 0, MOST_GOALS, usize::from(u16::MAX));
        }

        let labels = Labels {
            notation: Notation::C,
            name: &|term| outline.name(term),
            ir_lines: &|term| outline.origins(term).to_vec(),
            remark: &|term| {
                census.uses.get(&term).filter(|&&uses| uses > 1).map(|it| format!("×{it}")).unwrap_or_default()
            },
        };
        let mut drawing = Drawing::new("ranksep=0.3");
        for (place, goal) in goals.iter().enumerate().filter(|(place, _)| listed[*place]) {
            let node = GraphNode { ir_lines: Vec::from_iter(goal.ir_line), context: None };
            let lines = Vec::from_iter(goal.ir_line.map(|line| checked.place_of(line)));
            let node = drawing.node(node, goal.look, goal.title, "", &lines);
            drawing.key(node, key_of_goal(place));
            let term = graph.node(&mut drawing, goal.term, &labels);
            drawing.edge(node, term, goal.look, "if");
            drawing.statement(format_args!("{{rank=source n{node}}}"));
        }
        if let Some(first) = listed.iter().position(|&is_listed| !is_listed) {
            let left = listed.iter().filter(|&&is_listed| !is_listed).count();
            let node = drawing.fold(Vec::new(), Look::Plain, &[format!("+ {}", counted(left, "question"))]);
            drawing.key(node, key_of_goal(first));
            drawing.statement(format_args!("{{rank=source n{node}}}"));
        }
        graph.draw(&mut drawing, &labels);
        // The part of the way to the selection that is not drawn.
        let is_hidden = |term: &TermId| terms[*term].op.arity() > 0 && !graph.shown().contains(term);
        if let Some((low, high)) =
            way.iter().position(is_hidden).zip(way.iter().rposition(is_hidden)).filter(|it| it.0 > 0)
        {
            let [from, to] = [high, low - 1].map(|place| graph.node(&mut drawing, way[place], &labels));
            drawing.statement(format_args!("n{from} -> n{to} [style=dotted]"));
        }
        let checks = checked.run.failures().into_iter();
        let of_checks = terms.cone(checks.filter_map(|failure| checked.in_form(failure, self.form)));
        Some(FormulaDrawing {
            graph: drawing.finish(None),
            terms: of_checks.len(),
            terms_of_cuts: census.cone.iter().filter(|term| of_checks.binary_search(term).is_err()).count(),
            shared: census.cone.iter().filter(|&term| !is_literal(terms, *term) && census.uses[term] > 1).count(),
            written_out: census.written_out,
            discharged,
            is_full: graph.is_full(),
        })
    }
}

impl Checked {
    /// The failing check, the assertions, the other checks, and the cuts; and how many checks cannot fail.
    fn goals(&self, form: Form, path: &Path) -> (Vec<Goal>, usize) {
        let (module, encoding) = (self.module(), self.encoding());
        // What the solver was not asked about has not been rewritten.
        let in_form = |raw| self.in_form(raw, form);
        let guard = self.record().blocks.iter().find(|copy| path.fails_in(copy)).map(|copy| copy.guard);
        let checks = &encoding.obligations.checks;
        let alike = |&place: &usize| {
            path.visits
                .failure
                .is_some_and(|(_, at, kind)| (at, kind) == (checks[place].instruction, checks[place].kind))
        };
        let alike = Vec::from_iter((0..checks.len()).filter(alike));
        let failing = alike.iter().copied().find(|&place| alike.len() == 1 || Some(checks[place].guard) == guard);

        let (mut groups, mut discharged) = (<[Vec<Goal>; 4]>::default(), 0);
        for (place, check) in checks.iter().enumerate() {
            let Some(term) = in_form(check.failure) else { continue };
            let (group, look) = match () {
                () if term == TermId::FALSE => {
                    discharged += 1;
                    continue;
                }
                () if failing == Some(place) => (0, Look::Failure),
                () => (if check.kind == CheckKind::Assertion { 1 } else { 2 }, Look::Plain),
            };
            groups[group].push(Goal {
                term,
                title: check.kind.title(),
                ir_line: ir_line(module, check.instruction),
                look,
            });
        }
        if self.is_script() {
            let asserted = crate::view::formula::goals(self).filter_map(|it| Some((in_form(it.term)?, it.ir_line)));
            let goal = |(term, ir_line)| Goal { term, title: "All assertions hold", ir_line, look: Look::Plain };
            groups[1].extend(asserted.map(goal));
        }
        for cut in &encoding.obligations.cuts {
            let Some(term) = in_form(cut.guard).filter(|&term| term != TermId::FALSE) else { continue };
            let is_missing = matches!(cut.reason, CutReason::Unsupported(_) | CutReason::Missing(_));
            let title = if is_missing { "Not modelled" } else { "Cut by the bound" };
            groups[3].push(Goal { term, title, ir_line: ir_line(module, cut.instruction), look: Look::Cut });
        }
        (groups.into_iter().flatten().collect(), discharged)
    }
}

struct Census {
    cone: Vec<TermId>,
    uses: FxHashMap<TermId, u32>,
    written_out: f64,
}

impl Census {
    fn of(terms: &Terms, roots: &[TermId]) -> Self {
        let (cone, mut uses) = (terms.cone(roots.iter().copied()), FxHashMap::default());
        let mut sizes = vec![0.0; cone.last().map_or(0, |last| last.index() + 1)];
        for &term in &cone {
            sizes[term.index()] =
                1.0 + terms[term].operands().iter().map(|operand| sizes[operand.index()]).sum::<f64>();
        }
        for &term in cone.iter().flat_map(|&term| terms[term].operands()).chain(roots) {
            *uses.entry(term).or_default() += 1;
        }
        // JSON has no infinity.
        let written_out = roots.iter().map(|root| sizes[root.index()]).sum::<f64>().min(f64::MAX);
        Self { cone, uses, written_out }
    }
}

/// The wanted term that is nearest to a root, and those above it up to that root. Empty if there is none.
fn way_up(terms: &Terms, roots: &[TermId], is_wanted: impl Fn(&TermId) -> bool) -> Vec<TermId> {
    let mut users: FxHashMap<TermId, TermId> = roots.iter().map(|&root| (root, root)).collect();
    let mut open = VecDeque::from_iter(roots.iter().copied());
    while let Some(term) = open.pop_front() {
        if is_wanted(&term) {
            return std::iter::successors(Some(term), |term| Some(users[term]).filter(|user| user != term)).collect();
        }
        for &operand in terms[term].operands() {
            users.entry(operand).or_insert_with(|| {
                open.push_back(operand);
                term
            });
        }
    }
    Vec::new()
}
