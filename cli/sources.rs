//! The lines that a report points at. Each file is read once, since a report may point at thousands.

use crate::input::{Input, Language};
use crate::output::Place;
use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::fs;
use std::path::Path;
use unspool_core::Location;

pub struct Sources<'a> {
    input: &'a Input,
    own_lines: OnceCell<Lines<'a>>,
    /// By the name that debug info gives them. `None` if one is not at hand.
    files: RefCell<HashMap<String, Option<Lines<'a>>>>,
}

struct Lines<'a> {
    path: String,
    contents: Cow<'a, [u8]>,
    /// Where each line starts, and the last one ends.
    bounds: Vec<usize>,
}

impl<'a> Lines<'a> {
    fn new(path: &str, contents: Cow<'a, [u8]>) -> Self {
        let mut bounds = vec![0];
        for line in contents.split_inclusive(|&byte| byte == b'\n') {
            bounds.push(bounds[bounds.len() - 1] + line.len());
        }
        Self { path: path.into(), contents, bounds }
    }

    fn place(&self, line: u32, column: u32) -> Place {
        let bounds = line.checked_sub(1).and_then(|index| self.bounds.windows(2).nth(index as usize));
        Place::on_line(&self.path, bounds.map(|it| &self.contents[it[0]..it[1]]), line, column..column)
    }
}

impl<'a> Sources<'a> {
    pub fn new(input: &'a Input) -> Self {
        Self { input, own_lines: OnceCell::new(), files: RefCell::default() }
    }

    /// The line of source if its file is at hand, and else the line of IR.
    pub fn place(&self, &Location { ref file, line, column, ir_line, .. }: &Location) -> Place {
        let (Input { name, language, bytes }, mut files) = (self.input, self.files.borrow_mut());
        let lines =
            file.as_ref().and_then(|file| files.entry(file.clone()).or_insert_with(|| self.read(file)).as_ref());
        match lines {
            Some(lines) => lines.place(line, column),
            None if *language == Language::Ir => {
                self.own_lines.get_or_init(|| Lines::new(name, bytes.into())).place(ir_line, 0)
            }
            None => Place::on_line(file.as_ref().unwrap_or(name), None, line, column..column),
        }
    }

    fn read(&self, file: &str) -> Option<Lines<'a>> {
        let beside_input = Path::new(&self.input.name).with_file_name(Path::new(file).file_name().unwrap_or_default());
        let mut candidates = [Path::new(file), &beside_input].into_iter().filter(|path| path.is_file());
        candidates.find_map(|path| Some(Lines::new(&path.to_string_lossy(), fs::read(path).ok()?.into())))
    }
}
