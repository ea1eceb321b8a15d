//! Bytes as C's string and character literals, and back.

const ESCAPES: [(u8, u8); 8] =
    [(b'\n', b'n'), (b'\t', b't'), (b'\r', b'r'), (7, b'a'), (8, b'b'), (11, b'v'), (12, b'f'), (b'\\', b'\\')];

/// Messages put code between backticks, so one that belongs to the program is written as C's escape for it.
pub(super) fn without_backticks(text: &str) -> String {
    text.replace('`', "\\140")
}

pub(super) fn is_printable(byte: u8) -> bool {
    matches!(byte, b' '..=b'~' | b'\n' | b'\t' | b'\r')
}

pub(super) fn string_literal(bytes: &[u8]) -> String {
    in_quotes(bytes, '"')
}

pub(super) fn character_literal(byte: u8) -> String {
    in_quotes(&[byte], '\'')
}

fn in_quotes(bytes: &[u8], quote: char) -> String {
    let mut text = String::from(quote);
    for (index, &byte) in bytes.iter().enumerate() {
        // A hexadecimal escape would swallow a digit that follows; an octal one ends after three.
        let runs_on = bytes.get(index + 1).is_some_and(u8::is_ascii_hexdigit);
        match ESCAPES.iter().find(|escape| escape.0 == byte) {
            Some(&(_, letter)) => text.extend(['\\', letter.into()]),
            None if char::from(byte) == quote => text.extend(['\\', quote]),
            None if is_printable(byte) && byte != b'`' => text.push(byte.into()),
            None if runs_on => text += &format!("\\{byte:03o}"),
            None if byte == 0 => text += "\\0",
            None => text += &format!("\\x{byte:02x}"),
        }
    }
    text.push(quote);
    text
}

/// What stands between the quotes of a literal.
pub(super) fn unescape(mut text: &[u8]) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    while let Some((&first, rest)) = text.split_first() {
        let byte;
        (byte, text) = match (first, rest) {
            (b'\\', [b'x', digits @ ..]) => number(digits, 16, usize::MAX)?,
            (b'\\', [b'0'..=b'7', ..]) => number(rest, 8, 3)?,
            (b'\\', [sign @ (b'"' | b'\'' | b'?'), rest @ ..]) => (*sign, rest),
            (b'\\', _) => {
                let escape = ESCAPES.iter().find(|escape| rest.first() == Some(&escape.1));
                (escape.ok_or("a backslash must begin one of C's escapes, such as `\\n` or `\\\\`")?.0, &rest[1..])
            }
            _ => (first, rest),
        };
        bytes.push(byte);
    }
    Ok(bytes)
}

fn number(text: &[u8], radix: u32, most_digits: usize) -> Result<(u8, &[u8]), String> {
    let digits = text.iter().take(most_digits).map_while(|&digit| char::from(digit).to_digit(radix));
    let (value, count) = digits.fold((0, 0), |(value, count), digit| ((value * radix + digit).min(256), count + 1));
    let byte = u8::try_from(value).ok().filter(|_| count > 0).ok_or("an escape must give a number from 0 to 255")?;
    Ok((byte, &text[count..]))
}

#[test]
fn every_pair_of_bytes_reads_back() {
    for pair in (0..=u16::MAX).map(u16::to_le_bytes) {
        let text = string_literal(&pair);
        assert!(text.is_ascii() && !text.contains('`'), "{text}");
        assert_eq!(unescape(&text.as_bytes()[1..text.len() - 1]).unwrap(), pair, "{text}");
    }
    assert_eq!(string_literal(b"a\"\n\0\xe9!\xe9a"), r#""a\"\n\0\xe9!\351a""#);
    assert!([r"\", r"\q", r"\x", r"\x100", r"\777"].iter().all(|bad| unescape(bad.as_bytes()).is_err()));
}
