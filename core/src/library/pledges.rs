//! Holds code to the promises that no run keeps track of, such as `readonly`, by looking at its text.
//!
//! An instruction that is sure to break one becomes a failure. In a pair, where a promise may be all that differs, one
//! that might break it becomes `unknown`.

use super::effects::*;
use super::linker::{Edit, Linker};
use super::{Builtin, Pair};
use crate::ir::{
    Attributes, Call, Function, FunctionId, Instruction, InstructionId, Module, Operand, Operation, RegisterId,
};
use crate::options::CheckKind;

/// `Err` names the pledge, and says whether it is sure to be broken.
type Kept<'a> = Result<(), (&'a str, bool)>;

fn doubt<'a>(pledges: &'a [String], is_in_doubt: &dyn Fn(&str) -> bool) -> Kept<'a> {
    pledges.iter().find(|it| is_in_doubt(it)).map_or(Ok(()), |it| Err((it, false)))
}

fn doubt_if(condition: bool, pledge: &str) -> Kept<'_> {
    if condition { Err((pledge, false)) } else { Ok(()) }
}

fn has(pledges: &[String], word: &str) -> bool {
    pledges.iter().any(|it| it == word)
}

impl Linker<'_> {
    pub(super) fn hold_to_pledges(&mut self, pair: Option<&Pair>) {
        let module = self.module;
        for (id, function) in (0..).map(FunctionId).zip(&module.functions) {
            let judge = Judge::new(module, id, pair);
            let mut must_not_return = false;
            for id in function.instructions() {
                let instruction = &module.instructions[id];
                let returns = matches!(instruction.operation, Operation::Return(_));
                match judge.instruction(instruction) {
                    _ if must_not_return || returns && function.noreturn => {
                        self.edit(id, Edit::Replace(Operation::Unreachable))
                    }
                    Err((pledge, true)) => self.fail(id, pledge),
                    Err((pledge, false)) if pair.is_some() => {
                        let construct = format!("the promise `{pledge}`, which may be broken here");
                        let operands = instruction.operation.operands().into_vec();
                        self.edit(id, Edit::Replace(Operation::Unsupported { construct, operands }));
                    }
                    _ => {}
                }
                must_not_return =
                    matches!(instruction.operation, Operation::Call(_)) && has(&instruction.pledges, "noreturn");
            }
        }
    }

    fn fail(&mut self, id: InstructionId, pledge: &str) {
        let pledge = pledge.replace(|it: char| !it.is_ascii_alphabetic() && !"_(:, )".contains(it), " ");
        let sentence = self.generate("sentence", format!("@? = \"this access breaks the promise `{pledge}`\""));
        let fault = self.declare("fault", "void", Builtin::Sanitizer(CheckKind::Undefined));
        let beyond = self.unsupported("promise", format!("an access that breaks the promise `{pledge}`"));
        let ty = self.module.types.spell(self.module.instructions[id].ty);
        let text = format!(
            "define {ty} @?() {{\n  call void @{fault}(ptr @{sentence})\n  call void @{beyond}()\n  unreachable\n}}"
        );
        let symbol = self.generate("promise", text);
        self.edit(id, Edit::Call(symbol));
    }
}

struct Judge<'a> {
    module: &'a Module,
    function: &'a Function,
    origins: Origins<'a>,
    /// Through which the function may reach memory, if it writes at all.
    touched: Sources,
    /// The `noalias` parameters for which the inputs of a pair make no allowance.
    unshared: Sources,
}

impl<'a> Judge<'a> {
    fn new(module: &'a Module, id: FunctionId, pair: Option<&Pair>) -> Self {
        let (function, origins) = (&module.functions[id], Origins::of(module, id));
        let (mut touched, mut writes) = (0, false);
        for operation in function.instructions().map(|id| &module.instructions[id].operation) {
            use Operation::*;
            if let Load { .. } | Store { .. } | Call(_) | Unsupported { .. } = operation {
                let is_opaque = matches!(operation, Call(_)) && !module.callee_name(operation).starts_with("llvm.");
                let own = operation
                    .operands()
                    .into_iter()
                    .fold(if is_opaque { UNKNOWN } else { 0 }, |all, it| all | origins.get(it));
                touched |= own;
                writes |= own != 0 && !matches!(operation, Load { .. });
            }
        }
        let is_alone = |index: usize| pair.is_some_and(|it| [it.first, it.second].contains(&id) && it.is_alone[index]);
        let unshared = function.parameters.iter().enumerate().filter(|(index, it)| it.noalias && !is_alone(*index));
        let unshared = unshared.fold(0, |all, (index, _)| all | parameter(index));
        Self { module, function, origins, touched: if writes { touched } else { 0 }, unshared }
    }

    /// The attributes of the parameters that a pointer may come from.
    fn parameters(&self, pointer: Operand) -> impl Iterator<Item = &'a Attributes> {
        let (sources, all) = (self.origins.get(pointer), self.function.parameters.iter().enumerate());
        all.filter(move |it| sources & parameter(it.0) & !UNKNOWN != 0).map(|it| it.1)
    }

    fn instruction(&self, instruction: &'a Instruction) -> Kept<'a> {
        let operands = instruction.operation.operands();
        match instruction.operation {
            Operation::Load { pointer, .. } => self.access(pointer, READ, true)?,
            Operation::Store { value, pointer, .. } => self.access(pointer, WRITE, true).and(self.escape(value))?,
            Operation::Call(ref call) => return self.call(instruction, call),
            Operation::Return(value) => self.leave(value)?,
            Operation::Compare { .. } => {
                for attributes in operands.iter().flat_map(|&it| self.parameters(it)) {
                    doubt(&attributes.pledges, &|it| it.contains("capture") && !it.starts_with("captures(address"))?;
                }
            }
            ref operation if passes_on(operation) => {}
            _ => {
                if let (Some(_), Some(&pointer)) = (instruction.atomic, operands.first()) {
                    self.access(pointer, READ | WRITE, false)?;
                }
                operands.iter().skip(instruction.atomic.is_some().into()).try_for_each(|&it| self.escape(it))?;
            }
        }
        let is_volatile = matches!(
            instruction.operation,
            Operation::Load { volatile: true, .. } | Operation::Store { volatile: true, .. }
        );
        if is_volatile || instruction.atomic.is_some() {
            doubt(&self.function.pledges, &|it| {
                it == "nosync" || is_volatile && allowed_by(it) >> TO_HIDDEN != READ | WRITE
            })?;
        }
        // Most metadata says which accesses keep clear of which writes.
        doubt(&instruction.pledges, &|it| self.touched != 0 || matches!(it, "!fpmath" | "!nofpclass"))
    }

    /// Unless it `happens`, the instruction may touch no bytes.
    fn access(&self, pointer: Operand, how: u8, happens: bool) -> Kept<'a> {
        let sources = self.origins.get(pointer);
        let is_sure = happens
            && sources.is_power_of_two()
            && sources != UNKNOWN
            && self.parameters(pointer).all(|it| it.byval.is_none());
        let of_arguments = if sources & !(LOCAL | GLOBAL) != 0 { how } else { 0 };
        let needed = of_arguments | if sources & (GLOBAL | UNKNOWN) != 0 { how << TO_OTHER } else { 0 };
        for attributes in self.parameters(pointer) {
            // A read that is not observed is allowed, unless the pointer is not to be used at all.
            let found =
                doubt(&attributes.pledges, &|it| how & !allowed_by(it) != 0 || it == "dead_on_return" && how != READ);
            found.map_err(|(it, _)| (it, is_sure && matches!(it, "readnone" | "readonly")))?;
        }
        doubt(&self.function.pledges, &|it| needed & !allowed_by(it) != 0)
            .map_err(|(it, _)| (it, is_sure && how == WRITE))?;
        doubt_if(
            sources & self.unshared != 0 && !(self.touched & !LOCAL).is_power_of_two() && self.touched != 0,
            "noalias",
        )
    }

    /// The pointer goes where it cannot be followed.
    fn escape(&self, pointer: Operand) -> Kept<'a> {
        doubt_if(self.origins.get(pointer) & self.unshared != 0, "noalias")?;
        self.parameters(pointer).try_for_each(|attributes| doubt(&attributes.pledges, &|it| it != "returned"))
    }

    fn leave(&self, value: Option<Operand>) -> Kept<'a> {
        for (index, attributes) in self.function.parameters.iter().enumerate() {
            let is_returned = value.is_some_and(|it| self.origins.get(it) & parameter(index) != 0);
            doubt(&attributes.pledges, &|it| match it {
                "returned" => value != Some(Operand::Register(RegisterId::new(index))),
                "writable" => attributes.sret.is_none(),
                "nofree" | "dead_on_return" => false,
                _ if it.contains("capture") => is_returned && !it.contains("address, provenance"),
                _ => allowed_by(it) == allowed(&[]),
            })?;
        }
        let result = &self.function.result_attributes;
        doubt_if(result.noalias && value.is_some_and(|it| self.origins.get(it) & !UNKNOWN != 0), "noalias")?;
        doubt(&result.pledges, &|it| !it.ends_with("cc"))?;
        doubt(&self.function.pledges, &|it| {
            it.starts_with("alloc") || matches!(it, "speculatable" | "nocreateundeforpoison")
        })
    }

    /// A callee answers for its own pledges, so it is enough that it makes the same ones.
    fn call(&self, instruction: &'a Instruction, call: &'a Call) -> Kept<'a> {
        let callee = self.module.direct_callee(call.callee).map(|id| &self.module.functions[id]);
        let (name, theirs) = callee.map_or(("", &[][..]), |it| (&it.name, &it.pledges));
        let passes_local = call.arguments.iter().any(|it| self.origins.get(it.0) & LOCAL != 0 && it.1.byval.is_none());
        doubt_if(passes_local && has(&instruction.pledges, "tail"), "tail")?;
        if let Some(intrinsic) = name.strip_prefix("llvm.") {
            let only_looks = ["lifetime", "assume", "objectsize", "is.constant", "prefetch"]
                .iter()
                .any(|it| intrinsic.starts_with(it));
            for (index, (value, given)) in
                call.arguments.iter().enumerate().filter(|it| self.origins.get(it.1.0) != 0 && !only_looks)
            {
                let how = if intrinsic.starts_with("mem") { [WRITE, READ][index.min(1)] } else { READ | WRITE };
                self.access(*value, how, false)?;
                doubt(&given.pledges, &|it| how & !allowed_by(it) != 0)?;
                doubt(&instruction.pledges, &|it| how & !allowed_by(it) != 0 || it.starts_with('!'))?;
                if how == READ | WRITE {
                    self.escape(*value)?;
                }
            }
            return doubt(&instruction.pledges, &|it| it.starts_with('"') || it == "!fpmath");
        }
        let is_recursive = callee.is_some_and(|it| std::ptr::eq(it, self.function));
        let lacks = |it: &str| {
            let is_passed_on = matches!(it, "nofree" | "nosync" | "norecurse") && allowed(theirs) != 0;
            is_passed_on && !has(theirs, it)
                || it == "norecurse" && is_recursive
                || allowed(theirs) & !allowed_by(it) & !(READ | WRITE) != 0
        };
        doubt(&self.function.pledges, &lacks)?;
        doubt(&instruction.pledges, &|it| lacks(it) || allowed(theirs) & !allowed_by(it) != 0 || it.starts_with('!'))?;
        let conventions = [&call.result_attributes, callee.map_or(&call.result_attributes, |it| &it.result_attributes)];
        for [ours, theirs] in [conventions, [conventions[1], conventions[0]]] {
            doubt(&ours.pledges, &|it| !has(&theirs.pledges, it))?;
        }
        for (index, (value, given)) in call.arguments.iter().enumerate() {
            let taken = callee.and_then(|it| it.parameters.get(index));
            let own = taken.map_or(&[][..], |it| &it.pledges);
            doubt(&given.pledges, &|it| !has(own, it))?;
            doubt_if(given.noalias && !taken.is_some_and(|it| it.noalias), "noalias")?;
            self.access(*value, allowed(theirs) & allowed(own) & (READ | WRITE), false)?;
            if !has(own, "nocapture") && !has(own, "captures(none)") || allowed(theirs) != 0 && !has(theirs, "nofree") {
                self.escape(*value)?;
            }
        }
        Ok(())
    }
}
