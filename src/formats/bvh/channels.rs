use glam::{Quat, Vec3};

use crate::math::Transform;

/// The part of a transform that a channel sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Position,
    Rotation,
    Scale,
}

/// One column of the motion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Channel {
    pub(super) part: Part,
    /// 0, 1 or 2 for X, Y or Z.
    pub(super) axis: usize,
}

impl Channel {
    pub(super) fn from_name(name: &[u8]) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let (axis, part) = name.split_first()?;
        let part = match part {
            b"position" => Part::Position,
            b"rotation" => Part::Rotation,
            b"scale" => Part::Scale,
            _ => return None,
        };
        Some(Self { part, axis: b"xyz".iter().position(|letter| letter == axis)? })
    }
}

/// One joint's columns, in the file's order.
#[derive(Clone, Debug, Default)]
pub(super) struct Channels(pub(super) Vec<Channel>);

/// As after the `CHANNELS` keyword.
impl std::fmt::Display for Channels {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}", self.0.len())?;
        self.0.iter().try_for_each(|channel| {
            write!(
                formatter,
                " {}{}",
                ["X", "Y", "Z"][channel.axis],
                format!("{:?}", channel.part).to_lowercase()
            )
        })
    }
}

impl Channels {
    pub(super) fn axes(&self, part: Part) -> impl Iterator<Item = usize> + '_ {
        self.0.iter().filter(move |channel| channel.part == part).map(|channel| channel.axis)
    }

    /// The rotation axes, outermost first, followed by any that the joint lacks.
    pub(super) fn rotation_order(&self) -> [usize; 3] {
        let mut order = [0, 1, 2];
        order.sort_by_key(|&axis| self.axes(Part::Rotation).position(|own| own == axis).unwrap_or(3));
        order
    }

    /// The transform that one value for each channel gives to a joint at `offset`.
    #[inline]
    pub(super) fn transform(&self, offset: Vec3, values: &[f32]) -> Transform {
        let mut local = Transform::from_translation(offset);
        for (channel, &value) in self.0.iter().zip(values) {
            match channel.part {
                Part::Position => local.translation[channel.axis] = value,
                Part::Scale => local.scale[channel.axis] = value,
                Part::Rotation if value == 0.0 => {}
                Part::Rotation => {
                    local.rotation *= Quat::from_axis_angle(Vec3::AXES[channel.axis], value.to_radians());
                }
            }
        }
        local
    }
}

/// Where each joint's values start in a row.
pub(super) fn first_columns(joints: &[Channels]) -> Vec<usize> {
    joints.iter().scan(0, |next, channels| Some(std::mem::replace(next, *next + channels.0.len()))).collect()
}
