//! The blocks that stand in front of a loop and skip all its iterations but the witness's and the last.

use super::expression::{Expression, Extended, Form, Scalar};
use super::summary::{Footprint, Iterator, Summary};
use super::writer::{Values, Writer};
use crate::ir::{BinaryOp, BlockId, CastOp, Operand, Predicate, Type};

pub(super) struct Skip<'a, 'm> {
    pub out: Writer<'a, 'm>,
    pub summary: &'a Summary,
    /// Which witness index the loop follows.
    pub level: usize,
}

/// Where the edges to the loop's head are to go instead.
pub(super) struct Entrances {
    /// Those from outside the loop.
    pub enter: BlockId,
    /// The back edges.
    pub again: BlockId,
}

/// The iterations that are skipped.
struct Stretch {
    /// As wide as the iterator, unsigned, and not zero.
    count: Operand,
    first: Values,
    last: Values,
    next: Values,
}

/// How two values of the iterator compare, in the direction in which it moves.
struct Order {
    before: Predicate,
    not_after: Predicate,
    not_before: Predicate,
}

impl Order {
    fn of(iterator: &Iterator) -> Self {
        use Predicate::*;
        let (before, not_after, not_before) = match (iterator.signed, iterator.step > 0) {
            (true, true) => (Slt, Sle, Sge),
            (true, false) => (Sgt, Sge, Sle),
            (false, true) => (Ult, Ule, Uge),
            (false, false) => (Ugt, Uge, Ule),
        };
        Self { before, not_after, not_before }
    }
}

impl Skip<'_, '_> {
    pub fn write(mut self, head: BlockId) -> Entrances {
        let (variable, order) = (self.summary.iterator.variable, Order::of(&self.summary.iterator));
        let mut block = |name, purpose| self.out.build.block(name, purpose, Some(head));
        let enter = block("enter", "the loop runs twice at most: for the witness, and to leave");
        let choose = block("choose", "pick the next iteration to run, without passing the witness");
        let skip = block("skip", "the skipped iterations went round: forget what they may have written");
        let again = block("again", "only the witness's iteration goes round");
        let wraps = block("wraps", "skipping relies on the counter not wrapping around");
        let round = block("round", "on to the last iteration");
        let done = block("done", "no run comes here, so the bound is never reached");
        let (yes, no) = (self.out.build.truth(true), self.out.build.truth(false));

        self.out.build.append_to(enter);
        self.out.build.jump(choose);

        self.out.build.append_to(choose);
        let first_pass = self.out.build.phi(&[(yes, enter), (no, round)]);
        self.out.build.named("first-pass", first_pass);
        let from = self.out.load(variable);
        let (to, count) = self.choose_target(from);
        let in_order = self.out.build.compare(order.not_after, from, to);
        self.out.assume(in_order);
        let hit = self.meet_witness(from, to, first_pass, &order);
        let stays = self.out.build.compare(Predicate::Eq, from, to);
        self.out.build.branch(stays, head, skip);

        self.out.build.append_to(skip);
        let stretch = self.stretch(from, to, count);
        self.skip(&stretch);
        self.out.build.jump(head);

        self.out.build.append_to(again);
        self.out.assume(hit);
        let next = self.out.load(variable);
        let moved_on = self.out.build.compare(order.before, to, next);
        self.out.build.branch(moved_on, round, wraps);

        self.out.build.append_to(wraps);
        self.out.give_up_on_wrapping();
        self.out.build.unreachable();

        self.out.build.append_to(round);
        self.out.build.branch(first_pass, choose, done);

        self.out.build.append_to(done);
        self.out.assume(no);
        self.out.build.unreachable();
        Entrances { enter, again }
    }

    /// A later value of the iterator, and how many steps away it is.
    fn choose_target(&mut self, from: Operand) -> (Operand, Operand) {
        let (out, Iterator { width, step, .. }) = (&mut self.out, &self.summary.iterator);
        let (to, count);
        if step.abs() == 1 {
            to = out.any(*width);
            let (high, low) = if *step > 0 { (to, from) } else { (from, to) };
            count = out.build.binary(BinaryOp::Sub, high, low);
        } else {
            count = out.any(*width);
            let most = (u64::MAX >> (64 - width)) / step.unsigned_abs();
            let within_one_turn = out.compare_with_number(Predicate::Ule, count, most);
            out.assume(within_one_turn);
            let travel = out.times(count, *step);
            to = out.build.binary(BinaryOp::Add, from, travel);
        }
        (out.build.named("to", to), out.build.named("count", count))
    }

    /// An iteration is the witness's if the index lies from its own value of the iterator up to the next one.
    fn meet_witness(&mut self, from: Operand, to: Operand, first_pass: Operand, order: &Order) -> Operand {
        let (out, &Iterator { step, signed, offset, .. }) = (&mut self.out, &self.summary.iterator);
        let mut witness = out.witness(self.level);
        if offset != 0 {
            witness = out.with_number(BinaryOp::Sub, witness, offset.into());
        }
        let extension = if signed { CastOp::SExt } else { CastOp::ZExt };
        let [from, to] = [from, to].map(|value| out.build.resize(value, extension, 64));
        let behind = out.build.compare(order.before, witness, from);
        let ahead = out.build.compare(order.not_before, witness, to);
        let not_passed = out.build.binary(BinaryOp::Or, behind, ahead);
        out.assume(not_passed);
        let is_own = out.build.compare(Predicate::Eq, to, witness);
        let here = if step.abs() == 1 {
            is_own
        } else {
            let (high, low) = if step > 0 { (witness, to) } else { (to, witness) };
            let distance = out.build.binary(BinaryOp::Sub, high, low);
            out.compare_with_number(Predicate::Ult, distance, step.unsigned_abs())
        };
        let hit = out.build.binary(BinaryOp::And, first_pass, here);
        // With a witness in between, the iteration runs for the sake of later loops, but what it reads may be forgotten.
        let focus = if is_own == here { hit } else { out.build.binary(BinaryOp::And, first_pass, is_own) };
        out.focus(self.level, focus);
        out.build.named("hit", hit)
    }

    fn stretch(&mut self, from: Operand, to: Operand, count: Operand) -> Stretch {
        let out = &mut self.out;
        let types = &out.variables.module.types;
        let mut stretch = Stretch { count, first: Values::new(), last: Values::new(), next: Values::new() };
        for (&variable, &step) in &self.summary.steps {
            let ty = out.type_of(variable);
            let width = types.scalar_width(ty).expect("a variable is a scalar");
            let plus = |out: &mut Writer, value, distance| match types[ty] {
                Type::Pointer => out.build.advance(value, distance),
                _ => out.build.binary(BinaryOp::Add, value, distance),
            };
            let (first, next) = if variable == self.summary.iterator.variable {
                (from, to)
            } else {
                let first = out.load(variable);
                let count = out.build.resize(count, CastOp::ZExt, width);
                let travel = out.times(count, step);
                (first, plus(out, first, travel))
            };
            let one_back = out.build.integer(width, (-step).into());
            stretch.last.insert(variable, plus(out, next, one_back));
            stretch.first.insert(variable, first);
            stretch.next.insert(variable, next);
        }
        stretch
    }

    fn skip(&mut self, stretch: &Stretch) {
        let summary = self.summary;
        for (guard, truth) in &summary.guards {
            for values in [&stretch.first, &stretch.last] {
                let held = self.out.compute(guard, values);
                let held = if *truth { held } else { self.out.with_number(BinaryOp::Xor, held, 1) };
                self.out.assume(held);
            }
            self.keep_short_of_end(guard, *truth, stretch);
        }
        for footprint in &summary.footprints {
            self.forget(footprint, stretch);
        }
        for (&variable, &value) in &stretch.next {
            self.out.store(variable, value);
        }
        for (&variable, flag) in &summary.assigned {
            let value = match flag {
                Some(only) => {
                    let (raised, old) = (self.out.any(1), self.out.load(variable));
                    let new = self.out.compute(only, &Values::new());
                    self.out.build.select(raised, new, old)
                }
                None => self.out.forgotten(variable),
            };
            self.out.store(variable, value);
        }
    }

    /// That `a != b` held at both ends says little; with a unit step, it held in between if the gap was wide enough.
    fn keep_short_of_end(&mut self, guard: &Expression, truth: bool, stretch: &Stretch) {
        let unequal = if truth { Predicate::Ne } else { Predicate::Eq };
        let (Form::Compare(predicate, _), [left, right]) = (&guard.form, guard.parts()) else { return };
        if left.ty == Scalar::Pointer {
            return;
        }
        let gap = Expression::binary(BinaryOp::Sub, right.clone(), left.clone());
        let (out, steps, mut extended) = (&mut self.out, &self.summary.steps, Vec::new());
        let slope = gap.slope(&|variable| steps.get(&variable).copied().unwrap_or(0), &mut extended);
        if let Some(slope @ (1 | -1)) = slope
            && *predicate == unequal
            && extended.is_empty()
        {
            let gap = out.compute(&gap, &stretch.first);
            let steps_to_end = out.times(gap, -slope);
            let steps_to_end = out.build.resize(steps_to_end, CastOp::ZExt, 64);
            let count = out.build.resize(stretch.count, CastOp::ZExt, 64);
            let short = out.build.compare(Predicate::Ule, count, steps_to_end);
            out.assume(short);
        }
    }

    fn forget(&mut self, footprint: &Footprint, stretch: &Stretch) {
        let width = self.out.variables.module.types.pointer_width();
        let (start, (length, is_exact)) = match footprint {
            Footprint::Object(pointer) => {
                let start = self.out.compute(pointer, &stretch.first);
                (start, (self.out.build.integer(width, 0), self.out.build.truth(false)))
            }
            Footprint::Cells { address, size, stride, extended } => {
                let start = self.out.compute(address, if *stride < 0 { &stretch.last } else { &stretch.first });
                (start, self.length(*size, *stride, extended, stretch))
            }
        };
        self.out.forget(start, length, is_exact);
    }

    /// From the lowest cell to the end of the highest, and the condition that no address has wrapped on the way.
    fn length(&mut self, size: u64, stride: i64, extended: &[Extended], stretch: &Stretch) -> (Operand, Operand) {
        let (out, iterator) = (&mut self.out, &self.summary.iterator);
        let (width, counted) = (out.variables.module.types.pointer_width(), iterator.width);
        let moves = out.with_number(BinaryOp::Sub, stretch.count, 1);
        let room = (u64::MAX >> (64 - width)).saturating_sub(size);
        let most = room.checked_div(stride.unsigned_abs()).unwrap_or(u64::MAX).min(u64::MAX >> (64 - counted));
        let mut even = out.compare_with_number(Predicate::Ule, moves, most);
        for Extended { value, op, slope } in extended {
            // The iterator is known not to wrap.
            if value.form == Form::Variable(iterator.variable) && (*op == CastOp::SExt) == iterator.signed {
                continue;
            }
            let wide = value.width().max(counted) + slope.unsigned_abs().max(1).ilog2() + 3;
            let [first, last] = [&stretch.first, &stretch.last].map(|values| {
                let narrow = out.compute(value, values);
                out.build.resize(narrow, *op, wide)
            });
            let wide_moves = out.build.resize(moves, CastOp::ZExt, wide);
            let travel = out.times(wide_moves, *slope);
            let expected = out.build.binary(BinaryOp::Add, first, travel);
            let unwrapped = out.build.compare(Predicate::Eq, last, expected);
            even = out.build.binary(BinaryOp::And, even, unwrapped);
        }
        let moves = out.build.resize(moves, CastOp::ZExt, width);
        let span = out.times(moves, stride.abs());
        (out.with_number(BinaryOp::Add, span, size.into()), even)
    }
}
