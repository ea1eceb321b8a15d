//! A function's control-flow graph, and the copies of its blocks in one call.

use super::excerpt::excerpt;
use super::path::Path;
use crate::arrange::Arranged;
use crate::encode::BlockCopy;
use crate::host::Host;
use crate::ilr::TermId;
use crate::ir::{BlockId, ConstantKind, FunctionId, Operation};
use crate::source::Position;
use crate::view::dot::{Drawing, EDGE, FAINT, Graph, GraphNode, Look, MAX_NODES};
use crate::view::ir_text::tidied;
use crate::view::listing::shortened;
use crate::view::place::{ir_line, position};
use crate::view::{Checked, Request, Session, Trace};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

const MOST_LINES: usize = 8;
const LONGEST_LINE: usize = 44;
const DEEPEST_FRAME: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Subject {
    /// A node of the call graph.
    Context(u32),
    Function(String),
}

/// Shows the subject, unless the selection lies in another function. With neither, it shows where a check fails.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flow {
    pub subject: Option<Subject>,
    pub selected_line: Option<u32>,
    /// In place of the C that they came from.
    pub instructions: bool,
    pub trace: Trace,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FlowGraphs {
    pub function: String,
    /// Which of its calls is unrolled, if it has several.
    pub call: String,
    pub original: Graph,
    pub unrolled: Graph,
}

impl Request for Flow {
    type Answer = FlowGraphs;

    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<FlowGraphs> {
        let checked = session.checked()?;
        let (path, contexts) = (&Path::of(checked, &self.trace, host), &checked.record().contexts);
        let (function, asked) = self.choose(checked, &path.stack)?;
        let calls: Vec<usize> = contexts.iter().positions(|it| it.function == function && !it.cut).collect();
        let failing = path.stack.iter().copied().find(|context| calls.binary_search(context).is_ok());
        let run = || calls.iter().copied().find(|&context| path.call(context).is_some());
        let context = asked.or(failing).or_else(run).or(calls.first().copied());

        let copies = checked.record().blocks.iter().enumerate().filter(|(_, copy)| Some(copy.context) == context);
        let drawer = Drawer { checked, path, function, copies: copies.collect(), instructions: self.instructions };
        let number = calls.iter().position(|&call| Some(call) == context).filter(|_| calls.len() > 1);
        Some(FlowGraphs {
            function: checked.module().functions[function].name.clone(),
            call: number.map(|number| format!("call {} of {}", number + 1, calls.len())).unwrap_or_default(),
            original: drawer.original(),
            unrolled: drawer.unrolled(),
        })
    }
}

impl Flow {
    fn choose(&self, checked: &Checked, stack: &[usize]) -> Option<(FunctionId, Option<usize>)> {
        let (module, contexts) = (checked.module(), &checked.record().contexts);
        let selected = self.selected_line.and_then(|line| checked.instruction_on(line));
        let holder = selected.map(|instruction| module.instructions[instruction].function);
        let named = match &self.subject {
            Some(Subject::Context(index)) => {
                let context = contexts.get(*index as usize).filter(|context| checked.is_own(context));
                // Picking a call selects the line that makes it.
                let call = context.and_then(|context| Some(checked.entered_from_own(context)?.caller?.1));
                match context.filter(|it| holder.is_none_or(|holder| holder == it.function) || call == selected) {
                    Some(context) => return Some((context.function, (!context.cut).then_some(*index as usize))),
                    None => None,
                }
            }
            Some(Subject::Function(name)) => module.function_named(name).filter(|&it| !module.functions[it].library),
            None => None,
        };
        let failing = stack.first().map(|&context| contexts[context].function);
        let own = contexts.iter().filter(|context| checked.is_own(context)).map(|context| context.function);
        let largest = own.unique().max_by_key(|&function| module.functions[function].blocks.len());
        let branching = failing.filter(|&function| module.functions[function].blocks.len() > 1);
        Some((holder.or(named).or(branching).or(largest).unwrap_or(checked.program()?.entry), None))
    }
}

struct Drawer<'a> {
    checked: &'a Checked,
    path: &'a Path<'a>,
    function: FunctionId,
    /// Each with its index in the record. Every edge goes forward among them.
    copies: Vec<(usize, &'a BlockCopy)>,
    instructions: bool,
}

impl Drawer<'_> {
    /// The copies that the counterexample runs, in order.
    fn taken(&self) -> impl Iterator<Item = (usize, &BlockCopy)> {
        self.copies.iter().copied().filter(|(_, copy)| self.path.runs(copy))
    }

    fn look(&self, copy: &BlockCopy) -> Look {
        match self.path.fails_in(copy) {
            true => Look::Failure,
            false => Look::path_if(self.path.runs(copy)),
        }
    }

    fn original(&self) -> Graph {
        let (module, mut drawing) = (self.checked.module(), Drawing::new(""));
        let blocks = &module.functions[self.function].blocks;
        let looks: FxHashMap<BlockId, Look> = self.taken().map(|(_, copy)| (copy.block, self.look(copy))).collect();
        let taken: FxHashSet<(BlockId, BlockId)> = self.taken().map(|(_, copy)| copy.block).tuple_windows().collect();
        let shown = || (0..blocks.len().min(MAX_NODES)).map(BlockId::new);
        for block in shown() {
            self.node(&mut drawing, block, looks.get(&block).copied().unwrap_or(Look::Plain), "");
        }
        for from in shown() {
            let successors = module.instructions[blocks[from].terminator()].operation.successors();
            for to in successors.into_iter().unique().filter(|to| to.index() < MAX_NODES) {
                drawing.edge(
                    from.index(),
                    to.index(),
                    Look::path_if(taken.contains(&(from, to))),
                    &self.label(from, to),
                );
            }
        }
        drawing.finish((blocks.len() > MAX_NODES).then(|| format!("The first {MAX_NODES} of {} blocks.", blocks.len())))
    }

    fn unrolled(&self) -> Graph {
        let (record, mut drawing) = (self.checked.record(), Drawing::new(""));
        let taken: FxHashSet<(usize, usize)> = self.taken().map(|(index, _)| index).tuple_windows().collect();
        let mut nodes = FxHashMap::default();
        for &(index, copy) in self.copies.iter().take(MAX_NODES) {
            let guard = record.names.get(&copy.guard).filter(|_| copy.guard != TermId::TRUE);
            let remark = guard.map(|name| format!("if {name}")).unwrap_or_default();
            let node = self.node(&mut drawing, copy.block, self.look(copy), &remark);
            nodes.insert(index, node);
            self.frame(&mut drawing, copy, node);
            for &from in copy.predecessors.iter().unique() {
                let label = self.label(record.blocks[from].block, copy.block);
                drawing.edge(nodes[&from], node, Look::path_if(taken.contains(&(from, index))), &label);
            }
            for &head in copy.cut_edges.iter().unique() {
                let end = drawing.node(GraphNode::default(), Look::Cut, "cut by the bound", "", &[]);
                drawing.edge(node, end, Look::Cut, &self.label(copy.block, head));
            }
        }
        drawing.finish(match self.copies.len() {
            0 => Some("No path calls this function.".into()),
            1..=MAX_NODES => None,
            count => Some(format!("The first {MAX_NODES} of {count} copies of blocks. A lower bound shows them all.")),
        })
    }

    /// Puts a node in a frame for each loop iteration around it.
    fn frame(&self, drawing: &mut Drawing, copy: &BlockCopy, node: usize) {
        let style = format!("style=rounded color=\"{EDGE}\" fontcolor=\"{FAINT}\" labeljust=l");
        let iterations = self.checked.iterations(copy.scope);
        let framed = iterations.iter().take(DEEPEST_FRAME).rev().fold(format!("n{node}"), |inner, (scope, count)| {
            format!("subgraph cluster{} {{{style} label=\"turn {}\" {inner}}}", scope.0, count + 1)
        });
        drawing.statement(format_args!("{framed}"));
    }

    fn node(&self, drawing: &mut Drawing, block: BlockId, look: Look, remark: &str) -> usize {
        let module = self.checked.module();
        let block = &module.functions[self.function].blocks[block];
        let ir_lines: Vec<u32> = block.instructions().filter_map(|id| ir_line(module, id)).collect();
        let mut lines: Vec<String> = match self.checked.has_source() && !self.instructions {
            true => {
                // A jump or branch is placed at a brace or at its statement's keyword, and says nothing.
                let doing = block.instructions().filter(|&id| {
                    !matches!(module.instructions[id].operation, Operation::Jump(_) | Operation::Branch { .. })
                });
                let places = doing.filter(|&id| !self.is_marker(id)).filter_map(|id| position(module, id)).arranged();
                let by_line = places.chunk_by(|&place| Position { column: 0, ..place });
                let excerpts = by_line.into_iter().map(|(line, places)| {
                    excerpt(self.checked.line_at(line), &places.map(|it| it.column).collect_vec())
                });
                excerpts.filter(|text| !text.is_empty()).collect()
            }
            false => ir_lines.iter().map(|&line| tidied(self.checked.ir.get(line))).collect(),
        };
        if lines.len() > MOST_LINES {
            let hidden = lines.len() - MOST_LINES + 1;
            lines.splice(MOST_LINES - 2..lines.len() - 1, [format!("… {hidden} more")]);
        }
        let lines: Vec<String> = lines.iter().map(|line| shortened(line, LONGEST_LINE)).collect();
        drawing.node(GraphNode { ir_lines, context: None }, look, &shortened(&block.name, 32), remark, &lines)
    }

    fn is_marker(&self, instruction: crate::ir::InstructionId) -> bool {
        self.checked.program().is_some_and(|it| it.analysis(self.function).markers.contains_key(&instruction))
    }

    /// When control goes this way.
    fn label(&self, from: BlockId, to: BlockId) -> String {
        let module = self.checked.module();
        match &module.instructions[module.functions[self.function].blocks[from].terminator()].operation {
            Operation::Branch { then, otherwise, .. } if then != otherwise => (*then == to).to_string(),
            Operation::Switch { default, .. } if *default == to => "default".into(),
            Operation::Switch { cases, .. } => {
                let values =
                    cases.iter().filter(|case| case.1 == to).map(|case| match &module.constants[case.0].kind {
                        ConstantKind::Bits(bits) => {
                            let width =
                                module.types.scalar_width(module.constants[case.0].ty).expect("a case is an integer");
                            crate::ilr::Word::new(width, bits.clone()).signed().to_string()
                        }
                        _ => "0".into(),
                    });
                shortened(&{ values }.join(", "), 16)
            }
            _ => String::new(),
        }
    }
}
