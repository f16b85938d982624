//! Every method's figures on clean takes whose root is scaled by 0.75 and 1.25, as Markdown.
//!
//! Takes the files to use as arguments, and the bundled demo without any.

use std::error::Error;
use std::sync::Arc;

use footlock::anim::Clip;
use footlock::bake::{Bake, Take, TakeChoices};
use footlock::formats::{self, Document};
use footlock::internals::math::mean;
use footlock::measure::{Figure, Report};
use footlock::rig::Character;
use footlock::settings::{Hold, Method, RigChoices, Settings};

const FIGURES: [Figure; 7] = [
    Figure::SoleSlide,
    Figure::SoleSlip,
    Figure::SoleSink,
    Figure::KneeChange,
    Figure::KneePop,
    Figure::ToePop,
    Figure::PelvisShift,
];
const ROWS: [&str; 7] = [
    "The clean takes",
    "With the root scaled",
    "`article-runtime`",
    "`runtime`",
    "`article-offline`",
    "`offline --hold toe`",
    "`offline`",
];

/// One clip at one root scale: its figures for each of [`ROWS`].
fn measure(character: &Arc<Character>, clip: &Clip, root_scale: f32) -> Result<[Report; 7], Box<dyn Error>> {
    let bake = |clip: &Clip, method: Method, settings: &Settings| {
        let take = Take::new(character.clone(), clip, settings, &TakeChoices::default());
        take.map(|take| Bake::solve(Arc::new(take), method, settings))
    };
    let usual = Settings::for_leg(character.leg_length);
    let (mut article, mut toe_only) = (usual, usual);
    // The article's detector needs a clip that does not slide, so it gets the clean one. Ours does not.
    (article.contact.adaptive, article.motion.root_scale, article.motion.add_travel) =
        (false, root_scale, true);
    toe_only.hold.part = Hold::Toe;
    let input = bake(clip, Method::None, &article)?;
    let sliding = Clip { marks: None, ..input.export_clip() };
    Ok([
        bake(clip, Method::None, &usual)?.report,
        input.report,
        bake(clip, Method::ArticleRuntime, &article)?.report,
        bake(&sliding, Method::Runtime, &usual)?.report,
        bake(clip, Method::ArticleOffline, &article)?.report,
        bake(&sliding, Method::Offline, &toe_only)?.report,
        bake(&sliding, Method::Offline, &usual)?.report,
    ])
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut documents: Vec<Document> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with("--"))
        .map(formats::open)
        .collect::<Result<_, _>>()?;
    if documents.is_empty() {
        documents.push(footlock::demo::open());
    }
    let mut results: Vec<[Report; 7]> = Vec::new();
    for document in &documents {
        let character = Arc::new(Character::new(document.asset.clone(), &RigChoices::default())?);
        for clip in &document.asset.clips {
            for root_scale in [0.75, 1.25] {
                results.push(measure(&character, clip, root_scale)?);
            }
        }
    }
    println!("Means of {} clips\n", results.len());
    println!("| | {} |\n|---|{}", FIGURES.map(Figure::key).join(" | "), "---:|".repeat(FIGURES.len()));
    for (row, title) in ROWS.iter().enumerate() {
        let cell = |figure: Figure| {
            mean(results.iter().filter_map(|rows| rows[row].get(figure)))
                .map_or(String::new(), |value| format!("{value:.2}"))
        };
        println!("| {title} | {} |", FIGURES.map(cell).join(" | "));
    }
    Ok(())
}
