//! A struct or array that an optimiser keeps in registers, put together again.

use super::Picture;
use crate::ir::{self, DebugBinding};
use crate::replay::call_stack::Frame;
use crate::replay::debugger::view::{Cell, Content};
use crate::replay::parts::{Leaf, Part};
use crate::replay::source_types::{CType, Notation, Parts};
use crate::replay::value::{Scalar, fields};

/// In bytes.
const LARGEST: u64 = 128;

impl Picture<'_> {
    /// `None` if it is too large, or has no parts.
    pub(super) fn scattered(&mut self, frame: &Frame, binding: &DebugBinding, ty: CType) -> Option<Content> {
        let (module, debug) = (self.code.module, &self.code.module.debug);
        let has_parts = !matches!(ty.parts(debug), Parts::None);
        let size = ty.size(debug).filter(|&size| has_parts && size <= LARGEST && !module.types.big_endian())?;
        let leaves = Part::new(String::new(), Some(ty)).leaves(debug, size, false)?;
        let cell = |leaf: Leaf| {
            let (name, ty) = (leaf.part.spell().trim_start_matches('.').to_owned(), leaf.part.ty?);
            let (cell, now) = (self.cell(name, ty.spell(debug)), self.leaf(frame, binding, &leaf));
            let before = self.earlier(frame).and_then(|earlier| self.leaf(earlier, binding, &leaf));
            let Some(now) = now else { return Some(Cell { content: Content::Absent("optimised out".into()), ..cell }) };
            let changed = before.is_none_or(|before| before.bits != now.bits);
            let notation = ty.notation(debug).unwrap_or(Notation::Hexadecimal);
            Some(Cell { content: self.content(cell.id, now, notation, leaf.width, ty.pointee(debug)), changed, ..cell })
        };
        Some(Content::Members(leaves.into_iter().filter_map(cell).collect()))
    }

    fn leaf(&self, frame: &Frame, of: &DebugBinding, leaf: &Leaf) -> Option<Scalar> {
        let module = self.code.module;
        let copy_of =
            |it: &DebugBinding| (it.variable, it.location.and_then(|id| module.debug.locations[id].inlined_at));
        let cut = |scalar: &Scalar, start: u64, bits: u64, shift: u32| {
            let before = u64::from(leaf.shift).checked_sub(start).filter(|it| it + u64::from(leaf.width) <= bits)?;
            Some(Scalar { bits: (&scalar.bits >> (shift + before as u32)).wrap(leaf.width), ..scalar.clone() })
        };
        frame.bound.iter().find_map(|(index, value)| {
            let binding =
                Some(&module.functions[frame.function].bindings[*index]).filter(|it| copy_of(it) == copy_of(of))?;
            let (held, start, bits, shift) = match (binding.place, binding.fragment) {
                (ir::Place::Value(held), _) => (held, 0, u64::MAX, 0),
                (_, Some(ir::Fragment { start, bits, source: Some((held, shift)) })) => (held, start, bits, shift),
                _ => return None,
            };
            let mut scalars = fields(&module.types, module.type_of(frame.function, held)).ok()?.into_iter().zip(value);
            scalars.find_map(|((ty, offset), scalar)| {
                cut(scalar, start.checked_add(8 * offset)?, bits.min(8 * module.types.store_size(ty)), shift)
            })
        })
    }
}
