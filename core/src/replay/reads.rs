//! The inputs that a run reads: their values, and the names and types under which they are shown.

use super::ReadInput;
use super::access::Place;
use super::contents::{Arbitrary, Cause};
use super::machine::{Flow, Machine, Position};
use super::names::Path;
use super::number::Number;
use super::source_types::{CType, Notation};
use super::value::{Provenance, Scalar, Value, fields};
use crate::inputs::{InputKey, Site};
use crate::ir::{self, FunctionId, Operand, RegisterId, TypeId};
use crate::library::Builtin;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// Later inputs still have their values, but are not listed.
const MOST_LISTED: usize = 200_000;

#[derive(Default)]
pub(super) struct Reads {
    pub list: Vec<Read>,
    /// The calls that made memory symbolic, in order.
    pub made_symbolic: Vec<Site>,
    seen: FxHashSet<InputKey>,
}

#[derive(Clone, Debug)]
pub(super) struct Read {
    /// For `InputKey::Byte`, of the first of `width / 8` bytes.
    pub key: InputKey,
    pub width: u32,
    pub notation: Notation,
    pub step: usize,
    /// Where the user's code was.
    pub user: Option<Position>,
    /// The function with no body that returned it.
    pub callee: Option<FunctionId>,
    /// Where it lay, or was first stored.
    pub path: Option<Path>,
    pub cause: Option<Cause>,
}

/// An input that means something to the user.
#[derive(Clone, Debug)]
pub(super) struct Listed {
    pub input: ReadInput,
    pub read: Read,
}

impl Reads {
    pub fn credit(&mut self, value: &[Scalar], callee: FunctionId) {
        for index in value.iter().filter_map(|leaf| leaf.read) {
            self.list[index as usize].callee = Some(callee);
        }
    }
}

impl Machine<'_> {
    pub fn input_bits(&self, key: InputKey, width: u32) -> Number {
        self.inputs.value(key).map_or(Number::ZERO, |bits| Number::from(bits).wrap(width))
    }

    fn note(&mut self, key: InputKey, width: u32, notation: Notation) -> Option<u32> {
        if self.reads.list.len() >= MOST_LISTED || !self.reads.seen.insert(key) {
            return None;
        }
        let (step, user) = (self.state.steps, self.user_position());
        self.reads.list.push(Read { key, width, notation, step, user, callee: None, path: None, cause: None });
        Some(self.reads.list.len() as u32 - 1)
    }

    /// `provenance` applies if the type is a pointer.
    pub fn input(&mut self, key: InputKey, ty: TypeId, provenance: Provenance) -> Scalar {
        let (width, notation) = (self.width(ty), Notation::of(&self.module.types, ty));
        let provenance = if notation == Notation::Pointer { provenance } else { Provenance::Plain };
        Scalar { read: self.note(key, width, notation), ..Scalar::with(self.input_bits(key, width), provenance) }
    }

    /// An arbitrary result for the current instruction.
    pub fn input_result(&mut self, ty: TypeId, provenance: Provenance) -> Flow<Value> {
        let site = self.site();
        let leaves = self.leaves(ty)?.into_iter().zip(0..);
        Ok(leaves.map(|(ty, leaf)| self.input(InputKey::Result { site, leaf }, ty, provenance)).collect())
    }

    pub fn mishap_happens(&mut self) -> bool {
        let key = InputKey::Mishap(self.site());
        self.note(key, 1, Notation::Unsigned);
        !self.input_bits(key, 1).is_zero()
    }

    /// Notes that arbitrary bytes were read; `ty` is given if they make up the whole scalar.
    pub fn note_bytes(&mut self, source: Rc<Arbitrary>, offset: u64, length: u64, ty: Option<TypeId>) {
        let key = |offset| InputKey::Byte { site: source.site, offset };
        if (offset..offset + length).all(|offset| self.reads.seen.contains(&key(offset))) {
            return;
        }
        self.reads.seen.remove(&key(offset));
        let notation = ty.map_or(Notation::Hexadecimal, |ty| Notation::of(&self.module.types, ty));
        let Some(index) = self.note(key(offset), 8 * length as u32, notation) else { return };
        self.reads.seen.extend((offset..offset + length).map(key));
        let object = &self.state.memory[source.object];
        let mut path = self.names.path(object, source.offset + offset, Some(length), true);
        if let Cause::MadeSymbolic(Some(name)) = &source.cause {
            let whole = self.names.path(object, source.offset, None, true).text;
            match path.text.strip_prefix(&whole) {
                Some(rest) if source.offset == 0 && !rest.starts_with("->") => path.text = format!("{name}{rest}"),
                _ if offset == 0 && path.text == whole => path.text.clone_from(name),
                _ => {}
            }
        }
        let read = &mut self.reads.list[index as usize];
        (read.path, read.cause) = (Some(path), Some(source.cause.clone()));
    }

    /// Names the inputs in a value after the first of the user's variables that holds them.
    pub fn name_reads(&mut self, value: &[Scalar], (object, start): Place, ty: TypeId) {
        let (types, object) = (&self.module.types, &self.state.memory[object]);
        if value.iter().all(|leaf| leaf.read.is_none()) || self.names.is_library(&object.kind) {
            return;
        }
        // Without debug info, only a register's name is left, and a number says less than the function's name.
        if self.names.label(object).starts_with('%') {
            return;
        }
        for (leaf, (ty, offset)) in value.iter().zip(fields(types, ty).unwrap_or_default()) {
            let read = leaf.read.and_then(|index| self.reads.list.get_mut(index as usize));
            if let Some(read) = read.filter(|read| read.path.is_none()) {
                read.path = Some(self.names.path(object, start + offset, Some(types.store_size(ty)), true));
            }
        }
    }

    pub fn bits_of(&self, read: &Read) -> Number {
        let InputKey::Byte { site, offset } = read.key else { return self.input_bits(read.key, read.width) };
        let mut offsets: Vec<u64> = (offset..offset + u64::from(read.width / 8)).collect();
        if !self.module.types.big_endian() {
            offsets.reverse();
        }
        let bytes = offsets.into_iter().map(|offset| self.input_bits(InputKey::Byte { site, offset }, 8));
        bytes.fold(Number::ZERO, |bits, byte| &(&bits << 8) | &byte)
    }

    pub fn listed_inputs(&self) -> Vec<Listed> {
        let mut listed: Vec<Listed> = self.reads.list.iter().filter_map(|read| self.list(read.clone())).collect();
        let mut counts = FxHashMap::<String, (usize, usize)>::default();
        for Listed { input, .. } in &listed {
            counts.entry(input.name.clone()).or_default().0 += 1;
        }
        for Listed { input, .. } in &mut listed {
            if let Some((2.., so_far)) = counts.get_mut(&input.name) {
                *so_far += 1;
                input.name += &format!("#{so_far}");
            }
        }
        listed
    }

    fn list(&self, mut read: Read) -> Option<Listed> {
        let debug = &self.module.debug;
        let bits = self.bits_of(&read);
        let name = match read.key {
            InputKey::Mishap(_) if bits.is_zero() => return None,
            InputKey::Mishap(_) => {
                read.notation = Notation::Unsigned;
                format!("{} fails", self.producer(read.user?.instruction))
            }
            // One that the solver had no need of cannot matter.
            InputKey::Undef { .. } if !self.inputs.values.contains_key(&read.key) => return None,
            _ => {
                let Path { text, ty } = self.path_of(&read)?;
                let fitting = ty.filter(|ty| ty.size(debug) == Some(read.width.div_ceil(8).into()));
                if let Some(notation) = fitting.and_then(|ty| ty.notation(debug)) {
                    read.notation = notation;
                } else if read.notation == Notation::Signed && read.callee.is_some_and(|it| self.gives_unsigned(it)) {
                    read.notation = Notation::Unsigned;
                }
                text
            }
        };
        let value = read.notation.write(debug, &bits, read.width);
        Some(Listed { input: ReadInput { key: read.key, name, value }, read })
    }

    /// `None` for the library's own bookkeeping.
    fn path_of(&self, read: &Read) -> Option<Path> {
        if let Some(&Builtin::Argument(index)) = read.callee.and_then(|callee| self.program.builtin(callee)) {
            return Some(self.parameter(RegisterId(index)));
        }
        if let Some(path) = &read.path {
            // Clang keeps the result there, and one that was never returned is no input.
            return Some(path.clone()).filter(|path| path.text != "retval" || read.cause != Some(Cause::Uninitialised));
        }
        let user = read.user?.instruction;
        let instruction = &self.module.instructions[user];
        if matches!(read.key, InputKey::Undef { .. }) {
            return Some(Path { text: format!("undef at {}", self.names.line(user)), ty: None });
        }
        let bound = instruction.result.and_then(|register| self.variable_in(instruction.function, register));
        Some(bound.unwrap_or_else(|| Path { text: self.producer(user), ty: None }))
    }

    pub fn parameter(&self, register: RegisterId) -> Path {
        let (entry, module) = (self.program.entry, self.module);
        // Unoptimised code keeps the parameter in a variable in memory.
        let home = module.functions[entry].instructions().find_map(|id| match module.instructions[id].operation {
            ir::Operation::Store { value, pointer: Operand::Register(home), .. }
                if value == Operand::Register(register) =>
            {
                self.variable_in(entry, home)
            }
            _ => None,
        });
        let named = self.variable_in(entry, register).or(home);
        named.unwrap_or_else(|| Path { text: self.names.register(entry, register), ty: None })
    }

    /// The first variable that debug info ties to a register.
    fn variable_in(&self, function: FunctionId, register: RegisterId) -> Option<Path> {
        let binding = self.module.functions[function].bindings.iter().find(|binding| {
            matches!(binding.place, ir::Place::Value(it) | ir::Place::Address(it) if it == Operand::Register(register))
        });
        let variable = &self.module.debug.variables[binding?.variable];
        Some(Path { text: variable.name.clone(), ty: variable.ty.map(CType::from) })
    }

    /// The register's name where the author chose it, else the function that is called.
    fn producer(&self, id: ir::InstructionId) -> String {
        let instruction = &self.module.instructions[id];
        let register = instruction.result.map(|register| self.names.register(instruction.function, register));
        let chosen = register.clone().filter(|name| self.module.compiler.is_none() && !name.starts_with('%'));
        let called = self.names.callee(id).map(|callee| format!("{}()", self.names.function(callee)));
        chosen.or(called).or(register).unwrap_or_else(|| format!("value at {}", self.names.line(id)))
    }

    pub fn gives_unsigned(&self, callee: FunctionId) -> bool {
        const WORDS: [&str; 13] = [
            "unsigned", "uint", "ulong", "ushort", "uchar", "size_t", "bool", "u8", "u16", "u32", "u64", "u128",
            "usize",
        ];
        let function = &self.module.functions[callee];
        let debug = &self.module.debug;
        let declared = function.subprogram.and_then(|id| CType::from(debug.subprograms[id].result?).notation(debug));
        match (declared, self.program.builtin(callee)) {
            (Some(notation), _) => !notation.is_signed(),
            (_, Some(&Builtin::Argument(index))) => {
                self.module.functions[self.program.entry].parameters.get(index as usize).is_some_and(|it| it.zeroext)
            }
            _ => function.result_attributes.zeroext || WORDS.iter().any(|word| function.name.contains(word)),
        }
    }
}
