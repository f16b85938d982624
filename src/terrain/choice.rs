use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::TerrainError;

/// A kind of ground.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    /// The clip's own floor.
    #[default]
    Flat,
    /// A ramp along the clip's path.
    Slope,
    /// Steps along the clip's path.
    Stairs,
    /// Smooth random bumps.
    Rough,
    /// The meshes of a file, in its own place.
    Mesh(PathBuf),
}

impl Shape {
    /// The shapes that need no file, by their names on the command line.
    pub const NAMED: [(&str, Self); 4] =
        [("flat", Self::Flat), ("slope", Self::Slope), ("stairs", Self::Stairs), ("rough", Self::Rough)];
}

/// The ground that the user asked for. Lengths are metres, whatever the character's size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TerrainChoice {
    /// Which of the sizes below apply.
    pub shape: Shape,
    /// How far along the path the flat ends.
    pub start: f32,
    /// A slope's steepness in degrees; negative is downhill.
    pub angle: f32,
    /// The height of a step; negative is downstairs.
    pub riser: f32,
    /// The depth of a step.
    pub tread: f32,
    /// How far bumps reach above and below the floor.
    pub height: f32,
    /// From one bump to the next.
    pub wavelength: f32,
    /// Picks the bumps; a whole number.
    pub seed: f32,
}

impl Default for TerrainChoice {
    fn default() -> Self {
        Self {
            shape: Shape::Flat,
            start: 0.8,
            angle: 20.0,
            riser: 0.17,
            tread: 0.28,
            height: 0.05,
            wavelength: 1.0,
            seed: 1.0,
        }
    }
}

/// One size of a shape.
pub struct Dimension<'a> {
    /// Its name on the command line and in a project.
    pub key: &'static str,
    /// What is written after the number; empty for a whole number.
    pub unit: &'static str,
    /// What it may be.
    pub range: RangeInclusive<f32>,
    /// What it is.
    pub value: &'a mut f32,
}

impl TerrainChoice {
    /// The sizes that the chosen shape has.
    pub fn dimensions(&mut self) -> Vec<Dimension<'_>> {
        let size = |key, unit, range, value| Dimension { key, unit, range, value };
        let start = size("start", "m", 0.0..=10.0, &mut self.start);
        match self.shape {
            Shape::Flat | Shape::Mesh(_) => Vec::new(),
            Shape::Slope => vec![size("angle", "°", -45.0..=45.0, &mut self.angle), start],
            Shape::Stairs => vec![
                size("riser", "m", -0.4..=0.4, &mut self.riser),
                size("tread", "m", 0.15..=2.0, &mut self.tread),
                start,
            ],
            Shape::Rough => vec![
                size("height", "m", 0.0..=0.3, &mut self.height),
                size("wavelength", "m", 0.3..=5.0, &mut self.wavelength),
                size("seed", "", 0.0..=999.0, &mut self.seed),
                start,
            ],
        }
    }

    pub(super) fn check(&self) -> Result<(), TerrainError> {
        match self.clone().dimensions().iter().find(|size| !size.range.contains(size.value)) {
            Some(Dimension { key, range, value, .. }) => Err(TerrainError::Invalid(format!(
                "the ground's {key} is {value}, but must be from {} to {}",
                range.start(),
                range.end()
            ))),
            None => Ok(()),
        }
    }
}

/// A shape's name with any sizes, such as `stairs,riser=-0.17`, or the path of a mesh.
impl FromStr for TerrainChoice {
    type Err = TerrainError;

    fn from_str(text: &str) -> Result<Self, TerrainError> {
        let mut parts = text.split(',').map(str::trim);
        let name = parts.next().unwrap_or_default();
        let Some((name, shape)) =
            Shape::NAMED.into_iter().find(|(known, _)| name.eq_ignore_ascii_case(known))
        else {
            return match PathBuf::from(text) {
                path if path.is_file() => Ok(Self { shape: Shape::Mesh(path), ..Self::default() }),
                _ => Err(TerrainError::Invalid(
                    "expected flat, slope, stairs, rough, or a mesh file that exists".into(),
                )),
            };
        };
        let mut choice = Self { shape, ..Self::default() };
        for part in parts {
            let mut sizes = choice.dimensions();
            let keys: Vec<_> = sizes.iter().map(|size| format!("{}=NUMBER", size.key)).collect();
            let set = part.split_once('=').and_then(|(key, value)| {
                *sizes.iter_mut().find(|size| size.key == key.trim())?.value = value.trim().parse().ok()?;
                Some(())
            });
            let known = if keys.is_empty() { "nothing".to_owned() } else { keys.join(", ") };
            set.ok_or_else(|| {
                TerrainError::Invalid(format!("\"{part}\" is not understood; {name} takes {known}"))
            })?;
        }
        choice.check().map(|()| choice)
    }
}
