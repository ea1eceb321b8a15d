//! Loads, stores and copies: their operands, the checks in their order, and then the access.

use super::Machine;
use crate::ir::{Attributes, Operand, Type, TypeId};
use crate::library::variadic::Read;
use crate::options::CheckKind;
use crate::replay::here::Here;
use crate::replay::memory::Place;
use crate::replay::outcome::Flow;
use crate::replay::promises::hold_to;
use crate::replay::validity::{Access, StraySubscript};
use crate::replay::value::{Provenance, Scalar, Value};

impl Machine<'_> {
    pub(super) fn load(&mut self, pointer: Operand, volatile: bool, promises: Option<&Attributes>) -> Flow<Value> {
        let (ty, pointer) = (self.instruction().ty, self.evaluator().scalar(pointer, 0)?);
        self.validity().check_address(&pointer, ty, Access::Reads)?;
        self.take_variadic_argument(&pointer, Read::Value(ty))?;
        let place = self.locate(&pointer, ty, Access::Reads)?;
        let mut value = self.accessor().load(place, volatile, promises)?;
        if let ([stray], Type::Pointer) = (&mut value[..], &self.code.module.types[ty])
            && stray.provenance == Provenance::Nowhere
        {
            *stray = self.state.memory.resolve(Scalar { provenance: Provenance::Plain, ..stray.clone() });
            self.mishaps.stray_found_object |= stray.object().is_some();
        }
        hold_to(self.validity(), &mut value, [promises, None], "is loaded as `!noundef`")?;
        Ok(value)
    }

    pub(super) fn store(&mut self, value: Operand, pointer: Operand) -> Flow {
        let (ty, value) = (self.here().type_of(value), self.evaluator().operand(value, 0)?);
        let pointer = self.evaluator().scalar(pointer, 1)?;
        self.validity().check_address(&pointer, ty, Access::Writes)?;
        let Some(place) = self.locate(&pointer, ty, Access::Writes)? else { return Ok(()) };
        self.accessor().store(place, ty, &value)
    }

    pub(super) fn copy(&mut self, to: &Scalar, from: &Scalar, length: u64, may_overlap: bool) -> Flow {
        if let Some(StraySubscript { index, length }) = self.evaluator().stray_subscript()? {
            let detail = || format!("an assignment uses element {index} of an array that has {length} elements");
            self.judge().check(CheckKind::InvalidAccess, detail)?;
        }
        self.take_variadic_argument(from, Read::Bytes(length))?;
        self.accessor().copy(to, from, length, may_overlap)
    }

    fn locate(&mut self, pointer: &Scalar, ty: TypeId, access: Access) -> Flow<Option<Place>> {
        self.code.require_modelled(ty)?;
        let (size, stray) = (self.code.module.types.store_size(ty), self.evaluator().stray_subscript()?);
        let place = self.validity().locate_subscripted(pointer, size, access, stray)?;
        self.validity().check_alignment(pointer, ty, access).map(|()| place)
    }

    fn take_variadic_argument(&mut self, pointer: &Scalar, read: Read) -> Flow {
        let here = Here { code: &self.code, stack: &self.state.stack };
        self.state.variadic.take_argument(here, &self.state.memory, pointer, read)
    }
}
