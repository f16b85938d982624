//! A new binary scene from any asset, in centimetres with Y up.

use glam::{Affine3A, Vec3};

use super::clock::{TICKS_PER_SECOND, frame_ticks, is_usual, rate_of, set_scene_rate, time_property};
use super::curve::Style;
use super::file::File;
use super::meshes::{self, PERCENT};
use super::nodes::Nodes;
use super::record::Record;
use super::scene::{Scene, plain_name};
use super::take::Take;
use crate::anim::{Asset, Clip};
use crate::formats::details::Details;
use crate::formats::encoded::{Counterpart, Encoded, Expected, Export, Shaping};
use crate::formats::error::Result;
use crate::formats::world_space::exported_asset;

/// FBX's own unit, in which Maya, Unity and Unreal take a file with no scale on its root.
const UNITS_PER_METRE: f32 = 100.0;
/// The rate of a scene with no take.
const USUAL_RATE: f64 = 30.0;

pub(in crate::formats) fn convert(
    source: &Asset,
    export: &Export,
    details: &Details,
    shaping: &Shaping,
) -> Result<Encoded> {
    let file_from_world = Affine3A::from_scale(Vec3::splat(UNITS_PER_METRE));
    let asset = exported_asset(source, export, file_from_world);
    let scene_rate = asset.clips.first().map_or(USUAL_RATE, rate_of);
    let mut scene = Scene::new(empty_file(asset.clips.first(), scene_rate));
    let mut nodes = Nodes::add(&mut scene, &asset);
    let shapes = meshes::add_model(&mut scene, &mut nodes, &asset, details)?;
    let animated = nodes.animated();
    for clip in &asset.clips {
        let ticks = frame_ticks(0.0, rate_of(clip), clip.frame_count, TICKS_PER_SECOND);
        let take = Take::add(&mut scene, &animated, &asset.skeleton, clip, ticks);
        if rate_of(clip) != scene_rate || !is_usual(scene_rate) {
            take.state_rate(&mut scene, rate_of(clip));
        }
        for morph in &clip.morphs {
            let channels = shapes.iter().filter(|shapes| shapes.joint == morph.node);
            for (&channel, weights) in channels.flat_map(|shapes| shapes.channels.iter().zip(&morph.weights))
            {
                let values = (0..clip.frame_count).map(|frame| PERCENT * weights.at(frame));
                take.animate_number(
                    &mut scene,
                    channel,
                    "DeformPercent",
                    &take.on_frames(values, Style::LINEAR),
                );
            }
        }
        take.add_contact_curves(&mut scene, &animated, &asset.skeleton, shaping.contact_curves(clip));
    }
    let expected = Expected {
        joints: animated.iter().map(|node| Counterpart::with_same_axes(node.joint, node.joint)).collect(),
        names: Some(nodes.joint_names.clone()),
        ..Expected::in_space(file_from_world.inverse(), asset.clips.len())
    };
    Ok(Encoded::new(scene.encode()?, expected))
}

/// Everything but the objects. A program that opens it shows `first`.
fn empty_file<'a>(first: Option<&Clip>, rate: f64) -> File<'a> {
    let axes = [("UpAxis", 1), ("FrontAxis", 2), ("CoordAxis", 0), ("OriginalUpAxis", 1)];
    let axes =
        axes.into_iter().flat_map(|(name, axis)| [(name.to_owned(), axis), (format!("{name}Sign"), 1)]);
    let axes = axes.map(|(name, value)| Record::property(&name, "int", "Integer", "").int(value));
    let units = ["UnitScaleFactor", "OriginalUnitScaleFactor"]
        .map(|name| Record::property(name, "double", "Number", "").number(1.0));
    let stop = first.map_or(0.0, |clip| (clip.frame_count - 1) as f64 / rate * TICKS_PER_SECOND);
    let span = [time_property("TimeSpanStart", 0), time_property("TimeSpanStop", stop.round() as i64)];
    let mut settings = Record::new("GlobalSettings").with([
        Record::new("Version").int(1000),
        Record::new("Properties70").with(axes.chain(units).chain(span)),
    ]);
    set_scene_rate(&mut settings, rate);

    let name = first.map(|clip| plain_name(&clip.name)).unwrap_or_default();
    let document = Record::new("Document").long(1).text("Scene").text("Scene").with([
        Record::new("Properties70")
            .with([Record::property("ActiveAnimStackName", "KString", "", "").text(&name)]),
        Record::new("RootNode").long(0),
    ]);
    let defined = Record::new("ObjectType").text("GlobalSettings").with([Record::new("Count").int(1)]);
    let mut file = File::fresh();
    file.root.children.extend([
        settings,
        Record::new("Documents").with([Record::new("Count").int(1), document]),
        Record::new("References").with([]),
        Record::new("Definitions").with([
            Record::new("Version").int(100),
            Record::new("Count").int(1),
            defined,
        ]),
        Record::new("Objects").with([]),
        Record::new("Connections").with([]),
        Record::new("Takes").with([Record::new("Current").text(&name)]),
    ]);
    file
}
