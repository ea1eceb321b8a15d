//! Builds the static site into `dist/`.

use crate::tools::{self, WASM_TARGET, files_under, is_stale};
use crate::{manual, notices, release};
use anyhow::Result;
use lzma_rust2::{CheckType, LzmaOptions, XzOptions, XzWriter};
use std::io::Write;
use std::path::{Path, PathBuf};
use wasm_bindgen_cli_support::Bindgen;
use xshell::{Shell, cmd};

const PACKED_MODULE: &str = "module.bin";

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Site,
    Debug,
}

/// Slow steps leave their results in `target/web`; `dist/` is put together from there anew.
pub fn build(sh: &Shell, profile: Profile) -> Result<()> {
    tools::npm_packages(sh)?;
    let (staging, bindings) = (staging(sh), wasm(sh, profile)?);
    compile_examples(sh, &staging.join("examples"))?;
    pack_clang(sh, &staging.join("clang"))?;

    let dist = sh.current_dir().join("dist");
    sh.remove_path(&dist)?;
    copy_folder(sh, &sh.current_dir().join("static"), &dist)?;
    copy_folder(sh, &staging.join("examples"), &dist.join("assets/examples"))?;
    copy_folder(sh, &staging.join("clang"), &dist.join("clang"))?;
    sh.copy_file("index.html", &dist)?;
    bundle(sh, &bindings, &staging.join("clang/manifest.json"))?;
    // The styles are served as one bundle.
    sh.remove_path(dist.join("styles"))?;
    // The examples and lessons are part of the page.
    sh.remove_path(dist.join("examples"))?;
    sh.remove_path(dist.join("lessons"))?;
    sh.copy_file(bindings.join(PACKED_MODULE), dist.join("assets"))?;
    std::fs::create_dir(dist.join("docs"))?;
    std::fs::rename(dist.join("assets/manual.css"), dist.join("docs/manual.css"))?;
    sh.write_file(dist.join("notices.txt"), notices::collect(sh)?)?;
    manual::write(sh, &dist.join("docs"))?;
    release::seal(sh, &dist, &staging)
}

fn staging(sh: &Shell) -> PathBuf {
    tools::target_directory(sh).join("web")
}

/// Returns the folder with the packed module and its JavaScript bindings.
pub fn wasm(sh: &Shell, profile: Profile) -> Result<PathBuf> {
    tools::wasm_target(sh)?;
    let (name, folder) = if profile == Profile::Site { ("site", "site") } else { ("dev", "debug") };
    cmd!(sh, "cargo build --package unspool-web --target {WASM_TARGET} --profile {name}").run()?;
    let bindings = staging(sh).join(folder);
    let module = tools::target_directory(sh).join(WASM_TARGET).join(folder).join("unspool-web.wasm");
    if is_stale(&bindings.join(PACKED_MODULE), std::slice::from_ref(&module)) {
        Bindgen::new()
            .input_path(module)
            .out_name("bindings")
            .web(true)?
            .omit_default_module_path(true)
            .remove_name_section(profile == Profile::Site)
            .remove_producers_section(true)
            .generate(&bindings)?;
        let module = sh.read_binary_file(bindings.join("bindings_bg.wasm"))?;
        sh.write_file(bindings.join(PACKED_MODULE), xz(&module, profile)?)?;
    }
    Ok(bindings)
}

/// A quarter smaller than gzip, and it asks nothing of the server.
fn xz(bytes: &[u8], profile: Profile) -> Result<Vec<u8>> {
    let mut options = XzOptions::with_preset(if profile == Profile::Site { 6 } else { 0 });
    options.set_check_sum_type(CheckType::Crc32);
    // Wasm has no alignment, so a byte's position says nothing about it.
    options.lzma_options.pb = 0;
    options.lzma_options.lc = 4;
    options.lzma_options.nice_len = LzmaOptions::NICE_LEN_MAX;
    let mut writer = XzWriter::new(Vec::new(), options)?;
    writer.write_all(bytes)?;
    Ok(writer.finish()?)
}

/// Every example in C ships with its IR, so that it opens without the compiler.
fn compile_examples(sh: &Shell, output: &Path) -> Result<()> {
    let root = sh.current_dir();
    let mut programs = None;
    for source in files_under(&root.join("static/examples")) {
        let (Some(folder), Some(name)) = (source.parent(), source.file_name()) else { continue };
        let ir = output.join(name).with_extension("ll");
        let inputs = [source.clone(), root.join("core/src/c"), root.join("package-lock.json")];
        if source.extension().is_some_and(|extension| extension == "c") && is_stale(&ir, &inputs) {
            let (unspool, clang) = match &programs {
                Some(programs) => programs,
                None => programs.insert((tools::command_line(sh)?, tools::clang(sh)?)),
            };
            let _inside = sh.push_dir(folder);
            sh.write_file(
                ir,
                cmd!(sh, "{unspool} check {name} --emit ir").envs(clang.variables.clone()).read()? + "\n",
            )?;
        }
    }
    Ok(())
}

fn pack_clang(sh: &Shell, output: &Path) -> Result<()> {
    let inputs = ["package-lock.json", "xtask/scripts/pack-clang.ts"].map(|name| sh.current_dir().join(name));
    if is_stale(&output.join("manifest.json"), &inputs) {
        let script = tools::script(sh, "pack-clang")?;
        sh.remove_path(output)?;
        cmd!(sh, "node {script} {output}").run()?;
    }
    Ok(())
}

fn bundle(sh: &Shell, bindings: &Path, clang_manifest: &Path) -> Result<()> {
    let entries = ["page", "checker-worker", "clang-worker", "layout-worker"].map(|name| format!("web/glue/{name}.ts"));
    let aliases = [
        format!("--alias:bindings={}", bindings.join("bindings.js").display()),
        format!("--alias:clang-manifest={}", clang_manifest.display()),
    ];
    let flags = ["--bundle", "--minify", "--format=esm", "--external:node:*", "--log-level=warning"];
    cmd!(
        sh,
        "node_modules/.bin/esbuild {entries...} static/styles/page.css static/styles/manual.css {aliases...} {flags...}"
    )
    .args(["--entry-names=[name]", "--outdir=dist/assets"])
    .quiet()
    .run()?;
    Ok(())
}

fn copy_folder(sh: &Shell, from: &Path, to: &Path) -> Result<()> {
    for file in files_under(from) {
        let copy = to.join(file.strip_prefix(from)?);
        sh.create_dir(copy.parent().unwrap_or(to))?;
        sh.copy_file(file, copy)?;
    }
    Ok(())
}
