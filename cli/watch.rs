//! Runs work on a thread of its own, shows its progress on a terminal, and holds it to the time limit.

use anyhow::{Result, ensure};
use std::io::{IsTerminal, stderr};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{panic, thread};
use unspool_core::{Host, Progress, Stage};

const TICK: Duration = Duration::from_millis(100);
/// How long work may take to notice that time is up, before it is left behind.
const GRACE: Duration = Duration::from_millis(400);
/// Work that ends sooner shows no progress.
const QUIET: Duration = Duration::from_millis(500);
const STACK_BYTES: usize = 64 << 20;

pub struct Watch {
    limit: Option<Duration>,
    shared: Arc<Shared>,
}

struct Shared {
    start: Instant,
    expired: AtomicBool,
    progress: Mutex<Option<Progress>>,
}

impl Host for Shared {
    fn now_ms(&self) -> f64 {
        self.start.elapsed().as_secs_f64() * 1000.0
    }

    fn should_stop(&self) -> bool {
        self.expired.load(Ordering::Relaxed)
    }

    fn progress(&self, progress: Progress) {
        if let Ok(mut latest) = self.progress.try_lock() {
            *latest = Some(progress);
        }
    }
}

impl Watch {
    /// Starts the clock. The limit, in seconds, covers all the work together.
    pub fn start(limit: Option<f64>) -> Result<Self> {
        ensure!(limit.is_none_or(|seconds| seconds > 0.0), "--timeout needs a number of seconds above 0");
        let shared = Shared { start: Instant::now(), expired: AtomicBool::new(false), progress: Mutex::new(None) };
        Ok(Self {
            limit: limit.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
            shared: Arc::new(shared),
        })
    }

    pub fn elapsed_ms(&self) -> f64 {
        self.shared.now_ms()
    }

    pub fn expired(&self) -> bool {
        self.shared.should_stop()
    }

    /// Gives `None` if time ran out and the work did not stop. It then runs on until the process ends.
    pub fn run<T: Send + 'static>(&self, work: impl FnOnce(&dyn Host) -> T + Send + 'static) -> Option<T> {
        let (sender, receiver) = mpsc::channel();
        let shared = Arc::clone(&self.shared);
        let worker = (thread::Builder::new().stack_size(STACK_BYTES))
            .spawn(move || drop(sender.send(work(&*shared))))
            .expect("a thread can be started");
        let mut drawn = false;
        let result = loop {
            let waited = receiver.recv_timeout(TICK);
            let elapsed = self.shared.start.elapsed();
            let overdue = self.limit.and_then(|limit| elapsed.checked_sub(limit));
            self.shared.expired.store(overdue.is_some(), Ordering::Relaxed);
            match waited {
                Ok(result) => break Some(result),
                Err(RecvTimeoutError::Disconnected) => {
                    panic::resume_unwind(worker.join().expect_err("it sent nothing"))
                }
                Err(RecvTimeoutError::Timeout) if overdue > Some(GRACE) => break None,
                Err(RecvTimeoutError::Timeout) => {}
            }
            if elapsed > QUIET && stderr().is_terminal() {
                eprint!("\r\x1b[K{:.1} s: {}", elapsed.as_secs_f64(), self.activity());
                drawn = true;
            }
        };
        if drawn {
            eprint!("\r\x1b[K");
        }
        result
    }

    pub fn stage(&self) -> Stage {
        self.latest().map_or(Stage::Compile, |progress| progress.stage)
    }

    fn latest(&self) -> Option<Progress> {
        *self.shared.progress.lock().ok()?
    }

    /// What the work last said it was doing, as in "solving, 5000 clauses learned".
    fn activity(&self) -> String {
        let Some(Progress { stage, done, .. }) = self.latest() else {
            return "compiling".into();
        };
        match stage {
            Stage::Parse => format!("parsing, {done} bytes read"),
            Stage::Encode => format!("encoding, {done} terms made"),
            Stage::BitBlast => format!("bit-blasting, {done} gates made"),
            Stage::Solve => format!("solving, {done} clauses learned"),
            Stage::Replay => format!("replaying, {done} steps taken"),
            stage => format!("{stage}, {done} done"),
        }
    }
}
