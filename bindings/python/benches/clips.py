"""Clips a second through the Python package, against the same work in Rust alone.

    pip install ./bindings/python
    cargo build --release --manifest-path bindings/python/Cargo.toml --example baseline
    python bindings/python/benches/clips.py bindings/python/target/release/examples/baseline

Each clip is 196 frames of SMPL's 22 joints at 20 a second, as in HumanML3D: a made-up walk whose feet slide.
"""
import argparse
import math
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import footlock
import numpy as np
from numpy.typing import NDArray

FRAMES, FPS = 196, 20
MOST_OVERHEAD = 0.1


def walk(seed: int) -> NDArray[np.float32]:
    cadence, speed = np.random.default_rng(seed).uniform([0.8, 0.9], [1.0, 1.5])
    seconds = np.arange(FRAMES) / FPS
    poses = np.zeros((FRAMES, 22, 3))
    for hip, knee, lag in ((1, 4, 0.0), (2, 5, math.pi)):
        phase = math.tau * cadence * seconds + lag
        poses[:, hip, 0] = -0.1 - 0.35 * np.sin(phase)
        poses[:, knee, 0] = 0.15 + 0.9 * np.maximum(np.cos(phase), 0) ** 2
    smpl = {"poses": poses, "trans": np.outer(seconds, [0, 0, speed])}
    positions = footlock.from_arrays(smpl, fps=FPS).motion().positions()
    positions[..., 1] -= positions[..., 1].min(axis=1, keepdims=True)
    return positions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("baseline", type=Path)
    parser.add_argument("--clips", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", footlock.FootlockWarning)
    clips = [walk(seed) for seed in range(arguments.clips)]
    print(f"work   Rust clips/s  Python clips/s  added time (the target is under {MOST_OVERHEAD:.0%})")
    with tempfile.NamedTemporaryFile() as file:
        for clip in clips:
            np.save(file, clip)
        file.flush()
        for work in ("check", "fix"):
            rust = python = math.inf
            for _ in range(arguments.rounds):
                seconds, slide = map(float, subprocess.check_output([arguments.baseline, work, file.name, str(len(clips))]).split())
                start = time.perf_counter()
                reports = footlock.check_all(clips, fps=FPS) if work == "check" else [it.report for it in footlock.fix_all(clips, fps=FPS)]
                rust, python = min(rust, seconds), min(python, time.perf_counter() - start)
                if not math.isclose(sum(it["sole_slide"] or 0 for it in reports) / len(clips), slide, rel_tol=1e-3):
                    sys.exit("the two did not do the same work")
            print(f"{work:5}  {len(clips) / rust:12.0f}  {len(clips) / python:14.0f}  {python / rust - 1:+.1%}")


if __name__ == "__main__":
    main()
