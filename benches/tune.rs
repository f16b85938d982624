//! What one tuning trial costs, against a plain runtime bake of the same takes.
//!
//! `cargo bench --bench tune`

use std::hint::black_box;
use std::time::Instant;

use footlock::Pipeline;
use footlock::bake::Bake;
use footlock::internals::tune::{Condition, Search, Subject, Suite};
use footlock::progress::Progress;
use footlock::settings::Method;

const TRIALS: usize = 60;
const ROUNDS: usize = 5;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let pipeline = Pipeline::from_document(footlock::demo::open())?;
    let settings = pipeline.settings();
    let suite = Suite::new(&Subject::each_of(&pipeline), &[], &Condition::usual())?;
    let mut search = Search::new(Method::Runtime, settings);
    search.trials = TRIALS;

    let bake = || {
        (0..TRIALS)
            .flat_map(|_| &suite.searched)
            .for_each(|take| drop(black_box(Bake::solve(take.clone(), Method::Runtime, &settings))))
    };
    let tune = || drop(black_box(search.run(&suite, &Progress::default())));
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    // They take turns, and each keeps its best, so that a busy machine slows all alike.
    let mut best = [f64::MAX; 3];
    for _ in 0..ROUNDS {
        let jobs: [&dyn Fn(); 3] = [&|| one_thread.install(bake), &|| one_thread.install(tune), &tune];
        for (best, job) in best.iter_mut().zip(jobs) {
            let start = Instant::now();
            job();
            *best = best.min(1e3 * start.elapsed().as_secs_f64() / TRIALS as f64);
        }
    }
    let [bake, trial, parallel] = best;
    println!(
        "{} takes: a bake takes {bake:.1} ms and a trial {trial:.1} ms, {:.2} times as long",
        suite.searched.len(),
        trial / bake
    );
    println!("on {} threads, trials run {:.2} times as fast", rayon::current_num_threads(), trial / parallel);
    Ok(())
}
