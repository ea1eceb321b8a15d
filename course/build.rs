//! Gathers the lessons that are built in.

#[path = "src/folder.rs"]
mod folder;

use std::error::Error;
use std::path::Path;

const LESSONS: &str = "../static/lessons";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={LESSONS}");
    let output = Path::new(&std::env::var("OUT_DIR")?).join("lessons.json");
    Ok(std::fs::write(output, folder::gather(Path::new(LESSONS))?.to_string())?)
}
