//! Calls that give an arbitrary value: of input functions, of stubs and of functions that are missing.

use super::arbitrary::input_result;
use super::promises::keep_promises;
use crate::encode::obligations::CutReason;
use crate::encode::path::{Ended, Execution, Flow};
use crate::encode::value::Value;
use crate::ilr::TermId;
use crate::ir::{Call, FunctionId, InstructionId};
use crate::library::Builtin;
use crate::memory::ObjectId;
use crate::options::CheckKind;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

#[derive(Default)]
pub(super) struct InputCalls {
    /// The functions with no body whose calls were taken to be harmless.
    assumed_functions: BTreeSet<FunctionId>,
    /// By call of a missing function, whether it is written as an input.
    reads_an_input: FxHashMap<InstructionId, bool>,
}

impl InputCalls {
    pub fn call(&mut self, run: &mut Execution, builtin: &Builtin, callee: FunctionId, call: &Call) -> Flow<Value> {
        let (function, entry) = (&run.task.module.functions[callee], run.task.program.entry);
        if *builtin == (Builtin::Input { assumed: true }) {
            if run.task.program.is_missing(callee) && run.task.is_on(CheckKind::NoBody) {
                run.check(CheckKind::NoBody, TermId::TRUE)?;
            } else if run.task.program.is_missing(callee) {
                // Nothing that follows can support `safe`, but a bug that follows an input is a bug.
                let id = run.here.blame();
                run.cut(CutReason::Missing(callee));
                if run.task.program.pair.is_some()
                    || !*self.reads_an_input.entry(id).or_insert_with(|| run.task.program.reads_an_input(id))
                {
                    return Err(Ended);
                }
            }
            self.assumed_functions.insert(callee);
        }
        let (value, parameter) = match *builtin {
            Builtin::Argument(index) => {
                let entry = &run.task.module.functions[entry];
                let name = &entry.registers[index as usize].name;
                let is_from_source = entry.subprogram.is_some() && !name.starts_with(|it: char| it.is_ascii_digit());
                let name = if is_from_source { name.clone() } else { format!("%{name}") };
                let value = input_result(run, ObjectId::INPUT, &name);
                if let Some(record) = &mut run.build.record {
                    record.parameters.extend(value.iter().map(|scalar| scalar.term));
                }
                if let Value::One(scalar) = &value
                    && is_from_source
                    && run.build.width(scalar.term) > 0
                {
                    run.build.name(scalar.term, || name);
                }
                // Each function of a pair answers for its own promises.
                (value, entry.parameters.get(index as usize).filter(|_| run.task.program.pair.is_none()))
            }
            _ if function.noreturn => return run.end_program(),
            _ => (input_result(run, ObjectId::INPUT, &function.name), None),
        };
        for promises in [Some(&call.result_attributes), Some(&function.result_attributes), parameter] {
            keep_promises(run, &value, promises)?;
        }
        Ok(value)
    }

    pub fn into_assumed_functions(self) -> BTreeSet<FunctionId> {
        self.assumed_functions
    }
}
