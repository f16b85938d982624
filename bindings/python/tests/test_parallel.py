"""Batches, threads, pickles and other processes."""
import multiprocessing
import pickle
import shutil
import sys
import threading
from pathlib import Path

import footlock
import numpy as np
import pytest


def test_a_batch_gives_what_each_call_would_in_order(walk: Path) -> None:
    clip = footlock.open(walk)
    clips = [clip.using(root_scale=scale) for scale in (0.7, 0.8, 0.9, 1.1)]
    assert footlock.check_all(clips) == [it.check() for it in clips]
    assert [it.report for it in footlock.fix_all(clips, method="runtime")] == [it.fix(method="runtime").report for it in clips]
    motion = clip.motion()
    arrays = {"joints": motion.positions(), "parents": motion.skeleton.parents, "fps": motion.fps}
    assert [it.name for it in footlock.check_all([walk, str(walk), motion, arrays])] == ["walk", "walk", "walk", "arrays"]


def test_a_batch_raises_its_first_error_or_keeps_going(walk: Path) -> None:
    items = [walk, walk.with_name("missing.bvh"), walk]
    with pytest.raises(FileNotFoundError, match="in item 1"):
        footlock.check_all(items)
    assert [type(it) for it in footlock.fix_all(items, keep_going=True)] == [footlock.Fixed, FileNotFoundError, footlock.Fixed]
    with pytest.raises(TypeError):
        footlock.check_all(str(walk))


def test_other_threads_run_during_a_fix(walk: Path) -> None:
    clip, go = footlock.open(walk), threading.Event()
    order: list[str] = []

    def run_other() -> None:
        go.wait()
        order.append("other")

    other = threading.Thread(target=run_other)
    other.start()
    interval = sys.getswitchinterval()
    # The interpreter now never takes the GIL from a thread, so the other runs only if the fix gives it up.
    sys.setswitchinterval(1000)
    try:
        go.set()
        for _ in range(50):
            clip.fix()
            if order:
                break
        order.append("fixed")
    finally:
        sys.setswitchinterval(interval)
    other.join()
    assert order == ["other", "fixed"]


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_clips_and_results_cross_between_processes(walk: Path, tmp_path: Path, start: str) -> None:
    clip = footlock.open(walk, runtime_lead=0.1, method="runtime")
    clips = [clip, footlock.from_motion(clip.motion()), clip.using(contacts=clip.contacts())]
    # The parent's threads have started before the fork.
    here = [it.fix() for it in clips]
    with multiprocessing.get_context(start).Pool(2) as pool:
        there = pool.map_async(footlock.Clip.fix, clips).get(timeout=300)
        assert pool.map_async(footlock.Clip.check, clips).get(timeout=300) == footlock.check_all(clips)
    for ours, theirs in zip(here, there, strict=True):
        assert ours.report == theirs.report
        np.testing.assert_array_equal(ours.motion().rotations, theirs.motion().rotations)
    here[0].save(tmp_path / "here.bvh")
    there[0].save(tmp_path / "there.bvh")
    assert (tmp_path / "here.bvh").read_bytes() == (tmp_path / "there.bvh").read_bytes()


def test_a_pickled_fix_has_its_results_without_its_file(walk: Path, tmp_path: Path) -> None:
    copy = Path(shutil.copy(walk, tmp_path))
    fixed = footlock.open(copy).fix()
    pickled = pickle.dumps(fixed)
    copy.unlink()
    back = pickle.loads(pickled)
    assert back.report == fixed.report
    np.testing.assert_equal((back.contacts(), back.motion().positions()), (fixed.contacts(), fixed.motion().positions()))
