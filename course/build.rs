//! Parts each lesson into its front matter, as JSON, and its text, so that the page needs no TOML parser.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

const LESSONS: &str = "../static/lessons";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={LESSONS}");
    for entry in fs::read_dir(LESSONS)? {
        let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
        if path.extension().is_some_and(|extension| extension == "md") {
            let (lesson, file) = (fs::read_to_string(&path)?, path.display());
            let parts = lesson.trim_start_matches("+++").split_once("+++\n");
            let (head, text) = parts.ok_or(format!("{file} has no front matter"))?;
            let head: toml::Table = toml::from_str(head).map_err(|error| format!("in {file}: {error}"))?;
            let output = Path::new(&env::var("OUT_DIR")?).join(name);
            fs::write(output.with_extension("json"), serde_json::to_string(&head)?)?;
            fs::write(output, text)?;
        }
    }
    Ok(())
}
