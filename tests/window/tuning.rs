use footlock::Pipeline;
use footlock::internals::tune::{Condition, Search, Subject, Suite, searched_keys};
use footlock::measure::Figure;
use footlock::progress::Progress;
use footlock::settings::{Method, Settings};

use crate::driver::Window;

fn tuner() -> Window {
    let mut window = Window::demo();
    window.command("Tune");
    window.click("Only the open clip");
    window
}

#[test]
fn a_search_s_best_trial_can_be_applied_and_undone() {
    let mut window = Window::demo();
    window.choose_method("Right pane", Method::ArticleRuntime);
    window.command("Reset all settings");
    window.set_slider("Root scale", 1.25);
    let (start, before) = (window.result().settings, window.figures(Figure::Slide)[1]);
    window.command("Tune");
    window.click("Only the open clip");
    window.click("Search");

    // The same search, with no window.
    let mut walk = Pipeline::from_document(footlock::demo::open()).unwrap();
    walk.choose_clip("Walk").unwrap().set_method(Method::ArticleRuntime);
    let suite = Suite::new(&Subject::each_of(&walk), &[], &Condition::usual()).unwrap();
    let tuned = Search::new(walk.method(), Settings::default()).run(&suite, &Progress::default()).unwrap();
    let [unseen_start, unseen_best] = tuned.held_out;
    assert!(unseen_best.cost(1.0) < unseen_start.cost(1.0), "{:?}", tuned.held_out);
    assert!(window.shows(&format!(
        "the same clip under other conditions: the best takes sole slide from {:.2} to {:.2} cm/s",
        unseen_start.sole_slide, unseen_best.sole_slide
    )));

    window.click("Apply the best");
    let (best, applied) = (tuned.trials[tuned.best].settings.rescaled(start.leg_length), window.result());
    for key in searched_keys(Method::ArticleRuntime) {
        let [wanted, found] = [best, applied.settings].map(|settings| settings.get(key).unwrap());
        assert!((found - wanted).abs() < 1e-5, "{key} is {found}, not {wanted}");
        walk.set(key, wanted).unwrap();
    }
    let fixed = walk.set("motion.root_scale", 1.25).unwrap().fix().unwrap();
    let (after, wanted) =
        (window.figures(Figure::Slide)[1], fixed.bakes()[0].report.get(Figure::Slide).unwrap());
    assert!(
        applied.method == Method::ArticleRuntime && (after - wanted).abs() < 0.01,
        "{after} is not {wanted}"
    );
    // The best is a trade against damage to the pose, so it gives up some of the slide that could be removed.
    assert!(after < 0.7 * before, "{before} to {after}");
    window.undo();
    assert_eq!(window.result().settings, start);
}

#[test]
fn a_click_on_a_sweep_sets_the_slider() {
    let mut window = tuner();
    window.click("Sweep");
    let middle = window.widget("Sweep curve").rect().center();
    window.click_at(middle);
    let blend_in = window.result().settings.runtime.blend_in;
    assert!((0.2..=0.3).contains(&blend_in), "{blend_in}");
}

#[test]
fn game_conditions_replay_the_clip_in_both_panes() {
    let mut window = Window::demo();
    window.click("Game conditions");
    window.set_slider("Frame rate", 144.0);
    window.set_slider("Turning", 30.0);
    assert_eq!([window.left(), window.result()].map(|bake| bake.clip.fps().round()), [144.0; 2]);
    let [before, after] = window.figures(Figure::Slide);
    assert!(after < 0.2 * before, "{before} to {after}");
}
