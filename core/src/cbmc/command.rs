//! Reads CBMC's arguments.

use super::table::{CHECKS, advice, idle};
use crate::c::CompileOptions;
use crate::check::Emit;
use crate::options::CheckKind::{self, *};
use crate::options::{Criterion, MemoryModel, Options, Target, Unwind};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    #[default]
    Verify,
    ShowProperties,
    ShowLoops,
    Print(Emit),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Command {
    pub files: Vec<String>,
    pub include_folders: Vec<String>,
    pub compile: CompileOptions,
    pub options: Options,
    pub action: Action,
    pub outfile: Option<String>,
    pub is_json: bool,
    pub has_unwinding_assertions: bool,
    /// Each option as it was given, and what it has become.
    pub translations: Vec<(String, String)>,
    /// Those that do nothing.
    pub idle: Vec<String>,
}

/// What depends on options that may come later.
#[derive(Default)]
struct Pending {
    /// By name, in order, those that were turned on or off.
    switches: Vec<(String, bool)>,
    bounds: Vec<String>,
    is_32_bits: bool,
    is_big_endian: bool,
    writes_smt: bool,
    levels: Option<u32>,
}

impl Pending {
    fn is_on(&self, name: &str, by_default: bool) -> bool {
        self.switches.iter().rfind(|it| it.0 == name).map_or(by_default, |it| it.1)
    }
}

fn number(name: &str, text: &str) -> Result<u32, String> {
    text.parse().map_err(|_| format!("--{name} needs a whole number, not `{text}`"))
}

impl Command {
    /// The arguments follow the program's name.
    pub fn read(arguments: &[String]) -> Result<Self, String> {
        let options = Options { unwind: Unwind::Auto, cbmc_bounds: true, keep_going: true, ..Options::default() };
        let (mut command, mut pending) = (Self { options, ..Self::default() }, Pending::default());
        let mut rest = arguments.iter();
        while let Some(argument) = rest.next() {
            let (name, mut attached) = match argument.split_at_checked(2) {
                Some((flag @ ("-D" | "-I"), value)) => (&flag[1..], Some(value).filter(|it| !it.is_empty())),
                _ if argument.starts_with('-') => {
                    let name = argument.trim_start_matches('-');
                    name.split_once('=').map_or((name, None), |(name, value)| (name, Some(value)))
                }
                _ => {
                    command.files.push(argument.clone());
                    continue;
                }
            };
            let mut given = argument.clone();
            let mut value = || match attached.take() {
                Some(value) => Ok(value.to_owned()),
                None => rest
                    .next()
                    .inspect(|it| given += &format!(" {it}"))
                    .cloned()
                    .ok_or(format!("{argument} needs a value")),
            };
            let meaning = command.take(name, &mut value, &mut pending)?;
            command.idle.extend(meaning.is_none().then(|| given.clone()));
            command.translations.push((given, meaning.unwrap_or("does nothing here".into())));
        }
        command.settle(&pending)?;
        Ok(command)
    }

    /// Says what the option means, unless it does nothing.
    fn take(
        &mut self,
        name: &str,
        value: &mut dyn FnMut() -> Result<String, String>,
        pending: &mut Pending,
    ) -> Result<Option<String>, String> {
        let (stem, on) = name.strip_prefix("no-").map_or((name, true), |stem| (stem, false));
        let switched = |what: &str| Some(format!("turns {} {what}", if on { "on" } else { "off" }));
        let switch = match (stem, stem.strip_suffix("-check")) {
            ("standard-checks", _) => {
                switched("the checks of memory and arithmetic, failing allocations and unwinding assertions")
            }
            ("assertions", _) => switched("the program's assertions"),
            ("built-in-assertions", _) => switched("`invalid-free`, `overlap` and `thread-misuse`"),
            ("malloc-may-fail", _) => switched("allocations that return null"),
            ("unwinding-assertions", _) => switched("counting `bounded` as a failure, on the command line"),
            (_, Some("bounds")) => switched("`invalid-access` for subscripts of variables"),
            (_, Some("pointer")) => switched("`invalid-access` for pointers"),
            (_, check) => {
                CHECKS.iter().find(|it| Some(it.0) == check).and_then(|it| switched(&format!("`{}`", it.1[0])))
            }
        };
        if switch.is_some() {
            pending.switches.push((stem.trim_end_matches("-check").into(), on));
            return Ok(switch);
        }
        let options = &mut self.options;
        let (meaning, ()) = match name {
            "D" => ("defines a macro", self.compile.defines.push(value()?)),
            "I" => ("looks for headers there", self.include_folders.push(value()?)),
            "function" => ("starts there, with pointer inputs", options.entry = Some(value()?)),
            "max-nondet-tree-depth" => {
                ("sets the levels of pointer inputs", pending.levels = Some(number(name, &value()?)?))
            }
            "unwind" => {
                ("sets the bound, in visits of a loop's head", options.unwind = Unwind::Times(number(name, &value()?)?))
            }
            "unwindset" => ("bounds single loops, numbered as in CBMC", pending.bounds.push(value()?)),
            "property" => ("checks only that property", options.property.push(value()?)),
            "trace" | "compact-trace" | "stack-trace" => ("shows the counterexample's steps", options.trace = true),
            "stop-on-fail" => ("stops at the first failure", (options.keep_going, options.trace) = (false, true)),
            "mm" => ("sets the memory model", options.memory_model = Some(memory_model(&value()?)?)),
            "nondet-static" => ("makes the globals inputs", options.globals_are_inputs = true),
            "cover" => ("finds tests that reach those goals", options.cover = Some(criterion(&value()?)?)),
            "show-test-suite" => ("lists the inputs of each test", options.trace = true),
            "32" | "ILP32" | "i386-linux" => ("compiles for 32 bits", pending.is_32_bits = true),
            "64" | "LP64" => ("compiles for 64 bits", pending.is_32_bits = false),
            "big-endian" => ("compiles for PowerPC", pending.is_big_endian = true),
            "arch" => ("compiles for that machine", self.compile.target = machine(&value()?)?),
            "c89" | "c99" | "c11" | "c17" | "c23" => {
                ("compiles that version of C", self.compile.std = name.parse().ok())
            }
            "show-properties" => ("lists the properties, on the command line", self.action = Action::ShowProperties),
            "show-loops" => ("lists the loops, on the command line", self.action = Action::ShowLoops),
            "show-goto-functions" => ("shows the IR", self.action = Action::Print(Emit::Ir)),
            "show-vcc" | "program-only" => ("shows the formula", self.action = Action::Print(Emit::Formula)),
            "dimacs" => ("shows the clauses", self.action = Action::Print(Emit::Dimacs)),
            "smt2" => ("with --outfile, writes the formula in SMT-LIB", pending.writes_smt = true),
            "outfile" => ("names the file for the formula", self.outfile = Some(value()?)),
            "json-ui" => ("prints JSON, on the command line", self.is_json = true),
            _ => {
                return match (idle(name), advice(name)) {
                    (Some(true), _) => value().map(|_| None),
                    (Some(false), _) => Ok(None),
                    (_, Some(advice)) => Err(format!("CBMC's --{name} is not supported: {advice}")),
                    _ => Err(format!("there is no option --{name}")),
                };
            }
        };
        Ok(Some(meaning.into()))
    }

    fn settle(&mut self, pending: &Pending) -> Result<(), String> {
        let (options, standard) = (&mut self.options, pending.is_on("standard-checks", true));
        let [bounds, pointers] = ["bounds", "pointer"].map(|name| pending.is_on(name, standard));
        let (built_in, assertions) = (pending.is_on("built-in-assertions", true), pending.is_on("assertions", true));
        let mut on: Vec<CheckKind> = vec![Assertion, Unreachable];
        on.extend(standard.then_some(NoBody));
        on.extend(bounds.then_some(Poison));
        on.extend([InvalidFree, Overlap, ThreadMisuse].into_iter().filter(|_| built_in));
        on.extend((bounds || pointers).then_some(InvalidAccess));
        for (place, (name, kinds)) in CHECKS.into_iter().enumerate() {
            on.extend(kinds.iter().filter(|_| pending.is_on(name, standard && place < 3)));
        }
        on.retain(|_| options.cover.is_none());
        options.checks = CheckKind::all().fold(options.checks, |checks, kind| checks.with(kind, on.contains(&kind)));
        let classes = [
            ("-array_bounds", pointers && !bounds),
            ("-pointer_dereference", bounds && !pointers),
            ("-assertion", !assertions),
        ];
        options.property.extend(classes.into_iter().filter(|it| it.1).map(|it| it.0.into()));
        if options.cover.is_some() {
            options.keep_going = false;
            options.property.clear();
        }
        options.stub.extend((!on.contains(&NoBody)).then(|| "all".into()));
        options.malloc_succeeds = !pending.is_on("malloc-may-fail", standard);
        options.unwindset = pending.bounds.join(",").parse()?;
        options.pointer_inputs = options.entry.as_ref().map(|_| pending.levels.unwrap_or(2));
        self.has_unwinding_assertions = pending.is_on("unwinding-assertions", standard);
        self.compile.target = match (pending.is_32_bits, pending.is_big_endian) {
            (false, false) => self.compile.target,
            (true, false) => Target::I386,
            (true, true) => Target::Powerpc,
            (false, true) => Target::Powerpc64,
        };
        options.target = self.compile.target;
        if pending.writes_smt && self.outfile.is_some() {
            self.action = Action::Print(Emit::Smt2);
        }
        Ok(())
    }
}

fn criterion(name: &str) -> Result<Criterion, String> {
    match name {
        "location" => Ok(Criterion::Line),
        "decision" => Ok(Criterion::Branch),
        "condition" => Ok(Criterion::Mcdc),
        _ => name
            .parse()
            .map_err(|_| format!("--cover {name} is not supported: use location, branch, mcdc, assertion or cover")),
    }
}

fn memory_model(name: &str) -> Result<MemoryModel, String> {
    name.parse().map_err(|_| format!("--mm {name} is not supported: use sc or tso"))
}

fn machine(name: &str) -> Result<Target, String> {
    match name {
        "arm64" => Ok(Target::Aarch64),
        "ppc64" => Ok(Target::Powerpc64),
        _ => name
            .parse()
            .map_err(|_| format!("--arch {name} is not supported: use x86_64, i386, arm64, powerpc or ppc64")),
    }
}
