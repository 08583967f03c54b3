"""Migrate a format 1 lesson to format 2, so that its text renders unchanged."""

import re
from collections.abc import Collection
from typing import Any

from .json_nodes import JsonNode

FORMAT_1_MARKUP = re.compile(r"(\*\*[^*]+\*\*|`[^`]+`)")
MARKDOWN_SPECIALS = re.compile(r"[\\*_$\[`]|(?<=https):", re.IGNORECASE)
LIST_MARKER = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+](?: |$)))")
STAGE_TEXT_KEYS, PREDICTION_TEXT_KEYS = ("text", "task", "hint", "after"), ("question", "options", "because")


def migrate_stage(stage: JsonNode) -> dict[str, Any]:
    """Return a format 1 `stage` with its text as Markdown. Invalid values are left for the reader."""
    fields, prediction = migrate_fields(stage, STAGE_TEXT_KEYS), stage.get_child("predict")
    return fields | (
        {"predict": migrate_fields(prediction, PREDICTION_TEXT_KEYS)} if prediction.is_present else {}
    )


def migrate_fields(node: JsonNode, text_keys: Collection[str]) -> dict[str, Any]:
    return {
        key: migrate_text(value) if key in text_keys else value for key, value in node.as_object().items()
    }


def migrate_text(value: Any) -> Any:
    if isinstance(value, list):
        return [migrate_text(item) for item in value]
    return convert_to_markdown(value) if isinstance(value, str) else value


def convert_to_markdown(text: str) -> str:
    """Return format 1 `text` as Markdown. Bold and code spans are kept, and other syntax is escaped."""
    pieces = FORMAT_1_MARKUP.split(
        re.sub(r"[ \t\n\r]+", " ", text.strip())
    )  # Format 1 collapses white space.
    pieces[::2] = map(escape_markdown, pieces[::2])
    pieces[1::2] = [span if span[0] == "`" else f"**{escape_markdown(span[2:-2])}**" for span in pieces[1::2]]
    return LIST_MARKER.sub(r"\1\\", "".join(pieces))


def escape_markdown(text: str) -> str:
    return MARKDOWN_SPECIALS.sub(r"\\\g<0>", text)
