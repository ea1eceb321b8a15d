//! Between the bytes of a file and the text that the editor holds.

use crate::state::{Job, Language};
use serde::{Deserialize, Serialize};

const MARK: &str = "\u{feff}";

/// What the editor leaves out, so that a download can put it back. The names are part of the link format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct FileForm {
    byte_order_mark: bool,
    crlf: bool,
}

impl FileForm {
    pub fn restore(&self, source: &str) -> String {
        let mark = if self.byte_order_mark { MARK } else { "" };
        mark.to_owned() + &source.replace('\n', if self.crlf { "\r\n" } else { "\n" })
    }
}

/// A byte that is not UTF-8 becomes an escape, which in a string means the same byte. Also gives the first such line.
pub fn read(name: &str, bytes: &[u8]) -> (Job, Option<usize>) {
    let after_mark = bytes.strip_prefix(MARK.as_bytes());
    let bytes = after_mark.unwrap_or(bytes);
    let is_c = Job::of_file(name, &String::from_utf8_lossy(bytes)).language == Language::C;
    let (mut text, mut escaped) = (String::new(), None);
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        for byte in chunk.invalid() {
            escaped.get_or_insert_with(|| text.matches('\n').count() + 1);
            text += &if is_c { format!("\\{byte:o}") } else { format!("\\{byte:X}") };
        }
    }
    let file_form = FileForm { byte_order_mark: after_mark.is_some(), crlf: text.contains("\r\n") };
    (Job { file_form, ..Job::of_file(name, &text) }, escaped)
}
