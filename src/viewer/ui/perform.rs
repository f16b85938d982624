//! Carries out the commands that need no file or job, and says when each command applies.

use super::contact_edits::{applies, edits_for};
use super::lane::ContactRow;
use super::state::{Scope, StepDrag};
use super::{Command, Dialog, Purpose, Shown, State, clips, holding, review};
use crate::demo::bundled;
use crate::project::{Arrangement, Pane, Tuning};
use crate::viewer::scene::View;

/// Seconds shown before and after an inspected contact.
const LEAD_SECONDS: f64 = 0.15;

impl State {
    pub fn is_enabled(&self, command: Command, shown: Option<&Shown>) -> bool {
        use Command::*;
        let edits = shown.and_then(|shown| self.project.work.clip(shown.file(), shown.clip_name()));
        match (command, shown) {
            (
                Open | OpenFolder | OpenDemo | Quit | TogglePanels | Palette | Shortcuts | PreviousClip
                | NextClip,
                _,
            ) => true,
            (Save | SaveAs, _) => !self.project.files.is_empty(),
            (Relink, _) => self.missing.is_some() || shown.is_some_and(|shown| !bundled::has(shown.file())),
            (Undo, _) => self.next_steps[0].is_some(),
            (Redo, _) => self.next_steps[1].is_some(),
            (_, None) => false,
            (KeepDrive, _) => self.is_driving() && self.activities.is_empty(),
            (
                FrameSelection | FollowCharacter | HoldOnFoot | WorstContact | NextFlaw | PreviousFlaw
                | Export | ExportAll | Record,
                _,
            ) if self.is_driving() => false,
            (DeleteContact, Some(shown)) if self.selection.step(shown).is_some() => true,
            (ShareSettings, _) => edits.is_some_and(|edits| {
                edits.terrain.is_some() || edits.settings.0.keys().any(|key| !Tuning::is_for_one_clip(key))
            }),
            (SplitContact | MergeContact | DeleteContact | ToggleIntended | ResetLanding, Some(shown)) => {
                applies(command, self, shown)
            }
            (ClearEdits, _) => edits.is_some_and(|edits| {
                !edits.edits.is_empty()
                    || !edits.steps.is_empty()
                    || edits.contacts.is_some()
                    || edits.detect_contacts
            }),
            (HoldWholeFoot, Some(shown)) => holding::why_toes_only(shown).is_some(),
            (LimitFix, Some(shown)) => self.clock.range.is_some() && self.clock.range != shown.fixed_frames(),
            (FixWholeClip, _) => edits.is_some_and(|edits| edits.range.is_some()),
            (PreviousContact | NextContact | WorstContact | HoldOnFoot | SelectAll, Some(shown)) => {
                !shown.ranked.is_empty()
            }
            (Export | ExportAll | Record, _) => {
                self.activities.iter().all(|(it, _)| *it == super::Activity::Solving)
            }
            _ => true,
        }
    }

    pub fn perform(&mut self, command: Command, shown: Option<&Shown>) {
        match command {
            Command::Palette => self.dialog = Some(Dialog::Palette(String::new(), 0)),
            Command::Shortcuts => self.dialog = Some(Dialog::Shortcuts),
            Command::Tune => self.tune.is_open = true,
            Command::TogglePanels => self.layout.hides_panels ^= true,
            Command::PreviousClip => clips::step(self, -1),
            Command::NextClip => clips::step(self, 1),
            _ => match (Purpose::of(command, self), shown) {
                (Some(purpose), _) => self.dialog = Some(Dialog::file(purpose, self, shown)),
                (None, Some(shown)) => {
                    self.step_name = Some(command.label().to_owned());
                    self.edit(command, shown);
                    self.play(command, shown);
                    self.look(command, shown);
                }
                (None, None) => {}
            },
        }
    }

    fn edit(&mut self, command: Command, shown: &Shown) {
        if let Some(step) = self.selection.step(shown).filter(|_| command == Command::DeleteContact) {
            return StepDrag::begin("Delete an added step", step, self, shown).put(None, self, shown);
        }
        let edits = edits_for(command, self, shown);
        self.clip_edits(shown).edits.extend(edits);
        // The first half of a split stays selected, so that Merge puts it back.
        if command == Command::SplitContact {
            self.selection = self.selection.rows(shown).map(|row| (row.lane, row.contact.start)).collect();
        }
        match command {
            Command::ClearEdits => {
                let clip = self.clip_edits(shown);
                (clip.edits, clip.steps, clip.contacts, clip.detect_contacts) = Default::default();
            }
            Command::HoldWholeFoot => holding::hold_whole_foot(self, shown),
            Command::LimitFix => {
                let range = self.clock.range.map(|(first, last)| [first, last].map(|at| shown.seconds(at)));
                self.clip_edits(shown).range = range;
            }
            Command::FixWholeClip => self.clip_edits(shown).range = None,
            Command::ResetSettings => {
                shown.parameters.iter().for_each(|parameter| self.set(shown, parameter, parameter.default));
                self.set_terrain(shown, Default::default());
            }
            Command::ShareSettings => {
                let (tuning, terrain, work) =
                    (self.tuning(shown), self.terrain(shown), &mut self.project.work);
                for parameter in &shown.parameters {
                    let value = tuning.get(parameter, shown.scale()).unwrap_or(parameter.default);
                    Scope::AllClips.set(work, shown, parameter, value);
                }
                Scope::AllClips.set_terrain(work, shown, terrain);
            }
            Command::SelectAll => {
                self.selection =
                    shown.lanes.iter().flat_map(|lane| &lane.contacts).map(ContactRow::place).collect();
            }
            Command::PinSettings => {
                let (pinned, view) = (Some(self.tuning(shown)), &mut self.project.view);
                view.panes[0] = Pane { pinned, ..view.panes[1].method.into() };
                if view.arrangement == Arrangement::Single {
                    view.arrangement = Arrangement::Split;
                }
            }
            _ => {}
        }
    }

    fn play(&mut self, command: Command, shown: &Shown) {
        let clock = &mut self.clock;
        match command {
            Command::PlayPause if clock.is_playing() => clock.pause(),
            Command::PlayPause => clock.play(),
            Command::PreviousFrame => clock.step(-1),
            Command::NextFrame => clock.step(1),
            Command::FirstFrame | Command::LastFrame => {
                clock.pause();
                clock.seek(if command == Command::FirstFrame { clock.bounds().0 } else { clock.bounds().1 });
            }
            Command::ToggleDrive => super::drive::toggle(self, shown),
            Command::ToggleLoop => clock.looping ^= true,
            Command::NextFlaw => review::step(self, shown, true),
            Command::PreviousFlaw => review::step(self, shown, false),
            Command::FindCycles => (self.tab, self.layout.settings.is_open) = (super::cycles::TAB, true),
            Command::PreviousContact => self.step_contact(shown, false),
            Command::NextContact => self.step_contact(shown, true),
            Command::WorstContact => self.inspect(shown, &shown.ranked[0]),
            Command::Deselect => {
                (self.selection, clock.range, self.sought) = Default::default();
                self.camera = self.camera_before_close_up.take().unwrap_or(self.camera);
                self.timeline.axis.fit();
                self.handles = Default::default();
            }
            _ => {}
        }
    }

    fn look(&mut self, command: Command, shown: &Shown) {
        let (stage, at) = (&shown.panes[1].stage, self.clock.unwrapped());
        match command {
            Command::ViewFront => self.camera.square_on(View::Front, stage.facing(at)),
            Command::ViewSide => self.camera.square_on(View::Side, stage.facing(at)),
            Command::ViewTop => self.camera.square_on(View::Top, stage.facing(at)),
            Command::FrameSelection => match self.selected(shown) {
                Some(row) => self.inspect(shown, row),
                None => self.frame_character(shown),
            },
            Command::FollowCharacter if self.camera_before_close_up.is_some() => {
                self.perform(Command::Deselect, Some(shown));
                self.camera.set_follows(true, stage.subject(at));
            }
            Command::FollowCharacter => {
                self.still_at = at;
                self.camera.set_follows(!self.camera.follows, stage.subject(at));
            }
            Command::ToggleDark => self.overlays.dark ^= true,
            Command::HoldOnFoot => {
                let frame = self.clock.frame();
                let away = |row: &&ContactRow| row.place().1.abs_diff(frame);
                if let Some(row) = self.selected(shown).or(shown.ranked.iter().min_by_key(away)) {
                    self.inspect(shown, row);
                }
            }
            Command::FitTimeline => self.timeline.axis.fit(),
            Command::ToggleGhost => {
                let arrangement = &mut self.project.view.arrangement;
                let is_split = *arrangement == Arrangement::Split;
                *arrangement = if is_split { Arrangement::Ghost } else { Arrangement::Split };
            }
            _ => {}
        }
    }

    /// Starts a newly opened clip from its first frame. A camera that follows keeps its angle.
    pub fn begin_clip(&mut self, shown: &Shown, earlier: Option<&Shown>) {
        (self.selection, self.clock.range) = Default::default();
        self.drive.session = None;
        self.record.frames = self.record.frames.filter(|_| earlier.is_none());
        self.clock.seek(shown.take().tracks.first_frame);
        self.timeline.axis.fit();
        if shown.feet.is_empty() {
            self.tab = super::inspector::RIG;
        }
        if !self.camera.follows || earlier.is_none_or(|earlier| earlier.file() != shown.file()) {
            self.frame_character(shown);
        } else if let Some(earlier) = earlier {
            // The user's angle, zoom and pan stay, about a body that may now lie down or leap.
            let [then, now] = [earlier, shown]
                .map(|it| it.panes[1].stage.camera(View::ThreeQuarter, 0.0, self.aspect.max(0.4)));
            self.camera.target += now.target - then.target;
            self.camera.zoom(then.distance / now.distance);
        }
        let opening = self.clip_list.opening.take();
        review::arrive(self, shown, opening);
    }

    /// A close-up ends when the playhead is taken from its contact, or it would show empty floor.
    pub(super) fn end_stray_close_up(&mut self) {
        let (first, last) = self.clock.bounds();
        if let Some(camera) =
            self.camera_before_close_up.take_if(|_| !(first..=last).contains(&self.clock.frame()))
        {
            (self.camera, self.clock.range) = (camera, None);
        }
    }

    pub fn frame_character(&mut self, shown: &Shown) {
        let aspect = if self.aspect > 0.0 { self.aspect } else { 0.8 };
        self.camera = shown.panes[1].stage.camera(View::ThreeQuarter, self.clock.unwrapped(), aspect);
        self.camera_before_close_up = None;
    }

    /// Goes to the neighbouring contact of the same part, on any foot; in a close-up, the camera and the loop go too.
    fn step_contact(&mut self, shown: &Shown, forward: bool) {
        let order = |row: &&ContactRow| (row.contact.start, row.lane.leg);
        let here = self.selected(shown).map_or((self.clock.frame(), 0), |row| order(&row));
        let part = self.part_in_focus(shown);
        let rows = shown.ranked.iter().filter(|row| row.lane.part == part);
        let next = match forward {
            true => rows.filter(|row| order(row) > here).min_by_key(order),
            false => rows.filter(|row| order(row) < here).max_by_key(order),
        };
        let Some(row) = next else { return };
        if self.camera_before_close_up.is_some() {
            return self.inspect(shown, row);
        }
        self.select(row);
        self.clock.range = None;
        self.clock.pause();
        self.clock.seek(row.contact.start);
    }

    /// Loops a contact, with a still camera on its foot.
    pub(super) fn inspect(&mut self, shown: &Shown, row: &ContactRow) {
        if self.drive.session.take().is_some() {
            self.frame_character(shown);
        }
        let (lead, clock) = ((LEAD_SECONDS * self.clock.fps()).ceil() as usize, &mut self.clock);
        let (first, last) =
            (row.contact.start.saturating_sub(lead), (row.contact.end + lead).min(clock.last_frame()));
        (clock.range, clock.looping) = (Some((first, last)), true);
        clock.seek(first);
        clock.play();
        self.select(row);
        self.timeline.axis.focus(first, last);
        self.camera_before_close_up.get_or_insert(self.camera);
        self.still_at = row.place().1 as f64;
        self.camera = shown.panes[1].stage.close_up_of(row.lane.part, row.lane.leg, self.still_at);
    }
}
