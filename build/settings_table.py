"""Generate the table in docs/settings.md from the setting declarations."""

import re
import sys

from tools import ROOT

SETTINGS_DOC = ROOT / "docs" / "settings.md"
TABLE_PATTERN = re.compile(r"(?<=settings_table\.py -->\n).*(?=<!-- End of table)", re.DOTALL)


def render_settings_doc() -> str:
    from xorcore.experiment import SETTINGS

    rows = [["key", "meaning", "values", "default"], ["---"] * 4]
    for key, setting in SETTINGS.items():
        rows.append(
            [
                f"`{key}`",
                setting.help.replace("|", r"\|"),
                setting.value_type.allowed_description,
                setting.default_text,
            ]
        )
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    return TABLE_PATTERN.sub(lambda _: f"\n{table}\n", SETTINGS_DOC.read_text("utf-8"))


if __name__ == "__main__":
    sys.path.insert(0, str(ROOT))
    SETTINGS_DOC.write_text(render_settings_doc(), "utf-8")
