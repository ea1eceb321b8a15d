//! Sends each use of a function that has a contract through the function that checks it.

use super::{allow, line_of, subject_call};
use crate::ir::{Builder, FunctionId, Module, Operation};
use crate::library::CONTRACT;
use crate::options::{CheckKind, Checks};
use rustc_hash::FxHashMap;

pub(super) fn attach(builder: &mut Builder, module: &Module, checks: Checks) -> Result<(), String> {
    let mut attached = FxHashMap::default();
    for (contract, function) in (0..).map(FunctionId).zip(&module.functions) {
        let Some((call, subject)) = subject_call(module, function) else { continue };
        let (name, line) = (&module.functions[subject].name, line_of(module, call));
        // A header gives each file that includes it a copy.
        let earlier = attached.insert(subject, line.clone());
        if let Some(earlier) = earlier.as_ref().filter(|&earlier| *earlier != line) {
            return Err(format!("`{name}` has a contract at {earlier} and another at {line}; keep one"));
        }
        if earlier.is_some() || !checks.contains(CheckKind::Contract) {
            builder.rename(contract, format!("{}{CONTRACT}", function.name));
            continue;
        }
        builder.rename(contract, format!("{name}{CONTRACT}"));
        builder.rename_in_source(contract, format!("{}{CONTRACT}", crate::ir::without_file_suffix(name)));
        builder.substitute(subject, contract);
        builder.change_callee(call, subject);

        let Operation::Call(operation) = &module.instructions[call].operation else { unreachable!("it is a call") };
        builder.work_in(contract, "result".into());
        builder.insert_before(call);
        for (pointer, ty) in operation.arguments.iter().filter_map(|(value, given)| Some((*value, given.sret?))) {
            allow(builder, pointer, module.types.allocation_size(ty));
        }
    }
    Ok(())
}
