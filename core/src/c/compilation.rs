//! The runs of clang that a file takes.
//!
//! One is usual. If its messages show that clang guessed the type of an input, or may have hidden a missing result, it
//! is repeated. An optimiser gets a run of its own, after the faults have been marked.

use super::{CompileOptions, Diagnostic, marks, plain, undeclared, unoptimised};
use crate::ir::{self, Module};
use crate::options::{CheckKind, Options};

/// Write the files, each a path in the header folder and a text, and run clang with the arguments.
pub struct ClangRun {
    pub arguments: Vec<String>,
    pub files: Vec<(String, String)>,
}

pub struct ClangOutput<'a> {
    pub succeeded: bool,
    pub stdout: String,
    pub stderr: &'a str,
}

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
            diagnostics: None,
        }
    }

    pub fn first_run(&self) -> ClangRun {
        self.run_on_source()
    }

    /// `read` gives the bytes of the C file, and if it can, of a file that it includes.
    pub fn advance(&mut self, output: ClangOutput, read: &dyn Fn(&str) -> Option<Vec<u8>>) -> CompileStep {
        let mut diagnostics = Diagnostic::parse_all(output.stderr);
        if self.diagnostics.is_none() && self.learn(&diagnostics, &output) {
            return CompileStep::Run(self.run_on_source());
        }
        if !output.succeeded {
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
        run.arguments.push(self.file.clone());
        run
    }

    fn run_on_ir(&self, ir: String) -> ClangRun {
        let path = format!("{}/unspool/marked.ll", self.header_folder);
        let arguments = self.arguments.iter().cloned().chain(["-x", "ir", &path].map(String::from)).collect();
        ClangRun { arguments, files: vec![(path, ir)] }
    }
}
