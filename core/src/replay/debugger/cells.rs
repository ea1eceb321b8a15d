//! The contents of objects and registers as trees of cells, under their C types where debug info gives them.

use super::picture::{Arrow, Picture, Placed};
use super::view::{Cell, Content, Spot};
use crate::inputs::InputKey;
use crate::ir::{Member, Type, TypeId};
use crate::replay::contents::Found;
use crate::replay::machine::{Machine, State};
use crate::replay::memory::{Kind, Life, ObjectId};
use crate::replay::names::ends_flexibly;
use crate::replay::source_types::{CType, DEEPEST_TYPE, Notation, Parts};
use crate::replay::value::{Provenance, Scalar};
use std::collections::BTreeSet;

/// An array up to this long is shown whole.
const SHORT_ARRAY: u64 = 32;
/// A longer one is shown in pieces of this many elements.
const PIECE: u64 = 8;
const MOST_PIECES: usize = 16;
/// Past this many cells, arrays and structs stay closed.
const MOST_CELLS: u32 = 800;
/// In bytes; the widest integer that can be checked.
const LONGEST_SCALAR: u64 = 512;
const MOST_LEAVES: usize = 16;

/// How to read some bytes.
#[derive(Clone, Copy)]
pub(super) enum Layout {
    C(CType),
    Ir(TypeId),
    /// A number or a pointer of this many bytes.
    Untyped(u64),
}

impl Picture<'_, '_> {
    pub fn cell(&mut self, name: String, ty: String) -> Cell {
        self.cells += 1;
        Cell { id: self.cells, name, ty, content: Content::Absent(String::new()), changed: false, offending: false }
    }

    /// A whole object, read as the type of its variable, of the pointer that holds it, or of its IR.
    pub fn object(&mut self, id: ObjectId) -> Cell {
        let Machine { module, names, state, .. } = self.machine;
        let (object, debug) = (&state.memory[id], &module.debug);
        let declared = names.variable(&object.kind).and_then(|variable| variable.ty).map(CType::from);
        let (layout, repeats) = match (declared, &object.kind) {
            (Some(ty), _) => (Layout::C(ty), false),
            (_, Kind::Heap { holder: Some((_, ty)), .. }) => {
                (Layout::C((*ty).into()), !ends_flexibly(debug, (*ty).into()))
            }
            (_, &Kind::Global(global)) => (Layout::Ir(module.globals[global].ty), false),
            (_, &Kind::Local(function, register)) => {
                let definition = module.functions[function].registers[register].definition;
                match definition.map(|id| &module.instructions[id].operation) {
                    Some(&crate::ir::Operation::Alloca { element, .. }) => (Layout::Ir(element), true),
                    _ => (Layout::Untyped(object.contents.grain(object.size)), true),
                }
            }
            _ => (Layout::Untyped(object.contents.grain(object.size)), true),
        };
        let stride = self.size(layout).unwrap_or(object.size).max(1);
        let name = names.label(object);
        let mut cell = if object.life != Life::Alive || object.size == 0 {
            let cell = self.placed(name, String::new(), id, 0, object.size);
            Cell { content: Content::Absent(if object.size == 0 { "empty" } else { "gone" }.into()), ..cell }
        } else if repeats && object.size != stride {
            let count = object.size / stride;
            let cell = self.placed(name, format!("{}[{count}]", self.spell(layout)), id, 0, object.size);
            Cell { content: self.elements(id, 0, layout, stride, count, 0), ..cell }
        } else {
            self.part(name, id, 0, layout, 0)
        };
        self.mark_offence(&mut cell, id, if repeats { stride } else { self.element_size(layout) });
        cell
    }

    /// An access that misses an array gets a cell of its own, where it would have landed.
    fn mark_offence(&mut self, cell: &mut Cell, id: ObjectId, stride: u64) {
        let memory = &self.machine.state.memory;
        let Some(offence) = self.machine.offence.as_ref().filter(|it| it.pointer.object() == Some(id)) else { return };
        let (offset, size) = (memory.signed_offset(id, &offence.pointer), i128::from(memory[id].size));
        let landing = if offset < 0 { offset } else { offset.max(size) };
        let misses = offence.size > 0 && (offset < 0 || offset + i128::from(offence.size) > size);
        match &mut cell.content {
            Content::Elements(elements) if misses => {
                let outside = self.cell(landing.div_euclid(stride.max(1).into()).to_string(), String::new());
                let outside = Cell { content: Content::Outside, offending: true, ..outside };
                self.placed.push(Placed { cell: outside.id, object: id, start: landing, size: stride });
                elements.insert(if offset < 0 { 0 } else { elements.len() }, outside);
            }
            _ => cell.offending |= misses || offence.size == 0 || memory[id].life != Life::Alive,
        }
    }

    fn element_size(&self, layout: Layout) -> u64 {
        let module = self.machine.module;
        match layout {
            Layout::C(ty) => match ty.parts(&module.debug) {
                Parts::Elements(element, _) => element.size(&module.debug).unwrap_or(1),
                _ => 1,
            },
            Layout::Ir(ty) => match module.types[ty] {
                Type::Array { element, .. } => module.types.allocation_size(element),
                _ => 1,
            },
            Layout::Untyped(size) => size,
        }
    }

    fn size(&self, layout: Layout) -> Option<u64> {
        match layout {
            Layout::C(ty) => ty.size(&self.machine.module.debug),
            Layout::Ir(ty) => Some(self.machine.module.types.allocation_size(ty)),
            Layout::Untyped(size) => Some(size),
        }
    }

    fn spell(&self, layout: Layout) -> String {
        match layout {
            Layout::C(ty) => ty.spell(&self.machine.module.debug),
            Layout::Ir(ty) => self.machine.module.types.spell(ty),
            Layout::Untyped(size) => format!("i{}", size * 8),
        }
    }

    /// A cell that an arrow can point to.
    fn placed(&mut self, name: String, ty: String, object: ObjectId, start: u64, size: u64) -> Cell {
        let cell = self.cell(name, ty);
        self.placed.push(Placed { cell: cell.id, object, start: start.into(), size });
        cell
    }

    pub fn part(&mut self, name: String, id: ObjectId, start: u64, layout: Layout, depth: usize) -> Cell {
        let Machine { module, state, .. } = self.machine;
        let (debug, types) = (&module.debug, &module.types);
        let room = state.memory[id].size.saturating_sub(start);
        let size = self.size(layout).unwrap_or(room);
        let mut cell = self.placed(name, self.spell(layout), id, start, size);
        let closed = depth >= DEEPEST_TYPE || self.cells > MOST_CELLS;
        let most_members = MOST_CELLS as usize;
        cell.content = match layout {
            Layout::C(ty) => match (ty.parts(debug), ty.notation(debug)) {
                (Parts::None, None) => Content::Absent("no value to show".into()),
                (Parts::None, notation) => return self.scalar(cell, id, start, size, notation, ty.pointee(debug)),
                _ if closed => Content::Absent("…".into()),
                (Parts::Elements(element, length), _) => {
                    let stride = element.size(debug).unwrap_or(room).max(1);
                    let count = length.filter(|&length| length > 0).unwrap_or(u64::MAX).min(room / stride);
                    self.elements(id, start, Layout::C(element), stride, count, depth)
                }
                (Parts::Members(members), _) => Content::Members(
                    members.iter().take(most_members).map(|member| self.member(member, id, start, depth)).collect(),
                ),
            },
            Layout::Ir(ty) => match (&types[ty], types.member_count(ty)) {
                (_, None) => {
                    return self.scalar(cell, id, start, types.store_size(ty), Some(Notation::of(types, ty)), None);
                }
                _ if closed => Content::Absent("…".into()),
                (&Type::Array { element, .. } | &Type::Vector { element, .. }, Some(count)) => {
                    let stride = types.allocation_size(element).max(1);
                    self.elements(id, start, Layout::Ir(element), stride, count.min(room / stride), depth)
                }
                (_, Some(count)) => {
                    let member = |index| {
                        let (ty, offset) = types.member(ty, index);
                        self.part(format!("{index}"), id, start + offset, Layout::Ir(ty), depth + 1)
                    };
                    Content::Members((0..count).take(most_members).map(member).collect())
                }
            },
            Layout::Untyped(_) => return self.scalar(cell, id, start, size, None, None),
        };
        cell
    }

    /// Of a long array: the first piece, the last element, and the pieces in which something is going on.
    fn elements(&mut self, id: ObjectId, start: u64, layout: Layout, stride: u64, count: u64, depth: usize) -> Content {
        let mut shown: BTreeSet<u64> = (0..if count <= SHORT_ARRAY { count } else { PIECE }).collect();
        shown.extend(count.checked_sub(1));
        let spots = self.spots.iter().filter(|spot| spot.object == id.0).map(|spot| spot.offset);
        let offsets = self.machine.state.memory[id].contents.last_written().into_iter().chain(spots);
        let indices = offsets.filter_map(|offset| Some(offset.checked_sub(start)? / stride)).filter(|&it| it < count);
        for first in indices.map(|index| index / PIECE * PIECE).take(MOST_PIECES) {
            shown.extend(first..count.min(first + PIECE));
        }
        let (mut cells, mut next) = (vec![], 0);
        for index in shown {
            if index > next {
                let gap = self.placed(String::new(), String::new(), id, start + next * stride, (index - next) * stride);
                let start = Spot { object: id.0, offset: start + next * stride };
                cells.push(Cell { content: Content::Gap { count: index - next, start }, ..gap });
            }
            cells.push(self.part(index.to_string(), id, start + index * stride, layout, depth + 1));
            next = index + 1;
        }
        Content::Elements(cells)
    }

    fn member(&mut self, member: &Member, id: ObjectId, start: u64, depth: usize) -> Cell {
        let (module, ty) = (self.machine.module, CType::from(member.ty));
        let (start, skipped) = (start.saturating_add(member.offset_bits / 8), member.offset_bits % 8);
        let Some(width) = member.field_bits.filter(|width| (1..=128).contains(width)) else {
            return self.part(member.name.clone(), id, start, Layout::C(ty), depth + 1);
        };
        let size = (skipped + width).div_ceil(8);
        let shift = if module.types.big_endian() { 8 * size - skipped - width } else { skipped };
        let notation = ty.notation(&module.debug).unwrap_or(Notation::Unsigned);
        let text = |state| {
            let bits = (&self.read(state, id, start, size, false)?.scalar.bits >> shift as u32).wrap(width as u32);
            Some(notation.write(&module.debug, &bits, width as u32))
        };
        let (now, before) = (text(&self.machine.state), text(self.before));
        let mut cell = self.cell(member.name.clone(), format!("{} : {width}", ty.spell(&module.debug)));
        cell.changed = now != before;
        let found = self.read(&self.machine.state, id, start, size, false);
        cell.content = match now {
            Some(_) if found.is_some_and(|found| !found.arbitrary.is_empty()) => Content::Uninitialised(None),
            Some(text) => Content::Value(text),
            None => Content::Absent("outside the object".into()),
        };
        cell
    }

    fn read(&self, state: &State, id: ObjectId, start: u64, size: u64, pointer: bool) -> Option<Found> {
        let object = (id.index() < state.memory.count()).then(|| &state.memory[id])?;
        let inside = (1..=LONGEST_SCALAR).contains(&size) && start.checked_add(size)? <= object.size;
        let big_endian = self.machine.module.types.big_endian();
        (object.life == Life::Alive && inside)
            .then(|| object.contents.read(start, size, pointer, big_endian, self.machine.inputs).ok())?
    }

    /// With no notation, the bytes are a pointer if one was stored there.
    fn scalar(
        &mut self,
        mut cell: Cell,
        id: ObjectId,
        start: u64,
        size: u64,
        notation: Option<Notation>,
        pointee: Option<crate::ir::SourceTypeId>,
    ) -> Cell {
        let Machine { state, offence, inputs, .. } = self.machine;
        let pointer = notation == Some(Notation::Pointer);
        let Some(now) = self.read(state, id, start, size, pointer) else {
            return Cell { content: Content::Absent("outside the object".into()), ..cell };
        };
        let summary = |found: &Found| (found.scalar.bits.clone(), found.scalar.object(), found.arbitrary.is_empty());
        cell.changed = match self.read(self.before, id, start, size, pointer) {
            Some(before) => summary(&before) != summary(&now),
            None => now.arbitrary.is_empty(),
        };
        cell.offending = offence.as_ref().is_some_and(|offence| {
            let offset = state.memory.signed_offset(id, &offence.pointer);
            offence.pointer.object() == Some(id)
                && offset < (start + size).into()
                && offset + i128::from(offence.size) > start.into()
        });
        let plain = now.scalar.provenance == Provenance::Plain;
        let notation = notation.unwrap_or(if plain { Notation::Signed } else { Notation::Pointer });
        cell.content = self.content(cell.id, now.scalar, notation, 8 * size as u32, pointee);
        if let Some((source, offset, _)) = now.arbitrary.first() {
            let chosen = inputs.values.contains_key(&InputKey::Byte { site: source.site, offset: *offset });
            let (Content::Value(text) | Content::Pointer { text, .. }) = &cell.content else { return cell };
            if source.cause == crate::replay::contents::Cause::Uninitialised {
                cell.content = Content::Uninitialised(chosen.then(|| text.clone()));
            }
        }
        cell
    }

    pub fn content(
        &mut self,
        cell: u32,
        scalar: Scalar,
        notation: Notation,
        width: u32,
        pointee: Option<crate::ir::SourceTypeId>,
    ) -> Content {
        let Machine { module, state, .. } = self.machine;
        if notation != Notation::Pointer || scalar.poison.is_some() {
            return Content::Value(self.machine.spell_scalar(&scalar, notation, width, None));
        }
        let scalar = state.memory.resolve(scalar);
        let size = pointee.and_then(|pointee| CType::from(pointee).size(&module.debug));
        let text = self.machine.spell_scalar(&scalar, notation, width, size);
        let Some(object) = scalar.object() else { return Content::Pointer { text, target: None, dangling: false } };
        self.arrows.push(Arrow { from: cell, object, offset: state.memory.signed_offset(object, &scalar), size });
        Content::Pointer { text, target: None, dangling: state.memory[object].life != Life::Alive }
    }
}

impl Machine<'_> {
    /// A register's value.
    pub fn spell_value(&self, value: &[Scalar], ty: TypeId) -> String {
        let types = &self.module.types;
        let leaves = value.iter().zip(self.leaves(ty).unwrap_or_default()).take(MOST_LEAVES);
        let leaves = leaves.map(|(leaf, ty)| self.spell_scalar(leaf, Notation::of(types, ty), self.width(ty), None));
        let text = leaves.collect::<Vec<_>>().join(", ");
        match types.member_count(ty) {
            Some(_) => format!("{{{text}{}}}", if value.len() > MOST_LEAVES { ", …" } else { "" }),
            None => text,
        }
    }

    /// `pointee` is the size of what a pointer points to.
    fn spell_scalar(&self, scalar: &Scalar, notation: Notation, width: u32, pointee: Option<u64>) -> String {
        let text = notation.write(&self.module.debug, &scalar.bits, width);
        match (notation, scalar.object(), scalar.bits.low() as u8) {
            _ if scalar.poison.is_some() => "poison".into(),
            (Notation::Character { .. }, _, byte @ b' '..=b'~') => format!("{text} '{}'", char::from(byte)),
            (Notation::Pointer, Some(id), _) => {
                let (object, offset) = (&self.state.memory[id], self.state.memory.signed_offset(id, scalar));
                let label = self.names.label(object);
                let named = matches!(object.kind, Kind::Function(_)) || self.names.literal(&object.kind).is_some();
                match u64::try_from(offset) {
                    Ok(0) if named => label,
                    Ok(0) if object.size == 0 || pointee.is_none_or(|size| size >= object.size) => format!("&{label}"),
                    Ok(offset) if offset < object.size && !named => {
                        format!("&{}", self.names.path(object, offset, pointee, false).text)
                    }
                    _ => format!("{label} {} {}", if offset < 0 { '-' } else { '+' }, bytes(offset.unsigned_abs())),
                }
            }
            _ => text,
        }
    }
}

fn bytes(count: u128) -> String {
    crate::replay::names::bytes(count as u64)
}
