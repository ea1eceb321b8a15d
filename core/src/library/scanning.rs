//! The model of one call to `scanf`. Its result is an input, which says how far the directives get; each then takes
//! what it needs of standard input. models/stdin.ll explains the sets.

use super::formats::{Amount, Conversion, Directive, Draft, Refusal};
use super::linker::Linker;
use super::meaning::Medium;
use super::members::Rooms;
use super::{Builtin, pointees};
use num_bigint::BigInt;

pub(super) const SPACES: &[u8] = b"\t\n\x0b\x0c\r ";
const SIGNS: &[u8] = b"+-";
const DIGITS: &[u8] = b"0123456789abcdefABCDEF";
/// The set for when nothing has looked ahead.
const UNSEEN: i32 = -1;

fn set_of(bytes: impl IntoIterator<Item = u8>) -> BigInt {
    bytes.into_iter().fold(BigInt::ZERO, |set, byte| set | BigInt::from(4) << byte)
}

pub(super) fn listed(bytes: &[u8]) -> BigInt {
    set_of(bytes.iter().copied())
}

/// Every other byte.
fn all_but(set: &BigInt) -> BigInt {
    set ^ BigInt::from(-4)
}

/// Every other byte, and the end.
fn after(set: &BigInt) -> BigInt {
    set ^ BigInt::from(-2)
}

impl Linker<'_> {
    pub(super) fn scan(&mut self, directives: &[Directive], draft: &mut Draft) -> Result<(), Refusal> {
        let mut targets = Vec::new();
        for directive in directives {
            if let Directive::Conversion(conversion) = directive {
                if conversion.letter == b'n' {
                    return Err(conversion.refusal());
                }
                targets.extend(self.target_of(conversion, draft)?);
            }
        }
        let rooms = self.rooms(draft.id, draft.call, &targets, draft.taken);
        draft.body += &rooms.text;
        draft.further.clone_from(&rooms.parameters);

        let is_space = |directive: &Directive| matches!(directive, Directive::Byte(byte) if SPACES.contains(byte));
        let at_end = if directives.iter().all(is_space) { 0 } else { -1 };
        let readable = if draft.medium == Medium::Stream {
            "call i1 @stream.readable(ptr %argument0)"
        } else {
            "or i1 true, true"
        };
        let input = self.declare("scanf", "$int", Builtin::Input { assumed: false });
        let reads_file = draft.medium == Medium::Stream && self.models.contains("fopen");
        let swap = if reads_file { "call void @file.swap(ptr %argument0)" } else { "" };
        draft.line(&format!(
            "{swap}
  %readable = {readable}
  br i1 %readable, label %open, label %refused
refused:
  br label %end
open:
  %ended = load i1, ptr @stdin.ended
  br i1 %ended, label %end, label %begin
begin:
  %count = call $int @{input}()
  %above = add $int %count, 1
  %within = icmp ule $int %above, {}
  call void @input.assume(i1 %within)",
            targets.len() + 1
        ));
        let (mut stored, mut after_space) = (0, false);
        for (index, directive) in directives.iter().enumerate() {
            let conversion = if let Directive::Conversion(conversion) = directive { Some(conversion) } else { None };
            if !after_space && (is_space(directive) || conversion.is_some_and(|it| !b"c[".contains(&it.letter))) {
                draft.line(&format!("call i1 @scan.try(i258 {}, i258 {})", listed(SPACES), after(&listed(SPACES))));
            }
            let follows_space = std::mem::replace(&mut after_space, is_space(directive));
            if after_space {
                continue;
            }
            let stores = conversion.is_some_and(|it| it.flags.is_empty());
            let [accepted, false_start, after_false_start] = match directive {
                &Directive::Byte(byte) => [set_of([byte]), BigInt::ZERO, BigInt::ZERO],
                Directive::Conversion(conversion) => beginnings(conversion)?,
            };
            // With nothing stored the count may be 0 or -1. Only a directive that stores shows in it.
            let (least, stops) =
                (stored - i32::from(stored == 0), if stores { "or i1 true, true" } else { "call i1 @scan.stops()" });
            draft.line(&format!(
                "%past{index} = sub $int %count, {least}
  %last{index} = icmp ule $int %past{index}, {}
  br i1 %last{index}, label %may_stop{index}, label %match{index}
may_stop{index}:
  %stops{index} = {stops}
  br i1 %stops{index}, label %stop{index}, label %match{index}
stop{index}:",
                stored - least
            ));
            if conversion.is_some_and(|it| it.is_float() && it.width != Amount::Literal(1)) {
                draft.line(&format!(
                    "%fails{index} = call i1 @scan.spoil($int %count)
  br i1 %fails{index}, label %done, label %plain{index}\nplain{index}:"
                ));
            }
            draft.line(&format!(
                "call void @scan.fail($int %count, i258 {accepted}, i258 {false_start}, i258 {after_false_start})
  br label %done\nmatch{index}:"
            ));
            let target = stores.then(|| targets[stored as usize]);
            match directive {
                Directive::Byte(byte) => draft.line(&format!("call void @stdin.take($int {byte})")),
                Directive::Conversion(conversion) if b"cs[".contains(&conversion.letter) => {
                    text(conversion, &accepted, target, follows_space, &rooms, draft);
                }
                Directive::Conversion(conversion) => self.number(conversion, &accepted, target, draft)?,
            }
            stored += i32::from(stores);
        }
        draft.line(&format!(
            "%all = icmp eq $int %count, {stored}
  call void @input.assume(i1 %all)
  br label %done
done:
  br label %end
end:
  %result = phi $int [ -1, %refused ], [ {at_end}, %open ], [ %count, %done ]
  {swap}"
        ));
        Ok(())
    }

    /// The position of the argument that a conversion stores through, unless it stores nothing.
    pub(super) fn target_of(&self, conversion: &Conversion, draft: &mut Draft) -> Result<Option<usize>, Refusal> {
        let wanted = self.stored_type(conversion)?;
        if !conversion.flags.is_empty() {
            return Ok(None);
        }
        let position = draft.take(conversion, "ptr")?;
        let function = self.module.instructions[draft.id].function;
        match pointees::scalar(self.module, function, draft.call.arguments[position].0) {
            Some(given) if given != wanted && self.shows_source_types => {
                Err(conversion.misfit("a pointer to ", &wanted, &given, position + 1))
            }
            _ => Ok(Some(position)),
        }
    }

    pub(super) fn stored_type(&self, conversion: &Conversion) -> Result<String, Refusal> {
        Ok(match (conversion.letter, conversion.length) {
            _ if conversion.precision != Amount::None
                || matches!(conversion.width, Amount::Star | Amount::Literal(0)) =>
            {
                return Err(conversion.refusal());
            }
            (b'c' | b's' | b'[', b"") => "i8".into(),
            (_, b"") if conversion.is_float() => "float".into(),
            (_, b"l") if conversion.is_float() => "double".into(),
            _ if conversion.base().is_some() || conversion.letter == b'n' => {
                format!("i{}", self.integer_width(conversion)?)
            }
            _ => return Err(conversion.refusal()),
        })
    }

    fn number(
        &self,
        conversion: &Conversion,
        digits: &BigInt,
        target: Option<usize>,
        draft: &mut Draft,
    ) -> Result<(), Refusal> {
        let (ty, width) = (self.stored_type(conversion)?, conversion.most_bytes());
        let bits = match &ty[..] {
            "float" => 32,
            "double" => 64,
            _ => self.integer_width(conversion)?,
        };
        draft.line(&format!("call void @stdin.require(i258 {})", digits | listed(SIGNS)));
        // Leading zeros can fill any width, and make a number of `%i` octal, which an 8 then ends.
        let mut next = match (width, conversion.letter) {
            (Some(_), _) => after(&BigInt::ZERO),
            (_, b'i') => after(&listed(&DIGITS[..8])),
            _ if conversion.is_float() => after(&listed(&DIGITS[..10])),
            _ => after(digits),
        }
        .to_string();
        let mut value = String::from("zeroinitializer");
        if let Some(at) = target {
            value = format!("%value{at}");
            draft.line(&format!("call void @input.bytes(ptr %argument{at}, $size {})", bits / 8));
            draft.line(&format!("{value} = load {ty}, ptr %argument{at}"));
            if conversion.is_float() {
                // A digit may follow `inf` or `nan`.
                draft.line(&format!("%finite{at} = call i1 @llvm.is.fpclass.{ty}({ty} {value}, i32 504)"));
                draft.line(&format!("%next{at} = select i1 %finite{at}, i258 {next}, i258 -2"));
                next = format!("%next{at}");
            } else if let (Some(width), Some(base)) = (width, conversion.base()) {
                // Only a number wider than a `long` is cut down to the nearest that fits; any other wraps round.
                let saturates = conversion.is_signed() && bits >= self.target.long;
                let largest = |digits: u16| {
                    let power = |base: u32, digits: u16| u128::from(base).saturating_pow(digits.into());
                    let hexadecimal = if conversion.letter == b'i' { power(16, digits.saturating_sub(2)) } else { 0 };
                    power(base, digits).max(hexadecimal).min(1 << bits) - 1
                };
                let most = largest(width).min((1 << (bits - u32::from(saturates))) - 1);
                draft.line(&format!(
                    "%positive{at} = icmp ule {ty} {value}, {most}
  %negated{at} = sub {ty} 0, {value}
  %negative{at} = icmp ule {ty} %negated{at}, {}
  %fits{at} = or i1 %positive{at}, %negative{at}
  call void @input.assume(i1 %fits{at})",
                    largest(width - 1)
                ));
            }
        }
        let mut out_of_range = String::from("false");
        if let Some(at) = target.filter(|_| width.is_none() && self.models.contains("__errno_location")) {
            // What a number that is out of range leaves: an infinity, a tiny float, or the low bits of an extreme `long`.
            let (most, least) = match conversion.is_signed() {
                true if bits >= self.target.long => ((1i128 << (bits - 1)) - 1, -1i128 << (bits - 1)),
                true => (-1, 0),
                false => (-1, -1),
            };
            draft.line(&match conversion.is_float() {
                true => format!("%extreme{at} = call i1 @llvm.is.fpclass.{ty}({ty} {value}, i32 756)"),
                false => format!(
                    "%most{at} = icmp eq {ty} {value}, {most}
  %least{at} = icmp eq {ty} {value}, {least}
  %extreme{at} = or i1 %most{at}, %least{at}"
                ),
            });
            out_of_range = format!("%out_of_range{at}");
            draft.line(&format!("{out_of_range} = call i1 @scan.out_of_range(i1 %extreme{at})"));
        }
        let letter = if conversion.is_float() { b'f' } else { conversion.letter.to_ascii_lowercase() };
        let width = width.unwrap_or(0);
        draft.line(&format!("call void (...) @input.typed(i8 {letter}, {ty} {value}, i16 {width}, i1 {out_of_range})"));
        draft.line(&format!("call void @stdin.expect(i258 {next})"));
        Ok(())
    }
}

/// `%c`, `%s` or `%[`, which takes bytes of the set.
fn text(
    conversion: &Conversion,
    set: &BigInt,
    target: Option<usize>,
    after_space: bool,
    rooms: &Rooms,
    draft: &mut Draft,
) {
    let is_string = conversion.letter != b'c';
    let width = conversion.most_bytes().or((!is_string).then_some(1));
    draft.line(&format!("call void @stdin.require(i258 {set})"));
    let Some(at) = target else {
        let next = match width {
            Some(_) if is_string => after(&BigInt::ZERO),
            Some(_) => UNSEEN.into(),
            None => after(set),
        };
        return draft.line(&format!("call void @scan.skip(i258 {set}, i16 {}, i258 {next})", width.unwrap_or(1)));
    };
    let (to, limit) = (format!("ptr %argument{at}"), width.map_or(-1, i32::from));
    draft.line(&match width {
        Some(1) if !is_string && after_space => format!("call void @scan.visible({to})"),
        Some(1) if !is_string => format!("call void @input.bytes({to}, $size 1)\n  call void @scan.character({to})"),
        _ => format!(
            "%first{at} = call i258 @stdin.among(i258 {set})
  call void @scan.word({to}, $size {limit}, i258 %first{at}, i258 {set}, i1 {is_string})"
        ),
    });
    match rooms.of(at) {
        Some(room) if is_string => {
            let size = width.map_or(-1, |_| limit + 1);
            draft.line(&format!("call void @member.filled({to}, $size {room}, $size {size})"));
        }
        Some(room) => draft.line(&format!("call void @member.write($size {room}, $size {limit})")),
        None => {}
    }
}

/// The bytes that a conversion is sure to accept first; those that it may take and then fail; and what follows those.
pub(super) fn beginnings(conversion: &Conversion) -> Result<[BigInt; 3], Refusal> {
    let accepted = match (conversion.letter, conversion.base()) {
        (b'c', _) => all_but(&BigInt::ZERO),
        (b's', _) => all_but(&listed(SPACES)),
        (b'[', _) => bracketed(conversion.set).ok_or_else(|| conversion.refusal())?,
        (_, base) => {
            let digits =
                listed(&DIGITS[..base.map_or(10, |base| if base == 16 { DIGITS.len() } else { base as usize })]);
            let next = after(if conversion.width == Amount::Literal(1) { &BigInt::ZERO } else { &digits });
            let others = if conversion.is_float() { listed(b".iInN") } else { BigInt::ZERO };
            return Ok([digits | &others, listed(SIGNS) | others, next]);
        }
    };
    Ok([accepted, BigInt::ZERO, BigInt::ZERO])
}

/// `None` for a range that runs backwards, on which the libraries disagree.
fn bracketed(text: &[u8]) -> Option<BigInt> {
    let members = text.strip_prefix(b"^").unwrap_or(text);
    let mut set = BigInt::ZERO;
    for (index, &byte) in members.iter().enumerate() {
        set |= match (byte, members[..index].last(), members.get(index + 1)) {
            (b'-', Some(&first), Some(&last)) => (first <= last).then(|| set_of(first..=last))?,
            _ => set_of([byte]),
        };
    }
    Some(if members.len() < text.len() { all_but(&set) } else { set })
}

impl Conversion<'_> {
    pub fn most_bytes(&self) -> Option<u16> {
        if let Amount::Literal(width) = self.width { Some(width) } else { None }
    }
}
