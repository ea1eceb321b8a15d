//! How the test gets into the program: the arguments of `main` or of another entry, and the error functions.

use super::Writer;
use super::seen::EntryCall;
use super::spelling::{self, Bytes, c_type, is_identifier};
use crate::inputs::{InputKey, ScopeId, Site};
use crate::ir::{Function, FunctionId, TypeId};
use crate::library::Builtin;
use crate::options::CheckKind;
use crate::replay::code::Code;
use crate::replay::memory::Kind;
use crate::replay::reads::Read;
use crate::replay::value::{ObjectId, Scalar};
use itertools::Itertools;

/// The start-up code stores values in no larger object, in bytes.
const LARGEST_FILLED: u64 = 4096;

impl<'m> Writer<'m, '_> {
    pub(super) fn entry(&mut self) -> Vec<String> {
        [self.error_hook(), self.arguments(), self.driver()].into_iter().flatten().collect()
    }

    /// The functions whose call is the failure, whatever their bodies do.
    pub(super) fn error_functions(&self) -> Vec<&'m Function> {
        let Code { module, program, .. } = self.machine.code;
        let fails = |id| program.builtin(FunctionId::new(id)) == Some(&Builtin::Fail(CheckKind::Assertion));
        let functions = module.functions.iter().enumerate().filter(|&(id, it)| it.has_body() && fails(id));
        functions.map(|(_, it)| it).filter(|_| self.kind() == CheckKind::Assertion).collect()
    }

    fn error_hook(&mut self) -> Option<String> {
        let (mut declarations, mut tests) = (String::new(), String::new());
        for function in self.error_functions().into_iter().filter(|_| !self.build.is_ir()) {
            let name = self.reachable_name(function);
            declarations += &format!("void {name}(void);\n");
            tests += &format!("    if (function == {name}) unspool_stop(\"{} is called\", 1);\n", function.name);
        }
        (!tests.is_empty()).then(|| {
            format!(
                "{declarations}
__attribute__((no_instrument_function)) void __cyg_profile_func_enter(void *function, void *caller) {{\n{tests}}}\n"
            )
        })
    }

    /// Gives a static function a name that the test can link to.
    fn reachable_name(&mut self, function: &Function) -> String {
        let name = &function.name;
        if !function.linkage.is_local() {
            return name.clone();
        }
        self.preamble.push(format!("void unspool_{name}(void) __attribute__((alias(\"{name}\")));"));
        format!("unspool_{name}")
    }

    /// Gives `main` the `argc` and `argv` of the run.
    fn arguments(&mut self) -> Option<String> {
        let (Code { module, program, .. }, state) = (&self.machine.code, self.machine.state());
        let is_count = |read: &&Read| read.callee.and_then(|it| program.builtin(it)) == Some(&Builtin::Argument(0));
        let count = self.reads().find(is_count).filter(|_| is_main(&module.functions[program.entry]))?;
        self.supplied.insert(count.key);
        let is_length = |read: &&Read| read.callee.is_some_and(|it| module.functions[it].name.starts_with("argv."));
        self.supplied.extend(self.reads().filter(is_length).map(|read| read.key));
        let (count, mut strings) = (self.machine.reads().bits_of(count).low(), Vec::new());
        for (_, object) in state.memory.iter() {
            if let Kind::Local(function, register) = object.kind
                && let register = &module.functions[function].registers[register]
                && function == program.start
                && register.name == format!("argv.{}", strings.len())
            {
                let bytes = spelling::initialiser(&self.supply_bytes(Site::At(ScopeId::ROOT, register.definition?)));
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

    /// Calls an entry function other than `main`, before any `main` that the program has.
    fn driver(&mut self) -> Option<String> {
        let Code { module, program, .. } = self.machine.code;
        let entry = Some(&module.functions[program.entry]).filter(|it| !is_main(it))?;
        let call = self.seen.entry.as_ref()?;
        let mut driver = Driver::default();
        for (index, (attributes, value)) in entry.parameters.iter().zip(&call.arguments).enumerate() {
            let (ty, argument) = match (attributes.byval, &value[..]) {
                (Some(ty), [pointer]) => {
                    let name = format!("struct parameter{index}");
                    driver.definitions += &spelling::struct_in_memory(&format!("parameter{index}"), &module.types, ty);
                    driver.statements.push(format!("static {name} argument{index};"));
                    let bytes = self.supply_object(call, pointer.object()?);
                    driver.statements.extend(spelling::stores(&format!("&argument{index}"), &bytes));
                    (name, format!("argument{index}"))
                }
                (None, [pointer]) if pointer.object().is_some() => {
                    ("void *".into(), self.pointer(&mut driver, call, pointer)?)
                }
                _ => self.in_registers(&mut driver, index, entry.registers[index].ty, value, attributes.zeroext)?,
            };
            driver.parameters.push(ty);
            driver.arguments.push(argument);
        }
        let is_argument = |read: &&Read| read.user.is_none() && !matches!(read.key, InputKey::Byte { .. });
        self.supplied.extend(self.reads().take(call.reads).filter(is_argument).map(|read| read.key));

        let (name, label) = match is_identifier(&entry.name) && !self.build.is_ir() {
            true => (self.reachable_name(entry), String::new()),
            false => ("unspool_entry".into(), spelling::label(&entry.name)),
        };
        let has_main = module.functions.iter().any(|it| is_main(it) && it.has_body());
        let start = if has_main { "__attribute__((constructor)) static void unspool_start" } else { "int main" };
        let Driver { mut definitions, mut parameters, mut arguments, mut statements, .. } = driver;
        // The IR has a parameter where C has a large result.
        let result = match entry.parameters.first().and_then(|first| first.sret) {
            Some(ty) => {
                parameters.remove(0);
                arguments.remove(0);
                definitions += &spelling::struct_in_memory("result", &module.types, ty);
                "struct result"
            }
            None => "void",
        };
        let parameters = if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
        statements.extend([format!("{name}({});", arguments.join(", ")), "exit(0);".into()]);
        let statements = statements.join("\n    ");
        Some(format!("{definitions}{result} {name}({parameters}){label};\n\n{start}(void) {{\n    {statements}\n}}\n"))
    }

    /// The type and the value of an argument.
    fn in_registers(
        &self,
        driver: &mut Driver,
        index: usize,
        ty: TypeId,
        value: &[Scalar],
        unsigned: bool,
    ) -> Option<(String, String)> {
        let (types, leaves) = (&self.machine.code.module.types, self.machine.code.leaves(ty).ok()?);
        let names: Vec<&str> = leaves.iter().map(|&ty| c_type(types, ty, unsigned)).collect::<Option<_>>()?;
        let literals = leaves.iter().zip(value).map(|(&ty, leaf)| spelling::literal(types, ty, &leaf.bits, unsigned));
        let literals = literals.format(", ").to_string();
        if let [name] = names[..] {
            return Some((name.into(), literals));
        }
        driver.definitions += &spelling::struct_of(&format!("parameter{index}"), &names);
        Some((format!("struct parameter{index}"), format!("(struct parameter{index}){{{literals}}}")))
    }

    /// An argument that points into an object, which may be a global or be shared with other arguments.
    fn pointer(&mut self, driver: &mut Driver, call: &EntryCall, pointer: &Scalar) -> Option<String> {
        let id = pointer.object()?;
        let (object, name) = (&call.memory[id], format!("unspool_object{}", id.index()));
        if !driver.objects.contains(&id) {
            driver.objects.push(id);
            if let Kind::Global(global) = object.kind {
                let global = &self.machine.code.module.globals[global];
                let is_defined_in_c = global.initialiser.is_some() && !self.build.is_ir();
                // It may be static.
                let alias =
                    format!("extern char {name} __attribute__((alias({})));", spelling::string(global.name.bytes()));
                self.preamble.extend(is_defined_in_c.then_some(alias));
                let label = if is_defined_in_c { String::new() } else { spelling::label(&global.name) };
                driver.definitions += &format!("extern char {name}[]{label};\n");
            } else {
                driver.definitions += &format!("static _Alignas(32) char {name}[{}];\n", object.size);
                driver.statements.extend(spelling::stores(&name, &self.supply_object(call, id)));
            }
        }
        Some(match call.memory.offset(id, pointer) {
            0 => name,
            offset => format!("{name} + {offset}"),
        })
    }

    /// The bytes other than zero of an object that the start-up code has made, which the caller is to set.
    fn supply_object(&mut self, call: &EntryCall, id: ObjectId) -> Bytes {
        let (machine, object) = (self.machine, &call.memory[id]);
        let Kind::Local(function, register) = object.kind else { return Bytes::new() };
        let made = machine.code.module.functions[function].registers[register].definition;
        let mut bytes = made.map(|made| self.supply_bytes(Site::At(ScopeId::ROOT, made))).unwrap_or_default();
        let byte = |offset| {
            let found = object.contents.read(offset, 1, false, false, machine.reads().inputs()).ok()?;
            Some((offset, found.scalar.bits.low() as u8))
        };
        bytes.extend((0..object.size.min(LARGEST_FILLED)).filter_map(byte));
        bytes.retain(|_, byte| *byte != 0);
        bytes
    }
}

/// Clang gives it the second name for WebAssembly.
fn is_main(function: &Function) -> bool {
    matches!(&*function.name, "main" | "__main_argc_argv")
}

/// The pieces of a call to the entry.
#[derive(Default)]
struct Driver {
    definitions: String,
    parameters: Vec<String>,
    arguments: Vec<String>,
    statements: Vec<String>,
    /// Those that have been defined.
    objects: Vec<ObjectId>,
}
