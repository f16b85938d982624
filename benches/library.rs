//! Clips checked per second, and the most memory held, for folders of 100 and 1,000 clips.
//!
//! `cargo bench --bench library`. Each run is `footlock check` with all three reports, in a
//! process of its own that counts its heap.

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use footlock::formats::Export;
use footlock::internals::formats;

mod heap;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Set for a child: the file in which it leaves its peak heap, in bytes.
const PEAK_FILE: &str = "FOOTLOCK_BENCH_PEAK_FILE";

fn main() -> Result<ExitCode> {
    if let Some(peak_file) = std::env::var_os(PEAK_FILE) {
        let code = footlock::cli::main();
        std::fs::write(peak_file, heap::PEAK.load(Relaxed).to_string())?;
        return Ok(code);
    }
    println!("clips  method   threads  clips/s  peak heap MB");
    for count in [100, 1000] {
        let folder = tempfile::tempdir()?;
        fill(folder.path(), count)?;
        for (method, threads) in [("none", 1), ("none", 2), ("offline", 1), ("offline", 2)] {
            let (seconds, peak) = check(folder.path(), method, threads)?;
            println!(
                "{count:>5}  {method:7}  {threads:>7}  {:>7.0}  {:>12.2}",
                count as f64 / seconds,
                peak / 1e6
            );
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Writes the demo's clips as BVH, over and over.
fn fill(folder: &Path, count: usize) -> Result<()> {
    let demo = footlock::demo::open();
    let path = |index: usize| folder.join(format!("clip{index:04}.bvh"));
    for (index, clip) in demo.asset.clips.iter().enumerate() {
        formats::export(
            &demo,
            &Export { clips: vec![(index, clip.clone())], ..Export::default() },
            path(index),
            false,
        )?;
    }
    for index in demo.asset.clips.len()..count {
        std::fs::copy(path(index % demo.asset.clips.len()), path(index))?;
    }
    Ok(())
}

/// Seconds taken, and the peak heap in bytes.
fn check(folder: &Path, method: &str, threads: usize) -> Result<(f64, f64)> {
    let mut command = Command::new(std::env::current_exe()?);
    command.current_dir(folder).env(PEAK_FILE, "peak.txt").stdout(Stdio::null());
    command.args([
        "check",
        ".",
        "--root-scale",
        "1.25",
        "--csv",
        "report.csv",
        "--html",
        "report.html",
        "--force",
    ]);
    command.args(["--method", method, "--jobs", &threads.to_string()]);
    let start = Instant::now();
    if !command.status()?.success() {
        return Err("the check failed".into());
    }
    Ok((start.elapsed().as_secs_f64(), std::fs::read_to_string(folder.join("peak.txt"))?.parse()?))
}
