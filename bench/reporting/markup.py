"""Builds HTML and SVG elements. Whatever is not already Markup is escaped."""

from __future__ import annotations

import html
import re

NOT_ALLOWED_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Markup(str):
    """Text that is safe to write as it is."""


def escaped(value: str | float) -> str:
    if isinstance(value, Markup):
        return value
    if isinstance(value, str):
        return html.escape(NOT_ALLOWED_IN_XML.sub("\ufffd", value))
    return f"{round(value, 2):g}"


def element(tag: str, *children: str, **attributes: str | float) -> Markup:
    """Underscores in a keyword become hyphens, and a last one is dropped, as in `class_`."""
    settings = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{escaped(value)}"'
        for name, value in attributes.items()
    )
    return Markup(f"<{tag}{settings}>{''.join(map(escaped, children))}</{tag}>")
