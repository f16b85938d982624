//! Generated and loaded ground, and the steps taken on it.

use std::process::Command;
use std::sync::Arc;

use footlock::anim::{Asset, Joint, Skeleton};
use footlock::bake::Bake;
use footlock::glam::Vec3;
use footlock::ground::Ground;
use footlock::internals::formats;
use footlock::internals::rig::Sole;
use footlock::internals::terrain::TerrainChoice;
use footlock::math::Transform;
use footlock::measure::Figure;
use footlock::settings::{Method, Settings};

use crate::demo::bake;

pub fn bake_on(clip: &str, ground: &str, method: Method) -> Arc<Bake> {
    let (take, settings) = ((*bake(clip, 1.0, Method::None).source).clone(), Settings::default());
    let take = ground.parse::<TerrainChoice>().unwrap().put_under(take, &settings).unwrap();
    Arc::new(Bake::solve(Arc::new(take), method, &settings))
}

#[test]
fn each_shape_has_the_sizes_that_were_asked_for() {
    let take = bake("Walk", 1.0, Method::None).take.clone();
    let lay = |ground: &str| ground.parse::<TerrainChoice>().unwrap().lay(&take).unwrap().unwrap();
    let hit = |ground: &str, z: f32| lay(ground).probe(Vec3::new(0.0, 0.0, z), 9.0, 9.0).unwrap();
    let slope = hit("slope,angle=-20,start=1", 3.0);
    assert!(
        (slope.height + 2.0 * 20_f32.to_radians().tan()).abs() < 2e-3
            && (slope.normal.y.acos().to_degrees() - 20.0).abs() < 0.01
    );
    for (z, steps) in [(0.95, 0.0), (1.05, 1.0), (1.45, 1.0), (1.55, 2.0)] {
        assert!((hit("Stairs, riser=0.2, tread=0.5, start=1", z).height - 0.2 * steps).abs() < 1e-3, "{z}");
    }
    let bumps = |seed: u32| {
        let rough = lay(&format!("rough,seed={seed}"));
        (0..400)
            .map(|at| {
                rough
                    .probe(Vec3::new((at % 5) as f32 * 0.2, 0.0, 1.0 + at as f32 * 0.01), 1.0, 1.0)
                    .unwrap()
                    .height
            })
            .collect::<Vec<_>>()
    };
    let highest = bumps(1).into_iter().map(f32::abs).fold(0.0, f32::max);
    assert!((0.04..0.051).contains(&highest) && bumps(1) == bumps(1) && bumps(1) != bumps(2), "{highest}");
}

#[test]
fn the_demos_shoes_stay_out_of_the_ground_and_do_not_slip() {
    let grounds = ["slope", "slope,angle=-20", "stairs", "stairs,riser=-0.17", "rough"];
    let mut faults = Vec::new();
    for (ground, (method, most_slip)) in grounds
        .into_iter()
        .flat_map(|ground| [(Method::Offline, 0.5), (Method::Runtime, 2.0)].map(|it| (ground, it)))
    {
        let bake = bake_on("Walk", ground, method);
        let terrain = bake.take.ground().unwrap();
        let soles = bake
            .tracks
            .legs
            .iter()
            .zip(Sole::all(&bake.take.character))
            .flat_map(|(track, sole)| track.iter().flat_map(move |leg| sole.points(leg)));
        let deepest =
            soles.map(|point| terrain.probe(point, 1.0, 1.0).unwrap().height - point.y).fold(0.0, f32::max);
        let slip = bake.report.get(Figure::Slip95).unwrap();
        faults.extend(
            (deepest > 0.01 || slip > most_slip)
                .then(|| format!("{ground}, {method:?}: {deepest} m in, slip95 {slip}")),
        );
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn each_plant_is_one_step_across_a_loops_seam_too() {
    for method in [Method::None, Method::Offline, Method::Runtime, Method::ArticleRuntime] {
        let walk = bake("Walk", 1.0, method);
        assert_eq!(walk.steps().len(), 8, "{method:?}");
        let ticks = (0..352).map(|tick| f64::from(tick) * 2.25 + 20.0);
        let steps: Vec<_> =
            ticks.flat_map(|at| walk.steps_between(at, at + 2.25).collect::<Vec<_>>()).collect();
        assert_eq!(steps.len(), 24, "{method:?}");
        for pair in steps.windows(2) {
            let stride = pair[1].position - pair[0].position;
            assert!(
                pair[0].leg != pair[1].leg
                    && pair[1].frame - pair[0].frame == 33
                    && (stride.z - 0.66).abs() < 0.02,
                "{method:?}: {pair:?}"
            );
        }
    }
}

#[test]
fn fix_bakes_a_mesh_and_steps_lists_the_treads() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    std::fs::write(at("demo.glb"), include_bytes!("../../assets/demo.glb")).unwrap();
    // A platform 0.3 m high and 40 m square.
    let platform = Transform { scale: Vec3::new(100.0, 0.25, 100.0), ..Transform::IDENTITY };
    let skeleton = Skeleton { joints: vec![Joint::new("platform", None, platform)] };
    let asset = Asset { skeleton, model: Arc::new(crate::block::block()), ..Asset::default() };
    std::fs::write(at("platform.glb"), formats::encode_glb(&asset).unwrap()).unwrap();
    let run = |arguments: &str| {
        Command::new(env!("CARGO_BIN_EXE_footlock"))
            .current_dir(folder.path())
            .args(arguments.split(' '))
            .output()
            .unwrap()
    };

    assert!(run("fix demo.glb --clip Walk --ground platform.glb -o up.glb").status.success());
    let hips = |name| {
        let asset = formats::open(at(name)).unwrap().asset;
        asset.clips[0].joints[asset.skeleton.find("Hips").unwrap()].translation.at(15).y
    };
    assert!((hips("up.glb") - hips("demo.glb") - 0.3).abs() < 0.01);

    for name in ["steps.csv", "steps.json"] {
        assert!(run(&format!("steps demo.glb --clip Walk --ground stairs -o {name}")).status.success());
    }
    let json: serde_json::Value = serde_json::from_slice(&std::fs::read(at("steps.json")).unwrap()).unwrap();
    let risers: Vec<f64> = json["steps"]
        .as_array()
        .unwrap()
        .iter()
        .map(|step| step["position"][1].as_f64().unwrap() / 0.17)
        .collect();
    assert!(
        risers.len() == 8
            && risers[7] > 6.5
            && risers.iter().all(|count| (count - count.round()).abs() < 0.02),
        "{risers:?}"
    );
    assert!(std::fs::read_to_string(at("steps.csv")).unwrap().starts_with("foot,time,frame,x,y,z\nleft,"));

    for (ground, cause) in
        [("lava", "expected flat"), ("slope,angle=80", "from -45 to 45"), ("stairs,angle=3", "riser=NUMBER")]
    {
        let output = run(&format!("check demo.glb --ground {ground}"));
        assert!(
            output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{ground}"
        );
    }
}
