"""Pieces of the report's HTML."""

from collections.abc import Mapping
from html import escape

from jev_hooks.text.display import printable


def as_html(text: str) -> str:
    return escape(printable(text))


def table_html(header: list[str], rows: Mapping[str, list[str]]) -> str:
    """A table of counts. The titles and the rows' names are text, and the cells are HTML."""
    head = "".join(f'<th scope="col"><span>{as_html(title)}</span></th>' for title in header)
    body = ""
    for name, counts in rows.items():
        cells = "".join('<td class="zero">0</td>' if count == "0" else f"<td>{count}</td>" for count in counts)
        body += f'<tr><th scope="row">{as_html(name)}</th>{cells}</tr>'
    region = f'class="wide" role="region" tabindex="0" aria-label="By {header[0]}"'
    return f"<div {region}><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
