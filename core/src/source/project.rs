//! Named files, and places in them.

use serde::{Deserialize, Serialize};

/// In the IR of a project, this and a name make the line that opens each file's part.
const FILE_MARK: &str = "; Unspool file: ";

/// The IR of several files, each given with its name, as the one text that is checked. A header's IR is empty.
pub fn join_files<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let part = |(name, ir): (&str, &str)| {
        let ir = ir.trim_start_matches('\u{feff}');
        format!("{FILE_MARK}{}\n{ir}\n", name.replace(char::is_control, " "))
    };
    files.into_iter().map(part).collect()
}

/// One file's share of a text from `join_files`.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub name: String,
    pub bytes: std::ops::Range<usize>,
    pub lines_before: u32,
}

impl Part {
    /// None, if the text is a single module. Its line ends must be plain.
    pub fn all_of(text: &str) -> Vec<Self> {
        let (mut parts, mut end) = (Vec::<Self>::new(), 0);
        for (line, number) in text.split_inclusive('\n').zip(1..).take_while(|_| text.starts_with(FILE_MARK)) {
            end += line.len();
            match (line.strip_prefix(FILE_MARK), parts.last_mut()) {
                (None, Some(part)) => part.bytes.end = end,
                (name, _) => {
                    let name = name.unwrap_or_default().trim_end().into();
                    parts.push(Self { name, bytes: end..end, lines_before: number });
                }
            }
        }
        parts
    }

    /// Whether the file is IR as the user wrote it.
    pub fn is_ir(&self) -> bool {
        self.name.to_ascii_lowercase().ends_with(".ll")
    }
}

/// Of a form that the compiler cannot take for an option, or for a path outside the project.
pub fn safe_path(name: &str) -> String {
    let name = name.replace(|it: char| !it.is_ascii_alphanumeric() && !"-_./".contains(it), "_");
    let steps = name.split('/').map(|step| step.trim_start_matches(['-', '.'])).filter(|step| !step.is_empty());
    Some(steps.collect::<Vec<_>>().join("/")).filter(|path| !path.is_empty()).unwrap_or("program".into())
}

/// Whether two paths from one folder name the same file, as far as their spelling shows.
pub fn is_same_path(one: &str, other: &str) -> bool {
    fn steps(path: &str) -> Vec<&str> {
        let mut steps = Vec::new();
        for step in path.split('/').filter(|step| !matches!(*step, "" | ".")) {
            if step != ".." || steps.pop_if(|last| *last != "..").is_none() {
                steps.push(step);
            }
        }
        steps
    }
    steps(one) == steps(other)
}

/// A file of a project. It also stands for the IR that the file compiles to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FileId(u32);

impl FileId {
    /// A text that is given by itself is this one.
    pub const FIRST: Self = Self(0);
    /// Of our own models, which are in no project.
    pub(crate) const LIBRARY: Self = Self(u32::MAX);

    pub fn nth(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Each item with the id of its place.
    pub(crate) fn number<T>(items: &[T]) -> impl Iterator<Item = (Self, &T)> {
        (0..).map(Self).zip(items)
    }

    /// The item in its place.
    pub(crate) fn among<T>(self, items: &[T]) -> Option<&T> {
        items.get(self.0 as usize)
    }

    /// JSON leaves it out.
    pub(crate) fn is_first(&self) -> bool {
        *self == Self::FIRST
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    #[serde(default, skip_serializing_if = "FileId::is_first")]
    pub file: FileId,
    pub line: u32,
    /// In bytes from 1; 0 stands for the whole line.
    pub column: u32,
}
