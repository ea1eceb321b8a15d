//! The one place that knows of carriage returns. Whatever reads a text has it pass through here first.

use std::borrow::Cow;

/// Each line ends in `\n` alone, as an editor counts them.
pub fn with_plain_line_ends(text: &str) -> Cow<'_, str> {
    match bytes_with_plain_line_ends(text.as_bytes()) {
        Cow::Borrowed(_) => text.into(),
        Cow::Owned(bytes) => String::from_utf8(bytes).expect("only ASCII has changed").into(),
    }
}

/// The same in any encoding that extends ASCII. No column changes.
pub(crate) fn bytes_with_plain_line_ends(bytes: &[u8]) -> Cow<'_, [u8]> {
    if !bytes.contains(&b'\r') {
        return bytes.into();
    }
    let lines = bytes.split(|&byte| byte == b'\r').enumerate();
    let lines = lines.map(|(index, line)| line.strip_prefix(b"\n").filter(|_| index > 0).unwrap_or(line));
    lines.collect::<Vec<_>>().join(&b'\n').into()
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_kind_of_line_end_counts_once() {
        assert_eq!(super::with_plain_line_ends("\na\r\nb\r\r\né\n\rc\r"), "\na\nb\n\né\n\nc\n");
    }
}
