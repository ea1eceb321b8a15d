//! `unspool link`.

use crate::input::{Input, Language};
use crate::options::CheckOptions;
use crate::output;
use anyhow::Result;
use std::path::PathBuf;
use std::process::ExitCode;
use unspool_core::CompileOptions;
use unspool_core::link::{Link, Settings};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// The program, or - for IR on standard input. Headers of your own do not travel with it
    file: PathBuf,

    #[command(flatten)]
    options: CheckOptions,

    /// Where the page is published [default: where `cargo xtask serve` puts it]
    #[arg(long, value_name = "URL", env = "UNSPOOL_SITE", help_heading = "The link")]
    #[arg(default_value = "http://127.0.0.1:8080/", hide_default_value = true)]
    site: String,

    /// The tab to open on
    #[arg(long, value_parser = ["ir", "graphs", "formula", "rewrites", "sat", "trace"], help_heading = "The link")]
    tab: Option<String>,

    /// Set the program as an exercise: a JSON file with `task`, and perhaps `solution`, `claims`, `variants` and `forbid`
    #[arg(long, value_name = "FILE", help_heading = "The link")]
    exercise: Option<PathBuf>,

    #[command(flatten, next_help_heading = "Compiling C")]
    compile: CompileOptions,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { file, options, site, tab, exercise, compile } = arguments;
    let input = Input::read(&file)?;
    let options = options.read(compile.target)?;
    let name = file.file_stem().filter(|&name| name != "-").map_or("program".into(), |name| name.to_string_lossy());
    let extension = match input.language {
        Language::C if file.extension().is_some_and(|it| it == "i") => "i",
        language => language.extension(),
    };
    let mut link = Link::new(format!("{name}.{extension}"), input.edited_text());
    (link.compile, link.options) = (Settings::of(&compile), Settings::of(&options));
    link.view = tab.map(|tab| Settings::default().with("tab", tab)).unwrap_or_default();
    if let Some(path) = exercise {
        crate::exercise::set(&mut link, &Input::read(&path)?)?;
    }
    let page = site.split('#').next().unwrap_or_default();
    output::print(&format!("{page}#{}\n", link.pack()?))?;
    Ok(ExitCode::SUCCESS)
}
