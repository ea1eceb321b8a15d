//! `unspool mark`. Each answer is judged in a process of its own, so that one which runs away takes only itself along.

use crate::input::read_at_most;
use crate::judging::{Ruling, judge};
use crate::link::Site;
use crate::output;
use annotate_snippets::Level;
use anyhow::{Context, Result, anyhow, bail, ensure};
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use unspool_core::exercise::Answer;
use unspool_core::link::Exercise;
use unspool_course::Course;
use unspool_course::marking::{Mark, Outcome, Row, SECONDS_FOR_AN_ANSWER, Submission, Task, to_csv};

const LARGEST_LIST_MB: u64 = 64;
/// The hidden subcommand that judges one.
pub const JUDGE_ONE: &str = "judge-one";

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// Your own exercise or course: its link, a file with that link, a course's file or folder, `lesson/NAME`, or `course`
    exercise: String,
    /// Lists of names and links, files of answers, folders of those files, or - for standard input
    #[arg(required = true, value_name = "LIST")]
    lists: Vec<PathBuf>,
    /// Write the table as CSV to this file too, or with - in its place
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// For each answer
    #[arg(long, value_name = "SECONDS", default_value_t = SECONDS_FOR_AN_ANSWER.into())]
    timeout: f64,
    #[command(flatten)]
    site: Site,
}

fn read(path: &Path) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&read_at_most(LARGEST_LIST_MB, path)?.1).0.into_owned())
}

fn tasks(named: &str) -> Result<Vec<Task>> {
    let path = Path::new(named);
    let tasks = match path.metadata() {
        Ok(_) if path.join("course.toml").exists() => Course::of_folder(path).map(|course| Task::all_of(&course)),
        Ok(found) if !found.is_dir() => Task::named_by(&read(path)?),
        _ if named == "course" || named.starts_with("lesson/") || named.contains('#') => Task::named_by(named),
        _ => bail!("there is no file {named}, and no folder of that name with a course.toml"),
    };
    tasks.map_err(|fault| anyhow!("cannot read the exercise. {fault}"))
}

fn submissions(path: &Path) -> Result<Vec<Submission>> {
    if path.is_dir() {
        let entries = std::fs::read_dir(path).with_context(|| format!("cannot read {}", path.display()))?;
        let mut paths: Vec<PathBuf> = entries.map(|entry| entry.map(|it| it.path())).collect::<Result<_, _>>()?;
        paths.retain(|it| it.is_dir() || it.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")));
        paths.sort();
        return Ok(paths.iter().map(|it| submissions(it)).collect::<Result<Vec<_>>>()?.concat());
    }
    Submission::all_in(&read(path)?, &path.display().to_string()).map_err(|fault| anyhow!(fault))
}

pub fn run(Arguments { exercise, lists, csv, timeout, site }: Arguments) -> Result<ExitCode> {
    ensure!(timeout > 0.0, "--timeout needs a number of seconds above 0");
    let tasks = tasks(&exercise)?;
    let is_input = |path: &PathBuf| {
        path.canonicalize().is_ok_and(|it| csv.as_ref().and_then(|it| it.canonicalize().ok()) == Some(it))
    };
    ensure!(!lists.iter().chain([&exercise.into()]).any(is_input), "--csv would write over a file that is being read");
    let submissions = lists.iter().map(|path| submissions(path)).collect::<Result<Vec<_>>>()?.concat();
    let rows = Vec::from_iter(submissions.iter().flat_map(|it| it.rows(&tasks)));
    ensure!(!rows.is_empty(), "there is nothing to mark");

    let key = |row: &Row| row.task.zip(row.answer.clone().ok());
    let judged =
        |(place, answer): (usize, Answer)| Ok((judge_apart(&tasks[place], &answer, timeout)?, (place, answer)));
    let judged: Vec<_> =
        HashSet::<_>::from_iter(rows.iter().filter_map(key)).into_par_iter().map(judged).collect::<Result<_>>()?;
    let judged = HashMap::<_, _>::from_iter(judged.into_iter().map(|(mark, key)| (Some(key), mark)));
    let marks = Vec::from_iter(rows.iter().map(|row| row.answer.as_ref().err().unwrap_or_else(|| &judged[&key(row)])));

    let table = || to_csv(&tasks, rows.iter().zip(marks.iter().copied()), site.page());
    match csv {
        Some(path) if path == Path::new("-") => output::print(&table())?,
        path => {
            print_table(&tasks, &rows, &marks, site.page())?;
            path.iter().try_for_each(|it| {
                std::fs::write(it, table()).with_context(|| format!("cannot write {}", it.display()))
            })?;
        }
    }
    if let Some(warning) = Submission::warning(&submissions) {
        anstream::eprint!("{}", output::render(Level::WARNING, &warning, &[], &[]));
    }
    Ok(ExitCode::SUCCESS)
}

/// On a terminal the link is behind a word, since it would fill the screen.
fn print_table(tasks: &[Task], rows: &[Row], marks: &[&Mark], page: &str) -> Result<()> {
    let plain = |text: &str| text.replace(|it: char| it.is_control(), " ");
    let mut table = tabwriter::TabWriter::new(Vec::new());
    for (row, Mark { outcome, reason }) in rows.iter().zip(marks) {
        let link = row.url(tasks, page).map_or(String::new(), |url| match std::io::stdout().is_terminal() {
            true => format!("\x1b]8;;{url}\x1b\\[open]\x1b]8;;\x1b\\"),
            false => url,
        });
        let title = if tasks.len() > 1 { format!("{}\t", plain(row.title(tasks))) } else { String::new() };
        writeln!(table, "{}\t{title}{outcome}\t{}", plain(&row.name), format!("{} {link}", plain(reason)).trim())?;
    }
    writeln!(table, "\n{}", Mark::totals(marks.iter().copied()))?;
    output::print(&String::from_utf8_lossy(&table.into_inner()?))
}

fn judge_apart(Task { file, exercise, .. }: &Task, answer: &Answer, seconds: f64) -> Result<Mark> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(JUDGE_ONE).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().context("cannot start a judge")?;
    child.stdin.take().expect("it is piped").write_all(&serde_json::to_vec(&(exercise, file, answer, seconds))?)?;
    let ended = child.wait_with_output()?;
    let stopped = || {
        let said = String::from_utf8_lossy(&ended.stderr);
        Mark::new(
            Outcome::Undecided,
            &format!("The judge stopped ({}). {}", ended.status, said.trim().lines().next().unwrap_or_default()),
        )
    };
    Ok(serde_json::from_slice(&ended.stdout).unwrap_or_else(|_| stopped()))
}

pub fn judge_one() -> Result<ExitCode> {
    let (exercise, file, answer, seconds): (Exercise, String, Answer, f64) =
        serde_json::from_reader(std::io::stdin().lock())?;
    let mark = match judge(&exercise, &file, &answer, Some(seconds))? {
        Ruling::Passed => Mark::of(None),
        Ruling::Failed(reason) => Mark::of(Some(reason)),
        Ruling::OutOfTime => Mark::too_slow(seconds),
    };
    output::print(&serde_json::to_string(&mark)?).map(|()| ExitCode::SUCCESS)
}
