//! What is done with the path that a file dialog ends on.

use super::pending::Fetched;
use std::path::PathBuf;
use std::sync::Arc;

use super::App;
use super::job::{self, Job};
use super::pending::Report;
use crate::anim::ContactMark;
use crate::footing::ByPart;
use crate::formats;
use crate::pipeline::Pipeline;
use crate::pipeline::cast::Member;
use crate::project::{self, Arrangement, ClipPath, Failure, Pane, SourceEdits, Tuning, file_name};
use crate::rig::Humanoid;
use crate::settings::{BoneChoices, Method, Preset, RigChoices};
use crate::terrain::{self, Shape, TerrainChoice};
use crate::viewer::record::{self, Film, Kind};
use crate::viewer::ui::{Action, Activity, CHARACTER_TAB, Purpose, Shown, Tone};

impl App {
    pub(super) fn use_file(&mut self, purpose: Purpose, path: PathBuf) -> Result<(), Failure> {
        match (purpose, self.shown.clone()) {
            (Purpose::Open | Purpose::OpenFolder, _) => self.act(Action::Open(vec![path])),
            (Purpose::Relink, _) => self.relink(&path)?,
            (Purpose::SaveProject(next), _) => {
                self.save(path)?;
                self.state.actions.extend(next.map(|next| *next));
            }
            (_, None) => {}
            (Purpose::Export(choices), Some(shown)) => self.export(&shown, choices, path),
            (Purpose::ExportAll(choices), Some(shown)) => self.export_all(&shown, choices, path),
            (Purpose::KeepDrive, Some(shown)) => self.keep_drive(shown, path)?,
            (Purpose::Record, Some(shown)) => self.record(&shown, path),
            (Purpose::LoadPreset, Some(shown)) => self.load_preset(&shown, formats::read_preset(&path)?),
            (Purpose::SavePreset, Some(shown)) => {
                let work = &self.state.project.work;
                let SourceEdits { rig, bones, .. } =
                    work.sources.get(shown.file()).cloned().unwrap_or_default();
                let mut tuning = self.state.tuning(&shown);
                tuning.0.retain(|key, _| !Tuning::is_for_one_clip(key));
                let preset = Preset { settings: tuning.settings(shown.character().leg_length), rig, bones };
                formats::write_whole(&path, preset.to_toml().as_bytes(), true)?;
                self.state.tell(Tone::Done, format!("Saved {}.", file_name(&path)));
            }
            (Purpose::LoadContacts, Some(shown)) => {
                self.give_contacts(formats::read_contacts(&path)?, &shown)?
            }
            (Purpose::SaveContacts, Some(shown)) => {
                formats::write_contacts(&shown.take().marks(), &path, true)?;
                self.state.tell(Tone::Done, format!("Saved {}.", file_name(&path)));
            }
            (Purpose::SaveSteps, Some(shown)) => {
                crate::pipeline::steps_file::write_steps(&shown.panes[1].bake, &path, true)?;
                self.state.tell(Tone::Done, format!("Saved {}.", file_name(&path)));
            }
            (Purpose::Ground, Some(shown)) => {
                let terrain = TerrainChoice { shape: Shape::Mesh(path), ..self.state.terrain(&shown) };
                self.state.set_terrain(&shown, terrain);
            }
            (Purpose::Character, Some(shown)) => self.try_character(shown, path),
            (Purpose::Compare, Some(_)) => {
                let view = &mut self.state.project.view;
                view.panes[0] = Pane { file: Some(path), ..Method::None.into() };
                if view.arrangement == Arrangement::Single {
                    view.arrangement = Arrangement::Split;
                }
            }
        }
        Ok(())
    }

    /// A preset is for all clips, the open one among them. Its joints are taken only if this skeleton has them.
    fn load_preset(&mut self, shown: &Shown, Preset { settings, rig, bones }: Preset) {
        self.state.step_name = Some("Load a preset".to_owned());
        self.state
            .tell(Tone::Done, "The preset is in use for all clips. Others keep any values of their own.");
        self.load_bones(shown, bones);
        let (work, named) = (&mut self.state.project.work, Tuning::from(&settings));
        work.settings.adopt(&settings);
        work.clip_mut(shown.file(), shown.clip_name()).settings.0.retain(|key, _| {
            let is_of_root = matches!(Tuning::group_of(key), "motion" | "game");
            (is_of_root || Tuning::is_for_one_clip(key)) && !named.0.contains_key(key)
        });

        if rig == RigChoices::default() {
            return;
        }
        let edits = work.source_mut(shown.file());
        let rig = edits.rig.with_preset(rig);
        match crate::rig::detect(&shown.performer().asset, &rig) {
            Ok(_) => edits.rig = rig,
            Err(error) => self.state.tell(Tone::Warning, format!("The preset's rig was left out: {error}")),
        }
    }

    /// And its bone maps only if both skeletons have their joints.
    fn load_bones(&mut self, shown: &Shown, bones: BoneChoices) {
        let fits = |member: &Member, names| Humanoid::new(&member.character, &Default::default(), names);
        let checked = shown
            .source()
            .cast
            .as_ref()
            .map(|cast| fits(&cast.source, &bones.source).and(fits(&cast.target, &bones.character)));
        match checked {
            _ if bones == BoneChoices::default() => {}
            Some(Err(error)) => {
                self.state.tell(Tone::Warning, format!("The preset's bone map was left out: {error}"))
            }
            _ => self.state.project.work.source_mut(shown.file()).bones = bones,
        }
    }

    fn give_contacts(&mut self, marks: Vec<ContactMark>, shown: &Shown) -> Result<(), Failure> {
        let clip = &shown.take().clip;
        let contacts =
            ByPart::from_marks(&marks, shown.character().rig(), clip.frame_time, clip.frame_count)?;
        let used: usize = contacts.iter().map(|(_, contacts)| contacts.count()).sum();
        let tone = if used < marks.len() { Tone::Warning } else { Tone::Done };
        self.state
            .tell(tone, format!("{used} of {} contacts lie in this clip, and are in use.", marks.len()));
        self.state.clip_edits(shown).contacts = Some(marks);
        Ok(())
    }

    pub(super) fn borrow_contacts(&mut self, from: ClipPath) {
        let (Some(shown), work) = (self.shown.clone(), self.state.project.work.clone()) else { return };
        self.fetching = Some(Job::start(&self.ctx, move |_| {
            let pipeline = Pipeline::in_project(&from.file, &work, Some(&shown.solved.pipeline))?;
            let named = from.clip.map(|name| pipeline.find_clip(&name)).transpose()?;
            Ok(Fetched::Contacts(
                pipeline.take(named.unwrap_or_else(|| pipeline.source.best_clip()))?.marks(),
                shown,
            ))
        }));
    }

    /// The project takes the character only once the clip is known to be readable with it.
    pub(super) fn try_character(&mut self, shown: Arc<Shown>, body: PathBuf) {
        let mut project = self.state.project.clone();
        project.set_character(shown.file(), Some(body.clone()));
        let work = project.work;
        self.fetching = Some(Job::start(&self.ctx, move |_| {
            Ok(Fetched::Body(
                body,
                Pipeline::in_project(shown.file(), &work, Some(&shown.solved.pipeline))?.into(),
            ))
        }));
    }

    fn keep_drive(&mut self, shown: Arc<Shown>, path: PathBuf) -> Result<(), Failure> {
        if formats::inputs::is_same_file(&path, shown.file()) {
            return Err("That would replace the clips that were driven. Keep it under another name.".into());
        }
        let Some(clip) = self.state.drive.session.as_ref().map(|drive| drive.clip()) else {
            return Ok(());
        };
        // Generated ground is laid along each clip's own path, so the one that was driven on is kept too.
        let is_generated = !matches!(self.state.terrain(&shown).shape, Shape::Mesh(_));
        let driven_on = self.state.drive.session.as_ref().and_then(|drive| drive.ground.as_ref());
        let ground = driven_on.and_then(|ground| ground.mesh()).filter(|_| is_generated);
        self.fetching = Some(Job::start(&self.ctx, move |_| {
            shown.solved.pipeline.export_new_clip(clip, &path)?;
            let ground = ground.map(|mesh| terrain::write_beside(&mesh, &path)).transpose()?;
            let name = Pipeline::open(&path)?.clip_names().concat();
            Ok(Fetched::Drive(path, name, ground))
        }));
        Ok(())
    }

    fn record(&mut self, shown: &Shown, path: PathBuf) {
        let (film, mut options) =
            (Film::of_project(&self.state.snapshot(), &shown.solved), self.state.record);
        if matches!(Kind::of(&path), Ok(Kind::Still)) {
            options.frames = Some([self.state.clock.unwrapped().round() as usize; 2]);
        }
        // A close-up is of one contact, and would go on to film the floor that the foot has left.
        if self.state.camera_before_close_up.is_some()
            && options.shot == record::Shot::Window
            && options.frames.is_none()
        {
            options.shot = record::Shot::Foot;
        }
        // Playing on would take the adapter's time from the recording.
        self.state.clock.pause();
        let job = Job::start(&self.ctx, move |progress| {
            let recorded = record::record(&film, &options, &path, true, progress);
            recorded.map_err(|error| format!("{}: {error}", path.display()))?;
            Ok(Report { news: format!("Recorded {}.", path.display()), ..Report::default() })
        });
        self.writing = Some((Activity::Recording, job));
    }

    pub(super) fn finish_outputs(&mut self) {
        if let Err(error) = self.finish_fetching() {
            self.state.tell(Tone::Error, error);
        }
        let Some(result) = self.writing.as_ref().and_then(|(_, job)| job.poll()) else { return };
        self.writing = None;
        match result {
            Ok(Report { news, warnings, errors, exported }) => {
                self.store.add_exports(exported.iter().cloned().collect());
                self.state.exported.extend(exported);
                self.state.clip_list.refresh();
                warnings.iter().for_each(|warning| self.state.tell(Tone::Warning, warning));
                self.state.messages.extend(errors.iter().skip(1).map(|error| (Tone::Error, error.clone())));
                match errors.first() {
                    None => self.state.tell(Tone::Done, news),
                    Some(first) => {
                        let count = crate::pipeline::words::counted(errors.len(), "file");
                        self.state.tell(Tone::Error, format!("{news} {count} could not be written: {first}"));
                    }
                }
            }
            Err(error) => self.state.tell(Tone::Error, format!("Nothing was written. {error}")),
        }
    }

    fn finish_fetching(&mut self) -> Result<(), Failure> {
        match job::finished(&mut self.fetching).transpose()? {
            Some(Fetched::Contacts(marks, shown)) => self.give_contacts(marks, &shown)?,
            Some(Fetched::Body(body, pipeline)) => {
                self.state.project.set_character(&pipeline.source.file, Some(body));
                let view = &mut self.state.project.view;
                (view.arrangement, view.panes[0]) = (Arrangement::Split, Pane::source());
                self.state.tab = CHARACTER_TAB;
                self.solver.read_ahead = Some(*pipeline);
            }
            Some(Fetched::Drive(path, name, ground)) => {
                let project = &mut self.state.project;
                let driven = (&project.open.file, project.open.clip.as_deref().unwrap_or_default());
                let mut settings = project
                    .work
                    .tuning_of(driven.0, driven.1)
                    .only(|group| matches!(group, "runtime" | "ground"));
                // Its root is scaled already.
                settings.0.insert(project::ROOT_SCALE.to_owned(), 1.0);
                let mut terrain = project.work.terrain_of(driven.0, driven.1).clone();
                terrain.shape = ground.map_or(terrain.shape, Shape::Mesh);
                let terrain = Some(terrain).filter(|terrain| *terrain != project.work.terrain);
                let kept = project.work.clip_mut(&path, &name);
                (kept.settings, kept.terrain) = (settings, terrain);
                project.view.panes[1] = Method::Runtime.into();
                // Listed first, so that opening it does not put the demo away.
                if !project.files.contains(&path) {
                    project.files.push(path.clone());
                }
                self.open(vec![path]);
            }
            None => {}
        }
        Ok(())
    }
}
