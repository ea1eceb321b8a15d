//! Prints messages, with the source line that they are about.

use annotate_snippets::{AnnotationKind, Group, Origin, Renderer, Snippet};
use anyhow::{Context, Result};
use std::io::{ErrorKind, Write};
use std::ops::Range;
use unspool_core::ParseError;

pub use annotate_snippets::Level;

/// An error that has been laid out already.
#[derive(Debug)]
pub struct Rendered(pub String);

impl std::fmt::Display for Rendered {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Rendered {}

/// A place in a file.
pub struct Place {
    path: String,
    line: u32,
    /// The line's text and the bytes of it to mark, if the file could be read.
    marked: Option<(String, Range<usize>)>,
}

impl Place {
    pub fn of_error(path: &str, text: &str, error: &ParseError) -> Self {
        let line_start = text[..text.floor_char_boundary(error.span.start)].rfind('\n').map_or(0, |at| at + 1);
        let [start, end] = [error.span.start, error.span.end].map(|at| (at.saturating_sub(line_start) + 1) as u32);
        Self::new(path, text.as_bytes(), error.line, start..end)
    }

    /// Columns count bytes from 1. An empty range marks the word or sign that starts there, and column 0 the whole line.
    pub fn new(path: &str, contents: &[u8], line: u32, columns: Range<u32>) -> Self {
        let text =
            line.checked_sub(1).and_then(|index| contents.split_inclusive(|&byte| byte == b'\n').nth(index as usize));
        Self::on_line(path, text, line, columns)
    }

    pub fn on_line(path: &str, text: Option<&[u8]>, line: u32, columns: Range<u32>) -> Self {
        let marked = text.map(|text| {
            let text = text.trim_ascii_end();
            let offset = |column: u32| (column.saturating_sub(1) as usize).min(text.len());
            let (mut start, mut end) = (offset(columns.start), offset(columns.end));
            if columns.start == 0 {
                (start, end) = (text.len() - text.trim_ascii_start().len(), text.len());
            } else if end <= start {
                let word = text[start..].iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_');
                end = text.len().min(start + word.count().max(1));
            }
            let [before, inside, after] =
                [&text[..start], &text[start..end], &text[end..]].map(String::from_utf8_lossy);
            let before = before.trim_start_matches('\u{feff}');
            (format!("{before}{inside}{after}"), before.len()..before.len() + inside.len())
        });
        Self { path: path.into(), line, marked }
    }

    /// Of the whole line; empty if the file could not be read.
    pub fn text(&self) -> &str {
        self.marked.as_ref().map_or("", |(text, _)| text)
    }
}

/// A heading, the places that it is about with a label on each, and notes under their names.
pub fn render(level: Level, heading: &str, places: &[(Place, &str)], notes: &[(&str, String)]) -> String {
    let mut group = Group::with_title(level.primary_title(heading));
    let mut unattached = Vec::new();
    for (place, label) in places {
        group = match &place.marked {
            Some((text, span)) => {
                let mark = AnnotationKind::Primary.span(span.clone()).label(Some(*label).filter(|it| !it.is_empty()));
                group.element(Snippet::source(text).line_start(place.line as usize).path(&place.path).annotation(mark))
            }
            None => {
                unattached.extend(Some(("note", *label)).filter(|_| !label.is_empty()));
                group.element(Origin::path(&place.path).line(place.line as usize))
            }
        };
    }
    let notes = unattached.into_iter().chain(notes.iter().map(|(name, note)| (*name, note.as_str())));
    let notes = notes.map(|(name, note)| Level::NOTE.with_name(name).message(without_controls(note)));
    Renderer::styled().render(&[group.elements(notes)]) + "\n"
}

/// Names and strings come from the program, and must not steer the terminal.
pub fn without_controls(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', "\u{fffd}")
}

/// Colour is dropped unless standard output is a terminal.
pub fn print_styled(text: &str) -> Result<()> {
    write_all(anstream::stdout(), text)
}

pub fn print(text: &str) -> Result<()> {
    write_all(std::io::stdout(), text)
}

/// A reader that has seen enough, such as `head`, is no error.
fn write_all(mut stream: impl Write, text: &str) -> Result<()> {
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

pub fn complain(error: &anyhow::Error) {
    match error.downcast_ref() {
        Some(Rendered(text)) => anstream::eprint!("{text}"),
        None => anstream::eprint!("{}", render(Level::ERROR, &format!("{error:#}"), &[], &[])),
    }
}
