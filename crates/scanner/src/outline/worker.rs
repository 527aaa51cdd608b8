//! Where evmole runs. Its work is bounded in gas, but code can be written so that this gas takes minutes and gigabytes,
//! and it cannot be interrupted. So it gets a process of its own, which can be capped and killed.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
    process::{self, Child, Command, Stdio},
    sync::{
        OnceLock,
        mpsc::{self, Sender},
    },
    thread,
    time::Instant,
};

use super::Outline;
use crate::limits::{OUTLINE_BYTES, OUTLINE_TIME};

const ROLE: &str = "--outline-worker";

static PROGRAM: OnceLock<PathBuf> = OnceLock::new();

/// Call it first in `main`, in any program that scans strangers' code. Each scan then starts a copy of the program for
/// the step that cannot be interrupted, and in that copy this call never returns. Without it the step runs on a thread,
/// which hostile code can keep busy after the scan, with no limit on its memory.
pub fn isolate() -> io::Result<()> {
    if std::env::args_os().nth(1).is_some_and(|first| first == ROLE) {
        process::exit(work().is_err().into());
    }
    // That link still leads to this program when an upgrade has replaced its file.
    let program = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    PROGRAM.get_or_init(|| program);
    Ok(())
}

/// Reads code, and writes each outline as a line of JSON.
fn work() -> io::Result<()> {
    // A system that lacks one of these still has the deadline. The one on time is for a worker whose parent has died.
    #[cfg(unix)]
    {
        use rlimit::Resource;
        let (seconds, bytes) = (OUTLINE_TIME.as_secs() + 1, crate::limits::OUTLINE_MEMORY);
        for (resource, most) in [(Resource::CORE, 0), (Resource::CPU, seconds), (Resource::DATA, bytes)] {
            resource.set(most, most).ok();
        }
        // If a container runs short, the kernel should end this process and not the server.
        std::fs::write("/proc/self/oom_score_adj", "1000").ok();
    }
    let (mut code, mut output) = (Vec::new(), io::stdout().lock());
    io::stdin().read_to_end(&mut code)?;
    Outline::draw(&code, |outline| serde_json::to_string(outline).is_ok_and(|line| writeln!(output, "{line}").is_ok()));
    Ok(())
}

impl Outline {
    /// As much as evmole gives within its limits. If no worker can be started, that is nothing.
    pub fn of(code: &[u8], deadline: Instant) -> Self {
        let deadline = deadline.min(Instant::now() + OUTLINE_TIME);
        let ((sender, outlines), code) = (mpsc::channel(), code.to_vec());
        let worker = match PROGRAM.get() {
            Some(program) => start(program, code, sender),
            None => {
                thread::spawn(move || Self::draw(&code, |outline| sender.send(outline.clone()).is_ok()));
                None
            }
        };
        let in_time = || outlines.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok();
        let newest = std::iter::from_fn(in_time).last();
        if let Some(mut worker) = worker {
            worker.kill().and_then(|()| worker.wait()).ok();
        }
        newest.unwrap_or_default()
    }
}

fn start(program: &Path, code: Vec<u8>, outlines: Sender<Outline>) -> Option<Child> {
    let mut command = Command::new(program);
    command.arg(ROLE).env_clear().stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut worker =
        command.spawn().inspect_err(|error| tracing::warn!(%error, "could not start a scan's worker")).ok()?;
    let (mut input, output) = worker.stdin.take().zip(worker.stdout.take())?;
    thread::spawn(move || {
        input.write_all(&code).ok()?;
        drop(input);
        let mut lines = BufReader::new(output.take(OUTLINE_BYTES)).lines();
        lines.try_for_each(|line| outlines.send(serde_json::from_str(&line.ok()?).ok()?).ok())
    });
    Some(worker)
}
