"""A wheel, made from the sdist as a release would be, works outside the checkout."""

import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
from tools import ROOT

from xorcore.publish.ownership import CHECKSUM_FILENAME


def run_python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], text=True, capture_output=True, **options)


def build_distribution(kind, source_directory, output_directory, **options):
    return run_python(
        "-m",
        "build",
        "--no-isolation",
        f"--{kind}",
        "--outdir",
        output_directory,
        source_directory,
        **options,
    )


@pytest.fixture(scope="module")
def source_directory(tmp_path_factory):
    """Build and unpack the sdist, and return its root directory."""
    output_directory = tmp_path_factory.mktemp("sdist")
    result = build_distribution("sdist", ROOT, output_directory)
    assert result.returncode == 0, result.stdout + result.stderr
    with tarfile.open(next(output_directory.glob("*.tar.gz"))) as sdist:
        assert [member.name for member in sdist if member.size > 500_000] == []
        sdist.extractall(output_directory, filter="data")
    return next(path for path in output_directory.iterdir() if path.is_dir())


def test_the_installed_wheel_writes_the_whole_site(source_directory, built_site, tmp_path):
    # Reuse the downloaded and trimmed dependencies, but rebuild the site.
    shutil.copytree(ROOT / "web/node_modules", source_directory / "web/node_modules", symlinks=True)
    shutil.copytree(
        ROOT / "dist/cache",
        source_directory / "dist/cache",
        ignore=shutil.ignore_patterns("site-*", "fallback-*"),
    )
    result = build_distribution("wheel", source_directory, tmp_path)
    assert result.returncode == 0, result.stdout + result.stderr
    wheel = next(tmp_path.glob("*.whl"))
    assert {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()} == {
        "xorcore",
        wheel.name.removesuffix("-py3-none-any.whl") + ".dist-info",
    }

    install_directory = tmp_path / "installed"
    run_python(
        "-m", "pip", "install", "--no-deps", "--no-index", "--target", install_directory, wheel, check=True
    )
    command = shutil.which("xorcore", path=install_directory / "bin")
    environment = {**os.environ, "PYTHONPATH": str(install_directory)}
    subprocess.run([command, "site", "out"], cwd=tmp_path, env=environment, check=True)

    def list_relative_paths(site):
        return sorted(path.relative_to(site) for path in site.rglob("*"))

    assert list_relative_paths(install_directory / "xorcore/publish/site") == list_relative_paths(built_site)
    assert list_relative_paths(tmp_path / "out") == sorted(
        [*list_relative_paths(built_site), Path(CHECKSUM_FILENAME)]
    )


def test_a_build_without_node_fails_without_a_traceback(source_directory, tmp_path):
    result = build_distribution(
        "wheel", source_directory, tmp_path, env={**os.environ, "PATH": str(tmp_path)}
    )
    assert result.returncode != 0
    assert "needs Node.js 26 or newer, with npm. They were not found." in result.stdout + result.stderr
    assert "Traceback" not in result.stdout + result.stderr
