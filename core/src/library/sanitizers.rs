//! Which check each call to a handler or trap of clang's undefined-behaviour sanitizer stands for.
//!
//! Some handlers serve two checks. In IR that `crate::c` had made, signed overflow alone uses the handlers that return.
//! In other IR, the condition of the branch that leads to the call tells.

use super::linker::{Edit, Linker};
use super::{Builtin, target, uses};
use crate::ir::{BinaryOp, Call, Flags, FunctionId, Instruction, InstructionId, Module, Operand, Operation, Predicate};
use crate::options::CheckKind::{self, *};

impl<'a> Linker<'a> {
    pub(super) fn resolve_trap(&mut self, id: InstructionId, call: &Call) {
        // The positions in clang's list of handlers.
        let handler = match call.arguments.first().and_then(|&(code, _)| self.module.integer_literal(code)) {
            Some(0) => "add_overflow",
            Some(1) => "builtin_unreachable",
            Some(3) => "divrem_overflow",
            Some(5) => "float_cast_overflow",
            Some(8) => "invalid_builtin",
            Some(11) => "missing_return",
            Some(12) => "mul_overflow",
            Some(13) => "negate_overflow",
            Some(18) => "out_of_bounds",
            Some(20) => "shift_out_of_bounds",
            Some(21) => "sub_overflow",
            Some(22) => "type_mismatch",
            _ => "trap",
        };
        self.resolve_handler(id, &format!("{handler}_abort"));
    }

    pub(super) fn resolve_handler(&mut self, id: InstructionId, handler: &str) {
        let returns = !handler.ends_with("_abort");
        let handler = handler.trim_end_matches("_abort").trim_end_matches("_minimal").trim_end_matches("_v1");
        let kind = match handler {
            "add_overflow" | "sub_overflow" | "mul_overflow" | "negate_overflow" => {
                self.shared_with_signed_overflow(id, UnsignedOverflow, returns)
            }
            "divrem_overflow" => self.shared_with_signed_overflow(id, DivisionByZero, returns),
            "shift_out_of_bounds" => self.shared_with_signed_overflow(id, Shift, returns),
            "implicit_conversion" => Blame::Always(Conversion),
            "float_cast_overflow" => Blame::Always(FloatConversion),
            "out_of_bounds" | "local_out_of_bounds" | "type_mismatch" | "vla_bound_not_positive" => {
                Blame::Always(InvalidAccess)
            }
            "builtin_unreachable" | "missing_return" => Blame::Always(Unreachable),
            "invalid_builtin" => Blame::Always(Poison),
            _ => Blame::Unclear,
        };
        let mut failure = |kind: CheckKind| {
            self.unsigned_overflow_instrumented |= kind == UnsignedOverflow;
            let ends = !returns || kind == Unreachable;
            self.declare(handler, "void", if ends { Builtin::Fail(kind) } else { Builtin::Sanitizer(kind) })
        };
        let (symbol, arguments) = match kind {
            Blame::Always(kind) => (failure(kind), Vec::new()),
            Blame::Unless(passed, kind) => {
                let (first, overflow) = (failure(kind), failure(SignedOverflow));
                let text = format!(
                    "define void @?(i1 %passed) {{\n  br i1 %passed, label %overflow, label %first
first:\n  call void @{first}()\n  ret void\noverflow:\n  call void @{overflow}()\n  ret void\n}}"
                );
                (self.generate(handler, text), vec![passed])
            }
            Blame::Unclear => {
                let construct = format!("a sanitizer's `{handler}`, which belongs to no single check");
                (self.unsupported(handler, construct), Vec::new())
            }
        };
        self.edit(id, Edit::Callee(symbol));
        self.edit(id, Edit::Arguments(arguments));
    }

    fn shared_with_signed_overflow(&self, id: InstructionId, other: CheckKind, returns: bool) -> Blame {
        if target::is_from_c(self.module) {
            return Blame::Always(if returns { SignedOverflow } else { other });
        }
        let function = self.module.instructions[id].function;
        let condition = self.guard_of(id);
        if other == UnsignedOverflow {
            let unsigned = condition.is_some_and(|condition| self.is_unsigned_test(function, condition));
            return Blame::Always(if unsigned { UnsignedOverflow } else { SignedOverflow });
        }
        let unoptimised = self.module.functions[function].optnone;
        match condition.and_then(|condition| self.definition(function, condition)).filter(|_| unoptimised) {
            Some(Operation::Compare { .. }) => Blame::Always(other),
            Some(Operation::Phi(_) | Operation::Binary { op: BinaryOp::Or, .. }) => Blame::Always(SignedOverflow),
            Some(&Operation::Binary { op: BinaryOp::And, left, .. }) => Blame::Unless(left, other),
            _ if self.checks.contains(other) == self.checks.contains(SignedOverflow) => Blame::Always(other),
            _ => Blame::Unclear,
        }
    }

    /// The condition of the branch that leads to the instruction's block.
    fn guard_of(&self, id: InstructionId) -> Option<Operand> {
        let instruction = &self.module.instructions[id];
        let (before, after) = self.module.functions[instruction.function].blocks.split_at(instruction.block.index());
        before.iter().rev().chain(after).find_map(|block| {
            match self.module.instructions[block.terminator()].operation {
                Operation::Branch { condition, then, otherwise } if [then, otherwise].contains(&instruction.block) => {
                    Some(condition)
                }
                _ => None,
            }
        })
    }

    fn is_unsigned_test(&self, function: FunctionId, mut value: Operand) -> bool {
        // The test is at most an intrinsic, its flag and a negation.
        for _ in 0..3 {
            let Operand::Register(register) = value else { break };
            let Some(id) = self.module.functions[function].registers[register].definition else { break };
            let instruction = &self.module.instructions[id];
            if let Some((callee, _)) = uses::direct_call(self.module, instruction) {
                return self.module.functions[callee].name.starts_with("llvm.u");
            }
            value = match instruction.operation {
                Operation::ExtractValue { aggregate: operand, .. }
                | Operation::Binary { op: BinaryOp::Xor, left: operand, .. } => operand,
                // What the optimiser makes of `usub.with.overflow`.
                Operation::Compare {
                    predicate: Predicate::Ult | Predicate::Ugt, right: Operand::Register(_), ..
                } => {
                    return true;
                }
                _ => break,
            };
        }
        false
    }

    fn definition(&self, function: FunctionId, value: Operand) -> Option<&'a Operation> {
        let Operand::Register(register) = value else { return None };
        Some(&self.module.instructions[self.module.functions[function].registers[register].definition?].operation)
    }
}

/// In unoptimised IR that `crate::c` had made, `shl nuw nsw` stands for the sanitizer's check of a signed left shift.
pub(super) fn mark_signed_shifts(module: &mut Module) {
    if !target::is_from_c(module) {
        return;
    }
    for instruction in &mut module.instructions {
        if let Operation::Binary { op: BinaryOp::Shl, flags, .. } = &mut instruction.operation
            && flags.nuw
            && flags.nsw
            && module.functions[instruction.function].optnone
        {
            (flags.nuw, flags.nneg) = (false, true);
        }
    }
}

/// Before an indirect call, `-fsanitize=function` looks for a signature in the code in front of the callee. That is no
/// access of the program's: it reads as 0, and the sanitizer then lets the call pass.
pub(super) fn skip_function_signatures(module: &mut Module) {
    const SIGNATURE: u64 = 0xc105_cafe;
    for index in 0..module.instructions.len() {
        let test = &module.instructions[index];
        if let Operation::Compare { left: Operand::Register(read), right, .. } = test.operation
            && module.integer_literal(right) == Some(SIGNATURE)
            && let Some(load) = module.functions[test.function].registers[read].definition
            && let load @ Instruction { operation: Operation::Load { .. }, instrumentation: true, .. } =
                &mut module.instructions[load]
        {
            load.operation = Operation::Binary { op: BinaryOp::Xor, flags: Flags::default(), left: right, right };
        }
    }
}

enum Blame {
    Always(CheckKind),
    /// The check, unless the operand is true: then signed overflow.
    Unless(Operand, CheckKind),
    Unclear,
}
