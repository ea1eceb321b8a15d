//! Turns `setjmp` and `longjmp` into ordinary control flow.
//!
//! Each call of `setjmp` gets a local for its result, and puts the address of that in the buffer. `longjmp` writes its
//! value there, which is an invalid access if that frame has gone, and makes the address the *target*. After each call
//! that may have set a target, a function goes back to the `setjmp` if it is its own, and otherwise returns at once.

use crate::ir::{BlockId, Builder, FunctionId, InstructionId, Module, Operand, Operation, Predicate, Type};
use crate::library::{address_taken, is_from_c};

const SETTERS: [&str; 4] = ["setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp"];
const JUMPERS: [&str; 4] = ["longjmp", "_longjmp", "siglongjmp", "__longjmp_chk"];
/// Their models would go on after a function of the program has jumped out of them.
const CALLING_BACK: [&str; 3] = ["qsort", "bsearch", "atexit"];

#[derive(Clone, Copy)]
enum Role {
    Sets {
        buffer: Operand,
    },
    Jumps {
        buffer: Operand,
        value: Operand,
    },
    /// `None` for a call through a pointer.
    Calls(Option<FunctionId>),
}

fn role(module: &Module, id: InstructionId) -> Option<Role> {
    let instruction = &module.instructions[id];
    let Operation::Call(call) = &instruction.operation else { return None };
    let callee = module.direct_callee(call.callee);
    let name = callee.map(|id| &module.functions[id]).filter(|it| !it.has_body()).map_or("", |it| &it.name);
    let argument = |position: usize, ty: Type| {
        let (operand, _) = *call.arguments.get(position)?;
        (module.types[module.type_of(instruction.function, operand)] == ty).then_some(operand)
    };
    Some(match (argument(0, Type::Pointer), argument(1, Type::Int(32))) {
        (Some(buffer), _) if SETTERS.contains(&name) && module.types[instruction.ty] == Type::Int(32) => {
            Role::Sets { buffer }
        }
        (Some(buffer), Some(value)) if JUMPERS.contains(&name) && instruction.result.is_none() => {
            Role::Jumps { buffer, value }
        }
        _ => Role::Calls(callee),
    })
}

/// `None` if the module has no such call, or if they must stay what cannot be checked.
pub(crate) fn lower(module: &Module) -> Option<Module> {
    let declares = |names: &[&str]| module.functions.iter().any(|it| !it.has_body() && names.contains(&&*it.name));
    let is_unoptimised = module.functions.iter().all(|it| it.optnone || !it.has_body());
    if !(declares(&SETTERS) || declares(&JUMPERS)) || !is_from_c(module) || !is_unoptimised {
        return None;
    }
    let all = (0..module.instructions.len()).map(InstructionId::new);
    let calls = Vec::from_iter(all.filter_map(|id| Some((id, role(module, id)?))));
    let mut may_jump = vec![false; module.functions.len()];
    let leaves = |role: Role, may_jump: &[bool]| match role {
        Role::Sets { .. } => false,
        Role::Jumps { .. } => true,
        Role::Calls(callee) => callee.is_none_or(|callee| may_jump[callee.index()]),
    };
    let caller = |id: InstructionId| module.instructions[id].function;
    while let Some(&(id, _)) =
        calls.iter().find(|&&(id, role)| !may_jump[caller(id).index()] && leaves(role, &may_jump))
    {
        may_jump[caller(id).index()] = true;
    }
    if declares(&CALLING_BACK) && address_taken(module).iter().any(|id| may_jump[id.index()]) {
        return None;
    }

    let mut builder = Builder::new(module);
    let null = builder.null();
    let target = builder.variable("longjmp.target", null, false);
    let target = builder.address_of(target);
    let relevant = calls.iter().filter(|(_, role)| matches!(role, Role::Sets { .. }) || leaves(*role, &may_jump));
    for calls in Vec::from_iter(relevant.copied()).chunk_by(|one, next| caller(one.0) == caller(next.0)) {
        let function = caller(calls[0].0);
        builder.work_in(function, "jump".into());
        builder.insert_before(InstructionId(module.functions[function].blocks[0].range.start));
        lower_calls(&mut builder, calls, target);
    }
    Some(builder.finish().0)
}

/// The builder stands at the start of their function.
fn lower_calls(builder: &mut Builder, calls: &[(InstructionId, Role)], target: Operand) {
    let (int, pointer, null) = (builder.intern(Type::Int(32)), builder.intern(Type::Pointer), builder.null());
    let [zero, one] = [0, 1].map(|number| builder.integer(32, number));
    let results =
        Vec::from_iter(calls.iter().map(|(_, role)| matches!(role, Role::Sets { .. }).then(|| builder.alloca(int))));
    let unwinding = builder.block("unwinding", "a `longjmp` is under way", None);
    let mut landings: Vec<(Operand, BlockId)> = Vec::new();
    for (&(id, role), result) in calls.iter().zip(results) {
        builder.insert_before(id);
        if let (Role::Sets { buffer }, Some(result)) = (role, result) {
            builder.store(result, buffer);
            builder.store(zero, result);
            let landing = builder.label(&format!("landing{}", id.0), "`setjmp` returns");
            builder.jump(landing);
            builder.begin(landing);
            builder.replace(id, Operation::Load { pointer: result, volatile: false, promises: None });
            landings.push((result, landing));
            continue;
        }
        if let Role::Jumps { buffer, value } = role {
            let (result, is_zero) = (builder.load(pointer, buffer), builder.compare(Predicate::Eq, value, zero));
            let value = builder.select(is_zero, one, value);
            builder.store(value, result);
            builder.store(result, target);
            builder.replace(id, Operation::Nothing);
        }
        builder.insert_before(InstructionId(id.0 + 1));
        let (pending, onward) = (builder.load(pointer, target), builder.label(&format!("onward{}", id.0), "no jump"));
        let is_jumping = builder.compare(Predicate::Ne, pending, null);
        builder.branch(is_jumping, unwinding, onward);
        builder.begin(onward);
    }

    builder.append_to(unwinding);
    let pending = builder.load(pointer, target);
    for (number, (result, landing)) in landings.into_iter().enumerate() {
        let [own, other] = ["own", "other"].map(|name| builder.label(&format!("{name}{number}"), "whose jump it is"));
        let is_own = builder.compare(Predicate::Eq, pending, result);
        builder.branch(is_own, own, other);
        builder.begin(own);
        builder.store(null, target);
        builder.jump(landing);
        builder.begin(other);
    }
    builder.leave();
}
