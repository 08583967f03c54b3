"""Build the runtime assets: the interpreter, the trimmed libraries, xorcore as bytecode, and the checker."""

import ast
import json
import shutil
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import deflate
from bytecode import collect_imports
from tools import BUILD, PYODIDE, ROOT, build_cached, list_files, run

NUMPY_PIN = BUILD / "numpy-wasm.txt"
PLATFORM = ["--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32", "--only-binary=:all:"]
CORE = ROOT / "xorcore"
# These modules need a terminal, a notebook, a socket or a child process, so the browser gets none of them.
BROWSER_EXCLUDED_PATHS = [
    CORE / name
    for name in (
        "__main__.py",
        "api/child_process.py",
        "api/experiment_files.py",
        "api/printout.py",
        "api/program.py",
        "cli",
        "exporting/plain_text.py",
        "exporting/step_formatting.py",
        "notebook",
        "publish/server.py",
    )
]
SITE_PACKAGES_PREFIX = "site-packages/"
# Bytecode is much smaller without column numbers. This is set only during the build, because the checker
# needs the column numbers of a student's program.
NO_DEBUG_RANGES_ENV = {"PYTHONNODEBUGRANGES": "1"}

# These go in the asset "checker", which is downloaded only for the My code panel and to publish.
# Publishing copies every asset anyway, so a separate asset for it would save nothing.
ON_DEMAND_PATHS = [CORE / "checking", CORE / "publish"]
# The checker asset also holds these, so that a student's program can import them.
STUDENT_MODULES = """
    __future__ argparse bisect copy csv dataclasses datetime decimal difflib enum fractions glob hashlib heapq
    json logging numbers pathlib pdb pickle platform pprint queue random secrets shutil statistics string
    struct tempfile textwrap threading timeit traceback typing zipfile
    numpy.ma numpy.matlib numpy.random numpy.random._bounded_integers numpy.random._common numpy.typing
"""

Files = dict[str, bytes]


def download_wheels(pins: Path) -> list[Path]:
    """Download the Pyodide wheels that the requirements file `pins` lists, and return their paths."""

    def download(directory: Path) -> None:
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"]
        run(*pip, "--no-deps", *PLATFORM, "--require-hashes", "-r", pins, "--dest", directory)

    return list_files(build_cached(pins.stem, [pins], download))


def get_numpy_wheel() -> Path:
    return download_wheels(NUMPY_PIN)[0]


def list_core_files() -> list[Path]:
    return [path for path in list_files(CORE) if not any(map(path.is_relative_to, BROWSER_EXCLUDED_PATHS))]


def list_initial_files() -> list[Path]:
    """Return the files of xorcore that every visitor downloads."""
    return [path for path in list_core_files() if not any(map(path.is_relative_to, ON_DEMAND_PATHS))]


def list_external_imports(files: Iterable[Path]) -> list[str]:
    """Return the modules outside xorcore that `files` import, at the top level or inside a function."""
    trees = [ast.parse(path.read_bytes()) for path in files if path.suffix == ".py"]
    names = collect_imports(node for tree in trees for node in ast.walk(tree))
    return sorted(name for name in names if name.partition(".")[0] != "xorcore")


def write_asset(path: Path, content: bytes) -> None:
    # libdeflate's highest level produces standard gzip, 4% smaller than zlib's.
    path.write_bytes(deflate.gzip_compress(content, 12))


def read_tree(tree: Path, prefix: str = "") -> Files:
    return {prefix + path.relative_to(tree).as_posix(): path.read_bytes() for path in list_files(tree)}


def read_libraries(trimmed: Path) -> Files:
    return read_tree(trimmed / "stdlib") | read_tree(trimmed / "numpy", SITE_PACKAGES_PREFIX)


def pack_files(asset: Path, files: Files) -> None:
    """Write `files` to `asset`: a JSON line with each file's library path and size, then their contents."""
    index = json.dumps([[name, len(content)] for name, content in files.items()])
    write_asset(asset, b"".join([index.encode(), b"\n", *files.values()]))


def run_in_pyodide(
    script: Path, *arguments: Path | str, assets: Sequence[Path] = (), env: dict[str, str] | None = None
) -> None:
    """Run `script` with `arguments` in Pyodide under Node, with the checkout as the working directory.

    `assets` are the packed libraries to load, the standard library first. With none, Pyodide uses its own.
    """
    argv = [
        item.relative_to(ROOT).as_posix() if isinstance(item, Path) else item for item in (script, *arguments)
    ]
    job = {"argv": argv, "assets": assets, "env": env or {}}
    run("node", BUILD / "in_pyodide.mjs", json.dumps(job, default=str))


def build_libraries(name: str, imports: list[str]) -> Path:
    """Return a directory with the parts of the standard library and numpy that `imports` depend on."""
    wheel = get_numpy_wheel()

    def trim_libraries(directory: Path) -> None:
        print(f"Trimming Python and numpy for the browser ({name}). This is done once.", flush=True)
        sources = directory / "sources"
        for library, archive in [("stdlib", PYODIDE / "python_stdlib.zip"), ("numpy", wheel)]:
            shutil.unpack_archive(archive, sources / library, "zip")
            shutil.copytree(BUILD / "stubs" / library, sources / library, dirs_exist_ok=True)
        run_in_pyodide(BUILD / "trim.py", sources, directory, *imports, env=NO_DEBUG_RANGES_ENV)
        shutil.rmtree(sources)

    scripts = [BUILD / "runtime.py", BUILD / "trim.py", BUILD / "bytecode.py", *list_files(BUILD / "stubs")]
    return build_cached(
        f"{name}_libraries", [NUMPY_PIN, PYODIDE / "package.json", *scripts, *imports], trim_libraries
    )


def build_runtime_assets() -> dict[str, Path]:
    """Build the assets, and return each one's gzipped file by the name that the loader uses."""
    core = list_core_files()
    lab = build_libraries("lab", list_external_imports(list_initial_files()))
    checker = build_libraries("checker", sorted({*list_external_imports(core), *STUDENT_MODULES.split()}))

    def pack_libraries(directory: Path) -> None:
        write_asset(directory / "python.bin", (PYODIDE / "pyodide.asm.wasm").read_bytes())
        pack_files(directory / "stdlib.bin", read_tree(lab / "stdlib"))
        pack_files(directory / "numpy.bin", read_tree(lab / "numpy", SITE_PACKAGES_PREFIX))

    packed = build_cached("libraries", [lab.name], pack_libraries)

    def compile_core(directory: Path) -> None:
        tree = directory / "tree"
        for path in core:
            copy = tree / path.relative_to(ROOT)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
        run_in_pyodide(BUILD / "bytecode.py", tree, assets=[packed / "stdlib.bin"], env=NO_DEBUG_RANGES_ENV)
        compiled = read_tree(tree, SITE_PACKAGES_PREFIX)
        shutil.rmtree(tree)
        on_demand_prefixes = tuple(
            f"{SITE_PACKAGES_PREFIX}{path.relative_to(ROOT).as_posix()}/" for path in ON_DEMAND_PATHS
        )
        initial_files = {
            name: content for name, content in compiled.items() if not name.startswith(on_demand_prefixes)
        }
        pack_files(directory / "core.bin", initial_files)
        shipped = initial_files | read_libraries(lab)
        all_files = compiled | read_libraries(checker)
        pack_files(
            directory / "checker.bin", {name: all_files[name] for name in all_files if name not in shipped}
        )

    compiled = build_cached("core", [lab.name, checker.name, *map(str, core), *core], compile_core)
    return {path.stem: path for path in [*list_files(packed), *list_files(compiled)]}
