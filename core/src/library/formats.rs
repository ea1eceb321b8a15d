//! A model for each call to `printf` or `scanf`, written from its literal format.

use super::Builtin;
use super::linker::Linker;
use super::uses::{self, Use};
use crate::ir::{Call, InstructionId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    Print,
    Scan,
}

/// One `%...` of a format.
#[derive(Debug, Default, PartialEq)]
struct Conversion {
    /// Whether anything but white space stands between it and the conversion before.
    after_text: bool,
    /// Whether white space stands just before it.
    skips_space: bool,
    width: Amount,
    precision: Amount,
    length: String,
    letter: char,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Amount {
    #[default]
    None,
    Literal(u16),
    /// In `printf`, an argument gives it. As a width in `scanf`, nothing is stored.
    Star,
}

/// Why a call cannot be modelled; it completes "`printf` with ...".
type Refusal = String;

/// The model's parameters: those of the call.
struct Arguments<'a> {
    types: &'a [String],
    taken: usize,
}

impl Arguments<'_> {
    /// The next one's register, if its type starts with `wanted`.
    fn take(&mut self, wanted: &[&str]) -> Result<String, Refusal> {
        let ty = self.types.get(self.taken).ok_or("fewer arguments than its format needs")?;
        if !wanted.iter().any(|wanted| ty.starts_with(wanted)) {
            return Err("an argument that does not match its format".into());
        }
        self.taken += 1;
        Ok(format!("%argument{}", self.taken - 1))
    }
}

impl Linker<'_> {
    /// The symbol to call instead.
    pub(super) fn formatted(
        &mut self,
        id: InstructionId,
        call: &Call,
        family: Family,
        has_stream: bool,
        has_flag: bool,
    ) -> String {
        let name = format!(
            "{}{}",
            if has_stream { "f" } else { "" },
            if family == Family::Print { "printf" } else { "scanf" }
        );
        match self.formatted_model(id, call, family, has_stream, has_flag) {
            Ok(text) => self.generate(&name, text),
            Err(refusal) => self.unsupported(&name, format!("`{name}` with {refusal}")),
        }
    }

    fn formatted_model(
        &mut self,
        id: InstructionId,
        call: &Call,
        family: Family,
        has_stream: bool,
        has_flag: bool,
    ) -> Result<String, Refusal> {
        let (module, is_used) = (self.module, self.use_of_result(id) != Use::None);
        let instruction = &module.instructions[id];
        let result = module.types.spell(instruction.ty);
        if is_used && result != self.target.instantiate("$int") {
            return Err("another result than its header declares".into());
        }
        let format = (call.arguments.get(usize::from(has_stream) + usize::from(has_flag)))
            .and_then(|&(format, _)| uses::constant_bytes(module, format))
            .and_then(|bytes| Some(&bytes[..bytes.iter().position(|&byte| byte == 0)?]))
            .ok_or("a format that is not a string literal")?;
        let (conversions, plain_bytes) = parse(format)?;

        let spell = |&(value, _): &(_, _)| module.types.spell(module.type_of(instruction.function, value));
        let types: Vec<String> = call.arguments.iter().map(spell).collect();
        let mut arguments = Arguments { types: &types, taken: 0 };
        let mut body = String::new();
        if has_stream {
            body += &format!("  %stream = load i8, ptr {}\n", arguments.take(&["ptr"])?);
        }
        if has_flag {
            arguments.take(&["i"])?;
        }
        arguments.take(&["ptr"])?;
        let count = match family {
            Family::Print if is_used && !conversions.is_empty() => return Err("its count of characters used".into()),
            Family::Print => {
                body += &self.print(&conversions, &mut arguments)?;
                plain_bytes.to_string()
            }
            Family::Scan => {
                body += &self.scan(&conversions, &mut arguments)?;
                "%count".into()
            }
        };

        let parameters =
            types[..arguments.taken].iter().enumerate().map(|(index, ty)| format!("{ty} %argument{index}"));
        let value = if result == "void" {
            ""
        } else if is_used {
            &count
        } else {
            "zeroinitializer"
        };
        Ok(format!(
            "define {result} @?({}) {{\n{body}  ret {result} {value}\n}}",
            parameters.collect::<Vec<_>>().join(", ")
        ))
    }

    fn print(&self, conversions: &[Conversion], arguments: &mut Arguments) -> Result<String, Refusal> {
        let int = self.target.instantiate("$int");
        let mut body = String::new();
        for conversion in conversions {
            if conversion.width == Amount::Star {
                arguments.take(&[&int])?;
            }
            let precision = match conversion.precision {
                Amount::None => None,
                Amount::Literal(precision) => Some(precision.to_string()),
                Amount::Star => Some(arguments.take(&[&int])?),
            };
            match (conversion.letter, precision) {
                ('s', None) if conversion.length.is_empty() => {
                    body += &format!("  call $size @strlen(ptr {})\n", arguments.take(&["ptr"])?);
                }
                ('s', Some(precision)) if conversion.length.is_empty() => {
                    body +=
                        &format!("  call void @print.prefix(ptr {}, $int {precision})\n", arguments.take(&["ptr"])?);
                }
                // Whatever is passed for these is only shown.
                (letter, _) if "diouxXbBcpfFeEgGaA".contains(letter) => _ = arguments.take(&[""])?,
                _ => return Err(conversion.refusal()),
            }
        }
        Ok(body)
    }

    /// The input is how many conversions succeed; each of those stores an arbitrary value.
    fn scan(&mut self, conversions: &[Conversion], arguments: &mut Arguments) -> Result<String, Refusal> {
        let stored: Vec<&Conversion> = conversions.iter().filter(|each| each.width != Amount::Star).collect();
        if stored.is_empty() {
            return Err("a format that stores nothing".into());
        }
        let input = self.declare("scanf", "$int", Builtin::Input { assumed: false });
        // Characters and words match anything, so only the end of the input stops the first.
        let always_matches =
            !conversions[0].after_text && "cs".contains(conversions[0].letter) && conversions[0].width != Amount::Star;
        let mut body = format!(
            "  %count = call $int @{input}()
  %above = add $int %count, 1
  %within = icmp ule $int %above, {}
  %matched = icmp ne $int %count, 0
  %allowed = or i1 %matched, {}
  %possible = and i1 %within, %allowed
  call void @input.assume(i1 %possible)\n",
            stored.len() + 1,
            !always_matches
        );
        for (index, conversion) in stored.into_iter().enumerate() {
            let to = arguments.take(&["ptr"])?;
            let bytes = |count: u32| format!("call void @input.bytes(ptr {to}, $size {count})");
            let store = match (conversion.letter, conversion.length.as_str(), conversion.width) {
                ('s', "", Amount::Literal(width @ 1..)) => format!("call void @scan.word(ptr {to}, $size {width})"),
                ('s', "", Amount::None) => format!("call void @scan.word(ptr {to}, $size -1)"),
                ('c', "", Amount::Literal(width)) => bytes(width.into()),
                ('c', "", Amount::None) if conversion.skips_space => format!("call void @scan.visible(ptr {to})"),
                ('c', "", Amount::None) => bytes(1),
                (letter, length, Amount::None) => {
                    bytes(self.number_width(letter, length).ok_or(conversion.refusal())? / 8)
                }
                _ => return Err(conversion.refusal()),
            };
            body += &format!(
                "  %succeeds{index} = icmp sgt $int %count, {index}
  br i1 %succeeds{index}, label %store{index}, label %done
store{index}:\n  {store}\n"
            );
        }
        Ok(body + "  br label %done\ndone:\n")
    }

    fn number_width(&self, letter: char, length: &str) -> Option<u32> {
        let (is_integer, is_float) = ("diouxX".contains(letter), "fFeEgGaA".contains(letter));
        Some(match length {
            "" if is_float => 32,
            "l" if is_float => 64,
            _ if !is_integer => return None,
            "hh" => 8,
            "h" => 16,
            "" => self.target.int,
            "l" => self.target.long,
            "ll" | "j" => 64,
            "z" | "t" => self.target.size,
            _ => return None,
        })
    }
}

impl Conversion {
    fn refusal(&self) -> Refusal {
        let width = if let Amount::Literal(width) = self.width { width.to_string() } else { String::new() };
        format!("the conversion `%{width}{}{}`", self.length, self.letter.escape_default())
    }
}

/// The conversions, and the number of bytes that the rest prints.
fn parse(format: &[u8]) -> Result<(Vec<Conversion>, usize), Refusal> {
    let mut bytes = format.iter().copied().peekable();
    let (mut conversions, mut plain_bytes) = (Vec::new(), 0);
    let mut next = Conversion::default();
    while let Some(byte) = bytes.next() {
        if byte != b'%' || bytes.next_if_eq(&b'%').is_some() {
            plain_bytes += 1;
            next.skips_space = byte.is_ascii_whitespace();
            next.after_text |= !next.skips_space;
            continue;
        }
        let mut run = |of: &[u8]| -> String {
            std::iter::from_fn(|| bytes.next_if(|byte| of.contains(byte))).map(char::from).collect()
        };
        let amount = |text: String| match text.as_str() {
            "" => Ok(Amount::None),
            _ if text.starts_with('*') => Ok(Amount::Star),
            _ => text.parse().map(Amount::Literal).map_err(|_| format!("the width `{text}`")),
        };
        run(b"-+ #0'");
        next.width = amount(run(b"*0123456789"))?;
        if !run(b".").is_empty() {
            next.precision =
                Some(amount(run(b"*0123456789"))?).filter(|&given| given != Amount::None).unwrap_or(Amount::Literal(0));
        }
        next.length = run(b"hljztLq");
        next.letter = bytes.next().ok_or("a format that ends inside a conversion")?.into();
        if next.letter == '[' {
            return Err(next.refusal());
        }
        conversions.push(std::mem::take(&mut next));
    }
    Ok((conversions, plain_bytes))
}
