//! Finds clang and runs it.

use crate::output::{self, Level, Place, Rendered};
use crate::watch::Watch;
use anyhow::{Context, Result, bail};
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};
use unspool_core::{C_HEADERS, CompileOptions, Diagnostic, Options, Severity};

/// Distributions name clang after its version.
const VERSIONS: std::ops::RangeInclusive<u32> = 14..=30;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    pub options: CompileOptions,

    /// Look for headers in this folder too
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
}

/// The IR of a C file, or `None` if time ran out.
pub fn compile(file: &str, arguments: &Arguments, options: &Options, watch: &Watch) -> Result<Option<String>> {
    let clang = find()?;
    let headers = write_headers().context("cannot write the C headers to a temporary folder")?;
    let mut messages = tempfile::tempfile().context("cannot make a temporary file")?;
    let mut child = Command::new(&clang)
        .args(arguments.include.iter().flat_map(|folder| [Path::new("-I"), folder]))
        .args(arguments.options.arguments(options, file, &headers.path().to_string_lossy()))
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
    if status.success() {
        return Ok(Some(arguments.options.finish(printed.context("cannot read the compiler's output")?)));
    }

    let mut stderr = Vec::new();
    messages.rewind()?;
    messages.read_to_end(&mut stderr)?;
    let stderr = String::from_utf8_lossy(&stderr);
    match errors(&Diagnostic::parse_all(&stderr)) {
        errors if errors.is_empty() => bail!("{} failed ({status})\n{}", clang.display(), stderr.trim_end()),
        errors => bail!(Rendered(errors)),
    }
}

fn find() -> Result<PathBuf> {
    let versioned = VERSIONS.rev().map(|version| format!("clang-{version}"));
    let mut on_path = ["clang".into()].into_iter().chain(versioned).filter_map(|name| which::which(name).ok());
    (env::var_os("CLANG").filter(|clang| !clang.is_empty()).map(PathBuf::from))
        .or_else(|| on_path.next())
        .context("checking C needs clang 14 or later: put it on PATH, or name it in $CLANG")
}

fn write_headers() -> io::Result<tempfile::TempDir> {
    let folder = tempfile::Builder::new().prefix("unspool-").tempdir()?;
    for (name, text) in C_HEADERS {
        if let Some((parent, _)) = name.rsplit_once('/') {
            fs::create_dir_all(folder.path().join(parent))?;
        }
        fs::write(folder.path().join(name), text)?;
    }
    Ok(folder)
}

/// The errors and their notes.
fn errors(diagnostics: &[Diagnostic]) -> String {
    let groups = diagnostics.chunk_by(|_, next| next.severity == Severity::Note);
    let shown = groups.filter(|group| group[0].severity == Severity::Error).flatten().map(|diagnostic| {
        let Diagnostic { severity, file, line, columns, message, .. } = diagnostic;
        let place = (*line > 0).then(|| Place::new(file, &fs::read(file).unwrap_or_default(), *line, columns.clone()));
        let level = if *severity == Severity::Error { Level::ERROR } else { Level::NOTE };
        output::render(level, message, place.map(|place| (place, "")).as_slice(), &[])
    });
    shown.collect()
}
