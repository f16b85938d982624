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

// Each of these is the public module of its name, with its private parts added.
pub mod bake {
    pub use crate::bake::footsteps::Footstep;
    pub use crate::bake::*;
}
#[cfg(feature = "files")]
pub mod demo {
    pub use crate::demo::facts::{CARRY, ROOT_SCALE, chains, true_contacts};
    pub use crate::demo::*;
}
#[cfg(feature = "files")]
pub mod formats {
    pub use crate::formats::document::{ReadOptions, open_with};
    pub use crate::formats::export::export_with;

    /// Writes whole clips, with no contacts for an engine.
    pub fn export(
        document: &Document,
        export: &Export,
        path: impl AsRef<std::path::Path>,
        overwrite: bool,
    ) -> Result<Exported, FormatError> {
        export_with(document, export, &ExportOptions::default(), path, overwrite)
    }
    pub use crate::formats::format::Format;
    pub use crate::formats::gltf::encode_glb;
    pub use crate::formats::pending::write_whole;
    pub use crate::formats::*;
    pub mod limits {
        pub use crate::formats::limits::*;
    }
}
pub mod math {
    pub use crate::math::geometry::{angle_between, horizontal, shortest_arc, smoothstep};
    pub use crate::math::stats::{mean, median, percentile};
    pub use crate::math::timeline::Timeline;
    pub use crate::math::*;
}
pub mod measure {
    pub use crate::measure::yardstick::{Posed, Yardstick};
    pub use crate::measure::*;
}
pub mod retarget {
    use crate::{anim::Clip, rig::LegTracks, settings::RetargetSettings};

    /// A clip on another body, before its feet are planted.
    pub fn retarget(
        source: &Person,
        clip: &Clip,
        floor_height: f32,
        target: &Person,
        settings: &RetargetSettings,
    ) -> Clip {
        crate::retarget::retarget_read(
            source,
            (clip, &LegTracks::new(source.character(), clip)),
            crate::footing::Floor::level(floor_height),
            target,
            settings,
        )
    }
    pub use crate::retarget::*;
}
pub mod rig {
    pub use crate::rig::detect::{Actor, actors, detect};
    pub use crate::rig::humanoid::{Arm, Humanoid};
    pub use crate::rig::poser::{Poser, SolvedLeg};
    pub use crate::rig::sole::Sole;
    pub use crate::rig::*;
}
pub mod settings {
    pub use crate::settings::rig::REFERENCE_LEG;
    pub use crate::settings::*;
}
