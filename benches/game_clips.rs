//! What a retarget onto a skin and a search for cycles cost, against a plain fix of the same take.
//!
//! `cargo bench --bench game_clips [TAKE CHARACTER...]`. With no files, it uses the demo and its robot.

mod heap;

use std::hint::black_box;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use footlock::anim::Clip;
use footlock::{Pipeline, formats};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const ROUNDS: usize = 7;

/// The least seconds that each piece of work takes. They take turns, so that both meet the same load.
fn race(works: [&dyn Fn(); 2]) -> [f64; 2] {
    let mut least = [f64::MAX; 2];
    for (index, work) in (0..ROUNDS).flat_map(|_| works.iter().enumerate()) {
        let start = Instant::now();
        work();
        least[index] = least[index].min(start.elapsed().as_secs_f64());
    }
    least
}

/// The demo's sliding walk at 60 frames a second, carried on for this many minutes.
fn long_walk(minutes: usize) -> Result<Pipeline> {
    let demo = footlock::demo::open().asset;
    let (walk, hips) = (&demo.clips[0], demo.skeleton.find("Hips").ok_or("the demo has hips")?);
    let (period, path) = (walk.frame_count - 1, &walk.joints[hips].translation);
    let pose = |frame: usize| {
        let mut pose = walk.pose(frame % period);
        pose[hips].translation += (path.at(period) - path.at(0)) * (frame / period) as f32;
        pose[hips].translation.z *= 1.1;
        pose
    };
    let clip = Clip::from_poses("take", &Vec::from_iter((0..minutes * 3600).map(pose)), walk.frame_time);
    Ok(Pipeline::from_document(formats::from_clips(
        "take",
        demo.skeleton.clone(),
        vec![clip],
        (Some(1.0), None),
    )?)?)
}

fn main() -> Result<()> {
    let mut files: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with("--")).collect();
    let plain = if files.is_empty() { long_walk(1)? } else { Pipeline::open(files.remove(0))? };
    files.extend(files.is_empty().then(|| "assets/demo_robot.glb".to_owned()));
    for file in files {
        let mut other = plain.clone();
        other.set_character(&file)?.fix()?;
        let [alone, retargeted] = race([&|| drop(black_box(plain.fix())), &|| drop(black_box(other.fix()))]);
        println!(
            "{file}: a retarget and its fix take {:.2} times the {:.0} ms of a plain fix (target under 4)",
            retargeted / alone,
            1e3 * alone
        );
    }
    for minutes in [1, 10] {
        let take = long_walk(minutes)?;
        let before = heap::HELD.load(Relaxed);
        heap::PEAK.store(before, Relaxed);
        take.cycles()?;
        let megabytes = (heap::PEAK.load(Relaxed) - before) as f64 / 1e6;
        let [fix, search] = race([&|| drop(black_box(take.fix())), &|| drop(black_box(take.cycles()))]);
        println!(
            "{minutes} min: a search takes {:.2} times the {:.0} ms of a fix (target under 1), and {megabytes:.1} MB",
            search / fix,
            1e3 * fix
        );
    }
    Ok(())
}
