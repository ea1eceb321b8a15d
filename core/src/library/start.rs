//! The code around the entry function: its arguments and other inputs in memory, constructors, and what `exit` does.

use super::aliasing::Sharer;
use super::entry::{self, MAIN};
use super::linker::{Edit, Linker, START};
use super::{Builtin, CONTRACT};
use crate::ir::{Attributes, Call, FunctionId, Import, InstructionId, Operand, Operation, Type, TypeId};
use crate::options::Options;
use num_bigint::BigUint;

/// More arguments than Linux has room for.
const ARGUMENT_LIMIT: u64 = 1 << 20;
/// How many of them are strings that can be read.
const REAL_ARGUMENTS: u64 = 4;
/// The largest object behind a parameter that is filled with input pointers.
const POINTER_FILL_LIMIT: u64 = 4096;

impl Linker<'_> {
    pub(super) fn write_exit(&mut self) {
        let mut body = String::new();
        if self.models.contains("atexit") || self.models.contains("__cxa_atexit") {
            body += "  call void @exit.handlers()\n";
        }
        for destructor in entry::by_priority(self.module, "llvm.global_dtors").into_iter().rev() {
            body += &format!("  call void @{}()\n", self.import(Import::Function(destructor)));
        }
        self.models.extend((!body.is_empty()).then(|| "exit.work".into()));
        self.catalogue.add(format!("define void @exit() {{\n{body}  call void @program.finish()\n  unreachable\n}}"));
    }

    pub(super) fn write_start(&mut self, entry: FunctionId, options: &Options) {
        let module = self.module;
        let function = &module.functions[entry];
        let is_main = MAIN.contains(&function.name.trim_end_matches(CONTRACT));
        let types: Vec<TypeId> = function.registers[..function.parameters.len()].iter().map(|each| each.ty).collect();
        let mut body = String::new();
        for constructor in entry::by_priority(module, "llvm.global_ctors") {
            body += &format!("  call void @{}()\n", self.import(Import::Function(constructor)));
        }

        let is_unsupported = |&ty: &TypeId| matches!(module.types[ty], Type::Unsupported(_));
        if function.variadic || types.iter().chain([&function.result]).any(is_unsupported) {
            let construct = format!("the parameters of the entry function `{}`; call it from a harness", function.name);
            body += &format!("  call void @{}()\n", self.unsupported("entry", construct));
        } else {
            // In a language of one's own, `main` may take just a number.
            let counts_arguments = is_main
                && (types.len() > 1 || module.compiler.is_some())
                && types.first().is_some_and(|&ty| module.types[ty] == Type::Int(self.target.int));
            let needs_argv = counts_arguments
                && types.get(1).is_some_and(|&ty| module.types[ty] == Type::Pointer)
                && self.reads_second_parameter(entry);
            let (mut arguments, mut sharers) = (Vec::new(), Vec::new());
            for (index, &ty) in types.iter().enumerate() {
                let mut attributes = function.parameters[index].clone();
                if index == 0 && counts_arguments {
                    let all: u64 = 1 << (self.target.int - 1);
                    let end = if needs_argv { ARGUMENT_LIMIT.min(all / 8) } else { all };
                    attributes.ranges = vec![(BigUint::from(1u8), BigUint::from(end))];
                }
                let pointee = entry::pointee(module, entry, index);
                if let Some((name, size)) = pointee.filter(|(name, _)| name.starts_with('&')) {
                    attributes.dereferenceable.get_or_insert(size);
                    attributes.noalias |= name.starts_with("&mut");
                }
                let name = self.parameter_name(entry, index);
                let byval = attributes.byval.map(|ty| format!(" byval({})", module.types.spell(ty)));
                let levels =
                    options.pointer_inputs.filter(|_| !is_main && attributes.byval.or(attributes.sret).is_none());
                if let Some((text, pointer)) = levels.and_then(|levels| self.pointer_input(entry, index, levels)) {
                    body += &text;
                    arguments.push(format!("ptr {pointer}"));
                    continue;
                }
                let sharer = Sharer::of(&name, ty, &attributes, pointee.map(|it| it.1));
                let register = sharer.as_ref().map_or(name.clone(), Sharer::register);
                sharers.extend(sharer);
                arguments.push(format!("{}{} %{register}", module.types.spell(ty), byval.unwrap_or_default()));
                body += &match index {
                    1 if needs_argv => self.argument_vector(&self.parameter_name(entry, 0), &name),
                    1 if counts_arguments && module.types[ty] == Type::Pointer => {
                        format!("  %{name} = call ptr @input.pointer($size 2048)\n")
                    }
                    _ => self.argument(index, &name, ty, attributes),
                };
            }
            body += &self.share(&sharers);
            let result = module.types.spell(function.result);
            let promise = if options.uses_result { "noundef " } else { "" };
            body += &format!(
                "  call {promise}{result} @{}({})\n",
                self.import(Import::Function(entry)),
                arguments.join(", ")
            );
        }
        // Only the end of `main` is the end of the program: another function may hand its blocks to its caller.
        let end = if is_main { "exit" } else { "program.stop" };
        self.catalogue.add(format!("define void @{START}() {{\n{body}  call void @{end}()\n  unreachable\n}}"));
    }

    /// A large result comes back through a hidden parameter, and is an input all the same.
    pub(super) fn resolve_input(&mut self, id: InstructionId, call: &Call) {
        let module = self.module;
        let Some(callee) = module.direct_callee(call.callee) else { return };
        let declared = module.functions[callee].parameters.first().and_then(|first| first.sret);
        let Some(ty) = call.arguments.first().and_then(|(_, given)| given.sret.or(declared)) else { return };
        let name = &module.functions[callee].name;
        let name = if is_plain(name) { name } else { "function" };
        let (size, contents) = (module.types.allocation_size(ty), module.types.spell(ty));
        let pointers = match self.module.types.holds_pointer(ty) {
            false => String::new(),
            true if size > POINTER_FILL_LIMIT => {
                let construct = format!("the large result of `{name}`, which holds pointers");
                format!("  call void @{}()\n", self.unsupported(name, construct))
            }
            true => {
                let input = self.declare(name, &contents, Builtin::Input { assumed: false });
                format!("  %value = call {contents} @{input}()\n  store {contents} %value, ptr %result\n")
            }
        };
        let text = format!(
            "define void @?(ptr %result) {{\n  call void @{}()
  call void @input.bytes(ptr %result, $size {size})\n{pointers}  ret void\n}}",
            self.import(Import::Function(callee))
        );
        let symbol = self.generate(name, text);
        self.edit(id, Edit::Callee(symbol));
    }

    /// The start function's other registers all have a dot in their names.
    pub(super) fn parameter_name(&self, entry: FunctionId, index: usize) -> String {
        let function = &self.module.functions[entry];
        let name = &function.registers[index].name;
        if is_plain(name) { name.clone() } else { format!("argument.{}", index + 1) }
    }

    pub(super) fn argument(&mut self, index: usize, name: &str, ty: TypeId, attributes: Attributes) -> String {
        let types = &self.module.types;
        let pointee = attributes.byval.or(attributes.sret);
        let size = pointee.map(|ty| types.allocation_size(ty)).or(attributes.dereferenceable);
        let Some(size) = size.filter(|_| types[ty] == Type::Pointer) else {
            let ty = types.spell(ty);
            let symbol = self.declare(name, &ty, Builtin::Argument(index as u32));
            self.plan.promises.push((symbol.clone(), attributes));
            return format!("  %{name} = call {ty} @{symbol}()\n");
        };
        let alignment = attributes.alignment.or(pointee.map(|ty| types.alignment(ty))).unwrap_or(1);
        let object = format!("  %{name} = alloca [{size} x i8], align {alignment}\n");

        // A pointer read from uninitialised memory points nowhere, but these may point anywhere.
        let word = u64::from(self.target.size).div_ceil(8);
        let contents = match (attributes.byval, attributes.sret) {
            (Some(ty), _) if self.module.types.holds_pointer(ty) => types.spell(ty),
            (None, None) if alignment >= word && size >= word && self.follows_pointers() => {
                format!("[{} x ptr]", size / word)
            }
            _ => return object,
        };
        if size > POINTER_FILL_LIMIT {
            let construct = format!("the large parameter `{name}`, which may hold pointers; write a harness");
            return format!("{object}  call void @{}()\n", self.unsupported("entry", construct));
        }
        let symbol = self.declare(name, &contents, Builtin::Input { assumed: false });
        format!(
            "{object}  %{name}.value = call {contents} @{symbol}()\n  store {contents} %{name}.value, ptr %{name}\n"
        )
    }

    /// Whether the program loads a pointer from anywhere but a variable of its own.
    fn follows_pointers(&self) -> bool {
        let module = self.module;
        module.instructions.iter().any(|instruction| match instruction.operation {
            Operation::Load { pointer: Operand::Register(from), .. }
                if module.types[instruction.ty] == Type::Pointer =>
            {
                let definition = module.functions[instruction.function].registers[from].definition;
                !definition.is_some_and(|id| matches!(module.instructions[id].operation, Operation::Alloca { .. }))
            }
            _ => false,
        })
    }

    /// Unoptimised code copies each parameter to a local, which is no use of it unless the local is used again.
    fn reads_second_parameter(&self, entry: FunctionId) -> bool {
        let module = self.module;
        let function = &module.functions[entry];
        let users = |value: Operand| {
            let operations = function.instructions().map(|id| &module.instructions[id].operation);
            operations.filter(move |operation| operation.operands().contains(&value))
        };
        let is_idle_local = |value: Operand| {
            let Operand::Register(register) = value else { return false };
            let definition = function.registers[register].definition.map(|id| &module.instructions[id].operation);
            matches!(definition, Some(Operation::Alloca { .. })) && users(value).count() == 1
        };
        users(Operand::Register(crate::ir::RegisterId(1)))
            .any(|user| !matches!(*user, Operation::Store { pointer, .. } if is_idle_local(pointer)))
    }

    /// A table of input pointers, of which the first few are strings. Linux allows those 2^17 bytes.
    fn argument_vector(&mut self, argc: &str, argv: &str) -> String {
        let word = u64::from(self.target.size).div_ceil(8);
        let mut text = format!("  %argv.first = alloca ptr, $size {REAL_ARGUMENTS}\n");
        for index in 0..REAL_ARGUMENTS {
            let name = format!("argv.{index}");
            let length = self.declare(&format!("{name}.length"), "i17", Builtin::Input { assumed: false });
            text += &format!(
                "  %{name}.short = call i17 @{length}()
  %{name}.length = zext i17 %{name}.short to i32
  %{name}.size = add i32 %{name}.length, 1
  %{name} = alloca i8, i32 %{name}.size
  %{name}.end = getelementptr i8, ptr %{name}, i32 %{name}.length
  store i8 0, ptr %{name}.end
  %{name}.entry = getelementptr ptr, ptr %argv.first, $size {index}
  store ptr %{name}, ptr %{name}.entry\n"
            );
        }
        let (fill, real) = (self.declare("argv", "void", Builtin::InputPointers), REAL_ARGUMENTS * word);
        text + &format!(
            "  %argv.entries = add $int %{argc}, 1
  %argv.bytes = mul $int %{argc}, {word}
  %{argv} = alloca ptr, $int %argv.entries
  call void @{fill}(ptr %{argv}, $int %argv.bytes)
  %argv.few = icmp ult $int %argv.bytes, {real}
  %argv.real = select i1 %argv.few, $int %argv.bytes, $int {real}
  call void @llvm.memcpy(ptr %{argv}, ptr %argv.first, $int %argv.real)
  %argv.end = getelementptr ptr, ptr %{argv}, $int %{argc}
  store ptr null, ptr %argv.end\n"
        )
    }
}

/// Whether library text can use the name as it is.
pub(super) fn is_plain(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}
