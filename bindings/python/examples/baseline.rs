//! What `benches/clips.py` does through Python, in Rust alone. Prints the seconds on the clock, and the mean `sole_slide`.
//!
//! `baseline check|fix CLIPS.npy COUNT`, where the file is COUNT `.npy` files of one size, end to end.

use std::time::Instant;

use footlock::measure::Figure;
use footlock::{Pipeline, PipelineError, formats};
use rayon::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, work, file, count] = &Vec::from_iter(std::env::args())[..] else {
        return Err("expected check or fix, a file and a count".into());
    };
    let (bytes, count) = (std::fs::read(file)?, count.parse::<usize>()?);
    let run = |clip: &[u8]| -> Result<_, PipelineError> {
        let pipeline =
            Pipeline::from_document(formats::from_bytes("clip.npy", clip)?.with_frame_rate(20.0)?)?;
        std::hint::black_box(pipeline.warnings());
        if work == "check" {
            return Ok((pipeline.check()?[0].sole_slide(), None));
        }
        let fixed = pipeline.fix()?;
        Ok((fixed.bakes()[0].report.get(Figure::SoleSlide), Some(fixed)))
    };
    let start = Instant::now();
    let results: Vec<_> = bytes.par_chunks(bytes.len() / count).map(run).collect::<Result<_, _>>()?;
    let seconds = start.elapsed().as_secs_f64();
    println!("{seconds} {}", results.iter().filter_map(|(slide, _)| *slide).sum::<f32>() / count as f32);
    Ok(())
}
