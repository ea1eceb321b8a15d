//! Random programs that mix sizes, offsets, ranges, branches, loops and stored pointers. Their one input has 16 values,
//! so the interpreter knows everything that they can do.

use super::{expect, interpret};
use crate::check::Verdict;
use crate::options::{Addresses, Options};
use fastrand::Rng;
use std::fmt::Write;

const OBJECTS: [&str; 4] = ["@global", "%local", "%block", "%sized"];

struct Generator {
    rng: Rng,
    word: u32,
    text: String,
    names: usize,
}

impl Generator {
    fn line(&mut self, line: std::fmt::Arguments) {
        writeln!(self.text, "{line}").expect("a string takes any text");
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("n{}", self.names)
    }

    fn value(&mut self, operation: std::fmt::Arguments) -> String {
        let name = self.name();
        self.line(format_args!("%{name} = {operation}"));
        format!("%{name}")
    }

    /// An `i64` with no bits outside the mask.
    fn number(&mut self, mask: u64) -> String {
        let (factor, constant) = (self.rng.u64(1..6), self.rng.u64(..));
        let source = match self.rng.u8(..5) {
            0 | 1 => return (constant & mask).to_string(),
            2 => self.value(format_args!("load i64, ptr %sum")),
            _ => self.value(format_args!("mul i64 %x, {factor}")),
        };
        let (masked, nudge) = (self.value(format_args!("and i64 {source}, {}", mask & !1)), constant & mask & 1);
        self.value(format_args!("add i64 {masked}, {nudge}"))
    }

    fn condition(&mut self) -> String {
        let (number, limit) = (self.number(15), self.rng.u8(1..15));
        self.value(format_args!("icmp ult i64 {number}, {limit}"))
    }

    fn table_entry(&mut self) -> String {
        let index = self.number(3);
        self.value(format_args!("getelementptr ptr, ptr %table, i64 {index}"))
    }

    fn base(&mut self) -> String {
        let word = self.word;
        match self.rng.u8(..9) {
            0 => {
                let (condition, then, otherwise) = (self.condition(), self.base(), self.base());
                self.value(format_args!("select i1 {condition}, ptr {then}, ptr {otherwise}"))
            }
            1 | 2 => {
                let entry = self.table_entry();
                self.value(format_args!("load ptr, ptr {entry}"))
            }
            3 => {
                let entry = self.table_entry();
                let mut address = self.value(format_args!("load i{word}, ptr {entry}"));
                if self.rng.bool() {
                    address = self.value(format_args!("add i{word} {address}, 1"));
                }
                self.value(format_args!("inttoptr i{word} {address} to ptr"))
            }
            _ => OBJECTS[self.rng.usize(..OBJECTS.len())].into(),
        }
    }

    fn pointer(&mut self) -> String {
        let mask = if self.rng.u8(..40) == 0 { 31 } else { [15, 12, 7, 8][self.rng.usize(..4)] };
        let (base, offset) = (self.base(), self.number(mask));
        self.value(format_args!("getelementptr i8, ptr {base}, i64 {offset}"))
    }

    fn absorb(&mut self, bits: u32, value: &str) {
        let wide = if bits == 64 { value.into() } else { self.value(format_args!("zext i{bits} {value} to i64")) };
        let sum = self.value(format_args!("load i64, ptr %sum"));
        let turned = self.value(format_args!("call i64 @llvm.fshl.i64(i64 {sum}, i64 {sum}, i64 5)"));
        let next = self.value(format_args!("xor i64 {turned}, {wide}"));
        self.line(format_args!("store i64 {next}, ptr %sum"));
    }

    fn statements(&mut self, count: usize, depth: u32) {
        (0..count).for_each(|_| self.statement(depth));
    }

    fn statement(&mut self, depth: u32) {
        let (bits, pointer, label) = ([8, 16, 32, 64, 24][self.rng.usize(..5)], self.pointer(), self.name());
        match self.rng.u8(..if depth == 0 { 11 } else { 14 }) {
            0..=2 => {
                let mut value = self.number(u64::MAX >> 1);
                if bits < 64 {
                    value = self.value(format_args!("trunc i64 {value} to i{bits}"));
                }
                self.line(format_args!("store i{bits} {value}, ptr {pointer}"));
            }
            3..=5 => {
                let value = self.value(format_args!("load i{bits}, ptr {pointer}"));
                self.absorb(bits, &value);
            }
            6 => {
                let (byte, length) = (self.rng.i8(..), self.number(7));
                self.line(format_args!("call void @llvm.memset.p0.i64(ptr {pointer}, i8 {byte}, i64 {length}, i1 0)"));
            }
            7 => {
                let (from, length) = (self.pointer(), self.number(7));
                let copy = if self.rng.u8(..5) == 0 { "memcpy" } else { "memmove" };
                self.line(format_args!(
                    "call void @llvm.{copy}.p0.p0.i64(ptr {pointer}, ptr {from}, i64 {length}, i1 0)"
                ));
            }
            8 => {
                let (base, entry) = (self.base(), self.table_entry());
                self.line(format_args!("store ptr {base}, ptr {entry}"));
            }
            9 => {
                let (to, from, size) = (self.table_entry(), self.table_entry(), self.word / 8);
                self.line(format_args!("call void @llvm.memmove.p0.p0.i64(ptr {to}, ptr {from}, i64 {size}, i1 0)"));
            }
            10 => {
                let (other, predicate) = (self.pointer(), ["eq", "ult", "uge"][self.rng.usize(..3)]);
                let holds = self.value(format_args!("icmp {predicate} ptr {pointer}, {other}"));
                self.absorb(1, &holds);
            }
            11 | 12 => {
                let condition = self.condition();
                self.line(format_args!("br i1 {condition}, label %{label}.then, label %{label}.else"));
                for arm in ["then", "else"] {
                    self.line(format_args!("{label}.{arm}:"));
                    let count = self.rng.usize(..3);
                    self.statements(count, depth - 1);
                    self.line(format_args!("br label %{label}.end"));
                }
                self.line(format_args!("{label}.end:"));
            }
            _ => {
                let rounds = self.number(2);
                self.line(format_args!("br label %{label}.before\n{label}.before:\nbr label %{label}\n{label}:"));
                self.line(format_args!("%{label}.i = phi i64 [0, %{label}.before], [%{label}.next, %{label}.latch]"));
                self.statements(2, depth - 1);
                self.line(format_args!(
                    "br label %{label}.latch\n{label}.latch:\n%{label}.next = add i64 %{label}.i, 1"
                ));
                let again = self.value(format_args!("icmp ult i64 %{label}.i, {rounds}"));
                self.line(format_args!("br i1 {again}, label %{label}, label %{label}.end\n{label}.end:"));
            }
        }
    }
}

/// The text before the input `%x` is defined, and from there to where `%result` is.
fn program(seed: u64) -> (String, String) {
    let mut rng = Rng::with_seed(seed);
    let (word, order) = ([32, 64][rng.usize(..2)], ["e", "E"][rng.usize(..2)]);
    let head = format!(
        r#"target datalayout = "{order}-p:{word}:{word}"
        @global = global [24 x i8] c"abcdefgh\00\00\00\00ijklmnopqrst"
        declare i64 @nondet_long()
        declare ptr @calloc(i{word}, i{word})
        declare i64 @llvm.fshl.i64(i64, i64, i64)
        declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
        declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
        declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
        define void @main() {{
        "#
    );
    let text = format!(
        "%sum = alloca i64\nstore i64 0, ptr %sum
        %local = alloca [24 x i8]\ncall void @llvm.memset.p0.i64(ptr %local, i8 7, i64 24, i1 0)
        %size = add i64 %x, 24\n%sized = alloca i8, i64 %size
        call void @llvm.memset.p0.i64(ptr %sized, i8 1, i64 %size, i1 0)
        %block = call ptr @calloc(i{word} 6, i{word} 4)\n%table = alloca [4 x ptr]\n"
    );
    let mut generator = Generator { rng, word, text, names: 0 };
    for (index, object) in OBJECTS.iter().enumerate() {
        let entry = generator.value(format_args!("getelementptr ptr, ptr %table, i64 {index}"));
        generator.line(format_args!("store ptr {object}, ptr {entry}"));
    }
    generator.statements(8, 2);
    for (object, offset) in OBJECTS.iter().flat_map(|object| [(object, 2), (object, 10)]) {
        let place = generator.value(format_args!("getelementptr i8, ptr {object}, i64 {offset}"));
        let value = generator.value(format_args!("load i64, ptr {place}"));
        generator.absorb(64, &value);
    }
    (head, generator.text + "%result = load i64, ptr %sum\n")
}

fn agree(seed: u64) {
    let rules = if seed.is_multiple_of(4) { "none" } else { "all" };
    // The interpreter's results are those of one layout, in which the allocation succeeds.
    let addresses = Some(Addresses::Fixed);
    let options = Options { rules: rules.into(), malloc_succeeds: true, addresses, ..Options::default() };
    let (head, body) = program(seed);
    let run = |x| {
        interpret(&format!("{head}%x = add i64 {x}, 0\n{body}%spelled = udiv i64 %result, 0\nret void\n}}"), &options)
    };
    let outcomes: Vec<_> = (0..16).map(run).collect();
    let among = |inputs: u16, end: &str| {
        format!(
            "; seed {seed}\n{head}%any = call i64 @nondet_long()\n%x = and i64 %any, 15\n%bits = lshr i64 {inputs}, %x
             %wanted = trunc i64 %bits to i1\ncall void @suppose(i1 %wanted)\n{body}{end}ret void\n}}"
        )
    };
    let (mut harmless, mut table) = (0, String::from("%expected0 = add i64 0, 0\n"));
    for (x, outcome) in outcomes.iter().enumerate() {
        harmless |= u16::from(outcome.is_ok()) << x;
        let (value, next) = (outcome.as_deref().unwrap_or("0"), x + 1);
        table += &format!(
            "%is{x} = icmp eq i64 %x, {x}\n%expected{next} = select i1 %is{x}, i64 {value}, i64 %expected{x}\n"
        );
    }
    expect(
        Verdict::Safe,
        &among(harmless, &format!("{table}%ok = icmp eq i64 %result, %expected16\ncall void @demand(i1 %ok)\n")),
        &options,
    );
    if let Some((x, kind)) = outcomes.iter().enumerate().find_map(|(x, outcome)| Some((x, *outcome.as_ref().err()?))) {
        assert_eq!(expect(Verdict::Unsafe, &among(1 << x, ""), &options).violations[0].kind, kind);
    }
}

#[test]
fn formulas_agree_with_the_interpreter() {
    // The last makes pointers from the address of a block that lies behind an object of unknown size.
    (0..24).chain([1142]).for_each(agree);
}

#[test]
#[ignore = "takes minutes; `cargo xtask soak` runs it"]
fn soak_core_many_more_formulas_agree_with_the_interpreter() {
    (24..2000).for_each(agree);
}
