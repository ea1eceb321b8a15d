//! What the source calls objects, their parts and the places in the code.

mod arguments;

use super::memory::{Kind, Life, Object};
use super::parts::Part;
use super::source_types::{CType, Notation, ends_flexibly};
use super::text::{string_literal, without_backticks};
use super::value::{Poison, Scalar};
use crate::ir::{
    self, ConstantKind, FunctionId, GlobalId, InstructionId, Module, Operand, RegisterId, Type, Variable, VariableId,
};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

/// A heap block is named after the pointer that holds it, which in a linked list grows with each node.
const LONGEST_HOLDER: usize = 40;
const LONGEST_QUOTE: usize = 24;
/// How clang's names for its own locals begin.
const TEMPORARIES: [&str; 7] = ["tmp", "agg.", "ref.tmp", "coerce", "retval", "byval-temp", "indirect-arg-temp"];

pub(super) struct Names<'a> {
    pub module: &'a Module,
    /// The variable that lives at the address in a register.
    locals: OnceCell<FxHashMap<(FunctionId, RegisterId), VariableId>>,
    globals: OnceCell<FxHashMap<GlobalId, VariableId>>,
}

/// A C expression, as in `points[2].x`.
#[derive(Clone, Debug)]
pub(super) struct Path {
    pub text: String,
    pub ty: Option<CType>,
}

pub(super) fn bytes(count: u64) -> String {
    format!("{count} byte{}", if count == 1 { "" } else { "s" })
}

impl<'a> Names<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self { module, locals: OnceCell::new(), globals: OnceCell::new() }
    }

    /// An instruction with no line of its own, such as one that makes a local, goes by the nearest in its block.
    pub fn nearest_in_source(&self, id: InstructionId) -> InstructionId {
        let (module, instruction) = (self.module, &self.module.instructions[id]);
        let block = &module.functions[instruction.function].blocks[instruction.block].range;
        let has_line = |&id: &InstructionId| {
            module.instructions[id].location.is_some_and(|it| module.debug.locations[it].line > 0)
        };
        let nearby = (id.0..block.end).chain((block.start..id.0).rev()).map(InstructionId);
        nearby.take_while(|_| !module.debug.locations.is_empty()).find(has_line).unwrap_or(id)
    }

    /// As in "line 7": of the source if debug info gives one, and otherwise of the IR.
    pub fn line(&self, id: InstructionId) -> String {
        if self.module.debug.cites_ir {
            return format!("line {}", self.module.instructions[id].span.line);
        }
        let instruction = &self.module.instructions[self.nearest_in_source(id)];
        let debug = &self.module.debug;
        match instruction.location.map(|location| &debug.locations[location]).filter(|it| it.line > 0) {
            _ if let Some((file, at)) = debug.in_ir_file(instruction.span) => format!("line {} of {file}", at.line),
            Some(at) if debug.project.is_empty() => format!("line {}", at.line),
            Some(at) => format!("line {} of {}", at.line, debug.file_of(at).name.trim_start_matches("./")),
            _ if self.module.debug.locations.is_empty() => format!("line {}", instruction.span.line),
            _ => format!("line {} of the IR", instruction.span.line),
        }
    }

    pub fn function(&self, id: FunctionId) -> &'a str {
        let function = &self.module.functions[id];
        function.subprogram.map_or(&function.name, |subprogram| &self.module.debug.subprograms[subprogram].name)
    }

    /// The function in whose source an instruction stands, which differs from its own if it was inlined.
    pub fn function_at(&self, id: InstructionId) -> &'a str {
        let (instruction, debug) = (&self.module.instructions[id], &self.module.debug);
        match instruction.location.map(|location| debug.locations[location].scope) {
            Some(scope) => &debug.subprograms[debug.scopes[scope].subprogram].name,
            None => self.function(instruction.function),
        }
    }

    pub fn register(&self, function: FunctionId, register: RegisterId) -> String {
        let name = &self.module.functions[function].registers[register].name;
        if name.starts_with(|first: char| first.is_ascii_digit()) { format!("%{name}") } else { name.clone() }
    }

    /// The function that an instruction calls outright.
    pub fn callee(&self, id: InstructionId) -> Option<FunctionId> {
        let ir::Operation::Call(call) = &self.module.instructions[id].operation else { return None };
        self.module.direct_callee(call.callee)
    }

    pub fn variable(&self, kind: &Kind) -> Option<&'a Variable> {
        let module = self.module;
        let id = match *kind {
            Kind::Global(id) => self.globals.get_or_init(|| module.debug.globals.iter().copied().collect()).get(&id),
            Kind::Local(function, register) => self.locals.get_or_init(|| locals(module)).get(&(function, register)),
            _ => None,
        };
        id.map(|&id| &module.debug.variables[id]).filter(|variable| !variable.name.is_empty())
    }

    /// The variable that a parameter is. Unoptimised code keeps that in memory.
    pub fn parameter(&self, function: FunctionId, register: RegisterId) -> Option<&'a Variable> {
        let (module, function, given) = (self.module, &self.module.functions[function], Operand::Register(register));
        let bound_to = |operand: Operand| {
            let mut bindings = function.bindings.iter();
            bindings.find(|it| matches!(it.place, ir::Place::Value(held) | ir::Place::Address(held) if held == operand))
        };
        let home = || {
            function.blocks.first()?.instructions().find_map(|id| match module.instructions[id].operation {
                ir::Operation::Store { value, pointer, .. } if value == given => bound_to(pointer),
                _ => None,
            })
        };
        Some(&module.debug.variables[bound_to(given).or_else(home)?.variable])
    }

    pub fn result_type(&self, id: FunctionId) -> Option<CType> {
        Some(self.module.debug.subprograms[self.module.functions[id].subprogram?].result?.into())
    }

    /// `None` if nothing tells.
    pub fn returns_signed(&self, id: FunctionId) -> Option<bool> {
        let function = &self.module.functions[id];
        match self.result_type(id) {
            Some(ty) => ty.notation(&self.module.debug).and_then(Notation::sign),
            None if function.result_attributes.zeroext => Some(false),
            None => ir::sign_in_name(&function.name),
        }
    }

    /// What to call a local that the compiler has made for its own ends.
    pub fn temporary(&self, kind: &Kind) -> Option<&'static str> {
        let &Kind::Local(function, register) = kind else { return None };
        let function = Some(&self.module.functions[function]).filter(|it| it.subprogram.is_some())?;
        let register = Some(&function.registers[register]).filter(|_| self.variable(kind).is_none())?;
        let operation = register.definition.map(|id| &self.module.instructions[id].operation);
        let is_numbered = register.name.starts_with(|first: char| first.is_ascii_digit());
        match operation {
            Some(ir::Operation::Alloca { count: Some(_), .. }) if is_numbered => Some("alloca block"),
            _ if register.name.starts_with(".compoundliteral") => Some("compound literal"),
            _ => (is_numbered || TEMPORARIES.iter().any(|stem| register.name.starts_with(stem))).then_some("temporary"),
        }
    }

    /// Whether it is where clang keeps a function's result until it returns.
    pub fn holds_result(&self, kind: &Kind) -> bool {
        matches!(*kind, Kind::Local(function, register) if self.register(function, register) == "retval")
            && self.variable(kind).is_none()
    }

    /// Whether the user knows it by its name. A register's number says less than the name of a function.
    pub fn is_users(&self, kind: &Kind) -> bool {
        !self.is_library(kind) && self.temporary(kind).is_none() && !self.label_of(kind).starts_with('%')
    }

    pub fn is_library(&self, kind: &Kind) -> bool {
        match *kind {
            Kind::Global(id) => self.module.globals[id].library,
            Kind::Function(id) | Kind::Local(id, _) | Kind::Variadic(id) => self.module.functions[id].library,
            Kind::Heap { .. } => false,
        }
    }

    /// The text of a global that is a string literal, in quotes and cut short.
    pub fn quoted(&self, kind: &Kind) -> Option<String> {
        let &Kind::Global(id) = kind else { return None };
        let global = Some(&self.module.globals[id]).filter(|global| global.name.starts_with(".str"))?;
        let ConstantKind::Bytes(text) = &self.module.constants[global.initialiser?].kind else { return None };
        let bytes = text.strip_suffix(&[0]).unwrap_or(text);
        let Ok(text) = std::str::from_utf8(bytes) else {
            let start = &bytes[..bytes.len().min(LONGEST_QUOTE)];
            return Some(string_literal(start) + if start.len() < bytes.len() { "…" } else { "" });
        };
        let start: String = text.chars().take(LONGEST_QUOTE).collect();
        Some(without_backticks(&format!("{start:?}{}", if start.len() < text.len() { "…" } else { "" })))
    }

    /// A word or two, as a label or the start of a path.
    pub fn label(&self, object: &Object) -> String {
        self.label_of(&object.kind)
    }

    pub fn label_of(&self, kind: &Kind) -> String {
        if let Some(variable) = self.variable(kind) {
            return variable.name.clone();
        }
        match *kind {
            _ if let Some(number) = self.argument_number(kind) => self.argument_name(number),
            _ if let Some((function, parameter)) = self.passed_as(kind) => self.register(function, parameter),
            _ if let Some(what) = self.temporary(kind) => what.into(),
            Kind::Function(id) => self.function(id).into(),
            Kind::Global(id) => {
                let name = &self.module.globals[id].name;
                // An optimiser reads the initialiser of a local array in its place.
                let local = name.strip_prefix("__const.").and_then(|rest| rest.split('.').nth(1));
                self.quoted(kind).unwrap_or_else(|| local.unwrap_or(name).into())
            }
            Kind::Local(function, register) => self.register(function, register).trim_end_matches(".addr").into(),
            Kind::Variadic(_) => "...".into(),
            Kind::Heap { number, .. } => format!("block{number}"),
        }
    }

    /// For use in a sentence.
    pub fn object(&self, object: &Object) -> String {
        match (&object.kind, self.quoted(&object.kind)) {
            (_, Some(literal)) => format!("the string {literal}"),
            (Kind::Function(_), _) => format!("the function `{}`", self.label(object)),
            (Kind::Variadic(function), _) => format!("the extra arguments of `{}`", self.function(*function)),
            (Kind::Heap { made, .. }, _) => {
                format!("the block of {} {}", bytes(object.size), self.source(made.instruction))
            }
            (Kind::Local(function, _), _) if let Some(what) = self.temporary(&object.kind) => {
                format!("the {what} in `{}`", self.function(*function))
            }
            (kind, _) if self.passed_as(kind).is_some() => format!("the block of `{}`", self.label(object)),
            _ => format!("`{}`", self.label(object)),
        }
    }

    /// Where it comes from.
    pub fn poison(&self, poison: &Poison) -> String {
        poison.made_by.map_or(String::new(), |id| format!("at {}, ", self.line(id))) + &poison.detail
    }

    /// As in "from `malloc` at line 7".
    pub fn source(&self, call: InstructionId) -> String {
        let from = self.callee(call).map_or("allocated".into(), |callee| format!("from `{}`", self.function(callee)));
        format!("{from} at {}", self.line(call))
    }

    /// Why an object cannot be used, to follow its name and a comma.
    pub fn life(&self, object: &Object) -> String {
        match (object.life, &object.kind) {
            (Life::Freed(at), _) => format!("freed at {}", self.line(at.instruction)),
            (Life::Returned, Kind::Local(function, _) | Kind::Variadic(function)) => {
                format!("a local of `{}`, which has returned", self.function(*function))
            }
            (Life::Unborn, _) => "whose scope has not begun".into(),
            _ => "whose scope has ended".into(),
        }
    }

    /// For a pointer that has no object.
    pub fn stray_pointer(&self, pointer: &Scalar) -> String {
        match pointer.bits.low() {
            0 => "a null pointer".into(),
            offset @ ..4096 => format!("a null pointer plus {offset}"),
            address => format!("a pointer to no object (address {address:#x})"),
        }
    }

    /// A byte of an object. A heap block goes by the name of its holder only if `by_holder`.
    pub fn part(&self, object: &Object, offset: u64, by_holder: bool) -> Part {
        let (debug, label) = (&self.module.debug, self.label(object));
        let count = |element: CType| object.size / element.size(debug).unwrap_or(1);
        let whole = match (self.variable(&object.kind), &object.kind) {
            (Some(variable), _) => Part::new(label, variable.ty.map(CType::from)),
            (_, Kind::Heap { holder: Some((holder, pointee)), .. }) => {
                let (ty, by_holder) = (CType::from(*pointee), by_holder && holder.len() <= LONGEST_HOLDER);
                let text = match holder.starts_with('*') {
                    _ if !by_holder => label,
                    true => format!("({holder})"),
                    false => holder.to_string(),
                };
                match count(ty) > 1 && !ends_flexibly(debug, ty) || offset == object.size {
                    true => Part::array(text, ty, count(ty)),
                    false if by_holder => Part::behind(text, Some(ty)),
                    false => Part::new(text, Some(ty)),
                }
            }
            (_, kind) if let Some((function, parameter)) = self.passed_as(kind) => {
                let pointee = self.parameter(function, parameter).and_then(|it| CType::from(it.ty?).pointee(debug));
                match pointee.map(CType::from) {
                    Some(ty) if ty.notation(debug).is_some() || ty.size(debug).is_some_and(|size| offset >= size) => {
                        Part::array(label, ty, count(ty))
                    }
                    ty => Part::behind(label, ty),
                }
            }
            (_, kind) if let Some(element) = self.argument_type(kind) => Part::array(label, element, count(element)),
            (_, &Kind::Global(id)) if self.quoted(&object.kind).is_none() => {
                return self.part_of_global(id, label, offset);
            }
            _ => Part::new(label, None),
        };
        whole.at(offset)
    }

    /// Debug info leaves out an `extern` variable, but its type in the IR still shows whether it is an array.
    fn part_of_global(&self, id: GlobalId, mut text: String, mut offset: u64) -> Part {
        let (types, mut ty) = (&self.module.types, self.module.globals[id].ty);
        while let Type::Array { element, .. } = types[ty]
            && let stride @ 1.. = types.allocation_size(element)
        {
            (text, offset, ty) = (format!("{text}[{}]", offset / stride), offset % stride, element);
        }
        Part::new(text, None).at(offset)
    }
}

fn locals(module: &Module) -> FxHashMap<(FunctionId, RegisterId), VariableId> {
    let bindings = module.functions.iter().flat_map(|function| &function.bindings);
    let addresses = bindings.filter_map(|binding| match binding.place {
        ir::Place::Address(Operand::Register(register)) => {
            Some(((module.instructions[binding.before].function, register), binding.variable))
        }
        _ => None,
    });
    addresses.collect()
}
