//! Where the extra arguments of a variadic call lie, so that the code that clang makes of `va_arg` finds them.
//!
//! The area opens with four 32-bit numbers: the first offsets of integers and of floats among the saved registers, the
//! offset of the arguments on the stack, and room to count those that have been read. On x86-64 the saved registers
//! follow. Arguments take the last of each kind, so that one `va_arg` too many runs off the end of the area.

use super::target::{ArgumentList, Target};
use crate::ir::{Attributes, Call, FloatKind, FunctionId, Module, Operand, Type, TypeId};

const HEADER: u64 = 16;
/// Where the count of arguments read is kept.
pub(crate) const COUNT_OFFSET: u64 = 12;
/// For integers and for floats: how many registers there are, the size of each, and where they end.
const REGISTERS: [(u64, u64, u64); 2] = [(6, 8, 48), (8, 16, 176)];

#[derive(Debug)]
pub(crate) struct Layout {
    pub header: [u64; 3],
    /// One for each extra argument, in order.
    pub slots: Vec<Slot>,
    pub size: u64,
    pub alignment: u64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub offset: u64,
    pub ty: TypeId,
    /// The argument points to what the slot holds.
    pub by_value: bool,
    /// It is a scalar in the source too, and not a piece of a struct.
    pub is_scalar: bool,
}

/// What `va_arg` does with an argument: a struct, or a value that needs aligning, is copied.
#[derive(Clone, Copy)]
pub(crate) enum Read {
    Value(TypeId),
    Bytes(u64),
}

impl Layout {
    /// `caller` makes the call, whose first `named` arguments are not extra.
    pub fn of(module: &Module, caller: FunctionId, call: &Call, named: usize) -> Self {
        let (types, architecture) = (&module.types, module.triple.split('-').next().unwrap_or_default());
        let word = u64::from(types.pointer_width() / 8);
        let has_registers = Target::of(module).argument_list == Some(ArgumentList::SystemV);
        let aligns_to_word = matches!(architecture.as_bytes(), [b'i', b'3'..=b'6', b'8', b'6']);

        let (mut used, mut end, mut alignment) = ([0, 0], 0u64, HEADER);
        // Each with its kind of register, if it has one.
        let mut placed = Vec::new();
        for (index, (operand, attributes)) in call.arguments.iter().enumerate() {
            let mut slot = Slot::of(module, caller, *operand, attributes, architecture);
            let needed = registers_for(&types[slot.ty], types.allocation_size(slot.ty))
                .filter(|&(kind, count)| has_registers && !slot.by_value && used[kind] + count <= REGISTERS[kind].0);
            if let Some((kind, count)) = needed {
                slot.offset = used[kind];
                used[kind] += count;
            } else if index >= named {
                let natural = if aligns_to_word { word } else { types.alignment(slot.ty) };
                let own = attributes.alignment.filter(|_| slot.by_value).unwrap_or(natural).max(word);
                slot.offset = end.next_multiple_of(own);
                end = slot.offset + types.allocation_size(slot.ty).next_multiple_of(word);
                alignment = alignment.max(own);
            }
            placed.extend((index >= named).then_some((slot, needed.map(|it| it.0))));
        }

        let stack = (HEADER + if has_registers { REGISTERS[1].2 } else { 0 }).next_multiple_of(alignment);
        let saved_at = |kind: usize, register: u64| REGISTERS[kind].2 - (used[kind] - register) * REGISTERS[kind].1;
        let first =
            |kind| saved_at(kind, placed.iter().find(|it| it.1 == Some(kind)).map_or(used[kind], |it| it.0.offset));
        let slots = placed.iter().map(|&(slot, kind)| Slot {
            offset: kind.map_or(stack + slot.offset, |kind| HEADER + saved_at(kind, slot.offset)),
            ..slot
        });
        Self { header: [first(0), first(1), stack], slots: slots.collect(), size: stack + end, alignment }
    }

    /// How many arguments must have been read before the one of this number: up to the last scalar.
    pub fn due_before(&self, index: usize) -> usize {
        self.slots[..index].iter().rposition(|slot| slot.is_scalar).map_or(0, |last| last + 1)
    }

    /// How many arguments a read takes, from the one of this number on; `None` if it does not fit them.
    pub fn taken_by(&self, module: &Module, index: usize, read: Read) -> Option<usize> {
        let types = &module.types;
        let (fits, is_wide): (&dyn Fn(TypeId) -> bool, _) = match read {
            Read::Value(wanted) => (&move |ty| ty == wanted, types[wanted] == Type::Int(128)),
            Read::Bytes(count) => (&move |ty| types.allocation_size(ty) == count, count == 16),
        };
        let is_half = |slot: &Slot| types[slot.ty] == Type::Int(64);
        match &self.slots[index..] {
            [slot, ..] if fits(slot.ty) || !slot.is_scalar => Some(1),
            // Clang passes a wide integer in halves.
            [low, high, ..] if is_wide && is_half(low) && is_half(high) => Some(2),
            _ => None,
        }
    }
}

impl Slot {
    fn of(module: &Module, caller: FunctionId, operand: Operand, attributes: &Attributes, architecture: &str) -> Self {
        // On wasm32 the slot holds a pointer to a copy.
        let by_value = attributes.byval.filter(|_| architecture != "wasm32");
        let ty = by_value.unwrap_or(module.type_of(caller, operand));
        let is_scalar = attributes.noundef && attributes.byval.is_none() && module.types.scalar_width(ty).is_some();
        Self { offset: 0, ty, by_value: by_value.is_some(), is_scalar }
    }
}

/// The kind of register that x86-64 passes a type in, and how many.
fn registers_for(ty: &Type, size: u64) -> Option<(usize, u64)> {
    match ty {
        _ if size > 16 => None,
        Type::Int(_) | Type::Pointer => Some((0, size.div_ceil(8))),
        Type::Float(FloatKind::X86Fp80) => None,
        Type::Float(_) | Type::Vector { .. } => Some((1, 1)),
        _ => None,
    }
}
