//! `--max KEY=VALUE`.

use crate::bake::Bake;
use crate::measure::Figure;
use crate::pipeline::Checked;
use crate::pipeline::parse::parse_finite;
use crate::settings::Method;

/// Goes before a key to mean the figure after the fix, as it does in the JSON report.
const OF_FIX: &str = "fixed.";

/// The most that a figure may be.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limit {
    figure: Figure,
    most: f32,
    /// Whether it is the fix that is judged, and not the clip as it is.
    is_on_fix: bool,
}

fn counts_locks(figure: Figure) -> bool {
    matches!(figure, Figure::LocksRefused | Figure::LocksBroken)
}

/// Whether `figure` tells what a fix did, so that a clip as it is never has it.
fn is_damage(figure: Figure) -> bool {
    use Figure::*;
    counts_locks(figure)
        || matches!(
            figure,
            KneeChange
                | FootChange
                | KneePop
                | ToePop
                | PelvisPop
                | OffFloor
                | PelvisDrop
                | PelvisShift
                | SwingError
        )
}

impl Limit {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim().to_lowercase();
        let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE, such as sole_slide=2")?;
        let key = key.trim().replace('-', "_");
        let name = key.strip_prefix(OF_FIX).unwrap_or(&key);
        let &figure = Figure::ALL.iter().find(|figure| figure.key() == name).ok_or_else(|| {
            let keys: Vec<_> = Figure::ALL.iter().map(|figure| figure.key()).collect();
            format!("there is no figure \"{name}\"; use one of: {}", keys.join(", "))
        })?;
        let most = parse_finite(value.strip_suffix(figure.unit()).unwrap_or(value))?;
        Ok(Self { figure, most, is_on_fix: name != key || is_damage(figure) })
    }

    /// Fails if `method` could never give the figure, so that the limit would pass every clip.
    pub(super) fn require_method(&self, method: Method) -> Result<(), String> {
        let key = self.figure.key();
        if counts_locks(self.figure) && !matches!(method, Method::Runtime | Method::ArticleRuntime) {
            Err(format!("--max {key} judges a lock, so it needs --method runtime or article-runtime"))
        } else if self.is_on_fix && method == Method::None {
            Err(format!("--max {OF_FIX}{key} judges a fix, so it needs a --method other than none"))
        } else {
            Ok(())
        }
    }

    /// Why the clip fails it, in words that follow its name, if it does.
    pub(super) fn fault(&self, checked: &Checked, fixed: Option<&Bake>) -> Option<String> {
        match fixed.filter(|_| self.is_on_fix) {
            Some(bake) => {
                Some(format!("once fixed {}", checked.fault_in(&bake.report, self.figure, self.most)?))
            }
            None => checked.fault_over(self.figure, self.most),
        }
    }
}
