//! The desktop's own dialog for choosing files.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

/// A dialog that gives nothing sooner than this was never shown.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

/// What a path is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    ReadSeveral,
    Write,
    ReadFolder,
    WriteFolder,
}

impl Access {
    pub fn writes(self) -> bool {
        matches!(self, Self::Write | Self::WriteFolder)
    }
}

#[derive(Debug, PartialEq)]
pub(crate) enum Answer {
    Chosen(Vec<PathBuf>),
    Cancelled,
    Unavailable,
}

impl Answer {
    fn new(mut paths: Vec<PathBuf>, waited: Duration) -> Self {
        // A cancelled zenity gives one path, which is empty.
        paths.retain(|path| !path.as_os_str().is_empty());
        match paths[..] {
            [] if waited < QUICKEST_CANCEL => Self::Unavailable,
            [] => Self::Cancelled,
            _ => Self::Chosen(paths),
        }
    }
}

#[derive(Debug)]
pub(super) struct SystemDialog(Receiver<Answer>);

/// Filters on Linux tell capitals from small letters, and exporters write both.
fn in_any_case(extensions: &[&str]) -> Vec<String> {
    let capitals = extensions.iter().map(|extension| extension.to_uppercase());
    extensions.iter().map(|&extension| extension.to_owned()).chain(capitals).collect()
}

impl SystemDialog {
    /// macOS makes dialogs only on the main thread; waiting for one happens on another.
    pub fn open(ctx: &egui::Context, start: &Path, access: Access, extensions: &[&str]) -> Self {
        let folder = if start.is_dir() { start } else { start.parent().unwrap_or(start) };
        let anything = rfd::AsyncFileDialog::new().set_directory(folder);
        let filtered = anything.clone().add_filter(extensions.join(", "), &in_any_case(extensions));
        let name = start.file_name().unwrap_or_default().to_string_lossy();
        let one: Pin<Box<dyn Future<Output = _> + Send>> = match access {
            Access::ReadSeveral => return Self::wait(ctx, filtered.pick_files()),
            Access::Read => Box::pin(filtered.pick_file()),
            Access::Write => Box::pin(filtered.set_file_name(name).save_file()),
            Access::ReadFolder | Access::WriteFolder => Box::pin(anything.pick_folder()),
        };
        Self::wait(ctx, async { one.await.map(|file| vec![file]) })
    }

    fn wait(
        ctx: &egui::Context,
        files: impl Future<Output = Option<Vec<rfd::FileHandle>>> + Send + 'static,
    ) -> Self {
        let ((sender, receiver), ctx, began) = (channel(), ctx.clone(), Instant::now());
        std::thread::spawn(move || {
            let paths = pollster::block_on(files).into_iter().flatten().map(|file| file.path().to_owned());
            let answer = Answer::new(paths.collect(), began.elapsed());
            if sender.send(answer).is_ok() {
                ctx.request_repaint();
            }
        });
        Self(receiver)
    }

    pub fn poll(&self) -> Option<Answer> {
        self.0.try_recv().ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_path_is_a_cancel_unless_it_comes_at_once() {
        let answer = |path: &str, seconds| Answer::new(vec![path.into()], Duration::from_secs(seconds));
        assert_eq!([answer("", 0), answer("", 2)], [Answer::Unavailable, Answer::Cancelled]);
        assert_eq!(answer("a.fbx", 0), Answer::Chosen(vec!["a.fbx".into()]));
    }

    #[test]
    fn the_filter_takes_capitals_too() {
        assert_eq!(in_any_case(&["fbx", "bvh"]), ["fbx", "bvh", "FBX", "BVH"]);
    }
}
