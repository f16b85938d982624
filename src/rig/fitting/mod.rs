//! Fits a character's shapes, once, when they are first asked for.

mod anatomy;
mod skin;
mod stand_in;

use super::physique::{Physique, Shape};
use super::{Character, Humanoid};

impl Character {
    /// Its volume.
    pub(crate) fn physique(&self) -> &Physique {
        self.physique.get_or_init(|| fit(self, &Humanoid::guess(self)))
    }

    /// The same, where a person has had a say in its bone map. The first map that is given stays.
    pub(crate) fn physique_as(&self, humanoid: &Humanoid) -> &Physique {
        self.physique.get_or_init(|| fit(self, humanoid))
    }
}

fn fit(character: &Character, humanoid: &Humanoid) -> Physique {
    let (asset, skeleton) = (&character.asset, character.skeleton());
    let has_skin = !asset.model.own_meshes().is_empty();
    // Some captures have no bone lengths at rest.
    let pose = match asset.clips.first().filter(|_| !has_skin) {
        Some(clip) => clip.pose(clip.frame_count / 2),
        None => skeleton.rest_pose(),
    };
    let world = skeleton.world_pose(&pose, character.world_from_model);
    let anatomy = anatomy::of(character, humanoid, &world);
    let (flesh, is_prop) = match &anatomy {
        Some(anatomy) if !has_skin => (stand_in::flesh(character, anatomy, &world), Vec::new()),
        _ => skin::flesh(character, anatomy.as_ref(), &world),
    };
    let body = anatomy.as_ref().map(|anatomy| (anatomy, &world[..]));
    let shapes = flesh
        .iter()
        .enumerate()
        .filter_map(|(joint, flesh)| Shape::around(flesh, (joint, &world[joint]), body, character.scale()));
    Physique { shapes: shapes.collect(), anatomy, has_skin, is_prop }
}
