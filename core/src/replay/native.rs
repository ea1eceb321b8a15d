//! A counterexample as a C file that, compiled with the program, makes it fail natively.

use super::Outcome;
use super::machine::Machine;
use super::number::Number;
use super::reads::Read;
use super::source_types::Notation;
use crate::host::Host;
use crate::inputs::{InputKey, Inputs, Site};
use crate::ir::{FloatKind, Function, FunctionId, GlobalId, Type, TypeId};
use crate::library::{Builtin, Program, is_harness_function};
use crate::options::{CheckKind, Options};
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// In bytes.
const LARGEST_BLOCK: u64 = 1 << 16;
const MOST_NAMED: usize = 10;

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

/// What the C library or the compiler's runtime defines.
const PROVIDED: [&str; 7] = ["llvm.", "__assert", "_wassert", "__ubsan", "__stack_chk", "__cxa", "_Z"];

pub(crate) fn native_test(program: &Program, inputs: &Inputs, options: &Options, host: &dyn Host) -> String {
    let mut inputs = inputs.clone();
    let mut machine = Machine::new(program, &mut inputs, options);
    let outcome = machine.run(host);
    let mut writer = Writer { machine: &machine, supplied: FxHashSet::default() };
    let module = &program.module;
    let mut parts = vec![PRELUDE.to_owned()];
    parts.extend((0..module.globals.len()).filter_map(|id| writer.external(GlobalId::new(id))));
    parts.extend((0..module.functions.len()).filter_map(|id| writer.function(FunctionId::new(id))));
    parts.extend(writer.driver());
    format!("{}\n{}", writer.heading(&outcome), parts.join("\n"))
}

struct Writer<'m, 'a> {
    machine: &'m Machine<'a>,
    /// The inputs that the test gives their values.
    supplied: FxHashSet<InputKey>,
}

impl<'m> Writer<'m, '_> {
    fn heading(&self, outcome: &Outcome) -> String {
        let names = &self.machine.names;
        let (mut lines, compiler) = match outcome {
            Outcome::Failed(failure) => {
                let (function, line) = (names.function_at(failure.instruction), names.line(failure.instruction));
                let what = format!("{} in `{function}` at {line}: {}.", failure.kind.title(), failure.detail);
                (vec![what], compiler(failure.kind))
            }
            _ => (vec!["With these inputs no check fails.".into()], compiler(CheckKind::InvalidAccess)),
        };
        lines.push(String::new());
        lines.push(format!("    {compiler} -g -w -std=gnu11 -fno-sanitize-recover=all program.c test.c"));
        lines.push("    ./a.out".into());
        let missing = self.machine.listed_inputs().into_iter().map(|listed| listed.input);
        let missing: Vec<_> = missing.filter(|input| !self.supplied.contains(&input.key)).collect();
        if !missing.is_empty() {
            lines.push(String::new());
            lines.push("This file cannot set these inputs, so the native run may go another way:".into());
            lines.extend(missing.iter().take(MOST_NAMED).map(|it| format!("    {} = {}", it.name, it.value)));
            lines.extend((missing.len() > MOST_NAMED).then(|| format!("    and {} more", missing.len() - MOST_NAMED)));
        }
        lines.iter().map(|line| format!("// {}", commented(line)).trim_end().to_owned() + "\n").collect()
    }

    fn reads(&self) -> impl Iterator<Item = &'m Read> + use<'m> {
        self.machine.reads.list.iter()
    }

    fn external(&mut self, id: GlobalId) -> Option<String> {
        let module = self.machine.module;
        let global = Some(&module.globals[id]).filter(|it| it.initialiser.is_none() && !it.library)?;
        if !is_identifier(&global.name) || ["stdin", "stdout", "stderr", "environ"].contains(&&*global.name) {
            return None;
        }
        let (size, bytes) = (module.types.allocation_size(global.ty).max(1), self.bytes(Site::Global(id)));
        Some(format!("_Alignas({}) unsigned char {}[{size}] = {bytes};\n", global.alignment.max(1), global.name))
    }

    /// An initialiser with the bytes from a site that the run reads.
    fn bytes(&mut self, from: Site) -> String {
        let mut bytes = vec![];
        for read in self.reads() {
            let InputKey::Byte { site, offset } = read.key else { continue };
            if site == from && offset < LARGEST_BLOCK {
                self.supplied.insert(read.key);
                bytes.extend(offset..offset + u64::from(read.width / 8));
            }
        }
        let value = |offset| (offset, self.machine.input_bits(InputKey::Byte { site: from, offset }, 8));
        let set = bytes.into_iter().sorted().dedup().map(value).filter(|(_, byte)| !byte.is_zero());
        let set = set.map(|(offset, byte)| format!("[{offset}] = {byte}")).join(", ");
        format!("{{{}}}", if set.is_empty() { "0" } else { &set })
    }

    fn function(&mut self, id: FunctionId) -> Option<String> {
        let function = &self.machine.module.functions[id];
        let name = &function.name;
        let declared = !function.has_body() && !function.library && is_identifier(name);
        if !declared || PROVIDED.iter().any(|prefix| name.starts_with(prefix)) {
            return None;
        }
        let condition = function.registers.first().filter(|_| !function.parameters.is_empty());
        let condition = condition.and_then(|parameter| self.c_type(parameter.ty, false)).unwrap_or("int");
        let stop = |why: &str, failed: bool| format!("unspool_stop(\"{why}\", {});", u8::from(failed));
        let (parameters, body) = match self.machine.program.builtin(id)? {
            Builtin::Input { .. } if function.noreturn => ("void".into(), "exit(0);".into()),
            Builtin::Input { .. } => return self.input_function(id, function),
            Builtin::MakeSymbolic => return Some(self.make_symbolic(name)),
            Builtin::Assume => {
                (format!("{condition} holds"), format!("if (!holds) {}", stop("An assumption does not hold", false)))
            }
            Builtin::Assert => {
                (format!("{condition} holds"), format!("if (!holds) {}", stop("An assertion fails", true)))
            }
            Builtin::Fail(_) => ("void".into(), stop(&format!("{name} is called"), true)),
            Builtin::Stop if is_harness_function(name) => ("void".into(), "exit(0);".into()),
            Builtin::Nothing if is_harness_function(name) => return Some(format!("void {name}(void) {{}}\n")),
            _ => return None,
        };
        Some(format!("void {name}({parameters}) {{\n    {body}\n}}\n"))
    }

    /// Returns what the run got from it, call by call, and then zeros.
    fn input_function(&mut self, id: FunctionId, function: &Function) -> Option<String> {
        let (name, types) = (&function.name, &self.machine.module.types);
        if types[function.result] == Type::Void {
            return Some(format!("void {name}(void) {{}}\n"));
        }
        let unsigned = self.machine.gives_unsigned(id);
        let leaves = self.machine.leaves(function.result).ok()?;
        let leaf_types: Vec<&str> = leaves.iter().map(|&ty| self.c_type(ty, unsigned)).collect::<Option<_>>()?;
        let reads: Vec<&Read> = self.reads().filter(|read| read.callee == Some(id)).collect();
        let mut calls = reads
            .chunks(leaves.len().max(1))
            .map(|call| call.iter().zip(&leaves).map(|(read, &ty)| self.literal(read, ty, unsigned)).join(", "));
        // A small struct comes back in registers, as the struct of its leaves does.
        let (definition, ty, values) = match leaf_types[..] {
            [ty] => (String::new(), ty.to_owned(), calls.join(", ")),
            _ => {
                let members = leaf_types.iter().zip(0..).map(|(ty, index)| format!("{ty} m{index};")).join(" ");
                let ty = format!("struct {name}_result");
                (format!("{ty} {{ {members} }};\n"), ty, calls.map(|call| format!("{{{call}}}")).join(", "))
            }
        };
        let count = reads.len() / leaves.len().max(1);
        Some(format!(
            "{definition}{ty} {name}(void) {{\n    static {ty} const values[{}] = {{{}}};\n    static unsigned next;\n    \
             return values[next < {count} ? next++ : {count}];\n}}\n",
            count + 1,
            if count == 0 { "0" } else { &values }
        ))
    }

    fn make_symbolic(&mut self, name: &str) -> String {
        let machine = self.machine;
        let called_here = |site: &&Site| match site {
            Site::At(_, call) => {
                machine.names.callee(*call).is_some_and(|it| machine.module.functions[it].name == name)
            }
            _ => false,
        };
        let calls: Vec<String> =
            machine.reads.made_symbolic.iter().filter(called_here).map(|&it| self.bytes(it)).collect();
        let cases = calls.iter().zip(0..).map(|(bytes, call)| {
            format!(
                "    if (call == {call}) {{\n        static const unsigned char bytes[] = {bytes};\n        \
                 __builtin_memcpy(to, bytes, sizeof bytes < size ? sizeof bytes : size);\n    }}\n"
            )
        });
        format!(
            "void {name}(void *to, __SIZE_TYPE__ size) {{\n    static unsigned call;\n    \
             __builtin_memset(to, 0, size);\n{}    call++;\n}}\n",
            cases.format("")
        )
    }

    /// Calls an entry function other than `main`, before any `main` that the program has.
    fn driver(&mut self) -> Option<String> {
        let Machine { module, program, .. } = self.machine;
        let entry = Some(&module.functions[program.entry]).filter(|it| it.name != "main" && is_identifier(&it.name))?;
        let (mut parameters, mut arguments) = (vec![], vec![]);
        for (index, attributes) in entry.parameters.iter().enumerate() {
            let ty = entry.registers[index].ty;
            parameters.push(self.c_type(ty, attributes.zeroext)?);
            let gives =
                |read: &&Read| read.callee.and_then(|it| program.builtin(it)) == Some(&Builtin::Argument(index as u32));
            let read = self.reads().find(gives);
            arguments.push(read.map_or("0".into(), |read| self.literal(read, ty, attributes.zeroext)));
        }
        let has_main = module.function_named("main").is_some_and(|id| module.functions[id].has_body());
        let start = if has_main { "__attribute__((constructor)) static void start" } else { "int main" };
        let parameters = if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
        let (name, arguments) = (&entry.name, arguments.join(", "));
        Some(format!("void {name}({parameters});\n\n{start}(void) {{\n    {name}({arguments});\n    exit(0);\n}}\n"))
    }

    fn c_type(&self, ty: TypeId, unsigned: bool) -> Option<&'static str> {
        let choice = |signed_name, unsigned_name| if unsigned { unsigned_name } else { signed_name };
        Some(match self.machine.module.types[ty] {
            Type::Int(1) => "_Bool",
            Type::Int(..=8) => choice("signed char", "unsigned char"),
            Type::Int(..=16) => choice("short", "unsigned short"),
            Type::Int(..=32) => choice("int", "unsigned"),
            Type::Int(..=64) => choice("long long", "unsigned long long"),
            Type::Int(..=128) => "unsigned __int128",
            Type::Float(FloatKind::Float) => "float",
            Type::Float(FloatKind::Double) => "double",
            Type::Pointer => "void *",
            _ => return None,
        })
    }

    fn literal(&mut self, read: &Read, ty: TypeId, unsigned: bool) -> String {
        self.supplied.insert(read.key);
        let (bits, width) = (self.machine.bits_of(read), read.width);
        match Notation::of(&self.machine.module.types, ty) {
            Notation::Pointer => format!("(void *){:#x}", bits.low()),
            Notation::Float(format) => {
                let (sign, suffix) = (if bits.bit(width - 1) { "-" } else { "" }, if width == 32 { "f" } else { "" });
                let quiet_bit = if width == 32 { 22 } else { 51 };
                match format.decode(&bits) {
                    value if value.is_nan() => {
                        let function = if bits.bit(quiet_bit) { "nan" } else { "nans" };
                        format!("{sign}__builtin_{function}{suffix}(\"{:#x}\")", bits.wrap(quiet_bit).low())
                    }
                    value if value.is_infinite() => format!("{sign}__builtin_inf{suffix}()"),
                    _ => format.spell(&bits) + suffix,
                }
            }
            _ if width > 64 => format!("(unsigned __int128){}u << 64 | {}u", (&bits >> 64).low(), bits.low()),
            _ if unsigned || width == 1 => format!("{bits}{}", if width >= 32 { "u" } else { "" }),
            _ if width == 64 && bits == &Number::ONE << 63 => format!("-{} - 1", i64::MAX),
            _ => bits.read(width, true).to_string(),
        }
    }
}

/// With the sanitizers that make a failure of this kind visible.
fn compiler(kind: CheckKind) -> &'static str {
    use CheckKind::*;
    match kind {
        InvalidAccess | InvalidFree | Overlap | MemoryLeak => "cc -fsanitize=address,undefined",
        FloatConversion => "cc -fsanitize=undefined,float-cast-overflow",
        UnsignedOverflow => "clang -fsanitize=undefined,unsigned-integer-overflow",
        _ => "cc -fsanitize=undefined",
    }
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit()) && name.chars().all(|it| it.is_alphanumeric() || it == '_')
}

/// Text that cannot end a line comment, or carry it on to the next line.
fn commented(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    if text.trim_end().ends_with(['\\', '/']) { text + "." } else { text }
}
