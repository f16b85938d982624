//! Finding a cycle, playing it, dragging its ends and keeping it.

use footlock::Pipeline;

use crate::driver::{Window, write_take};

#[test]
fn a_click_keeps_a_cycle_as_a_clip_whose_ends_can_be_dragged() {
    let folder = tempfile::tempdir().unwrap();
    let take = write_take(&folder.path().join("take.bvh"), "TurnAndStop", 1.0);
    let found = Pipeline::open(&take).unwrap().cycles().unwrap()[0];
    let mut window = Window::open(&[&take]);
    window.click("Cycles");
    window.click(&format!("Walk at {:.2} m/s", found.speed));
    let length = found.frames[1] - found.frames[0];
    assert!(window.result().take.loops());
    assert_eq!((&*window.result().clip.name, window.result().clip.frame_count), ("Walk", length + 1));

    // Only the ends take a drag, so the first that does, from the right, is the last frame.
    let row = window.widget("Ends of the cycle").rect();
    let is_longer = (0..row.width() as usize / 16).rev().any(|step| {
        let from = row.left_center() + egui::vec2(16.0 * step as f32 + 4.0, 0.0);
        window.drag(from, from + egui::vec2(30.0, 0.0));
        window.result().clip.frame_count > length + 1
    });
    assert!(is_longer && window.result().take.loops());

    window.enter("Name of the clip", "Stroll");
    window.command_on("Save project as", &folder.path().join("a.footlock"));
    let saved = Pipeline::open(folder.path().join("a.footlock")).unwrap();
    assert_eq!(saved.clip_names(), ["take", "Stroll"]);
    assert_eq!(saved.fix().unwrap().bakes()[0].clip, window.result().clip);
    (0..3).for_each(|_| window.undo());
    assert!(window.result().clip.name == "take" && !window.has_said("has no clip"));
}
