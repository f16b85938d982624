//! The article's two methods, kept as it describes them.

mod lock;
mod relax;

pub use lock::{ArticleLock, ArticleLockSettings};
pub use relax::ArticleOfflineSettings;
pub(crate) use relax::relax;
