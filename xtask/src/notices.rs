//! The licence notices of everything that the site embeds.

use crate::tools::WASM_TARGET;
use anyhow::{Context, Result};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

struct Package {
    title: String,
    folder: PathBuf,
}

pub fn collect(sh: &Shell) -> Result<String> {
    // Many packages share a licence text word for word.
    let mut users_of: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for package in crates(sh)?.into_iter().chain(npm_packages(sh)?) {
        let mut texts = licence_texts(sh, &package.folder)?;
        if texts.is_empty() {
            texts.push("These packages name their licence but hold no copy of it.".into());
        }
        for text in texts {
            users_of.entry(text).or_default().insert(package.title.clone());
        }
    }
    let mut sections = vec![sh.read_file("xtask/embedded.txt")?, sh.read_file("LICENSE-MIT")?];
    sections.push(sh.read_file("LICENSE-APACHE")?);
    for (text, users) in users_of {
        sections.push(format!("{}\n\n{text}\n", Vec::from_iter(users).join("\n")));
    }
    Ok(sections.join(&format!("\n{}\n", "=".repeat(80))))
}

fn licence_texts(sh: &Shell, folder: &Path) -> Result<Vec<String>> {
    let is_licence = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
        path.is_file() && ["LICENSE", "LICENCE", "COPYING", "NOTICE"].iter().any(|start| name.starts_with(start))
    };
    sh.read_dir(folder)?.into_iter().filter(is_licence).map(|path| Ok(sh.read_file(path)?.trim().to_owned())).collect()
}

fn title(name: &str, package: &Value) -> String {
    let field = |key: &str| package[key].as_str().unwrap_or_default();
    format!("{name} {} ({})", field("version"), field("license"))
}

fn crates(sh: &Shell) -> Result<Vec<Package>> {
    let tree = cmd!(sh, "cargo tree --package unspool-web --target {WASM_TARGET} --edges normal,no-proc-macro")
        .args(["--prefix", "none"])
        .read()?;
    let linked: BTreeSet<Vec<&str>> = tree.lines().map(|line| line.split(' ').take(2).collect()).collect();
    let metadata = cmd!(sh, "cargo metadata --format-version 1 --filter-platform {WASM_TARGET}").read()?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let packages = metadata["packages"].as_array().context("cargo listed no packages")?;
    let embedded = packages.iter().filter(|package| !package["source"].is_null()).filter_map(|package| {
        let (name, version) = (package["name"].as_str()?, format!("v{}", package["version"].as_str()?));
        let folder = Path::new(package["manifest_path"].as_str()?).parent()?.to_owned();
        linked.contains(&vec![name, &version]).then(|| Package { title: title(name, package), folder })
    });
    Ok(embedded.collect())
}

fn npm_packages(sh: &Shell) -> Result<Vec<Package>> {
    let lock: Value = serde_json::from_str(&sh.read_file("package-lock.json")?)?;
    let packages = lock["packages"].as_object().context("package-lock.json lists no packages")?;
    let embedded = packages.iter().filter(|(_, package)| package["dev"].is_null()).filter_map(|(folder, package)| {
        Some(Package { title: title(folder.strip_prefix("node_modules/")?, package), folder: folder.into() })
    });
    Ok(embedded.collect())
}
