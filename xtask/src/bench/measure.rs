//! The CPU time and peak memory of a command and its children.

use anyhow::Result;
use std::process::{Command, Stdio};
use wait4::Wait4;

/// In CPU seconds.
const TIME_LIMIT: u32 = 60;
/// Of address space. Without it CBMC takes over 20 GB on one task.
const KILOBYTES_LIMIT: u32 = 8_000_000;

pub struct Measurement {
    /// `None` past the limit on time or memory.
    pub status: Option<i32>,
    pub seconds: f64,
    pub megabytes: f64,
    output: Vec<u8>,
}

/// The rest is skipped: a child's peak memory counts from that of this process.
#[derive(serde::Deserialize)]
struct Report {
    stats: serde_json::Value,
}

pub fn measure(command: xshell::Cmd) -> Result<Measurement> {
    let command = Command::from(command);
    let mut limited = Command::new("sh");
    limited.args(["-c", &format!("ulimit -t {TIME_LIMIT}; ulimit -v {KILOBYTES_LIMIT}; exec \"$@\""), "sh"]);
    limited.arg(command.get_program()).args(command.get_args()).stdout(Stdio::piped()).stderr(Stdio::null());
    let (mut child, mut output) = (limited.spawn()?, Vec::new());
    std::io::copy(child.stdout.as_mut().expect("it is piped"), &mut output)?;
    let used = child.wait4()?;
    let (seconds, megabytes) = ((used.rusage.utime + used.rusage.stime).as_secs_f64(), used.rusage.maxrss as f64 / 1e6);
    // A vector that cannot double may have filled only half of the limit.
    let out_of_memory = |&status: &i32| !matches!(status, 0 | 10) && megabytes * 2e3 > f64::from(KILOBYTES_LIMIT);
    Ok(Measurement { status: used.status.code().filter(|it| !out_of_memory(it)), seconds, megabytes, output })
}

/// Of five runs, or as many as begin within 15 seconds, since a busy machine shows in short ones.
pub fn fastest(run: impl Fn() -> Result<Measurement>) -> Result<Measurement> {
    let mut runs = vec![run()?];
    while runs.len() < 5 && runs.iter().map(|run| run.seconds).sum::<f64>() < 15.0 {
        runs.push(run()?);
    }
    Ok(runs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).expect("there is one"))
}

impl Measurement {
    /// From Unspool's report.
    pub fn stage_ms(&self, stage: &str) -> Option<f64> {
        serde_json::from_slice::<Report>(&self.output).ok()?.stats["ms"][stage].as_f64()
    }
}

/// Two cells of a table.
impl std::fmt::Display for Measurement {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.status {
            Some(_) => write!(f, "{:.2} | {:.0}", self.seconds, self.megabytes),
            None => write!(f, "stopped at {:.0} | {:.0}", self.seconds, self.megabytes),
        }
    }
}
