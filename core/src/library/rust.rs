//! What the functions of Rust's runtime mean, and what rustc says of its types.

use super::Builtin;
use super::meaning::Meaning;
use crate::ir::{Attributes, ConstantKind, FunctionId, InstructionId, Module, Operand, Operation, Predicate, Type};
use num_bigint::BigUint;

/// `None` unless the name is Rust's.
pub(super) fn meaning(name: &str, diverges: bool) -> Option<Meaning> {
    let is_mangled = name.starts_with("_R") && name[2..].starts_with(['N', 'I'])
        || name.starts_with("_ZN") && {
            name.len().checked_sub(20).and_then(|hash| name.get(hash..)).is_some_and(|hash| hash.starts_with("17h"))
        };
    // A demangled name of C++ ends in its parameters.
    let is_demangled = name.contains("::") && !name.trim_end_matches(" const").ends_with(')');
    if !is_mangled && !is_demangled && !name.starts_with("__rust_") && name != "rust_begin_unwind" {
        return None;
    }
    let shims = ["__rust_alloc", "__rust_alloc_zeroed", "__rust_realloc"];
    if let Some(shim) = shims.into_iter().find(|shim| name.ends_with(shim)) {
        return Some(Meaning::Model(shim.into()));
    }
    // Both manglings spell a path's parts as a length and a name.
    let has = |part: &str| match is_demangled {
        true => name.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| word == part),
        false => name == part || name.contains(&format!("{}{part}", part.len())),
    };
    // Nothing in `core` or `alloc` diverges but by panicking, and nothing in `core::panicking` returns.
    let panics = diverges && ["core", "alloc", "panicking", "rust_begin_unwind"].into_iter().any(has)
        || ["4core9panicking", "core::panicking::"]
            .iter()
            .any(|path| name.starts_with(path) || name.starts_with(&format!("_ZN{path}")));
    Some(Meaning::Builtin(match () {
        () if name.ends_with("__rust_dealloc") => Builtin::Free,
        () if name.contains("__rust_no_alloc_shim_is_unstable") => Builtin::Nothing,
        () if has("process") && has("abort") || has("handle_alloc_error") => Builtin::Abort,
        () if has("process") && has("exit") => Builtin::Finish,
        () if panics => return Some(Meaning::Panic),
        () => Builtin::Unsupported(format!("the Rust function `{name}`, whose body is in another crate")),
    }))
}

/// rustc states some limits of a type by `llvm.assume`, as that of a vector's length. Straight after a load, or at the
/// start of the entry function, that says what an attribute would, so inputs keep to it.
pub(super) fn promise_what_is_assumed(module: &mut Module, entry: FunctionId) {
    if !module.compiler.as_ref().is_some_and(|name| name.starts_with("rustc")) {
        return;
    }
    for index in 0..module.instructions.len() {
        let (function, block) = (module.instructions[index].function, module.instructions[index].block);
        let Some((Operand::Register(value), range)) = assumed(module, InstructionId::new(index)) else { continue };
        let promises: &mut Attributes = match module.functions[function].registers[value].definition {
            None if function == entry && block.0 == 0 => &mut module.functions[function].parameters[value.index()],
            Some(id) if module.instructions[id].block == block => match &mut module.instructions[id].operation {
                Operation::Load { promises, .. } => promises.get_or_insert_default(),
                _ => continue,
            },
            _ => continue,
        };
        match range {
            None => promises.nonnull = true,
            Some(range) if promises.ranges.is_empty() => promises.ranges = vec![range],
            Some(_) => {}
        }
    }
}

/// The value that an assumption is about, and its range. A pointer has none, and is not null.
fn assumed(module: &Module, id: InstructionId) -> Option<(Operand, Option<(BigUint, BigUint)>)> {
    let instruction = &module.instructions[id];
    let (Operation::Call(call), "llvm.assume") = (&instruction.operation, module.callee_name(&instruction.operation))
    else {
        return None;
    };
    let condition = match &call.arguments[..] {
        [_, (pointer, Attributes { nonnull: true, .. })] => return Some((*pointer, None)),
        [(Operand::Register(condition), _)] => {
            module.functions[instruction.function].registers[*condition].definition?
        }
        _ => return None,
    };
    let Operation::Compare { predicate, left, right: right @ Operand::Constant(bound), .. } =
        module.instructions[condition].operation
    else {
        return None;
    };
    let (number, bound) = (module.literal(right)?, &module.constants[bound]);
    let (start, end) = match (predicate, &module.types[bound.ty]) {
        (Predicate::Ne, Type::Pointer) if matches!(bound.kind, ConstantKind::Zero) => return Some((left, None)),
        (Predicate::Ne, Type::Int(2..)) if number == 0 => (1u64, 0),
        (Predicate::Ult, Type::Int(_)) => (0, number),
        (Predicate::Ule, &Type::Int(width @ ..=64)) if number.count_ones() < width => (0, number + 1),
        (Predicate::Sgt, &Type::Int(width @ ..=64)) if number.count_ones() == width => (0, number / 2 + 1),
        _ => return None,
    };
    Some((left, Some((start.into(), end.into()))))
}
