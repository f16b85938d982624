//! The article's two methods, kept as it describes them.

mod lock;
mod relax;

pub use lock::ArticleLock;

pub(crate) use relax::relax;
