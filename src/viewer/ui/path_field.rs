//! Choosing a file: by typing, from a listing, or through the system's own dialog where it has one.

use std::path::{MAIN_SEPARATOR, Path, PathBuf, is_separator};

use egui::{Button, Key, ScrollArea, TextEdit, Ui};

use super::system_dialog::{Access, Answer, SystemDialog};

#[derive(Debug)]
pub(crate) struct PathField {
    text: String,
    /// What the field began with. A whole path typed after it takes its place.
    offered: String,
    access: Access,
    extensions: Vec<&'static str>,
    /// A folder as typed, and the names in it; folders end in a separator.
    listing: Option<(String, Vec<String>)>,
    system_dialog: Option<SystemDialog>,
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

    /// Returns whether the user has settled on the path. Without a system dialog, a listing stands in for one.
    pub fn show(&mut self, ui: &mut Ui, has_system_dialog: bool) -> bool {
        let (mut settled, button_width) = (false, if has_system_dialog { 84.0 } else { 0.0 });
        ui.horizontal(|ui| {
            let field =
                TextEdit::singleline(&mut self.text).desired_width(ui.available_width() - button_width - 8.0);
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
            if has_system_dialog && ui.add_enabled(!self.is_browsing(), Button::new("Browse…")).clicked() {
                self.browse(ui.ctx());
            }
        });
        settled | (!self.access.writes() && !has_system_dialog && self.show_listing(ui))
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

    pub fn browse(&mut self, ctx: &egui::Context) {
        self.system_dialog = Some(SystemDialog::open(ctx, &self.path(), self.access, &self.extensions));
    }

    pub fn is_browsing(&self) -> bool {
        self.system_dialog.is_some()
    }

    /// What the system's dialog ended on, once it has. The field takes the first path.
    pub fn poll_system_dialog(&mut self) -> Option<Answer> {
        let answer = self.system_dialog.as_ref()?.poll()?;
        self.system_dialog = None;
        if let Answer::Chosen(paths) = &answer {
            self.text = paths[0].display().to_string();
        }
        Some(answer)
    }
}
