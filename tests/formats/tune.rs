use footlock::Pipeline;
use footlock::formats::{self, Document};
use footlock::internals::tune::{Condition, Score, Search, Subject, Suite, sweep};
use footlock::progress::{Cancelled, Progress};
use footlock::settings::{Method, Settings};

use crate::commands::Folder;
use crate::support::{corpus, demo_walk_bvh};

fn subjects(document: &Document) -> Vec<Subject> {
    Subject::each_of(&Pipeline::from_document(document.clone()).unwrap())
}

fn demo_suite() -> Suite {
    Suite::new(
        &subjects(&footlock::demo::open()),
        &[],
        &[Condition(vec![("motion.root_scale".into(), 1.25)])],
    )
    .unwrap()
}

fn search(method: Method, trials: usize, seed: u64) -> Search {
    let mut search = Search::new(method, Settings::default());
    (search.trials, search.seed) = (trials, seed);
    search
}

#[test]
fn a_search_depends_on_its_seed_and_not_on_the_threads() {
    let suite = demo_suite();
    let run = |seed, threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| search(Method::ArticleRuntime, 26, seed).run(&suite, &Progress::default()).unwrap())
    };
    assert!(run(1, 1) == run(1, 3) && run(1, 1) != run(2, 1));
}

#[test]
fn the_front_is_unbeaten_and_the_held_out_clip_is_unseen() {
    let suite = demo_suite();
    let tuned = search(Method::ArticleRuntime, 60, 0).run(&suite, &Progress::default()).unwrap();
    let beats = |a: Score, b: Score| a.sole_slide < b.sole_slide && a.damage < b.damage;
    assert!(tuned.trials.len() == 60 && tuned.front.len() > 2 && tuned.front.contains(&tuned.best));
    assert!(
        tuned
            .front
            .iter()
            .all(|&kept| tuned.trials.iter().all(|other| !beats(other.score, tuned.trials[kept].score)))
    );
    assert_eq!(
        (suite.searched.len(), suite.held_out.len()),
        (footlock::demo::open().asset.clips.len() - 1, 1)
    );
    assert!(suite.searched.iter().all(|take| take.clip.name != suite.held_out[0].clip.name));
    assert!(tuned.held_out[1].slide < 0.5 * tuned.held_out[0].slide, "{:?}", tuned.held_out);
}

#[test]
fn tuning_runtime_is_never_worse_than_its_defaults_even_from_a_bad_start() {
    let (suite, mut search) = (demo_suite(), search(Method::Runtime, 2, 0));
    search.start.runtime.blend_in = 0.5;
    let tuned = search.run(&suite, &Progress::default()).unwrap();
    assert_eq!(
        tuned.trials[tuned.best].score,
        Score::of(&suite.searched, Method::Runtime, &Settings::default())
    );
}

#[test]
fn a_search_stops_when_cancelled() {
    let progress = Progress::default();
    progress.cancel();
    assert_eq!(search(Method::Runtime, 100_000, 0).run(&demo_suite(), &progress), Err(Cancelled));
}

#[test]
fn the_command_writes_a_preset_that_fix_reads_and_keeps_what_was_set() {
    let folder = Folder::with(&[("walk.bvh", demo_walk_bvh())]);
    let tune = "tune walk.bvh --method article-runtime --trials 30 --set article_runtime.unlock_distance=0.4 -o p.toml";
    assert!(folder.run(&format!("{tune} --csv t.csv"), 0).0.contains("the same clip under other conditions"));
    let lock = formats::read_preset(folder.at("p.toml")).unwrap().settings.article_runtime;
    assert!(lock.unlock_distance == 0.4 && lock.blend_time < 0.4);
    assert_eq!(folder.text("t.csv").lines().count(), 31);
    folder.run("fix walk.bvh --method article-runtime --preset p.toml -o out.bvh", 0);

    assert_eq!(
        folder.run("tune walk.bvh --sweep runtime.blend_in --condition game.turn=30", 0).0.lines().count(),
        22
    );
    for (line, cause) in [
        (tune, "already exists"),
        ("tune walk.bvh -o q.toml --method offline", "offline is not tuned"),
        ("tune walk.bvh -o q.toml --condition game.trun=3", "the nearest is \"game.turn\""),
        ("tune walk.bvh --sweep contact.speed", "not a setting of --method runtime"),
    ] {
        assert!(folder.run(line, 2).1.contains(cause), "{line}");
    }
}

#[test]
fn a_trace_shows_a_still_target_over_a_moving_toe_while_locked() {
    let folder = Folder::with(&[("walk.bvh", demo_walk_bvh())]);
    folder.run("trace walk.bvh --root-scale 1.25 -o t.csv", 0);
    let rows: Vec<std::collections::HashMap<String, String>> =
        csv::Reader::from_path(folder.at("t.csv")).unwrap().deserialize().map(Result::unwrap).collect();
    let left: Vec<_> = rows.iter().filter(|row| row["foot"] == "left").collect();
    let locked: Vec<_> =
        left.windows(2).filter(|pair| pair.iter().all(|row| row["state"] == "locked")).collect();
    assert!(rows.len() == 2 * left.len() && locked.len() > 50);
    assert!(locked.iter().all(|pair| pair[0]["anchor_z"] == pair[1]["anchor_z"]
        && pair[0]["toe_z"] != pair[1]["toe_z"]
        && pair[0]["contact"] == "1"));
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn tuning_the_article_s_lock_on_four_takes_halves_its_slide_on_four_others() {
    let open = |names: [&str; 4]| {
        names.map(|name| subjects(&formats::open(corpus().join(format!("bvh/{name}.bvh"))).unwrap())).concat()
    };
    let searched = open(["cmu_02_01_walk", "cmu_05_20_dance", "accad_run_to_walk", "accad_walk_turn_around"]);
    let held_out =
        open(["cmu_12_01_walk", "cmu_01_01_jumps", "accad_walk_to_stand", "cmu_max_131_01_start_walk_stop"]);
    let (suite, progress) =
        (Suite::new(&searched, &held_out, &Condition::usual()[1..]).unwrap(), Progress::default());
    let [start, tuned] = search(Method::ArticleRuntime, 120, 0).run(&suite, &progress).unwrap().held_out;
    assert!(tuned.slide < 0.5 * start.slide, "{start:?} to {tuned:?}");

    let blend_time = Settings::default().parameter("article_runtime.blend_time").unwrap();
    let blends =
        sweep(&suite.held_out, Method::ArticleRuntime, &Settings::default(), &blend_time, &progress).unwrap();
    assert!(
        blends
            .iter()
            .filter(|blend| blend.score.toe_pop <= tuned.toe_pop)
            .all(|blend| blend.score.slide > tuned.slide)
    );
}

#[test]
fn tuning_on_stairs_scores_the_stairs() {
    let folder = Folder::with(&[("walk.bvh", demo_walk_bvh())]);
    let sweep = |ground| {
        folder.run(&format!("tune walk.bvh --sweep runtime.lead --condition none --ground {ground}"), 0).0
    };
    assert_ne!(sweep("flat"), sweep("stairs"));
}
