//! The formats of floats, and how each is given to the operators of the logic.

use crate::encode::builder::Builder;
use crate::encode::path::{Execution, Flow};
use crate::ilr::{Node, Op, Sort, TermId};
use crate::ir::{FloatKind, Type, TypeId};

#[derive(Clone, Copy)]
pub(super) struct Format {
    pub width: u32,
    /// How many bits follow the exponent.
    pub places: u32,
}

impl Format {
    /// Of a float, or of a vector's lanes.
    pub fn of(run: &mut Execution, ty: TypeId) -> Flow<Self> {
        let types = &run.task.module.types;
        match types[types.lane(ty)] {
            Type::Float(kind) if kind.width() <= 64 => Ok(Self::new(kind)),
            _ => run.unsupported(format!("arithmetic on `{}`", types.spell(ty))),
        }
    }

    /// Of up to 64 bits.
    pub fn new(kind: FloatKind) -> Self {
        let places = match kind {
            FloatKind::BFloat => 7,
            FloatKind::Half => 10,
            FloatKind::Float => 23,
            _ => 52,
        };
        Self { width: kind.width(), places }
    }

    fn is_bfloat(self) -> bool {
        self.places == 7
    }

    /// The operators take a `bfloat` as the `float` that begins with its bits.
    pub fn operand(self, build: &mut Builder, bits: TermId) -> TermId {
        if !self.is_bfloat() {
            return bits;
        }
        let zeros = build.number(16, 0);
        build.join(&[bits, zeros])
    }

    /// A `float` has more than twice the precision of a `bfloat`, so rounding twice does no harm.
    pub fn apply(self, build: &mut Builder, op: Op, operands: &[TermId]) -> TermId {
        let operands: Vec<TermId> = operands.iter().map(|&bits| self.operand(build, bits)).collect();
        let result = build.op(op, &operands);
        if self.is_bfloat() && !op.is_predicate() { self.convert(build, Op::FConvert, result) } else { result }
    }

    /// To this format.
    pub fn convert(self, build: &mut Builder, op: Op, operand: TermId) -> TermId {
        build.node(Node::new(op, Sort::bits(self.width), self.is_bfloat().into(), &[operand]))
    }

    pub fn is_number(self, build: &mut Builder, float: TermId) -> TermId {
        self.apply(build, Op::FEq, &[float, float])
    }

    /// The integer part, and whether it fits.
    pub fn truncate(self, build: &mut Builder, float: TermId, width: u32, signed: bool) -> (TermId, TermId) {
        let (conversion, test) = if signed { (Op::FToS, Op::FFitsS) } else { (Op::FToU, Op::FFitsU) };
        let float = self.operand(build, float);
        (build.convert(conversion, width, float), build.node(Node::new(test, Sort::BOOL, width as u16, &[float])))
    }

    /// `llvm.is.fpclass`. Each class is a range of bit patterns.
    pub fn is_in_classes(self, build: &mut Builder, float: TermId, mask: u64) -> TermId {
        let (sign, normal) = (1u64 << (self.width - 1), 1u64 << self.places);
        let (infinity, magnitude) = (sign - normal, build.against(Op::And, float, sign - 1));
        let quiet = infinity + normal / 2;
        let by_size = [(0, 0), (1, normal - 1), (normal, infinity - 1), (infinity, infinity)];
        let classes = [(magnitude, infinity + 1, quiet - 1), (magnitude, quiet, sign - 1)]
            .into_iter()
            .chain(by_size.iter().rev().map(|&(low, high)| (float, sign + low, sign + high)))
            .chain(by_size.iter().map(|&(low, high)| (float, low, high)));
        classes.zip(0..).filter(|(_, bit)| mask >> bit & 1 == 1).fold(TermId::FALSE, |any, ((term, low, high), _)| {
            let distance = build.against(Op::Sub, term, low);
            let within = build.against(Op::Ule, distance, high - low);
            build.or(any, within)
        })
    }
}
