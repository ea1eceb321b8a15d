//! The calls that contracts make, and the check that a write keeps to an `assigns` clause.

use crate::encode::path::{Execution, Flow, Permit};
use crate::encode::value::Value;
use crate::ilr::{Op, TermId};
use crate::inputs::Site;
use crate::library::Annotation;
use crate::memory::ObjectId;
use crate::options::CheckKind;

pub(super) fn annotation(run: &mut Execution, call: Annotation, arguments: &[Value]) -> Option<Value> {
    let term = |index: usize| arguments[index][0].term;
    match call {
        Annotation::IsEntry => {
            let caller = run.here.call.map(|call| run.task.module.instructions[call].function);
            return Some(run.build.number(1, (caller == Some(run.task.program.start)).into()).into());
        }
        Annotation::BeginAssigns => {
            let limited = if run.build.known(term(0)) == Some(0) { 0 } else { run.build.objects().count() };
            run.path.permits.push(Permit { first_new: ObjectId::nth(limited), ranges: Vec::new() });
        }
        Annotation::Assigns => run.path.permits.last_mut()?.ranges.push((term(0), term(1))),
        Annotation::EndAssigns => _ = run.path.permits.pop(),
    }
    None
}

/// The library's own variables are free, and those that need no memory were seen to when the clause was lowered.
pub(super) fn check_permits(run: &mut Execution, pointer: TermId, length: TermId, writes: TermId) -> Flow {
    let module = run.task.module;
    for Permit { first_new, ranges } in run.path.permits.clone() {
        let is_limited = run.build.points_to_any(pointer, |objects, id| {
            let is_library = |site| matches!(site, Site::Global(global) if module.globals[global].library);
            id < first_new && objects.get(id).is_some_and(|it| it.start.is_some() && !is_library(it.site))
        });
        let mut fails = run.build.and(writes, is_limited);
        for (start, size) in ranges {
            let build = &mut *run.build;
            let [offset, first] = [pointer, start].map(|it| build.offset_of(it));
            let (skipped, room) = (build.op(Op::Sub, &[offset, first]), build.op(Op::Sub, &[size, length]));
            let demands = [
                build.op(Op::SameObject, &[pointer, start]),
                build.op(Op::Ule, &[length, size]),
                build.op(Op::Ule, &[skipped, room]),
            ];
            let is_inside = demands.into_iter().fold(TermId::TRUE, |all, demand| build.and(all, demand));
            let is_outside = build.not(is_inside);
            fails = build.and(fails, is_outside);
        }
        run.check(CheckKind::Contract, fails)?;
    }
    Ok(())
}
