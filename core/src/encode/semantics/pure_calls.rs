//! Calls of a function that has no body and touches no memory: the same arguments give the same result.

use super::coincidences::same_place;
use super::promises::keep_promises;
use crate::encode::inputs::Meaning;
use crate::encode::path::{Execution, Flow};
use crate::encode::value::{Scalar, Value, leaf_types};
use crate::ilr::{Op, Sort, TermId};
use crate::ir::{FunctionId, Type};
use crate::memory::ObjectId;

#[derive(Default)]
pub(super) struct PureCalls(Vec<PureCall>);

struct PureCall {
    callee: FunctionId,
    guard: TermId,
    arguments: Vec<Scalar>,
    result: Vec<TermId>,
}

impl PureCalls {
    pub fn call(&mut self, run: &mut Execution, callee: FunctionId, arguments: &[Value]) -> Flow<Value> {
        let (module, arguments) = (run.task.module, Vec::from_iter(arguments.iter().flat_map(|it| it.iter().copied())));
        let (function, types) = (&module.functions[callee], leaf_types(&module.types, run.here.instruction().ty));
        let variable = |(leaf, &ty)| {
            let variable =
                run.variable(Meaning::Value(run.here.result_key(leaf)), Sort::bits(run.task.width(ty)), &function.name);
            run.disown(variable);
            variable
        };
        let variables: Vec<TermId> = types.iter().enumerate().map(variable).collect();
        let typed = |run: &mut Execution, bits: &[TermId]| -> Value {
            let leaf = |(&bits, &ty)| {
                if module.types[ty] == Type::Pointer { run.build.pointer(ObjectId::INPUT, bits) } else { bits }
            };
            bits.iter().zip(&types).map(leaf).map(Scalar::from).collect()
        };
        let fresh = typed(run, &variables);
        keep_promises(run, &fresh, Some(&function.result_attributes))?;

        let (mut result, mut is_known, mut follows_poison) = (variables.clone(), TermId::FALSE, TermId::FALSE);
        for earlier in self.0.iter().rev().filter(|it| it.callee == callee) {
            let mut is_same = earlier.guard;
            for (before, now) in earlier.arguments.iter().zip(&arguments) {
                let is_equal = match run.build.width(now.term) {
                    0 => same_place(run, before.term, now.term),
                    _ => run.build.op(Op::Eq, &[before.term, now.term]),
                };
                // A value may stand for poison, and poison for nothing else.
                let stands_for = run.build.select(now.poison, before.poison, TermId::TRUE);
                let (matches, was_poison) =
                    (run.build.and(is_equal, stands_for), run.build.and(earlier.guard, before.poison));
                (is_same, follows_poison) = (run.build.and(is_same, matches), run.build.or(follows_poison, was_poison));
            }
            is_known = run.build.or(is_known, is_same);
            result
                .iter_mut()
                .zip(&earlier.result)
                .for_each(|(now, &before)| *now = run.build.select(is_same, before, *now));
        }
        let is_open = run.build.select(is_known, TermId::FALSE, follows_poison);
        run.unsupported_if(is_open, &format!("a call of `{}` after one that was passed poison", function.name))?;
        run.pairing()
            .copies
            .extend(variables.into_iter().zip(result.clone()).filter(|(variable, value)| variable != value));
        let value = typed(run, &result);
        self.0.push(PureCall { callee, guard: run.guard(), arguments, result });
        Ok(value)
    }
}
