//! What comes of a fault: the run fails, the result is poison, or nothing happens because that check is off.

use super::here::Here;
use super::outcome::{Flow, fail};
use super::value::{Poison, Scalar};
use crate::options::{CheckKind, PoisonMode};
use std::rc::Rc;

/// Judges the current instruction, and changes nothing of the run.
#[derive(Clone, Copy)]
pub(super) struct Judge<'a> {
    pub here: Here<'a>,
}

impl Judge<'_> {
    pub fn is_on(self, kind: CheckKind) -> bool {
        self.here.code.options.checks.contains(kind) && self.is_in_focus(kind)
    }

    fn is_in_focus(self, kind: CheckKind) -> bool {
        self.here.code.focus.is_none_or(|(instruction, wanted)| {
            wanted == kind && self.here.user_instruction().is_none_or(|it| it == instruction)
        })
    }

    /// Fails at once if the check is on.
    pub fn check(self, kind: CheckKind, detail: impl FnOnce() -> String) -> Flow {
        if self.is_on(kind) { fail(kind, detail()) } else { Ok(()) }
    }

    /// If the check is on, fails or poisons the result, as the mode says.
    pub fn spoil(self, result: &mut Scalar, kind: CheckKind, detail: impl FnOnce() -> String) -> Flow {
        if self.here.code.program.poison == PoisonMode::Eager {
            return self.check(kind, detail);
        }
        if self.here.code.options.checks.contains(kind) && result.poison.is_none() {
            result.poison =
                Some(Rc::new(Poison { kind, made_by: Some(self.here.blamed_instruction()), detail: detail() }));
        }
        Ok(())
    }

    /// Like `spoil`, for `nsw` if `signed` and else `nuw`. In a pair, the flag itself is what is in question.
    pub fn spoil_by_wrapping(self, result: &mut Scalar, signed: bool, detail: &dyn Fn() -> String) -> Flow {
        let (kind, flag) = if signed { (CheckKind::SignedOverflow, "nsw") } else { (CheckKind::Poison, "nuw") };
        let program = self.here.code.program;
        let names_flag = program.pair.is_some() && program.poison == PoisonMode::Deferred;
        self.spoil(result, kind, || {
            if names_flag { format!("{}, but the instruction is `{flag}`", detail()) } else { detail() }
        })
    }

    /// Fails if a value is poison. `role` goes on from "the result", as in "decides a branch".
    pub fn require_defined(self, value: &[Scalar], role: &str) -> Flow {
        self.require_written(value, role)?;
        let Some(poison) = value.iter().find_map(|leaf| leaf.poison.as_ref()) else { return Ok(()) };
        if !self.is_in_focus(CheckKind::Poison) {
            return Ok(());
        }
        let carrier = if poison.made_by.is_some() { "the result" } else { "so is a value that" };
        fail(poison.kind, format!("{}, and {carrier} {role}", self.here.code.names.poison(poison)))
    }
}
