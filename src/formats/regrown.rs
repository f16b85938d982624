//! A document with another bone or with fewer clips, for one export to start from.

use std::path::Path;
use std::sync::Arc;

use super::document::{Document, ReadOptions, Source, parse};
use super::error::{FormatError, Problem, Result};
use super::format::Format;
use super::shaping::ExportOptions;
use super::{bvh, fbx, gltf};
use crate::anim::{Asset, Clip, Joint, JointTracks, Model, Skeleton};
use crate::math::Transform;

/// A document whose joints may have moved to other indices.
pub(crate) struct Regrown {
    pub document: Document,
    /// For each joint as it was, its index now.
    indices: Vec<usize>,
}

impl Regrown {
    pub fn unchanged(document: &Document) -> Self {
        Self { document: document.clone(), indices: (0..document.asset.skeleton.joints.len()).collect() }
    }

    /// `values`, which are for the joints as they were, with `new` for one that was added.
    pub fn spread<T: Clone>(&self, values: &[T], new: T) -> Vec<T> {
        let mut spread = vec![new; self.document.asset.skeleton.joints.len()];
        self.indices.iter().zip(values).for_each(|(&index, value)| spread[index] = value.clone());
        spread
    }

    pub fn clip(&self, clip: &Clip) -> Clip {
        let mut clip = Clip {
            joints: self.spread(&clip.joints, JointTracks::constant(Transform::IDENTITY)),
            ..clip.clone()
        };
        clip.morphs.iter_mut().for_each(|morph| morph.node = self.indices[morph.node]);
        clip
    }

    pub fn model(&self, model: &Model) -> Arc<Model> {
        let mut model = model.clone();
        for mesh in &mut model.meshes {
            let joints = mesh.skin.iter_mut().map(|bound| &mut bound.joint).chain(&mut mesh.node);
            joints.for_each(|joint| *joint = self.indices[*joint]);
        }
        model.into()
    }
}

impl Document {
    /// Whether an export to `path` still has the clips that it does not replace.
    pub(crate) fn keeps_other_clips(&self, path: &Path, options: &ExportOptions) -> bool {
        let is_kept = matches!(
            (Format::of(path), &*self.source),
            (Some(Format::Gltf | Format::Glb), Source::Gltf(_)) | (Some(Format::Fbx), Source::Fbx(_))
        );
        is_kept && !options.is_alone
    }

    /// For an export to `path` that is to have no other clip than the one at the index `kept`. Also gives its index then.
    pub(crate) fn with_no_clip_but(
        &self,
        kept: Option<usize>,
        path: &Path,
    ) -> Result<(Self, Option<usize>), FormatError> {
        let fewer = match &*self.source {
            Source::Gltf(source) if self.is_patched_by(path) => {
                self.of_gltf(gltf::with_no_clip_but(source, kept))
            }
            Source::Fbx(source) if self.is_patched_by(path) => {
                fbx::with_no_take_but(source, kept).and_then(|bytes| self.reread(bytes))
            }
            Source::Numpy(_) if self.is_patched_by(path) && self.asset.clips.len() > 1 => Err(
                Problem::Unsupported("the clips of an array are split into .glb, .fbx or .bvh files".into()),
            ),
            _ => return Ok((self.clone(), kept)),
        };
        Ok((fewer.map_err(|problem| problem.in_file(&self.path))?, kept.map(|_| 0)))
    }

    /// For an export to `path`, with a bone called `name` put over the joints `tops`, which share a parent. No joint moves.
    /// Also gives that bone's index.
    pub(crate) fn with_bone_above(
        &self,
        name: &str,
        tops: &[usize],
        path: &Path,
    ) -> Result<(Regrown, usize), FormatError> {
        let skeleton = &self.asset.skeleton;
        let document = match &*self.source {
            _ if !self.is_patched_by(path) => return Ok(self.with_joint_put_in(name, tops)),
            Source::Bvh(source) => {
                bvh::with_root(source, skeleton, name).and_then(|bytes| self.reread(bytes))
            }
            Source::Gltf(source) => self.of_gltf(gltf::with_bone_above(source, skeleton, name, tops)),
            Source::Fbx(source) => {
                fbx::with_bone_above(source, skeleton, name, tops).and_then(|bytes| self.reread(bytes))
            }
            _ => Err(Problem::Unsupported(
                "an array has a fixed set of joints; write a root bone to .fbx, .glb or .bvh".into(),
            )),
        };
        let matched = |document: Document| {
            let (indices, added) =
                matched(skeleton, &document.asset.skeleton, name, matches!(*self.source, Source::Bvh(_)))
                    .ok_or_else(|| {
                        Problem::Unsupported(format!(
                            "a bone \"{name}\" cannot be added without changing its skeleton"
                        ))
                    })?;
            Ok((Regrown { document, indices }, added))
        };
        document.and_then(matched).map_err(|problem| problem.in_file(&self.path))
    }

    fn with_joint_put_in(&self, name: &str, tops: &[usize]) -> (Regrown, usize) {
        let (old, added) = (&self.asset.skeleton.joints, tops[0]);
        let indices: Vec<usize> = (0..old.len()).map(|joint| joint + usize::from(joint >= added)).collect();
        let mut joints = old.clone();
        for (index, joint) in joints.iter_mut().enumerate() {
            joint.parent =
                if tops.contains(&index) { Some(added) } else { joint.parent.map(|parent| indices[parent]) };
        }
        joints.insert(added, Joint::new(name, old[added].parent, Transform::IDENTITY));
        let asset = Asset { skeleton: Skeleton { joints }, ..Asset::clone(&self.asset) };
        let mut regrown = Regrown {
            document: Self { asset: asset.into(), added_joint: Some(added), ..self.clone() },
            indices,
        };
        let (clips, model) = (
            self.asset.clips.iter().map(|clip| regrown.clip(clip)).collect(),
            regrown.model(&self.asset.model),
        );
        let asset = Arc::make_mut(&mut regrown.document.asset);
        (asset.clips, asset.model) = (clips, model);
        (regrown, added)
    }

    fn reread(&self, bytes: impl Into<super::bytes::Bytes>) -> Result<Self> {
        let frame_rate =
            self.asset.clips.first().filter(|_| matches!(*self.source, Source::Bvh(_))).map(Clip::fps);
        parse(&self.path, bytes.into(), ReadOptions { frame_rate }, &[])
    }

    fn of_gltf(&self, read: Result<(Asset, gltf::Source)>) -> Result<Self> {
        read.map(|(asset, source)| Self {
            asset: asset.into(),
            source: Source::Gltf(source).into(),
            ..self.clone()
        })
    }
}

/// For each joint of `old`, its index in `new`, and that of the one called `name` that `new` has besides. `None` if
/// any has another rest pose, unless that `may_differ`.
fn matched(old: &Skeleton, new: &Skeleton, name: &str, may_differ: bool) -> Option<(Vec<usize>, usize)> {
    let added = new.find(name).filter(|_| new.joints.len() == old.joints.len() + 1)?;
    let (mut indices, mut is_taken) = (Vec::<usize>::new(), vec![false; new.joints.len()]);
    is_taken[added] = true;
    for joint in &old.joints {
        let parent = joint.parent.map(|parent| indices[parent]);
        let is_in_place =
            |&index: &usize| !is_taken[index] && new.lineage(index).skip(1).find(|&it| it != added) == parent;
        // Readers number the nodes that have no name, and those numbers change.
        let index = (0..is_taken.len())
            .filter(is_in_place)
            .min_by_key(|&index| new.joints[index].name != joint.name)?;
        let (was, now) = (joint.rest.to_affine(), new.joints[index].rest.to_affine());
        (may_differ || was.abs_diff_eq(now, 1e-4 * (1.0 + was.translation.length()))).then_some(())?;
        is_taken[index] = true;
        indices.push(index);
    }
    Some((indices, added))
}
