//! `unspool course`.

use crate::exercise::{Solution, try_out};
use crate::link::Site;
use crate::output;
use anyhow::{Context, Result, anyhow};
use std::path::PathBuf;
use std::process::ExitCode;
use unspool_course::Course;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// A folder with course.toml and the lessons that it lists
    folder: PathBuf,
    /// Print the course as a file, to be saved as NAME.course.json, and not as a link
    #[arg(long)]
    file: bool,
    #[command(flatten)]
    site: Site,
}

pub fn run(Arguments { folder, file, site }: Arguments) -> Result<ExitCode> {
    let course = Course::of_folder(&folder).map_err(|fault| anyhow!(fault))?;
    for lesson in course.lessons() {
        if let Some((link, exercise)) = lesson.exercise().and_then(|link| Some((link, link.exercise.as_ref()?))) {
            let solution = Solution { texts: lesson.solution.as_deref(), file: &format!("{}.md", lesson.name) };
            try_out(exercise, &link.file, solution)
                .with_context(|| format!("in the exercise of {}.md", lesson.name))?;
        }
    }
    let fragment = course.pack().map_err(|_| anyhow!("a course holds at most 1 MiB of text; split it in two"))?;
    output::print(&(if file { course.to_text() } else { format!("{}#{fragment}", site.page()) } + "\n"))?;
    Ok(ExitCode::SUCCESS)
}
