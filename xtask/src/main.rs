//! The project's tasks. Each fetches what it needs; only rustup and Node must be installed.

mod bench;
mod fuzz;
mod manual;
mod notices;
mod packing;
mod release;
mod serve;
mod site;
mod soak;
mod tools;

use anyhow::{Context, Result, bail};
use site::Profile;
use std::path::Path;
use xshell::{Shell, cmd};

const USAGE: &str = "\
usage: cargo xtask TASK [--debug]

  serve [PORT]       build the site and serve it, on port 8080 by default
  dist               write the site to dist/
  test               run the Rust tests, then the browser tests
  browser [ARG...]   run only the browser tests; arguments go to Playwright
  soak [PART [A..B]] compare verdicts with native runs and other solvers; see docs/trust.md
  soak course        try mutants of the solutions, and go through every lesson and answer in Chromium
  soak firefox [ARG...]
                     run the browser tests in Firefox, as `soak` alone does last
  fuzz [SECONDS]     fuzz each of our parsers, for a minute by default
  bench [CBMC]       measure the command line, beside the CBMC at this path, and then the page in Chromium
  bench-only NAME [CBMC]
                     measure the command line on the programs whose names start so, or on `arrays`
  bench-beside BUILD measure the command line beside another build of it

--debug builds the site without optimisation: quick to build, large and slow to run.";

fn main() -> Result<()> {
    let sh = Shell::new()?;
    sh.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("xtask lies inside the workspace")?);

    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (debug, arguments): (Vec<&str>, Vec<&str>) =
        arguments.iter().map(String::as_str).partition(|&argument| argument == "--debug");
    let profile = if debug.is_empty() { Profile::Site } else { Profile::Debug };

    match arguments[..] {
        ["serve"] => build_and_serve(&sh, profile, 8080),
        ["serve", port] => build_and_serve(&sh, profile, port.parse().context("the port must be a number")?),
        ["dist"] => site::build(&sh, profile),
        ["test"] => {
            rust_tests(&sh, profile)?;
            sh.set_var(tools::TESTS_ARE_BUILT, "1");
            playwright(&sh, profile, &["--project=tests"])
        }
        ["browser", ref rest @ ..] => playwright(&sh, profile, &[&["--project=tests"], rest].concat()),
        ["soak"] => {
            let native = soak::run(&sh, None, None);
            native.and(playwright(&sh, profile, &["--project=course"])).and(in_firefox(&sh, profile, &[]))
        }
        ["soak", soak::COURSE] => {
            soak::run(&sh, Some(soak::COURSE), None).and(playwright(&sh, profile, &["--project=course"]))
        }
        ["soak", soak::FIREFOX, ref rest @ ..] => in_firefox(&sh, profile, rest),
        ["soak", part, ref seeds @ ..] if seeds.len() <= 1 => soak::run(&sh, Some(part), seeds.first().copied()),
        ["fuzz"] => fuzz::run(&sh, 60),
        ["fuzz", seconds] => fuzz::run(&sh, seconds.parse().context("the time must be a number of seconds")?),
        ["bench", ref cbmc @ ..] => {
            bench::native(&sh, cbmc.first().copied(), "")?;
            sh.set_var("BENCH_TASKS", tools::target_directory(&sh).join("bench.json"));
            playwright(&sh, profile, &["--project=bench", "--workers=1"])
        }
        ["bench-only", name, ref cbmc @ ..] => bench::native(&sh, cbmc.first().copied(), name),
        ["bench-beside", other] => bench::compare(&sh, Path::new(other)),
        _ => bail!(USAGE),
    }
}

/// Meanwhile gets ready for the browser tests, since each build leaves a core idle for much of its time.
fn rust_tests(sh: &Shell, profile: Profile) -> Result<()> {
    let (clang, beside) = (tools::clang(sh)?, sh.clone());
    let preparing = std::thread::spawn(move || tools::chromium(&beside).and_then(|_| site::wasm(&beside, profile)));
    let tested = cmd!(sh, "cargo test --workspace --no-fail-fast").envs(clang.variables.clone()).run();
    preparing.join().expect("it reports its errors")?;
    Ok(tested?)
}

fn build_and_serve(sh: &Shell, profile: Profile, port: u16) -> Result<()> {
    site::build(sh, profile)?;
    let server = serve::Server::bind(sh.current_dir().join("dist"), port, "/")?;
    println!("Unspool is at {}", server.url());
    server.run();
    Ok(())
}

fn in_firefox(sh: &Shell, profile: Profile, arguments: &[&str]) -> Result<()> {
    sh.set_var("FIREFOX", tools::firefox()?);
    playwright(sh, profile, &[&["--project=firefox"], arguments].concat())
}

/// The site is served under a sub-path, as it is on a course's web space.
fn playwright(sh: &Shell, profile: Profile, arguments: &[&str]) -> Result<()> {
    site::build(sh, profile)?;
    let chromium = if arguments.contains(&"--project=firefox") { None } else { tools::chromium(sh)? };
    let clang = tools::clang(sh)?;
    let server = serve::Server::bind(sh.current_dir().join("dist"), 0, "/course/unspool/")?;
    let url = server.url();
    std::thread::spawn(move || server.run());
    cmd!(sh, "npx playwright test --config tests/browser {arguments...}")
        .env("UNSPOOL_URL", url)
        .env("UNSPOOL", tools::command_line(sh)?)
        .envs(clang.variables.clone())
        .envs(chromium.map(|path| ("CHROMIUM", path)))
        .run()?;
    Ok(())
}
