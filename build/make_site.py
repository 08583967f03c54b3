"""Build the page into dist/site. Steps whose inputs have not changed are skipped."""

import json
import shutil
import sys
from pathlib import Path

import browsers
from notices import build_notices
from runtime import CORE, build_runtime_assets, write_asset
from tools import BUILD, SITE, WEB, build_cached, compute_fingerprint, install_node_modules, list_files, run

PACKAGE_LOCK = WEB / "package-lock.json"
ADD_OPENING_SCRIPT = """
import pathlib, sys
from xorcore.publish.formats import build_directory_files
site = pathlib.Path(sys.argv[1])
for name, content in build_directory_files("folder", None, site).items():
    (site / name).write_bytes(content)
"""


def bundle_entry(script: str, entry: str, output: Path, **options: object) -> None:
    """Bundle `entry`, a path in web/src, into `output` by running build/`script` with esbuild `options`."""
    settings = {"entryPoints": [f"src/{entry}"], "outfile": str(output), "target": browsers.ESBUILD_TARGETS}
    run("node", BUILD / script, json.dumps(settings | options), output.with_suffix(".inputs"), cwd=WEB)


def bundle_worker() -> Path:
    def write_worker(directory: Path) -> None:
        bundle_entry("bundle.mjs", "runtime/worker.js", directory / "worker.js", format="esm")
        write_asset(directory / "worker.bin", (directory / "worker.js").read_bytes())

    return build_cached(
        "worker",
        [
            PACKAGE_LOCK,
            BUILD / "esbuild.mjs",
            browsers.MIN_VERSIONS_TEXT,
            *list_files(WEB / "src" / "runtime"),
        ],
        write_worker,
    )


def read_bundle_inputs(script: Path) -> list[str]:
    return list(json.loads(script.with_suffix(".inputs").read_bytes()))


def make_page(directory: Path) -> None:
    """Write index.html to `directory`, with a copy as the asset page.bin.

    Publishing from the browser reads the copy, because some hosts inject markup into the HTML they serve.
    """
    page = (WEB / "index.html").read_bytes().replace(b"{browsers}", browsers.MIN_VERSIONS_TEXT.encode())
    (directory / "index.html").write_bytes(page)
    write_asset(directory / "page.bin", page)


def make_site() -> Path:
    install_node_modules()
    runtime = build_runtime_assets()
    worker = bundle_worker()
    page = build_cached("page", [WEB / "index.html", browsers.MIN_VERSIONS_TEXT], make_page)
    assets = {**runtime, "worker": worker / "worker.bin", "workerScript": worker / "worker.js"}
    assets["page"] = page / "page.bin"
    # A runtime file has a content hash in its name, so a browser can cache it indefinitely.
    site_paths = {
        path: f"runtime/{path.stem}-{compute_fingerprint([path])}{path.suffix}" for path in assets.values()
    }
    constants = {
        "RUNTIME_ASSETS": {
            name: {"path": site_paths[path], "size": path.stat().st_size} for name, path in assets.items()
        },
        "OLDEST_BROWSERS": browsers.MIN_VERSIONS_TEXT,
    }
    define = {name: json.dumps(value) for name, value in constants.items()}

    def assemble_site(directory: Path) -> None:
        (directory / "runtime").mkdir()
        bundle_entry("split.mjs", "app/main.jsx", directory / "app.js", define=define)
        bundled_paths = [*read_bundle_inputs(directory / "app.js"), *read_bundle_inputs(worker / "worker.js")]
        (directory / "app.inputs").unlink()
        (directory / "notices.txt").write_text(build_notices(bundled_paths), encoding="utf-8")
        for path in static_files:
            shutil.copy(path, directory)
        for path, site_path in site_paths.items():
            shutil.copy(path, directory / site_path)
        run(sys.executable, "-c", ADD_OPENING_SCRIPT, directory)

    static_files = [page / "index.html", WEB / "picture.png", WEB / "src" / "runtime" / "fallback.js"]
    sources = [*list_files(WEB / "src"), *list_files(BUILD), *list_files(CORE)]
    built_site = build_cached(
        "site", [PACKAGE_LOCK, *define.values(), *static_files, *sources], assemble_site
    )
    if compute_fingerprint(list_files(built_site)) != compute_fingerprint(list_files(SITE)):
        shutil.rmtree(SITE, ignore_errors=True)
        shutil.copytree(built_site, SITE)
    return SITE


if __name__ == "__main__":
    print(make_site())
