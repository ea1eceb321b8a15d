//! Writes a function that takes its operands apart and works on them lane by lane.
//!
//! A value is its text with the type in front, as in `i32 %v3`.

use super::linker::Linker;
use crate::ir::{self, BinaryOp, CastOp, Instruction, Operand, Type, TypeId};

/// Putting a vector together takes time with the square of its length.
const MOST_LANES: u64 = 512;

pub(super) struct Writer<'l, 'a> {
    pub linker: &'l mut Linker<'a>,
    pub parameters: Vec<String>,
    body: String,
    count: usize,
}

pub(super) fn type_of(value: &str) -> &str {
    value.rsplit_once(' ').map_or("", |it| it.0)
}

pub(super) fn bare(value: &str) -> &str {
    value.rsplit(' ').next().unwrap_or_default()
}

/// The template in lanes.ll for an operation, and what fills its blanks.
fn template(name: &str) -> Option<String> {
    let row = match name {
        "minimum" => "extreme olt 32 %a",
        "maximum" => "extreme ogt 64 %a",
        "minimumnum" => "extreme olt 32 %b",
        "maximumnum" => "extreme ogt 64 %b",
        "lround" | "llround" => "round round",
        "lrint" | "llrint" => "round roundeven",
        "canonicalize" | "ldexp" | "fraction" | "significand" | "exponent" | "from.half" | "to.half" => name,
        "nand" | "uinc_wrap" | "udec_wrap" | "usub_cond" | "load" | "store volatile" => name,
        "store" => "store ",
        _ if name.contains(".fix") => {
            let (signed, multiplies, saturates) = (name.starts_with('s'), name.contains("mul"), name.ends_with("sat"));
            return Some(format!("fixed {} {signed} {multiplies} {saturates}", if signed { "sext" } else { "zext" }));
        }
        _ => return None,
    };
    Some(row.into())
}

fn width(ty: &str) -> Option<u32> {
    ty.strip_prefix('i')?.parse().ok()
}

/// A template's cast may turn out to change nothing, and its `zext` to be to a narrower type.
fn with_fitting_cast(line: &str) -> String {
    match line.split(' ').collect::<Vec<_>>()[..] {
        [.., op, from, _, "to", to] if from == to => line.replace(&format!("= {op}"), "= bitcast"),
        [.., "zext", from, _, "to", to] if width(from) > width(to) => line.replace("zext", "trunc"),
        _ => line.into(),
    }
}

impl<'l, 'a> Writer<'l, 'a> {
    /// For a function that is called in place of this instruction, with these operands.
    pub fn new(linker: &'l mut Linker<'a>, instruction: &Instruction, operands: &[Operand]) -> Self {
        let module = linker.module;
        let parameter =
            |(&it, index)| format!("{} %a{index}", module.types.spell(module.type_of(instruction.function, it)));
        Self {
            parameters: operands.iter().zip(0usize..).map(parameter).collect(),
            linker,
            body: String::new(),
            count: 0,
        }
    }

    /// Adds an instruction whose result has this type.
    pub fn add(&mut self, ty: &str, instruction: &str) -> String {
        self.count += 1;
        let assigned = if ty == "void" { String::new() } else { format!("%v{} = ", self.count) };
        self.body += &with_fitting_cast(&format!("  {assigned}{instruction}"));
        self.body.push('\n');
        format!("{ty} %v{}", self.count)
    }

    /// An instruction or an intrinsic by its name. Those with a template take no vectors.
    pub fn apply(&mut self, name: &str, operands: &[&str], result: &str) -> String {
        let (first, last) = (operands[0], operands[operands.len() - 1]);
        let instruction = match template(name) {
            Some(row) => format!(
                "call {result} @{}({})",
                self.instance(&row, [type_of(first), type_of(last), result]),
                operands.join(", ")
            ),
            None if name.parse::<BinaryOp>().is_ok() || name.starts_with("icmp") => {
                format!("{name} {first}, {}", bare(last))
            }
            None if name.parse::<CastOp>().is_ok() && type_of(first) != result => format!("{name} {first} to {result}"),
            None if matches!(name, "select" | "fneg" | "freeze") => format!("{name} {}", operands.join(", ")),
            None => format!("call {result} @llvm.{name}({})", operands.join(", ")),
        };
        self.add(result, &instruction)
    }

    pub fn select(&mut self, condition: &str, then: &str, otherwise: &str) -> String {
        self.apply("select", &[condition, then, otherwise], type_of(then))
    }

    /// As a lane that a shuffle leaves out, so that in eager mode it is no fault by itself.
    pub fn poison(&mut self, ty: &str) -> String {
        let vector = format!("<1 x {ty}>");
        let zero = format!("{vector} zeroinitializer");
        let shuffled = self.add(&vector, &format!("shufflevector {zero}, {zero}, <1 x i32> poison"));
        self.add(ty, &format!("extractelement {shuffled}, i32 0"))
    }

    fn instance(&mut self, row: &str, [first, last, result]: [&str; 3]) -> String {
        let mut words = row.split(' ');
        let name = format!("lane.{}", words.next().unwrap_or_default());
        let wide = format!("i{}", 2 * width(result).unwrap_or(0) + 2);
        let blanks = ["$T", "$U", "$R", "$W", "$1", "$2", "$3", "$4"].into_iter();
        let text = self.linker.catalogue.template(&name).unwrap_or_default().replacen(&format!("@{name}"), "@?", 1);
        let text = blanks
            .zip([first, last, result, &wide].into_iter().chain(words))
            .fold(text, |text, (blank, word)| text.replace(blank, word));
        self.linker.generate(&name, text.lines().map(with_fitting_cast).collect::<Vec<_>>().join("\n"))
    }

    /// A scalar is its own only lane.
    pub fn lanes(&mut self, value: &str) -> Option<Vec<String>> {
        let Some(shape) = type_of(value).strip_prefix('<') else { return Some(vec![value.into()]) };
        let (count, ty) = shape.strip_suffix('>')?.split_once(" x ")?;
        let count = count.parse().ok().filter(|&count| count <= MOST_LANES)?;
        Some((0..count).map(|lane| self.add(ty, &format!("extractelement {value}, i32 {lane}"))).collect())
    }

    /// Puts together a scalar, a vector, or a struct of those.
    pub fn assemble(&mut self, ty: TypeId, lanes: &mut dyn Iterator<Item = String>) -> Option<String> {
        let types = &self.linker.module.types;
        let Some(count) = types.member_count(ty) else { return lanes.next() };
        let spelled = types.spell(ty);
        (0..(count <= MOST_LANES).then_some(count)?).try_fold(format!("{spelled} zeroinitializer"), |whole, index| {
            let instruction = match types[ty] {
                Type::Vector { .. } => format!("insertelement {whole}, {}, i32 {index}", lanes.next()?),
                _ => format!("insertvalue {whole}, {}, {index}", self.assemble(types.member(ty, index).0, lanes)?),
            };
            Some(self.add(&spelled, &instruction))
        })
    }

    /// The function's symbol; `None` if the types make no sense.
    pub fn finish(self, name: &str, ty: TypeId, result: &str) -> Option<String> {
        let ty = self.linker.module.types.spell(ty);
        let result = if ty == "void" { &ty } else { result };
        let text = format!("define {ty} @?({}) {{\n{}  ret {result}\n}}", self.parameters.join(", "), self.body);
        let symbol = self.linker.generate(name, text);
        let catalogue = &self.linker.catalogue;
        let parses = || ir::parse(&catalogue.text([&*symbol].into_iter(), &|_| false), &()).is_ok();
        self.linker.well_typed.entry(symbol.clone()).or_insert_with(parses).then_some(symbol)
    }
}
