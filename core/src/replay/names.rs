//! What the source calls objects, their parts and the places in the code.

use super::access::Place;
use super::machine::Machine;
use super::memory::{Kind, Life, Object};
use super::source_types::{CType, DEEPEST_TYPE, Parts};
use super::value::Scalar;
use crate::ir::{
    self, ConstantKind, FunctionId, GlobalId, InstructionId, Module, Operand, RegisterId, Variable, VariableId,
};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

/// A heap block is named after the pointer that holds it, which in a linked list grows with each node.
const LONGEST_HOLDER: usize = 40;
const LONGEST_QUOTE: usize = 24;

pub(super) struct Names<'a> {
    module: &'a Module,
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

    /// As in "line 7": of the source if debug info gives one, and otherwise of the IR.
    pub fn line(&self, id: InstructionId) -> String {
        let instruction = &self.module.instructions[id];
        match instruction.location.map(|location| self.module.debug.locations[location].line) {
            Some(line @ 1..) => format!("line {line}"),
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

    pub fn is_library(&self, kind: &Kind) -> bool {
        match *kind {
            Kind::Global(id) => self.module.globals[id].library,
            Kind::Function(id) | Kind::Local(id, _) | Kind::Variadic(id) => self.module.functions[id].library,
            Kind::Heap { .. } => false,
        }
    }

    /// The text of a global that is a string literal, in quotes and cut short.
    pub fn literal(&self, kind: &Kind) -> Option<String> {
        let &Kind::Global(id) = kind else { return None };
        let global = Some(&self.module.globals[id]).filter(|global| global.name.starts_with(".str"))?;
        let ConstantKind::Bytes(text) = &self.module.constants[global.initialiser?].kind else { return None };
        let text = String::from_utf8_lossy(text.strip_suffix(&[0]).unwrap_or(text));
        let start: String = text.chars().take(LONGEST_QUOTE).collect();
        Some(format!("{start:?}{}", if start.len() < text.len() { "…" } else { "" }))
    }

    /// A word or two, as a label or the start of a path.
    pub fn label(&self, object: &Object) -> String {
        if let Some(variable) = self.variable(&object.kind) {
            return variable.name.clone();
        }
        match object.kind {
            Kind::Function(id) => self.function(id).into(),
            Kind::Global(id) => self.literal(&object.kind).unwrap_or_else(|| self.module.globals[id].name.clone()),
            Kind::Local(function, register) => self.register(function, register).trim_end_matches(".addr").into(),
            Kind::Variadic(_) => "...".into(),
            Kind::Heap { number, .. } => format!("block{number}"),
        }
    }

    /// For use in a sentence.
    pub fn object(&self, object: &Object) -> String {
        match (&object.kind, self.literal(&object.kind)) {
            (_, Some(literal)) => format!("the string {literal}"),
            (Kind::Function(_), _) => format!("the function `{}`", self.label(object)),
            (Kind::Variadic(function), _) => format!("the extra arguments of `{}`", self.function(*function)),
            (Kind::Heap { made, .. }, _) => {
                format!("the block of {} {}", bytes(object.size), self.source(made.instruction))
            }
            _ => format!("`{}`", self.label(object)),
        }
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

    /// The variable, element or field that starts at `offset` and has `size` bytes. With no size, the outermost one.
    /// A heap block goes by the name of its holder only if `by_holder`.
    pub fn path(&self, object: &Object, mut offset: u64, size: Option<u64>, by_holder: bool) -> Path {
        let debug = &self.module.debug;
        let mut text = self.label(object);
        let mut ty = self.variable(&object.kind).and_then(|variable| variable.ty).map(CType::from);
        let mut through_pointer = false;
        if let Kind::Heap { holder: Some((holder, pointee)), .. } = &object.kind
            && let Some(stride) = CType::from(*pointee).size(debug)
        {
            let by_holder = by_holder && holder.len() <= LONGEST_HOLDER;
            if by_holder {
                text = if holder.starts_with('*') { format!("({holder})") } else { holder.to_string() };
            }
            ty = Some((*pointee).into());
            if object.size / stride > 1 && !ends_flexibly(debug, (*pointee).into()) || offset == object.size {
                text += &format!("[{}]", offset / stride);
                offset %= stride;
            } else {
                through_pointer = by_holder;
            }
        }
        for _ in 0..DEEPEST_TYPE {
            let Some(outer) = ty.filter(|_| offset > 0 || size.is_some()) else { break };
            let (step, inner, start) = match outer.parts(debug) {
                Parts::Elements(element, _) => {
                    let Some(stride) = element.size(debug).filter(|&stride| size.unwrap_or(0) <= stride) else { break };
                    (format!("[{}]", offset / stride), element, offset / stride * stride)
                }
                Parts::Members(members) => {
                    let holds = |member: &&ir::Member| {
                        let (start, length) = (member.offset_bits / 8, CType::from(member.ty).size(debug));
                        member.field_bits.is_none()
                            && start <= offset
                            && length.is_none_or(|length| offset - start + size.unwrap_or(1) <= length)
                    };
                    let Some(member) = members.iter().find(holds) else { break };
                    let step = if member.name.is_empty() { String::new() } else { format!(".{}", member.name) };
                    (step, member.ty.into(), member.offset_bits / 8)
                }
                Parts::None => break,
            };
            text = match step.strip_prefix('.') {
                _ if step.is_empty() || !std::mem::take(&mut through_pointer) => text + &step,
                Some(field) => format!("{text}->{field}"),
                None => format!("(*{text}){step}"),
            };
            (ty, offset) = (Some(inner), offset - start);
        }
        if through_pointer {
            text.insert(0, '*');
        }
        if offset > 0 {
            text += &format!(" at byte {offset}");
        }
        Path { text, ty: ty.filter(|ty| offset == 0 && (size.is_none() || ty.size(debug) == size)) }
    }
}

/// Whether a struct's last member is an array that takes up whatever room follows.
pub(super) fn ends_flexibly(debug: &ir::DebugInfo, ty: CType) -> bool {
    let Parts::Members([.., last]) = ty.parts(debug) else { return false };
    matches!(CType::from(last.ty).parts(debug), Parts::Elements(_, None | Some(0)))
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

impl Machine<'_> {
    /// A heap block takes its name and type from the first typed pointer that it is stored in.
    pub fn name_block(&mut self, pointer: &Scalar, (holder, offset): Place) {
        let memory = &self.state.memory;
        let unnamed = |&block: &_| matches!(memory[block].kind, Kind::Heap { holder: None, .. });
        let Some(block) = pointer.object().filter(unnamed).filter(|&block| memory.offset(block, pointer) == 0) else {
            return;
        };
        let size = u64::from(self.module.types.pointer_width() / 8);
        let path = self.names.path(&memory[holder], offset, Some(size), true);
        if let Some(pointee) = path.ty.and_then(|ty| ty.pointee(&self.module.debug))
            && let Kind::Heap { holder, .. } = &mut self.state.memory[block].kind
        {
            *holder = Some((path.text.into(), pointee));
        }
    }
}
