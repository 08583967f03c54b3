"""The site's output formats, and the local server."""

import gzip
import json
import shutil
import socket
import threading
import zipfile
from html.parser import HTMLParser
from pathlib import Path
from urllib.request import ProxyHandler, build_opener
from xml.etree import ElementTree

import browsers
import pytest

from tests.published_files import parse_opening, unpack_site
from tests.rpc_client import send_request
from xorcore.errors import InputError
from xorcore.lessons import load_built_in_lessons
from xorcore.publish import SITE_FORMATS, write_site
from xorcore.publish.ownership import BLANK_TRAILER, CHECKSUM_FILENAME
from xorcore.publish.server import create_server, serve
from xorcore.publish.writing import write_directory
from xorcore.viewmodels import catalogue

pytestmark = pytest.mark.usefixtures("built_site")

CASES = Path(__file__).parent / "cases"
TEXTS = {
    "title": "</script><!--<script>alert(1)</script> \u2028 é",
    "__proto__": '<script src="app.js"></script>',
}
PAGE_DATA_WITH_MARKUP = catalogue.build_initial_page_data() | TEXTS


class ParsedPage(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts.append(text)


def read_files(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def test_the_directory_format_has_no_inline_script_or_style(tmp_path):
    for tag, attributes in ParsedPage(write_site(tmp_path) / "index.html").tags:
        assert tag != "style"
        assert "style" not in attributes
        assert tag != "script" or (tmp_path / attributes["src"]).is_file()


def test_the_single_file_is_self_contained_and_escapes_text(tmp_path):
    path = write_site(tmp_path / "lab.html", "html", PAGE_DATA_WITH_MARKUP)
    page = ParsedPage(path)
    urls = [attributes[key] for _, attributes in page.tags for key in ("src", "href") if key in attributes]
    assert {url[:5] for url in urls} == {"data:"}
    content = parse_opening(next(text for text in page.texts if text.startswith("var xorLab")))
    assert content["form"] == "html"
    assert {key: content["opening"][key] for key in TEXTS} == TEXTS


def test_the_single_file_is_at_most_13_mb(tmp_path):
    assert write_site(tmp_path / "lab.html").stat().st_size <= 13_000_000


def test_the_scorm_manifest_lists_every_file(tmp_path):
    with zipfile.ZipFile(write_site(tmp_path / "lab.zip", "scorm", PAGE_DATA_WITH_MARKUP)) as package:
        manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
        opening_data = parse_opening(package.read("opening.js").decode())
        assert (opening_data["form"], opening_data["opening"]["title"]) == ("scorm", TEXTS["title"])
        listed = {file.get("href") for file in manifest.findall(".//{*}file")}
        assert listed == {*package.namelist()} - {"imsmanifest.xml"}
    assert {"index.html", "notices.txt"} <= listed
    assert manifest.find(".//{*}schemaversion").text == "1.2"
    assert manifest.find(".//{*}item").get("identifierref") == manifest.find(".//{*}resource").get(
        "identifier"
    )


def test_the_folder_zip_matches_the_directory_and_has_no_scorm_manifest(tmp_path):
    path = write_site(tmp_path, "folder-zip", PAGE_DATA_WITH_MARKUP)
    assert path.name == "xor-lab-folder.zip"
    shutil.unpack_archive(path, tmp_path / "unzipped")
    directory = write_site(tmp_path / "written" / "xor-lab", page_data=PAGE_DATA_WITH_MARKUP)
    unzipped = read_files(tmp_path / "unzipped").items()
    assert {
        directory.parent / file.relative_to(tmp_path / "unzipped"): content for file, content in unzipped
    } == read_files(directory)
    assert not any("imsmanifest" in name for name in unpack_site(path))
    write_site(tmp_path / "unzipped" / "xor-lab")  # The checksums allow it to be overwritten.


def request_export(site, path, form, **options):
    opening_data = parse_opening((site / "opening.js").read_text("utf-8"))
    listing, files = (
        [*map(json.loads, gzip.decompress((site / opening_data[name]).read_bytes()).splitlines())]
        for name in ("listing", "files")
    )
    site_options = {"site": str(site), "checksums": dict(files), "code": listing}
    options = {"source": None, "at": 0, "lessons": [], **options}
    return send_request("publishing.export_site", path=str(path), form=form, **site_options, **options)


@pytest.mark.parametrize("form", ["html", "scorm", "folder-zip"])
def test_the_page_and_the_command_export_the_same_site(command, built_site, tmp_path, form):
    experiment = '{"example": "and", "learning_rate": 0.7, "at": 12}'
    custom_lesson = json.dumps(
        json.loads(load_built_in_lessons()["biases"]) | {"id": "mine", "title": "</script> é"}
    )
    (tmp_path / "and.json").write_text(experiment)
    (tmp_path / "mine.json").write_text(custom_lesson)
    options = ["--experiment", tmp_path / "and.json", "--lesson", "biases", tmp_path / "mine.json"]
    command("site", tmp_path / "command", "--as", form, *options)
    lessons = [{"id": "biases"}, {"id": "mine", "source": custom_lesson}]
    assert request_export(
        built_site,
        tmp_path / "page",
        form,
        source={"link": "example=and&learning_rate=0.7"},
        at=12,
        lessons=lessons,
    ) == {"ok": None}
    assert unpack_site(tmp_path / "page") == unpack_site(tmp_path / "command")


def test_a_file_that_the_host_changed_is_not_published(built_site, tmp_path):
    site = shutil.copytree(built_site, tmp_path / "site")
    (site / "app.css").write_text("<h1>Please log in</h1>")
    assert "app.css came cut off or changed" in request_export(site, tmp_path / "lab", "html")["error"]
    assert not (tmp_path / "lab").exists()


def test_a_site_may_have_no_lessons_but_a_scorm_package_may_not(command, built_site, tmp_path):
    command("site", tmp_path / "lab", "--no-lessons")
    assert parse_opening((tmp_path / "lab/opening.js").read_text("utf-8"))["opening"]["lessons"] == []
    assert (
        "needs at least one" in request_export(built_site, tmp_path / "lab.zip", "scorm", lessons=[])["error"]
    )


def test_the_notices_cover_what_is_shipped(built_site):
    notices = (built_site / "notices.txt").read_text("utf-8")
    expected = ["Mozilla Public License", "PYTHON SOFTWARE FOUNDATION", "was trimmed", "NumPy Developers"]
    for fragment in [*expected, "lapack_lite/LICENSE.txt", "\ncomlink ", "\npreact "]:
        assert fragment in notices
    for library in (
        "Emscripten",
        "musl",
        "LLVM",
        "libffi",
        "zstd",
        "libmpdec",
        "expat",
        "HACL",
        "bzip2",
        "zlib",
    ):
        assert f"=\n{library}\n=" in notices
    assert "pyodide/webloop.py:" in notices
    assert "def _initialize_event_loop" in notices


def test_the_manual_names_the_oldest_browsers_as_the_page_does(built_site):
    for path in (built_site / "index.html", CASES.parent.parent / "docs" / "building.md"):
        assert browsers.MIN_VERSIONS_TEXT in path.read_text("utf-8")


@pytest.mark.parametrize("form", SITE_FORMATS)
def test_a_site_overwrites_its_previous_version(tmp_path, form):
    write_site(tmp_path / "lab", form, catalogue.build_initial_page_data(at=1))
    before = read_files(tmp_path)
    write_site(tmp_path / "lab", form, catalogue.build_initial_page_data(at=2))
    assert read_files(tmp_path).keys() == before.keys()
    assert read_files(tmp_path) != before


@pytest.mark.parametrize(
    ("form", "user_path"),
    [
        ("folder", "lab"),
        ("folder", "lab/index.html"),
        ("folder", "lab/app.js"),
        ("html", "lab"),
        ("scorm", "lab"),
    ],
)
def test_user_files_are_not_overwritten(tmp_path, form, user_path):
    (tmp_path / user_path).parent.mkdir(exist_ok=True)
    (tmp_path / user_path).write_text("mine")
    with pytest.raises(InputError, match="already exists"):
        write_site(tmp_path / "lab", form)
    assert read_files(tmp_path) == {tmp_path / user_path: b"mine"}


def test_a_single_file_site_does_not_allow_overwriting_sibling_files(tmp_path):
    write_site(tmp_path / "index.html", "html")
    (tmp_path / "app.js").write_text("mine")
    before = read_files(tmp_path)
    with pytest.raises(InputError, match=r"app\.js already exists"):
        write_site(tmp_path)
    assert read_files(tmp_path) == before


@pytest.mark.parametrize(
    ("form", "name"),
    [("folder", "lab/index.html"), ("folder", "lab/picture.png"), ("html", "lab"), ("scorm", "lab")],
)
def test_an_edited_site_file_is_not_overwritten(tmp_path, form, name):
    write_site(tmp_path / "lab", form)
    if form == "scorm":
        with zipfile.ZipFile(tmp_path / name, "a") as package:
            package.writestr("handout.txt", "mine")
    else:
        (tmp_path / name).write_bytes(b"<!-- mine -->" + (tmp_path / name).read_bytes())
    before = read_files(tmp_path)
    with pytest.raises(InputError, match="edited since"):
        write_site(tmp_path / "lab", form)
    assert read_files(tmp_path) == before


def test_an_update_removes_only_the_old_runtime(tmp_path):
    old = "runtime/core-0123456789ab.bin"
    write_directory(tmp_path, {"index.html": b"old\n", old: b"old core"}, CHECKSUM_FILENAME)
    (tmp_path / "index.html").write_bytes(b"old\r\n")
    user_paths = ["notes.md", "runtime/mine.bin", "runtime/core-ba9876543210.bin"]
    for name in user_paths:
        (tmp_path / name).write_text("mine")
    write_site(tmp_path)
    assert [(tmp_path / name).exists() for name in [*user_paths, old]] == [True, True, True, False]


def test_a_site_without_its_checksum_file_is_not_overwritten(tmp_path):
    write_site(tmp_path)
    (tmp_path / CHECKSUM_FILENAME).unlink()
    before = read_files(tmp_path)
    with pytest.raises(InputError, match="already exists"):
        write_site(tmp_path)
    assert read_files(tmp_path) == before


@pytest.mark.parametrize("form", ["html", "scorm"])
def test_a_single_file_without_its_checksum_trailer_is_not_overwritten(tmp_path, form):
    path = write_site(tmp_path / "lab", form)
    truncated = path.read_bytes()[: -len(BLANK_TRAILER)]
    path.write_bytes(truncated)
    with pytest.raises(InputError, match="already exists"):
        write_site(path, form)
    assert path.read_bytes() == truncated


def test_the_format_is_inferred_from_the_path(tmp_path):
    assert zipfile.is_zipfile(write_site(tmp_path / "lab.ZIP"))
    assert write_site(tmp_path / "lab.html").read_bytes().startswith(b"<!doctype html>")
    assert write_site(tmp_path / "week.1").is_dir()
    assert write_site(write_site(tmp_path / "folder.zip", "folder")).is_dir()


def test_a_single_file_gets_a_default_name_in_a_directory(tmp_path):
    assert write_site(tmp_path, "html") == tmp_path / "xor-lab.html"


def test_invalid_paths_and_formats_are_rejected(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(OSError, match="Cannot write the site"):
        write_site(tmp_path / "file" / "lab.html", "html")
    with pytest.raises(InputError, match="folder, html, scorm"):
        write_site(tmp_path, "pdf")


def test_the_server_is_on_loopback_and_serves_the_page():
    with create_server(0) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        assert server.server_address[0] == "127.0.0.1"
        with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{server.server_port}/") as response:
            assert b"<title>XOR Lab</title>" in response.read()


def test_a_busy_or_out_of_range_port_is_rejected():
    with socket.create_server(("127.0.0.1", 0)) as listener, pytest.raises(InputError, match="it is in use"):
        serve(listener.getsockname()[1], open_browser=False)
    with pytest.raises(InputError, match="0 to 65535"):
        serve(70_000, open_browser=False)
