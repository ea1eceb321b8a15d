//! A counterexample as a C file that, compiled with the program, makes it fail natively.

mod doubts;
mod heading;
mod stubs;
mod surroundings;

use super::Outcome;
use super::machine::Machine;
use super::reads::Read;
use crate::host::Host;
use crate::inputs::{InputKey, Inputs, Site};
use crate::ir::{GlobalId, InstructionId};
use crate::library::Program;
use crate::options::Options;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// The test includes no header, so that it cannot clash with a function that it defines.
const PRELUDE: &str = r#"int dprintf(int, const char *, ...);
_Noreturn void abort(void);
_Noreturn void exit(int);

_Noreturn void unspool_stop(const char *why, int failed) {
    dprintf(2, "%s\n", why);
    if (failed) abort();
    exit(0);
}
"#;

/// The value of the models' input for a zero byte in a word or a line.
const ZERO_BYTE: u32 = 0xf00;

pub(crate) fn native_test(program: &Program, inputs: &Inputs, options: &Options, host: &dyn Host) -> String {
    let mut inputs = easiest_to_show(program, inputs.clone(), options, host);
    let mut machine = Machine::new(program, &mut inputs, options);
    let mut seen = Seen::default();
    let outcome = seen.watch(&mut machine, host);
    let mut writer = Writer { machine: &machine, outcome, seen, supplied: FxHashSet::default(), wrapped: Vec::new() };
    let parts = [vec![PRELUDE.to_owned()], writer.surroundings(), writer.stubs()].concat();
    format!("{}\n{}", writer.heading(), parts.join("\n"))
}

/// The same failure with glibc's results, and with no zero byte to hide the rest of a line from a sanitizer, if it can.
fn easiest_to_show(program: &Program, mut inputs: Inputs, options: &Options, host: &dyn Host) -> Inputs {
    let failure = |inputs: &mut Inputs| match Machine::new(program, inputs, options).run(host) {
        Outcome::Failed(failure) => Some((failure.kind, failure.instruction)),
        _ => None,
    };
    let with_glibc = |inputs: &mut Inputs| inputs.values.extend(choice_of_libc(program).map(|key| (key, 1u8.into())));
    let without_zero_bytes = |inputs: &mut Inputs| {
        let module = &program.module;
        for (key, value) in &mut inputs.values {
            if let InputKey::Result { site: Site::At(_, call), .. } = *key
                && module.functions[module.instructions[call].function].name.starts_with("scan.")
                && *value == ZERO_BYTE.into()
            {
                *value = b'x'.into();
            }
        }
    };
    for change in [&with_glibc as &dyn Fn(&mut Inputs), &without_zero_bytes] {
        let mut changed = inputs.clone();
        change(&mut changed);
        if changed.values != inputs.values && failure(&mut changed).is_some_and(|it| Some(it) == failure(&mut inputs)) {
            inputs = changed;
        }
    }
    inputs
}

/// The input that is odd for glibc and even for musl, if the program could tell them apart.
fn choice_of_libc(program: &Program) -> Option<InputKey> {
    let global = program.module.globals.iter().position(|it| it.library && it.name == "libc.is_glibc")?;
    Some(InputKey::Byte { site: Site::Global(GlobalId::new(global)), offset: 0 })
}

struct Writer<'m, 'a> {
    machine: &'m Machine<'a>,
    outcome: Outcome,
    seen: Seen<'a>,
    /// The inputs that the test gives their values.
    supplied: FxHashSet<InputKey>,
    /// The functions that the linker must send to the test's wrappers.
    wrapped: Vec<&'static str>,
}

impl<'m> Writer<'m, '_> {
    fn reads(&self) -> impl Iterator<Item = &'m Read> + use<'m> {
        self.machine.reads.list.iter()
    }
}

/// What a run does on its way.
#[derive(Default)]
struct Seen<'a> {
    /// The instructions of the user's code that run.
    instructions: FxHashSet<InstructionId>,
    /// The calls of models that read inputs.
    calls: Vec<ModelCall<'a>>,
    /// The model that the user's code called last.
    model: &'a str,
}

struct ModelCall<'a> {
    name: &'a str,
    /// Among the calls of that model, counted from 1.
    number: u32,
    /// In the machine's list.
    reads: Range<usize>,
}

impl<'a> Seen<'a> {
    fn watch(&mut self, machine: &mut Machine<'a>, host: &dyn Host) -> Outcome {
        let mut counts = FxHashMap::<&str, u32>::default();
        loop {
            let (in_library, depth, read) =
                (machine.in_library(), machine.state.callers.len(), machine.reads.list.len());
            if !in_library {
                self.instructions.insert(machine.state.frame.at);
            }
            let in_model = in_library && machine.state.frame.user_call.is_some();
            let stepped = machine.may_go_on(host).and_then(|()| machine.step());
            if in_model && read < machine.reads.list.len() {
                let (name, number, reads) = (self.model, counts[self.model], read..machine.reads.list.len());
                match self.calls.last_mut().filter(|last| (last.name, last.number) == (name, number)) {
                    Some(last) => last.reads.end = reads.end,
                    None => self.calls.push(ModelCall { name, number, reads }),
                }
            }
            if let Err(outcome) = stepped {
                return *outcome;
            }
            if !in_library && machine.in_library() && machine.state.callers.len() > depth {
                self.model = &machine.module.functions[machine.state.frame.function].name;
                *counts.entry(self.model).or_default() += 1;
            }
        }
    }
}
