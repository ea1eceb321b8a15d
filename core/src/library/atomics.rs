//! With one thread, an atomic update is a load, an operation and a store.

use super::lanes::{Writer, type_of};
use super::linker::{Edit, Linker};
use crate::ir::{AtomicAction, Instruction, InstructionId, Operation, UpdateOp};

impl Linker<'_> {
    pub(super) fn resolve_atomic(&mut self, id: InstructionId) {
        let instruction = &self.module.instructions[id];
        if let Operation::Unsupported { construct, operands } = &instruction.operation
            && let Some(atomic) = instruction.atomic
            && let Some(symbol) = write(Writer::new(self, instruction, operands), construct, instruction, atomic.action)
        {
            self.edit(id, Edit::Call(symbol));
        }
    }
}

fn write(mut writer: Writer, name: &str, instruction: &Instruction, action: AtomicAction) -> Option<String> {
    let (AtomicAction::Update { volatile, .. } | AtomicAction::Exchange { volatile, .. }) = action else { return None };
    let operands = writer.parameters.clone();
    let [place, given, ..] = &operands[..] else { return None };
    let (ty, mark) = (type_of(given), if volatile { " volatile" } else { "" });
    let old = writer.add(ty, &format!("load{mark} {ty}, {place}"));
    let (mut stores, mut result) = ("i1 true".into(), vec![old.clone()]);
    let new = match action {
        AtomicAction::Update { op, .. } if op != UpdateOp::Xchg => {
            let name = op.to_string();
            let name = match &*name {
                "max" => "smax",
                "min" => "smin",
                "fmax" => "maxnum",
                "fmin" => "minnum",
                "usub_sat" => "usub.sat",
                other => other.strip_prefix('f').filter(|it| it.ends_with("um")).unwrap_or(other),
            };
            let (olds, givens) = (writer.lanes(&old)?, writer.lanes(given)?);
            let lanes: Vec<_> =
                olds.iter().zip(&givens).map(|(a, b)| writer.apply(name, &[a, b], type_of(a))).collect();
            result = olds;
            writer.assemble(instruction.ty, &mut lanes.into_iter())?
        }
        AtomicAction::Exchange { weak, .. } => {
            stores = writer.apply("icmp eq", &[&old, given], "i1");
            if weak {
                let fails = writer.apply("freeze", &["i1 poison"], "i1");
                stores = writer.select(&fails, "i1 false", &stores);
            }
            result.push(stores.clone());
            operands.get(2)?.clone()
        }
        _ => given.clone(),
    };
    writer.apply(&format!("store{mark}"), &[place, &stores, &new], "void");
    let result = writer.assemble(instruction.ty, &mut result.into_iter())?;
    writer.finish(name, instruction.ty, &result)
}
