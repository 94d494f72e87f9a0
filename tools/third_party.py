"""Makes the files in src/refwright/render/assets/third_party from their makers' releases.

Usage: python tools/third_party.py

It needs apt-get, dpkg and npm, and the Python packages fonttools and brotli. None of the makers publishes on PyPI.
"""

import gzip
import json
import re
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

from fontTools.pens.svgPathPen import SVGPathPen
from fontTools.pens.transformPen import TransformPen
from fontTools.ttLib import TTFont

TARGET = Path(__file__).parent.parent / "src/refwright/render/assets/third_party"
APACHE = Path("/usr/share/common-licenses/Apache-2.0")
_PATH = re.compile(r'<path[^>]*? d="([^"]+)"')


def debian(package: str, scratch: Path) -> Path:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    subprocess.run(["apt-get", "download", "-qq", package], cwd=folder, check=True)
    subprocess.run(["dpkg", "-x", next(folder.glob("*.deb")), folder], check=True)
    return folder


def npm(package: str, scratch: Path) -> Path:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    subprocess.run(["npm", "pack", "--silent", package], cwd=folder, check=True)
    with tarfile.open(next(folder.glob("*.tgz"))) as archive:
        archive.extractall(folder, filter="data")
    return folder / "package"


def save_icons(name: str, icons: dict[str, tuple[int, int, str]], licence: str) -> None:
    """Each icon is a width, a height and the data of one SVG path."""
    data = json.dumps(icons, sort_keys=True, separators=(",", ":")).encode()
    (TARGET / f"{name}.json.gz").write_bytes(gzip.compress(data, mtime=0))
    (TARGET / f"{name}-LICENSE.txt").write_text(licence)


def math_font(scratch: Path) -> None:
    """The whole font, only compressed."""
    folder = debian("fonts-lmodern=2.005-1", scratch)
    font = TTFont(next(folder.rglob("latinmodern-math.otf")), recalcTimestamp=False, recalcBBoxes=False)
    font.flavor = "woff2"
    font.save(TARGET / "latinmodern-math.woff2")
    shutil.copy(next(folder.rglob("lm-math/GUST-FONT-LICENSE.txt")), TARGET / "latinmodern-math-LICENSE.txt")


def octicons(scratch: Path) -> None:
    folder = npm("@primer/octicons@19.43.0", scratch)
    icons = {}
    for name, icon in json.loads((folder / "build/data.json").read_text()).items():
        height = min(icon["heights"], key=lambda height: abs(int(height) - 16))
        drawing = icon["heights"][height]
        # Each path starts at the origin, which a relative move only does at the start of the data.
        icons[name] = (drawing["width"], int(height), "M0 0".join(_PATH.findall(drawing["path"])))
    save_icons("octicons", icons, (folder / "LICENSE").read_text())


def pictogrammers(scratch: Path) -> None:
    folder = npm("@mdi/svg@7.4.47", scratch)
    icons = {file.stem: (24, 24, _PATH.findall(file.read_text())[0]) for file in folder.glob("svg/*.svg")}
    save_icons("pictogrammers", icons, f"{(folder / 'LICENSE').read_text()}\n{APACHE.read_text()}")


def material(scratch: Path) -> None:
    folder = debian("fonts-material-design-icons-iconfont=6.7.0+dfsg-1", scratch)
    font = TTFont(next(folder.rglob("MaterialIcons-Regular.ttf")))
    size, glyphs, by_code = font["head"].unitsPerEm, font.getGlyphSet(), font.getBestCmap()
    icons = {}
    for name, code in re.findall(r'"(\w+)": *([0-9a-f]+)', next(folder.rglob("_variables.scss")).read_text()):
        if int(code, 16) not in by_code:
            continue
        pen = SVGPathPen(glyphs, ntos=lambda number: f"{number:g}")
        glyphs[by_code[int(code, 16)]].draw(TransformPen(pen, (1, 0, 0, -1, 0, size)))
        icons[name] = (size, size, pen.getCommands())
    notice = "Material Icons. Copyright 2014-2020 Material Design Authors, 2019-2022 Jossef Harush.\n"
    save_icons("material", icons, f"{notice}The font's glyphs were converted to SVG paths.\n{APACHE.read_text()}")


if __name__ == "__main__":
    TARGET.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        for make in (math_font, octicons, pictogrammers, material):
            make(Path(temporary))
