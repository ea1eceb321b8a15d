//! Dominance, by the iterative algorithm of Cooper, Harvey and Kennedy.

use crate::ir::BlockId;
use std::ops::Range;

const UNREACHED: usize = usize::MAX;

pub(super) struct Dominators {
    /// For each reachable block, the preorder numbers of its subtree in the dominator tree.
    subtrees: Vec<Option<Range<usize>>>,
}

impl Dominators {
    pub fn of(successors: &[Vec<BlockId>]) -> Self {
        let order = reverse_postorder(successors);
        let mut rank = vec![UNREACHED; successors.len()];
        for (position, &block) in order.iter().enumerate() {
            rank[block] = position;
        }
        // From here on a block is its rank. Taking the deepest predecessor first keeps the walks up the tree short.
        let mut predecessors = vec![Vec::new(); order.len()];
        for (position, &block) in order.iter().enumerate().rev() {
            for successor in &successors[block] {
                predecessors[rank[successor.index()]].push(position);
            }
        }
        let parents = immediate_dominators(&predecessors);

        let mut sizes = vec![1; order.len()];
        for block in (1..order.len()).rev() {
            sizes[parents[block]] += sizes[block];
        }
        let mut subtrees = vec![None; successors.len()];
        subtrees[0] = Some(0..order.len());
        let mut next_child = vec![1; order.len()];
        for block in 1..order.len() {
            let start = next_child[parents[block]];
            next_child[parents[block]] += sizes[block];
            next_child[block] = start + 1;
            subtrees[order[block]] = Some(start..start + sizes[block]);
        }
        Self { subtrees }
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.subtrees[block.index()].is_some()
    }

    /// Every block dominates itself and all unreachable ones.
    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        let Some(below) = &self.subtrees[below.index()] else { return true };
        self.subtrees[above.index()].as_ref().is_some_and(|above| above.contains(&below.start))
    }
}

fn reverse_postorder(successors: &[Vec<BlockId>]) -> Vec<usize> {
    let mut order = Vec::new();
    let mut seen = vec![false; successors.len()];
    seen[0] = true;
    let mut stack = vec![(0, successors[0].iter())];
    while let Some((block, rest)) = stack.last_mut() {
        match rest.next().map(|next| next.index()) {
            Some(next) if std::mem::replace(&mut seen[next], true) => {}
            Some(next) => stack.push((next, successors[next].iter())),
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}

fn immediate_dominators(predecessors: &[Vec<usize>]) -> Vec<usize> {
    let mut parents = vec![UNREACHED; predecessors.len()];
    parents[0] = 0;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for block in 1..predecessors.len() {
            let known = predecessors[block].iter().copied().filter(|&predecessor| parents[predecessor] != UNREACHED);
            let common = known.reduce(|mut left, mut right| {
                while left != right {
                    if left > right { left = parents[left] } else { right = parents[right] }
                }
                left
            });
            let common = common.unwrap_or(UNREACHED);
            changed |= std::mem::replace(&mut parents[block], common) != common;
        }
    }
    parents
}
