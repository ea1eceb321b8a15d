//! Measures the command line on the programs in bench/, beside CBMC if one is given.

mod arrays;
mod builds;
mod growth;
mod measure;
mod scaling;

pub use builds::compare;

use crate::tools;
use anyhow::{Context, Result, ensure};
use measure::{Measurement, measure};
use serde_json::json;
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

/// Below this, the time to start a process and read the headers is most of what is measured.
const HEAVY_SECONDS: f64 = 0.3;
const CBMC_ERROR: i32 = 6;

/// One `// run: N=8 bound=8 safe` line of a program.
struct Task {
    name: String,
    file: PathBuf,
    define: String,
    bound: u32,
    /// `all-fail` is `unsafe`, with every check decided.
    verdict: String,
    has_threads: bool,
}

fn tasks(sh: &Shell) -> Result<Vec<Task>> {
    let mut tasks = Vec::new();
    let generated = growth::write_all(sh, &tools::target_directory(sh).join("growth"))?;
    let ordinary = sh.read_dir("bench")?.into_iter().filter(|path| path.is_file());
    for file in ordinary.chain(generated).chain(sh.read_dir("bench/threads")?) {
        let has_threads = file.parent().is_some_and(|folder| folder.ends_with("threads"));
        let group = if has_threads { "threads/" } else { "" };
        for run in sh.read_file(&file)?.lines().filter_map(|line| line.strip_prefix("// run: ")) {
            let malformed = || format!("{}: `{run}` should read like `N=8 bound=8 safe`", file.display());
            let [define, bound, verdict] =
                run.split(' ').collect::<Vec<_>>().try_into().ok().with_context(malformed)?;
            tasks.push(Task {
                name: format!("{group}{} {define}", file.file_stem().unwrap_or_default().display()),
                file: file.clone(),
                define: define.into(),
                bound: bound.strip_prefix("bound=").and_then(|it| it.parse().ok()).with_context(malformed)?,
                verdict: verdict.into(),
                has_threads,
            });
        }
    }
    Ok(tasks)
}

fn run_cbmc(
    sh: &Shell,
    cbmc: &str,
    Task { file, define, bound, verdict, has_threads, .. }: &Task,
) -> Result<Measurement> {
    // CBMC counts one more, and is faster at finding a bug if it stops at the first.
    let (unwind, stop) = ((bound + 1).to_string(), (verdict == "unsafe").then_some("--stop-on-fail"));
    let flags = ["--unwinding-assertions", "--no-malloc-may-fail", "--no-pointer-primitive-check", "--verbosity", "4"];
    let run =
        |more: &[&str]| measure(cmd!(sh, "{cbmc} {file} -D{define} --unwind {unwind} {flags...} {stop...} {more...}"));
    // It refuses threads unless pointers go unchecked.
    let first = run(has_threads.then_some("--no-pointer-check").as_slice())?;
    // By default it has room for 256 objects.
    if first.status == Some(CBMC_ERROR) { run(&["--object-bits", "14"]) } else { Ok(first) }
}

fn release_build(sh: &Shell) -> Result<PathBuf> {
    cmd!(sh, "cargo build --release --package unspool").run()?;
    Ok(tools::target_directory(sh).join("release/unspool"))
}

fn geometric_mean(ratios: &[(f64, String)]) -> f64 {
    (ratios.iter().map(|(ratio, _)| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

/// Leaves the tasks and their times in target/bench.json, for the same measurement in the page.
pub fn native(sh: &Shell, cbmc: Option<&str>, only: &str) -> Result<()> {
    let unspool = release_build(sh)?;
    println!(
        "| Task | Compile | Parse | Encode and rewrite | Bit-blast | Solve (ms) | CPU s | MB | MB without clang | CBMC s | CBMC MB | Ratio |"
    );
    println!("|---|{}", "--:|".repeat(11));
    let ir = tools::target_directory(sh).join("bench.ll");
    let (mut ratios, mut among_threads, mut for_the_page) = (Vec::new(), Vec::new(), Vec::new());
    for task in tasks(sh)?.iter().filter(|task| task.name.starts_with(only)) {
        let Task { name, file, define, verdict, .. } = task;
        let bound = task.bound.to_string();
        let all = (verdict == growth::ALL_FAIL).then_some("--all");
        let ours =
            measure(cmd!(sh, "{unspool} check {file} -D{define} --unwind {bound} --malloc-succeeds --json {all...}"))?;
        sh.write_file(&ir, cmd!(sh, "{unspool} check {file} -D{define} --emit ir").quiet().read()?)?;
        let alone =
            measure(cmd!(sh, "{unspool} check {ir} --unwind {bound} --malloc-succeeds --json {all...}"))?.megabytes;
        let theirs = cbmc.map(|cbmc| run_cbmc(sh, cbmc, task)).transpose()?;
        for (tool, run) in [("Unspool", Some(&ours)), ("CBMC", theirs.as_ref())] {
            let status = run.and_then(|run| run.status);
            let expected = if verdict == "safe" { 0 } else { 10 };
            ensure!(
                status.is_none_or(|status| status == expected),
                "{name} is {verdict}, but {tool} exits with {status:?}"
            );
        }
        let stages = ["compile", "parse", "encode", "blast", "solve"].map(|stage| ours.stage_ms(stage));
        let ratio = theirs.as_ref().map(|theirs| theirs.seconds / ours.seconds);
        println!(
            "| {name} | {} | {ours} | {alone:.0} | {} | {} |",
            stages.map(|ms| ms.map_or(String::new(), |ms| format!("{ms:.0}"))).join(" | "),
            theirs.as_ref().map_or("|".into(), Measurement::to_string),
            ratio.map_or(String::new(), |ratio| format!("{ratio:.1}")),
        );
        let counts =
            |it: &Measurement| it.seconds.max(ours.seconds) >= HEAVY_SECONDS && it.status.or(ours.status).is_some();
        let ratio = ratio.map(|ratio| (ratio, name.clone()));
        match theirs {
            Some(theirs) if task.has_threads => among_threads.extend(ratio.filter(|_| theirs.status.is_some())),
            theirs => ratios.extend(ratio.filter(|_| theirs.as_ref().is_some_and(counts))),
        }
        if ours.status.is_some() && ours.seconds >= HEAVY_SECONDS && task.bound < growth::SIZES[0] {
            let [_, parse, encode, blast, solve] = stages;
            let native_ms = json!({ "parse": parse, "encode": encode, "blast": blast, "solve": solve });
            for_the_page.push(
                json!({ "name": name, "source": standalone(sh, file, define)?, "bound": bound, "nativeMs": native_ms }),
            );
        }
    }
    summarise("heavy tasks", &ratios);
    summarise("tasks with threads that CBMC answers", &among_threads);
    sh.write_file(tools::target_directory(sh).join("bench.json"), json!(for_the_page).to_string())?;
    if only.is_empty() || only == "arrays" {
        arrays::measure_all(sh, &unspool)?;
    }
    if only.is_empty() { scaling::measure_all(sh, &unspool) } else { Ok(()) }
}

fn summarise(tasks: &str, ratios: &[(f64, String)]) {
    let Some((worst, name)) = ratios.iter().min_by(|a, b| a.0.total_cmp(&b.0)) else { return };
    let (mean, mut sorted) = (geometric_mean(ratios), Vec::from_iter(ratios.iter().map(|it| it.0)));
    sorted.sort_by(f64::total_cmp);
    let median = sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2]);
    println!(
        "\nOn {} {tasks}, times as fast as CBMC: median {median:.1}, geometric mean {mean:.1}, worst {worst:.2} on {name}.",
        ratios.len()
    );
}

fn standalone(sh: &Shell, file: &Path, define: &str) -> Result<String> {
    let program = sh.read_file(file)?.replace("../harness.h", "harness.h");
    let program = program.replace("#include \"harness.h\"", &sh.read_file("bench/harness.h")?);
    Ok(format!("#define {}\n{program}", define.replace('=', " ")))
}
