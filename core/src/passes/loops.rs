//! Loop structure as a weak topological order (Bourdoncle), which needs no special case for jumps into loops.

use crate::id::id_type;
use crate::ir::BlockId;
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

impl Loops {
    pub fn contains(&self, id: LoopId, block: BlockId) -> bool {
        self.loops[id].extent.contains(&self.position[block.index()])
    }
}
