//! Builds the static site into `dist/`.

use crate::tools::{self, WASM_TARGET, files_under, is_stale};
use crate::{manual, notices, packing, release};
use anyhow::Result;
use std::fs;
use std::path::{Path, PathBuf};
use wasm_bindgen_cli_support::Bindgen;
use xshell::{Shell, cmd};

const MODULES: [&str; 2] = ["page", "workshop"];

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
    for name in MODULES {
        sh.copy_file(bindings.join(format!("{name}.bin")), dist.join("assets"))?;
    }
    fs::create_dir(dist.join("docs"))?;
    fs::rename(dist.join("assets/manual.css"), dist.join("docs/manual.css"))?;
    sh.write_file(dist.join("notices.txt"), notices::collect(sh)?)?;
    manual::write(sh, &dist.join("docs"))?;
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
    std::thread::scope(|scope| {
        let binding = MODULES.map(|name| scope.spawn(|| bind(name, &built, &bindings, profile)));
        binding.into_iter().try_for_each(|thread| thread.join().expect("it reports its errors"))
    })?;
    Ok(bindings)
}

fn bind(name: &str, built: &Path, output: &Path, profile: Profile) -> Result<()> {
    let (module, packed) = (built.join(format!("unspool-{name}.wasm")), output.join(format!("{name}.bin")));
    if is_stale(&packed, std::slice::from_ref(&module)) {
        Bindgen::new()
            .input_path(module)
            .out_name(name)
            .web(true)?
            .omit_default_module_path(true)
            .remove_name_section(profile == Profile::Site)
            .remove_producers_section(true)
            .generate(output)?;
        let module = fs::read(output.join(format!("{name}_bg.wasm")))?;
        fs::write(packed, packing::pack(&module, if profile == Profile::Site { 6 } else { 0 })?)?;
    }
    Ok(())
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
    let entries = ["page", "checker-worker", "workshop-worker", "clang-worker", "layout-worker"]
        .map(|name| format!("web/glue/{name}.ts"));
    let aliases = MODULES.map(|name| format!("--alias:{name}-bindings={}.js", bindings.join(name).display()));
    let aliases = aliases.into_iter().chain([format!("--alias:clang-manifest={}", clang_manifest.display())]);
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
