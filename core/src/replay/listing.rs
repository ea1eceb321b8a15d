//! The inputs of a run as scalars under their C names: one that holds a struct is taken apart.

use super::code::Code;
use super::contents::Cause;
use super::names::Path;
use super::number::Number;
use super::parts::{Leaf, Part};
use super::reads::{Read, Reads, Role};
use super::source_types::CType;
use super::value::fields;
use crate::inputs::InputKey;
use crate::ir::{self, FunctionId, InstructionId, Operand, Operation, RegisterId};
use crate::library::Builtin;
use rustc_hash::FxHashMap;

/// How an input that is poison is shown, and typed.
pub(super) const POISON: &str = "poison";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ReadInput {
    /// Of its first byte, if it is in memory.
    pub key: InputKey,
    pub name: String,
    pub value: String,
}

/// An input that means something to the user, or a part of one.
#[derive(Clone, Debug)]
pub(super) struct Listed {
    pub input: ReadInput,
    /// With the notation of this part.
    pub read: Read,
    pub leaf: Leaf,
    pub bits: Number,
}

/// Tells equal names apart, as `n#1` and `n#2`.
pub(super) fn number_repeats(mut names: Vec<&mut String>) {
    let mut counts = FxHashMap::<String, (usize, usize)>::default();
    for name in &names {
        counts.entry((*name).clone()).or_default().0 += 1;
    }
    for name in &mut names {
        if let Some((2.., so_far)) = counts.get_mut(*name) {
            *so_far += 1;
            **name += &format!("#{so_far}");
        }
    }
}

pub(super) fn listed_inputs(code: &Code, reads: &Reads) -> Vec<Listed> {
    let mut listed: Vec<Listed> = reads.list().iter().flat_map(|read| list(code, reads, read)).collect();
    number_repeats(listed.iter_mut().map(|listed| &mut listed.input.name).collect());
    listed
}

/// The parts of one input.
pub(super) fn list(code: &Code, reads: &Reads, read: &Read) -> Vec<Listed> {
    Lister { code, reads }.list(read)
}

struct Lister<'a> {
    code: &'a Code<'a>,
    reads: &'a Reads<'a>,
}

impl Lister<'_> {
    fn list(&self, read: &Read) -> Vec<Listed> {
        let (debug, bits) = (&self.code.module.debug, self.reads.bits_of(read));
        let Some((part, size)) = self.part_of(read, &bits) else { return vec![] };
        let leaves = part.leaves(debug, size, self.code.module.types.big_endian()).filter(|leaves| !leaves.is_empty());
        let whole = || Leaf { part: Part::new(part.spell(), None), shift: 0, width: read.width, is_bit_field: false };
        let is_read = |leaf: &Leaf| {
            let is_tracked = leaf.is_bit_field && read.cause == Some(Cause::Uninitialised) && read.width <= 64;
            leaf.shift < read.width && (!is_tracked || read.looks.bits() >> leaf.shift & 1 == 1)
        };
        let list = |mut leaf: Leaf| {
            leaf.width = leaf.width.min(read.width - leaf.shift);
            let bits = (&bits >> leaf.shift).wrap(leaf.width);
            let declared = leaf.part.ty.and_then(|ty| ty.notation(debug));
            let notation = declared.unwrap_or_else(|| read.notation.with_sign(self.sign_of(read, &bits)));
            let is_poison = self.reads.inputs().is_poison(read.key, size);
            let value = if is_poison { POISON.into() } else { notation.write(debug, &bits, leaf.width) };
            let input = ReadInput { key: read.key, name: leaf.part.spell() + &self.chooser(read), value };
            Listed { input, read: Read { notation, ..read.clone() }, leaf, bits }
        };
        leaves.unwrap_or_else(|| vec![whole()]).into_iter().filter(is_read).map(list).collect()
    }

    /// Both functions of a pair may have a value of one name.
    fn chooser(&self, read: &Read) -> String {
        let user = read.user.filter(|_| self.code.program.pair.is_some() && read.cause != Some(Cause::External));
        user.map_or(String::new(), |it| format!(" in {}", self.code.names.function_at(it.instruction)))
    }

    /// Of an input that no variable gives a type.
    fn sign_of(&self, read: &Read, bits: &Number) -> Option<bool> {
        let callee = read.callee?;
        if self.code.gives_unsigned(callee) {
            return Some(false);
        }
        let call = &self.code.module.instructions[read.user.filter(|_| bits.bit(read.width - 1))?.instruction];
        let is_direct = self.code.names.callee(read.user?.instruction) == Some(callee);
        is_direct.then(|| self.code.names.expressions(call.function).is_signed(Operand::Register(call.result?)))?
    }

    /// What to call an input, and how many bytes of that it fills. `None` if it means nothing to the user.
    fn part_of(&self, read: &Read, bits: &Number) -> Option<(Part, u64)> {
        let size = read.width.div_ceil(8).into();
        let named = |name: String| Some((Part::new(name, None), size));
        let leaf = if let InputKey::Result { leaf, .. } = read.key { leaf } else { 0 };
        match (read.key, &read.role, &read.home) {
            (_, Role::Hidden, _) => return None,
            (_, Role::Named(what), _) => return named(what.to_string()),
            (InputKey::Mishap(_), ..) if bits.is_zero() => return None,
            (InputKey::Mishap(_), ..) => return named(format!("{} fails", self.producer(read.user?.instruction))),
            // One that the solver had no need of cannot matter.
            (InputKey::Undef { .. }, ..) if !self.reads.inputs().values.contains_key(&read.key) => return None,
            (.., Some(home)) => return Some((home.part.clone(), home.size)),
            _ => {}
        }
        if let Some(&Builtin::Argument(index)) = read.callee.and_then(|callee| self.code.program.builtin(callee)) {
            let Path { text, ty } = self.code.parameter(RegisterId(index));
            let part = self.variable_holding(self.code.program.entry, RegisterId(index), leaf);
            return Some((part.unwrap_or_else(|| Part::new(text, ty)), size));
        }
        let user = read.user?.instruction;
        if matches!(read.key, InputKey::Undef { .. }) {
            let what =
                if is_weak_exchange(&self.code.module.instructions[user]) { "a spurious failure" } else { "undef" };
            return named(format!("{what} at {}", self.code.names.line(user)));
        }
        let instruction = &self.code.module.instructions[user];
        let bound = instruction.result.and_then(|register| self.variable_holding(instruction.function, register, leaf));
        bound.map(|part| (part, size)).or_else(|| named(self.producer(user)))
    }

    /// In optimised code: the variable, or the part of one, that debug info ties to a leaf of a register.
    fn variable_holding(&self, function: FunctionId, register: RegisterId, leaf: u32) -> Option<Part> {
        let (module, function) = (self.code.module, &self.code.module.functions[function]);
        let (_, leaf_offset) = *fields(&module.types, function.registers[register].ty).ok()?.get(leaf as usize)?;
        let offset_in = |held: Operand| {
            let Operand::Register(held) = held else { return None };
            match function.registers[held].definition.map(|id| &module.instructions[id].operation) {
                _ if held == register => Some(leaf_offset),
                Some(Operation::ExtractValue { aggregate, path }) if *aggregate == Operand::Register(register) => {
                    (path[..] == [leaf]).then_some(0)
                }
                _ => None,
            }
        };
        function.bindings.iter().find_map(|binding| {
            let offset = match (binding.place, binding.fragment) {
                (ir::Place::Value(held), _) => offset_in(held)?,
                (_, Some(ir::Fragment { start, source: Some((held, shift)), .. })) if !module.types.big_endian() => {
                    offset_in(held)? + start.checked_sub(shift.into())? / 8
                }
                _ => return None,
            };
            let variable = &module.debug.variables[binding.variable];
            Some(Part::new(variable.name.clone(), variable.ty.map(CType::from)).at(offset))
        })
    }

    /// The register's name where the author chose it, else the function that is called.
    fn producer(&self, id: InstructionId) -> String {
        let instruction = &self.code.module.instructions[id];
        let has_source = self.code.module.functions[instruction.function].subprogram.is_some();
        let register =
            instruction.result.filter(|_| !has_source).map(|it| self.code.names.register(instruction.function, it));
        let chosen = register.clone().filter(|name| self.code.module.compiler.is_none() && !name.starts_with('%'));
        let called = self.code.names.callee(id).map(|callee| format!("{}()", self.code.names.function(callee)));
        let in_source = || {
            let expression =
                self.code.names.expressions(instruction.function).of(Operand::Register(instruction.result?));
            expression.text().map(String::from)
        };
        let name = chosen.or(called).or(register).or_else(in_source);
        name.unwrap_or_else(|| format!("value at {}", self.code.names.line(id)))
    }
}

fn is_weak_exchange(instruction: &ir::Instruction) -> bool {
    instruction.atomic.is_some_and(|it| matches!(it.action, ir::AtomicAction::Exchange { weak: true, .. }))
}
