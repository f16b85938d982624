//! Choosing a file: by typing, from a listing, or through the system's own dialog where it has one.

use std::path::{MAIN_SEPARATOR, Path, PathBuf, is_separator};
use std::sync::mpsc::{Receiver, channel};

use egui::{Button, Key, ScrollArea, TextEdit, Ui};

/// What the path is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    Write,
}

#[derive(Debug)]
pub(crate) struct PathField {
    text: String,
    /// What the field began with. A whole path typed after it takes its place.
    offered: String,
    access: Access,
    extensions: Vec<&'static str>,
    /// A folder as typed, and the names in it; folders end in a separator.
    listing: Option<(String, Vec<String>)>,
    system_dialog: Option<Receiver<Option<PathBuf>>>,
    wants_focus: bool,
}

impl PathField {
    pub fn new(start: &Path, access: Access, extensions: &[&'static str]) -> Self {
        let mut text = start.display().to_string();
        if start.is_dir() && !text.ends_with(is_separator) {
            text.push(MAIN_SEPARATOR);
        }
        let extensions = extensions.to_vec();
        Self {
            offered: text.clone(),
            text,
            access,
            extensions,
            listing: None,
            system_dialog: None,
            wants_focus: true,
        }
    }

    /// What was typed, less the quotes that file managers put around a copied path.
    pub fn path(&self) -> PathBuf {
        let typed = Path::new(self.text.trim().trim_matches('"'));
        match (typed.strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => typed.to_owned(),
        }
    }

    pub fn access(&self) -> Access {
        self.access
    }

    /// A choice of format, made by changing how the name ends.
    pub fn extension_button(&mut self, ui: &mut Ui, label: &str, extension: &str) {
        let is_chosen = self.path().extension().unwrap_or_default().eq_ignore_ascii_case(extension);
        if ui.selectable_label(is_chosen, label).clicked() {
            self.text = self.path().with_extension(extension).display().to_string();
        }
    }

    /// Returns whether the user has settled on the path.
    pub fn show(&mut self, ui: &mut Ui) -> bool {
        let mut settled = self.poll_system_dialog();
        ui.horizontal(|ui| {
            let field = TextEdit::singleline(&mut self.text).desired_width(ui.available_width() - 80.0);
            let response = ui.add(field).accessible_name("Path");
            let added = self.text.strip_prefix(&self.offered).unwrap_or_default();
            if added.starts_with(['~', '"']) || Path::new(added).is_absolute() {
                self.text = added.to_owned();
                self.offered.clear();
            }
            settled |= response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if std::mem::take(&mut self.wants_focus) || settled {
                response.request_focus();
                let mut state = TextEdit::load_state(ui.ctx(), response.id).unwrap_or_default();
                let end = egui::text::CCursor::new(self.text.chars().count());
                state.cursor.set_char_range(Some(egui::text::CCursorRange::one(end)));
                state.store(ui.ctx(), response.id);
            }
            if ui.add_enabled(self.system_dialog.is_none(), Button::new("Browse…")).clicked() {
                self.open_system_dialog(ui.ctx());
            }
        });
        settled | (self.access != Access::Write && self.show_listing(ui))
    }

    fn show_listing(&mut self, ui: &mut Ui) -> bool {
        let (folder, prefix) = self.text.split_at(self.text.rfind(is_separator).map_or(0, |at| at + 1));
        let (folder, prefix) = (folder.to_owned(), prefix.to_lowercase());
        let listing = self.listing.take().filter(|(listed, _)| *listed == folder);
        let (_, names) = listing.unwrap_or_else(|| (folder.clone(), self.list(Path::new(&folder))));
        let matches: Vec<_> = names.iter().filter(|name| name.to_lowercase().starts_with(&prefix)).collect();
        let mut settled = false;
        let area = ScrollArea::vertical().max_height(230.0).min_scrolled_height(230.0).auto_shrink(false);
        area.show_rows(ui, ui.spacing().interact_size.y, matches.len(), |ui, rows| {
            for &name in &matches[rows] {
                let row = Button::selectable(false, name).right_text("").truncate();
                if ui.add(row.min_size([ui.available_width(), 0.0].into())).clicked() {
                    let parent = Path::new(&folder).parent().filter(|_| name.starts_with(".."));
                    let path = parent.map_or_else(|| Path::new(&folder).join(name), Path::to_owned);
                    *self = Self::new(&path, self.access, &self.extensions);
                    settled = !name.ends_with(is_separator);
                }
            }
        });
        self.listing = Some((folder, names));
        settled
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let mut names: Vec<_> = entries
            .filter_map(|entry| {
                let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
                let extension = path.extension().unwrap_or_default();
                let wanted = self.extensions.iter().any(|wanted| extension.eq_ignore_ascii_case(wanted));
                match path.is_dir() {
                    _ if name.starts_with('.') => None,
                    true => Some(format!("{name}{MAIN_SEPARATOR}")),
                    false => wanted.then_some(name),
                }
            })
            .chain(folder.parent().map(|_| format!("..{MAIN_SEPARATOR}")))
            .collect();
        names.sort_by_cached_key(|name| (!name.ends_with(is_separator), name.to_lowercase()));
        names
    }

    /// macOS makes dialogs only on the main thread; waiting for one happens on another.
    fn open_system_dialog(&mut self, ctx: &egui::Context) {
        let path = self.path();
        let folder = if path.is_dir() { &path } else { path.parent().unwrap_or(&path) };
        let dialog = rfd::AsyncFileDialog::new().add_filter("Files", &self.extensions).set_directory(folder);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let chosen: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match self.access {
            Access::Write => Box::pin(dialog.set_file_name(name).save_file()),
            _ => Box::pin(dialog.pick_file()),
        };
        let ((sender, receiver), ctx) = (channel(), ctx.clone());
        self.system_dialog = Some(receiver);
        std::thread::spawn(move || {
            if sender.send(pollster::block_on(chosen).map(|file| file.path().to_owned())).is_ok() {
                ctx.request_repaint();
            }
        });
    }

    /// A file to read is settled at once; one to write may still have options to set.
    fn poll_system_dialog(&mut self) -> bool {
        let Some(chosen) = self.system_dialog.as_ref().and_then(|it| it.try_recv().ok()) else {
            return false;
        };
        self.system_dialog = None;
        let Some(path) = chosen else { return false };
        self.text = path.display().to_string();
        self.access != Access::Write
    }
}
