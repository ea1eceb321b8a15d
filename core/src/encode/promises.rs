//! What attributes, metadata and the flags of `getelementptr` promise. Inputs keep their promises; any other value that
//! breaks one is poison.

use super::value::{Scalar, Value};
use super::{Encoder, Flow};
use crate::ilr::{Op, TermId, Word};
use crate::inputs::Site;
use crate::ir::{Attributes, Flags, TypeId};
use crate::memory::{ObjectId, ObjectKind};
use crate::options::{CheckKind, PoisonMode};

impl Encoder<'_> {
    /// Restricts inputs to what their declaration promises.
    pub fn keep_promises(&mut self, value: &[Scalar], promises: Option<&Attributes>) -> Flow {
        for (leaf, promises) in value.iter().filter_map(|leaf| Some((leaf, promises?))) {
            let kept = self.keeps(leaf.term, promises, promises.alignment);
            self.restrict(kept)?;
        }
        Ok(())
    }

    /// The value, as poison where it breaks a promise.
    pub fn hold_to(&mut self, value: Value, promises: &Attributes) -> Flow<Value> {
        // Unoptimised C states the alignment of each type, which is not a check of ours.
        let alignment = promises.alignment.filter(|&bytes| bytes > 1 && promises.byval.is_none());
        self.sensitivity.poison |= alignment.is_some();
        let alignment = alignment.filter(|_| self.program.poison == PoisonMode::Deferred);
        if promises.ranges.is_empty() && !promises.nonnull && alignment.is_none() {
            return Ok(value);
        }
        self.lanes(value.len(), |this, lane| {
            let mut leaf = value[lane];
            this.spoil(&mut leaf, CheckKind::Poison, |this| {
                let term = value[lane].term;
                // A pointer that is an input is aligned for whatever the program takes it for.
                let is_input = this.build.width(term) == 0 && this.build.targets(term).contains(ObjectId::INPUT);
                let kept = this.keeps(term, promises, alignment.filter(|_| !is_input));
                this.build.not(kept)
            })?;
            Ok(leaf)
        })
    }

    /// What the entry function is given in memory is as the loads of it promise.
    pub fn keep_promises_of_given(&mut self, pointer: TermId, ty: TypeId, promises: &Attributes) -> Flow {
        let Some((memory, count)) =
            self.given.filter(|_| *promises != Attributes { noundef: promises.noundef, ..Attributes::default() })
        else {
            return Ok(());
        };
        let is_given = self.points_to_any(pointer, |this, id| {
            this.build.objects().get(id).filter(|_| id < ObjectId::nth(count)).is_some_and(|object| match object.site {
                Site::Global(global) => this.module.globals[global].initialiser.is_none(),
                _ => object.kind == ObjectKind::Local,
            })
        });
        if is_given == TermId::FALSE {
            return Ok(());
        }
        let now = std::mem::replace(&mut self.path.memory, memory);
        let value = self.read(pointer, ty);
        self.path.memory = now;
        value.iter().try_for_each(|leaf| {
            let kept = self.keeps(leaf.term, promises, promises.alignment);
            let holds = self.build.select(is_given, kept, TermId::TRUE);
            self.restrict(holds)
        })
    }

    fn keeps(&mut self, term: TermId, promises: &Attributes, alignment: Option<u64>) -> TermId {
        let mut kept = TermId::TRUE;
        if let width @ 1.. = self.build.width(term) {
            for (position, (start, end)) in promises.ranges.iter().enumerate() {
                let [start, end] = [start, end].map(|bound| self.build.constant(Word::new(width, bound.clone())));
                let distances = [term, end].map(|term| self.build.op(Op::Sub, &[term, start]));
                let within = if start == end { TermId::TRUE } else { self.build.op(Op::Ult, &distances) };
                kept = if position == 0 { within } else { self.build.or(kept, within) };
            }
            return kept;
        }
        if promises.nonnull {
            let is_null = self.is_null(term);
            kept = self.build.not(is_null);
        }
        if let Some(alignment @ 2..) = alignment {
            let mask = self.offset(alignment - 1);
            let excess = self.address_bits(term, mask);
            let aligned = self.build.against(Op::Eq, excess, 0);
            kept = self.build.and(kept, aligned);
        }
        kept
    }

    /// Whether a `getelementptr` breaks its flags. Each step is an index and the size of what it counts.
    pub fn strays(&mut self, base: TermId, steps: &[(TermId, u64)], flags: Flags) -> TermId {
        let (mut size, mut is_known) = (self.offset(0), self.is_null(base));
        for id in self.build.targets(base).objects() {
            if let Some(own) = self.build.objects().get(id).filter(|it| it.unsupported.is_none()).map(|it| it.size) {
                let is_it = self.build.points_to(base, id);
                (size, is_known) = (self.build.select(is_it, own, size), self.build.or(is_known, is_it));
            }
        }
        let (mut offset, mut moves, mut wraps) = (self.offset_of(base), TermId::FALSE, TermId::FALSE);
        let mut outside = self.build.op(Op::Ugt, &[offset, size]);
        for &(index, stride) in steps {
            let index = self.build.resize(index, self.module.types.pointer_width(), true);
            let distance = self.build.against(Op::Mul, index, stride);
            let faults = [(flags.nsw, Op::SMulO, stride), (flags.nuw && stride > 0, Op::Slt, 0)];
            for (_, test, number) in faults.into_iter().filter(|it| it.0) {
                let fault = self.build.against(test, index, number);
                wraps = self.build.or(wraps, fault);
            }
            offset = self.build.op(Op::Add, &[offset, distance]);
            let (is_move, is_past) = (self.build.against(Op::Ne, index, 0), self.build.op(Op::Ugt, &[offset, size]));
            (moves, outside) = (self.build.or(moves, is_move), self.build.or(outside, is_past));
        }
        let is_held = if flags.inbounds { self.build.and(is_known, moves) } else { TermId::FALSE };
        let leaves = self.build.and(is_held, outside);
        self.build.or(wraps, leaves)
    }
}
