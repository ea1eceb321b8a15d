//! Gets the tools that the tasks run.

use anyhow::{Context, Result};
use std::env;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use xshell::{Shell, TempDir, cmd};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

pub fn target_directory(sh: &Shell) -> PathBuf {
    sh.current_dir().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// Whether `output` is missing or older than one of `inputs`, which may be folders.
pub fn is_stale(output: &Path, inputs: &[PathBuf]) -> bool {
    let modified = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
    let Some(built) = modified(output) else { return true };
    inputs.iter().flat_map(|input| files_under(input)).any(|input| modified(&input) > Some(built))
}

pub fn files_under(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flatten().flat_map(|entry| files_under(&entry.path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

pub fn wasm_target(sh: &Shell) -> Result<()> {
    let libraries = cmd!(sh, "rustc --print target-libdir --target {WASM_TARGET}").read()?;
    if !sh.path_exists(libraries) {
        cmd!(sh, "rustup target add {WASM_TARGET}").run()?;
    }
    Ok(())
}

pub fn npm_packages(sh: &Shell) -> Result<()> {
    let root = sh.current_dir();
    if is_stale(&root.join("node_modules/.package-lock.json"), &[root.join("package-lock.json")]) {
        cmd!(sh, "npm ci --ignore-scripts").run().context("building the page needs Node 20 or later")?;
    }
    Ok(())
}

/// Turns `xtask/scripts/NAME.ts` into something that Node 20 runs, where it finds the npm packages.
pub fn script(sh: &Shell, name: &str) -> Result<PathBuf> {
    npm_packages(sh)?;
    let output = sh.current_dir().join(format!("node_modules/.cache/unspool/{name}.mjs"));
    let flags = ["--bundle", "--platform=node", "--format=esm", "--packages=external", "--log-level=warning"];
    cmd!(sh, "node_modules/.bin/esbuild xtask/scripts/{name}.ts {flags...} --outfile={output}").quiet().run()?;
    Ok(output)
}

/// The page's clang as a command, for as long as this is kept.
pub struct Clang {
    pub variables: [(&'static str, PathBuf); 2],
    /// It ends when its standard input is dropped.
    _server: Child,
    _folder: TempDir,
}

pub fn clang(sh: &Shell) -> Result<Clang> {
    let (client, server, folder) = (script(sh, "clang")?, script(sh, "clang-server")?, sh.create_temp_dir()?);
    cmd!(sh, "chmod +x {client}").quiet().run()?;
    let socket = folder.path().join("clang");
    // A few hundred small compiles never repay optimising the compiler's own code.
    let mut command = Command::from(cmd!(sh, "node --liftoff-only {server} {socket}"));
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    server.stdout.as_mut().expect("it is piped").read_exact(&mut [0]).context("the tests' clang did not start")?;
    Ok(Clang { variables: [("CLANG", client), ("CLANG_SOCKET", socket)], _server: server, _folder: folder })
}

/// Set once `cargo test` has built the command line. Any other cargo command would build it again, with other flags.
pub const TESTS_ARE_BUILT: &str = "UNSPOOL_TESTS_ARE_BUILT";

pub fn command_line(sh: &Shell) -> Result<PathBuf> {
    if sh.var_os(TESTS_ARE_BUILT).is_none() {
        cmd!(sh, "cargo build --quiet --package unspool").quiet().run()?;
    }
    Ok(target_directory(sh).join("debug/unspool"))
}

/// The Chromium on `PATH`; else Debian's, if we may install it; else Playwright's own, which needs no path.
/// The headless shell comes first, since it opens a page with far less work.
pub fn chromium(sh: &Shell) -> Result<Option<PathBuf>> {
    let find =
        || ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"].into_iter().find_map(on_path);
    if find().is_none() {
        if on_path("apt-get").is_some() && cmd!(sh, "id -u").read()? == "0" {
            cmd!(sh, "apt-get update").run()?;
            cmd!(sh, "apt-get install --yes --no-install-recommends chromium-headless-shell fonts-dejavu-core")
                .env("DEBIAN_FRONTEND", "noninteractive")
                .run()?;
        } else {
            cmd!(sh, "npx playwright install chromium").run()?;
        }
    }
    Ok(find())
}

pub fn firefox() -> Result<PathBuf> {
    let found = ["firefox-esr", "firefox"].into_iter().find_map(on_path);
    found.context("Firefox is missing; on Debian: apt-get install firefox-esr")
}

pub fn on_path(program: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(program)).find(|path| path.is_file())
}
