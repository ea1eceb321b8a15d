//! Spells instructions.

use super::names::quoted;
use super::values::{Values, list, words};
use crate::ir::{Atomic, AtomicAction, Attributes, BlockId, Call, FastMath, Instruction, Operand, Operation, TypeId};

impl Values<'_> {
    pub fn instruction(&self, instruction: &Instruction) -> String {
        let start = instruction.result.map_or("  ".into(), |it| format!("  %{} = ", self.locals.registers[it.index()]));
        if let Some(phrase) = &instruction.phrase {
            return self.phrase(start, phrase);
        }
        let location = instruction.location.and_then(|it| self.location(it)).map(|node| format!(", !dbg {node}"));
        let mark = if instruction.instrumentation { ", !nosanitize !{}" } else { "" };
        let (mut text, FastMath { nnan, ninf, nsz }) = (self.operation(instruction), instruction.fast_math);
        text.insert_str(
            text.find(' ').map_or(0, |end| end + 1),
            &words(&[(nnan, "nnan"), (ninf, "ninf"), (nsz, "nsz")]),
        );
        format!("{start}{text}{}{mark}", location.unwrap_or_default())
    }

    fn operation(&self, instruction: &Instruction) -> String {
        use Operation::*;
        let (ty, atomic) = (self.ty(instruction.ty), instruction.atomic);
        let access = |volatile: bool| words(&[(atomic.is_some(), "atomic"), (volatile, "volatile")]);
        let aligned = instruction.alignment.map(|bytes| format!(", align {bytes}")).unwrap_or_default();
        match &instruction.operation {
            Phi(incoming) => format!("phi {ty} {}", self.incoming(instruction, incoming)),
            Alloca { element, count, alignment } => {
                let count = count.map(|count| format!(", {}", self.typed(count))).unwrap_or_default();
                format!("alloca {}{count}, align {alignment}", self.ty(*element))
            }
            Load { pointer, volatile, promises } => {
                let (pointer, ordering) = (self.typed(*pointer), ordering(atomic));
                let promises = promises.as_ref().map(|it| self.promises(it, instruction.ty)).unwrap_or_default();
                format!("load {}{ty}, {pointer}{ordering}{aligned}{promises}", access(*volatile))
            }
            &Store { value, pointer, volatile } => {
                format!("store {}{}{}{aligned}", access(volatile), self.all_typed(&[value, pointer]), ordering(atomic))
            }
            Call(call) => self.call(call, instruction.ty),
            Unsupported { construct, operands } => {
                let operands = self.all_typed(operands);
                match (atomic.map(|it| it.action), construct.as_str()) {
                    (Some(AtomicAction::Update { op, volatile }), "atomicrmw") => {
                        format!(
                            "atomicrmw {}{op} {operands}{}{aligned}",
                            words(&[(volatile, "volatile")]),
                            ordering(atomic)
                        )
                    }
                    (Some(AtomicAction::Exchange { on_failure, weak, volatile }), "cmpxchg") => {
                        let kind = words(&[(weak, "weak"), (volatile, "volatile")]);
                        format!("cmpxchg {kind}{operands}{} {on_failure}{aligned}", ordering(atomic))
                    }
                    _ => format!("call {ty} poison({operands}), !unsupported !{{!{}}}", quoted(construct.as_bytes())),
                }
            }
            Nothing if atomic.is_some() => format!("fence{}", ordering(atomic)),
            Nothing => r#"call void asm "", ""()"#.into(),
            Return(value) => format!("ret {}", value.map_or("void".into(), |value| self.typed(value))),
            Jump(target) => format!("br {}", self.label(*target)),
            &Branch { condition, then, otherwise } => {
                format!("br {}, {}, {}", self.typed(condition), self.label(then), self.label(otherwise))
            }
            Switch { value, default, cases } => {
                let mut text = format!("switch {}, {} [", self.typed(*value), self.label(*default));
                for &(case, target) in cases {
                    text += &format!(" {}, {}", self.typed(Operand::Constant(case)), self.label(target));
                }
                text + " ]"
            }
            IndirectBranch { address, targets } => {
                let targets = list(&mut targets.iter().map(|&target| self.label(target)));
                format!("indirectbr {}, [{targets}]", self.typed(*address))
            }
            Unreachable => "unreachable".into(),
            operation => {
                let (opcode, operands) = self.computation(operation, instruction.ty, false);
                opcode + &operands
            }
        }
    }

    /// LLVM wants a block once for each edge from it.
    fn incoming(&self, phi: &Instruction, incoming: &[(Operand, BlockId)]) -> String {
        let (blocks, mut entries) = (&self.module.functions[phi.function].blocks, Vec::new());
        for &(value, from) in incoming {
            let targets = self.module.instructions[blocks[from].terminator()].operation.successors();
            for _ in targets.iter().filter(|&&target| target == phi.block) {
                entries.push(format!("[ {}, %{} ]", self.value(value), self.locals.blocks[from.index()]));
            }
        }
        entries.join(", ")
    }

    fn promises(&self, promises: &Attributes, ty: TypeId) -> String {
        let attachments = [
            (!promises.ranges.is_empty()).then(|| self.ranges(promises, ty)),
            promises.nonnull.then(|| ", !nonnull !{}".into()),
            promises.alignment.map(|bytes| format!(", !align !{{i64 {bytes}}}")),
            promises.dereferenceable.map(|bytes| format!(", !dereferenceable !{{i64 {bytes}}}")),
            promises.dereferenceable_or_null.map(|bytes| format!(", !dereferenceable_or_null !{{i64 {bytes}}}")),
            promises.noundef.then(|| ", !noundef !{}".into()),
        ];
        attachments.into_iter().flatten().collect()
    }

    fn ranges(&self, attributes: &Attributes, ty: TypeId) -> String {
        let pair = |(low, high): &(_, _)| format!("{}, {}", self.bound(ty, low), self.bound(ty, high));
        format!(", !range !{{{}}}", list(&mut attributes.ranges.iter().map(pair)))
    }

    fn call(&self, call: &Call, result: TypeId) -> String {
        let arguments = list(&mut call.arguments.iter().map(|(value, attributes)| {
            let ty = self.type_of(*value);
            format!("{} {}{}", self.ty(ty), self.attributes(attributes, ty), self.value(*value))
        }));
        let promised = &call.result_attributes;
        format!(
            "call {}{}{} {}({arguments}){}",
            self.attributes(promised, result),
            self.ty(result),
            self.variadic_parameters(call).unwrap_or_default(),
            self.value(call.callee),
            if promised.ranges.len() > 1 { self.ranges(promised, result) } else { String::new() }
        )
    }

    /// A call to a variadic function says which of its arguments are the fixed ones.
    fn variadic_parameters(&self, call: &Call) -> Option<String> {
        let callee = Some(&self.module.functions[self.module.direct_callee(call.callee)?]).filter(|it| it.variadic)?;
        let fixed = call.arguments.get(..callee.parameters.len())?;
        let types = fixed.iter().map(|&(value, _)| self.ty(self.type_of(value)));
        Some(format!(" ({})", list(&mut types.chain(["...".into()]))))
    }
}

fn ordering(atomic: Option<Atomic>) -> String {
    let spell = |it: Atomic| format!(" {}{}", words(&[(it.narrow_scope, "syncscope(\"singlethread\")")]), it.ordering);
    atomic.map(spell).unwrap_or_default()
}
