//! Real files in the window.

use std::path::PathBuf;

use crate::driver::Window;
use crate::viewing::idle_sliders;
use egui::Key;
use footlock::anim::Part;
use footlock::bake::Bake;
use footlock::internals::scene::Stay;
use footlock::measure::Figure;
use footlock::settings::Method;

fn corpus(name: &str) -> PathBuf {
    crate::real_files::corpus().join(name)
}

fn assert_slides_and_locks(window: &mut Window) {
    window.choose_method("Right pane", Method::Runtime);
    window.set_slider("Root scale", 1.25);
    let [before, after] = window.figures(Figure::Slide);
    assert!(before > 10.0 && after <= before / 5.0, "{before} to {after} cm/s");
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn a_captured_walk_slides_and_locks_and_answers_to_its_sliders() {
    let mut window = Window::open(&[&corpus("bvh/cmu_12_01_walk.bvh")]);
    assert_slides_and_locks(&mut window);
    window.click("Contacts");
    let idle_on_walk = idle_sliders(&mut window, &["contact", "runtime"]);

    // A clean, straight walk has no flicker to vote on and no turn to limit; neither clip teleports.
    window.command_on("open…", &corpus("bvh/cmu_05_20_dance.bvh"));
    window.key(Key::Home);
    let mut idle = idle_sliders(&mut window, &["contact", "runtime"]);
    idle.retain(|key| idle_on_walk.contains(key));
    assert!(idle_on_walk.len() <= 3, "{idle_on_walk:?}");

    // Neither takes a quick step, as someone who is turned on the spot does.
    let mut window = Window::demo();
    window.click("Idle");
    window.click("Game conditions");
    window.set_slider("Turning", 30.0);
    let idle_on_the_spot = idle_sliders(&mut window, &["runtime"]);
    idle.retain(|key| !key.starts_with("runtime.") || idle_on_the_spot.contains(key));
    assert_eq!(idle, ["runtime.teleport_distance"]);
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn an_in_place_loop_travels_slides_and_locks() {
    let mut window = Window::open(&[&corpus("gltf/quaternius_def_rig.glb")]);
    window.click("Search clips");
    window.type_text("walk_loop");
    window.click("Walk_Loop");
    assert_slides_and_locks(&mut window);
    assert!(window.shows("in place") && window.result().tracks.cycle.unwrap().travel.length() > 1.0);
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn files_with_no_legs_no_motion_or_four_legs_take_every_key() {
    for name in ["gltf/box.glb", "gltf/cryptovoxels.vrm", "gltf/rigged_simple.gltf", "gltf/fox/fox.gltf"] {
        let mut window = Window::open(&[&corpus(name)]);
        use Key::*;
        for key in
            [End, ArrowUp, S, M, I, Delete, X, Home, ArrowDown, F, T, C, G, P, Num7, Escape, PageDown, Home]
        {
            window.key(key);
        }
        window.click("Figures");
        assert_eq!(window.shows("no legs found"), window.result().tracks.legs.is_empty(), "{name}");
    }
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn a_crawl_s_hand_is_held_and_takes_a_weight_like_a_foot() {
    let mut window = Window::open(&[&corpus("floor/accad_crawl_forward.bvh")]);
    let stays = |bake: &Bake| Stay::all(bake, 1, Part::Hand);
    let (index, came) =
        stays(&window.left()).into_iter().enumerate().max_by(|a, b| a.1.slip.total_cmp(&b.1.slip)).unwrap();
    let held = stays(&window.result())[index].slip;
    assert!(window.shows("Left knee contacts") && held < 0.25 * came.slip, "{} to {held} cm", came.slip);
    window.click_at(window.on("Right hand contacts", came.start.midpoint(came.end) as f32));
    window.set_slider("Weight", 0.0);
    assert!(stays(&window.result())[index].slip > 0.5 * came.slip);
}
