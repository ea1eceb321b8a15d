//! Finds clang and runs it.

use crate::input::Input;
use crate::output::{self, Level, Place, Rendered};
use crate::watch::Watch;
use anyhow::{Context, Result, bail};
use std::ffi::OsString;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::{env, fs, io};
use unspool_core::{
    C_HEADERS, ClangOutput, ClangRun, Compilation, CompileOptions, CompileStep, Diagnostic, Options, Severity,
    headers_within_reach,
};

/// Distributions name clang after its version.
const VERSIONS: std::ops::RangeInclusive<u32> = 14..=30;
/// Warnings of what may not reach the IR: a folded fault that may not be evaluated, or an input that the optimiser removes.
const TELLING_WARNINGS: [&str; 4] = ["[-Winteger-overflow]", "[-Wshift-", "[-Wdivision-by-zero]", "uninitialized]"];
const MESSAGES_SHOWN: usize = 20;

#[derive(Clone, clap::Args)]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    pub options: CompileOptions,

    /// Look for headers in this folder too
    #[arg(short = 'I', value_name = "DIR")]
    pub include: Vec<PathBuf>,
}

impl From<CompileOptions> for Arguments {
    fn from(options: CompileOptions) -> Self {
        Self { options, include: Vec::new() }
    }
}

pub struct Compiled {
    pub ir: String,
    /// Those that bear on the verdict, laid out for reading.
    pub warnings: String,
}

/// Gives `None` if time ran out.
pub fn compile(input: &Input, arguments: &Arguments, options: &Options, watch: &Watch) -> Result<Option<Compiled>> {
    let (clang, file) = (find()?, &input.name);
    // Writing and removing all the headers is a noticeable part of a small check.
    // Clang searches the folders of `CPATH` first, as it does those of `-I`.
    let needed = match arguments.include.is_empty() && env::var_os("CPATH").is_none() {
        true => headers_within_reach(&(input.text() + &arguments.options.defines.join("\n"))),
        false => C_HEADERS.into(),
    };
    let headers = write_headers(&needed).context("cannot write the C headers to a temporary folder")?;
    let folders = arguments.include.iter().map(|folder| folder.display().to_string()).collect();
    let mut compilation =
        Compilation::new(&arguments.options, options, file, &headers.path().to_string_lossy()).searching(folders);
    let is_telling = |it: &Diagnostic| !it.checked && TELLING_WARNINGS.iter().any(|flag| it.message.contains(flag));
    let mut searched = Vec::from_iter(arguments.include.iter().flat_map(|folder| ["-I".into(), folder.into()]));
    // Nothing of GCC's is used, and looking for it takes a sixth of a small compile.
    searched.push(format!("--gcc-toolchain={}", headers.path().display()).into());
    let mut next = compilation.first_run();
    loop {
        let Some((status, stdout, stderr)) = run(&clang, &searched, next, watch)? else { return Ok(None) };
        let output = ClangOutput { succeeded: status.success(), stdout, stderr: &stderr };
        next = match compilation.advance(output, &|file| fs::read(file).ok()) {
            CompileStep::Run(next) => next,
            CompileStep::Done { ir, diagnostics } => {
                return Ok(Some(Compiled { ir, warnings: render(&diagnostics, is_telling) }));
            }
            CompileStep::Failed(diagnostics) => match render(&diagnostics, |it| it.severity == Severity::Error) {
                errors if errors.is_empty() => bail!("{} failed ({status})\n{}", clang.display(), stderr.trim_end()),
                errors => bail!(Rendered(errors)),
            },
        };
    }
}

/// Gives the status, the output and the messages, or `None` if time ran out.
fn run(
    clang: &Path,
    searched: &[OsString],
    run: ClangRun,
    watch: &Watch,
) -> Result<Option<(ExitStatus, String, String)>> {
    for (path, text) in run.files {
        fs::write(path, text).context("cannot write to a temporary folder")?;
    }
    let mut messages = tempfile::tempfile().context("cannot make a temporary file")?;
    let mut child = Command::new(clang)
        .args(searched)
        .args(run.arguments)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(messages.try_clone()?)
        .spawn()
        .with_context(|| format!("cannot run the C compiler {}", clang.display()))?;

    let stdout = child.stdout.take().expect("it is piped");
    let Some(printed) = watch.run(move |_| io::read_to_string(stdout)) else {
        child.kill()?;
        child.wait()?;
        return Ok(None);
    };
    let status = child.wait()?;
    let mut stderr = Vec::new();
    messages.rewind()?;
    messages.read_to_end(&mut stderr)?;
    Ok(Some((status, printed.context("cannot read the compiler's output")?, String::from_utf8_lossy(&stderr).into())))
}

fn find() -> Result<PathBuf> {
    let versioned = VERSIONS.rev().map(|version| format!("clang-{version}"));
    let mut on_path = ["clang".into()].into_iter().chain(versioned).filter_map(|name| which::which(name).ok());
    (env::var_os("CLANG").filter(|clang| !clang.is_empty()).map(PathBuf::from))
        .or_else(|| on_path.next())
        .context("checking C needs clang 14 or later: put it on PATH, or name it in $CLANG")
}

fn write_headers(headers: &[(&str, &str)]) -> io::Result<tempfile::TempDir> {
    let folder = tempfile::Builder::new().prefix("unspool-").tempdir()?;
    for (name, text) in headers {
        if let Some((parent, _)) = name.rsplit_once('/') {
            fs::create_dir_all(folder.path().join(parent))?;
        }
        fs::write(folder.path().join(name), text)?;
    }
    Ok(folder)
}

/// The wanted messages, each with its notes.
fn render(diagnostics: &[Diagnostic], is_wanted: impl Fn(&Diagnostic) -> bool) -> String {
    let groups = Diagnostic::groups(diagnostics);
    let shown = groups.filter(|group| is_wanted(&group[0])).take(MESSAGES_SHOWN).flatten().map(|diagnostic| {
        let Diagnostic { severity, file, line, columns, message, .. } = diagnostic;
        let place = (*line > 0).then(|| Place::new(file, &fs::read(file).unwrap_or_default(), *line, columns.clone()));
        let level = match severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        output::render(level, message, place.map(|place| (place, "")).as_slice(), &[])
    });
    shown.collect()
}
