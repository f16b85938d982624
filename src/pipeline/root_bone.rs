//! Puts the travel of outgoing clips on a root bone, which is added to the file if need be.

use std::path::Path;

use super::error::{PipelineError, Result};
use super::outgoing::Outgoing;
use crate::formats::{Document, Regrown};
use crate::rig::{Character, place_root, self_placed};

/// Fills the bone called `name` in each of `clips`, which are on `character`, for an export of `document` to `path`.
/// Gives the document that has that bone.
pub(super) fn fill(
    name: &str,
    (document, character): (&Document, &Character),
    clips: &mut [Outgoing],
    path: &Path,
) -> Result<Regrown> {
    let (skeleton, is_own) = (character.skeleton(), character.own_joints());
    let refusal = |why: &str| PipelineError::BadOption {
        name: "root bone".to_owned(),
        why: format!("\"{name}\" {why}"),
    };
    let above: Vec<usize> =
        character.rig().pelvis.iter().flat_map(|&pelvis| skeleton.lineage(pelvis)).collect();
    let carrier = above.iter().position(|&joint| skeleton.joints[joint].can_translate);
    let carrier = carrier.ok_or_else(|| refusal("has no hips to carry"))?;
    let (regrown, root) = match skeleton.find(name) {
        Some(root) if above[carrier + 1..].contains(&root) && skeleton.joints[root].can_translate => {
            (Regrown::unchanged(document), root)
        }
        Some(_) => {
            return Err(refusal(
                "is a joint already, but not one that can move apart from the hips and carry them; choose another name",
            ));
        }
        None => {
            let top =
                above.iter().copied().rfind(|&joint| skeleton.joints[joint].is_bone).unwrap_or(above[0]);
            let is_top = |&joint: &usize| {
                let own = &skeleton.joints[joint];
                joint == top || (own.is_bone && is_own[joint] && own.parent == skeleton.joints[top].parent)
            };
            document.with_bone_above(name, &Vec::from_iter((0..is_own.len()).filter(is_top)), path)?
        }
    };
    for Outgoing { clip, roots, .. } in clips.iter_mut().filter(|it| !it.roots.is_empty()) {
        let stays = regrown.spread(&self_placed(character, clip), false);
        *clip = regrown.clip(clip);
        // A held start has been put before the frames that the path is for.
        let lead = clip.frame_count.saturating_sub(roots.len());
        let space = (&regrown.document.asset.skeleton, character.world_from_model);
        place_root(space, clip, (root, &stays), |frame| roots[frame.saturating_sub(lead)]);
    }
    Ok(regrown)
}
