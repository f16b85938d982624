//! Generated ground that grows around a character who is free to go anywhere.

use std::sync::Arc;

use glam::Vec3;

use super::shapes::Site;
use super::{Shape, Terrain, TerrainChoice};
use crate::bake::Staged;

/// The ground reaches at least this far around the character, in metres for the reference leg.
const AROUND: f32 = 4.0;

pub(crate) struct Following {
    pub choice: TerrainChoice,
    site: Site,
    around: f32,
    pub terrain: Option<Arc<Terrain>>,
}

impl Following {
    /// The ground that `take` would be put on, unless that is flat or a file.
    pub fn new(choice: &TerrainChoice, take: &Staged) -> Option<Self> {
        let is_generated = !matches!(choice.shape, Shape::Flat | Shape::Mesh(_)) && choice.check().is_ok();
        let around = AROUND * take.character.scale();
        is_generated.then(|| Self { choice: choice.clone(), site: Site::of(take), around, terrain: None })
    }

    /// Lays more of the same ground if `place` is near its edge. What lies behind is kept while there is room.
    pub fn follow(&mut self, place: Vec3) {
        if self.terrain.is_some() && self.site.holds(place, self.around) {
            return;
        }
        let near = self.site.around(place, 2.0 * self.around);
        let sites = [self.site.joined(&near), near];
        if let Some((terrain, site)) =
            sites.into_iter().find_map(|it| Some((self.choice.lay_on(&it).ok()??, it)))
        {
            (self.terrain, self.site) = (Some(Arc::new(terrain)), site);
        } else {
            // Ground this fine cannot be laid so wide. Trying again on every step would stall the drive.
            self.around *= 0.5;
        }
    }
}
