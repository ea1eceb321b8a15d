//! Which function a check starts from, and which run before and after it.

use super::pointees::plain_id;
use super::uses::direct_call;
use super::{CONTRACT, ERROR_FUNCTIONS, NoEntry, harness};
use crate::arrange::Arrange;
use crate::ir::{
    ConstantId, ConstantKind, FunctionId, Module, Operand, Operation, Place, RegisterId, Shape, SourceTypeId,
};
use rustc_hash::FxHashSet;

/// On wasm32, clang renames `main` after its parameters.
pub(super) const MAIN: [&str; 4] = ["main", "__main_argc_argv", "__main_void", "__original_main"];

pub(super) fn choose(
    module: &Module,
    wanted: Option<&str>,
    address_taken: &FxHashSet<FunctionId>,
) -> Result<FunctionId, NoEntry> {
    let name = |function: FunctionId| module.functions[function].name.as_str();
    let defined = defined(module);
    let refuse = |problem: String, choices: &[FunctionId]| NoEntry {
        message: match choices {
            [] => problem,
            _ => format!("{problem}; choose the entry from {}", list(choices.iter().map(|&choice| name(choice)))),
        },
        candidates: defined.iter().map(|&function| name(function).into()).collect(),
    };

    let main = MAIN.into_iter().find_map(|main| by_symbol(module, main));
    if let Some(wanted) = wanted {
        return named(module, wanted)
            .or(main.filter(|_| wanted == "main"))
            .ok_or_else(|| refuse(format!("there is no function `{wanted}` with a body"), &defined));
    }
    if let Some(main) = main {
        return Ok(main);
    }
    if defined.is_empty() {
        return Err(refuse("there is no function with a body to check".into(), &[]));
    }

    let subject = |id| name(id).strip_suffix(CONTRACT).and_then(|name| module.function_named(name)).unwrap_or(id);
    let called: FxHashSet<FunctionId> = (module.instructions.iter())
        .filter_map(|instruction| {
            Some(subject(direct_call(module, instruction)?.0)).filter(|&id| id != subject(instruction.function))
        })
        .collect();
    let uncalled: Vec<FunctionId> = (defined.iter().copied())
        .filter(|function| !called.contains(function) && !name(*function).ends_with("rust_begin_unwind"))
        .collect();
    let unnamed: Vec<FunctionId> = uncalled.iter().copied().filter(|id| !address_taken.contains(id)).collect();
    only(&uncalled)
        .or(only(&unnamed))
        .ok_or_else(|| refuse("there is no `main`".into(), if uncalled.is_empty() { &defined } else { &uncalled }))
}

/// The functions that a check can start from.
pub(super) fn defined(module: &Module) -> Vec<FunctionId> {
    let all = (0..).map(FunctionId).zip(&module.functions);
    all.filter(|(_, it)| it.has_body() && !ERROR_FUNCTIONS.contains(&harness::unmangled(&it.name)))
        .filter(|(_, it)| !it.name.ends_with(CONTRACT))
        .map(|(id, _)| id)
        .collect()
}

pub(super) fn by_symbol(module: &Module, wanted: &str) -> Option<FunctionId> {
    let alias = || module.aliases.iter().find(|alias| alias.0 == wanted).map(|alias| alias.1);
    module
        .function_named(wanted)
        .or_else(alias)
        .filter(|&id| module.functions[id].has_body() && !ERROR_FUNCTIONS.contains(&wanted))
}

/// Rust and C++ mangle their names, so a function also goes by what the source calls it.
pub(super) fn named(module: &Module, wanted: &str) -> Option<FunctionId> {
    let has_name = |&id: &FunctionId| {
        let function = &module.functions[id];
        function.subprogram.is_some_and(|id| module.debug.subprograms[id].name == wanted)
            || harness::unmangled(&function.name) == wanted
    };
    by_symbol(module, wanted).or_else(|| only(&defined(module).into_iter().filter(has_name).collect::<Vec<_>>()))
}

fn only(functions: &[FunctionId]) -> Option<FunctionId> {
    functions.first().copied().filter(|_| functions.len() == 1)
}

pub(super) fn list<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 12;
    let hidden = names.len().saturating_sub(SHOWN);
    let shown = names.take(SHOWN).map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
    if hidden == 0 { shown } else { format!("{shown} and {hidden} more") }
}

/// The functions in `llvm.global_ctors` or `llvm.global_dtors`, by rising priority.
pub(super) fn by_priority(module: &Module, table: &str) -> Vec<FunctionId> {
    let members = |constant: ConstantId| match &module.constants[constant].kind {
        ConstantKind::Aggregate(members) => &members[..],
        _ => &[],
    };
    let tables = module.globals.iter().filter(|global| global.name == table).filter_map(|global| global.initialiser);
    let mut rows: Vec<(u64, FunctionId)> = (tables.flat_map(members))
        .filter_map(|&row| match *members(row) {
            [priority, function, ..] => module
                .integer_literal(Operand::Constant(priority))
                .zip(module.direct_callee(Operand::Constant(function))),
            _ => None,
        })
        .collect();
    rows.arrange_by_key(|&(priority, _)| priority);
    rows.into_iter().map(|(_, function)| function).collect()
}

/// From the debug info of a pointer parameter: the name of its type, as in `&mut u8`, and the size of what it points to.
pub(super) fn pointee(module: &Module, function: FunctionId, parameter: usize) -> Option<(&str, u64)> {
    let pointer = &module.debug.types[parameter_type(module, function, parameter)?];
    let Shape::Pointer(target) = pointer.shape else { return None };
    Some((&pointer.name, module.debug.types[plain_id(&module.debug, target?)].bits / 8))
}

/// Without its typedefs and qualifiers.
pub(super) fn parameter_type(module: &Module, function: FunctionId, parameter: usize) -> Option<SourceTypeId> {
    let (function, given) = (&module.functions[function], Operand::Register(RegisterId::new(parameter)));
    let spill = function.blocks[0].instructions().find_map(|id| match module.instructions[id].operation {
        Operation::Store { value, pointer, .. } if value == given => Some(pointer),
        _ => None,
    });
    let binding = function.bindings.iter().find(|binding| match binding.place {
        Place::Address(at) => Some(at) == spill,
        Place::Value(value) => value == given,
        Place::Unknown => false,
    })?;
    Some(plain_id(&module.debug, module.debug.variables[binding.variable].ty?))
}
