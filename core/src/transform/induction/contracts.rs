//! Replaces a call by what its contract promises. Only start-up code gets to the body, and so checks the contract.

use super::reach::Reach;
use crate::analysis::Program;
use crate::ir::{BinaryOp, RegisterId};
use crate::ir::{Builder, Call, ConstantKind, FunctionId, GlobalId, InstructionId, Module, Operand, Operation, Type};
use crate::library::{Builtin, CONTRACT, ProofCall};
use crate::options::{CheckKind, Checks, PoisonMode};
use crate::transform::annotations::{ASSIGNS, BEGIN_ASSIGNS, arguments, calls_of, subject_call};

const IS_FRESH: &str = "__unspool_is_fresh";
/// They could tell a block that `is_fresh` makes from the part of an object that a caller gives.
const QUERIES: [&str; 5] = [
    "__unspool_r_ok",
    "__unspool_w_ok",
    "__CPROVER_OBJECT_SIZE",
    "__CPROVER_POINTER_OFFSET",
    "__CPROVER_DYNAMIC_OBJECT",
];

/// The functions that check contracts, and that a run may call.
pub(crate) fn contracts_reached(program: &Program) -> Vec<FunctionId> {
    let (module, reach) = (&program.module, Reach::of(&program.module, program.start));
    let is_contract = |&id: &FunctionId| {
        module.functions[id].name.ends_with(CONTRACT) && subject_call(module, &module.functions[id]).is_some()
    };
    reach.functions.into_iter().filter(is_contract).collect()
}

/// Why the contract does not say all that a call does. Completes "it ...".
pub(crate) fn obstacle(program: &Program, contract: FunctionId, checks: Checks) -> Option<&'static str> {
    let (module, function) = (&program.module, &program.module.functions[contract]);
    let (reach, (call, subject)) = (Reach::of(module, contract), subject_call(module, function)?);
    let uses = |builtin| reach.functions.iter().any(|&id| program.builtin(id) == Some(&builtin));
    let fresh = Vec::from_iter(calls_of(module, function, IS_FRESH));
    let is_queried = reach.functions.iter().any(|&id| QUERIES.contains(&&*module.functions[id].name));
    let gives_fresh = fresh.iter().any(|&id| is_after(program, call, id));
    let is_library_state = |&id: &GlobalId| module.globals[id].library && !module.globals[id].constant;
    Some(match () {
        () if module.functions[subject].name == "main" => "is `main`",
        () if gives_fresh || module.types.holds_pointer(function.result) => "gives a pointer",
        () if uses(Builtin::Free) => "frees memory",
        () if reach.globals.iter().any(is_library_state) => "uses the state of the C library",
        () if checks.contains(CheckKind::MemoryLeak) && (uses(Builtin::Allocate) || uses(Builtin::Finish)) => {
            "may leak"
        }
        () if checks.contains(CheckKind::Uninitialised) || program.poison == PoisonMode::Deferred => {
            "may leave bits unwritten"
        }
        () if !fresh.is_empty() && (is_queried || checks.contains(CheckKind::Alignment)) => {
            "may depend on where its arguments lie"
        }
        () => return None,
    })
}

fn is_after(program: &Program, earlier: InstructionId, later: InstructionId) -> bool {
    let place = |id: InstructionId| {
        let instruction = &program.module.instructions[id];
        (program.analysis(instruction.function).loops.position[instruction.block.index()], id)
    };
    place(earlier) < place(later)
}

/// Whether anything but a load of it names the global.
fn may_change(module: &Module, global: GlobalId) -> bool {
    let is_it = |operand| matches!(operand, Operand::Constant(id) if matches!(module.constants[id].kind, ConstantKind::Global(it) if it == global));
    let in_code = module.instructions.iter().filter(|it| !matches!(it.operation, Operation::Load { .. }));
    let in_constants = module.constants.iter().flat_map(|constant| match &constant.kind {
        ConstantKind::Aggregate(members) => members.iter().copied().map(Operand::Constant).collect(),
        ConstantKind::Expression(operation) => operation.operands(),
        _ => Default::default(),
    });
    let initialisers = module.globals.iter().filter_map(|it| it.initialiser).map(Operand::Constant);
    !module.globals[global].constant
        && in_code.flat_map(|it| it.operation.operands()).chain(in_constants).chain(initialisers).any(is_it)
}

/// With `forgets_globals`, start-up code finds the globals in any state.
pub(super) fn replace_call(builder: &mut Builder, program: &Program, contract: FunctionId, forgets_globals: bool) {
    let (module, function) = (&program.module, &program.module.functions[contract]);
    let (call, subject) = subject_call(module, function).expect("it is a contract");
    let Operation::Call(operation) = &module.instructions[call].operation else { unreachable!("it is a call") };
    let globals = Vec::from_iter(Reach::of(module, contract).globals.into_iter().filter(|&id| may_change(module, id)));
    let (truth, width) = (builder.intern(Type::Int(1)), module.types.pointer_width());

    builder.work_in(contract, "contract".into());
    builder.insert_before(InstructionId(function.blocks[0].range.start));
    let is_entry = builder.call_named("__unspool_is_entry", Some(truth), &[]).expect("it has a result");
    let by_role = |builder: &mut Builder, for_entry: i128, otherwise: Operand| {
        let for_entry = builder.integer(builder.width_of(otherwise), for_entry);
        builder.select(is_entry, for_entry, otherwise)
    };
    for &global in globals.iter().filter(|_| forgets_globals) {
        let (start, nothing) = (builder.address_of(global), builder.integer(width, 0));
        let length = by_role(builder, module.types.allocation_size(module.globals[global].ty).into(), nothing);
        builder.call_named("proof-havoc", None, &[start, length]);
    }
    // The body is checked on blocks of their own, so a caller must not give it a global that it names.
    for fresh in calls_of(module, function, IS_FRESH) {
        builder.insert_before(fresh);
        for &global in &globals {
            let (pointers, yes) = ([arguments(module, fresh)[0], builder.address_of(global)], builder.truth(true));
            let is_same = builder.call_named("__unspool_same", Some(truth), &pointers).expect("it has a result");
            let is_apart = builder.binary(BinaryOp::Xor, is_same, yes);
            builder.call_named(&format!("proof-{}", ProofCall::Claim), None, &[is_apart]);
        }
    }
    // With no `assigns`, nothing may be written.
    for begin in calls_of(module, function, BEGIN_ASSIGNS) {
        let Operation::Call(operation) = &module.instructions[begin].operation else { unreachable!("it is a call") };
        let arguments = vec![(builder.integer(32, 1), Default::default())];
        builder.replace(begin, Operation::Call(Box::new(Call { arguments, ..(**operation).clone() })));
    }

    builder.insert_before(call);
    for target in calls_of(module, function, ASSIGNS).map(|id| arguments(module, id)) {
        let length = by_role(builder, 0, target[1]);
        builder.call_named("proof-havoc", None, &[target[0], length]);
    }
    let suppose = |builder: &mut Builder, change| {
        let change = builder.integer(32, change);
        let change = by_role(builder, 0, change);
        builder.call_named(&format!("proof-{}", ProofCall::Suppose), None, &[change]);
    };
    suppose(builder, 1);
    let callee = write_stand_in(builder, module, subject);
    let arguments = operation.arguments.iter().cloned().chain([(is_entry, Default::default())]).collect();
    let callee = builder.function_address(callee);
    builder.replace(call, Operation::Call(Box::new(Call { callee, arguments, ..(**operation).clone() })));
    for exit in function.instructions().filter(|&id| matches!(module.instructions[id].operation, Operation::Return(_)))
    {
        builder.insert_before(exit);
        suppose(builder, -1);
    }
}

/// A function that takes one more argument, and either calls the subject or gives anything.
fn write_stand_in(builder: &mut Builder, module: &Module, subject: FunctionId) -> FunctionId {
    let function = &module.functions[subject];
    let mut parameters = Vec::from_iter(function.registers[..function.parameters.len()].iter().map(|it| it.ty));
    parameters.push(builder.intern(Type::Int(1)));
    let stand_in = builder.declare(&format!("{}.or-any", function.name), function.result, &parameters);
    builder.define(stand_in, "whether the body runs", &|builder| {
        let mut arguments =
            Vec::from_iter((0..parameters.len()).map(|index| Operand::Register(RegisterId::new(index))));
        let [body, promise] = [("body", "the contract is being checked"), ("any", "it is being used")]
            .map(|it| builder.label(it.0, it.1));
        let give = |builder: &mut Builder, result| match result {
            Some(result) => builder.give_back(result),
            None => builder.leave(),
        };
        builder.branch(arguments.pop().expect("one was added"), body, promise);
        builder.begin(body);
        let result = builder.call(subject, &arguments);
        give(builder, result);
        builder.begin(promise);
        let any = result
            .and_then(|_| builder.call_named(&format!("proof-any.{}", function.name), Some(function.result), &[]));
        give(builder, any);
    });
    stand_in
}
