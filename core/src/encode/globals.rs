//! The objects that exist before the program starts, and their initial contents.

use super::inputs::Meaning;
use super::value::{Scalar, Value};
use super::{CutReason, Encoder, Flow};
use crate::ilr::{Node, Op, Sort, TermId};
use crate::inputs::Site;
use crate::ir::{ConstantId, ConstantKind, FunctionId, GlobalId, Operand};
use crate::memory::{ObjectId, ObjectKind};

impl Encoder<'_> {
    pub fn function_object(&self, function: FunctionId) -> ObjectId {
        ObjectId::nth(function.index())
    }

    pub fn global_object(&self, global: GlobalId) -> ObjectId {
        ObjectId::nth(self.module.functions.len() + global.index())
    }

    pub fn make_globals(&mut self) {
        let (module, one) = (self.module, self.offset(1));
        for (index, function) in module.functions.iter().enumerate() {
            let id = FunctionId::new(index);
            self.add_object(ObjectKind::Function(id), function.name.clone(), Site::Function(id), one, Some(1));
        }
        let globals = || (0..).map(GlobalId).zip(&module.globals);
        for (id, global) in globals() {
            let (kind, size) =
                (ObjectKind::Global { constant: global.constant }, module.types.allocation_size(global.ty));
            let size = self.offset(size);
            self.add_object(kind, global.name.clone(), Site::Global(id), size, Some(global.alignment));
        }
        for (id, global) in globals() {
            let mut contents = self.zeroes();
            let outcome = match global.initialiser {
                Some(constant) => self.initialise(&mut contents, constant, 0),
                None => {
                    let bytes = self.variable(Meaning::Bytes(Site::Global(id)), Sort::Contents, &global.name);
                    contents = self.build.deferred(Op::External, &[bytes]);
                    self.pointer_stored = true;
                    Ok(())
                }
            };
            // What is wrong with an initialiser matters only to a path that touches the variable.
            let faults = std::mem::take(&mut self.obligations);
            let unsupported = match faults.cuts.into_iter().next().map(|cut| cut.reason) {
                Some(CutReason::Unsupported(construct)) => Some(construct),
                _ if outcome.is_ok()
                    && faults.checks.iter().all(|it| self.build.decided(it.failure) == Some(false)) =>
                {
                    None
                }
                _ => Some("an initialiser whose value is undefined".into()),
            };
            let unsupported =
                if global.initialiser.is_none() { self.program.external_obstacle(id) } else { unsupported };
            let object = self.global_object(id);
            let object = &mut self.build.objects()[object];
            (object.initial, object.unsupported) = (Some(contents), unsupported);
        }
    }

    /// The terms are deferred: a large table that is never read costs little.
    fn initialise(&mut self, contents: &mut TermId, id: ConstantId, offset: u64) -> Flow {
        let (constants, types) = (&self.module.constants, &self.module.types);
        let ty = constants[id].ty;
        match &constants[id].kind {
            ConstantKind::Zero | ConstantKind::Undef | ConstantKind::Poison => {}
            ConstantKind::Bytes(bytes) => {
                for (&byte, at) in bytes.iter().zip(offset..) {
                    let byte = self.build.number(8, byte.into());
                    self.write_initial(contents, at, 1, byte);
                }
            }
            ConstantKind::Aggregate(members) if types.lane(ty) == ty => {
                for (&member, index) in members.iter().zip(0..) {
                    self.initialise(contents, member, offset + types.member(ty, index).1)?;
                }
            }
            kind => {
                let value = match kind {
                    ConstantKind::Aggregate(lanes) => {
                        lanes.iter().map(|&lane| self.initial_lane(lane)).collect::<Flow<Value>>()?
                    }
                    _ => self.operand(Operand::Constant(id), 0)?,
                };
                for (at, size, cell) in self.cells(ty, &value) {
                    self.write_initial(contents, offset + at, size, cell);
                }
            }
        }
        Ok(())
    }

    fn initial_lane(&mut self, id: ConstantId) -> Flow<Scalar> {
        let constant = &self.module.constants[id];
        match constant.kind {
            ConstantKind::Undef | ConstantKind::Poison => Ok(self.zero(constant.ty)[0]),
            _ => self.scalar(Operand::Constant(id), 0),
        }
    }

    fn write_initial(&mut self, contents: &mut TermId, offset: u64, size: u16, cell: TermId) {
        if self.build.rewriter.terms.small_value(cell) != Some(0) {
            let offset = self.offset(offset);
            *contents =
                self.build.deferred_node(Node::new(Op::Write, Sort::Contents, size, &[*contents, offset, cell]));
        }
    }
}
