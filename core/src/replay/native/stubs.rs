//! Definitions of what the program leaves undefined, which give the inputs of the run.

use super::Writer;
use crate::inputs::{InputKey, ScopeId, Site};
use crate::ir::{FloatKind, Function, FunctionId, GlobalId, Type, TypeId};
use crate::library::{Builtin, is_harness_function};
use crate::replay::machine::Machine;
use crate::replay::memory::Kind;
use crate::replay::number::Number;
use crate::replay::reads::Read;
use crate::replay::source_types::Notation;
use itertools::Itertools;

/// In bytes.
const LARGEST_BLOCK: u64 = 1 << 16;

/// What the C library or the compiler's runtime defines.
const PROVIDED: [&str; 7] = ["llvm.", "__assert", "_wassert", "__ubsan", "__stack_chk", "__cxa", "_Z"];

impl<'m> Writer<'m, '_> {
    pub(super) fn stubs(&mut self) -> Vec<String> {
        let module = self.machine.module;
        let mut parts = Vec::from_iter((0..module.globals.len()).filter_map(|id| self.external(GlobalId::new(id))));
        parts.extend((0..module.functions.len()).filter_map(|id| self.function(FunctionId::new(id))));
        parts.extend(self.arguments());
        parts.extend(self.driver());
        parts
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
        if let Some(input) =
            self.machine.module.functions.iter().rposition(|it| it.library && !it.has_body() && it.name == *name)
            && matches!(&name[..], "time" | "klee_range")
        {
            return self.modelled_input(FunctionId::new(input));
        }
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

    /// For a model that returns its one input; `time` also stores it.
    fn modelled_input(&mut self, id: FunctionId) -> Option<String> {
        let function = &self.machine.module.functions[id];
        let text = self.input_function(id, function)?;
        if function.name != "time" {
            return Some(text);
        }
        let wrapper =
            "long time(long *copy) {\n    long now = unspool_time();\n    return copy ? *copy = now : now;\n}\n";
        Some(format!("{}\n{wrapper}", text.replace(" time(", " unspool_time(")))
    }

    /// Gives `main` the `argc` and `argv` of the run.
    fn arguments(&mut self) -> Option<String> {
        let Machine { module, program, state, .. } = self.machine;
        let is_count = |read: &&Read| read.callee.and_then(|it| program.builtin(it)) == Some(&Builtin::Argument(0));
        let count = self.reads().find(is_count).filter(|_| module.functions[program.entry].name == "main")?;
        self.supplied.insert(count.key);
        let is_length = |read: &&Read| read.callee.is_some_and(|it| module.functions[it].name.starts_with("argv."));
        self.supplied.extend(self.reads().filter(is_length).map(|read| read.key));
        let (count, mut strings) = (self.machine.bits_of(count).low(), Vec::new());
        for (_, object) in state.memory.iter() {
            if let Kind::Local(function, register) = object.kind
                && let register = &module.functions[function].registers[register]
                && function == program.start
                && register.name == format!("argv.{}", strings.len())
            {
                let bytes = self.bytes(Site::At(ScopeId::ROOT, register.definition?));
                strings.push(format!("(char[{}]){bytes}", object.size));
            }
        }
        let vector = match strings.len() as u64 {
            0 => String::new(),
            _ => format!(
                "    argv = (char *[{}]){{{}}};\n    for (int i = 0; i < {count}; i++) argv[i] = argv[i] ?: \"\";\n",
                count + 1,
                strings.iter().take(count as usize).join(", ")
            ),
        };
        self.wrapped.push("main");
        Some(format!(
            "int __real_main(int, char **, char **);\n\nint __wrap_main(int argc, char **argv, char **environment) {{
{vector}    return __real_main({count}, argv, environment);\n}}\n"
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

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit()) && name.chars().all(|it| it.is_alphanumeric() || it == '_')
}
