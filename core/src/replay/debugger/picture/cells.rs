//! The contents of objects and registers as trees of cells, under their C types where debug info gives them.

use super::{Arrow, Layout, Picture, Placed};
use crate::ir::{Member, Type};
use crate::replay::code::Code;
use crate::replay::contents::{Cause, Found};
use crate::replay::debugger::view::{Cell, Content, Spot};
use crate::replay::machine::State;
use crate::replay::memory::{Kind, Life, Object};
use crate::replay::source_types::{CType, DEEPEST_TYPE, Notation, Parts, ends_flexibly};
use crate::replay::value::{ObjectId, Provenance, Scalar};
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
/// An object with no type is shown store by store if it has had at most this many.
const MOST_STORES: usize = 32;

impl Picture<'_> {
    pub(super) fn cell(&mut self, name: String, ty: String) -> Cell {
        self.cells += 1;
        Cell {
            id: self.cells,
            name,
            ty,
            content: Content::Absent(String::new()),
            string: None,
            changed: false,
            offending: false,
        }
    }

    /// A whole object, read as the type of its variable, of the pointer that holds it, or of its IR.
    pub(super) fn object(&mut self, id: ObjectId) -> Cell {
        let (Code { module, names, .. }, state) = (self.code, self.state);
        let (object, debug) = (&state.memory[id], &module.debug);
        let declared = names.variable(&object.kind).and_then(|variable| variable.ty).map(CType::from);
        let (layout, repeats) = match (declared, &object.kind) {
            (Some(ty), _) => (Layout::C(ty), false),
            (_, Kind::Heap { holder: Some((_, ty)), .. }) => {
                (Layout::C((*ty).into()), !ends_flexibly(debug, (*ty).into()))
            }
            (_, kind) if let Some(element) = names.argument_type(kind) => (Layout::C(element), true),
            (_, &Kind::Global(global)) => (Layout::Ir(module.globals[global].ty), false),
            (_, &Kind::Local(function, register)) => {
                let definition = module.functions[function].registers[register].definition;
                match definition.map(|id| &module.instructions[id].operation) {
                    Some(&crate::ir::Operation::Alloca { element, .. }) => (Layout::Ir(element), true),
                    _ => (Layout::Untyped(grain(object)), true),
                }
            }
            _ => (Layout::Untyped(grain(object)), true),
        };
        let stride = self.size(layout).unwrap_or(object.size).max(1);
        let name = names.label(object);
        let mut cell = if object.life != Life::Alive || object.size == 0 {
            let cell = self.placed(name, String::new(), id, 0, object.size);
            Cell { content: Content::Absent(if object.size == 0 { "empty" } else { "gone" }.into()), ..cell }
        } else if let Some(stores) = uneven_stores(object).filter(|_| matches!(layout, Layout::Untyped(_))) {
            let cell = self.placed(name, String::new(), id, 0, object.size);
            let member = |(start, size)| self.part(format!("+{start}"), id, start, Layout::Untyped(size), 1);
            Cell { content: Content::Members(stores.into_iter().map(member).collect()), ..cell }
        } else if repeats && (object.size != stride || names.argument_number(&object.kind).is_some()) {
            let count = object.size / stride;
            let cell = self.placed(name, format!("{}[{count}]", self.spell(layout)), id, 0, object.size);
            let string = self.string(id, 0, layout, count);
            Cell { content: self.elements(id, 0, layout, stride, count, 0), string, ..cell }
        } else {
            self.part(name, id, 0, layout, 0)
        };
        let stride = if repeats { stride } else { self.element_size(layout) };
        self.mark_offence(&mut cell, id, stride);
        self.mark_end(&mut cell, id, stride);
        cell
    }

    /// A pointer just past an array gets a cell to point to.
    fn mark_end(&mut self, cell: &mut Cell, id: ObjectId, stride: u64) {
        let size = self.state.memory[id].size;
        if let Content::Elements(elements) = &mut cell.content
            && self.spots.contains(&Spot { object: id.0, offset: size })
            && elements.last().is_some_and(|last| last.content != Content::Outside)
        {
            let end = self.placed((size / stride.max(1)).to_string(), String::new(), id, size, 0);
            elements.push(Cell { content: Content::End, ..end });
        }
    }

    /// An access that misses an array gets a cell of its own, where it would have landed.
    fn mark_offence(&mut self, cell: &mut Cell, id: ObjectId, stride: u64) {
        let memory = &self.state.memory;
        let Some(offence) = self.offence.filter(|it| it.pointer.object() == Some(id)) else { return };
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
        let module = self.code.module;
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
            Layout::C(ty) => ty.size(&self.code.module.debug),
            Layout::Ir(ty) => Some(self.code.module.types.allocation_size(ty)),
            Layout::Untyped(size) => Some(size),
        }
    }

    fn spell(&self, layout: Layout) -> String {
        match layout {
            Layout::C(ty) => ty.spell(&self.code.module.debug),
            Layout::Ir(ty) => self.code.module.types.spell(ty),
            Layout::Untyped(size) => format!("i{}", size * 8),
        }
    }

    /// A cell that an arrow can point to.
    fn placed(&mut self, name: String, ty: String, object: ObjectId, start: u64, size: u64) -> Cell {
        let cell = self.cell(name, ty);
        self.placed.push(Placed { cell: cell.id, object, start: start.into(), size });
        cell
    }

    pub(super) fn part(&mut self, name: String, id: ObjectId, start: u64, layout: Layout, depth: usize) -> Cell {
        let (module, state) = (self.code.module, self.state);
        let (debug, types) = (&module.debug, &module.types);
        let room = state.memory[id].size.saturating_sub(start);
        let size = self.size(layout).unwrap_or(room);
        let mut cell = self.placed(name, self.spell(layout), id, start, size);
        let closed = depth >= DEEPEST_TYPE || self.cells > MOST_CELLS;
        let most_members = MOST_CELLS as usize;
        cell.content = match layout {
            Layout::C(ty) => match (ty.parts(debug), ty.notation(debug)) {
                (Parts::None, None) => Content::Absent("no value to show".into()),
                (Parts::None, notation) => {
                    let size = ty.value_size(debug).unwrap_or(size);
                    return self.scalar(cell, id, start, size, notation, ty.pointee(debug));
                }
                _ if closed => Content::Absent("…".into()),
                (Parts::Elements(element, length), _) => {
                    let stride = element.size(debug).unwrap_or(room).max(1);
                    let count = length.filter(|&length| length > 0).unwrap_or(u64::MAX).min(room / stride);
                    cell.string = self.string(id, start, Layout::C(element), count);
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

    fn string(&self, id: ObjectId, start: u64, element: Layout, count: u64) -> Option<String> {
        let is_text = matches!(element, Layout::C(ty) if ty.is_plain_char(&self.code.module.debug));
        is_text.then(|| self.speller.spell_string(id, start, count))?
    }

    /// Of a long array: the first piece, the last element, and the pieces in which something is going on.
    fn elements(&mut self, id: ObjectId, start: u64, layout: Layout, stride: u64, count: u64, depth: usize) -> Content {
        let mut shown: BTreeSet<u64> = (0..if count <= SHORT_ARRAY { count } else { PIECE }).collect();
        shown.extend(count.checked_sub(1));
        let spots = self.spots.iter().filter(|spot| spot.object == id.0).map(|spot| spot.offset);
        let offsets = self.state.memory[id].contents.last_written().into_iter().chain(spots);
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
        let (module, ty) = (self.code.module, CType::from(member.ty));
        let (start, skipped) = (start.saturating_add(member.offset_bits / 8), member.offset_bits % 8);
        let Some(width) = member.field_bits.filter(|width| (1..=128).contains(width)) else {
            return self.part(member.name.clone(), id, start, Layout::C(ty), depth + 1);
        };
        let size = (skipped + width).div_ceil(8);
        let shift = if module.types.big_endian() { 8 * size - skipped - width } else { skipped };
        let notation = ty.notation(&module.debug).unwrap_or(Notation::Unsigned);
        let field = |state| {
            let Found { scalar, arbitrary } = self.read(state, id, start, size, false)?;
            let bits = (&scalar.bits >> shift as u32).wrap(width as u32);
            // Only the lowest 64 bits are followed through a write to a neighbour.
            let is_unset = scalar.unset.unbounded_shr(shift as u32) & 1 == 1
                || shift >= 64 && arbitrary.iter().any(|(source, ..)| source.cause == Cause::Uninitialised);
            let is_unset = is_unset
                && !arbitrary.iter().any(|(source, ..)| self.code.is_argument(&self.state.memory[source.object].kind));
            Some((notation.write(&module.debug, &bits, width as u32), is_unset))
        };
        let (now, before) = (field(self.state), field(self.before));
        let mut cell = self.cell(member.name.clone(), format!("{} : {width}", ty.spell(&module.debug)));
        cell.changed = now != before && now.as_ref().is_some_and(|&(_, is_unset)| !is_unset);
        let is_found =
            self.inputs.iter().any(|input| input.is_bit_field_at(id, start, skipped, module.types.big_endian()));
        cell.content = match now {
            Some((text, true)) => Content::Uninitialised(is_found.then_some(text)),
            Some((text, false)) => Content::Value(text),
            None => Content::Absent("outside the object".into()),
        };
        cell
    }

    fn read(&self, state: &State, id: ObjectId, start: u64, size: u64, pointer: bool) -> Option<Found> {
        let object = (id.index() < state.memory.count()).then(|| &state.memory[id])?;
        let inside = (1..=LONGEST_SCALAR).contains(&size) && start.checked_add(size)? <= object.size;
        let big_endian = self.code.module.types.big_endian();
        (object.life == Life::Alive && inside)
            .then(|| object.contents.read(start, size, pointer, big_endian, self.speller.inputs).ok())?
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
        let (Code { module, names, .. }, state, offence) = (self.code, self.state, self.offence);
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
        if now.scalar.provenance == Provenance::Outside && names.is_argument_vector(&state.memory[id].kind) {
            return Cell { content: Content::Absent("any string".into()), ..cell };
        }
        // A part of a pointer points nowhere.
        let is_pointer =
            now.scalar.provenance != Provenance::Plain && 8 * size == u64::from(module.types.pointer_width());
        if is_pointer && notation.is_none() {
            cell.ty = "ptr".into();
        }
        let notation = notation.unwrap_or(if is_pointer { Notation::Pointer } else { Notation::Signed });
        cell.content = self.content(cell.id, now.scalar, notation, 8 * size as u32, pointee);
        if let Some((source, offset, _)) = now.arbitrary.first().filter(|it| it.0.cause == Cause::Uninitialised) {
            let (Content::Value(text) | Content::Pointer { text, .. }) = &cell.content else { return cell };
            cell.content = match (
                self.code.is_argument(&self.state.memory[source.object].kind),
                self.speller.is_given(source, *offset),
            ) {
                (true, true) => return cell,
                (true, false) => Content::Absent("any".into()),
                (false, is_read) => Content::Uninitialised(is_read.then(|| text.clone())),
            };
        }
        cell
    }

    pub(super) fn content(
        &mut self,
        cell: u32,
        scalar: Scalar,
        notation: Notation,
        width: u32,
        pointee: Option<crate::ir::SourceTypeId>,
    ) -> Content {
        let (module, state) = (self.code.module, self.state);
        if notation != Notation::Pointer || scalar.poison.is_some() {
            return Content::Value(self.speller.spell_scalar(&scalar, notation, width, None));
        }
        let scalar = state.memory.resolve(scalar);
        let size = pointee.and_then(|pointee| CType::from(pointee).size(&module.debug));
        let text = self.speller.spell_scalar(&scalar, notation, width, size);
        let Some(object) = scalar.object() else { return Content::Pointer { text, target: None, dangling: false } };
        self.arrows.push(Arrow { from: cell, object, offset: state.memory.signed_offset(object, &scalar), size });
        Content::Pointer { text, target: None, dangling: state.memory[object].life != Life::Alive }
    }
}

/// A guess at the size of an element of an object that has no type: that of the first scalar in it.
fn grain(object: &Object) -> u64 {
    let first = object.contents.scalars(0, object.size).next();
    first.map(|(_, size, _)| size).filter(|&size| object.size.is_multiple_of(size)).unwrap_or(1)
}

/// The offsets and sizes of the scalars in an object, if they do not lie as in an array.
fn uneven_stores(object: &Object) -> Option<Vec<(u64, u64)>> {
    let stores = object.contents.scalars(0, object.size).take(MOST_STORES + 1);
    let (stores, grain): (Vec<_>, _) = (stores.map(|(start, size, _)| (start, size)).collect(), grain(object));
    let is_even = stores.iter().all(|&(start, size)| size == grain && start.is_multiple_of(grain));
    (!is_even && stores.len() <= MOST_STORES).then_some(stores)
}
