//! Gathers a folder of lessons into one JSON value. The build runs this too, so that the page needs no TOML parser.

use serde_json::{Value, json};
use std::collections::HashSet;
use std::path::Path;

const EXTENSIONS: [&str; 4] = ["c", "ll", "cpp", "smt2"];

/// With the line ends of the editor, and no byte-order mark.
fn read(folder: &Path, name: &str) -> Result<String, String> {
    let path = folder.join(name);
    let text = std::fs::read_to_string(&path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}

fn table(text: &str, file: &str) -> Result<Value, String> {
    Ok(json!(toml::from_str::<toml::Table>(text).map_err(|error| format!("in {file}: {error}"))?))
}

fn file(folder: &Path, path: &str) -> Result<Value, String> {
    Ok(json!({ "name": path.rsplit('/').next(), "source": read(folder, path)? }))
}

/// `STEM.c` or its like, and then the files that the table lists, which it loses.
fn project(folder: &Path, stem: &str, table: &mut Value) -> Result<Vec<Value>, String> {
    let first = EXTENSIONS.map(|it| format!("{stem}.{it}")).into_iter().find(|it| folder.join(it).exists());
    let first = first.ok_or_else(|| format!("{} has no {stem}.c or {stem}.ll", folder.display()))?;
    let listed = table.as_object_mut().and_then(|table| table.remove("files")).unwrap_or(json!([]));
    let others: Vec<String> =
        serde_json::from_value(listed).map_err(|error| format!("in the `files` of {stem}: {error}"))?;
    let files: Vec<Value> = [first].iter().chain(&others).map(|path| file(folder, path)).collect::<Result<_, _>>()?;
    let mut names = HashSet::new();
    match files.iter().filter_map(|file| file["name"].as_str()).find(|&name| !names.insert(name)) {
        Some(name) => Err(format!("two files of {stem} are named {name}, and students get them without their folders")),
        None => Ok(files),
    }
}

fn lesson(folder: &Path, name: &str) -> Result<Value, String> {
    let page = format!("{name}.md");
    let whole = read(folder, &page)?;
    let parts = whole.strip_prefix("+++\n").and_then(|rest| rest.split_once("\n+++\n"));
    let (head, text) = parts.ok_or_else(|| format!("{page} must begin with its settings, between two lines `+++`"))?;
    let mut head = table(head, &page)?;
    let program = project(folder, name, &mut head)?;
    let starter = head.get_mut("exercise").map(|it| project(folder, &format!("{name}.exercise"), it)).transpose()?;
    Ok(json!({ "name": name, "head": head, "text": text, "program": program, "starter": starter }))
}

pub fn gather(folder: &Path) -> Result<Value, String> {
    let mut course = table(&read(folder, "course.toml")?, "course.toml")?;
    let weeks = course.get_mut("weeks").and_then(Value::as_array_mut).ok_or("course.toml has no [[weeks]]")?;
    for entry in weeks.iter_mut().filter_map(|week| week.get_mut("lessons")?.as_array_mut()).flatten() {
        *entry = lesson(folder, entry.as_str().ok_or("in course.toml, `lessons` is a list of names")?)?;
    }
    Ok(course)
}
