//! The blocks that stand in front of a loop and skip all its iterations but the witness's and the last.

use super::expression::{Expression, Extended, Form, Scalar};
use super::summary::{Footprint, Iterator, Summary};
use super::variables::Variable;
use super::writer::{Values, Writer};
use crate::ir::{BinaryOp, CastOp, Predicate, Type};
use std::collections::BTreeSet;

pub(super) struct Skip<'a> {
    pub out: Writer<'a>,
    pub summary: &'a Summary,
    /// Which witness index the loop follows.
    pub level: usize,
    /// Declarations and definitions that the new code needs.
    pub needs: &'a mut BTreeSet<String>,
}

/// The iterations that are skipped.
struct Stretch {
    /// As wide as the iterator, unsigned, and not zero.
    count: String,
    first: Values,
    last: Values,
    next: Values,
}

/// Declares a witness index and gives its name.
pub(super) fn witness_index(level: usize, needs: &mut BTreeSet<String>) -> String {
    needs.insert(format!("@witness-index.{level} = external global i64"));
    format!("@witness-index.{level}")
}

impl Skip<'_> {
    /// Edges into the loop are to go to the block `enter`, and back edges to `again`.
    pub fn write(mut self, head: &str) -> String {
        let Iterator { variable, width, step, .. } = self.summary.iterator;
        let [enter, choose, skip, round, wraps] =
            ["enter", "choose", "skip", "round", "wraps"].map(|name| self.out.name(name));
        let up = self.order(step > 0);

        self.out.block("enter", "the loop runs twice at most: for the witness, and to leave");
        self.out.line(format_args!("br label {choose}"));

        self.out.block("choose", "pick the next iteration to run, without passing the witness");
        let first_pass = self.out.named("first-pass", format_args!("phi i1 [ true, {enter} ], [ false, {round} ]"));
        let from = self.out.load(variable);
        let (to, count) = self.choose_target(&from);
        let in_order = self.out.value(format_args!("icmp {up}e i{width} {from}, {to}"));
        self.out.assume(&in_order);
        let hit = self.meet_witness(&from, &to, &first_pass);
        let stays = self.out.value(format_args!("icmp eq i{width} {from}, {to}"));
        self.out.line(format_args!("br i1 {stays}, label {head}, label {skip}"));

        self.out.block("skip", "the skipped iterations went round: forget what they may have written");
        let stretch = self.stretch(&from, &to, count);
        self.skip(&stretch);
        self.out.line(format_args!("br label {head}"));

        self.out.block("again", "only the witness's iteration goes round");
        self.out.assume(&hit);
        let next = self.out.load(variable);
        let moved_on = self.out.value(format_args!("icmp {up}t i{width} {to}, {next}"));
        self.out.line(format_args!("br i1 {moved_on}, label {round}, label {wraps}"));
        self.out.block("wraps", "skipping relies on the counter not wrapping around");
        self.out.line("call void @witness-counter-wraps()");
        self.out.line("unreachable");
        self.out.block("round", "on to the last iteration");
        let done = self.out.name("done");
        self.out.line(format_args!("br i1 {first_pass}, label {choose}, label {done}"));
        self.out.block("done", "no run comes here, so the bound is never reached");
        self.out.assume("false");
        self.out.line("unreachable");
        self.out.text
    }

    /// The start of the predicate for "less" or "greater", as the iterator is read.
    fn order(&self, less: bool) -> String {
        format!("{}{}", if self.summary.iterator.signed { 's' } else { 'u' }, if less { 'l' } else { 'g' })
    }

    fn any(&mut self, name: &str, width: u32) -> String {
        self.needs.insert(format!("declare i{width} @witness-any.i{width}()"));
        match name {
            "" => self.out.value(format_args!("call i{width} @witness-any.i{width}()")),
            _ => self.out.named(name, format_args!("call i{width} @witness-any.i{width}()")),
        }
    }

    /// A later value of the iterator, and how many steps away it is.
    fn choose_target(&mut self, from: &str) -> (String, String) {
        let Iterator { width, step, .. } = self.summary.iterator;
        if step.abs() == 1 {
            let to = self.any("to", width);
            let (high, low) = if step > 0 { (&*to, from) } else { (from, &*to) };
            let count = self.out.named("count", format_args!("sub i{width} {high}, {low}"));
            return (to, count);
        }
        let count = self.any("count", width);
        let most = (u64::MAX >> (64 - width)) / step.unsigned_abs();
        let within_one_turn = self.out.value(format_args!("icmp ule i{width} {count}, {most}"));
        self.out.assume(&within_one_turn);
        let travel = self.out.times(&count, width, step);
        (self.out.named("to", format_args!("add i{width} {from}, {travel}")), count)
    }

    /// An iteration is the witness's if the index lies from its own value of the iterator up to the next one.
    fn meet_witness(&mut self, from: &str, to: &str, first_pass: &str) -> String {
        let Iterator { width, step, signed, offset, .. } = self.summary.iterator;
        let mut witness = self.out.value(format_args!("load i64, ptr {}", witness_index(self.level, self.needs)));
        if offset != 0 {
            witness = self.out.value(format_args!("sub i64 {witness}, {offset}"));
        }
        let extension = if signed { CastOp::SExt } else { CastOp::ZExt };
        let [from, to] = [from, to].map(|value| self.out.resize(value, width, extension, 64));
        let (before, after) = (self.order(step > 0), self.order(step < 0));
        let behind = self.out.value(format_args!("icmp {before}t i64 {witness}, {from}"));
        let ahead = self.out.value(format_args!("icmp {after}e i64 {witness}, {to}"));
        let not_passed = self.out.value(format_args!("or i1 {behind}, {ahead}"));
        self.out.assume(&not_passed);
        let here = if step.abs() == 1 {
            self.out.value(format_args!("icmp eq i64 {to}, {witness}"))
        } else {
            let (high, low) = if step > 0 { (&witness, &to) } else { (&to, &witness) };
            let distance = self.out.value(format_args!("sub i64 {high}, {low}"));
            self.out.value(format_args!("icmp ult i64 {distance}, {}", step.abs()))
        };
        let hit = self.out.named("hit", format_args!("and i1 {first_pass}, {here}"));
        self.out.line(format_args!("call void @witness-focus(i32 {}, i1 {hit})", self.level));
        hit
    }

    fn stretch(&mut self, from: &str, to: &str, count: String) -> Stretch {
        let iterator = &self.summary.iterator;
        let types = &self.out.variables.module.types;
        let mut stretch = Stretch { count, first: Values::new(), last: Values::new(), next: Values::new() };
        for (&variable, &step) in &self.summary.steps {
            let ty = self.out.variables.type_of(self.out.function, variable);
            let width = types.scalar_width(ty).expect("a variable is a scalar");
            let plus = |out: &mut Writer, value: &str, distance: &str| match types[ty] {
                Type::Pointer => out.value(format_args!("getelementptr i8, ptr {value}, i{width} {distance}")),
                _ => out.value(format_args!("add i{width} {value}, {distance}")),
            };
            let (first, next) = if variable == iterator.variable {
                (from.into(), to.into())
            } else {
                let first = self.out.load(variable);
                let count = self.out.resize(&stretch.count, iterator.width, CastOp::ZExt, width);
                let travel = self.out.times(&count, width, step);
                let next = plus(&mut self.out, &first, &travel);
                (first, next)
            };
            stretch.last.insert(variable, plus(&mut self.out, &next, &(-step).to_string()));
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
                let held = if *truth { held } else { self.out.value(format_args!("xor i1 {held}, true")) };
                self.out.assume(&held);
            }
            self.keep_short_of_end(guard, *truth, stretch);
        }
        for footprint in &summary.footprints {
            self.forget(footprint, stretch);
        }
        for (&variable, value) in &stretch.next {
            self.out.store(variable, value);
        }
        for (&variable, flag) in &summary.assigned {
            let value = match flag {
                Some(only) => {
                    let (raised, old) = (self.any("", 1), self.out.load(variable));
                    let (ty, new) = (only.ty, self.out.compute(only, &Values::new()));
                    self.out.value(format_args!("select i1 {raised}, {ty} {new}, {ty} {old}"))
                }
                None => self.forgotten(variable),
            };
            self.out.store(variable, &value);
        }
    }

    /// That `a != b` held at both ends says little; with a unit step, it held in between if the gap was wide enough.
    fn keep_short_of_end(&mut self, guard: &Expression, truth: bool, stretch: &Stretch) {
        let unequal = if truth { Predicate::Ne } else { Predicate::Eq };
        let (Form::Compare(predicate, _), [left, right]) = (&guard.form, guard.parts()) else { return };
        let Scalar::Int(width) = left.ty else { return };
        let gap = Expression::binary(BinaryOp::Sub, right.clone(), left.clone());
        let (steps, mut extended) = (&self.summary.steps, Vec::new());
        let slope = gap.slope(&|variable| steps.get(&variable).copied().unwrap_or(0), &mut extended);
        if let Some(slope @ (1 | -1)) = slope
            && *predicate == unequal
            && extended.is_empty()
        {
            let gap = self.out.compute(&gap, &stretch.first);
            let steps_to_end = self.out.times(&gap, width, -slope);
            let steps_to_end = self.out.resize(&steps_to_end, width, CastOp::ZExt, 64);
            let count = self.out.resize(&stretch.count, self.summary.iterator.width, CastOp::ZExt, 64);
            let short = self.out.value(format_args!("icmp ule i64 {count}, {steps_to_end}"));
            self.out.assume(&short);
        }
    }

    /// Read from forgotten memory, so that if it was a pointer, an access through it is an alarm.
    fn forgotten(&mut self, variable: Variable) -> String {
        let types = &self.out.variables.module.types;
        let (ty, size) =
            (self.out.type_of(variable), types.store_size(self.out.variables.type_of(self.out.function, variable)));
        let width = types.pointer_width();
        self.needs.insert(format!(
            "define {ty} @witness-forgotten.{ty}() {{\n  %cell = alloca {ty}\n  call void @witness-forget(ptr %cell, \
             i{width} {size}, i1 true)\n  %value = load {ty}, ptr %cell\n  ret {ty} %value\n}}"
        ));
        self.out.value(format_args!("call {ty} @witness-forgotten.{ty}()"))
    }

    fn forget(&mut self, footprint: &Footprint, stretch: &Stretch) {
        let width = self.out.variables.module.types.pointer_width();
        let (start, (length, exact)) = match footprint {
            Footprint::Object(pointer) => (self.out.compute(pointer, &stretch.first), ("0".into(), "false".into())),
            Footprint::Cells { address, size, stride, extended } => {
                let start = self.out.compute(address, if *stride < 0 { &stretch.last } else { &stretch.first });
                (start, self.length(*size, *stride, extended, stretch))
            }
        };
        self.out.line(format_args!("call void @witness-forget(ptr {start}, i{width} {length}, i1 {exact})"));
    }

    /// From the lowest cell to the end of the highest, and the condition that no address has wrapped on the way.
    fn length(&mut self, size: u64, stride: i64, extended: &[Extended], stretch: &Stretch) -> (String, String) {
        let (width, counted) = (self.out.variables.module.types.pointer_width(), self.summary.iterator.width);
        let moves = self.out.value(format_args!("sub i{counted} {}, 1", stretch.count));
        let room = (u64::MAX >> (64 - width)).saturating_sub(size);
        let most = room.checked_div(stride.unsigned_abs()).unwrap_or(u64::MAX).min(u64::MAX >> (64 - counted));
        let mut even = self.out.value(format_args!("icmp ule i{counted} {moves}, {most}"));
        for Extended { value, op, slope } in extended {
            // The iterator is known not to wrap.
            let iterator = &self.summary.iterator;
            if value.form == Form::Variable(iterator.variable) && (*op == CastOp::SExt) == iterator.signed {
                continue;
            }
            let wide = value.width().max(counted) + slope.unsigned_abs().max(1).ilog2() + 3;
            let [first, last] = [&stretch.first, &stretch.last].map(|values| {
                let narrow = self.out.compute(value, values);
                self.out.resize(&narrow, value.width(), *op, wide)
            });
            let wide_moves = self.out.resize(&moves, counted, CastOp::ZExt, wide);
            let travel = self.out.times(&wide_moves, wide, *slope);
            let expected = self.out.value(format_args!("add i{wide} {first}, {travel}"));
            let unwrapped = self.out.value(format_args!("icmp eq i{wide} {last}, {expected}"));
            even = self.out.value(format_args!("and i1 {even}, {unwrapped}"));
        }
        let moves = self.out.resize(&moves, counted, CastOp::ZExt, width);
        let span = self.out.times(&moves, width, stride.abs());
        (self.out.value(format_args!("add i{width} {span}, {size}")), even)
    }
}
