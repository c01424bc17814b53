"""How a result shows itself: as text in a terminal, and as HTML in a notebook."""

from collections.abc import Sequence
from html import escape
from itertools import chain

Table = Sequence[Sequence[str]]
"""Rows of cells, of which the first is the heading."""


class Displayed:
    def _paragraphs(self) -> list[str]:
        raise NotImplementedError

    def _tables(self) -> list[Table]:
        raise NotImplementedError

    def _picture(self) -> str | None:
        """Returns a plot for a notebook, as a `data:` URL."""
        return None

    def __repr__(self) -> str:
        return "\n\n".join(["\n".join(self._paragraphs()), *map(_as_text, self._tables())])

    def _repr_html_(self) -> str:
        picture = self._picture()
        parts = chain(
            (f"<p>{escape(paragraph)}</p>" for paragraph in self._paragraphs()),
            map(_as_html, self._tables()),
            [f'<img src="{picture}" alt="A plot of the table">'] if picture else [],
        )
        # The classes keep a notebook from reading a name with dollar signs as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _as_text(table: Table) -> str:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in table)


def _as_html(table: Table) -> str:
    def line(tag: str, row: Sequence[str]) -> str:
        cells = (f'<{tag} style="text-align: left">{escape(cell)}</{tag}>' for cell in row)
        return f"<tr>{''.join(cells)}</tr>"

    body = "".join(line("td", row) for row in table[1:])
    return f"<table><thead>{line('th', table[0])}</thead><tbody>{body}</tbody></table>"
