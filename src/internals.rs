//! Private parts, opened to our own tests, benchmarks and demo maker. Any release may change them.

#[cfg(feature = "files")]
pub mod mannequin {
    pub use crate::mannequin::*;
}

#[cfg(feature = "files")]
pub mod tune {
    pub use crate::tune::*;
}

#[cfg(feature = "viewer")]
pub mod app {
    pub use crate::app::*;
}

#[cfg(feature = "viewer")]
pub mod record {
    pub use crate::record::*;
}

#[cfg(feature = "viewer")]
pub mod render {
    pub use crate::render::*;
}

#[cfg(feature = "viewer")]
pub mod scene {
    pub use crate::scene::*;
}
