//! The examples, lessons and exercises do what they say.

mod exercises;
mod fixes;
mod lessons;

use std::collections::HashMap;
use std::process::Command;
use std::sync::{LazyLock, Mutex};
use std::time::Instant;
use unspool_core::link::{File, Link};
use unspool_core::{CompileOptions, Host, Options, Report};

struct Clock(Instant);

impl Host for Clock {
    fn now_ms(&self) -> f64 {
        self.0.elapsed().as_secs_f64() * 1000.0
    }
}

fn ir_of(
    file: &str,
    source: &str,
    others: &[File],
    compile: &CompileOptions,
    options: &Options,
) -> Result<String, String> {
    static COMPILED: LazyLock<Mutex<HashMap<String, String>>> = LazyLock::new(Mutex::default);
    if !file.ends_with(".c") {
        return Ok(source.into());
    }
    let key = format!("{:?} {source} {others:?}", compile.arguments(options, file, ""));
    if let Some(ir) = COMPILED.lock().unwrap().get(&key) {
        return Ok(ir.clone());
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(file), source).unwrap();
    others.iter().for_each(|it| std::fs::write(folder.path().join(&it.name), &it.source).unwrap());
    let output = Command::new(env!("CARGO_BIN_EXE_unspool"))
        .current_dir(&folder)
        .args(["check", file, "--emit=ir", &format!("--checks={}", options.checks)])
        .args(others.iter().map(|it| &it.name))
        .args([format!("-O{}", compile.optimise), format!("--instrument={}", compile.is_instrumented())])
        .output()
        .unwrap();
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    let ir = String::from_utf8(output.stdout).unwrap();
    COMPILED.lock().unwrap().insert(key, ir.clone());
    Ok(ir)
}

fn check(link: &Link, host: &dyn Host) -> Report {
    let ((compile, unknown), (mut options, more_unknown)) = (link.compile.read(), link.options.read::<Options>());
    assert_eq!([unknown, more_unknown].concat(), [""; 0]);
    options.timeout.get_or_insert(300.0);
    let ir = ir_of(&link.file, &link.source, &link.files, &compile, &options).unwrap();
    unspool_core::check(&ir, &options, host).unwrap_or_else(|error| panic!("{}: {error}", link.file))
}
