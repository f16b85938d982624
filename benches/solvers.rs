//! The solvers' speed, as ratios within one run.

#[path = "../tests/support/allocations.rs"]
mod allocations;
#[path = "../tests/support/people.rs"]
mod people;

#[path = "../tests/support/toes.rs"]
mod toes;

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use footlock::Adapted;
use footlock::anim::{Clip, Joint, JointTracks, Skeleton};
use footlock::bake::{Bake, Take, TakeChoices};
use footlock::glam::Affine3A;
use footlock::internals::terrain::{Shape, TerrainChoice};
use footlock::lock::{ContactInput, FeetInput, FootLock, FrameInput, SoleInput};
use footlock::math::Transform;
use footlock::retarget::Person;
use footlock::rig::Character;
use footlock::settings::{Method, RigChoices, Settings};

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// The least of each timing over `rounds`. Taking turns spreads the machine's other work over them all.
fn least<const N: usize>(rounds: usize, mut timings: impl FnMut() -> [f64; N]) -> [f64; N] {
    (0..rounds).fold([f64::MAX; N], |least, _| {
        let now = timings();
        std::array::from_fn(|index| least[index].min(now[index]))
    })
}

/// The demo's walk at 1.25 times its root speed, going on for `frames` frames at 60 Hz.
fn walk(character: &Arc<Character>, frames: usize) -> (Arc<Take>, Settings) {
    let (clip, mut settings) = (long_walk(character, frames), Settings::for_leg(character.leg_length));
    settings.motion.root_scale = 1.25;
    let take = Take::new(character.clone(), &clip, &settings, &TakeChoices::default());
    (Arc::new(take.expect("no contacts are named")), settings)
}

fn long_walk(character: &Character, frames: usize) -> Clip {
    let source = &character.asset.clips[0];
    let (period, pelvis) = (source.frame_count - 1, character.rig().pelvis.expect("the demo has legs"));
    let tile = |tracks: &JointTracks| {
        let travel = tracks.translation.at(period) - tracks.translation.at(0);
        let local = |frame: usize| Transform {
            translation: tracks.translation.at(frame % period) + travel * (frame / period) as f32,
            ..tracks.at(frame % period)
        };
        JointTracks::from_transforms(&(0..frames).map(local).collect::<Vec<Transform>>())
    };
    let mut clip =
        Clip { frame_count: frames, joints: source.joints.iter().map(tile).collect(), ..source.clone() };
    // Ends elsewhere than it began, so that no length is taken for a loop.
    let mut last: Vec<Transform> = (0..frames).map(|frame| clip.joints[pelvis].at(frame)).collect();
    last.iter_mut()
        .enumerate()
        .for_each(|(frame, local)| local.translation.y += 0.05 * frame as f32 / frames as f32);
    clip.joints[pelvis] = JointTracks::from_transforms(&last);
    clip
}

/// The mean time of one bake, over `repeats` of them.
fn bake((take, settings): &(Arc<Take>, Settings), method: Method, repeats: usize) -> f64 {
    seconds(|| (0..repeats).for_each(|_| drop(black_box(Bake::solve(take.clone(), method, settings)))))
        / repeats as f64
}

fn one_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread").install(work)
}

fn offline(character: &Arc<Character>) {
    let take = walk(character, 600);
    let [ours, article] = one_thread(|| {
        least(6, || [bake(&take, Method::Offline, 100), bake(&take, Method::ArticleOffline, 1)])
    });
    println!(
        "10 s clip, whole bake, one thread: offline {:.2} ms, article-offline {:.0} ms: {:.0}x (target 200x)",
        ours * 1e3,
        article * 1e3,
        article / ours
    );
}

fn length(character: &Arc<Character>) {
    for (frames, rounds) in [(2_160, 40), (6_000, 20), (21_600, 10), (216_000, 3)] {
        let (short, long) = (walk(character, frames / 10), walk(character, frames));
        // Ten short bakes against one long, so that each is as likely to be disturbed.
        let [tenth, whole, threaded] = least(rounds, || {
            let [tenth, whole] =
                one_thread(|| [bake(&short, Method::Offline, 10), bake(&long, Method::Offline, 1)]);
            [tenth, whole, bake(&long, Method::Offline, 1)]
        });
        let [short_bytes, bytes] = [&short, &long].map(|take| {
            one_thread(|| allocations::measure(|| _ = bake(take, Method::Offline, 1))).peak_bytes as f64
        });
        println!(
            "{frames} frames: {:.1} ms and {:.1} MB, {:.1}x the time and {:.1}x the memory of a tenth (target 12x); {:.2}x on {} threads",
            whole * 1e3,
            bytes / 1e6,
            whole / tenth,
            bytes / short_bytes,
            whole / threaded,
            rayon::current_num_threads()
        );
    }
}

/// Finding contacts, repairing and solving a walk whose root drifts up by 10 cm a second.
fn repair(character: &Arc<Character>) {
    let (settings, pelvis) =
        (Settings::for_leg(character.leg_length), character.rig().pelvis.expect("it has legs"));
    let drifting = |frames: usize| {
        let mut clip = long_walk(character, frames);
        let mut locals: Vec<Transform> = (0..frames).map(|frame| clip.joints[pelvis].at(frame)).collect();
        locals.iter_mut().enumerate().for_each(|(frame, local)| local.translation.y += frame as f32 / 600.0);
        clip.joints[pelvis] = JointTracks::from_transforms(&locals);
        clip
    };
    let fix = |clip: &Clip| {
        let take = Take::new(character.clone(), clip, &settings, &TakeChoices::default());
        let take = take.expect("no contacts are named");
        assert!(take.faults.iter().any(|fault| fault.repair.is_some()), "the drift should be repaired");
        drop(black_box(Bake::solve(Arc::new(take), Method::Offline, &settings)));
    };
    for (frames, rounds) in [(3_600, 12), (36_000, 3)] {
        let (short, long) = (drifting(frames / 10), drifting(frames));
        let [tenths, whole] = one_thread(|| {
            least(rounds, || [seconds(|| (0..10).for_each(|_| fix(&short))), seconds(|| fix(&long))])
        });
        println!(
            "{frames} frames with repair: {:.1} ms, {:.1}x the time of a tenth (target 12x)",
            whole * 1e3,
            10.0 * whole / tenths
        );
    }
}

/// What a game's animation system gives the lock on one frame.
struct Frame {
    pose: Vec<Transform>,
    world_from_model: Affine3A,
    toes: [ContactInput; 2],
    soles: [SoleInput; 2],
}

fn frames_of(take: &Take) -> Vec<Frame> {
    let (toes, soles) =
        ([0, 1].map(|leg| crate::toes::toe_inputs(take, leg)), [0, 1].map(|leg| take.sole_inputs(leg)));
    let frame = |frame: usize| Frame {
        pose: take.clip.pose(frame),
        world_from_model: take.world_from_model(frame),
        toes: toes.each_ref().map(|inputs| inputs[frame]),
        soles: soles.each_ref().map(|inputs| inputs[frame]),
    };
    (0..take.clip.frame_count).map(frame).collect()
}

fn runtime(character: &Arc<Character>) {
    // Two strides, which is short enough to be timed between the machine's other work.
    let (take, settings) = walk(character, 600);
    let (frames, lock) = (frames_of(&take), FootLock::new(character, settings.runtime));
    let (warm_up, frames) = (&frames[..132], &frames[132..264]);

    // The demo's skeleton, with chains of three added as fingers are.
    let mut skeleton: Skeleton = character.skeleton().clone();
    let own = skeleton.joints.len();
    for joint in own..65 {
        let parent = if (joint - own).is_multiple_of(3) { own / 2 } else { joint - 1 };
        skeleton.joints.push(Joint::new("finger", Some(parent), frames[1].pose[own / 2]));
    }
    let (rest, mut world) = (skeleton.rest_pose(), vec![Affine3A::IDENTITY; 65]);

    let mut pose = frames[0].pose.clone();
    let mut play = |lock: &mut FootLock, frames: &[Frame], holds_soles: bool| {
        for frame in frames {
            pose.copy_from_slice(&frame.pose);
            black_box(match holds_soles {
                true => lock
                    .update_frame(
                        &mut pose,
                        &FrameInput::new(frame.world_from_model, FeetInput::Soles(&frame.soles), 1.0 / 60.0),
                        |_| None,
                    )
                    .unwrap(),
                false => lock
                    .update_frame(
                        &mut pose,
                        &FrameInput::new(frame.world_from_model, FeetInput::Toes(&frame.toes), 1.0 / 60.0),
                        |_| None,
                    )
                    .unwrap(),
            });
        }
    };
    let [soles, toes, kinematics] = least(3000, || {
        let [soles, toes] = [true, false].map(|holds_soles| {
            let mut lock = lock.clone();
            play(&mut lock, warm_up, holds_soles);
            seconds(|| play(&mut lock, frames, holds_soles))
        });
        let kinematics = seconds(|| {
            for _ in frames {
                skeleton.forward_kinematics(black_box(&rest), Affine3A::IDENTITY, black_box(&mut world));
            }
        });
        [soles, toes, kinematics].map(|time| time / frames.len() as f64)
    });
    for (name, time) in [("whole foot", soles), ("toe alone", toes)] {
        println!(
            "runtime frame, {name}, {:.0} ns, forward kinematics of 65 joints {:.0} ns: {:.2} passes (target 2.3)",
            time * 1e9,
            kinematics * 1e9,
            time / kinematics
        );
    }
}

/// Each character has its own lock, and is at its own frame of the walk.
fn crowd(character: &Arc<Character>) {
    const STEPS: usize = 66;
    let (flat, settings) = walk(character, 600);
    let stairs = TerrainChoice { shape: Shape::Stairs, ..TerrainChoice::default() };
    let on_stairs = stairs.put_under(Take::clone(&flat), &settings).expect("the walk is short");
    for (name, take) in [("flat", &*flat), ("rapier3d stairs", &on_stairs)] {
        let (frames, mut pose) = (frames_of(take), take.clip.pose(0));
        let mut cost = |count: usize| {
            let mut locks = vec![FootLock::new(character, settings.runtime); count];
            let mut step = |step: usize| {
                for (index, lock) in locks.iter_mut().enumerate() {
                    let number = index * 337 % (frames.len() - STEPS) + step;
                    let frame = &frames[number];
                    let input = take.frame_input(number, FeetInput::Soles(&frame.soles));
                    pose.copy_from_slice(&frame.pose);
                    _ = black_box(lock.update_frame(&mut pose, &input, |ray| ray.cast(take.ground()?)));
                }
            };
            seconds(|| (0..STEPS).for_each(&mut step)) / (STEPS * count) as f64
        };
        let rates = [(100, 40), (1_000, 4), (10_000, 1)]
            .map(|(count, rounds)| 1e-3 / least(rounds, || [cost(count)])[0]);
        println!(
            "{name}: {:.0}, {:.0} and {:.0} characters per ms in crowds of 100, 1,000 and 10,000: each costs {:.2}x as much in the largest",
            rates[0],
            rates[1],
            rates[2],
            rates[0] / rates[2]
        );
    }
}

/// Between two people of 50 joints or more, with every finger moving.
fn retarget(demo: &Arc<Character>) {
    let person = |spine: usize| {
        let asset = people::skinned(people::person(people::MIXAMO, spine));
        let character = Character::new(Arc::new(asset), &RigChoices::default()).expect("it has legs");
        Person::guess(Arc::new(character)).expect("it is a person")
    };
    let (source, target, settings) = (person(3), person(5), Settings::default());
    let performer = Person::guess(demo.clone()).expect("the demo is a person");
    let walk = Adapted::retargeted(&walk(demo, 600).0, &performer, &source, &settings.retarget);
    let read = || {
        Take::new(source.character().clone(), walk.clip(), &settings, &TakeChoices::default())
            .expect("no contacts are named")
    };
    let solve = |take: Take| drop(black_box(Bake::solve(Arc::new(take), Method::Offline, &settings)));
    let onto_target = || {
        let adapted = Adapted::retargeted(&read(), &source, &target, &settings.retarget);
        adapted.take(&settings).expect("both have two legs")
    };
    let [alone, with_retarget] =
        one_thread(|| least(50, || [seconds(|| solve(read())), seconds(|| solve(onto_target()))]));
    println!(
        "10 s clip, one thread: finding contacts and solving {:.1} ms, with a retarget between them {:.1} ms: {:.2}x",
        alone * 1e3,
        with_retarget * 1e3,
        with_retarget / alone
    );
}

type Part = fn(&Arc<Character>);

fn main() {
    let character = Arc::new(
        Character::new(footlock::demo::open().asset, &RigChoices::default()).expect("the demo has a rig"),
    );
    // `cargo bench --bench solvers -- crowd` runs one part.
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let parts: [(&str, Part); 6] = [
        ("runtime", runtime),
        ("crowd", crowd),
        ("offline", offline),
        ("length", length),
        ("repair", repair),
        ("retarget", retarget),
    ];
    for (name, part) in parts {
        if wanted.as_deref().is_none_or(|wanted| wanted == name) {
            part(&character);
        }
    }
}
