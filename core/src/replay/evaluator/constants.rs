//! The values of constants, and the contents that the initialisers of globals give.

use super::Evaluator;
use crate::inputs::InputKey;
use crate::ir::{CastOp, ConstantId, ConstantKind, Operand, Operation};
use crate::options::{CheckKind, PoisonMode};
use crate::replay::contents::{Contents, Source};
use crate::replay::outcome::{Flow, Outcome, Stop, unsupported};
use crate::replay::value::{ObjectId, Scalar, Value};
use smallvec::{SmallVec, smallvec};

impl Evaluator<'_, '_> {
    pub(super) fn constant(&mut self, whole: ConstantId, position: u32) -> Flow<Value> {
        let module = self.here.module();
        let mut value = Value::new();
        let mut same_each_time = true;
        let mut pending: SmallVec<[ConstantId; 4]> = smallvec![whole];
        while let Some(id) = pending.pop() {
            let ty = module.constants[id].ty;
            let leaves = self.here.code.leaves(ty)?;
            match &module.constants[id].kind {
                ConstantKind::Bits(bits) => value.push(Scalar::plain(bits)),
                ConstantKind::Zero => value.extend(self.here.code.zero(ty)?),
                ConstantKind::Bytes(bytes) => value.extend(bytes.iter().map(|&byte| Scalar::plain(u64::from(byte)))),
                ConstantKind::Aggregate(members) => pending.extend(members.iter().rev().copied()),
                kind @ (ConstantKind::Undef | ConstantKind::Poison) => {
                    same_each_time = false;
                    let lasting = &self.here.analysis().lasting_undefs;
                    let (poison, detail) = match kind {
                        ConstantKind::Poison => (self.poison_counts(whole), "the constant `poison` is used"),
                        _ => {
                            let lasts = lasting.contains(&(self.here.frame().at, position as usize));
                            (
                                lasts && self.here.code.program.poison == PoisonMode::Deferred,
                                "the constant `undef` is used",
                            )
                        }
                    };
                    for ty in leaves {
                        let key = InputKey::Undef {
                            site: self.here.site(self.reads.scopes()),
                            operand: position,
                            leaf: value.len() as u32,
                        };
                        value.push(self.arbitrary(key, ty, poison, CheckKind::Poison, detail)?);
                    }
                }
                &ConstantKind::Global(id) => {
                    let (global, own) =
                        (&module.globals[id], self.here.stack.own_globals.iter().find(|own| own.0 == id));
                    same_each_time &= !global.thread_local;
                    value.push(self.symbol(
                        own.map_or(self.here.code.global_object(id), |own| own.1),
                        global.linkage.may_be_null(),
                        &global.name,
                    )?);
                }
                &ConstantKind::Function(id) => {
                    let function = &module.functions[id];
                    value.push(self.symbol(ObjectId(id.0), function.linkage.may_be_null(), &function.name)?);
                }
                ConstantKind::BlockAddress(function, block) => {
                    value.push(self.memory.pointer(ObjectId(function.0), u64::from(block.0) + 1));
                }
                // The parser limits how deeply expressions nest.
                ConstantKind::Expression(operation) => {
                    value.extend(self.compute(operation, ty)?);
                    let cached =
                        |operand| matches!(operand, Operand::Constant(id) if self.constants.0[id.index()].is_some());
                    // What an address finds depends on the objects made so far.
                    same_each_time &= !matches!(**operation, Operation::Cast { op: CastOp::IntToPtr, .. })
                        && operation.operands().into_iter().all(cached);
                }
                ConstantKind::Unsupported(construct) => return unsupported(construct),
            }
        }
        if same_each_time {
            self.constants.0[whole.index()] = Some(value.clone());
        }
        Ok(value)
    }

    fn symbol(&self, object: ObjectId, weak: bool, name: &str) -> Flow<Scalar> {
        if weak {
            return unsupported(format!("the address of the weak symbol `{name}`"));
        }
        Ok(self.memory.pointer(object, 0))
    }

    /// Whether `poison` in this operand of the current instruction is poison, and not just arbitrary.
    fn poison_counts(&self, operand: ConstantId) -> bool {
        use Operation::*;
        self.here.code.program.poison == PoisonMode::Deferred
            || match self.here.instruction().operation {
                Phi(_) | Freeze(_) => false,
                InsertValue { .. } | InsertElement { .. } | ShuffleVector { .. } => {
                    self.here.types().member_count(self.here.module().constants[operand].ty).is_none()
                }
                _ => true,
            }
    }

    pub fn initial_contents(&mut self, initialiser: ConstantId) -> Contents {
        let (constants, types) = (&self.here.module().constants, self.here.types());
        let size = types.allocation_size(constants[initialiser].ty);
        let mut contents = Contents::filled(size, Source::Repeated(Scalar::plain(0)));
        let mut pending = vec![(initialiser, 0)];
        while let Some((id, offset)) = pending.pop() {
            let ty = constants[id].ty;
            match &constants[id].kind {
                ConstantKind::Zero | ConstantKind::Undef | ConstantKind::Poison => {}
                ConstantKind::Bytes(bytes) => {
                    contents.write(offset, bytes.len() as u64, Source::Text(bytes[..].into()))
                }
                ConstantKind::Aggregate(members) if types.lane(ty) == ty => {
                    pending
                        .extend(members.iter().zip(0..).map(|(&id, index)| (id, offset + types.member(ty, index).1)));
                }
                _ => {
                    let written = self
                        .initial_value(id)
                        .and_then(|value| contents.write_value(types, offset, ty, &value).or_else(unsupported));
                    if let Err(stop) = written {
                        let construct = match *stop {
                            Stop::Other(Outcome::Unsupported(construct)) => construct,
                            _ => "an initialiser whose value is undefined".into(),
                        };
                        contents.write(offset, types.store_size(ty), Source::Unsupported(construct.into()));
                    }
                }
            }
        }
        contents
    }

    /// Of a scalar or a vector.
    fn initial_value(&mut self, id: ConstantId) -> Flow<Value> {
        let constants = &self.here.module().constants;
        let ConstantKind::Aggregate(lanes) = &constants[id].kind else { return self.constant(id, 0) };
        let lane = |&lane: &ConstantId| match constants[lane].kind {
            ConstantKind::Undef | ConstantKind::Poison => Ok(Scalar::plain(0)),
            _ => self.scalar(Operand::Constant(lane), 0),
        };
        lanes.iter().map(lane).collect()
    }
}
