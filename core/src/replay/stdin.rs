//! The text of standard input, from what the models took of it. library/models/stdin.ll explains the sets.

use super::float::Format;
use super::here::Here;
use super::number::Number;
use super::outcome::{Flow, unsupported};
use super::text::string_literal;
use super::value::Value;
use crate::ir::Call;

#[derive(Clone, Default)]
pub(super) struct Stdin {
    taken: Vec<u8>,
    /// The set of what may come next, if anything has looked.
    next: Option<Number>,
    ended: bool,
    /// While the models of standard input read a file.
    is_set_aside: bool,
    /// Whether the input went on after its end, as only a terminal's does.
    pub resumed: bool,
}

impl Stdin {
    /// With one more byte, if the run relies on the input not having ended.
    pub fn text(&self) -> Vec<u8> {
        let unread = self.next.as_ref().filter(|next| !next.bit(1)).and_then(|next| pick(|byte| holds(next, byte)));
        self.taken.iter().copied().chain(unread).collect()
    }

    /// All that the run takes, as a literal. `None` if it does not look.
    pub fn spell(&self) -> Option<String> {
        (!self.taken.is_empty() || self.next.is_some() || self.ended).then(|| string_literal(&self.text()))
    }

    /// Takes in what a model reports. The first argument is a letter, which says what the others are:
    ///
    /// | Letter | Others | Meaning |
    /// |---|---|---|
    /// | `n` | A set | It holds what comes next |
    /// | `c` | A character or -1 | It is taken |
    /// | `s` | A set and a count | So many of its bytes are taken |
    /// | `b` | An input | Only its low byte is to be shown |
    /// | `l` | An input and a text | It is listed under that name, unless it is 0 |
    /// | `m` | Anything | Until the next `m`, what is taken comes from a file |
    /// | That of a conversion | A number, a width or 0, and whether it stands for one out of range | It is taken |
    pub fn follow(&mut self, here: Here, call: &Call, arguments: &[Value]) -> Flow {
        let (letter, value) = (arguments[0][0].bits.low() as u8, &arguments[1][0]);
        let count = arguments.get(2).map_or(0, |count| count[0].bits.low() as usize);
        match letter {
            b'm' => self.is_set_aside ^= true,
            _ if self.is_set_aside => {}
            b'n' => self.next = Some(value.bits.clone()),
            b'c' => match u8::try_from(value.bits.low()) {
                Ok(byte) => self.take([byte]),
                Err(_) => (self.ended, self.next) = (true, None),
            },
            b's' => {
                let first = pick(|byte| holds(&value.bits, byte) && self.allows(byte));
                let rest = pick(|byte| holds(&value.bits, byte));
                self.take(first.into_iter().chain(rest.into_iter().cycle()).take(count));
            }
            b'b' | b'l' => {}
            _ => {
                let ty = here.type_of(call.arguments[1].0);
                let out_of_range = arguments[3][0].bits.bit(0);
                let spellings = match letter {
                    b'f' => float_spellings(Format::of(here.types(), ty)?, &value.bits, out_of_range),
                    _ if out_of_range => {
                        vec![format!("{}0{}", if value.bits.bit(0) { "" } else { "-" }, "7".repeat(24))]
                    }
                    _ => integer_spellings(letter, &value.bits, here.code.width(ty), count),
                };
                // The models do not tie a number to the byte that was seen before it, nor a float to its width.
                let signed = spellings.into_iter().flat_map(|it| [it.clone(), format!("+{it}")]);
                let mut padded = signed.filter(|it| !it.starts_with("+-")).filter_map(|it| pad(it, count, letter));
                match padded.find(|it| self.allows(it.as_bytes()[0])) {
                    Some(text) => self.take(text.into_bytes()),
                    None => return unsupported("a number for `scanf` that cannot be typed at this place in the input"),
                }
            }
        }
        Ok(())
    }

    fn allows(&self, byte: u8) -> bool {
        self.next.as_ref().is_none_or(|next| holds(next, byte))
    }

    fn take(&mut self, bytes: impl IntoIterator<Item = u8>) {
        self.taken.extend(bytes);
        self.resumed |= self.ended;
        self.next = None;
    }
}

fn holds(set: &Number, byte: u8) -> bool {
    set.bit(u32::from(byte) + 2)
}

/// The most readable byte that will do. A digit comes before a sign, because it is a whole number by itself.
fn pick(will_do: impl Fn(u8) -> bool) -> Option<u8> {
    b"x1\n -".iter().copied().chain(b'!'..=u8::MAX).chain(0..b'!').find(|&byte| will_do(byte))
}

/// A negative number wraps round for an unsigned conversion, and a large one for a signed conversion.
fn integer_spellings(letter: u8, bits: &Number, width: u32, most_bytes: usize) -> Vec<String> {
    let spell = |number: Number| {
        let (sign, size) = (if number.is_negative() { "-" } else { "" }, number.abs().low());
        match letter {
            b'x' => format!("{sign}0{size:x}"),
            b'o' => format!("{sign}{size:o}"),
            b'i' if most_bytes == 0 => format!("{sign}0{size:o}"),
            _ => format!("{sign}{size}"),
        }
    };
    // A leading 0 keeps a lone 0 from starting `0x`; under a width, padding does.
    let spell =
        |number| if letter == b'x' && most_bytes > 0 { spell(number).replacen('0', "", 1) } else { spell(number) };
    let is_signed = b"di".contains(&letter);
    [is_signed, !is_signed].map(|signed| spell(bits.read(width, signed))).into()
}

/// An exponent comes first, so that only a digit could run on from the number.
fn float_spellings(format: Format, bits: &Number, out_of_range: bool) -> Vec<String> {
    let value = format.decode(bits);
    let sign = if value.is_sign_negative() { "-" } else { "" };
    match format.spell(bits) {
        _ if out_of_range && value.is_infinite() => vec![format!("{sign}1e999")],
        _ if out_of_range && value == 0.0 => vec![format!("{sign}1e-999")],
        _ if value.is_nan() => vec![format!("{sign}nan")],
        _ if value.is_infinite() => vec![format!("{sign}infinity"), format!("{sign}inf")],
        text if text.contains('e') => vec![text],
        text => vec![format!("{text}e0"), text.trim_end_matches(".0").into()],
    }
}

/// Fills a width with leading zeros, so that any byte may follow. `None` if the number is too long.
fn pad(mut text: String, width: usize, letter: u8) -> Option<String> {
    let missing = if width == 0 { 0 } else { width.checked_sub(text.len())? };
    if letter != b'i' && !text.contains('n') {
        text.insert_str(usize::from(text.starts_with(['+', '-'])), &"0".repeat(missing));
    }
    Some(text)
}
