//! In a program that calls `fesetround`, sums and conversions follow the mode. A product or a quotient is `unknown` unless
//! the mode is to nearest.

use super::linker::{Edit, Linker};
use super::meaning::Meaning;
use super::uses::direct_call;
use super::{Builtin, FloatIntrinsic, target};
use crate::ir::{BinaryOp, CastOp, FloatKind, Instruction, InstructionId, Operation, Type};
use crate::options::CheckKind;

impl Linker<'_> {
    /// Says whether it could. If not, it is setting another mode that is `unknown`.
    pub(super) fn follow_rounding_mode(&mut self, meanings: &[Option<Meaning>]) -> bool {
        let module = self.module;
        let is_float = |ty| matches!(module.types[module.types.lane(ty)], Type::Float(_));
        let is_plain = |it: &Instruction| {
            let types = it.operation.operands().into_iter().map(|operand| module.type_of(it.function, operand));
            let mut floats = types.chain([it.ty]).filter(|&ty| is_float(ty));
            let is_wide = matches!(it.operation, Operation::Cast { op: CastOp::SiToFp | CastOp::UiToFp, value, .. }
                if module.types.scalar_width(module.type_of(it.function, value)) > Some(64));
            match direct_call(module, it).and_then(|(callee, _)| meanings[callee.index()].as_ref()) {
                _ if is_wide => false,
                Some(Meaning::Builtin(Builtin::Float(
                    FloatIntrinsic::Abs | FloatIntrinsic::CopySign | FloatIntrinsic::IsClass,
                )))
                | Some(Meaning::Builtin(Builtin::Input { .. }))
                | None => {
                    floats.all(|ty| matches!(module.types[ty], Type::Float(FloatKind::Float | FloatKind::Double)))
                }
                Some(_) => floats.next().is_none(),
            }
        };
        // The models' own steps would fail these checks.
        let is_watched = [CheckKind::Nan, CheckKind::FloatOverflow].iter().any(|&it| self.checks.contains(it));
        let applies =
            self.models.contains("fesetround") && target::is_from_c(module) && self.shows_source_types && !is_watched;
        if !applies || !module.instructions.iter().all(is_plain) {
            return false;
        }
        for (id, instruction) in (0..).map(InstructionId).zip(&module.instructions) {
            if let Some(text) = self.rounded(instruction) {
                let symbol = self.generate("rounding", text);
                self.edit(id, Edit::Call(symbol));
            }
        }
        true
    }

    fn rounded(&self, instruction: &Instruction) -> Option<String> {
        let types = &self.module.types;
        let from = types.spell(self.module.type_of(instruction.function, *instruction.operation.operands().first()?));
        let (to, both) = (types.spell(instruction.ty), format!("{from} %a, {from} %b"));
        let suffix = if to == "float" { "f" } else { "" };
        let convert = |op: CastOp, compare: &str| {
            format!(
                "%nearest = {op} {from} %a to {to}\n  {compare}
  %result = call {to} @rounding.direct{suffix}({to} %nearest, i1 %below, i1 %above)"
            )
        };
        let (parameters, body) = match instruction.operation {
            Operation::Binary { op: BinaryOp::FAdd, .. } => {
                (&*both, format!("%result = call {to} @rounding.fadd{suffix}({both})"))
            }
            Operation::Binary { op: BinaryOp::FSub, .. } => {
                (&*both, format!("%c = fneg {to} %b\n  %result = call {to} @rounding.fadd{suffix}({to} %a, {to} %c)"))
            }
            Operation::Binary { op: op @ (BinaryOp::FMul | BinaryOp::FDiv), .. } => (
                &*both,
                format!(
                    "%mode = call $int @fegetround()\n  call void @rounding.insist($int %mode)\n  %result = {op} {to} %a, %b"
                ),
            ),
            Operation::Cast { op: op @ CastOp::FpTrunc, .. } => {
                let compare = "%back = fpext float %nearest to double
  %below = fcmp olt double %back, %a\n  %above = fcmp ogt double %back, %a";
                ("double %a", convert(op, compare))
            }
            Operation::Cast { op: op @ (CastOp::SiToFp | CastOp::UiToFp), value, .. } => {
                let wide = types.scalar_width(self.module.type_of(instruction.function, value))? + 2;
                let extension = if op == CastOp::SiToFp { "sext" } else { "zext" };
                let compare = format!(
                    "%back = fptosi {to} %nearest to i{wide}\n  %exact = {extension} {from} %a to i{wide}
  %below = icmp slt i{wide} %back, %exact\n  %above = icmp sgt i{wide} %back, %exact"
                );
                (both.split(',').next()?, convert(op, &compare))
            }
            _ => return None,
        };
        Some(format!("define {to} @?({parameters}) {{\n  {body}\n  ret {to} %result\n}}"))
    }
}
