//! Gives a function and its callees copies that the optimiser leaves alone, so that its work can be checked.

use crate::ir::{Builder, FunctionId, GlobalId, Import, Module, Operation};
use crate::library::{ERROR_FUNCTIONS, UNOPTIMISED};
use std::collections::btree_map::{BTreeMap, Entry};

/// The copies call one another. Any other use of a function's address stays as it is.
pub(super) fn add_copies(module: &Module, compared: &str) -> Result<Module, String> {
    let own = || (0..).map(FunctionId).zip(&module.functions).filter(|(_, function)| function.has_body());
    let Some((compared, _)) = own().find(|(_, function)| function.name == compared) else {
        let names = own().map(|(_, function)| format!("`{}`", function.name)).collect::<Vec<_>>();
        let others = if names.is_empty() { "none".into() } else { names.join(", ") };
        return Err(format!("there is no function `{compared}` with a body to compare; the file has {others}"));
    };
    // A call to an error function fails by its name.
    let is_copied =
        |id: FunctionId| module.functions[id].has_body() && !ERROR_FUNCTIONS.contains(&&*module.functions[id].name);
    let mut builder = Builder::new(module);
    let (mut copies, mut pending) = (BTreeMap::new(), vec![compared]);
    while let Some(id) = pending.pop() {
        let (function, Entry::Vacant(copy)) = (&module.functions[id], copies.entry(id)) else { continue };
        copy.insert(builder.declare_copy(id, format!("{}{UNOPTIMISED}", function.name)));
        for instruction in function.instructions().map(|id| &module.instructions[id]) {
            match &instruction.operation {
                Operation::Call(call) => pending.extend(module.direct_callee(call.callee).filter(|&it| is_copied(it))),
                Operation::IndirectBranch { .. } => {
                    return Err(format!(
                        "`{}` has a computed `goto`, so the optimiser cannot be checked",
                        function.name
                    ));
                }
                _ => {}
            }
        }
    }
    for (&original, &copy) in &copies {
        builder.copy_body(original, copy, &|callee| copies.get(&callee).copied());
    }
    // Both start with any values in the variables, not just those that this file stores.
    let variables = (0..).map(GlobalId).zip(&module.globals).filter(|(_, global)| !global.constant);
    variables.map(|(id, _)| Import::Global(id)).chain([Import::Function(compared)]).for_each(|it| builder.export(it));
    Ok(builder.finish().0)
}
