//! Walks made on the flat, over slopes, stairs and rough ground.

use std::sync::Arc;

use footlock::anim::Part;
use footlock::bake::{Bake, Take};
use footlock::glam::{Vec2, Vec3, Vec3Swizzles};
use footlock::ground::{Ground, Hit};
use footlock::internals::rig::Sole;
use footlock::internals::terrain::TerrainChoice;
use footlock::lock::{FeetInput, FootLock};
use footlock::measure::Figure;
use footlock::repair::FaultKind;
use footlock::settings::Method;

use crate::assert_under;
use crate::subject::{OURS, Subject, figure, furthest_apart};

#[derive(Clone, Copy, Debug)]
enum Shape {
    Slope { degrees: f32 },
    Stairs { riser: f32, offset: f32 },
    Rough { seed: u64 },
}

/// Exact ground that begins at `start`, and rises along `forward`.
struct Field {
    shape: Shape,
    start: Vec2,
    forward: Vec2,
}

impl Field {
    fn height(&self, point: Vec2) -> f32 {
        let (along, across) =
            ((point - self.start).dot(self.forward), (point - self.start).perp_dot(self.forward));
        match self.shape {
            Shape::Slope { degrees } => along * degrees.to_radians().tan(),
            Shape::Stairs { riser, offset } => ((along - 0.8 - offset) / 0.6 + 1.0).floor().max(0.0) * riser,
            Shape::Rough { seed } => {
                let mut random = fastrand::Rng::with_seed(seed);
                0.05 * (std::f32::consts::TAU * (along + random.f32())).sin()
                    * (std::f32::consts::TAU * (across + 0.3 * random.f32())).cos()
            }
        }
    }
}

impl Ground for Field {
    fn probe(&self, point: Vec3, above: f32, below: f32) -> Option<Hit> {
        let slope = |step: Vec2| (self.height(point.xz() + step) - self.height(point.xz() - step)) / 0.004;
        let normal = match self.shape {
            Shape::Stairs { .. } => Vec3::Y,
            _ => Vec3::new(-slope(Vec2::X * 0.002), 1.0, -slope(Vec2::Y * 0.002)).normalize(),
        };
        Some(Hit { height: self.height(point.xz()), normal })
            .filter(|hit| (point.y - below..=point.y + above).contains(&hit.height))
    }
}

fn walk_over(subject: &Subject, shape: Shape, method: Method) -> (Bake, Arc<Field>) {
    let (take, settings) = subject.prepare();
    let (start, end) = (take.tracks.pelvis[0].xz(), take.tracks.pelvis[take.clip.frame_count - 1].xz());
    let field = Arc::new(Field { shape, start, forward: (end - start).normalize() });
    (Bake::solve(Arc::new(Take::clone(&take).on_ground(field.clone(), &settings)), method, &settings), field)
}

fn stays_on_every_ground(subject: &Subject) {
    let stairs = [0.17, -0.17]
        .into_iter()
        .flat_map(|riser| [0.0, 0.15, 0.3, 0.45].map(|offset| Shape::Stairs { riser, offset }));
    let others = [
        Shape::Slope { degrees: 20.0 },
        Shape::Slope { degrees: -20.0 },
        Shape::Rough { seed: 1 },
        Shape::Rough { seed: 2 },
    ];
    let mut faults = Vec::new();
    for (shape, method) in stairs.chain(others).flat_map(|shape| OURS.map(|method| (shape, method))) {
        let (bake, field) = walk_over(subject, shape, method);
        let (mut deepest, mut furthest) = ((0.0, 0), (0.0, 0));
        for (leg, sole) in Sole::all(&bake.take.character).iter().enumerate() {
            for (frame, pose) in bake.tracks.legs[leg].iter().enumerate().skip(bake.tracks.first_frame) {
                let [heel, ball, tip] = sole.points(pose);
                let depth = |point: Vec3| 100.0 * (field.height(point.xz()) - point.y);
                let sole = (0..=10).flat_map(|step| {
                    [heel.lerp(ball, step as f32 / 10.0), ball.lerp(tip, step as f32 / 10.0)]
                });
                deepest = sole
                    .map(depth)
                    .fold(deepest, |worst, depth| if depth > worst.0 { (depth, frame) } else { worst });
                if bake.take.footing.planted[Part::Toe][leg][frame] && depth(ball).abs() > furthest.0 {
                    furthest = (depth(ball).abs(), frame);
                }
            }
        }
        let [slip, toe_pop, pelvis_pop, drop, knee] =
            [Figure::Slip95, Figure::ToePop, Figure::PelvisPop, Figure::PelvisDrop, Figure::KneeChange]
                .map(|name| figure(&bake, name));
        let row = format!(
            "{shape:?} {method}: inside {deepest:.2?}, toe off {furthest:.2?}, slip95 {slip:.2}, toe pop {toe_pop:.1}, pelvis pop {pelvis_pop:.1}, drop {drop:.1}, knee {knee:.0}"
        );
        println!("{row}");
        if deepest.0 > 1.0 || furthest.0 > 1.0 || slip >= if method == Method::Offline { 0.5 } else { 2.0 } {
            faults.push(row);
        }
    }
    assert_eq!(faults.len(), 0, "{faults:#?}");
}

#[test]
fn the_demo_walk_stays_on_every_ground() {
    stays_on_every_ground(&Subject::demo("Walk"));
}

#[test]
#[ignore = "needs FOOTLOCK_CORPUS"]
fn a_captured_walk_stays_on_every_ground() {
    stays_on_every_ground(&Subject::corpus("bvh/cmu_12_01_walk.bvh", ""));
}

fn bake_on(subject: &Subject, ground: &str, method: Method) -> Bake {
    let (take, settings) = subject.prepare();
    let take = ground.parse::<TerrainChoice>().unwrap().put_under(Take::clone(&take), &settings).unwrap();
    Bake::solve(Arc::new(take), method, &settings)
}

const REAL_GROUNDS: [&str; 4] = ["stairs", "stairs,riser=-0.17", "slope", "slope,angle=-20"];

#[test]
fn real_stairs_and_slopes_are_walked_smoothly() {
    for (ground, method) in REAL_GROUNDS.into_iter().flat_map(|ground| OURS.map(|method| (ground, method))) {
        let bake = bake_on(&Subject::demo("Walk"), ground, method);
        let limits = [
            (Figure::ToePop, 2.0),
            (Figure::KneePop, 6.0),
            (Figure::Slip95, 0.5),
            (Figure::Penetration, 0.5),
        ];
        for (name, limit) in limits {
            assert_under!(figure(&bake, name), limit, (name, ground, method));
        }
    }
}

#[test]
fn stairs_are_taken_one_tread_at_a_time_with_a_little_lean() {
    for (riser, method) in [0.17, -0.17].into_iter().flat_map(|riser| OURS.map(|method| (riser, method))) {
        let bake = bake_on(&Subject::demo("Walk"), &format!("stairs,riser={riser}"), method);
        let treads: Vec<f32> = bake.steps().iter().map(|step| (step.position.y / riser).round()).collect();
        assert_eq!(treads, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0], "{riser} {method}");

        let head = bake.take.character.skeleton().find("Head").unwrap();
        let pitch = |bake: &Bake| {
            let up = Vec3::from(bake.world_pose(200.0)[head].translation) - bake.tracks.pelvis[200];
            up.z.atan2(up.y).to_degrees()
        };
        let lean = pitch(&bake) - pitch(&Subject::demo("Walk").bake(Method::None));
        assert!(if riser > 0.0 { 4.0..9.0 } else { -3.0..-1.0 }.contains(&lean), "{riser} {method}: {lean}");
    }
}

#[test]
fn the_stride_shortens_on_a_slope_unless_that_is_switched_off() {
    let share = |shortening: f32| {
        let bake = bake_on(
            &Subject::demo("Walk").set("ground.shorten_stride", shortening),
            "slope",
            Method::Offline,
        );
        (bake.tracks.pelvis[264] - bake.tracks.pelvis[132]).z / (4.0 * 0.66)
    };
    assert!(
        (0.65..0.85).contains(&share(1.0)) && (share(0.0) - 1.0).abs() < 0.02,
        "{} {}",
        share(1.0),
        share(0.0)
    );
}

#[test]
fn level_ground_gives_the_flat_result() {
    let subject = Subject::demo("TurnAndStop").set("motion.root_scale", 1.25);
    for method in OURS {
        let (flat, level) = (subject.bake(method), bake_on(&subject, "slope,angle=0", method));
        assert_under!(furthest_apart(&flat, &level), 0.002, method);
        assert_under!((figure(&flat, Figure::KneePop) - figure(&level, Figure::KneePop)).abs(), 0.2, method);
    }
}

#[test]
fn a_walk_downhill_does_not_crouch() {
    for method in OURS {
        let (bake, _) = walk_over(&Subject::demo("Walk"), Shape::Slope { degrees: -20.0 }, method);
        assert_under!(figure(&bake, Figure::PelvisDrop), 4.0, method);
    }
}

#[test]
fn steep_ground_gets_a_warning() {
    let warns = |degrees| {
        walk_over(&Subject::demo("Walk"), Shape::Slope { degrees }, Method::None)
            .0
            .source
            .faults
            .iter()
            .any(|cause| cause.kind == FaultKind::TooSteep)
    };
    assert!(warns(40.0) && !warns(20.0));
}

#[test]
fn each_plant_of_a_climb_keeps_its_own_height() {
    let (climb, _) =
        walk_over(&Subject::demo("Walk"), Shape::Stairs { riser: 0.17, offset: 0.0 }, Method::Offline);
    let subject = Subject::demo("Walk").with_clip(climb.export_clip()).sliding(1.1);
    for method in OURS {
        let bake = subject.bake(method);
        assert_eq!(
            bake.take.footing.contacts[Part::Toe].count(),
            climb.take.footing.contacts[Part::Toe].count()
        );
        assert!(bake.report.contacts.iter().any(|contact| contact.landing.y > 1.0));
        assert_under!(figure(&bake, Figure::OffFloor), 0.1, method);
        assert_under!(figure(&bake, Figure::PelvisPop), 0.5, method);
        assert_under!(figure(&bake, Figure::Slip95), 0.5, method);
    }
}

#[test]
fn a_game_on_rapier_stairs_gets_the_bakes_poses_without_allocating() {
    let (take, settings) = Subject::demo("Walk").prepare();
    let stairs: TerrainChoice = "stairs".parse().unwrap();
    let take = Arc::new(stairs.put_under(Take::clone(&take), &settings).unwrap());
    let bake = Bake::solve(take.clone(), Method::Runtime, &settings);
    let mut lock = FootLock::new(&take.character, settings.runtime);
    lock.ground_settings = settings.ground;
    let inputs = [0, 1].map(|leg| take.sole_inputs(leg));
    for frame in 0..take.clip.frame_count {
        let (mut pose, soles) = (take.clip.pose(frame), inputs.each_ref().map(|inputs| inputs[frame]));

        let input = take.frame_input(frame, FeetInput::Soles(&soles));
        let usage = crate::allocations::measure(|| {
            lock.update_frame(&mut pose, &input, |ray| ray.cast(take.ground()?)).unwrap();
        });
        assert_eq!(usage.calls, 0);
        assert_eq!(pose, bake.clip.pose(frame));
    }
}
