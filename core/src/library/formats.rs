//! A model for each call to `printf` or `scanf`, written from its literal format: what the two have in common.

use super::format_text::format_bytes;
use super::linker::Linker;
use super::meaning::{Family, Medium};
use super::uses::Use;
use crate::ir::{Call, InstructionId};

pub(super) enum Directive<'a> {
    /// `%%` is one of these, after a space in `scanf`.
    Byte(u8),
    Conversion(Conversion<'a>),
}

/// One `%...` of a format.
#[derive(Default)]
pub(super) struct Conversion<'a> {
    /// For a message, in quotes.
    pub spelling: String,
    /// In `scanf`, `*` is one.
    pub flags: &'a [u8],
    pub width: Amount,
    pub precision: Amount,
    pub length: &'a [u8],
    pub letter: u8,
    /// What stands between the brackets of `%[`.
    pub set: &'a [u8],
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Amount {
    #[default]
    None,
    Literal(u16),
    /// An argument gives it.
    Star,
}

/// Why a call cannot be modelled; it completes "`printf` with ...".
pub(super) enum Refusal {
    Unsupported(String),
    /// Says how an argument does not fit its conversion.
    Misfit(String),
}

impl From<&str> for Refusal {
    fn from(what: &str) -> Self {
        Self::Unsupported(what.into())
    }
}

/// The model being written. Its parameters are the call's arguments, as `%argumentN`.
pub(super) struct Draft<'a> {
    pub id: InstructionId,
    pub call: &'a Call,
    pub usage: Use,
    pub medium: Medium,
    pub body: String,
    /// Parameters after the arguments.
    pub further: String,
    pub types: Vec<String>,
    /// How many arguments the format has used so far.
    pub taken: usize,
}

impl Draft<'_> {
    /// The position of the next argument, which must have the type that LLVM spells so.
    pub fn take(&mut self, conversion: &Conversion, wanted: &str) -> Result<usize, Refusal> {
        self.taken += 1;
        match self.types.get(self.taken - 1) {
            Some(ty) if ty == wanted => Ok(self.taken - 1),
            Some(ty) => Err(conversion.misfit("", wanted, ty, self.taken)),
            None => Err(Refusal::Misfit(format!("{} has no argument", conversion.spelling))),
        }
    }

    pub fn line(&mut self, text: &str) {
        self.body.extend(["  ", text, "\n"]);
    }
}

impl Linker<'_> {
    /// The symbol to call instead.
    pub(super) fn formatted(
        &mut self,
        id: InstructionId,
        call: &Call,
        family: Family,
        medium: Medium,
        has_flag: bool,
    ) -> String {
        let (module, usage) = (self.module, self.use_of_result(id));
        let name = &format!("{}{}", medium.prefix(), if family == Family::Print { "printf" } else { "scanf" });
        let instruction = &module.instructions[id];
        let spell = |&(value, _): &(_, _)| module.types.spell(module.type_of(instruction.function, value));
        let (types, taken) =
            (call.arguments.iter().map(spell).collect(), medium.prefix().len() + usize::from(has_flag) + 1);
        let mut draft = Draft { id, call, usage, medium, body: String::new(), further: String::new(), types, taken };
        let result = module.types.spell(instruction.ty);
        match self.write_model(&mut draft, family, &result) {
            Ok(()) => {}
            Err(Refusal::Unsupported(what)) => return self.unsupported(name, format!("`{name}` with {what}")),
            Err(Refusal::Misfit(how)) => {
                let refuse = self.unsupported(name, format!("`{name}` with an argument that does not fit: {how}"));
                let complain = self.complaint(&how);
                return self.generate(
                    name,
                    format!("define {result} @?() {{\n  {complain}\n  call void @{refuse}()\n  unreachable\n}}"),
                );
            }
        }
        let parameters =
            draft.types.iter().take(draft.taken).enumerate().map(|(index, ty)| format!("{ty} %argument{index}"));
        let parameters = parameters.collect::<Vec<_>>().join(", ") + &draft.further;
        let value = match usage {
            _ if result == "void" => "",
            Use::None => "zeroinitializer",
            _ => "%result",
        };
        self.generate(name, format!("define {result} @?({parameters}) {{\n{}  ret {result} {value}\n}}", draft.body))
    }

    /// The body ends with `%result` defined, if that is used.
    fn write_model(&mut self, draft: &mut Draft, family: Family, result: &str) -> Result<(), Refusal> {
        if draft.usage != Use::None && result != self.target.instantiate("$int") {
            return Err("another result than its header declares".into());
        }
        let bytes = format_bytes(self.module, draft.id, draft.taken - 1);
        let format = bytes
            .as_ref()
            .and_then(|bytes| Some(&bytes[..bytes.iter().position(|&byte| byte == 0)?]))
            .ok_or("a format that is not a string literal")?;
        let wanted = ["ptr".into(), self.target.instantiate("$size")];
        if draft.types.iter().zip(&wanted).take(draft.medium.prefix().len()).any(|(given, wanted)| given != wanted) {
            return Err("other types than its header declares".into());
        }
        let directives = parse(format, family)?;
        match (family, draft.medium) {
            (Family::Print, Medium::Text | Medium::SizedText) => self.print_to_text(&directives, draft),
            (Family::Print, _) => self.print(&directives, draft),
            (Family::Scan, Medium::Text) => self.scan_text(&directives, draft),
            (Family::Scan, _) => self.scan(&directives, draft),
        }
    }

    /// The instruction that fails `argument-type`.
    pub(super) fn complaint(&mut self, how: &str) -> String {
        format!("call void @fault.argument-type(ptr @{})", self.generate("complaint", format!("@? = \"{how}\"")))
    }

    /// The bits of the integer that a length such as `ll` names.
    pub(super) fn integer_width(&self, conversion: &Conversion) -> Result<u32, Refusal> {
        Ok(match conversion.length {
            b"hh" => 8,
            b"h" => 16,
            b"" => self.target.int,
            b"l" => self.target.long,
            b"ll" | b"j" | b"q" | b"L" => 64,
            b"z" | b"t" => self.target.size,
            _ => return Err(conversion.refusal()),
        })
    }
}

impl Conversion<'_> {
    pub fn refusal(&self) -> Refusal {
        Refusal::Unsupported(format!("the conversion {}", self.spelling))
    }

    /// The types are as LLVM spells them, and the arguments are counted from 1.
    pub fn misfit(&self, prefix: &str, wanted: &str, given: &str, argument: usize) -> Refusal {
        let [wanted, given] = [wanted, given].map(|ty| match ty {
            "ptr" => "a pointer".into(),
            "i8" => "a `char`".into(),
            "float" | "double" => format!("a `{ty}`"),
            _ if ty.starts_with('i') => format!("an integer of {} bits", &ty[1..]),
            _ if ty.contains("fp") => "a `long double`".into(),
            _ => "something else".into(),
        });
        Refusal::Misfit(format!("{} needs {prefix}{wanted}, but argument {argument} is {prefix}{given}", self.spelling))
    }

    pub fn is_float(&self) -> bool {
        b"fFeEgGaA".contains(&self.letter)
    }

    /// `None` unless it converts an integer.
    pub fn base(&self) -> Option<u32> {
        match self.letter {
            b'd' | b'i' | b'u' => Some(10),
            b'o' => Some(8),
            b'x' | b'X' => Some(16),
            _ => None,
        }
    }

    pub fn is_signed(&self) -> bool {
        b"di".contains(&self.letter)
    }
}

fn parse(mut format: &[u8], family: Family) -> Result<Vec<Directive<'_>>, Refusal> {
    fn run<'a>(rest: &mut &'a [u8], of: &[u8]) -> &'a [u8] {
        rest.split_off(..rest.iter().take_while(|byte| of.contains(byte)).count()).unwrap_or_default()
    }
    let amount = |rest: &mut &[u8]| match run(rest, b"*0123456789") {
        b"" => Ok(Amount::None),
        b"*" => Ok(Amount::Star),
        digits => String::from_utf8_lossy(digits).parse().map(Amount::Literal).map_err(|_| "a width that is too large"),
    };
    let mut directives = Vec::new();
    while let Some(&byte) = format.split_off_first() {
        if byte != b'%' {
            directives.push(Directive::Byte(byte));
            continue;
        }
        if let Some(rest) = format.strip_prefix(b"%") {
            format = rest;
            directives.extend((family == Family::Scan).then_some(Directive::Byte(b' ')));
            directives.push(Directive::Byte(byte));
            continue;
        }
        let start = format;
        let flags = run(&mut format, if family == Family::Print { b"-+ #0'" } else { b"*" });
        let mut next = Conversion { flags, width: amount(&mut format)?, ..Conversion::default() };
        if let Some(rest) = format.strip_prefix(b".") {
            format = rest;
            next.precision = Some(amount(&mut format)?).filter(|&it| it != Amount::None).unwrap_or(Amount::Literal(0));
        }
        next.length = run(&mut format, b"hljztLq");
        next.letter = *format.split_off_first().ok_or("a format that ends inside a conversion")?;
        // The spelling becomes part of the library's text.
        let is_plain = |byte: u8| (b' '..=b'~').contains(&byte) && !b"\"\\@$".contains(&byte);
        let shown = start[..start.len() - format.len()].iter().map(|&it| if is_plain(it) { it as char } else { '?' });
        next.spelling = format!("`%{}`", shown.collect::<String>());
        if next.letter == b'[' {
            // A bracket that comes first is a member.
            let first = 1 + usize::from(format.starts_with(b"^"));
            let end = format.iter().skip(first).position(|&byte| byte == b']').ok_or_else(|| next.refusal())? + first;
            (next.set, format) = (&format[..end], &format[end + 1..]);
        }
        directives.push(Directive::Conversion(next));
    }
    Ok(directives)
}
