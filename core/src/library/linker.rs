//! Decides what stands behind each function of the user's module, then adds the library text and rewires the calls.
//!
//! A generated symbol loses its number once it is parsed: `printf-7`, the model of one call, is shown as `printf`.

use super::catalogue::Catalogue;
use super::classify;
use super::meaning::Meaning;
use super::target::{self, Target};
use super::uses::{self, Use};
use super::{Builtin, VENDOR_WITH_UNSIGNED_CHECKS, primitives};
use crate::ir::{
    self, Call, Constant, ConstantId, ConstantKind, Function, FunctionId, GlobalId, Import, InstructionId, Module,
};
use crate::ir::{Operand, Operation, ParseError, Type};
use crate::options::{CheckKind, Checks};
use num_bigint::{BigInt, BigUint};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

pub(super) const START: &str = "program.start";

pub(super) struct Linker<'a> {
    pub module: &'a Module,
    pub target: Target,
    pub checks: Checks,
    /// An optimiser spells any address in a struct as one in its first member, and changes the types of locals.
    pub shows_source_types: bool,
    /// Then all that the language reference allows counts, and not just what code generators do.
    pub is_pair_in_ir: bool,
    pub catalogue: Catalogue,
    pub unsigned_overflow_instrumented: bool,
    /// Those that the entry function's pointers lead to, each with its register.
    pub input_objects: Vec<(ir::SourceTypeId, String)>,
    pub plan: Plan,
    /// The models that the program names.
    pub models: FxHashSet<String>,
    /// By symbol, for the functions that are written for the types of a call.
    pub well_typed: FxHashMap<String, bool>,
    /// For each generated text, its symbol.
    generated: FxHashMap<String, String>,
    uses: FxHashMap<FunctionId, Vec<Use>>,
}

/// The changes to make to the module.
#[derive(Default)]
pub(super) struct Plan {
    text: String,
    /// By function of the user's.
    builtins: Vec<Option<Builtin>>,
    ranges: Vec<(FunctionId, Range<i64>)>,
    /// The generated declarations.
    declared: FxHashMap<String, Builtin>,
    /// The user's functions and variables that the text names.
    imports: Vec<(String, Import)>,
    /// Library declarations whose result keeps the promises of a parameter.
    pub promises: Vec<(String, ir::Attributes)>,
    /// Where pointers to a function lead instead.
    pointers: Vec<(FunctionId, String)>,
    streams: Vec<(GlobalId, &'static str)>,
    edits: Vec<(InstructionId, Edit)>,
}

pub(super) enum Edit {
    Callee(String),
    /// An instruction becomes a call, with its operands as the arguments.
    Call(String),
    Replace(Operation),
    Arguments(Vec<Operand>),
    /// The call becomes an `alloca` of this many bytes.
    Alloca(Operand),
}

impl<'a> Linker<'a> {
    pub fn new(module: &'a Module, checks: Checks, is_optimised: bool) -> Self {
        let target = Target::of(module);
        Self {
            module,
            target,
            checks,
            shows_source_types: !is_optimised,
            is_pair_in_ir: false,
            catalogue: Catalogue::new(target),
            unsigned_overflow_instrumented: target::vendor(module).starts_with(VENDOR_WITH_UNSIGNED_CHECKS),
            input_objects: Vec::new(),
            plan: Plan::default(),
            models: FxHashSet::default(),
            well_typed: FxHashMap::default(),
            generated: FxHashMap::default(),
            uses: FxHashMap::default(),
        }
    }

    pub fn resolve(&mut self, address_taken: &FxHashSet<FunctionId>, stubs: &[String]) {
        let module = self.module;
        let meaning = |(function, diverges): (&Function, bool)| match function.name.strip_prefix("llvm.") {
            _ if !function.has_body() && stubs.contains(&function.name) => {
                Some(Meaning::Builtin(Builtin::Input { assumed: true }))
            }
            Some(name) if self.is_pair_in_ir && (name.starts_with("fmuladd") || name.starts_with("objectsize")) => {
                Some(Meaning::Expanded(name.into()))
            }
            _ => classify::meaning(function, diverges, &self.target, &self.catalogue),
        };
        let meanings: Vec<Option<Meaning>> =
            module.functions.iter().zip(uses::diverging(module)).map(meaning).collect();
        self.models.extend(meanings.iter().filter_map(|meaning| match meaning {
            Some(Meaning::Model(name)) => Some(name.clone()),
            _ => None,
        }));
        if self.models.contains("fdopen") {
            self.models.insert("fopen".into());
        }
        if self.models.contains("tss_create") {
            self.models.insert("pthread_key_create".into());
        }
        self.models.extend((!self.checks.contains(CheckKind::Deadlock)).then(|| "deadlock.unchecked".into()));
        self.write_exit();
        if self.follow_rounding_mode(&meanings) {
            self.models.insert("rounding.direct".into());
        }

        for (index, meaning) in meanings.iter().enumerate() {
            let function = FunctionId::new(index);
            let builtin = meaning.as_ref().map(|meaning| self.resolve_function(function, meaning, address_taken));
            self.plan.builtins.push(builtin);
        }
        for (index, instruction) in module.instructions.iter().enumerate() {
            if let Some((callee, call)) = uses::direct_call(module, instruction)
                && let Some(meaning) = &meanings[callee.index()]
            {
                self.resolve_call(InstructionId::new(index), call, meaning);
            }
            self.resolve_instruction(InstructionId::new(index));
        }
        for (index, global) in module.globals.iter().enumerate() {
            let stream = match global.name.as_str() {
                "stdin" | "__stdinp" => "stdin",
                "stdout" | "__stdoutp" => "stdout",
                "stderr" | "__stderrp" => "stderr",
                _ => continue,
            };
            if global.initialiser.is_none() && module.types[global.ty] == Type::Pointer {
                self.plan.streams.push((GlobalId::new(index), stream));
            }
        }
    }

    /// What the function does when a call has not been rewired, as one through a pointer has not.
    fn resolve_function(&mut self, function: FunctionId, meaning: &Meaning, taken: &FxHashSet<FunctionId>) -> Builtin {
        match meaning {
            Meaning::Builtin(builtin) => return builtin.clone(),
            Meaning::Failure { .. } | Meaning::Panic => return Builtin::Fail(CheckKind::Assertion),
            Meaning::InputIn(range) => {
                self.plan.ranges.push((function, range.clone()));
                return Builtin::Input { assumed: false };
            }
            Meaning::Model(model) if taken.contains(&function) => {
                let symbol = self.adapt_pointer(model);
                self.plan.pointers.push((function, symbol));
            }
            _ => {}
        }
        Builtin::Unsupported(format!("a call to `{}` through a pointer", self.module.functions[function].name))
    }

    fn resolve_call(&mut self, id: InstructionId, call: &Call, meaning: &Meaning) {
        let module = self.module;
        let instruction = &module.instructions[id];
        let argument = |position: usize| call.arguments.get(position).map(|&(value, _)| value);
        let type_of = |value: Operand| &module.types[module.type_of(instruction.function, value)];
        let edit = match meaning {
            Meaning::Builtin(Builtin::Input { .. }) => return self.resolve_input(id, call),
            Meaning::Builtin(_) | Meaning::InputIn(_) => return,
            Meaning::Failure { message } => Edit::Arguments(
                message.and_then(argument).filter(|&text| *type_of(text) == Type::Pointer).into_iter().collect(),
            ),
            Meaning::Panic => Edit::Arguments(
                argument(0).filter(|&text| uses::constant_bytes(module, text).is_some()).into_iter().collect(),
            ),
            Meaning::Model(model) => Edit::Callee(self.adapt_call(id, call, model)),
            Meaning::Expanded(name) => Edit::Callee(self.expand(id, call, name)),
            &Meaning::Formatted { family, medium, has_flag } => {
                Edit::Callee(self.formatted(id, call, family, medium, has_flag))
            }
            Meaning::SanitizerHandler(handler) => return self.resolve_handler(id, handler),
            Meaning::SanitizerTrap => return self.resolve_trap(id, call),
            Meaning::Alloca => match (argument(0), &module.types[instruction.ty]) {
                (Some(size), Type::Pointer) if matches!(type_of(size), Type::Int(_)) => Edit::Alloca(size),
                _ => Edit::Callee(self.misdeclared("alloca")),
            },
        };
        self.edit(id, edit);
    }

    pub fn edit(&mut self, call: InstructionId, edit: Edit) {
        self.plan.edits.push((call, edit));
    }

    pub fn use_of_result(&mut self, call: InstructionId) -> Use {
        let instruction = &self.module.instructions[call];
        let function = instruction.function;
        let uses = self.uses.entry(function).or_insert_with(|| uses::of_registers(self.module, function));
        instruction.result.map_or(Use::None, |result| uses[result.index()])
    }

    /// Adds a definition, in which `@?` stands for its own symbol, and returns that symbol.
    pub fn generate(&mut self, name: &str, text: String) -> String {
        let fresh = format!("{name}-{}", self.generated.len());
        let symbol = self.generated.entry(format!("{name} {text}")).or_insert_with(|| {
            self.catalogue.add(text.replace("@?", &format!("@{fresh}")));
            fresh
        });
        symbol.clone()
    }

    pub fn declare(&mut self, name: &str, result: &str, builtin: Builtin) -> String {
        let fresh = format!("{name}-builtin{}", self.generated.len());
        let symbol = self.generated.entry(format!("{name} {result} {builtin:?}")).or_insert_with(|| {
            self.catalogue.add(format!("declare {result} @{fresh}()"));
            self.plan.declared.insert(fresh.clone(), builtin);
            fresh
        });
        symbol.clone()
    }

    /// The symbol by which generated text names something of the user's.
    pub fn import(&mut self, import: Import) -> String {
        let symbol = match import {
            Import::Function(id) => format!("own.function.{}", id.0),
            Import::Global(id) => format!("own.variable.{}", id.0),
        };
        self.plan.imports.push((symbol.clone(), import));
        symbol
    }

    pub fn unsupported(&mut self, name: &str, construct: String) -> String {
        self.declare(name, "void", Builtin::Unsupported(construct))
    }

    pub fn misdeclared(&mut self, name: &str) -> String {
        let shown = shown_name(name);
        self.unsupported(shown, format!("a call to `{shown}` with other types than its header declares"))
    }

    pub fn finish(self) -> Plan {
        let mut plan = self.plan;
        let callees = plan.edits.iter().filter_map(|(_, edit)| match edit {
            Edit::Callee(symbol) | Edit::Call(symbol) => Some(symbol.as_str()),
            Edit::Alloca(_) => Some("one.byte"),
            Edit::Arguments(_) | Edit::Replace(_) => None,
        });
        let roots = (callees.chain(plan.pointers.iter().map(|(_, symbol)| symbol.as_str())))
            .chain(plan.streams.iter().map(|&(_, stream)| stream))
            .chain([START]);
        let is_named = |name: &str| {
            self.models.contains(name) || self.module.function_named(name).is_some_and(|_| name.starts_with("__cxa"))
        };
        plan.text = self.catalogue.text(roots, &is_named);
        plan
    }
}

impl Plan {
    /// Returns the start function, and every function's builtin.
    pub fn apply(mut self, module: &mut Module) -> Result<(FunctionId, Vec<Option<Builtin>>), ParseError> {
        let (own_functions, own_globals) = (module.functions.len(), module.globals.len());
        let (own_instructions, own_constants) = (module.instructions.len(), module.constants.len());
        ir::parse_library(module, &self.text, &self.imports)?;

        let mut functions = FxHashMap::default();
        for (index, function) in module.functions.iter_mut().enumerate().skip(own_functions) {
            let symbol = std::mem::take(&mut function.name);
            let builtin = || self.declared.remove(&symbol).unwrap_or_else(|| primitives::builtin(&symbol));
            self.builtins.push((!function.has_body()).then(builtin));
            function.name = shown_name(&symbol).into();
            functions.insert(symbol, FunctionId::new(index));
        }
        let mut globals = FxHashMap::default();
        for (index, global) in module.globals.iter().enumerate().skip(own_globals) {
            globals.insert(global.name.clone(), GlobalId::new(index));
        }
        // Wrapping round in a model is not the program's unsigned overflow.
        for instruction in &mut module.instructions[own_instructions..] {
            instruction.instrumentation = matches!(instruction.operation, Operation::Binary { .. });
        }

        let pointers = self.pointers.iter().map(|(declared, symbol)| (*declared, functions[symbol]));
        let replacements: FxHashMap<FunctionId, FunctionId> = pointers.collect();
        for constant in &mut module.constants[..own_constants] {
            if let ConstantKind::Function(function) = &mut constant.kind {
                *function = replacements.get(function).copied().unwrap_or(*function);
            }
        }
        for (symbol, attributes) in self.promises {
            module.functions[functions[&symbol]].result_attributes = attributes;
        }
        for (function, range) in self.ranges {
            restrict(module, function, range);
        }
        for (global, stream) in self.streams {
            module.globals[global].initialiser = module.globals[globals[stream]].initialiser;
        }
        let ty =
            module.constants.iter().rfind(|it| module.types[it.ty] == Type::Pointer).expect("the entry is called").ty;
        let mut address_of = |symbol: &String| {
            module.constants.push(Constant { ty, kind: ConstantKind::Function(functions[symbol]) });
            Operand::Constant(ConstantId::new(module.constants.len() - 1))
        };
        for (id, edit) in self.edits {
            match (edit, &mut module.instructions[id].operation) {
                (Edit::Callee(symbol), Operation::Call(call)) => call.callee = address_of(&symbol),
                (Edit::Call(symbol), operation) => {
                    let arguments = operation.operands().into_iter().map(|it| (it, Default::default())).collect();
                    *operation = Operation::Call(Box::new(Call {
                        callee: address_of(&symbol),
                        arguments,
                        result_attributes: Default::default(),
                    }));
                }
                (Edit::Arguments(values), Operation::Call(call)) => {
                    call.arguments = values.into_iter().map(|value| (value, ir::Attributes::default())).collect();
                }
                (Edit::Replace(other), operation) => *operation = other,
                (Edit::Alloca(size), operation) => {
                    let element = module.globals[globals["one.byte"]].ty;
                    *operation = Operation::Alloca { element, count: Some(size), alignment: 16 };
                }
                _ => {}
            }
        }
        Ok((functions[START], self.builtins))
    }
}

fn shown_name(symbol: &str) -> &str {
    symbol.split('-').next().unwrap_or(symbol)
}

/// Keeps an input in its range, if its type is an integer that holds more.
fn restrict(module: &mut Module, function: FunctionId, range: Range<i64>) {
    let function = &mut module.functions[function];
    let Type::Int(width) = module.types[function.result] else { return };
    let modulus = BigInt::from(1) << width;
    if BigInt::from(range.end - range.start) < modulus {
        let bits = |bound: i64| -> BigUint { ((bound + &modulus) % &modulus).into_parts().1 };
        function.result_attributes.ranges = vec![(bits(range.start), bits(range.end))];
    }
}
