//! The call graph, with a node for each context of the program's own functions.

use super::folding::{Item, Tree};
use super::path::Path;
use crate::encode::Context;
use crate::host::Host;
use crate::view::dot::{Drawing, Graph, GraphNode, Look, counted, grouped};
use crate::view::listing::shortened;
use crate::view::place::{ir_line, sorted};
use crate::view::{Checked, Request, Session, Trace};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// Arguments that would make the title longer get a line each.
const LONGEST_TITLE: usize = 30;
const LONGEST_LINE: usize = 44;
const MOST_ARGUMENTS: usize = 6;
/// A node's margins and the gap beside it, in characters.
const PADDING: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CallGraph {
    pub trace: Trace,
    /// How many characters fit across the pane.
    pub columns: usize,
    /// The keys of the folds that were opened, in order.
    pub unfolded: Vec<u32>,
    /// Opens them all, as far as a drawing goes.
    pub whole: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CallTree {
    pub graph: Graph,
    /// Those that were encoded, as in the report, and how many of them are drawn.
    pub calls: usize,
    pub drawn: usize,
    /// The bound kept these from being encoded.
    pub cut: usize,
    /// No fold can be opened.
    pub is_full: bool,
}

impl Request for CallGraph {
    type Answer = CallTree;

    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<CallTree> {
        let checked = session.checked()?;
        let (own, parents) = checked.own_contexts();
        let calls = Calls { checked, path: Path::of(checked, &self.trace, host), own };
        let mut tree = Tree::new(parents);
        if !calls.own.is_empty() {
            let node_of = |context: &usize| calls.own.binary_search(context).ok();
            let wanted = |node: usize| match calls.path.visits.calls.is_empty() {
                true => !calls.context(node).cut,
                false => calls.is_run(node),
            };
            let target = calls.path.stack.iter().find_map(node_of).unwrap_or(0);
            tree.open(target, self.columns, &wanted, &|node| calls.width(node));
            self.unfolded.iter().filter_map(|&key| node_of(&(key as usize))).for_each(|node| tree.unfold(node));
            if self.whole {
                tree.unfold_all();
            }
        }
        let (items, is_cut) = (tree.items(), |node: &usize| calls.context(*node).cut);
        let cut = (0..calls.own.len()).filter(is_cut).count();
        let drawn = items.iter().filter(|item| item.hidden.is_empty() && !is_cut(&item.node)).count();
        Some(CallTree { graph: calls.draw(&items), calls: calls.own.len() - cut, drawn, cut, is_full: tree.is_full() })
    }
}

impl Checked {
    /// The contexts of the program's own functions, and for each the place among them of the nearest that calls it.
    /// One that the library calls at the start or the end, as `atexit` does, hangs from the first.
    fn own_contexts(&self) -> (Vec<usize>, Vec<usize>) {
        let (mut own, mut parents, mut nearest) = (Vec::new(), Vec::new(), Vec::<usize>::new());
        for (index, context) in self.record().contexts.iter().enumerate() {
            let above = context.caller.map_or(0, |(caller, _)| nearest[caller]);
            nearest.push(if self.is_own(context) { own.len() } else { above });
            if self.is_own(context) {
                own.push(index);
                parents.push(above);
            }
        }
        (own, parents)
    }
}

struct Calls<'a> {
    checked: &'a Checked,
    path: Path<'a>,
    /// By node of the tree, its context.
    own: Vec<usize>,
}

impl Calls<'_> {
    fn context(&self, node: usize) -> &Context {
        &self.checked.record().contexts[self.own[node]]
    }

    fn is_run(&self, node: usize) -> bool {
        self.path.call(self.own[node]).is_some()
    }

    /// The line of the IR that makes the call, or that calls the library function which does.
    fn call_site(&self, node: usize) -> Option<u32> {
        ir_line(self.checked.module(), self.checked.entered_from_own(self.context(node))?.caller?.1)
    }

    /// The line of the IR at which the run fails in this call.
    fn failing_line(&self, node: usize) -> Option<u32> {
        let (_, at, _) = self.path.visits.failure.filter(|_| self.path.stack.first() == Some(&self.own[node]))?;
        ir_line(self.checked.module(), at)
    }

    /// The title, and the lines below it.
    fn label(&self, node: usize) -> (String, Vec<String>) {
        let (checked, context) = (self.checked, self.context(node));
        let (mut title, mut lines) = (shortened(&checked.module().functions[context.function].name, 32), Vec::new());
        if let Some(call) = self.path.call(self.own[node]).map(|call| &self.path.visits.calls[call]) {
            let arguments = || call.arguments.iter().map(|(_, text)| text.clone());
            let whole = format!("{title}({})", arguments().join(", "));
            if whole.chars().count() <= LONGEST_TITLE {
                title = whole;
            } else {
                lines.extend(arguments().take(MOST_ARGUMENTS));
                lines.extend((call.arguments.len() > MOST_ARGUMENTS).then(|| "…".into()));
            }
            lines.extend(call.result.iter().map(|result| format!("returns {result}")));
        }
        lines.extend(context.cut.then(|| "cut by the bound".into()));
        if let Some((line, (_, at, kind))) = self.failing_line(node).zip(self.path.visits.failure) {
            let is_here = !context.cut && checked.module().instructions[at].function == context.function;
            lines.push(format!(
                "{}{} at {}",
                if is_here { "" } else { "later: " },
                kind.title(),
                checked.place_of(line)
            ));
            lines.extend(checked.source_line(line).map(|(_, text)| text));
        }
        (title, lines.iter().map(|line| shortened(line, LONGEST_LINE)).collect())
    }

    /// Of the edge that leads to it.
    fn edge_label(&self, node: usize) -> String {
        let (checked, context) = (self.checked, self.context(node));
        // The library makes such a call by itself, as it does of a function that was given to `atexit`.
        let Some((entered, line)) = checked.entered_from_own(context).zip(self.call_site(node)) else {
            return "afterwards".into();
        };
        let around = checked.known_step(entered.scope).map_or(entered.scope, |(scope, _)| scope);
        match checked.place_and_turn(line, around) {
            place if self.starts_thread(entered) => format!("{place}, starts a thread"),
            place if checked.is_own(entered) => place,
            place => format!("{place}, by {}", checked.module().functions[entered.function].name),
        }
    }

    fn starts_thread(&self, entered: &Context) -> bool {
        let module = self.checked.module();
        let callee = entered.caller.map_or("", |(_, call)| module.callee_name(&module.instructions[call].operation));
        ["pthread_create", "thrd_create", "__unspool_fork"].contains(&callee)
    }

    fn width(&self, node: usize) -> usize {
        let (title, lines) = self.label(node);
        lines.iter().chain([&title, &self.edge_label(node)]).map(|line| line.chars().count()).max().unwrap_or(0)
            + PADDING
    }

    fn draw(&self, items: &[Item]) -> Graph {
        let mut drawing = Drawing::new("ordering=out ranksep=0.16");
        for item in items {
            let (number, look, label) = match item.hidden.is_empty() {
                true => self.draw_call(&mut drawing, item.node),
                false => self.draw_fold(&mut drawing, item),
            };
            drawing.key(number, self.own[item.node] as u32);
            if let Some(above) = item.above {
                drawing.edge(above, number, look, &label);
            }
        }
        drawing.finish(None)
    }

    /// Gives its number, and the look and label of the edge to it.
    fn draw_call(&self, drawing: &mut Drawing, node: usize) -> (usize, Look, String) {
        let (context, failing) = (self.context(node), self.failing_line(node));
        let look = match (failing, self.is_run(node)) {
            (Some(_), _) => Look::Failure,
            (_, false) if context.cut => Look::Cut,
            (_, is_run) => Look::path_if(is_run),
        };
        let (title, lines) = self.label(node);
        let site = self.call_site(node).unwrap_or(self.checked.module().functions[context.function].span.line);
        let ir_lines = sorted([site].into_iter().chain(failing));
        let number =
            drawing.node(GraphNode { ir_lines, context: Some(self.own[node] as u32) }, look, &title, "", &lines);
        (number, look, self.edge_label(node))
    }

    fn draw_fold(&self, drawing: &mut Drawing, item: &Item) -> (usize, Look, String) {
        let hidden = || item.hidden.iter().cloned().flatten();
        let cut = hidden().filter(|&node| self.context(node).cut).count();
        let (calls, run) = (hidden().count() - cut, hidden().filter(|&node| self.is_run(node)).count());
        let look = if run == 0 && calls == 0 { Look::Cut } else { Look::path_if(run > 0) };
        let lines = [(calls, counted(calls, "call")), (cut, format!("{} cut", grouped(cut)))];
        let lines = Vec::from_iter(lines.into_iter().filter(|line| line.0 > 0).map(|line| format!("+ {}", line.1)));
        let ir_lines = sorted(hidden().filter_map(|node| self.call_site(node)));
        let entered = hidden().filter_map(|node| self.checked.entered_from_own(self.context(node)));
        let label = if entered.into_iter().any(|it| self.starts_thread(it)) { "starts a thread" } else { "" };
        (drawing.fold(ir_lines, look, &lines), look, label.into())
    }
}
