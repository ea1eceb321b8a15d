//! The runs of clang that a file takes.
//!
//! One is usual. If its messages show that clang guessed the type of an input, or may have hidden a missing result, it
//! is repeated, as it is for a file in CBMC's dialect. An optimiser gets a run of its own, after the faults have been marked.

use super::{CompileOptions, Diagnostic, Severity, dialect, marks, plain, undeclared, unoptimised};
use crate::ir::{self, Module};
use crate::options::{CheckKind, Options};
use crate::source::{bytes_with_plain_line_ends, is_cxx, is_same_path};
use serde::{Deserialize, Serialize};

/// Write the files, each a path in the header folder and a text, and run clang with the arguments.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClangRun {
    pub arguments: Vec<String>,
    pub files: Vec<(String, String)>,
}

pub struct ClangOutput<'a> {
    pub succeeded: bool,
    pub stdout: String,
    pub stderr: &'a str,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CompileStep {
    Run(ClangRun),
    Done { ir: String, diagnostics: Vec<Diagnostic> },
    Failed(Vec<Diagnostic>),
}

pub struct Compilation {
    options: CompileOptions,
    arguments: Vec<String>,
    file: String,
    header_folder: String,
    starts_at_main: bool,
    checks_undefined: bool,
    /// The function that is compared with itself, optimised.
    compared: Option<String>,
    /// The inputs that the program leaves undeclared. `None` until clang has run.
    inputs: Option<Vec<String>>,
    include_folders: Vec<String>,
    checks_casts: bool,
    /// The files that clang is given in other words, each with those.
    reworded: Vec<(String, String)>,
    /// Clang's messages about the C, once the optimiser has its turn.
    diagnostics: Option<Vec<Diagnostic>>,
}

impl Compilation {
    /// `header_folder` holds [`C_HEADERS`](super::C_HEADERS).
    pub fn new(compile: &CompileOptions, options: &Options, file: &str, header_folder: &str) -> Self {
        let mut arguments = compile.arguments(options, file, header_folder);
        Self {
            options: compile.suited_to(options),
            compared: compile.optimiser_to_check(options).cloned(),
            file: arguments.pop().unwrap_or_default(),
            arguments,
            header_folder: header_folder.into(),
            starts_at_main: options.entry.as_ref().is_none_or(|entry| entry == "main") && options.compare.is_empty(),
            checks_undefined: options.checks.contains(CheckKind::Undefined),
            inputs: None,
            include_folders: Vec::new(),
            checks_casts: options.checks.contains(CheckKind::Conversion) && !is_cxx(file),
            reworded: Vec::new(),
            diagnostics: None,
        }
    }

    /// Tells it of the folders that the caller gives clang with `-I`.
    pub fn searching(self, include_folders: Vec<String>) -> Self {
        Self { include_folders, ..self }
    }

    pub fn first_run(&self) -> ClangRun {
        self.run_on_source()
    }

    /// `read` gives the bytes of the C file, and if it can, of a file that it includes.
    pub fn advance(&mut self, output: ClangOutput, read: &dyn Fn(&str) -> Option<Vec<u8>>) -> CompileStep {
        let mut diagnostics = Diagnostic::parse_all(output.stderr);
        if self.diagnostics.is_none() && (self.reword(&diagnostics, &output, read) || self.learn(&diagnostics, &output))
        {
            return CompileStep::Run(self.run_on_source());
        }
        let read = &|file: &str| match self.reworded.iter().find(|it| is_same_path(&it.0, file)) {
            Some((_, text)) => Some(text.clone().into_bytes()),
            None => read(file),
        };
        if !output.succeeded {
            diagnostics.iter_mut().for_each(|it| dialect::explain(it, read));
            return CompileStep::Failed(Diagnostic::without_noise(&diagnostics));
        }
        // Text that cannot be read is passed on as it is, for the checker to report.
        let is_edited = self.options.keeps_faults() || self.compared.is_some() && self.diagnostics.is_none();
        let module = is_edited.then(|| ir::parse_to_edit(&output.stdout).ok()).flatten();
        let print = |module: Module| ir::text_of(&ir::print(&module));
        if let Some(diagnostics) = self.diagnostics.take() {
            let ir = module.map_or(output.stdout, |module| print(marks::after_optimiser(&module)));
            return CompileStep::Done { ir, diagnostics };
        }

        let edited = module.and_then(|module| match &self.compared {
            Some(name) => Some(unoptimised::add_copies(&module, name)),
            None => self.edit(&module, read, &mut diagnostics).map(Ok),
        });
        let edited = match edited.transpose() {
            Ok(edited) => edited.map(print),
            Err(message) => return CompileStep::Failed(vec![Diagnostic::error(message)]),
        };
        let diagnostics = Diagnostic::without_noise(&diagnostics);
        if !self.optimises_later() {
            return CompileStep::Done { ir: edited.unwrap_or(output.stdout), diagnostics };
        }
        self.diagnostics = Some(diagnostics);
        // Read back from text, the same IR may be optimised a little differently.
        CompileStep::Run(edited.map_or_else(|| self.run_on_source(), |ir| self.run_on_ir(ir)))
    }

    /// `None` if clang's unoptimised module can stay as it is.
    fn edit(
        &self,
        module: &Module,
        read: &dyn Fn(&str) -> Option<Vec<u8>>,
        diagnostics: &mut [Diagnostic],
    ) -> Option<Module> {
        let program = marks::Program {
            file: &self.file,
            read,
            starts_at_main: self.starts_at_main,
            checks_undefined: self.checks_undefined,
            will_be_optimised: self.optimises_later(),
        };
        let plain = (!self.options.is_instrumented()).then(|| plain::simplify(module)).flatten();
        marks::add(plain.as_ref().unwrap_or(module), &program, diagnostics).or(plain)
    }

    fn optimises_later(&self) -> bool {
        self.options.optimise > 0 && self.options.is_instrumented() || self.compared.is_some()
    }

    /// Says whether there is another file for clang to get in other words. Casts count in the program's headers too.
    fn reword(
        &mut self,
        diagnostics: &[Diagnostic],
        output: &ClangOutput,
        read: &dyn Fn(&str) -> Option<Vec<u8>>,
    ) -> bool {
        let count = self.reworded.len();
        let faulty = Diagnostic::groups(diagnostics).filter(|it| it[0].severity == Severity::Error).flatten();
        let is_misread = self.checks_casts || output.stdout.contains(dialect::ASYNC);
        let mut files = Vec::from_iter(faulty.map(|it| it.file.clone()).chain(is_misread.then(|| self.file.clone())));
        let mut seen = Vec::<String>::new();
        while let Some(file) = files.pop() {
            if file.starts_with(&self.header_folder) || seen.iter().any(|it| is_same_path(it, &file)) {
                continue;
            }
            seen.push(file.clone());
            let Some(text) = read(&file).map(|bytes| with_escapes(&bytes_with_plain_line_ends(&bytes))) else {
                continue;
            };
            files.extend(self.included_by(&file, &text).into_iter().filter(|_| self.checks_casts));
            if !self.reworded.iter().any(|it| is_same_path(&it.0, &file)) {
                self.reworded.extend(dialect::reword(&text, self.checks_casts).map(|text| (file, text)));
            }
        }
        self.reworded.len() > count
    }

    /// Each path at which a header that the text names may be.
    fn included_by(&self, file: &str, text: &str) -> Vec<String> {
        let directives = text.lines().filter_map(|line| line.trim().strip_prefix('#')?.trim().strip_prefix("include"));
        let own = file.rsplit_once('/').map_or(".", |it| it.0);
        let folders = || [own].into_iter().chain(self.include_folders.iter().map(String::as_str));
        let names = directives.filter_map(|rest| rest.split(['"', '<', '>']).nth(1));
        names.flat_map(|name| folders().map(move |folder| format!("{folder}/{name}"))).collect()
    }

    /// Says whether the source has to be compiled again.
    fn learn(&mut self, diagnostics: &[Diagnostic], output: &ClangOutput) -> bool {
        if let Some(inputs) = &mut self.inputs {
            return undeclared::drop_clashing(inputs, diagnostics);
        }
        // Otherwise a struct that is returned may be built in the place of the result, which then looks written.
        let may_lack_struct = diagnostics.iter().any(|it| it.message.contains("[-Wreturn-"))
            && ["\n%struct.", "\n%union."].iter().any(|ty| output.stdout.contains(ty));
        self.arguments.extend(may_lack_struct.then(|| "-fno-elide-constructors".into()));
        !self.inputs.insert(undeclared::inputs(diagnostics)).is_empty() || may_lack_struct
    }

    fn run_on_source(&self) -> ClangRun {
        let mut run = ClangRun { arguments: self.arguments.clone(), files: Vec::new() };
        if self.optimises_later() && self.diagnostics.is_none() {
            run.arguments.extend(["-Xclang", "-disable-llvm-passes"].map(String::from));
        }
        if let Some(inputs) = self.inputs.as_ref().filter(|inputs| !inputs.is_empty()) {
            let path = format!("{}/unspool/undeclared.h", self.header_folder);
            run.arguments.extend(["-include".into(), path.clone()]);
            run.files.push((path, undeclared::declarations(inputs)));
        }
        for (number, (file, text)) in self.reworded.iter().enumerate() {
            let path = format!("{}/unspool/reworded{number}.c", self.header_folder);
            run.arguments.extend(["-Xclang", "-remap-file", "-Xclang", &format!("{file};{path}")].map(String::from));
            run.files.push((path, text.clone()));
        }
        run.arguments.push(self.file.clone());
        run
    }

    fn run_on_ir(&self, ir: String) -> ClangRun {
        let path = format!("{}/unspool/marked.ll", self.header_folder);
        let arguments = self.arguments.iter().cloned().chain(["-x", "ir", &path].map(String::from)).collect();
        ClangRun { arguments, files: vec![(path, ir)] }
    }
}

/// A byte that is not UTF-8 becomes an escape, which in a string means the same.
fn with_escapes(bytes: &[u8]) -> String {
    let escape = |byte: &u8| format!("\\{byte:o}");
    bytes.utf8_chunks().map(|it| it.valid().to_owned() + &String::from_iter(it.invalid().iter().map(escape))).collect()
}
