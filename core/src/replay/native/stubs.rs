//! Definitions of what the program leaves undefined, which give the inputs of the run.

use super::Writer;
use super::spelling::{self, Bytes, c_type, is_identifier, on_call};
use crate::inputs::Site;
use crate::ir::{FunctionId, GlobalId, Operation, Type, TypeId};
use crate::library::{Builtin, is_harness_function};
use crate::options::CheckKind;
use crate::replay::reads::Read;
use crate::replay::value::fields;
use itertools::Itertools;

/// What glibc or the compiler defines.
const PROVIDED: [&str; 5] = ["llvm.", "__assert_fail", "__assert_perror", "__stack_chk", "__cxa"];
/// What is in the IR of a C program, and not in the program.
const INSERTED: [&str; 2] = ["unspool.", "__ubsan"];

impl<'m> Writer<'m, '_> {
    pub(super) fn stubs(&mut self) -> Vec<String> {
        let module = self.machine.code.module;
        let mut parts = Vec::from_iter((0..module.globals.len()).filter_map(|id| self.external(GlobalId::new(id))));
        parts.extend((0..module.functions.len()).filter_map(|id| self.function(FunctionId::new(id))));
        parts
    }

    fn external(&mut self, id: GlobalId) -> Option<String> {
        let module = self.machine.code.module;
        let global = Some(&module.globals[id]).filter(|it| it.initialiser.is_none() && !it.library)?;
        if !is_identifier(&global.name) || ["stdin", "stdout", "stderr", "environ"].contains(&&*global.name) {
            return None;
        }
        let size = module.types.allocation_size(global.ty).max(1);
        let bytes = spelling::initialiser(&self.supply_bytes(Site::Global(id)));
        Some(format!("_Alignas({}) unsigned char {}[{size}] = {bytes};\n", global.alignment.max(1), global.name))
    }

    fn function(&mut self, id: FunctionId) -> Option<String> {
        let function = &self.machine.code.module.functions[id];
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| function.name.starts_with(prefix));
        if function.has_body() || function.library || starts(&PROVIDED) || starts(&INSERTED) && !self.build.is_ir() {
            return None;
        }
        if is_identifier(&function.name) {
            return self.definition(id, &function.name);
        }
        let name = format!("unspool_function{}", id.index());
        let definition = self.definition(id, &name)?;
        let head = definition.lines().find(|line| line.contains(&format!("{name}(")))?;
        let declaration = format!("{}{};\n{head}", head.split(" {").next()?, spelling::label(&function.name));
        Some(definition.replacen(head, &declaration, 1))
    }

    fn definition(&mut self, id: FunctionId, name: &str) -> Option<String> {
        let functions = &self.machine.code.module.functions;
        let function = &functions[id];
        if let Some(input) = functions.iter().rposition(|it| it.library && !it.has_body() && it.name == name)
            && matches!(name, "time" | "klee_range")
        {
            return self.modelled_input(FunctionId::new(input), name);
        }
        let stop =
            |why: &str, failed: bool| format!("unspool_stop({}, {});", spelling::string(why.bytes()), u8::from(failed));
        let (parameters, body) = match self.machine.code.program.builtin(id)? {
            Builtin::Input { .. } if function.noreturn => ("void".into(), "exit(0);".into()),
            Builtin::Input { .. } => {
                let text = match function.parameters.first().and_then(|first| first.sret) {
                    Some(ty) => Some(self.large_input(name, ty)),
                    None => self.input_function(id, name),
                };
                return text.or_else(|| Some(format!("void {name}(void) {{}}\n")));
            }
            Builtin::MakeSymbolic => return Some(self.make_symbolic(id, name)),
            Builtin::Assume => {
                (self.condition(id), format!("if (!holds) {}", stop("An assumption does not hold", false)))
            }
            Builtin::Assert => (self.condition(id), format!("if (!holds) {}", stop("An assertion fails", true))),
            &Builtin::Sanitizer(kind) if self.machine.code.options.checks.contains(kind) => {
                ("void".into(), stop(kind.title(), true))
            }
            Builtin::Sanitizer(_) => return Some(format!("void {name}(void) {{}}\n")),
            Builtin::Fail(CheckKind::Assertion) => ("void".into(), stop(&format!("{} is called", function.name), true)),
            Builtin::Fail(kind) => ("void".into(), stop(kind.title(), true)),
            Builtin::Stop if is_harness_function(name) => ("void".into(), "exit(0);".into()),
            Builtin::Nothing | Builtin::Thread(_) if is_harness_function(name) => {
                return Some(format!("void {name}(void) {{}}\n"));
            }
            // The run does not get here, but the program must link.
            Builtin::Unsupported(what) if what.contains("verifier function") || is_harness_function(name) => {
                ("void".into(), stop(&format!("{} has no model", function.name), false))
            }
            _ => return None,
        };
        Some(format!("void {name}({parameters}) {{\n    {body}\n}}\n"))
    }

    /// The parameter of an assumption or assertion. If it has no prototype, the calls say what it is given.
    fn condition(&mut self, id: FunctionId) -> String {
        let module = self.machine.code.module;
        let function = &module.functions[id];
        let given = module.instructions.iter().filter_map(|instruction| match &instruction.operation {
            Operation::Call(call) if module.direct_callee(call.callee) == Some(id) => {
                Some(module.type_of(instruction.function, call.arguments.first()?.0))
            }
            _ => None,
        });
        let declared = function.parameters.first().map(|_| function.registers[0].ty);
        let types: Vec<TypeId> = declared.map_or_else(|| given.unique().collect(), |ty| vec![ty]);
        let ty = match types[..] {
            [ty] => c_type(&module.types, ty, false),
            [_, _, ..] if module.types[function.result] != Type::Void => {
                self.preamble.push(format!("int {}(_Bool, ...);", function.name));
                Some("_Bool")
            }
            _ => None,
        };
        format!("{} holds", ty.unwrap_or("int"))
    }

    /// Returns what the run got from it, call by call, and then zeros.
    fn input_function(&mut self, id: FunctionId, name: &str) -> Option<String> {
        let (machine, types) = (self.machine, &self.machine.code.module.types);
        let function = &machine.code.module.functions[id];
        let unsigned = machine.code.gives_unsigned(id);
        let leaves = machine.code.leaves(function.result).ok().filter(|leaves| !leaves.is_empty())?;
        let leaf_types: Vec<&str> = leaves.iter().map(|&ty| c_type(types, ty, unsigned)).collect::<Option<_>>()?;
        let calls = self.supply_results(|callee| callee == id, leaves.len());
        let literal =
            |(read, &ty): (&&Read, &TypeId)| spelling::literal(types, ty, &machine.reads().bits_of(read), unsigned);
        let mut values = calls.iter().map(|call| call.iter().zip(&leaves).map(literal).join(", "));
        let (definition, ty, values) = match leaf_types[..] {
            [ty] => (String::new(), ty.to_owned(), values.join(", ")),
            _ => (
                spelling::struct_of(&format!("{name}_result"), &leaf_types),
                format!("struct {name}_result"),
                values.map(|call| format!("{{{call}}}")).join(", "),
            ),
        };
        let count = calls.len();
        Some(format!(
            "{definition}{ty} {name}(void) {{\n    static {ty} const values[{}] = {{{}}};\n    static unsigned next;\n    \
             return values[next < {count} ? next++ : {count}];\n}}\n",
            count + 1,
            if count == 0 { "0" } else { &values }
        ))
    }

    /// The leaves of each result of a function, which the caller is to set.
    fn supply_results(&mut self, is_callee: impl Fn(FunctionId) -> bool, leaves: usize) -> Vec<Vec<&'m Read>> {
        let reads: Vec<&Read> = self.reads().filter(|read| read.callee.is_some_and(&is_callee)).collect();
        self.supplied.extend(reads.iter().map(|read| read.key));
        self.in_order(reads.chunks(leaves.max(1)).map(<[_]>::to_vec), |call| call[0].step)
    }

    /// For a model that returns its one input; `time` also stores it.
    fn modelled_input(&mut self, id: FunctionId, name: &str) -> Option<String> {
        if name != "time" {
            return self.input_function(id, name);
        }
        let wrapper =
            "long time(long *copy) {\n    long now = unspool_time();\n    return copy ? *copy = now : now;\n}\n";
        Some(format!("{}\n{wrapper}", self.input_function(id, "unspool_time")?))
    }

    /// For a struct that comes back in memory. The library fills it with bytes, or if it holds pointers with a value.
    fn large_input(&mut self, name: &str, ty: TypeId) -> String {
        let (machine, module) = (self.machine, self.machine.code.module);
        let is_adapter = |id: FunctionId| module.functions[id].library && module.functions[id].name == name;
        let mut calls = self.supply_symbolic(|call| is_adapter(module.instructions[call].function));
        let fields = fields(&module.types, ty).ok().filter(|_| module.types.holds_pointer(ty)).unwrap_or_default();
        for (bytes, reads) in calls.iter_mut().zip(self.supply_results(is_adapter, fields.len())) {
            for (read, &(_, offset)) in reads.iter().zip(&fields) {
                let bits = machine.reads().bits_of(read);
                bytes.extend(
                    (0..read.width.div_ceil(8)).map(|at| (offset + u64::from(at), (&bits >> (8 * at)).low() as u8)),
                );
            }
        }
        let size = module.types.allocation_size(ty);
        format!(
            "{}struct {name}_result {name}(void) {{
    static struct {name}_result result;\n    char *to = (char *)&result;\n{}    return result;\n}}\n",
            spelling::struct_in_memory(&format!("{name}_result"), &module.types, ty),
            filling(&size.to_string(), &calls)
        )
    }

    fn make_symbolic(&mut self, id: FunctionId, name: &str) -> String {
        let machine = self.machine;
        let calls = self.supply_symbolic(|call| machine.code.names.callee(call) == Some(id));
        format!("void {name}(char *to, __SIZE_TYPE__ size) {{\n{}}}\n", filling("size", &calls))
    }

    /// What each of some calls made symbolic, which the caller is to set.
    fn supply_symbolic(&mut self, is_wanted: impl Fn(crate::ir::InstructionId) -> bool) -> Vec<Bytes> {
        let calls =
            self.seen.made_symbolic.iter().filter(|(site, _)| matches!(*site, Site::At(_, id) if is_wanted(id)));
        self.in_order(calls, |(_, step)| *step).into_iter().map(|&(site, _)| self.supply_bytes(site)).collect()
    }
}

/// Statements that fill `to` with zeros and with the bytes of the present call.
fn filling(size: &str, calls: &[Bytes]) -> String {
    let cases: String =
        calls.iter().zip(1..).map(|(bytes, call)| on_call(call, &spelling::stores("to", bytes))).collect();
    format!(
        "    static unsigned call;\n    call++;\n    for (__SIZE_TYPE__ i = 0; i < {size}; i++) to[i] = 0;\n{cases}"
    )
}
