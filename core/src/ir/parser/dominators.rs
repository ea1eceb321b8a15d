//! Dominance, by the algorithm of Lengauer and Tarjan with path compression.

use crate::ir::BlockId;
use std::ops::Range;

const UNREACHED: usize = usize::MAX;

pub(super) struct Dominators {
    /// For each reachable block, the preorder numbers of its subtree in the dominator tree.
    subtrees: Vec<Option<Range<usize>>>,
}

impl Dominators {
    pub fn of(successors: &[Vec<BlockId>]) -> Self {
        let (order, search_parents) = depth_first_search(successors);
        let mut rank = vec![UNREACHED; successors.len()];
        for (position, &block) in order.iter().enumerate() {
            rank[block] = position;
        }
        // From here on a block is its rank.
        let mut predecessors = vec![Vec::new(); order.len()];
        for (position, &block) in order.iter().enumerate() {
            for successor in &successors[block] {
                predecessors[rank[successor.index()]].push(position);
            }
        }
        let parents = immediate_dominators(&predecessors, &search_parents);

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

/// The reachable blocks in preorder, and the rank of the block from which each was found.
fn depth_first_search(successors: &[Vec<BlockId>]) -> (Vec<usize>, Vec<usize>) {
    let (mut order, mut parents) = (Vec::new(), Vec::new());
    let mut seen = vec![false; successors.len()];
    let mut stack = vec![(0, 0)];
    while let Some((block, parent)) = stack.pop() {
        if !std::mem::replace(&mut seen[block], true) {
            stack.extend(successors[block].iter().map(|next| (next.index(), order.len())));
            order.push(block);
            parents.push(parent);
        }
    }
    (order, parents)
}

/// The part of the search tree whose semidominators are known.
struct Forest {
    ancestors: Vec<Option<usize>>,
    /// The block with the least semidominator on the way from each block to its ancestor.
    least: Vec<usize>,
    semidominators: Vec<usize>,
}

impl Forest {
    fn least_on_path(&mut self, block: usize) -> usize {
        let path: Vec<usize> = std::iter::successors(Some(block), |&block| self.ancestors[block]).collect();
        // The root and its child need no shortcut.
        for pair in path.windows(2).rev().skip(1) {
            let (below, above) = (pair[0], pair[1]);
            if self.semidominators[self.least[above]] < self.semidominators[self.least[below]] {
                self.least[below] = self.least[above];
            }
            self.ancestors[below] = self.ancestors[above];
        }
        self.least[block]
    }
}

fn immediate_dominators(predecessors: &[Vec<usize>], search_parents: &[usize]) -> Vec<usize> {
    let count = predecessors.len();
    let mut forest =
        Forest { ancestors: vec![None; count], least: (0..count).collect(), semidominators: (0..count).collect() };
    let mut semidominated = vec![Vec::new(); count];
    let mut dominators = vec![0; count];
    for block in (1..count).rev() {
        for &predecessor in &predecessors[block] {
            let least = forest.least_on_path(predecessor);
            forest.semidominators[block] = forest.semidominators[block].min(forest.semidominators[least]);
        }
        semidominated[forest.semidominators[block]].push(block);
        let parent = search_parents[block];
        forest.ancestors[block] = Some(parent);
        for waiting in std::mem::take(&mut semidominated[parent]) {
            let least = forest.least_on_path(waiting);
            dominators[waiting] = if forest.semidominators[least] < parent { least } else { parent };
        }
    }
    for block in 1..count {
        if dominators[block] != forest.semidominators[block] {
            dominators[block] = dominators[dominators[block]];
        }
    }
    dominators
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_dominates_what_cannot_be_reached_without_it() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let count = random.u32(2..14);
            let mut edges = || (0..random.u8(1..4)).map(|_| BlockId(random.u32(1..count))).collect();
            let successors: Vec<Vec<BlockId>> = (0..count).map(|_| edges()).collect();
            let dominators = Dominators::of(&successors);
            for above in (0..count).map(BlockId) {
                let mut cut = successors.clone();
                cut[above.index()].clear();
                let (reached, _) = depth_first_search(&cut);
                for below in (0..count).map(BlockId) {
                    let expected = above == below || !reached.contains(&below.index());
                    assert_eq!(dominators.dominates(above, below), expected, "{successors:?}");
                }
            }
        }
    }
}
