//! A list of names and links, as spreadsheets save it or people paste it.

use super::{Submission, fragment_of};
use unspool_core::link::Link;

const DELIMITERS: [u8; 3] = [b'\t', b';', b','];

fn is_link(word: &str) -> bool {
    let is_versioned =
        |it: &str| it.strip_prefix('v').and_then(|it| it.split_once('/')).is_some_and(|it| it.0.parse::<u32>().is_ok());
    word.contains("://") || is_versioned(fragment_of(word))
}

pub(super) fn link_in(address: &str) -> Result<Link, String> {
    match fragment_of(address.trim_matches(['<', '>'])) {
        draft if draft.starts_with("draft/") => {
            Err("This is the address of a draft, which only the student's browser has. Ask for the link from Share."
                .into())
        }
        lesson if lesson.starts_with("lesson/") => Err("This is the address of a lesson, and holds no answer.".into()),
        fragment => Link::unpack(fragment).map_err(|error| error.to_string()),
    }
}

/// Each with its line. The delimiter is the one that leaves the most links in cells of their own.
fn records(text: &str) -> Vec<(u64, Vec<String>)> {
    let split = |delimiter: u8| {
        let mut reader = csv::ReaderBuilder::new();
        let reader = reader.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
        let record = |it: csv::StringRecord| {
            (it.position().map_or(0, csv::Position::line), Vec::from_iter(it.iter().map(|cell| cell.trim().to_owned())))
        };
        Vec::from_iter(
            reader.into_records().flatten().map(record).filter(|it| it.1.iter().any(|cell| !cell.is_empty())),
        )
    };
    let is_alone = |cell: &&String| is_link(cell) && !cell.bytes().any(|it| DELIMITERS.contains(&it));
    let links = |records: &Vec<(u64, Vec<String>)>| records.iter().flat_map(|it| &it.1).filter(is_alone).count();
    DELIMITERS.map(split).into_iter().max_by_key(links).unwrap_or_default()
}

fn says(cell: &str, words: &[&str]) -> bool {
    cell.to_lowercase().split(|it: char| !it.is_alphabetic()).any(|word| words.iter().any(|it| word.ends_with(it)))
}

/// Takes off the heading, if there is one before the first link, and any title above it. Gives the columns of the name.
fn take_heading(records: &mut Vec<(u64, Vec<String>)>) -> Vec<usize> {
    let has_link = |cells: &[String]| cells.iter().flat_map(|cell| cell.split_whitespace()).any(is_link);
    let is_heading = |cells: &[String]| cells.iter().any(|cell| says(cell, &["name", "link", "url"]));
    let above = records.iter().take_while(|it| !has_link(&it.1)).count();
    let Some(place) = records[..above].iter().rposition(|it| is_heading(&it.1)) else { return Vec::new() };
    let heading = records.drain(..=place).next_back().map(|it| it.1).unwrap_or_default();
    let columns = |word| Vec::from_iter((0..heading.len()).filter(|&column| says(&heading[column], &[word])));
    ["name", "student"].map(columns).into_iter().find(|it| !it.is_empty()).unwrap_or_default()
}

pub(super) fn read(text: &str, source: &str) -> Vec<Submission> {
    let mut records = records(text);
    let named = take_heading(&mut records);
    let submission = |(line, cells): (u64, Vec<String>)| {
        let links = cells.iter().flat_map(|cell| cell.split_whitespace()).filter(|word| is_link(word));
        let mut links = Vec::from_iter(links.map(link_in));
        links.extend(links.is_empty().then(|| Err(format!("Line {line} of {source} has no link."))));
        let names = cells.iter().enumerate().filter(|(column, _)| named.is_empty() || named.contains(column));
        let words = Vec::from_iter(names.flat_map(|it| it.1.split_whitespace()).filter(|word| !is_link(word)));
        let name = if words.is_empty() { format!("Line {line} of {source}") } else { words.join(" ") };
        Submission { name, links, is_whole: false }
    };
    records.into_iter().map(submission).collect()
}
