//! Where a clip takes its joints. Four frames are posed at once, one in each lane of a vector.

use crate::math::wide::widely;
use std::array::from_fn;

use glam::{Mat4, Vec3, Vec3A, Vec4};

use super::Character;
use crate::anim::{Clip, Track};

/// A vector on each of four frames, as its x, y and z.
type Vectors = [Vec4; 3];

/// A joint's axes and place in the world, on four frames.
#[derive(Clone, Copy)]
struct Placed {
    axes: [Vectors; 3],
    origin: Vectors,
}

#[inline(always)]
fn spread(vector: Vec3A) -> Vectors {
    [Vec4::splat(vector.x), Vec4::splat(vector.y), Vec4::splat(vector.z)]
}

#[inline(always)]
fn transposed([a, b, c, d]: [Vec4; 4]) -> [Vec4; 4] {
    let Mat4 { x_axis, y_axis, z_axis, w_axis } = Mat4::from_cols(a, b, c, d).transpose();
    [x_axis, y_axis, z_axis, w_axis]
}

#[inline(always)]
fn vectors_of(track: &Track<Vec3>, [a, b, c, d]: [usize; 4]) -> Vectors {
    if track.is_constant() {
        return spread(track.at(0).into());
    }
    let on = |frame: usize| track.at(frame).extend(0.0);
    let [x, y, z, _] = transposed([on(a), on(b), on(c), on(d)]);
    [x, y, z]
}

impl Placed {
    #[inline(always)]
    fn turned(&self, [x, y, z]: Vectors) -> Vectors {
        let [a, b, c] = &self.axes;
        [a[0] * x + b[0] * y + c[0] * z, a[1] * x + b[1] * y + c[1] * z, a[2] * x + b[2] * y + c[2] * z]
    }

    /// The axes of a child that has these rotations and scales.
    #[inline(always)]
    fn axes_of(&self, [x, y, z, w]: [Vec4; 4], scale: Vectors) -> [Vectors; 3] {
        let (x2, y2, z2) = (x + x, y + y, z + z);
        let (xx, xy, xz, yy, yz, zz) = (x * x2, x * y2, x * z2, y * y2, y * z2, z * z2);
        let (wx, wy, wz) = (w * x2, w * y2, w * z2);
        let [a, b, c] = scale;
        [
            self.turned([(1.0 - (yy + zz)) * a, (xy + wz) * a, (xz - wy) * a]),
            self.turned([(xy - wz) * b, (1.0 - (xx + zz)) * b, (yz + wx) * b]),
            self.turned([(xz + wy) * c, (yz - wx) * c, (1.0 - (xx + yy)) * c]),
        ]
    }
}

impl Character {
    /// For each of `wanted` joints, its place in the world on each of `frames`.
    pub(crate) fn paths(&self, clip: &Clip, wanted: &[usize], frames: &[usize]) -> Vec<Vec<Vec3A>> {
        let joints = &self.skeleton().joints;
        let mut carries = vec![false; joints.len()];
        for &joint in wanted {
            self.skeleton().lineage(joint).skip(1).for_each(|above| carries[above] = true);
        }
        let posed =
            Vec::from_iter((0..joints.len()).filter(|joint| carries[*joint] || wanted.contains(joint)));
        let model = Placed {
            axes: from_fn(|axis| spread(self.world_from_model.matrix3.col(axis))),
            origin: spread(self.world_from_model.translation),
        };
        // The last is the model's own.
        let mut world = vec![model; joints.len() + 1];
        let mut paths = Vec::from_iter(wanted.iter().map(|_| Vec::with_capacity(frames.len() + 3)));
        widely(
            #[inline(always)]
            || {
                for few in frames.chunks(4) {
                    let four: [usize; 4] = from_fn(|lane| few[lane.min(few.len() - 1)]);
                    for &joint in &posed {
                        let (own, parent) =
                            (&clip.joints[joint], world[joints[joint].parent.unwrap_or(joints.len())]);
                        let [x, y, z] = parent.turned(vectors_of(&own.translation, four));
                        world[joint].origin =
                            [parent.origin[0] + x, parent.origin[1] + y, parent.origin[2] + z];
                        if carries[joint] {
                            let on = |lane: usize| Vec4::from(own.rotation.at(four[lane]));
                            world[joint].axes = parent.axes_of(
                                transposed([on(0), on(1), on(2), on(3)]),
                                vectors_of(&own.scale, four),
                            );
                        }
                    }
                    for (path, &joint) in paths.iter_mut().zip(wanted) {
                        let [x, y, z] = world[joint].origin;
                        let [a, b, c, d] = transposed([x, y, z, z]);
                        path.extend([
                            Vec3A::from_vec4(a),
                            Vec3A::from_vec4(b),
                            Vec3A::from_vec4(c),
                            Vec3A::from_vec4(d),
                        ]);
                    }
                }
            },
        );
        paths.iter_mut().for_each(|path| path.truncate(frames.len()));
        paths
    }
}

#[cfg(test)]
mod tests {
    use glam::Quat;

    use super::*;
    use crate::anim::{Asset, Joint, Skeleton};
    use crate::math::Transform;

    #[test]
    fn paths_agree_with_whole_poses_under_uneven_scale() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut vector = || Vec3::from_array(from_fn(|_| 2.0 * random.f32() - 1.0));
        let mut local = || Transform {
            translation: vector(),
            rotation: Quat::from_scaled_axis(vector()),
            scale: vector(),
        };
        let joint = |parent| Joint::new("link", parent, Transform::from_translation(Vec3::X));
        let skeleton = Skeleton { joints: [None, Some(0), Some(1), Some(1), Some(3)].map(joint).into() };
        let poses = Vec::from_iter((0..9).map(|_| Vec::from_iter((0..5).map(|_| local()))));
        let character =
            Character::new(Asset { skeleton, ..Asset::default() }.into(), &Default::default()).unwrap();
        let (joints, frames) = ([4, 0, 2], [3, 0, 7, 8, 2, 2]);
        for (path, joint) in
            character.paths(&Clip::from_poses("", &poses, 0.1), &joints, &frames).iter().zip(joints)
        {
            assert_eq!(path.len(), frames.len());
            for (place, frame) in path.iter().zip(frames) {
                let world = character.skeleton().world_pose(&poses[frame], character.world_from_model);
                assert!(place.distance(world[joint].translation) < 1e-5, "joint {joint}, frame {frame}");
            }
        }
    }
}
