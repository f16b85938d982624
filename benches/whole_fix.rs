//! Times the default fix from memory to memory: finding contacts, repairing, solving, and measuring before and after.
//!
//! Takes the files to use as arguments, and the bundled demo without any. It uses only what the manual shows, so
//! `scripts/bench-against` can build it for an earlier release too.

use std::error::Error;
use std::hint::black_box;
use std::sync::Arc;
use std::time::{Duration, Instant};

use footlock::anim::Clip;
use footlock::bake::{Bake, Take};
use footlock::formats::{self, Document};
use footlock::rig::Character;
use footlock::settings::{Method, Settings};

/// The quickest of this many is kept, since other work on the machine only adds time.
const TRIES: usize = 12;

fn time_fix(character: &Arc<Character>, clip: &Clip) -> Result<Duration, Box<dyn Error>> {
    let (settings, start) = (Settings::for_leg(character.leg_length), Instant::now());
    let take = Arc::new(Take::new(character.clone(), clip, &settings, &Default::default())?);
    black_box(Bake::solve(take.clone(), Method::None, &settings));
    black_box(Bake::solve(take, Method::Offline, &settings).export_clip());
    Ok(start.elapsed())
}

fn main() -> Result<(), Box<dyn Error>> {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let files = std::env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    let mut documents: Vec<Document> = files.map(formats::open).collect::<Result<_, _>>()?;
    if documents.is_empty() {
        documents.push(footlock::demo::open());
    }
    println!("microseconds\tframes\tclip");
    for document in &documents {
        let character = Arc::new(Character::new(document.asset.clone(), &Default::default())?);
        for clip in &document.asset.clips {
            let mut quickest = Duration::MAX;
            for _ in 0..TRIES {
                quickest = quickest.min(time_fix(&character, clip)?);
            }
            println!("{}\t{}\t{}", quickest.as_micros(), clip.frame_count, clip.name);
        }
    }
    Ok(())
}
