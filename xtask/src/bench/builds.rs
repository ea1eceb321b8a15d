//! This build beside another, task by task, to see what a change has cost.

use super::measure::{Measurement, measure};
use super::{Task, release_build, tasks};
use anyhow::{Result, ensure};
use std::path::Path;
use xshell::{Shell, cmd};

const ROUNDS: usize = 5;
/// No further round begins after this long on one task.
const SECONDS_FOR_A_TASK: f64 = 15.0;

pub fn compare(sh: &Shell, other: &Path) -> Result<()> {
    let builds = [&*release_build(sh)?, other];
    // A build without the option takes it for granted.
    let flag = |build| {
        Ok(cmd!(sh, "{build} check --help").read()?.contains("--malloc-succeeds").then_some("--malloc-succeeds"))
    };
    let flags: Vec<Option<&str>> = builds.into_iter().map(flag).collect::<Result<_>>()?;
    println!("| Task | This build, CPU s | The other | Ratio |\n|---|--:|--:|--:|");
    let mut ratios = Vec::new();
    for Task { name, file, define, bound, .. } in tasks(sh)? {
        let (bound, mut runs) = (bound.to_string(), [Vec::<Measurement>::new(), Vec::new()]);
        // In turns, since the machine's speed drifts.
        while runs[0].len() < ROUNDS && runs.iter().flatten().map(|run| run.seconds).sum::<f64>() < SECONDS_FOR_A_TASK {
            for ((build, flag), runs) in builds.iter().zip(&flags).zip(&mut runs) {
                runs.push(measure(cmd!(sh, "{build} check {file} -D{define} --unwind {bound} {flag...}"))?);
            }
        }
        ensure!(runs[0][0].status == runs[1][0].status, "the builds disagree on {name}");
        let [ours, theirs] = runs.map(|runs| runs.iter().map(|run| run.seconds).fold(f64::INFINITY, f64::min));
        println!("| {name} | {ours:.3} | {theirs:.3} | {:.2} |", ours / theirs);
        ratios.push((ours / theirs, name));
    }
    let mean = super::geometric_mean(&ratios);
    if let Some((worst, name)) = ratios.iter().max_by(|a, b| a.0.total_cmp(&b.0)) {
        println!(
            "\nGeometric mean on {} tasks: {mean:.2} times the other's time. Worst: {worst:.2} on {name}.",
            ratios.len()
        );
    }
    Ok(())
}
