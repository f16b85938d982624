//! How long an export takes as FBX, against the same one as GLB. Both include reading it back.
//!
//! `cargo bench --bench exports [-- FILE...]`, by default on the demo as each kind of source.

use std::path::{Path, PathBuf};
use std::time::Instant;

use footlock::Pipeline;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const ROUNDS: usize = 7;
/// FBX should take no more than this many times as long.
const TARGET: f64 = 3.0;

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut sources: Vec<PathBuf> =
        std::env::args().skip(1).filter(|word| !word.starts_with("--")).map(PathBuf::from).collect();
    if sources.is_empty() {
        sources = demo_sources(folder.path())?;
    }
    println!("GLB ms  FBX ms  ratio  source (the target is {TARGET} at most)");
    for source in sources {
        let fixed = Pipeline::open(&source)?.set("motion.root_scale", 1.25)?.fix()?;
        let mut best = [f64::INFINITY; 2];
        for _ in 0..ROUNDS {
            for (best, name) in best.iter_mut().zip(["out.glb", "out.fbx"]) {
                let (path, start) = (folder.path().join(name), Instant::now());
                fixed.save(&path)?;
                *best = best.min(start.elapsed().as_secs_f64() * 1e3);
                std::fs::remove_file(path)?;
            }
        }
        let ([glb, fbx], name) = (best, source.file_name().unwrap_or_default().display());
        println!("{glb:>6.1}  {fbx:>6.1}  {:>5.2}  {name}", fbx / glb);
    }
    Ok(())
}

fn demo_sources(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut demo = Pipeline::from_document(footlock::demo::open())?;
    let sources = ["demo.glb", "demo.fbx", "walk.bvh"].map(|name| folder.join(name));
    let all = demo.fix()?;
    all.save(&sources[0])?;
    all.save(&sources[1])?;
    demo.choose_clip("Walk")?.fix()?.save(&sources[2])?;
    Ok(sources.into())
}
