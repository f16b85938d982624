//! Private parts, opened to our own tests, benchmarks and demo maker. Any release may change them.

#[cfg(feature = "files")]
pub mod drive {
    pub use crate::lab::drive::*;
}

#[cfg(feature = "files")]
pub mod mannequin {
    pub use crate::mannequin::*;
}

#[cfg(feature = "files")]
pub mod tune {
    pub use crate::lab::tune::*;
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

pub mod article {
    pub use crate::article::*;
}

pub mod ik {
    pub use crate::ik::*;
}

pub mod speed {
    pub use crate::speed::*;
}

#[cfg(feature = "files")]
pub mod terrain {
    pub use crate::terrain::*;
}

#[cfg(feature = "files")]
pub mod game {
    pub use crate::game::*;
}
