//! Builds the static site into `dist/`.

use crate::tools::{self, WASM_TARGET, files_under, is_stale};
use crate::{notices, release};
use anyhow::Result;
use lzma_rust2::{CheckType, LzmaOptions, XzOptions, XzWriter};
use std::io::Write;
use std::path::{Path, PathBuf};
use wasm_bindgen_cli_support::Bindgen;
use xshell::{Shell, cmd};

const PACKED_MODULES: &str = "modules.bin";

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
    sh.copy_file(bindings.join(PACKED_MODULES), dist.join("assets"))?;
    sh.write_file(dist.join("notices.txt"), notices::collect(sh)?)?;
    release::seal(sh, &dist, &staging)
}

fn staging(sh: &Shell) -> PathBuf {
    tools::target_directory(sh).join("web")
}

/// Returns the folder with the packed modules and their JavaScript bindings.
pub fn wasm(sh: &Shell, profile: Profile) -> Result<PathBuf> {
    tools::wasm_target(sh)?;
    let (name, folder) = if profile == Profile::Site { ("site", "site") } else { ("dev", "debug") };
    cmd!(sh, "cargo build --package unspool-web --target {WASM_TARGET} --profile {name}").run()?;
    let bindings = staging(sh).join(folder);
    let built = tools::target_directory(sh).join(WASM_TARGET).join(folder);
    let modules = ["page.wasm", "checker.wasm"].map(|name| built.join(name));
    if is_stale(&bindings.join(PACKED_MODULES), &modules) {
        for module in modules {
            Bindgen::new()
                .input_path(module)
                .web(true)?
                .omit_default_module_path(true)
                .remove_name_section(profile == Profile::Site)
                .remove_producers_section(true)
                .generate(&bindings)?;
        }
        let read = |name| sh.read_binary_file(bindings.join(name));
        let (page, checker) = (read("page_bg.wasm")?, read("checker_bg.wasm")?);
        // They share much code, so together they pack smaller. `web/glue/wasm.ts` parts them.
        let joined = [u32::try_from(page.len())?.to_le_bytes().to_vec(), page, checker].concat();
        sh.write_file(bindings.join(PACKED_MODULES), xz(&joined, profile)?)?;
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
        format!("--alias:page-bindings={}", bindings.join("page.js").display()),
        format!("--alias:checker-bindings={}", bindings.join("checker.js").display()),
        format!("--alias:clang-manifest={}", clang_manifest.display()),
        "--alias:glue=./web/glue/index.ts".into(),
    ];
    let flags = ["--bundle", "--minify", "--format=esm", "--external:node:*", "--log-level=warning"];
    // wasm-bindgen lists a module once for each kind of thing imported from it.
    let repeats = "--log-override:duplicate-object-key=silent";
    cmd!(sh, "node_modules/.bin/esbuild {entries...} static/styles/page.css {aliases...} {flags...} {repeats}")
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
