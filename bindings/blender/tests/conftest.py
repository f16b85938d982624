"""Installs the built extension, which `scripts/check-bindings` names in FOOTLOCK_EXTENSION, into a Blender of its own."""
import atexit
import os
import shutil
import tempfile
from collections.abc import Iterator

import pytest

os.environ["BLENDER_USER_RESOURCES"] = tempfile.mkdtemp()
atexit.register(shutil.rmtree, os.environ["BLENDER_USER_RESOURCES"], ignore_errors=True)


@pytest.fixture(scope="session", autouse=True)
def installed() -> Iterator[None]:
    # Blender reads its folders from the environment as it is imported.
    import bpy

    extension = os.environ["FOOTLOCK_EXTENSION"]
    assert bpy.ops.extensions.package_install_files(filepath=extension, repo="user_default", enable_on_install=True) == {"FINISHED"}
    yield
    bpy.ops.preferences.addon_disable(module="bl_ext.user_default.footlock_blender")
    assert not hasattr(bpy.types.Object, "footlock_lines")
