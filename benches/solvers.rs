//! The solvers' speed, as ratios within one run.

#[path = "../tests/support/allocations.rs"]
mod allocations;
#[path = "../tests/support/people.rs"]
mod people;

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use footlock::Adapted;
use footlock::anim::{Clip, Joint, JointTracks, Skeleton};
use footlock::bake::{Bake, Take, TakeOptions};
use footlock::glam::Affine3A;
use footlock::lock::{ContactInput, FootLock};
use footlock::math::Transform;
use footlock::retarget::Person;
use footlock::rig::{Character, RigChoices};
use footlock::settings::{Method, Settings};
use footlock::terrain::{Shape, TerrainChoice};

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
    let mut settings = Settings::for_leg(character.leg_length);
    settings.motion.root_scale = 1.25;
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
    (
        Arc::new(
            Take::new(character.clone(), &clip, &settings, &TakeOptions::default())
                .expect("no contacts are named"),
        ),
        settings,
    )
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
        "10 s clip, whole bake, one thread: offline {:.2} ms, article-offline {:.0} ms: {:.0}x (target 50x, aim 200x)",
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

/// What a game's animation system gives the lock on each frame of a take.
fn frames_of(take: &Take) -> Vec<(Vec<Transform>, Affine3A, [ContactInput; 2])> {
    let inputs: [Vec<ContactInput>; 2] = [0, 1].map(|leg| take.contact_inputs(leg));
    let frame = |frame: usize| {
        (
            take.clip.pose(frame),
            Affine3A::from_translation(take.shift[frame]),
            [inputs[0][frame], inputs[1][frame]],
        )
    };
    (0..take.clip.frame_count).map(frame).collect()
}

fn runtime(character: &Arc<Character>) {
    let (take, settings) = walk(character, 600);
    let (frames, mut lock) = (frames_of(&take), FootLock::new(character, settings.runtime));

    // The demo's skeleton, with chains of three added as fingers are.
    let mut skeleton: Skeleton = character.skeleton().clone();
    let own = skeleton.joints.len();
    for joint in own..65 {
        let parent = if (joint - own).is_multiple_of(3) { own / 2 } else { joint - 1 };
        skeleton.joints.push(Joint::new("finger", Some(parent), frames[1].0[own / 2]));
    }
    let (rest, mut world) = (skeleton.rest_pose(), vec![Affine3A::IDENTITY; 65]);

    let [locking, kinematics] = least(1000, || {
        let mut pose = frames[0].0.clone();
        let locking = seconds(|| {
            for (animated, world_from_model, contacts) in &frames {
                pose.copy_from_slice(animated);
                black_box(lock.update(&mut pose, *world_from_model, contacts, 1.0 / 60.0));
            }
        });
        let kinematics = seconds(|| {
            for _ in &frames {
                skeleton.forward_kinematics(black_box(&rest), Affine3A::IDENTITY, black_box(&mut world));
            }
        });
        [locking, kinematics].map(|time| time / frames.len() as f64)
    });
    println!(
        "runtime frame {:.0} ns, forward kinematics of 65 joints {:.0} ns: {:.2} passes (target under 2)",
        locking * 1e9,
        kinematics * 1e9,
        locking / kinematics
    );
}

/// Each character has its own lock, and is at its own frame of the walk.
fn crowd(character: &Arc<Character>) {
    const STEPS: usize = 20;
    let (flat, settings) = walk(character, 600);
    let stairs = TerrainChoice { shape: Shape::Stairs, ..TerrainChoice::default() };
    let on_stairs = stairs.put_under(Take::clone(&flat), &settings).expect("the walk is short");
    for (name, take) in [("flat", &*flat), ("rapier3d stairs", &on_stairs)] {
        let (frames, mut pose) = (frames_of(take), take.clip.pose(0));
        let mut cost = |count: usize| {
            let mut locks = vec![FootLock::new(character, settings.runtime); count];
            let time = seconds(|| {
                for (step, index) in (0..STEPS).flat_map(|step| (0..count).map(move |index| (step, index))) {
                    let frame = index * 337 % (frames.len() - STEPS) + step;
                    let (animated, world_from_model, contacts) = &frames[frame];
                    pose.copy_from_slice(animated);
                    black_box(locks[index].update_on(
                        &mut pose,
                        *world_from_model,
                        contacts,
                        1.0 / 60.0,
                        take.footing(frame),
                    ));
                }
            });
            time / (STEPS * count) as f64
        };
        let mut mean_cost =
            |count: usize| (0..10_000 / count).map(|_| cost(count)).sum::<f64>() * count as f64 / 1e4;
        let rates = least(2, || [100, 1_000, 10_000].map(&mut mean_cost)).map(|each| 1e-3 / each);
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
        Take::new(source.character().clone(), walk.clip(), &settings, &TakeOptions::default())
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
        "10 s clip, one thread: finding contacts and solving {:.1} ms, with a retarget between them {:.1} ms: {:.2}x (target under 2)",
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
    let parts: [(&str, Part); 5] = [
        ("runtime", runtime),
        ("crowd", crowd),
        ("offline", offline),
        ("length", length),
        ("retarget", retarget),
    ];
    for (name, part) in parts {
        if wanted.as_deref().is_none_or(|wanted| wanted == name) {
            part(&character);
        }
    }
}
