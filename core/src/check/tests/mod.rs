//! The encoder against the interpreter, which share no arithmetic or memory code, and the driver's options.

mod explanations;
mod instructions;
mod memory;
mod weakening;

use super::{Report, Verdict, check};
use crate::analysis::Program;
use crate::inputs::Inputs;
use crate::options::{CheckKind, Options};
use crate::replay::{Outcome, replay};

const HARNESS: &str = "
declare void @__VERIFIER_assume(i32)
declare void @reach_error()
define void @suppose(i1 %holds) {
  %wide = zext i1 %holds to i32
  call void @__VERIFIER_assume(i32 %wide)
  ret void
}
define void @demand(i1 %holds) {
  br i1 %holds, label %good, label %bad
bad:
  call void @reach_error()
  unreachable
good:
  ret void
}";

fn report(ir: &str, options: &Options) -> Report {
    check(&format!("{ir}{HARNESS}"), options, &()).unwrap_or_else(|error| panic!("{error}\n{ir}"))
}

#[track_caller]
fn expect(verdict: Verdict, ir: &str, options: &Options) -> Report {
    let report = report(ir, options);
    assert_eq!(report.verdict, verdict, "{}\n{options:?}\n{ir}", report.summary);
    report
}

/// Interprets a program that has no inputs and ends by dividing its result by zero, which makes the interpreter spell
/// the result out. The error is the check that failed before that.
fn interpret(ir: &str, options: &Options) -> Result<String, CheckKind> {
    let module = crate::ir::parse(&format!("{ir}{HARNESS}"), &()).unwrap_or_else(|error| panic!("{error}\n{ir}"));
    let program = Program::link(module, options).expect("it has a main");
    let Outcome::Failed(failure) = replay(&program, &mut Inputs::default(), options, &()).outcome else {
        panic!("the run did not fail:\n{ir}")
    };
    let last_division = program.module.instructions[failure.instruction].result.is_some_and(|register| {
        program.module.functions[program.entry].registers.get(register.index()).is_some_and(|it| it.name == "spelled")
    });
    match failure.detail.strip_suffix(" is divided by 0") {
        Some(result) if last_division => Ok(result.into()),
        _ => Err(failure.kind),
    }
}
