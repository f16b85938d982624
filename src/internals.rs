//! Private parts, opened to our own tests, benchmarks and demo maker. Any release may change them.

#[cfg(feature = "files")]
pub mod drive {
    pub use crate::pipeline::drive::*;
}

#[cfg(feature = "files")]
pub mod mannequin {
    pub use crate::body::mannequin::*;
}

#[cfg(feature = "files")]
pub mod tune {
    pub use crate::pipeline::tune::*;
}

#[cfg(feature = "viewer")]
pub mod app {
    pub use crate::viewer::app::*;
}

#[cfg(feature = "viewer")]
pub mod record {
    pub use crate::viewer::record::*;
}

#[cfg(feature = "viewer")]
pub mod render {
    pub use crate::viewer::render::*;
}

#[cfg(feature = "viewer")]
pub mod scene {
    pub use crate::viewer::scene::*;
}
