"""A figure, which shows itself in a notebook."""

from base64 import b64encode
from dataclasses import dataclass, field
from html import escape
from os import PathLike
from pathlib import Path

from ._arguments import refusal

# In pixels. Figures are drawn for print, and would fill several screens at their own size.
_SHOWN_WIDTH = 640


@dataclass(frozen=True)
class Figure:
    """One figure of a report, in both formats."""

    name: str
    png: bytes = field(repr=False)
    svg: str = field(repr=False)

    def save(self, path: str | PathLike[str]) -> None:
        """Writes it as PNG or SVG, as the file's name ends."""
        path = Path(path)
        picture = {".png": self.png, ".svg": self.svg.encode()}.get(path.suffix.lower())
        if picture is None:
            raise refusal(
                f"cannot tell what kind of picture `{path}` is to be", "end its name in .png or .svg"
            )
        path.write_bytes(picture)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.png, {"width": _SHOWN_WIDTH}


def image_tag(figure: Figure) -> str:
    source = f"data:image/png;base64,{b64encode(figure.png).decode()}"
    return f'<img alt="{escape(figure.name)}" width="{_SHOWN_WIDTH}" src="{source}">'
