//! Loop structure as a weak topological order (Bourdoncle), which needs no special case for jumps into loops.

use crate::id::id_type;
use crate::ir::{BlockId, Function, Instruction, InstructionId, Module};
use std::ops::Range;

id_type!(
    /// Within one function, in the order of the heads.
    LoopId for Loop
);

#[derive(Debug)]
pub(crate) struct Loops {
    /// The reachable blocks. Every edge goes forward in it, or back to the head of a loop that holds its source.
    pub order: Vec<BlockId>,
    /// By block, its place in `order`; `usize::MAX` if unreachable.
    pub position: Vec<usize>,
    /// By block.
    pub innermost: Vec<Option<LoopId>>,
    pub loops: Vec<Loop>,
}

#[derive(Debug)]
pub(crate) struct Loop {
    /// No two loops share one.
    pub head: BlockId,
    pub parent: Option<LoopId>,
    /// Its blocks in `Loops::order`, the head first.
    pub extent: Range<usize>,
}

/// What is still to be appended to the order.
enum Task {
    /// Strongly connected blocks in reverse postorder, and the loop around them.
    Component(Vec<BlockId>, Option<LoopId>),
    Close(LoopId),
}

impl Loops {
    pub fn contains(&self, id: LoopId, block: BlockId) -> bool {
        self.loops[id].extent.contains(&self.position[block.index()])
    }

    /// What stands for the loop in messages. clang puts the last jump back on the line of its `for`, `while` or `goto`,
    /// whereas the head of an endless loop or a `do` ends somewhere in the body.
    pub fn statement(&self, module: &Module, function: &Function, id: LoopId) -> InstructionId {
        let Loop { head, ref extent, .. } = self.loops[id];
        let has_line = |jump: &Instruction| jump.location.is_some_and(|it| module.debug.locations[it].line > 0);
        let goes_back = |jump: &Instruction| has_line(jump) && jump.operation.successors().contains(&head);
        let jumps = self.order[extent.clone()].iter().map(|&block| function.blocks[block].terminator());
        jumps.filter(|&jump| goes_back(&module.instructions[jump])).max().unwrap_or(function.blocks[head].terminator())
    }

    /// A component that has a cycle is a loop. Its first block is the head, and the rest are split in the same way.
    pub(super) fn of(graph: &Graph) -> Self {
        let count = graph.successors.len();
        let mut result =
            Self { order: vec![], position: vec![usize::MAX; count], innermost: vec![None; count], loops: vec![] };
        let mut splitter = Splitter { graph, open: vec![false; count], component: vec![0; count] };
        let mut tasks = vec![];
        splitter.split(&graph.reverse_postorder, None, &mut tasks);
        while let Some(task) = tasks.pop() {
            match task {
                Task::Close(id) => result.loops[id].extent.end = result.order.len(),
                Task::Component(blocks, mut around) => {
                    let (head, start) = (blocks[0], result.order.len());
                    if blocks.len() > 1 || graph.successors[head.index()].contains(&head) {
                        let id = LoopId::new(result.loops.len());
                        result.loops.push(Loop { head, parent: around, extent: start..start });
                        around = Some(id);
                        tasks.push(Task::Close(id));
                        splitter.split(&blocks[1..], around, &mut tasks);
                    }
                    result.position[head.index()] = start;
                    result.innermost[head.index()] = around;
                    result.order.push(head);
                }
            }
        }
        result
    }
}

/// Kosaraju's second pass. One depth-first search serves every level, since a head is the ancestor of its whole loop.
struct Splitter<'a> {
    graph: &'a Graph,
    open: Vec<bool>,
    component: Vec<usize>,
}

impl Splitter<'_> {
    /// Pushes the components of `blocks` so that they are popped in topological order.
    fn split(&mut self, blocks: &[BlockId], around: Option<LoopId>, tasks: &mut Vec<Task>) {
        for block in blocks {
            self.open[block.index()] = true;
        }
        let mut components: Vec<Vec<BlockId>> = vec![];
        let mut pending = vec![];
        for &root in blocks {
            if self.open[root.index()] {
                pending.push(root);
                while let Some(block) = pending.pop() {
                    if std::mem::take(&mut self.open[block.index()]) {
                        self.component[block.index()] = components.len();
                        pending.extend(&self.graph.predecessors[block.index()]);
                    }
                }
                components.push(vec![]);
            }
            components[self.component[root.index()]].push(root);
        }
        tasks.extend(components.into_iter().rev().map(|blocks| Task::Component(blocks, around)));
    }
}

/// A function's control-flow graph.
pub(super) struct Graph {
    pub successors: Vec<Vec<BlockId>>,
    /// Only the reachable ones.
    pub predecessors: Vec<Vec<BlockId>>,
    pub reverse_postorder: Vec<BlockId>,
}

impl Graph {
    pub fn of(module: &Module, function: &Function) -> Self {
        let terminators = function.blocks.iter().map(|block| &module.instructions[block.terminator()]);
        Self::new(terminators.map(|terminator| terminator.operation.successors().into_vec()).collect())
    }

    pub fn new(successors: Vec<Vec<BlockId>>) -> Self {
        let mut predecessors = vec![vec![]; successors.len()];
        let mut postorder = vec![];
        // Last successor first, so that a branch's first target comes first in the order.
        let mut stack: Vec<_> = successors.first().map(|next| (BlockId(0), next.iter().rev())).into_iter().collect();
        while let Some((block, rest)) = stack.last_mut() {
            let Some(&next) = rest.next() else {
                postorder.push(*block);
                stack.pop();
                continue;
            };
            predecessors[next.index()].push(*block);
            if predecessors[next.index()].len() == 1 && next != BlockId(0) {
                stack.push((next, successors[next.index()].iter().rev()));
            }
        }
        postorder.reverse();
        Self { successors, predecessors, reverse_postorder: postorder }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn graph(edges: &[&[u32]]) -> Graph {
        Graph::new(edges.iter().map(|next| next.iter().copied().map(BlockId).collect()).collect())
    }

    #[test]
    fn nested_loops_come_before_what_follows_them() {
        let loops = Loops::of(&graph(&[&[1], &[5, 2], &[3, 4], &[2], &[1], &[], &[1]]));
        assert_eq!(loops.order, [0, 1, 2, 3, 4, 5].map(BlockId));
        let found: Vec<_> = loops.loops.iter().map(|it| (it.head.0, it.parent, it.extent.clone())).collect();
        assert_eq!(found, [(1, None, 1..5), (2, Some(LoopId(0)), 2..4)]);
        assert_eq!(loops.position[6], usize::MAX);
    }

    #[test]
    fn every_edge_goes_forward_or_to_the_head_of_a_loop_around_it() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let count = random.u32(2..14);
            let mut targets = || (0..random.u32(1..4)).map(|_| BlockId(random.u32(1..count))).collect();
            let graph = Graph::new((0..count).map(|_| targets()).collect());
            let loops = Loops::of(&graph);
            assert_eq!(loops.order.len(), graph.reverse_postorder.len());
            for &from in &loops.order {
                for &to in &graph.successors[from.index()] {
                    let back = loops.innermost[to.index()]
                        .is_some_and(|id| loops.loops[id].head == to && loops.contains(id, from));
                    assert!(back || loops.position[from.index()] < loops.position[to.index()]);
                }
            }
        }
    }

    #[test]
    fn a_loop_of_many_blocks_needs_no_deep_stack() {
        let count = 200_000;
        let loops = Loops::of(&Graph::new((1..=count).map(|next| vec![BlockId((next % count).max(1))]).collect()));
        assert_eq!(loops.loops[0].extent, 1..count as usize);
    }
}
