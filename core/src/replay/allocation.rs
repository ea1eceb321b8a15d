//! How objects begin and end, and where they lie.

use super::contents::Cause;
use super::here::Here;
use super::memory::{Kind, Life, Memory, Placement};
use super::outcome::{Flow, limit};
use super::reads::Reads;
use super::validity::Validity;
use super::value::{ObjectId, Scalar};
use crate::inputs::{InputKey, Site};
use crate::ir::{FunctionId, GlobalId};
use crate::limit::Limit;
use crate::options::CheckKind;

const MOST_OBJECTS: usize = 4_000_000;

/// Makes and ends objects for the current instruction.
pub(super) struct Allocator<'m, 'i> {
    here: Here<'m>,
    memory: &'m mut Memory,
    reads: &'m mut Reads<'i>,
}

impl<'m, 'i> Allocator<'m, 'i> {
    pub fn new(here: Here<'m>, memory: &'m mut Memory, reads: &'m mut Reads<'i>) -> Self {
        Self { here, memory, reads }
    }

    fn placement(&self, site: Site, alignment: u64) -> Placement {
        match self.here.code.is_placed_by_inputs {
            false => Placement::Next(alignment),
            true => Placement::At(self.reads.bits(InputKey::Address(site), self.here.types().pointer_width()).low()),
        }
    }

    /// Makes an uninitialised object at the current instruction. With no alignment it takes no address.
    pub fn make(&mut self, kind: Kind, size: u64, alignment: Option<u64>) -> Flow<ObjectId> {
        if self.memory.count() >= MOST_OBJECTS {
            return limit(Limit::ObjectsOfRun(MOST_OBJECTS));
        }
        let site = self.here.site(self.reads.scopes());
        let placement = alignment.map_or(Placement::Unplaced, |alignment| self.placement(site, alignment));
        let object = self.memory.add(kind, size, placement);
        self.memory[object].made_at = Some(site);
        let is_input = self.here.frame().function == self.here.code.program.start
            && self.here.code.options.checks.contains(CheckKind::Uninitialised);
        self.memory.forget(object, site, if is_input { Cause::MadeSymbolic(None) } else { Cause::Uninitialised });
        Ok(object)
    }

    /// Makes the objects of the functions and the globals, whose contents are still to be filled.
    pub fn make_globals(&mut self) {
        let module = self.here.module();
        for id in (0..module.functions.len()).map(FunctionId::new) {
            let placement = self.placement(Site::Function(id), 1);
            self.memory.add(Kind::Function(id), 1, placement);
        }
        for (index, global) in module.globals.iter().enumerate() {
            let id = GlobalId::new(index);
            let placement = self.placement(Site::Global(id), global.alignment);
            self.memory.add(Kind::Global(id), module.types.allocation_size(global.ty), placement);
        }
    }

    /// Begins another lifetime of a local.
    pub fn renew(&mut self, object: ObjectId) {
        let site = self.here.site(self.reads.scopes());
        (self.memory[object].life, self.memory[object].sealed) = (Life::Alive, false);
        self.memory.forget(object, site, Cause::Uninitialised);
    }

    pub fn make_block(&mut self, size: u64, alignment: u64) -> Flow<Scalar> {
        let kind = self.memory.next_block(self.here.blame(self.reads.scopes()));
        let object = self.make(kind, size, Some(alignment))?;
        Ok(self.memory.pointer(object, 0))
    }

    pub fn free(&mut self, pointer: &Scalar) -> Flow {
        if !pointer.is_null()
            && let Some(block) = Validity::new(self.here, self.memory).live_block(pointer)?
        {
            let freed = Life::Freed(self.here.blame(self.reads.scopes()));
            self.memory.end(block, freed);
        }
        Ok(())
    }
}
