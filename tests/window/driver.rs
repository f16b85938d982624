//! A user's hands and eyes.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Role, pos2};
use egui_kittest::kittest::Queryable;
use egui_kittest::{Harness, Node};
use footlock::anim::Part;
use footlock::bake::Bake;
use footlock::formats::Export;
use footlock::internals::app::{App, Launch};
use footlock::internals::formats;
use footlock::measure::Figure;
use footlock::settings::{Method, Settings};

/// One step of the harness is one frame of the demo.
const STEP: f32 = 1.0 / 60.0;

pub struct Window {
    pub harness: Harness<'static, App>,
}

/// Writes a clip of the demo as a BVH whose root moves at `root_scale`, so that it really slides.
pub fn write_take(path: &Path, clip: &str, root_scale: f32) -> PathBuf {
    let demo = footlock::demo::open();
    let character = Arc::new(footlock::rig::Character::new(demo.asset.clone(), &Default::default()).unwrap());
    let index = demo.asset.clips.iter().position(|it| it.name == clip).unwrap();
    let mut settings = Settings::for_leg(character.leg_length);
    settings.motion.root_scale = root_scale;
    let take = footlock::bake::Take::new(
        character.clone(),
        &demo.asset.clips[index],
        &settings,
        &Default::default(),
    );
    let clips = vec![(index, Bake::solve(Arc::new(take.unwrap()), Method::None, &settings).export_clip())];
    let export = Export { clips, world_from_model: character.world_from_model, ..Export::default() };
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    formats::export(&demo, &export, path, true).unwrap();
    path.to_owned()
}

/// The demo's walk, played `passes` times over.
pub fn write_long_take(path: &Path, passes: usize) -> PathBuf {
    let text = std::fs::read_to_string(write_take(path, "Walk", 1.2)).unwrap();
    let (hierarchy, motion) = text.split_once("Frames:").unwrap();
    let [_, frame_time, rows] = motion.splitn(3, '\n').collect::<Vec<_>>()[..] else { unreachable!() };
    let count = passes * rows.lines().count();
    std::fs::write(path, format!("{hierarchy}Frames: {count}\n{frame_time}\n{}", rows.repeat(passes)))
        .unwrap();
    path.to_owned()
}

impl Window {
    /// The demo under the runtime lock, paused.
    pub fn demo() -> Self {
        let mut window = Self::open(&[]);
        window.choose_method("Right pane", Method::Runtime);
        window.harness.remove_cursor();
        window.settle();
        window
    }

    /// Paused on the first frame, unless a project says otherwise.
    pub fn open(paths: &[&Path]) -> Self {
        let mut window = Self::launch(paths, None);
        if paths.iter().all(|path| path.extension().is_none_or(|extension| extension != "footlock")) {
            window.key(Key::Home);
        }
        window
    }

    pub fn launch(paths: &[&Path], state_folder: Option<&Path>) -> Self {
        let mut launch = Launch::default();
        launch.paths = paths.iter().map(|path| path.to_path_buf()).collect();
        launch.state_folder = state_folder.map(Path::to_owned);
        Self::start(launch)
    }

    pub fn start(launch: Launch) -> Self {
        let builder =
            Harness::builder().with_size([1280.0, 720.0]).with_step_dt(STEP).with_render_cursor(false);
        let mut window =
            Self { harness: builder.wgpu().build_eframe(|context| App::new(context, launch).unwrap()) };
        window.settle();
        window
    }

    pub fn app(&self) -> &App {
        self.harness.state()
    }

    pub fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(180);
        while !is_done(self) {
            assert!(Instant::now() < deadline, "the window never got there: {:?}", self.app().messages());
            std::thread::sleep(Duration::from_millis(10));
            self.harness.step();
        }
    }

    /// Lets the input be acted on, and the background work that it starts finish.
    pub fn settle(&mut self) {
        self.harness.run_steps(2);
        self.wait_until(|window| !window.app().is_busy());
        self.harness.step();
    }

    pub fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// Whether any message so far has this text, since one on screen goes away.
    pub fn has_said(&self, text: &str) -> bool {
        self.app().messages().iter().any(|message| message.contains(text))
    }

    /// Types `text` into the number field of that name.
    pub fn enter(&mut self, field: &str, text: &str) {
        self.click(field);
        self.type_text(text);
        self.key(Key::Enter);
    }

    /// The topmost widget of that name.
    pub fn widget<'a>(&'a self, label: &'a str) -> Node<'a> {
        self.harness.get_all_by_label(label).last().unwrap()
    }

    pub fn click(&mut self, label: &str) {
        self.widget(label).scroll_to_me();
        self.harness.run_steps(4);
        self.widget(label).click();
        self.settle();
    }

    pub fn key(&mut self, key: Key) {
        self.chord(Modifiers::NONE, key);
    }

    pub fn chord(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    pub fn undo(&mut self) {
        self.chord(Modifiers::COMMAND, Key::Z);
    }

    /// Replaces the text of the field that has the focus.
    pub fn type_text(&mut self, text: &str) {
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Text(text.to_owned()));
        self.settle();
    }

    /// Runs a command by name, from the palette.
    pub fn command(&mut self, name: &str) {
        self.chord(Modifiers::COMMAND, Key::P);
        self.type_text(name);
        self.key(Key::Enter);
    }

    /// Answers the file dialog that is open.
    pub fn enter_path(&mut self, path: &Path) {
        self.harness.get_by_label("Path").focus();
        self.harness.step();
        self.type_text(path.to_str().unwrap());
        self.key(Key::Enter);
    }

    pub fn command_on(&mut self, name: &str, path: &Path) {
        self.command(name);
        self.enter_path(path);
    }

    pub fn set_slider(&mut self, label: &str, value: f32) {
        self.harness.get_by_role_and_label(Role::Slider, label).set_value_accesskit(f64::from(value));
        self.settle();
    }

    pub fn choose_method(&mut self, pane: &str, method: Method) {
        self.click(pane);
        self.click(method.label());
    }

    pub fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool, modifiers: Modifiers) {
        self.harness.event(Event::ModifiersChanged(modifiers));
        self.harness.hover_at(pos);
        self.harness.event(Event::PointerButton { pos, button, pressed, modifiers });
        self.harness.step();
    }

    /// Presses at `from` and moves to `to` in steps, without letting go.
    pub fn hold(&mut self, from: Pos2, to: Pos2, button: PointerButton, modifiers: Modifiers) {
        self.button(from, button, true, modifiers);
        for step in 1..=4 {
            self.harness.hover_at(from.lerp(to, step as f32 / 4.0));
            self.harness.run_steps(2);
        }
    }

    pub fn drag_with(&mut self, from: Pos2, to: Pos2, button: PointerButton, modifiers: Modifiers) {
        self.hold(from, to, button, modifiers);
        self.button(to, button, false, modifiers);
        self.harness.event(Event::ModifiersChanged(Modifiers::NONE));
        self.harness.remove_cursor();
        self.settle();
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.drag_with(from, to, PointerButton::Primary, Modifiers::NONE);
    }

    pub fn click_at(&mut self, pos: Pos2) {
        self.click_with(pos, Modifiers::NONE);
    }

    pub fn click_with(&mut self, pos: Pos2, modifiers: Modifiers) {
        self.button(pos, PointerButton::Primary, true, modifiers);
        self.button(pos, PointerButton::Primary, false, modifiers);
        self.harness.event(Event::ModifiersChanged(Modifiers::NONE));
        self.harness.remove_cursor();
        self.settle();
    }

    /// The place of `frame` near the top of a part of the timeline, which must show the whole clip.
    pub fn on(&self, part: &str, frame: f32) -> Pos2 {
        let rect = self.widget(part).rect();
        pos2(
            rect.left() + rect.width() * (frame + 0.5) / self.result().clip.frame_count as f32,
            rect.top() + 8.0,
        )
    }

    pub fn seek(&mut self, frame: usize) {
        self.click_at(self.on("Ruler", frame as f32));
        assert_eq!(self.app().playhead(), frame as f64);
    }

    pub fn left(&self) -> Arc<Bake> {
        self.app().panes().unwrap()[0].clone()
    }

    pub fn result(&self) -> Arc<Bake> {
        self.app().panes().unwrap()[1].clone()
    }

    /// The figure in the left pane and in the right.
    pub fn figures(&self, figure: Figure) -> [f32; 2] {
        self.app().panes().unwrap().map(|bake| bake.report.get(figure).unwrap())
    }

    /// The first and last frame of each contact of the left foot.
    pub fn contacts(&self) -> Vec<(usize, usize)> {
        self.result().take.footing.contacts[Part::Toe].legs[0]
            .iter()
            .map(|contact| (contact.start, contact.end))
            .collect()
    }

    /// What is drawn in a pane.
    pub fn pixels(&mut self, pane: &str) -> image::RgbaImage {
        let Rect { min, max } = self.widget(pane).rect().shrink(2.0);
        let screen = self.harness.render().unwrap();
        image::imageops::crop_imm(
            &screen,
            min.x as u32,
            min.y as u32,
            (max.x - min.x) as u32,
            (max.y - min.y) as u32,
        )
        .to_image()
    }

    /// Where a point of the world is in the right pane.
    pub fn on_screen(&self, point: footlock::glam::Vec3) -> Pos2 {
        let (rect, stage) =
            (self.widget("Right picture").rect(), footlock::internals::scene::Stage::new(self.result()));
        let camera = self.app().camera().placed(stage.subject(self.app().playhead()));
        let place = camera.project(point, [rect.width(), rect.height()].into()).unwrap();
        rect.min + egui::vec2(place.x, place.y)
    }
}
