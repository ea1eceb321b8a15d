//! Which nodes of a tree are drawn, so that it opens at a size that can be read. The rest lie in folds.

use crate::view::dot::MAX_NODES;
use std::collections::VecDeque;
use std::ops::Range;

/// How many nodes fit a pane, one below the other.
const OPENING_DEPTH: usize = 7;
/// Of a longer way to the failure, this many outer nodes are kept, and the rest of the depth goes to the inner ones.
const OUTER_NODES: usize = 2;
/// In characters, with the gap beside it.
const FOLD_WIDTH: usize = 14;
/// How many nodes come out of a fold that is opened, and how many of them side by side at its top.
const AT_A_TIME: usize = 12;
const SIBLINGS_AT_A_TIME: usize = 4;

/// Node 0 is the root, and the nodes are in preorder.
pub(super) struct Tree {
    parents: Vec<usize>,
    /// Where each node's subtree ends.
    ends: Vec<usize>,
    shown: Vec<bool>,
    count: usize,
}

/// One thing to draw, below the one at the place `above` in the same list.
pub(super) struct Item {
    pub above: Option<usize>,
    pub node: usize,
    /// For a fold, which `node` is the first of, all that it hides.
    pub hidden: Vec<Range<usize>>,
}

impl Tree {
    /// The root is its own parent.
    pub fn new(parents: Vec<usize>) -> Self {
        let mut ends = Vec::from_iter(1..=parents.len());
        for node in (1..parents.len()).rev() {
            ends[parents[node]] = ends[parents[node]].max(ends[node]);
        }
        Self { shown: vec![false; parents.len()], parents, ends, count: 0 }
    }

    pub fn is_full(&self) -> bool {
        self.count >= MAX_NODES
    }

    fn show(&mut self, node: usize) {
        if !self.is_full() && !std::mem::replace(&mut self.shown[node], true) {
            self.count += 1;
        }
    }

    /// A node and its later siblings.
    fn from(&self, first: usize, parent: usize) -> impl Iterator<Item = usize> {
        let within = move |node: usize| (node < self.ends[parent]).then_some(node);
        std::iter::successors(within(first), move |&node| within(self.ends[node]))
    }

    /// Shows the way from the root to `target`, then breadth first what is `wanted` and fits `room` characters.
    pub fn open(&mut self, target: usize, room: usize, wanted: &dyn Fn(usize) -> bool, width: &dyn Fn(usize) -> usize) {
        let way = Vec::from_iter(std::iter::successors(Some(target), |&node| (node > 0).then(|| self.parents[node])));
        let inner = if way.len() > OPENING_DEPTH + 1 { OPENING_DEPTH - OUTER_NODES - 1 } else { way.len() };
        let (mut queue, mut used) = (VecDeque::new(), 0);
        for (height, &node) in way.iter().enumerate().filter(|it| it.0 < inner || it.0 + OUTER_NODES >= way.len()) {
            self.show(node);
            used = used.max(width(node));
            // Below the last of the outer nodes the way goes on in a fold.
            if height < inner || height + OUTER_NODES > way.len() {
                queue.push_back((node, (way.len() - height).min(OPENING_DEPTH - height.min(OPENING_DEPTH))));
                used += if height > 0 && self.from(node + 1, node).nth(1).is_some() { FOLD_WIDTH } else { 0 };
            }
        }
        while let Some((parent, depth)) = queue.pop_front() {
            let children = Vec::from_iter(self.from(parent + 1, parent));
            let mut hidden = children.iter().filter(|&&child| !self.shown[child]).count();
            for &child in children.iter().filter(|&&child| wanted(child) && depth < OPENING_DEPTH) {
                // The first child takes its parent's column, and the last that of the fold.
                let (gained, freed) = match hidden == children.len() {
                    true => (width(child) + if hidden > 1 { FOLD_WIDTH } else { 0 }, width(parent).min(width(child))),
                    false => (width(child), if hidden == 1 { FOLD_WIDTH } else { 0 }),
                };
                let cost = gained.saturating_sub(freed);
                if self.shown[child] {
                    continue;
                } else if cost > 0 && used + cost > room {
                    break;
                }
                (used, hidden) = (used + cost, hidden - 1);
                self.show(child);
                queue.push_back((child, depth + 1));
            }
        }
    }

    /// Opens the fold that begins with this node, if there is one.
    pub fn unfold(&mut self, first: usize) {
        if self.shown.get(first) == Some(&false) && self.shown[self.parents[first]] {
            let run = self.from(first, self.parents[first]).take_while(|&node| !self.shown[node]);
            let run = run.take(SIBLINGS_AT_A_TIME).collect();
            self.spread(run, AT_A_TIME);
        }
    }

    pub fn unfold_all(&mut self) {
        self.spread([0].into(), MAX_NODES);
    }

    /// Shows up to `most` more nodes, breadth first.
    fn spread(&mut self, mut queue: VecDeque<usize>, most: usize) {
        let limit = MAX_NODES.min(self.count + most);
        while let Some(node) = queue.pop_front().filter(|_| self.count < limit) {
            self.show(node);
            queue.extend(self.from(node + 1, node));
        }
    }

    /// In preorder. Hidden siblings that follow each other share a fold.
    pub fn items(&self) -> Vec<Item> {
        let (mut items, mut item_of) = (Vec::<Item>::new(), Vec::<usize>::new());
        let mut last_child = vec![None; self.parents.len()];
        for (node, &parent) in self.parents.iter().enumerate() {
            let above = (node > 0).then(|| item_of[parent]);
            let is_folded = |other: &usize| !self.shown[*other] && !self.shown[node];
            let beside = if node > 0 { last_child[parent].replace(node) } else { None };
            let item = Some(parent).filter(is_folded).or(beside.filter(is_folded)).map(|other| item_of[other]);
            item_of.push(item.unwrap_or(items.len()));
            if item.is_none() {
                items.push(Item { above, node, hidden: Vec::new() });
            }
            let hidden = &mut items[item_of[node]].hidden;
            match hidden.last_mut() {
                _ if self.shown[node] => {}
                Some(last) if last.end == node => last.end += 1,
                _ => hidden.push(node..node + 1),
            }
        }
        items
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of each item, its node, or for a fold the negated number that it hides.
    fn drawn(tree: &Tree) -> Vec<isize> {
        let size = |item: &Item| item.hidden.iter().map(Range::len).sum::<usize>() as isize;
        tree.items().iter().map(|item| if item.hidden.is_empty() { item.node as isize } else { -size(item) }).collect()
    }

    #[test]
    fn the_middle_of_a_deep_way_is_folded_and_opens_bit_by_bit() {
        let mut tree = Tree::new((0..100_000usize).map(|node| node.saturating_sub(1)).collect());
        tree.open(99_990, 112, &|_| false, &|_| 20);
        assert_eq!(drawn(&tree), [0, 1, -99_985, 99_987, 99_988, 99_989, 99_990, -9]);
        tree.unfold(2);
        assert_eq!(drawn(&tree)[13..16], [13, -99_973, 99_987]);
        tree.unfold_all();
        assert_eq!(drawn(&tree).iter().filter(|&&item| item >= 0).count(), MAX_NODES);
    }

    #[test]
    fn siblings_are_folded_on_either_side_of_the_target() {
        let mut tree = Tree::new(vec![0; 101]);
        tree.open(57, 112, &|_| true, &|_| 25);
        assert_eq!(drawn(&tree), [0, 1, 2, -54, 57, -43]);
    }
}
