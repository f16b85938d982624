//! A bake as the clip that a file gets: travelling, or in place.

use glam::{Affine3A, Vec3};

use super::result::Bake;
use crate::anim::{Clip, ContactMark};
use crate::ik::reach::place_joint;
use crate::rig::{Movers, RootPath};
use crate::settings::Method;

impl Bake {
    /// The clip to write to a file, with its contacts as marks.
    ///
    /// It includes the root scale and remedies that the take was made with. An in-place clip
    /// stays in place unless `motion.add_travel` is on.
    pub fn export_clip(&self) -> Clip {
        if self.is_exported_in_place() {
            self.clip_in_place()
        } else {
            self.shifted(&self.take.travel.exported)
        }
    }

    /// Whether [`Self::export_clip`] leaves out the travel that the take has.
    pub(crate) fn is_exported_in_place(&self) -> bool {
        let travel = &self.take.travel;
        self.take.terrain.is_none()
            && (travel.is_removed || (travel.in_place && travel.exported != travel.shift))
    }

    /// The clip with no travel and no turning. It stays where it starts.
    pub(crate) fn clip_in_place(&self) -> Clip {
        let (character, travel) = (&self.take.character, &self.take.travel);
        if travel.in_place && self.take.terrain.is_none() {
            return self.shifted(&vec![Vec3::Y * travel.shift[0].y; travel.shift.len()]);
        }
        let (mut clip, path) = (self.shifted(&travel.exported), self.root_path());
        if path.moves() {
            let (movers, first) = (Movers::of(character, &clip, &self.tracks), self.tracks.first_frame);
            let back = |frame: usize| {
                if frame < first { Affine3A::IDENTITY } else { path.at(0) * path.at(frame).inverse() }
            };
            movers.apply(character, &mut clip, back);
            movers.place_own_root(character, &mut clip, |_| path.at(0));
        }
        clip
    }

    /// Where a root bone would go under it, as it travels.
    pub(crate) fn root_path(&self) -> RootPath {
        let character = &self.take.character;
        let mut path = RootPath::of(character, &self.tracks).with_start_kept(character.leg_length);
        let heights = self.take.terrain.iter().flat_map(|laid| &laid.plane_heights);
        path.places.iter_mut().zip(heights).for_each(|(place, &height)| place.y = height);
        path
    }

    fn shifted(&self, shifts: &[Vec3]) -> Clip {
        let take = &self.take;
        let planted = match self.method {
            Method::Offline => {
                !self.is_handed_back && take.footing.holds_soles() && take.wishes.range.is_none()
            }
            Method::None => take.wishes.is_finished,
            _ => false,
        };
        let marks = take.marks().into_iter().map(|mark| ContactMark { planted, ..mark }).collect();
        let mut clip = Clip { marks: Some(marks), ..self.clip.clone() };
        if let Some(root) = take.travel.root.filter(|_| shifts.iter().any(|&shift| shift != Vec3::ZERO)) {
            place_joint(&take.character, &mut clip, root, |frame, was| {
                was + shifts[frame] * f32::from(frame >= take.tracks.first_frame)
            });
        }
        clip
    }
}
