//! Fixing a clip ahead of play.

use std::ffi::c_char;
use std::sync::Arc;

use footlock::bake::{Bake, Take};
use footlock::measure::{Figure, Report, Verdict};
use footlock::settings::{Method, Preset, Settings};

use crate::clip::read;
use crate::error::{FootlockStatus, given, guard, slice_mut, text};
use crate::rig::FootlockRig;
use crate::types::*;

pub const FOOTLOCK_VERDICT_GOOD: u32 = 0;
pub const FOOTLOCK_VERDICT_FLAWED: u32 = 1;
pub const FOOTLOCK_VERDICT_POOR: u32 = 2;
pub const FOOTLOCK_VERDICT_UNMEASURED: u32 = 3;

/// What is measured of a clip.
#[repr(C)]
pub struct FootlockFigures {
    /// One of `FOOTLOCK_VERDICT_*`.
    pub verdict: u32,
    /// The mean speed of planted heels and toes, always in cm/s. It is not a number if none is ever planted.
    pub sole_slide: f32,
}

/// Fixes a clip with the `offline` method, and writes as many poses to `fixed`. One that plays in place stays so.
/// `preset` is the text of a preset, or null. `figures` is null, or has room for two: before and after.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn footlock_clip_fix(
    rig: *const FootlockRig,
    clip: *const FootlockClip,
    preset: *const c_char,
    fixed: *mut FootlockTransform,
    figures: *mut FootlockFigures,
) -> FootlockStatus {
    guard(|| unsafe {
        let rig = given(rig.as_ref(), "rig")?;
        let (clip, mut settings) = (read(rig, clip)?, Settings::for_leg(rig.0.leg_length));
        if !preset.is_null() {
            let preset = Preset::from_toml(text(preset, "preset")?)
                .map_err(|error| FootlockStatus::BadSetting.because(error))?;
            settings = preset.settings.rescaled(rig.0.leg_length);
        }
        let fixed = slice_mut(fixed, clip.frame_count * clip.joints.len(), "fixed")?;
        let take = Take::new(Arc::new(rig.0.clone()), &clip, &settings, &Default::default());
        let bake = Bake::solve(
            Arc::new(take.map_err(|error| FootlockStatus::BadRig.because(error))?),
            Method::Offline,
            &settings,
        );
        let result = bake.export_clip();
        fixed
            .iter_mut()
            .zip((0..clip.frame_count).flat_map(|frame| result.pose(frame)))
            .for_each(|(out, own)| *out = own.into());
        if !figures.is_null() {
            figures
                .cast::<[FootlockFigures; 2]>()
                .write([&bake.source.report(), &bake.report].map(figures_of));
        }
        Ok(())
    })
}

fn figures_of(report: &Report) -> FootlockFigures {
    let verdict = match report.verdict {
        Verdict::Good => FOOTLOCK_VERDICT_GOOD,
        Verdict::Flawed => FOOTLOCK_VERDICT_FLAWED,
        Verdict::Poor => FOOTLOCK_VERDICT_POOR,
        _ => FOOTLOCK_VERDICT_UNMEASURED,
    };
    FootlockFigures { verdict, sole_slide: report.get(Figure::SoleSlide).unwrap_or(f32::NAN) }
}
