//! Whether an access is valid: within a live object, and within the arrays that it subscripts.

use super::addresses::address_bits;
use super::assigns::check_permits;
use super::operands::Operands;
use crate::encode::company::TouchKind;
use crate::encode::path::{Execution, Flow};
use crate::ilr::{Op, TermId};
use crate::ir::TypeId;
use crate::memory::ObjectId;
use crate::options::CheckKind;

#[derive(Default)]
pub(super) struct Validator {
    /// The largest object of constant size that has been accessed.
    pub largest_touched: u64,
}

impl Validator {
    /// Checks an access, and gives the condition under which it takes effect.
    pub fn validate(&mut self, run: &mut Execution, pointer: TermId, length: TermId, write: bool) -> Flow<TermId> {
        let is_empty = match run.build.known(length) {
            Some(0) => return Ok(TermId::TRUE),
            Some(_) => TermId::FALSE,
            None => run.build.against(Op::Eq, length, 0),
        };
        run.touch(if write { TouchKind::Writes } else { TouchKind::Reads }, pointer, Some(length));
        let mut is_constant = TermId::FALSE;
        for id in run.build.targets(pointer).objects() {
            let sealed = run.build.objects().get(id).map(|object| object.sealed);
            if let Some(sealed) = sealed.filter(|&sealed| write && sealed != TermId::FALSE) {
                let is_it = run.build.points_to(pointer, id);
                is_constant = run.build.select(is_it, sealed, is_constant);
            }
            let object = run.build.rewriter.theory.objects.get(id);
            if let Some(object) = object.filter(|object| run.build.rewriter.terms.known(object.size).is_some()) {
                self.largest_touched = self.largest_touched.max(object.largest);
            }
            let construct = match object {
                None if id == ObjectId::INPUT => {
                    Some("an access through a pointer that is an input; write a harness".into())
                }
                _ => object.and_then(|object| object.unsupported.clone()),
            };
            if let Some(construct) = construct {
                let (points_there, touches) = (run.build.points_to(pointer, id), run.build.not(is_empty));
                let reached = run.build.and(points_there, touches);
                run.unsupported_if(reached, &construct)?;
            }
            avoid_unsupported_parts(run, id, pointer, length, is_empty)?;
        }
        let valid = run.build.with_parameter(Op::ValidAccess, write.into(), &[run.path.heap, pointer, length]);
        let valid = run.build.select(is_constant, TermId::FALSE, valid);
        let harmless = run.build.or(is_empty, valid);
        let takes_effect = check_access(run, harmless)?;
        if write && !run.path.permits.is_empty() {
            let touches = run.build.not(is_empty);
            let writes = run.build.and(touches, valid);
            check_permits(run, pointer, length, writes)?;
        }
        Ok(takes_effect)
    }
}

fn avoid_unsupported_parts(
    run: &mut Execution,
    id: ObjectId,
    pointer: TermId,
    length: TermId,
    is_empty: TermId,
) -> Flow {
    let parts = run.build.objects().get(id).map(|object| object.unsupported_parts.clone());
    for (bytes, construct) in parts.into_iter().flatten() {
        let (start, part) = (run.build.offset_of(pointer), run.build.offset(bytes.start));
        let (into_part, into_access) = (run.build.op(Op::Sub, &[start, part]), run.build.op(Op::Sub, &[part, start]));
        let starts_in_part = run.build.against(Op::Ult, into_part, bytes.end - bytes.start);
        let covers_start = run.build.op(Op::Ult, &[into_access, length]);
        let overlaps = run.build.or(starts_in_part, covers_start);
        let (points_there, touches) = (run.build.points_to(pointer, id), run.build.not(is_empty));
        let touches = run.build.and(touches, overlaps);
        let reached = run.build.and(points_there, touches);
        run.unsupported_if(reached, &construct)?;
    }
    Ok(())
}

pub(super) fn check_subscripts(run: &mut Execution, operands: &mut Operands) -> Flow<TermId> {
    let mut within = TermId::TRUE;
    for subscript in run.here.analysis().subscripts.get(&run.here.at).into_iter().flatten() {
        let index = operands.scalar(run, subscript.index, 0)?.term;
        let width = run.build.width(index);
        let is_short = width > 64 || subscript.length >> (width - 1) == 0;
        let index = if is_short { index } else { run.build.resize(index, 64, true) };
        let in_range = run.build.against(Op::Ult, index, subscript.length);
        within = run.build.and(within, in_range);
    }
    if within == TermId::TRUE { Ok(within) } else { check_access(run, within) }
}

/// A pair is held to the alignment that a load or store states even without the check of that name.
pub(super) fn check_alignment(run: &mut Execution, pointer: TermId, ty: TypeId) -> Flow {
    let kind = if run.task.is_on(CheckKind::Alignment) { CheckKind::Alignment } else { CheckKind::InvalidAccess };
    if kind != CheckKind::Alignment && run.task.program.pair.is_none() || run.here.function().library {
        return Ok(());
    }
    let mask = run.build.offset(run.here.instruction().alignment.unwrap_or(run.task.module.types.alignment(ty)) - 1);
    let is_object = run.build.points_to_any(pointer, |_, id| id.is_real());
    let excess = address_bits(run.build, pointer, mask);
    let is_askew = run.build.against(Op::Ne, excess, 0);
    let fails = run.build.and(is_object, is_askew);
    run.check(kind, fails)
}

fn check_access(run: &mut Execution, valid: TermId) -> Flow<TermId> {
    let invalid = run.build.not(valid);
    run.check(CheckKind::InvalidAccess, invalid)?;
    Ok(if run.task.is_fatal(CheckKind::InvalidAccess) || run.decide(valid) == Some(true) {
        TermId::TRUE
    } else {
        valid
    })
}
