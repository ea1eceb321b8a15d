//! Work stored in format 1, brought to the present format with the verdict that it had.
//!
//! Which of the old defaults a program needs shows only once it is compiled and checked. So it is given them all and
//! marked as carried over, and [`settle`] finishes the job after its first check.

use super::{Link, Settings};
use crate::check::{Remedy, Report, Verdict};
use crate::ir::Module;
use crate::library::ERROR_FUNCTIONS;
use crate::options::{CheckKind, Checks, Options, PoisonMode};

/// Those of format 1.
const DEFAULT_CHECKS: [CheckKind; 10] = {
    use CheckKind::*;
    [
        Assertion,
        SignedOverflow,
        DivisionByZero,
        Shift,
        Poison,
        InvalidAccess,
        InvalidFree,
        Overlap,
        FloatConversion,
        Unreachable,
    ]
};

pub(super) fn from_format_1(mut link: Link) -> Link {
    let is_ir = link.file.ends_with(".ll");
    let carry_over = |compile: &mut Settings, options: &mut Settings| {
        *options = with_old_defaults(std::mem::take(options));
        // It was left over from C and did nothing. Now it would change the size of a pointer.
        if is_ir {
            compile.take::<String>("target");
        }
    };
    carry_over(&mut link.compile, &mut link.options);
    link.carried_over = true;
    if let Some(exercise) = &mut link.exercise {
        carry_over(&mut exercise.compile, &mut exercise.options);
        exercise.carried_over = true;
    }
    link
}

fn with_old_defaults(mut options: Settings) -> Settings {
    if options.take("malloc-may-fail") != Some(true) {
        options = options.with("malloc-succeeds", true);
    }
    if let Some(checks) = options.take("checks") {
        options = options.with("checks", with_new_checks(checks));
    }
    options.with("stub", ["all"])
}

/// A list with most of the defaults stood for "the usual, but for these". It gains each new check, unless it has left
/// out that check's nearest kin.
fn with_new_checks(checks: Checks) -> Checks {
    let usual = 2 * DEFAULT_CHECKS.iter().filter(|&&kind| checks.contains(kind)).count() > DEFAULT_CHECKS.len();
    checks
        .with(CheckKind::Abort, usual && checks.contains(CheckKind::Assertion))
        .with(CheckKind::StackOverflow, usual && checks.contains(CheckKind::InvalidAccess))
        .with(CheckKind::ArgumentType, usual)
        .with(CheckKind::Undefined, usual)
        .with(CheckKind::Mismatch, usual)
        .with(CheckKind::Invariant, usual)
        .with(CheckKind::Contract, usual)
        .with(CheckKind::Deadlock, usual)
        .with(CheckKind::ThreadMisuse, usual)
        .with(CheckKind::Deadlock, usual)
        .with(CheckKind::ThreadMisuse, usual)
}

/// Drops from carried-over options what the checked program has no need of. Where the report leaves open what format 1
/// took for granted, takes it for granted again, and says `true`: the program must then be checked again.
pub(crate) fn settle(options: &mut Options, report: &Report, module: &Module) -> bool {
    options.malloc_succeeds &= report.allocates;
    if report.stubbed.is_empty() {
        options.stub.retain(|name| name != "all");
    }
    let as_it_was = [
        options.poison.is_none().then(|| Remedy::Poison { mode: guessed_poison(module) }),
        options.addresses.is_none().then_some(Remedy::FixedAddresses),
    ];
    let is_needed = |remedy: &Remedy| report.verdict == Verdict::Unknown && report.remedies.contains(remedy);
    as_it_was.into_iter().flatten().find(is_needed).map(|remedy| remedy.apply(options)).is_some()
}

fn guessed_poison(module: &Module) -> PoisonMode {
    let unoptimised = module.functions.iter().any(|it| it.optnone && !ERROR_FUNCTIONS.contains(&&*it.name));
    if module.compiler.is_some() && !unoptimised { PoisonMode::Deferred } else { PoisonMode::Eager }
}
