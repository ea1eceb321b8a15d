//! The model of one call to `printf`: it reads its strings, may fail, and counts what it prints if that is used.

use super::formats::{Amount, Conversion, Directive, Draft, Refusal};
use super::linker::Linker;
use super::meaning::Medium;
use super::members::Rooms;
use super::uses::Use;
use std::iter::successors;

/// A conversion with its arguments.
pub(super) struct Field<'a> {
    pub conversion: &'a Conversion<'a>,
    /// Operands of type `$int`.
    pub width: String,
    pub precision: String,
    pub position: usize,
}

impl Field<'_> {
    /// For `%s`, defines `%bytesN`: how many it prints.
    pub fn read_string(&self, rooms: &Rooms, draft: &mut Draft) {
        let Self { conversion, precision, position: at, .. } = self;
        if conversion.letter != b's' {
            return;
        }
        let limit = (conversion.precision != Amount::None).then(|| {
            draft.line(&format!("%limit{at} = call $size @print.limit($int {precision})"));
            format!("%limit{at}")
        });
        if let Some(room) = rooms.of(*at) {
            let limit = limit.as_deref().unwrap_or("-1");
            draft.line(&format!("call void @member.read(ptr %argument{at}, $size {room}, $size {limit})"));
        }
        draft.line(&match limit {
            Some(limit) => format!("%bytes{at} = call $size @strnlen(ptr %argument{at}, $size {limit})"),
            None => format!("%bytes{at} = call $size @strlen(ptr %argument{at})"),
        });
    }
}

impl Conversion<'_> {
    /// Whether the model does not know what it prints.
    pub fn is_inexact(&self) -> bool {
        self.is_float() || self.letter == b'p' || self.flags.contains(&b'#')
    }

    pub fn printed_base(&self) -> Option<u32> {
        self.base().or(b"bB".contains(&self.letter).then_some(2))
    }
}

impl Linker<'_> {
    pub(super) fn print(&mut self, directives: &[Directive], draft: &mut Draft) -> Result<(), Refusal> {
        let conversions =
            || directives.iter().filter_map(|it| if let Directive::Conversion(it) = it { Some(it) } else { None });
        // Without a string to read or a count to give, nothing depends on the arguments.
        let needs_arguments = draft.usage != Use::None || conversions().any(|it| it.letter == b's');
        let fields = match conversions().map(|it| self.field(it, draft)).collect() {
            Err(Refusal::Misfit(how)) if !needs_arguments && conversions().all(|it| it.letter != b'n') => {
                draft.line(&self.complaint(&how));
                Vec::new()
            }
            fields => fields?,
        };
        if draft.usage == Use::Value && conversions().any(Conversion::is_inexact) {
            return Err("its count of characters used, when it prints a float or a pointer or has the flag `#`".into());
        }

        let strings: Vec<usize> =
            fields.iter().filter(|it| it.conversion.letter == b's').map(|it| it.position).collect();
        let rooms = self.rooms(draft.id, draft.call, &strings, draft.taken);
        draft.body += &rooms.text;
        draft.further.clone_from(&rooms.parameters);
        if draft.medium == Medium::Stream {
            draft.line("%file = call i8 @stream.file(ptr %argument0)");
        }
        let mut count = (directives.len() - conversions().count()).to_string();
        for field @ Field { width, position: at, .. } in &fields {
            field.read_string(&rooms, draft);
            if draft.usage != Use::None {
                let length = self.length(field, draft)?;
                draft.line(&format!("%field{at} = call i64 @print.field(i64 {length}, $int {width})"));
                draft.line(&format!("%count{at} = add i64 {count}, %field{at}"));
                count = format!("%count{at}");
            }
        }
        let watched = self.is_watched(draft.usage) && !directives.is_empty();
        let file = if draft.medium == Medium::Stream { "%file" } else { "2" };
        if draft.usage != Use::None {
            draft.line(&format!("%count = call $int @print.count(i64 {count})"));
            draft.line(&format!("%result = call $int @output.result(i8 {file}, i1 {watched}, $int %count)"));
        } else if watched {
            draft.line(&format!("call i1 @output.write(i8 {file}, i1 true)"));
        }
        Ok(())
    }

    pub(super) fn field<'a>(&self, conversion: &'a Conversion, draft: &mut Draft) -> Result<Field<'a>, Refusal> {
        let int = self.target.instantiate("$int");
        let wanted = match (conversion.letter, conversion.length) {
            (b's' | b'p', b"") => "ptr".into(),
            (b'c', b"") => int.clone(),
            (_, b"" | b"l") if conversion.is_float() => "double".into(),
            (_, b"L") if conversion.is_float() => self.long_double().into(),
            _ if conversion.printed_base().is_some() => {
                format!("i{}", self.integer_width(conversion)?.max(self.target.int))
            }
            _ => return Err(conversion.refusal()),
        };
        let mut operand = |amount: Amount, absent: &str| match amount {
            Amount::None => Ok(absent.to_owned()),
            Amount::Literal(number) => Ok(number.to_string()),
            Amount::Star => draft.take(conversion, &int).map(|position| format!("%argument{position}")),
        };
        let (width, precision) = (operand(conversion.width, "0")?, operand(conversion.precision, "-1")?);
        let position = draft.take(conversion, &wanted)?;
        if draft.call.arguments[position].1.byval.is_some() {
            return Err(conversion.misfit("", &wanted, "{}", position + 1));
        }
        Ok(Field { conversion, width, precision, position })
    }

    fn long_double(&self) -> &'static str {
        let has = |part: &str| self.module.triple.contains(part);
        match () {
            () if has("msvc") || has("arm") => "double",
            () if has("86") => "x86_fp80",
            () if has("powerpc") => "ppc_fp128",
            () => "fp128",
        }
    }

    /// An operand of type `i64`: the length of a field before it is padded, or 1 where only its sign is known.
    /// For a number it defines `%negativeN`, its magnitude `%sizeN`, and `%digitsN`.
    pub(super) fn length(&self, field: &Field, draft: &mut Draft) -> Result<String, Refusal> {
        let Field { conversion, precision, position: at, .. } = field;
        let to_64_bits = |name: &str, cast: &str, ty: &str, value: &str| {
            format!(
                "%{name}.wide{at} = {cast} {ty} {value} to i128\n  %{name}{at} = trunc i128 %{name}.wide{at} to i64"
            )
        };
        if conversion.letter == b's' {
            draft.line(&to_64_bits("length", "zext", "$size", &format!("%bytes{at}")));
            return Ok(format!("%length{at}"));
        }
        let Some(base) = conversion.printed_base() else {
            return Ok("1".into());
        };
        let (bits, given) = (self.integer_width(conversion)?, draft.types[*at].clone());
        draft.line(&format!("%given{at} = zext {given} %argument{at} to i128"));
        draft.line(&format!("%number{at} = trunc i128 %given{at} to i{bits}"));
        let predicate = if conversion.is_signed() { "slt" } else { "ult" };
        draft.line(&format!("%negative{at} = icmp {predicate} i{bits} %number{at}, 0"));
        draft.line(&format!("%negated{at} = sub i{bits} 0, %number{at}"));
        draft.line(&format!("%size{at} = select i1 %negative{at}, i{bits} %negated{at}, i{bits} %number{at}"));
        let mut digits = String::from("0");
        let powers = successors(Some(1u128), |power| Some(power * u128::from(base)));
        for (power, count) in powers.take_while(|power| power >> bits == 0).zip(1..) {
            draft.line(&format!("%reaches{at}.{count} = icmp uge i{bits} %size{at}, {power}"));
            draft.line(&format!("%digits{at}.{count} = select i1 %reaches{at}.{count}, i64 {count}, i64 {digits}"));
            digits = format!("%digits{at}.{count}");
        }
        draft.line(&format!("%digits{at} = bitcast i64 {digits} to i64"));
        let always_signed = conversion.is_signed() && conversion.flags.iter().any(|flag| b"+ ".contains(flag));
        draft.line(&format!("%sign{at} = or i1 %negative{at}, {always_signed}"));
        draft.line(&format!("%length{at} = call i64 @print.number(i64 {digits}, $int {precision}, i1 %sign{at})"));
        Ok(format!("%length{at}"))
    }
}
