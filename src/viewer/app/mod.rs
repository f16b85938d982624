//! The window: its frame loop, undo, and the background jobs that keep it fluid.

mod cycles;
mod drafts;
mod exports;
mod fields;
mod files;
mod follow;
mod frame;
mod job;
mod library;
mod meter;
mod outputs;
mod pending;
mod solver;
mod store;
mod tuner;
mod watch;
mod window;

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use egui::{Context, Key, ViewportCommand};

use crate::project::{History, Project, Work, file_name};
use crate::viewer::ui::{self, Action, Activity, Canvas, Command, Dialog, State, Tone};
pub use fields::{App, Launch};
use meter::{Benchmark, Meter};
#[cfg(feature = "internals")]
pub use ui::Desktop;
pub use window::{WindowError, run};

impl App {
    /// Sets the app up in a window, or in a test harness, that draws with wgpu.
    pub fn new(context: &eframe::CreationContext<'_>, launch: Launch) -> Result<Self, WindowError> {
        ui::apply_theme(&context.egui_ctx);
        let store = store::Store::new(launch.state_folder);
        let (look, device_loss) = (store.look(), Arc::new(OnceLock::new()));
        let render_state = context.wgpu_render_state.as_ref().ok_or(WindowError::NoAdapter)?;
        let (loss, ctx) = (device_loss.clone(), context.egui_ctx.clone());
        render_state.device.set_device_lost_callback(move |reason, message| {
            _ = loss.set(if message.is_empty() { format!("{reason:?}").to_lowercase() } else { message });
            ctx.request_repaint();
        });
        let mut app = Self {
            ctx: context.egui_ctx.clone(),
            state: State {
                recent: store.recent(),
                exported: store.exports(),
                desktop: launch.desktop,
                ..State::default()
            },
            shown: None,
            canvas: Canvas::new(render_state),
            history: History::default(),
            saved: Work::default(),
            kept: Work::default(),
            abandoned: store.abandoned(),
            store,
            solver: pending::Solver::default(),
            drafter: pending::Drafter::default(),
            library: library::Library::default(),
            dropped: Vec::new(),
            opening: None,
            fetching: None,
            writing: None,
            tuning: None,
            searching: None,
            meter: launch.measured_frames.map(Meter::new),
            benchmark: launch.measured_frames.and(launch.began).map(Benchmark::new),
            has_moved_files: false,
            may_close: false,
            had_focus: false,
            device_loss,
            look,
            look_changed_at: None,
            fitted_zoom: 1.0,
            title: String::new(),
        };
        app.state.overlays.dark = look.is_dark;
        match launch.project {
            Some((project, path)) => app.adopt(project, path),
            None if launch.paths.is_empty() => app.adopt(Project::demo(), None),
            None => app.open(launch.paths),
        }
        app.offer_recovery();
        Ok(app)
    }
}

/// What tests look at.
#[cfg(feature = "internals")]
impl App {
    /// Whether anything is still being opened, solved, measured or written.
    pub fn is_busy(&self) -> bool {
        let has_jobs = self.fetching.is_some()
            || self.tuning.is_some()
            || self.searching.is_some()
            || self.state.tune.request.is_some()
            || self.writing.is_some()
            || self.library.is_busy();
        has_jobs || !self.state.is_up_to_date || !self.state.actions.is_empty()
    }

    /// What poses the result's figure, while that is only a draft.
    pub fn draft(&self) -> Option<Arc<crate::bake::Bake>> {
        self.shown.as_ref()?.draft().cloned()
    }

    /// What the left and right panes show.
    pub fn panes(&self) -> Option<[Arc<crate::bake::Bake>; 2]> {
        self.shown.as_ref().map(|shown| shown.panes.each_ref().map(|pane| pane.bake.clone()))
    }

    /// Every message so far, latest last.
    pub fn messages(&self) -> Vec<&str> {
        self.state.messages.iter().map(|(_, text)| text.as_str()).collect()
    }

    /// Does to the graphics device what a failing driver would.
    pub fn lose_device(&self) {
        self.canvas.lose_device();
    }

    /// The playhead, in frames.
    pub fn playhead(&self) -> f64 {
        self.state.clock.position()
    }

    /// The point of view that the panes share.
    pub fn camera(&self) -> crate::viewer::scene::Camera {
        self.state.camera
    }
}

impl App {
    fn has_unsaved_work(&self) -> bool {
        self.has_moved_files || self.state.project.work != self.saved
    }

    fn read_input(&mut self, ctx: &Context) {
        let (dropped, cancels_drag) = ctx.input(|input| {
            let dropped: Vec<_> = input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect();
            (dropped, input.key_pressed(Key::Escape) && input.pointer.any_down())
        });
        if !dropped.is_empty() {
            self.dropped = dropped.iter().map(|path| crate::project::absolute(path)).collect();
            self.state.actions.push(Action::Open(dropped));
        }
        if cancels_drag {
            self.state.project.work.clone_from(self.history.present());
        } else if self.state.dialog.is_none() && !egui::Popup::is_any_open(ctx) && ctx.dragged_id().is_none()
        {
            let is_driving = self.state.is_driving();
            if is_driving && ctx.input(|input| input.key_pressed(Key::Escape)) {
                self.state.ask(Command::ToggleDrive);
            }
            let is_typing = is_driving || self.had_focus || ctx.egui_wants_keyboard_input();
            self.state.actions.extend(Command::take_pressed(ctx, is_typing).into_iter().map(Action::Command));
        }
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Command(command) if !self.state.is_enabled(command, self.shown.as_deref()) => {}
            _ if files::replaces_project(&action) && self.has_unsaved_work() => {
                self.state.dialog = Some(Dialog::Unsaved(action));
            }
            Action::Discarding(action) => self.carry_out(*action),
            action => self.carry_out(action),
        }
    }

    fn carry_out(&mut self, action: Action) {
        match action {
            Action::Command(Command::Undo) => self.travel("Undone", History::undo),
            Action::Command(Command::Redo) => self.travel("Redone", History::redo),
            Action::Command(Command::Save) => self.save_then(None),
            Action::Command(Command::OpenDemo) => self.adopt(Project::demo(), None),
            Action::Command(Command::Quit) => {
                self.may_close = true;
                self.ctx.send_viewport_cmd(ViewportCommand::Close);
            }
            Action::Command(Command::ToggleFrameRate) => {
                self.meter = self.meter.is_none().then(|| Meter::new(40));
                self.state.frame_rate = None;
            }
            Action::Command(command) => self.state.perform(command, self.shown.as_deref()),
            Action::Open(paths) => self.open(paths),
            Action::Chosen(purpose, path) => {
                if let Err(error) = self.use_file(purpose, path) {
                    self.state.tell(Tone::Error, error);
                }
            }
            Action::BorrowContacts(from) => self.borrow_contacts(from),
            Action::Cancel(Activity::Solving) => self.cancel_solve(),
            Action::Cancel(Activity::Opening) => self.opening = None,
            Action::Cancel(_) => self.writing = None,
            Action::Discarding(action) => self.carry_out(*action),
            Action::SaveThen(action) => self.save_then(Some(action)),
            Action::Recover(is_wanted) => self.recover(is_wanted),
        }
    }

    /// Undoes or redoes, and opens the clip whose edits changed, so that the step is seen.
    fn travel(&mut self, done: &str, step: fn(&mut History<Work>) -> Option<String>) {
        self.commit();
        let Some(name) = step(&mut self.history) else { return };
        self.state.tell(Tone::Done, format!("{done}: {name}"));
        let project = &mut self.state.project;
        let before = std::mem::replace(&mut project.work, self.history.present().clone());
        // A clip that was made is gone once that is undone.
        let made = |work: &Work| {
            work.sources.get(&project.open.file)?.made.get(project.open.clip.as_ref()?).cloned()
        };
        if let (Some(recipe), None) = (made(&before), made(&project.work)) {
            project.open.clip = Some(recipe.from);
        }
        if let Some(changed) =
            project.work.changed_clip(&before).filter(|it| project.files.contains(&it.file))
        {
            project.open = changed;
        }
    }

    /// Between gestures, makes an undo step and keeps a copy against a crash.
    fn commit(&mut self) {
        self.state.project.work.prune();
        let (work, name) = (&self.state.project.work, self.state.step_name.take());
        self.history.commit(work, |before| name.unwrap_or_else(|| work.change_from(before)));
        self.state.next_steps = self.history.next_steps().map(|name| name.map(str::to_owned));
        if !self.has_unsaved_work() {
            self.store.release();
        } else if self.kept != self.state.project.work {
            let project = Project { recovers: self.state.project_path.clone(), ..self.state.snapshot() };
            if let Err(error) = self.store.keep(&project) {
                self.state
                    .tell(Tone::Warning, format!("Unsaved work cannot be kept against a crash: {error}"));
            }
        }
        self.kept.clone_from(&self.state.project.work);
    }

    fn poll_jobs(&mut self) {
        self.finish_opening();
        self.finish_outputs();
        self.drive_solver();
        self.drive_tuner();
        self.drive_search();
        let opening =
            self.opening.as_ref().and_then(job::Job::slow_share).map(|share| (Activity::Opening, share));
        let solving = self.solver.slow_share().map(|share| (Activity::Solving, share));
        let writing = self.writing.as_ref().map(|(activity, job)| (*activity, job.share()));
        self.state.activities = opening.into_iter().chain(solving).chain(writing).collect();
        if self.opening.is_some() || self.solver.is_running() || writing.is_some() {
            self.ctx.request_repaint_after(Duration::from_millis(400));
        }
    }

    fn update_title(&mut self) {
        let name = file_name(self.state.project_path.as_ref().unwrap_or(&self.state.project.open.file));
        let mark = if self.has_unsaved_work() { "*" } else { "" };
        let title =
            if name.is_empty() { "footlock".to_owned() } else { format!("{name}{mark} – footlock") };
        if title != self.title {
            self.title.clone_from(&title);
            self.ctx.send_viewport_cmd(ViewportCommand::Title(title));
        }
    }
}

impl eframe::App for App {
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        self.guard_work(ctx);
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let (began, ctx) = (Instant::now(), self.ctx.clone());
        if self.device_loss.get().is_some() {
            return;
        }
        self.fit_scale(&ctx);
        self.remember_look(&ctx);
        if ctx.current_pass_index() == 0 {
            self.state.clock.advance(f64::from(ctx.input(|input| input.stable_dt)));
        }
        if let Some(shown) = &self.shown {
            let playing = self.state.clock.is_playing().then(|| self.state.clock.unwrapped());
            self.state.footsteps.follow(&shown.panes[1].bake, playing);
        }
        self.read_input(&ctx);
        for action in std::mem::take(&mut self.state.actions) {
            self.act(action);
        }
        self.poll_jobs();
        ui::show(ui, &mut self.state, self.shown.as_deref(), &mut self.canvas);
        self.had_focus = ctx.egui_wants_keyboard_input();

        self.state.project.work.prune();
        self.start_solve();
        if !ctx.input(|input| input.pointer.any_down()) {
            self.follow_motion();
            self.commit();
            self.library.update(&ctx, &mut self.state, self.shown.as_deref());
        }
        self.update_title();
        if self.state.clock.is_playing()
            || !self.state.actions.is_empty()
            || self.state.tune.request.is_some()
        {
            ctx.request_repaint();
        }
        self.measure(began);
    }

    fn on_exit(&mut self) {
        self.store.keep_look(self.look);
        if let Some((_, job)) = self.writing.take() {
            job.stop();
        }
        if self.may_close || !self.has_unsaved_work() {
            self.store.release();
        }
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        visuals.panel_fill.to_normalized_gamma_f32()
    }
}
