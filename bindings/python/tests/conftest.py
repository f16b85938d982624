"""`scripts/check-bindings` installs the package and names the command line's program in FOOTLOCK."""
import json
import os
import subprocess
from pathlib import Path
from typing import Any

import footlock
import pytest

REPOSITORY = Path(__file__).resolve().parents[3]
DEMO = REPOSITORY / "assets" / "demo.glb"
CORPUS = Path(os.environ.get("FOOTLOCK_CORPUS", "no corpus"))
needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason="needs FOOTLOCK_CORPUS")


def command(*arguments: object) -> str:
    return subprocess.check_output([os.environ["FOOTLOCK"], *map(str, arguments)], text=True)


def checked_by_command(*arguments: object) -> Any:
    (clip,) = json.loads(command("check", "--json", *arguments))["clips"]
    return clip


def slide(report: footlock.Report) -> float:
    value = report["sole_slide"]
    assert value is not None
    return value


@pytest.fixture(scope="session")
def walk(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A BVH whose root is a quarter too fast."""
    path = tmp_path_factory.mktemp("clips") / "walk.bvh"
    command("fix", DEMO, "--clip", "TurnAndStop", "--root-scale", 1.25, "--method", "none", "-o", path)
    return path
