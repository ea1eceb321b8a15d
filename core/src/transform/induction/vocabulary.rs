//! The numbers that a loop's invariants may be about, and how each is read.

use super::expression::Int;
use super::reach::Reach;
use crate::analysis::{LoopId, Program};
use crate::ir::{BlockId, Builder, CastOp, Function, FunctionId, GlobalId, LexicalScopeId, Module, Operand, Operation};
use crate::ir::{Place, Predicate, RegisterId, Shape, SourceTypeId, Type, TypeId, VariableId};
use crate::library::{ProofCall, definition, plain_id};
use rustc_hash::{FxHashMap, FxHashSet};

const MOST_VARIABLES: usize = 64;
/// Of members within members. Debug info is not checked for cycles.
const DEEPEST_MEMBER: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Root {
    /// The contents of an alloca that needs no memory.
    Local(RegisterId, TypeId),
    /// Of the loop's head.
    Phi(RegisterId, TypeId),
    /// One that is set before the loop.
    Register(RegisterId),
    Global(GlobalId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Aspect {
    Value,
    IsSet,
    Offset,
    Size,
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    /// Of the integer or pointer that it is an aspect of.
    name: String,
    aspect: Aspect,
    pub ty: Int,
    /// Whether the name means this variable in C at the loop.
    pub is_in_scope: bool,
    pub(super) root: Root,
    /// Each is added to the value so far, and what lies there is read.
    pub(super) offsets: Vec<u64>,
}

impl Variable {
    fn name(&self, on_entry: bool) -> String {
        if on_entry { format!("__CPROVER_loop_entry({})", self.name) } else { self.name.clone() }
    }

    pub fn spell(&self, on_entry: bool) -> String {
        let name = self.name(on_entry);
        match self.aspect {
            Aspect::Value => name,
            Aspect::IsSet => format!("({name} != 0)"),
            Aspect::Offset => format!("__CPROVER_POINTER_OFFSET({name})"),
            Aspect::Size => format!("__CPROVER_OBJECT_SIZE({name})"),
        }
    }

    /// If this is whether a pointer is set, that pointer.
    pub fn tested_pointer(&self, on_entry: bool) -> Option<String> {
        (self.aspect == Aspect::IsSet).then(|| self.name(on_entry))
    }

    pub fn is_integer(&self) -> bool {
        self.aspect == Aspect::Value
    }

    /// `homes` has the alloca that stands for each phi.
    pub(super) fn read(&self, builder: &mut Builder, homes: &FxHashMap<RegisterId, Operand>, counts: bool) -> Operand {
        let call = |builder: &mut Builder, call: ProofCall, ty, arguments: &[Operand]| {
            let name = format!("proof-{call}.{}", builder.spell(ty));
            builder.call_named(&name, Some(ty), arguments).expect("it has a result")
        };
        let mut value = match self.root {
            Root::Local(alloca, ty) => builder.load(ty, Operand::Register(alloca)),
            Root::Phi(phi, ty) => builder.load(ty, homes[&phi]),
            Root::Register(register) => Operand::Register(register),
            Root::Global(global) => builder.address_of(global),
        };
        let (pointer, own) = (builder.intern(Type::Pointer), builder.intern(Type::Int(self.ty.width)));
        for (place, &offset) in self.offsets.iter().enumerate() {
            let ty = if self.is_integer() && place + 1 == self.offsets.len() { own } else { pointer };
            let arguments = [value, builder.integer(64, offset.into()), builder.truth(counts)];
            value = call(builder, ProofCall::Peek, ty, &arguments);
        }
        if self.offsets.is_empty() {
            value = call(builder, ProofCall::Plain, builder.type_of(value), &[value]);
        }
        match self.aspect {
            Aspect::Value => value,
            Aspect::Offset => call(builder, ProofCall::Offset, own, &[value]),
            Aspect::Size => call(builder, ProofCall::Size, own, &[value]),
            Aspect::IsSet => {
                let null = builder.null();
                let is_set = builder.compare(Predicate::Ne, value, null);
                builder.resize(is_set, CastOp::ZExt, self.ty.width)
            }
        }
    }
}

struct Collector<'a> {
    module: &'a Module,
    variables: Vec<Variable>,
}

pub(crate) fn vocabulary(program: &Program, id: FunctionId, within: LoopId) -> Vec<Variable> {
    let (module, analysis) = (&program.module, program.analysis(id));
    let (function, loops, debug) = (&module.functions[id], &analysis.loops, &module.debug);
    let (head, live) = (loops.loops[within].head, live_at(program, id, loops.loops[within].head));
    let inside =
        || loops.order[loops.loops[within].extent.clone()].iter().flat_map(|&it| function.blocks[it].instructions());
    let scopes = scopes_around(module, function, head);
    let is_visible = |variable: VariableId| debug.variables[variable].scope.is_none_or(|scope| scopes.contains(&scope));
    let (mut collector, mut names) = (Collector { module, variables: Vec::new() }, FxHashSet::default());

    let mut described = FxHashSet::default();
    for binding in function.bindings.iter().rev().filter(|it| it.fragment.is_none() && function.optnone) {
        let (Place::Address(Operand::Register(register)), source) = (binding.place, &debug.variables[binding.variable])
        else {
            continue;
        };
        let is_declared =
            loops.position[module.instructions[binding.before].block.index()] < loops.position[head.index()];
        let moves = inside().any(|it| matches!(module.instructions[it].operation, Operation::Store { pointer, .. } if pointer == Operand::Register(register)));
        let (root, offsets) = match live.get(&register) {
            Some(&ty) => (Root::Local(register, ty), vec![]),
            None if !is_declared || !is_visible(binding.variable) => continue,
            // What the loop neither reads nor writes may still be the plainest name for a bound.
            None if analysis.promotable.contains(&register) => {
                match definition(module, id, Operand::Register(register)) {
                    Some(&Operation::Alloca { element, .. }) if !moves && module.types[element] != Type::Pointer => {
                        (Root::Local(register, element), vec![])
                    }
                    _ => continue,
                }
            }
            None => (Root::Register(register), vec![0]),
        };
        if let Some(ty) = source.ty.filter(|_| described.insert(register) && !source.name.starts_with("__")) {
            let whole = Variable {
                is_in_scope: names.insert(&source.name),
                ..Variable::at(source.name.clone(), root, offsets)
            };
            collector.add_typed(whole, ty, !moves, 0);
        }
    }
    collector.variables.reverse();

    // Without a source, registers stand for variables.
    let is_outside = |register: RegisterId| {
        function.registers[register].definition.is_none_or(|it| !loops.contains(within, module.instructions[it].block))
    };
    let named = |register: RegisterId| format!("%{}", function.registers[register].name);
    let is_entered_at_head =
        function.edges.iter().all(|it| it.1 == head || loops.contains(within, it.0) || !loops.contains(within, it.1));
    for instruction in
        inside().map(|it| &module.instructions[it]).filter(|_| !function.optnone || function.subprogram.is_none())
    {
        if let (Operation::Phi(_), Some(phi)) =
            (&instruction.operation, instruction.result.filter(|_| instruction.block == head))
        {
            collector.add_untyped(Variable::at(named(phi), Root::Phi(phi, instruction.ty), vec![]), instruction.ty);
        }
        for operand in instruction.operation.operands() {
            let Operand::Register(register) = operand else { continue };
            let (root, ty) = match live.get(&register) {
                Some(&ty) => (Root::Local(register, ty), ty),
                None => (Root::Register(register), function.registers[register].ty),
            };
            let is_alloca = function.registers[register]
                .definition
                .is_some_and(|it| matches!(module.instructions[it].operation, Operation::Alloca { .. }));
            if (live.contains_key(&register) || !is_alloca && is_entered_at_head)
                && is_outside(register)
                && described.insert(register)
            {
                collector.add_untyped(Variable::at(named(register), root, vec![]), ty);
            }
        }
    }

    for global in Reach::of(module, id)
        .globals
        .into_iter()
        .filter(|&it| !module.globals[it].constant && !module.globals[it].library)
    {
        let whole = |name| Variable::at(name, Root::Global(global), vec![0]);
        match debug.globals.iter().find(|it| it.0 == global).map(|it| (it.1, &debug.variables[it.1])) {
            Some((variable, source)) if let Some(ty) = source.ty => {
                let is_in_scope = is_visible(variable) && names.insert(&source.name);
                collector.add_typed(Variable { is_in_scope, ..whole(source.name.clone()) }, ty, true, 0);
            }
            _ => collector.add_untyped(whole(format!("@{}", module.globals[global].name)), module.globals[global].ty),
        }
    }
    collector.variables.truncate(MOST_VARIABLES);
    collector.variables
}

impl Variable {
    fn at(name: String, root: Root, offsets: Vec<u64>) -> Self {
        Self { name, aspect: Aspect::Value, ty: Int::INT, is_in_scope: false, root, offsets }
    }
}

impl Collector<'_> {
    fn add_pointer(&mut self, pointer: &Variable) {
        let width = self.module.types.pointer_width();
        let aspects = [(Aspect::Size, width, false), (Aspect::IsSet, 8, false), (Aspect::Offset, width, true)];
        let variable = |(aspect, width, signed)| Variable { aspect, ty: Int { width, signed }, ..pointer.clone() };
        self.variables.extend(aspects.map(variable));
    }

    fn add_integer(&mut self, variable: Variable, bits: u64, signed: bool) {
        let is_whole = |ty| self.module.types[ty] == Type::Int(bits as u32);
        if (1..=64).contains(&bits)
            && !matches!(variable.root, Root::Local(_, ty) if variable.offsets.is_empty() && !is_whole(ty))
        {
            self.variables.push(Variable { ty: Int { width: bits as u32, signed }, ..variable });
        }
    }

    fn add_untyped(&mut self, variable: Variable, ty: TypeId) {
        match self.module.types[ty] {
            Type::Int(width) => self.add_integer(variable, width.into(), width > 1),
            Type::Pointer => self.add_pointer(&variable),
            _ => {}
        }
    }

    /// With its members, and if `is_followed` with what it points to.
    fn add_typed(&mut self, variable: Variable, ty: SourceTypeId, is_followed: bool, depth: usize) {
        let debug = &self.module.debug;
        let source = &debug.types[plain_id(debug, ty)];
        let is_pointer = !matches!(variable.root, Root::Local(_, ty) if variable.offsets.is_empty() && self.module.types[ty] != Type::Pointer);
        match &source.shape {
            _ if depth > DEEPEST_MEMBER || self.variables.len() > MOST_VARIABLES => {}
            Shape::Signed | Shape::Character { signed: true } | Shape::Enumeration(_) => {
                self.add_integer(variable, source.bits, true)
            }
            Shape::Unsigned | Shape::Character { signed: false } | Shape::Boolean => {
                self.add_integer(variable, source.bits, false)
            }
            &Shape::Pointer(target) if is_pointer => {
                self.add_pointer(&variable);
                if let Some(target) = target.filter(|_| is_followed) {
                    let (name, offsets) = (format!("*{}", variable.name), [&variable.offsets[..], &[0]].concat());
                    self.add_typed(Variable { name, offsets, ..variable }, target, false, depth + 1);
                }
            }
            Shape::Record { union: false, members } if let Some((last, before)) = variable.offsets.split_last() => {
                for member in members.iter().filter(|it| it.field_bits.is_none() && !it.name.is_empty()) {
                    let name = match variable.name.strip_prefix('*') {
                        Some(pointer) => format!("{pointer}->{}", member.name),
                        None => format!("{}.{}", variable.name, member.name),
                    };
                    let offsets = [before, &[last + member.offset_bits / 8]].concat();
                    self.add_typed(Variable { name, offsets, ..variable.clone() }, member.ty, false, depth + 1);
                }
            }
            _ => {}
        }
    }
}

fn scopes_around(module: &Module, function: &Function, block: BlockId) -> Vec<LexicalScopeId> {
    let location = function.blocks[block].instructions().find_map(|id| module.instructions[id].location);
    let innermost = location.map(|it| module.debug.locations[it].scope);
    std::iter::successors(innermost, |&scope| module.debug.scopes[scope].parent).collect()
}

/// The allocas that need no memory and may be read before they are next written, each with its type.
fn live_at(program: &Program, id: FunctionId, head: BlockId) -> FxHashMap<RegisterId, TypeId> {
    let (module, analysis, function) = (&program.module, program.analysis(id), &program.module.functions[id]);
    // By block and alloca: the type of its first access, if that is a load.
    let mut first_access = FxHashMap::default();
    for at in function.instructions() {
        let instruction = &module.instructions[at];
        let (alloca, loaded) = match instruction.operation {
            Operation::Load { pointer: Operand::Register(alloca), .. } => (Some(alloca), Some(instruction.ty)),
            Operation::Store { pointer: Operand::Register(alloca), .. } => (Some(alloca), None),
            Operation::Alloca { .. } => (instruction.result, None),
            _ => (analysis.markers.get(&at).copied(), None),
        };
        alloca.into_iter().for_each(|alloca| _ = first_access.entry((instruction.block, alloca)).or_insert(loaded));
    }
    let read_type = |&alloca: &RegisterId| {
        let (mut seen, mut pending) = (FxHashSet::from_iter([head]), vec![head]);
        while let Some(block) = pending.pop() {
            match first_access.get(&(block, alloca)) {
                Some(&Some(ty)) => return Some((alloca, ty)),
                Some(None) => {}
                None => {
                    let successors = module.instructions[function.blocks[block].terminator()].operation.successors();
                    pending.extend(successors.into_iter().filter(|&next| seen.insert(next)));
                }
            }
        }
        None
    };
    analysis.promotable.iter().filter_map(read_type).collect()
}
