use std::fs;
use std::path::Path;

use footlock::internals::record::{Film, Options, RecordError, Shot, record};
use footlock::internals::render::Quality;
use footlock::progress::Progress;
use footlock::settings::Method;
use image::RgbaImage;

use crate::demo::bake;
use crate::staging::red_pixels;

fn film() -> Film {
    let panes =
        [Method::None, Method::Offline].map(|method| (method.label().to_owned(), bake("Walk", 1.25, method)));
    Film {
        panes: panes.into(),
        ghost: None,
        camera: None,
        overlays: Default::default(),
        hidden_meshes: Default::default(),
    }
}

/// A fifth of a second.
fn short() -> Options {
    Options {
        size: [400, 240],
        frames: Some([24, 36]),
        fps: Some(25.0),
        quality: Some(Quality::Low),
        ..Options::default()
    }
}

fn run(options: Options, path: &Path) -> Result<usize, RecordError> {
    record(&film(), &options, path, false, &Progress::default())
}

pub fn open_png(path: impl AsRef<Path>) -> RgbaImage {
    image::open(path).unwrap().into_rgba8()
}

pub fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

/// The mean difference of a colour channel, out of 255.
fn difference(a: &[u8], b: &[u8]) -> f32 {
    std::iter::zip(a, b).map(|(a, b)| f32::from(a.abs_diff(*b))).sum::<f32>() / (0.75 * a.len() as f32)
}

#[test]
fn a_frame_of_a_sequence_equals_a_still_of_it_and_slow_motion_adds_frames_between() {
    let folder = tempfile::tempdir().unwrap();
    let camera = Some(footlock::internals::scene::Camera::default());
    let (film, options) =
        (Film { camera, ..film() }, Options { fps: Some(30.0), contact_strip: false, ..short() });
    let run = |options, name| {
        record(&film, &options, &folder.path().join(name), false, &Progress::default()).unwrap()
    };
    assert_eq!(run(options, "real"), 7);
    assert_eq!(run(Options { speed: 0.25, frames: Some([24, 26]), ..options }, "slow"), 5);
    assert_eq!(run(Options { frames: Some([26, 26]), ..options }, "still.png"), 1);
    let open = |name| open_png(folder.path().join(name));
    assert!(
        open("still.png") == open("real/frame_000001.png")
            && open("still.png") == open("slow/frame_000004.png")
    );
    assert!(open("slow/frame_000000.png") != open("slow/frame_000001.png"));
}

#[test]
fn every_shot_shows_the_sliding_in_the_first_pane_only() {
    let folder = tempfile::tempdir().unwrap();
    for shot in Shot::ALL {
        let path = folder.path().join(format!("{shot:?}.png"));
        run(
            Options {
                shot,
                size: [640, 480],
                frames: Some([104, 160]),
                captions: false,
                contact_strip: false,
                ..short()
            },
            &path,
        )
        .unwrap();
        let picture = open_png(path);
        let (width, height) = if shot == Shot::Still { (640, 240) } else { (320, 480) };
        let red = |x, y| red_pixels(&image::imageops::crop_imm(&picture, x, y, width, height).to_image());
        assert!(red(0, 0) > 5 && red(640 - width, 480 - height) == 0, "{shot:?}: {}", red(0, 0));
    }
}

#[test]
fn a_gif_plays_back_close_to_the_frames_that_it_was_made_from() {
    let folder = tempfile::tempdir().unwrap();
    let options = Options { shot: Shot::Foot, ..short() };
    assert_eq!(run(options, &folder.path().join("frames")).unwrap(), 6);
    run(options, &folder.path().join("walk.gif")).unwrap();
    let mut reading = gif::DecodeOptions::new();
    reading.set_color_output(gif::ColorOutput::RGBA);
    let decoder = reading.read_info(fs::File::open(folder.path().join("walk.gif")).unwrap()).unwrap();
    let frames: Vec<_> = decoder.into_iter().map(Result::unwrap).collect();
    assert_eq!(frames.len(), 6);
    let mut shown = vec![[0; 4]; 400 * 240];
    for (index, frame) in frames.iter().enumerate() {
        for (shown, &pixel) in
            shown.iter_mut().zip(frame.buffer.as_chunks::<4>().0).filter(|(_, pixel)| pixel[3] > 0)
        {
            *shown = pixel;
        }
        let error = difference(
            shown.as_flattened(),
            &open_png(folder.path().join(format!("frames/frame_{index:06}.png"))),
        );
        assert!(frame.delay == 4 && error < 2.0, "frame {index}: {error}");
    }
}

#[test]
#[cfg(feature = "mp4")]
fn an_mp4_of_odd_size_is_made_even_and_holds_every_frame() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("walk.mp4");
    assert_eq!(run(Options { size: [401, 241], ..short() }, &path).unwrap(), 6);
    let bytes = fs::read(path).unwrap();
    let field = |name: &[u8; 4], offset: usize| {
        let at = bytes.windows(4).position(|window| window == name).unwrap() + offset;
        u32::from_be_bytes(bytes[at..at + 4].try_into().unwrap())
    };
    assert_eq!(field(b"stsz", 12), 6, "the count of samples");
    assert_eq!([field(b"tkhd", 80) >> 16, field(b"tkhd", 84) >> 16], [400, 240]);
}

#[test]
fn cancelling_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let (path, progress, film) = (folder.path().join("walk.gif"), Progress::default(), film());
    fs::write(&path, "old").unwrap();
    assert!(matches!(run(short(), &path), Err(RecordError::Exists)));
    let result = std::thread::scope(|scope| {
        let running =
            scope.spawn(|| record(&film, &Options { frames: None, ..short() }, &path, true, &progress));
        while progress.share() == 0.0 && !running.is_finished() {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        progress.cancel();
        running.join().unwrap()
    });
    assert!(matches!(result, Err(RecordError::Cancelled(_))));
    assert_eq!(
        (names_in(folder.path()), fs::read_to_string(path).unwrap()),
        (vec!["walk.gif".into()], "old".into())
    );
}

#[test]
fn new_frames_replace_a_folders_old_ones_and_spare_its_other_files() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["frame_000007.png", "frame_notes.png"] {
        fs::write(folder.path().join(name), "old").unwrap();
    }
    let options = Options { frames: Some([5, 5]), ..short() };
    assert!(matches!(run(options, folder.path()), Err(RecordError::Exists)));
    record(&film(), &options, folder.path(), true, &Progress::default()).unwrap();
    assert_eq!(names_in(folder.path()), ["frame_000000.png", "frame_notes.png"]);
}
