//! A solved clip on its way into a file, with what an engine is told of it.

use glam::{Affine3A, Vec3};

use crate::anim::Clip;
use crate::bake::Bake;
use crate::formats::Played;
use crate::rig::{Movers, RootPath};

/// Soles this near to height zero stand on it, in metres for the reference leg.
const ON_THE_FLOOR: f32 = 0.02;

#[derive(Clone, Debug)]
pub(super) struct Outgoing {
    /// The index of the file's own clip that it takes the place of.
    pub replaces: Option<usize>,
    pub clip: Clip,
    pub played: Played,
    /// Where a root bone is on each frame, if one is wanted.
    pub roots: Vec<Affine3A>,
}

impl Outgoing {
    /// `clip` is the export of `bake`, which `stays` in place or travels. With a root bone, it starts at the origin.
    pub fn new(bake: &Bake, mut clip: Clip, stays: bool, has_root_bone: bool) -> Self {
        let (character, path) = (&bake.take.character, bake.root_path());
        let repeats_first = bake.take.tracks.cycle.map(|cycle| cycle.period < bake.clip.frame_count);
        let (played, mut roots) =
            (Played { repeats_first, distances: distances(&path, repeats_first.is_some()) }, Vec::new());
        if has_root_bone {
            let floor = bake.take.footing.floor.height;
            let is_off = floor.abs() > ON_THE_FLOOR * character.scale() && bake.take.terrain.is_none();
            let home = path.at(0).inverse();
            let moved = Affine3A::from_translation(Vec3::NEG_Y * floor * f32::from(is_off)) * home;
            if !moved.abs_diff_eq(Affine3A::IDENTITY, 1e-5) {
                let motion =
                    |frame: usize| if frame < bake.tracks.first_frame { Affine3A::IDENTITY } else { moved };
                Movers::of(character, &clip, &bake.tracks).apply(character, &mut clip, motion);
            }
            let root =
                |frame: usize| if stays || frame == 0 { Affine3A::IDENTITY } else { home * path.at(frame) };
            roots.extend((0..clip.frame_count).map(root));
        }
        Self { replaces: None, clip, played, roots }
    }
}

/// On each frame, the metres since the start or, if it comes to a stop, the negative metres until then.
fn distances(path: &RootPath, loops: bool) -> Vec<f32> {
    let steps: Vec<f32> = path.places.windows(2).map(|pair| pair[0].distance(pair[1])).collect();
    let slow = 0.25 * steps.iter().copied().fold(0.0, f32::max);
    let stops = !loops
        && steps.first().is_some_and(|&step| step > slow)
        && steps.last().is_some_and(|&step| step < slow);
    let mut distances = vec![0.0];
    steps.iter().for_each(|step| distances.push(distances[distances.len() - 1] + step));
    let zero = if stops { distances[steps.len()] } else { 0.0 };
    distances.into_iter().map(|distance| distance - zero).collect()
}
