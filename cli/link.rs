//! `unspool link`.

use crate::input::{Input, Language};
use crate::options::CheckOptions;
use crate::output;
use crate::project::Project;
use anyhow::{Context, Result};
use std::path::PathBuf;
use std::process::ExitCode;
use unspool_core::link::{File, Link, Settings};
use unspool_core::{CompileOptions, is_cxx};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// The program's files, or - for IR on standard input. A header of your own travels only if it is named
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    #[command(flatten)]
    options: CheckOptions,

    #[command(flatten, next_help_heading = "The link")]
    site: Site,
    /// The tab to open on
    #[arg(long, value_parser = ["ir", "graphs", "formula", "rewrites", "sat", "trace"], help_heading = "The link")]
    tab: Option<String>,

    /// Set the program as an exercise: a JSON file with `task`, and perhaps `asks`, `solution`, `claims`, `variants` and `forbid`
    #[arg(long, value_name = "FILE", help_heading = "The link")]
    exercise: Option<PathBuf>,

    #[command(flatten, next_help_heading = "Compiling C")]
    compile: CompileOptions,
}

#[derive(clap::Args)]
pub struct Site {
    /// Where the page is published [default: where `cargo xtask serve` puts it]
    #[arg(long, value_name = "URL", env = "UNSPOOL_SITE")]
    #[arg(default_value = "http://127.0.0.1:8080/", hide_default_value = true)]
    site: String,
}

impl Site {
    pub fn page(&self) -> &str {
        self.site.split('#').next().unwrap_or_default()
    }
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { files, options, site, tab, exercise, compile } = arguments;
    let (project, file) = (Project::read(&files)?, &files[0]);
    let input = project.first();
    let options = options.read(compile.target)?;
    let name = file.file_stem().filter(|&name| name != "-").map_or("program".into(), |name| name.to_string_lossy());
    let extension = match input.language {
        Language::C if file.extension().is_some_and(|it| it == "i") => "i",
        Language::C if is_cxx(&input.name) => "cpp",
        language => language.extension(),
    };
    let mut link = Link::new(format!("{name}.{extension}"), input.edited_text());
    if files.len() > 1 {
        let sources = project.0.iter().map(Input::edited_text);
        link.files =
            within_one_folder(&files)?.into_iter().zip(sources).map(|(name, source)| File { name, source }).collect();
        link.file = link.files.remove(0).name;
    }
    (link.compile, link.options) = (Settings::of(&compile), Settings::of(&options));
    link.view = tab.map(|tab| Settings::default().with("tab", tab)).unwrap_or_default();
    if let Some(path) = exercise {
        crate::exercise::set(&mut link, &Input::read(&path)?)?;
    }
    output::print(&format!("{}#{}\n", site.page(), link.pack()?))?;
    Ok(ExitCode::SUCCESS)
}

/// From the innermost folder that holds them all, so that a link tells nothing of what is above it.
fn within_one_folder(files: &[PathBuf]) -> Result<Vec<String>> {
    let paths: Vec<PathBuf> = files.iter().map(|file| file.canonicalize()).collect::<Result<_, _>>()?;
    let folder = paths[0].ancestors().skip(1).find(|folder| paths.iter().all(|path| path.starts_with(folder)));
    let folder = folder.context("the files have no folder in common")?;
    paths.iter().map(|path| Ok(path.strip_prefix(folder)?.to_string_lossy().replace('\\', "/"))).collect()
}
