//! A counterexample as a C file that, compiled with the program, makes it fail natively.

mod commands;
mod declarations;
mod doubts;
mod entry;
mod expressions;
mod heading;
mod locals;
mod order;
mod schedule;
mod seen;
mod spelling;
mod stubs;
mod surroundings;
mod turns;
mod wrappers;

use super::machine::Machine;
use super::outcome::Outcome;
use super::reads::Read;
use crate::analysis::Program;
use crate::arrange::Arrange;
use crate::c::{ExportedTest, NativeBuild};
use crate::host::Host;
use crate::inputs::{InputKey, Inputs, Site};
use crate::ir::GlobalId;
use crate::options::Options;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use seen::Seen;
use spelling::Bytes;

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

const IF_RIGHT_TO_LEFT: &str =
    "#if !defined __clang__ && (defined __x86_64__ || defined __i386__) // gcc takes arguments from right to left.";

/// The value of the models' input for a zero byte in a word or a line.
const ZERO_BYTE: u32 = 0xf00;

impl ExportedTest {
    pub(crate) fn write(
        program: &Program,
        inputs: &Inputs,
        options: &Options,
        build: &NativeBuild,
        host: &dyn Host,
    ) -> Self {
        let mut inputs = easiest_to_show(program, inputs.clone(), options, host);
        let mut machine = Machine::new(program, &mut inputs, options);
        let mut seen = Seen::default();
        let outcome = seen.watch(&mut machine, host);
        let mut writer = Writer::new(&machine, &seen, outcome, build);
        let definitions = writer.definitions();
        let (commands, caveats) = (writer.commands(), writer.caveats());
        // The program's macros are not meant for the test.
        let names = build.macros().into_iter().filter_map(|define| define.split(['=', '(']).next());
        let undefined = names.filter(|name| spelling::is_identifier(name)).map(|name| format!("#undef {name}\n"));
        let parts = [writer.heading(&commands, &caveats), undefined.collect(), definitions, writer.carried_files()];
        Self { text: parts.iter().filter(|part| !part.is_empty()).join("\n"), commands, caveats }
    }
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

/// Text to put before a comma or semicolon of the program.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Insertion {
    line: u32,
    /// In bytes, from the start of the program.
    offset: usize,
    sign: char,
    /// Among those of its line, from 1.
    number: usize,
    text: String,
}

struct Writer<'m, 'a> {
    machine: &'m Machine<'a>,
    seen: &'m Seen<'a>,
    outcome: Outcome,
    build: &'m NativeBuild,
    /// The reads of arbitrary bytes, by where those came from.
    byte_reads: FxHashMap<Site, Vec<&'m Read>>,
    /// Whether calls are counted in gcc's order.
    for_gcc: bool,
    /// The inputs that the test gives their values.
    supplied: FxHashSet<InputKey>,
    /// The functions that the linker must send to the test's wrappers.
    wrapped: Vec<&'static str>,
    /// Lines of C that the compiler must read before the program.
    preamble: Vec<String>,
    /// What the commands add to a copy of the program.
    insertions: Vec<Insertion>,
}

impl<'m, 'a> Writer<'m, 'a> {
    fn new(machine: &'m Machine<'a>, seen: &'m Seen<'a>, outcome: Outcome, build: &'m NativeBuild) -> Self {
        let mut byte_reads = FxHashMap::<_, Vec<_>>::default();
        for read in machine.reads().list() {
            if let InputKey::Byte { site, .. } = read.key {
                byte_reads.entry(site).or_default().push(read);
            }
        }
        let (supplied, wrapped, preamble, insertions) = Default::default();
        Self { machine, seen, outcome, build, byte_reads, for_gcc: false, supplied, wrapped, preamble, insertions }
    }

    /// One that depends on the order of evaluation is there for each compiler.
    fn definitions(&mut self) -> String {
        let mut parts = self.parts();
        if self.seen.order.differs() {
            self.for_gcc = true;
            for (part, for_gcc) in parts.iter_mut().zip(self.parts()).filter(|(part, for_gcc)| *part != for_gcc) {
                *part = format!("{IF_RIGHT_TO_LEFT}\n{for_gcc}#else\n{part}#endif\n");
            }
        }
        let put = parts.iter().any(|part| part.contains("unspool_put(")).then_some(spelling::PUT);
        [PRELUDE].into_iter().chain(put).chain(parts.iter().map(String::as_str)).join("\n")
    }

    fn parts(&mut self) -> Vec<String> {
        (self.wrapped, self.preamble, self.insertions) = Default::default();
        let (wrappers, schedule) = (self.wrappers(), Vec::from_iter(self.schedule()));
        [wrappers, schedule, self.surroundings(), self.stubs(), Vec::from_iter(self.locals()), self.entry()].concat()
    }

    fn reads(&self) -> impl Iterator<Item = &'m Read> + use<'m> {
        self.machine.reads().list().iter()
    }

    /// Calls in the order in which the native program makes them, going by their steps in the run.
    fn in_order<T>(&self, calls: impl Iterator<Item = T>, step: impl Fn(&T) -> usize) -> Vec<T> {
        let mut calls: Vec<T> = calls.collect();
        if self.for_gcc {
            calls.arrange_by_key(|call| self.seen.order.moved(step(call)));
        }
        calls
    }

    /// The bytes from a site that the run reads, which the caller is to set.
    fn supply_bytes(&mut self, site: Site) -> Bytes {
        let mut bytes = Bytes::new();
        for read in self.byte_reads.get(&site).into_iter().flatten() {
            let InputKey::Byte { offset, .. } = read.key else { continue };
            self.supplied.insert(read.key);
            let value = |offset| (offset, self.machine.reads().bits(InputKey::Byte { site, offset }, 8).low() as u8);
            bytes.extend((offset..offset + u64::from(read.width / 8)).map(value));
        }
        bytes
    }
}
