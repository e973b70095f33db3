"""A scene as SVG."""

import functools
import html

from packer.errors import printable
from packer.pictures.patches import CACHED_PLACEMENTS, INK, TEXT, Disc, Loop, Mark, Patch, Text
from packer.pictures.scene import Scene

_PIXELS = 28  # to a unit of the scene
_FONT_SIZE = 20  # some renderers round tiny sizes, so text is set at this size and scaled down


def path_data(patch: Patch) -> str:
    """The patch's outline, as the `d` of a path."""
    return "".join(map(_closed_line, patch.loops))


@functools.lru_cache(CACHED_PLACEMENTS)
def _closed_line(loop: Loop) -> str:
    return "M" + " ".join(f"{x:g},{y:g}" for x, y in loop) + "z"


def document(scene: Scene) -> str:
    size = f'width="{scene.width * _PIXELS:.0f}" height="{scene.height * _PIXELS:.0f}"'
    box = f'viewBox="0 0 {scene.width:g} {scene.height:g}"'
    font = f'font-size="{_FONT_SIZE}" font-family="sans-serif"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} {box} {font}>',
        f"<title>{_escaped(scene.title)}</title>",
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for (x, y), marks in scene.groups:
        place = f'transform="translate({x:g} {y:g})"'
        lines.append(f'<g {place} stroke="{INK}" stroke-linejoin="round">')
        lines.extend(map(_element, marks))
        lines.append("</g>")
    lines.append("</svg>\n")
    return "\n".join(lines)


def _element(mark: Mark) -> str:
    if isinstance(mark, Text):
        return _text(mark)
    style = f'fill="{mark.fill or "none"}" stroke-width="{mark.line:g}"'
    if isinstance(mark, Disc):
        x, y = mark.middle
        return f'<circle cx="{x:g}" cy="{y:g}" r="{mark.radius:g}" {style}/>'
    name = f"<title>{_escaped(mark.name)}</title>" if mark.name else ""
    return f'<path d="{path_data(mark)}" {style}>{name}</path>'


def _text(text: Text) -> str:
    x, y = text.start
    place = f'transform="translate({x:g} {y:g}) scale({TEXT / _FONT_SIZE:g})"'
    anchor = ' text-anchor="middle"' if text.centred else ""
    return f'<text {place} stroke="none"{anchor}>{_escaped(text.words)}</text>'


def _escaped(text: str) -> str:
    return html.escape(printable(text))
