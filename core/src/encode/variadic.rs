//! The extra arguments of a variadic call, and whether each is read as what it is.

use super::control::Frame;
use super::value::Value;
use super::{Encoder, Flow};
use crate::ilr::{Op, TermId};
use crate::ir::Call;
use crate::library::variadic::{COUNT_OFFSET, Layout, Read};
use crate::memory::ObjectId;
use crate::options::{CheckKind, PoisonMode};
use std::rc::Rc;

impl Encoder<'_> {
    pub fn pass_extra(&mut self, frame: &mut Frame, call: &Call, values: &[Value]) -> Flow {
        let named = call.arguments.len() - values.len();
        let layout = Layout::of(self.module, self.frame.function, call, named);
        let passed = layout.slots.iter().zip(values).zip(&call.arguments[named..]);
        let passed =
            passed.map(|((slot, value), (_, given))| self.pass(frame, (!slot.by_value).then_some(given), value));
        let values: Vec<Value> = passed.collect::<Flow<_>>()?;
        let area = self.make_argument_area(frame, layout.size, layout.alignment);
        frame.variadic = Some(area);
        for (number, offset) in layout.header.into_iter().zip((0..).step_by(4)) {
            let number = self.build.number(32, number);
            self.write_header(area, offset, number);
        }
        for (slot, value) in layout.slots.iter().zip(values) {
            let start = self.offset(slot.offset);
            let pointer = self.build.pointer(area, start);
            match slot.by_value {
                true => self.copy_argument(pointer, &value, self.module.types.allocation_size(slot.ty))?,
                false => self.write(pointer, slot.ty, &value),
            }
        }
        // An optimiser may read an argument under another type.
        if self.is_on(CheckKind::ArgumentType) && self.program.poison == PoisonMode::Eager {
            self.variadic_areas.insert(area, Rc::new(layout));
        }
        Ok(())
    }

    fn write_header(&mut self, area: ObjectId, offset: u64, number: TermId) {
        let offset = self.offset(offset);
        let place = self.build.pointer(area, offset);
        self.path.memory = self.build.with_parameter(Op::Store, 4, &[self.path.memory, place, number]);
    }

    /// For a load or copy that may be a `va_arg`: it must fit its argument, and skip none.
    pub fn take_variadic_argument(&mut self, pointer: TermId, read: Read) -> Flow {
        if self.variadic_areas.is_empty() || self.function().library {
            return Ok(());
        }
        for area in self.build.targets(pointer).objects() {
            let Some(layout) = self.variadic_areas.get(&area).cloned() else { continue };
            let (start, alive) = (self.start_of(area), self.is_alive(area));
            let count = self.read_cell(start, COUNT_OFFSET, 4, false).term;
            let (is_it, offset) = (self.build.points_to(pointer, area), self.offset_in(pointer, area));
            let is_past = self.build.against(Op::Uge, offset, layout.size);
            let skips = self.build.against(Op::Ult, count, layout.due_before(layout.slots.len()) as u64);
            let (mut misfit, mut reached) = (self.build.and(is_past, skips), count);
            for (index, slot) in layout.slots.iter().enumerate() {
                let is_there = self.build.against(Op::Eq, offset, slot.offset);
                let mut is_wrong = TermId::TRUE;
                if let Some(taken) = layout.taken_by(self.module, index, read) {
                    is_wrong = self.build.against(Op::Ult, count, layout.due_before(index) as u64);
                    let next = self.build.number(32, (index + taken) as u64);
                    reached = self.build.select(is_there, next, reached);
                }
                misfit = self.build.select(is_there, is_wrong, misfit);
            }
            let is_read = self.build.and(is_it, alive);
            let fails = self.build.and(is_read, misfit);
            self.check(CheckKind::ArgumentType, fails)?;
            // A copy of the list may read earlier arguments again.
            let is_further = self.build.op(Op::Ugt, &[reached, count]);
            let advances = self.build.and(is_it, is_further);
            let count = self.build.select(advances, reached, count);
            self.write_header(area, COUNT_OFFSET, count);
        }
        Ok(())
    }
}
