//! Functions and variables that the program names but does not define.

use super::{Builtin, Linked, effects, harness, target};
use crate::ir::{
    Attributes, CastOp, Function, FunctionId, GlobalId, Instruction, InstructionId, Module, Operand, Operation, Type,
};
use crate::options::Options;

/// The bodies of stubs, and the initial values of variables that are to be inputs.
pub(super) fn drop_what_is_replaced(module: &mut Module, options: &Options) {
    let mut replaced = Vec::new();
    for (id, function) in (0..).map(FunctionId).zip(&mut module.functions).filter(|(_, it)| it.has_body()) {
        let names = [
            Some(harness::unmangled(&function.name)),
            function.subprogram.map(|it| &*module.debug.subprograms[it].name),
        ];
        let is_its = |stub: &&String| *stub != "all" && (**stub == function.name || names.contains(&Some(stub)));
        if let Some(stub) = options.stub.iter().find(is_its) {
            function.name = stub.clone();
            replaced.push(id);
        }
    }
    if !replaced.is_empty() {
        module.drop_bodies(&|id| replaced.contains(&id));
    }
    let (is_from_c, named) = (target::is_from_c(module), &module.debug.globals);
    for (id, global) in (0..).map(GlobalId).zip(&mut module.globals).filter(|_| options.globals_are_inputs) {
        let is_variable = if is_from_c { named.iter().any(|it| it.0 == id) } else { !global.name.starts_with("llvm.") };
        global.initialiser = global.initialiser.filter(|_| global.constant || !is_variable);
    }
}

/// `all` leaves out a function that never returns: that is how a panic is declared.
pub(super) fn is_stub(function: &Function, builtin: Option<&Builtin>, stubs: &[String]) -> bool {
    let is_chosen = |name: &String| *name == function.name || name == "all" && !function.noreturn;
    builtin == Some(&Builtin::Input { assumed: true }) && stubs.iter().any(is_chosen)
}

impl Linked {
    /// Whether nothing says what calling the function does.
    pub fn is_missing(&self, function: FunctionId) -> bool {
        self.builtin(function) == Some(&Builtin::Input { assumed: true })
            && !self.stubbed.contains(&function)
            && !self.is_pure(function)
    }

    /// Whether it has no body, and its result depends on its arguments alone. In a pair it must also be known to return,
    /// since otherwise calling it is an effect.
    fn is_pure(&self, id: FunctionId) -> bool {
        let function = &self.module.functions[id];
        let is_plain = |it: &Attributes| it.byval.or(it.sret).is_none() && !it.pledges.contains(&"returned".into());
        self.builtin(id) == Some(&Builtin::Input { assumed: true })
            && effects::allowed(&function.pledges) == 0
            && !(function.noreturn || function.variadic)
            && (self.pair.is_none() || function.pledges.contains(&"willreturn".into()))
            && function.parameters.iter().all(is_plain)
    }

    /// Whether the instruction calls such a function with the types that it has.
    pub fn is_pure_call(&self, callee: FunctionId, instruction: &Instruction) -> bool {
        let function = &self.module.functions[callee];
        let given = || {
            instruction.operation.operands().into_iter().skip(1).map(|it| self.module.type_of(instruction.function, it))
        };
        self.is_pure(callee)
            && instruction.ty == function.result
            && given().eq(function.registers.iter().map(|it| it.ty))
    }

    /// Whether a call is written as inputs are: it passes no pointer, and its result is used as what it is.
    pub fn reads_an_input(&self, id: InstructionId) -> bool {
        let module = &self.module;
        let Operation::Call(call) = &module.instructions[id].operation else { return false };
        let instruction = &module.instructions[id];
        let function = &module.functions[instruction.function];
        let users = |value: Operand| {
            let all = function.instructions().map(|id| &module.instructions[id]);
            all.filter(move |user| user.operation.operands().contains(&value))
        };
        // What it returns may be tied to an argument, or to what an earlier call returned.
        let is_tied = |callee: &Function| {
            let writes = effects::allowed(&callee.pledges)
                & effects::allowed(&instruction.pledges)
                & effects::allowed_by("writeonly");
            writes == 0 || callee.parameters.iter().any(|it| it.pledges.contains(&"returned".into()))
        };
        if module.direct_callee(call.callee).is_some_and(|callee| is_tied(&module.functions[callee])) {
            return false;
        }
        let takes_pointer = call.arguments.iter().any(|(value, attributes)| {
            let ty = attributes.byval.unwrap_or(module.type_of(instruction.function, *value));
            attributes.sret.is_none() && module.types.holds_pointer(ty)
        });
        if call.arguments.iter().any(|(_, attributes)| attributes.sret.is_some()) {
            return !takes_pointer;
        }
        let Some(result) = instruction.result.map(Operand::Register) else { return false };
        // An undeclared function returns `int`, whatever the program takes it for.
        let widened = users(result).filter(|it| matches!(it.operation, Operation::Cast { .. }));
        let mut casts = users(result).chain(widened.filter_map(|it| it.result).map(Operand::Register).flat_map(users));
        let becomes_pointer = casts.any(|it| matches!(it.operation, Operation::Cast { op: CastOp::IntToPtr, .. }));
        !takes_pointer && !becomes_pointer && users(result).next().is_some()
    }

    /// Why an access to an external variable cannot be checked.
    pub fn external_obstacle(&self, id: GlobalId) -> Option<String> {
        let (types, global) = (&self.module.types, &self.module.globals[id]);
        let last_member = |&ty: &_| match &types[ty] {
            Type::Struct { fields, .. } => fields.last().copied(),
            _ => None,
        };
        let end = std::iter::successors(Some(global.ty), last_member).last()?;
        let name = &global.name;
        match () {
            () if harness::belongs_to_a_checker(name) => {
                Some(format!("the verifier's variable `{name}`, which has no model"))
            }
            () if types.allocation_size(end) == 0 => Some(format!(
                "the external variable `{name}`, whose size is not declared; give its length, or define it"
            )),
            () => None,
        }
    }
}
