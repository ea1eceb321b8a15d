//! A checked program, asked what the page would ask.

use std::process::Command;
use unspool_core::view::*;
use unspool_core::{FileId, Options, Position, Target, Unwind};

const ALL: std::ops::Range<usize> = 0..usize::MAX;
pub const IR: Shown = Shown::Ir { metadata: false };

pub struct Stages {
    pub source: String,
    pub is_c: bool,
    pub summary: Summary,
    session: Session,
}

/// Something that a stage marks, with the lines of the IR that a click on it selects.
#[derive(Clone, Debug)]
pub struct Clickable {
    pub text: String,
    pub ir_lines: Vec<u32>,
}

pub fn formula(form: Form) -> Shown {
    Shown::Formula(FormulaQuery { form, ..FormulaQuery::default() })
}

pub fn bound(times: u32) -> Options {
    let mut options = Options::default();
    options.unwind = Unwind::Times(times);
    options
}

pub fn emit(source: &str, arguments: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("program.c"), source).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_unspool"));
    let output = command.current_dir(&folder).args(["check", "program.c"]).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

impl Stages {
    pub fn of_c(source: &str) -> Self {
        Self::new("c", source, "-O0", bound(3), true)
    }

    pub fn new(extension: &str, source: &str, optimise: &str, options: Options, solve: bool) -> Self {
        let (is_c, mut session) = (extension == "c", Session::default());
        let check = Check {
            ir: if is_c { emit(source, &["--emit=ir", optimise]) } else { source.into() },
            sources: Vec::from_iter(is_c.then(|| source.into())),
            options,
            target: Target::default(),
            solve,
        };
        let summary = match extension {
            "smt2" => CheckScript(check).answer(&mut session, &()),
            _ => check.answer(&mut session, &()),
        };
        let summary = summary.unwrap().unwrap();
        Self { source: source.into(), is_c, summary, session }
    }

    pub fn ask<R: Request>(&mut self, request: R) -> R::Answer {
        request.answer(&mut self.session, &()).unwrap()
    }

    /// A click on `token` where the source has `before` and then it.
    pub fn click(&self, before: &str, token: &str) -> Selection {
        let offset = self.source.find(&format!("{before}{token}")).expect("the source has it") + before.len();
        self.stretch(offset, token.len())
    }

    pub fn stretch(&self, offset: usize, length: usize) -> Selection {
        let before = &self.source[..offset];
        let line = before.matches('\n').count() as u32 + 1;
        let column = (offset - before.rfind('\n').map_or(0, |newline| newline + 1)) as u32 + 1;
        let from = Position { file: FileId::FIRST, line, column };
        Selection::Source { from, to: Position { column: column + length as u32, ..from } }
    }

    /// The rows of a stage, and in the formula the fixed addresses too, which are marked on their own.
    pub fn clickables(&mut self, shown: &Shown) -> Vec<Clickable> {
        match shown {
            &Shown::Ir { metadata } => {
                let row = |row: IrRow| Clickable {
                    text: row.tokens.iter().map(|token| &*token.text).collect::<String>().trim().into(),
                    ir_lines: vec![row.line],
                };
                self.ask(IrRows { rows: ALL, metadata }).rows.into_iter().map(row).collect()
            }
            Shown::Formula(query) => {
                let rows = self.term_rows(query);
                let pieces = rows.iter().flat_map(|row| &row.pieces).filter(|piece| piece.style == Style::Constant);
                let pieces =
                    pieces.map(|piece| Clickable { text: piece.text.clone(), ir_lines: piece.ir_lines.clone() });
                let whole = rows.iter().map(|row| Clickable { text: text_of(row), ir_lines: row.ir_lines.clone() });
                whole.chain(pieces).collect()
            }
            Shown::Sat => {
                let rows = self.ask(CostRows { rows: ALL }).rows.into_iter();
                rows.map(|row| Clickable { text: row.text, ir_lines: row.ir_lines }).collect()
            }
        }
    }

    fn term_rows(&mut self, query: &FormulaQuery) -> Vec<TermRow> {
        let rows = self.ask(FormulaRows { query: query.clone(), rows: ALL }).rows.into_iter();
        rows.filter_map(|row| if let FormulaRow::Term(row) = row { Some(row) } else { None }).collect()
    }

    /// The formula with its remarks, a row to a line.
    pub fn listing(&mut self, form: Form, syntax: Syntax) -> String {
        let rows = self.term_rows(&FormulaQuery { form, syntax, ..FormulaQuery::default() });
        rows.iter().map(|row| format!("{}  // {}\n", text_of(row), row.remark)).collect()
    }

    /// The text of what a stage marks.
    pub fn marked(&mut self, selection: &Selection, shown: &Shown) -> Vec<String> {
        let focus = self.ask(selection.clone());
        self.clickables(shown).into_iter().filter(|it| focus.touches(&it.ir_lines)).map(|it| it.text).collect()
    }

    pub fn account(&mut self, selection: &Selection, shown: &Shown) -> Account {
        self.ask(FateOf { selection: selection.clone(), shown: shown.clone() })
    }
}

fn text_of(row: &TermRow) -> String {
    row.pieces.iter().map(|piece| &*piece.text).collect()
}
