//! Makes the chosen ground, and puts a take on it.

use std::sync::Arc;

use super::choice::{Shape, TerrainChoice};
use super::shapes::{self, Site};
use super::{Terrain, TerrainError};
use crate::bake::{Staged, Take};
use crate::settings::Settings;

impl TerrainChoice {
    /// The terrain for `take`, laid along its path; `None` for its own floor.
    pub fn lay(&self, take: &Staged) -> Result<Option<Terrain>, TerrainError> {
        self.check()?;
        self.lay_on(&Site::of(take))
    }

    pub(super) fn lay_on(&self, site: &Site) -> Result<Option<Terrain>, TerrainError> {
        let mesh = match &self.shape {
            Shape::Flat => return Ok(None),
            Shape::Mesh(path) => return Terrain::open(path).map(Some),
            Shape::Slope => shapes::slope(site, self),
            Shape::Stairs => shapes::stairs(site, self)?,
            Shape::Rough => shapes::rough(site, self)?,
        };
        Terrain::new(mesh).map(Some)
    }

    /// `take` on this ground. One with no legs stays where it is.
    pub fn put_under(&self, take: Take, settings: &Settings) -> Result<Take, TerrainError> {
        let terrain = if take.tracks.legs.is_empty() { None } else { self.lay(&take)? };
        Ok(match terrain {
            Some(terrain) => take.on_ground(Arc::new(terrain), settings),
            None => take,
        })
    }
}
