//! The instructions that become calls: `va_arg`, and atomic updates, which are a load and a store in one step.

use super::lanes::{Writer, type_of};
use super::linker::{Edit, Linker};
use super::target::ArgumentList;
use crate::ir::{AtomicAction, Instruction, InstructionId, Operation, UpdateOp};

impl Linker<'_> {
    pub(super) fn resolve_instruction(&mut self, id: InstructionId) {
        let instruction = &self.module.instructions[id];
        let Operation::Unsupported { construct, operands } = &instruction.operation else { return };
        let symbol = match instruction.atomic {
            Some(atomic) => update(Writer::new(self, instruction, operands), construct, instruction, atomic.action),
            None if construct == "va_arg" => next_argument(Writer::new(self, instruction, operands), instruction),
            None => None,
        };
        symbol.into_iter().for_each(|symbol| self.edit(id, Edit::Call(symbol)));
    }
}

/// Of the types that C promotes its arguments to.
fn next_argument(mut writer: Writer, instruction: &Instruction) -> Option<String> {
    let (Linker { module, target, .. }, list) = (&*writer.linker, writer.parameters.first()?.clone());
    let ty = module.types.spell(instruction.ty);
    let call = match (&*ty, target.argument_list?) {
        ("double", ArgumentList::SystemV) => format!("registers({list}, i32 4, i32 176, i32 16)"),
        ("i32" | "i64" | "ptr", ArgumentList::SystemV) => format!("registers({list}, i32 0, i32 48, i32 8)"),
        ("i32" | "ptr", ArgumentList::Pointer) => format!("pointer({list}, i32 4)"),
        ("i64" | "double", ArgumentList::Pointer) if !module.triple.starts_with("wasm") => {
            format!("pointer({list}, i32 8)")
        }
        _ => return None,
    };
    let place = writer.add("ptr", &format!("call ptr @va_arg-{call}"));
    let value = writer.add(&ty, &format!("load {ty}, {place}"));
    writer.finish("va_arg", instruction.ty, &value)
}

fn update(mut writer: Writer, name: &str, instruction: &Instruction, action: AtomicAction) -> Option<String> {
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
