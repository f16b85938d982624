"""Files give what the command line gives."""
import json
from pathlib import Path
from typing import Any

import footlock
import numpy as np
import pytest
from conftest import CORPUS, DEMO, checked_by_command, command, needs_corpus, slide

OPTIONS: list[tuple[dict[str, Any], str]] = [
    ({}, ""),
    ({"method": "runtime", "runtime_blend_in": 0.2, "runtime.drag": False}, "--method runtime --set runtime.blend_in=0.2 --set runtime.drag=off"),
    ({"hold": "toe", "loop": "off", "fps": 50, "root_scale": 0.9}, "--hold toe --loop off --fps 50 --root-scale 0.9"),
    ({"unit": 1.1, "up": "y", "floor": 0.01, "root": "keep"}, "--unit 1.1 --up y --floor 0.01 --root keep"),
    ({"speed": 1.0, "ground": "slope,angle=8"}, "--speed 1.0 --ground slope,angle=8"),
]


def assert_like_command(path: Path, options: dict[str, Any], flags: list[Any], output: Path) -> None:
    clip, theirs = footlock.open(path, **options), checked_by_command(path, *flags)
    before, fixed = clip.check(), clip.fix()
    for report, prefix, figures in ((before, "", "figures"), (fixed.report, "fixed_", "fixed")):
        assert report.figures == pytest.approx(theirs[figures], abs=1e-3)
        assert report.verdict == theirs[f"{prefix}verdict"]
        assert [flaw._asdict() for flaw in report.flaws] == [pytest.approx(flaw, abs=1e-3) for flaw in theirs[f"{prefix}flaws"]]
    assert list(fixed.report.repairs) == [repair["description"] for repair in theirs["repairs"]]
    command("fix", path, *flags, "-o", output)
    written = output.read_bytes()
    fixed.save(output, overwrite=True)
    assert output.read_bytes() == written


@pytest.mark.parametrize(("options", "flags"), OPTIONS)
def test_figures_and_files_equal_the_command_lines(walk: Path, tmp_path: Path, options: dict[str, Any], flags: str) -> None:
    assert_like_command(walk, options, flags.split(), tmp_path / "fixed.fbx")


@needs_corpus
@pytest.mark.parametrize("name", ["bvh/style_transfer_raw.bvh", "fbx/pab_walk.fbx", "gltf/cesium_man.glb", "arrays/omnicontrol_joints.npy"])
def test_so_do_those_of_real_files(name: str, tmp_path: Path) -> None:
    assert_like_command(CORPUS / name, {}, [], tmp_path / Path(name).name)


def test_a_retarget_under_a_preset_does_too(walk: Path, tmp_path: Path) -> None:
    preset = tmp_path / "preset.toml"
    preset.write_text('[retarget]\narm_spread = 10\n[bones.character]\nhead = ""\n')
    character = tmp_path / "character.glb"
    skeleton = footlock.open(DEMO, clip="Idle").motion().skeleton
    skeleton.offsets *= np.array([[1.2] if "Leg" in name or "Foot" in name else [1.0] for name in skeleton.names], dtype=np.float32)
    footlock.from_motion(footlock.Motion(skeleton, 30, [skeleton.rotations] * 2)).fix(method="none").save(character)
    assert_like_command(walk, {"character": character, "preset": preset}, ["--character", character, "--preset", preset], tmp_path / "out.glb")
    assert footlock.open(tmp_path / "out.glb").names == ["motion", "walk"]
    assert footlock.open(walk).retarget(character).fix().motion().skeleton.offsets == pytest.approx(footlock.open(character).motion().skeleton.offsets)


def test_a_fix_plants_the_feet_of_the_saved_file(walk: Path, tmp_path: Path) -> None:
    footlock.open(walk).fix().save(tmp_path / "fixed.bvh")
    assert slide(footlock.open(walk).check()) > 8
    assert slide(footlock.open(tmp_path / "fixed.bvh").check()) < 1.5


def test_export_options_shape_what_is_saved(walk: Path, tmp_path: Path) -> None:
    rate = footlock.open(walk).motion().fps
    footlock.open(walk).fix(frames=(10, 50), resample=rate / 2, contacts_as="events", in_place=True).save(tmp_path / "a.glb")
    assert len(footlock.open(tmp_path / "a.glb").motion().rotations) == 21
    assert json.loads((tmp_path / "a.events.json").read_text())["clips"][0]["frames"] == 21


def test_contacts_are_the_command_lines_and_can_be_given_back(walk: Path, tmp_path: Path) -> None:
    clip = footlock.open(walk)
    contacts, rate = clip.contacts(), clip.motion().fps
    command("contacts", walk, "--parts", "all", "-o", tmp_path / "contacts.json")
    theirs = {name: np.zeros_like(down) for name, down in contacts.items()}
    for mark in json.loads((tmp_path / "contacts.json").read_text())["contacts"]:
        theirs[f"{mark['foot']}_{mark['part']}"][round(mark["start"] * rate) : round(mark["end"] * rate) + 1] = True
    assert sorted(contacts) == ["left_heel", "left_toe", "right_heel", "right_toe"]
    np.testing.assert_equal(contacts, theirs)
    np.testing.assert_equal(clip.contacts(contacts=tmp_path / "contacts.json"), contacts)
    contacts["left_toe"][:] = False
    np.testing.assert_equal(clip.fix(contacts=contacts).contacts(), contacts)


def test_a_file_of_several_clips_is_fixed_whole_and_checked_by_clip() -> None:
    demo = footlock.open(DEMO)
    assert [report.name for report in demo.fix().reports] == demo.names == [clip.check().name for clip in demo.split()]
    assert demo.using(clip=1).names == demo.names[1:2]
    assert demo.using(clip=1).using(clip=None).names == demo.names
    with pytest.raises(ValueError, match="5 clips"):
        demo.check()
    with pytest.raises(ValueError, match="5 clips"):
        demo.fix().motion()


def test_a_doubt_is_a_warning_that_an_option_settles(walk: Path) -> None:
    motion = footlock.open(walk).motion()
    motion.fps /= 4
    with pytest.warns(footlock.FootlockWarning, match="fps=60"):
        clip = footlock.from_motion(motion)
    assert clip.using(fps=motion.fps).warnings == []


def test_every_setting_has_a_keyword(walk: Path) -> None:
    clip = footlock.open(walk)
    words = {"hold.part": "sole", "hold.looping": "auto", "hold.ends": "auto", "repair.root": "auto"}
    words |= {key: "open" for key in clip.settings if key.startswith("answer.")}
    keywords = {key.replace(".", "_"): words.get(key, f"{value:g}") for key, value in clip.settings.items()}
    assert clip.using(**keywords).settings == pytest.approx(clip.settings, rel=1e-4)
    assert clip.using(offline_steps=np.int64(3)).settings["offline.steps"] == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"runtime_blend_inn": 0.1}, "the nearest is \"runtime.blend_in\""),
        ({"runtime_blend_in": 9}, "outside 0 to 0.5"),
        ({"method": "magic"}, "there is no method"),
        ({"up": "sideways"}, "up: "),
        ({"fps": 0}, "frame rate"),
        ({"unit": -1}, "unit"),
        ({"floor": float("nan")}, "floor"),
        ({"clip": "Run"}, "there is no clip"),
        ({"frames": (5, 2)}, "frames"),
        ({"contacts_as": "notes"}, "contacts_as"),
        ({"contacts": {"left_toe": [True]}}, "has 1 frames"),
        ({"contacts": {"left_elbow": [True]}}, "left_elbow"),
    ],
)
def test_a_bad_option_is_a_value_error_that_names_it(walk: Path, options: dict[str, Any], message: str) -> None:
    with pytest.raises(ValueError, match=message):
        footlock.open(walk, **options)


def test_bad_files_are_ordinary_errors_and_nothing_is_replaced(walk: Path, tmp_path: Path) -> None:
    taken = tmp_path / "taken.bvh"
    taken.write_text("mine")
    with pytest.raises(FileNotFoundError, match="missing"):
        footlock.open(tmp_path / "missing.bvh")
    with pytest.raises(ValueError, match="taken"):
        footlock.open(taken)
    with pytest.raises(FileExistsError, match="overwrite=True"):
        footlock.open(walk).fix().save(taken)
    assert taken.read_text() == "mine"


def test_added_steps_are_reported_under_the_runtime_lock(walk: Path, tmp_path: Path) -> None:
    options = {"method": "runtime", "repair_step_distance": 0.04}
    assert_like_command(walk, options, ["--method", "runtime", "--set", "repair.step_distance=0.04"], tmp_path / "fixed.bvh")
    assert any(repair.startswith("Added") for repair in footlock.open(walk, **options).fix().report.repairs)


def test_every_actor_of_a_file_is_fixed(tmp_path: Path) -> None:
    head, motion = DEMO.with_name("demo_rough.bvh").read_text().split("MOTION")
    skeleton, (_, frames, time, *rows) = head.removeprefix("HIERARCHY"), motion.splitlines()
    owned = [skeleton.replace("ROOT ", f"ROOT {owner}:").replace("JOINT ", f"JOINT {owner}:") for owner in ("Ann", "Bo")]
    (path := tmp_path / "two.bvh").write_text("\n".join(["HIERARCHY", *owned, "MOTION", frames, time, *(f"{row} {row}" for row in rows)]))
    with pytest.warns(footlock.FootlockWarning, match='actor="all"'):
        footlock.open(path)
    both = footlock.open(path, actor="all")
    assert [report.name for report in both.fix().reports] == ["two (Ann:Hips)", "two (Bo:Hips)"]
    assert [one.check().verdict for one in both.split()] == ["poor", "poor"]
    with pytest.raises(ValueError, match="Ann:Hips, Bo:Hips"):
        both.check()
    command("fix", path, "--actor", "all", "-o", tmp_path / "theirs.bvh")
    both.fix().save(tmp_path / "ours.bvh")
    assert (tmp_path / "ours.bvh").read_bytes() == (tmp_path / "theirs.bvh").read_bytes()

def test_a_cycle_is_found_cut_and_written_as_the_command_line_does(tmp_path: Path) -> None:
    take = footlock.open(DEMO, clip="TurnAndStop")
    best = take.cycles()[0]
    listed = json.loads(command("cycles", DEMO, "--clip", "TurnAndStop", "--json"))["cycles"][0]
    assert (list(best.frames), best.gait) == (listed["frames"], listed["gait"])
    assert best.speed == pytest.approx(listed["speed"], abs=1e-3)
    take.fix(cycle=best, mirror=True, root_bone="base", name="Go").save(tmp_path / "a.glb")
    command("fix", DEMO, "--clip", "TurnAndStop", "--cycle", "best", "--mirror", "--root-bone", "base", "--name", "Go", "-o", tmp_path / "b.glb")
    assert (tmp_path / "a.glb").read_bytes() == (tmp_path / "b.glb").read_bytes()
    with pytest.raises(ValueError, match="no cycle"):
        take.cycles(frames=(60, 70))
