//! What a pointer in a register points to, as in `points[i].x`.

use super::{DEEPEST_EXPRESSION, Expression, Expressions, POSTFIX};
use crate::ir::{CastOp, ConstantKind, Operand, Operation, TypeId};
use crate::replay::memory::Kind;
use crate::replay::parts::Part;
use crate::replay::source_types::CType;

impl Expressions<'_, '_> {
    pub(super) fn stored_at(self, pointer: Operand, ty: TypeId) -> Option<Expression> {
        let (debug, size) = (&self.module.debug, Some(self.module.types.store_size(ty)));
        let part = self.pointee(pointer)?.narrowed(debug, size);
        Some(self.typed(part.spell(), part.exact_type(debug, size)))
    }

    pub(super) fn address(self, pointer: Operand) -> Option<Expression> {
        let size = match self.definition(pointer) {
            Some(Operation::GetElementPtr { element, indices, .. }) => {
                let select = |ty, &index| self.member(ty, index).0;
                Some(self.module.types.allocation_size(indices.iter().skip(1).fold(*element, select)))
            }
            _ => None,
        };
        let text = self.pointee(pointer)?.narrowed(&self.module.debug, size).spell_address();
        // A string literal is its own address.
        Some(Expression::plain(text.strip_prefix("&\"").map_or(text.clone(), |rest| format!("\"{rest}"))))
    }

    /// The type that an index of a `getelementptr` leads to, and its offset if the index is constant.
    fn member(self, ty: TypeId, index: Operand) -> (TypeId, u64) {
        self.module.types.member(ty, self.constant_bits(index).map_or(0, |index| index.low()))
    }

    fn pointee(self, pointer: Operand) -> Option<Part> {
        let (module, debug) = (self.module, &self.module.debug);
        let inner = Some(Self { depth: self.depth + 1, ..self }).filter(|it| it.depth <= DEEPEST_EXPRESSION)?;
        let kind = match pointer {
            Operand::Register(id) => Some(Kind::Local(self.function, id)),
            Operand::Constant(id) if let ConstantKind::Global(id) = module.constants[id].kind => Some(Kind::Global(id)),
            Operand::Constant(_) => None,
        };
        if let Some(kind) = kind.filter(|kind| matches!(kind, Kind::Global(_)) || self.names.variable(kind).is_some()) {
            let ty = self.names.variable(&kind).and_then(|variable| variable.ty);
            return Some(Part::new(self.names.label_of(&kind), ty.map(CType::from)));
        }
        match self.definition(pointer) {
            Some(Operation::GetElementPtr { element, base, indices, .. }) => {
                let (mut part, mut ty) = (inner.pointee(*base)?, *element);
                for (position, &index) in indices.iter().enumerate() {
                    let (next, offset) = if position == 0 { (ty, 0) } else { self.member(ty, index) };
                    let (stride, text) = (module.types.allocation_size(next), inner.of(index).text);
                    let beside = part.beside(debug, &text, stride).filter(|_| position == 0 && text != "0");
                    part = match (beside, self.constant_bits(index)) {
                        (Some(beside), _) => beside,
                        (_, Some(count)) if position == 0 => {
                            part.at(count.low().wrapping_mul(stride)).in_neighbour(debug)
                        }
                        (_, Some(_)) => part.at(offset),
                        (_, None) => part.indexed(debug, text, stride)?,
                    };
                    ty = next;
                }
                Some(part)
            }
            Some(&Operation::Cast { op: CastOp::Bitcast, value, .. }) => inner.pointee(value),
            Some(Operation::Alloca { .. }) => None,
            _ => {
                let pointer = Some(inner.of(pointer)).filter(|it| it.text().is_some())?;
                Some(Part::behind(
                    pointer.operand_of(POSTFIX),
                    pointer.ty.and_then(|ty| ty.pointee(debug)).map(CType::from),
                ))
            }
        }
    }
}
