"""`ml-explorer render`. The pictures are read back as a viewer would read them."""

import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from scipy import ndimage

from explorer.cli import main
from explorer.engine.pictures.regions import Regions
from explorer.gui.export.formats import VIEWS, views_of
from explorer.gui.shape_painter import ShapePainter
from explorer.gui.theme import INKS, THEME
from explorer.scene.file import save_scene
from tests.scenes import drawn, named

SVG = "{http://www.w3.org/2000/svg}"
POINTS = np.array([[x, y + 0.13 * x] for x in range(-3, 3) for y in (-2.2, -1, 0.3, 1.1, 2)])


@pytest.fixture(autouse=True)
def usual_theme(qapp):
    yield
    THEME.set_scheme(Qt.ColorScheme.Unknown)


def placed(element, matrix=None, style=None):
    """Each element, with its matrix to the page and the attributes that it inherits."""
    matrix, style = np.eye(3) if matrix is None else matrix, (style or {}) | element.attrib
    if move := re.fullmatch(r"(translate|matrix)\((.*)\)", element.get("transform", "")):
        numbers = [1, 0, 0, 1] * (move[1] == "translate") + [*map(float, move[2].split(","))]
        matrix = matrix @ np.vstack([np.reshape(numbers, (3, 2)).T, [0, 0, 1]])
    yield element, matrix, style
    for child in element:
        yield from placed(child, matrix, style)


def corners(element, matrix):
    numbers = re.findall(r"-?[\d.]+(?:e-?\d+)?", element.get("d") or element.get("points"))
    return np.array(numbers, float).reshape(-1, 2) @ matrix[:2, :2].T + matrix[:2, 2]


def read_plot(path):
    """The discs' centres on the page, and a function from the page to what the axes say there."""
    parts = list(placed(ElementTree.parse(path).getroot()))
    discs = [
        (corners(element, matrix).min(axis=0) + corners(element, matrix).max(axis=0)) / 2
        for element, matrix, style in parts
        if element.tag == SVG + "path" and style.get("fill") == INKS["class0"][0]
    ]
    lines = [corners(e, matrix) for e, matrix, _ in parts if e.tag == SVG + "polyline"]
    ticks = [line for line in lines if 0 < np.abs(line[1] - line[0]).sum() < 6]
    labels = [
        float(element.text.replace("−", "-"))
        for element, _, style in parts
        if element.tag == SVG + "text"
        and re.fullmatch(r"−?[\d.]+", element.text)
        and style["font-weight"] == "400"
    ]
    assert len(ticks) == len(labels)
    fits = []
    for axis in (0, 1):
        pairs = [
            (t[0, axis], n) for t, n in zip(ticks, labels, strict=True) if not np.ptp(t[:, axis])
        ]
        fits.append(np.polynomial.Polynomial.fit(*np.transpose(pairs), 1))
    return np.array(discs), lambda at: np.column_stack([fits[0](at[:, 0]), fits[1](at[:, 1])])


def farthest(points, found):
    return np.linalg.norm(points[:, None] - found, axis=2).min(axis=1).max()


@pytest.mark.parametrize("screen", ["1", "1.25", "1.5", "2"])
def test_markers_sit_where_the_axes_say(tmp_path, screen):
    save_scene(drawn("knn", POINTS, [0] * len(POINTS)), tmp_path / "grid.mlx.json")
    program = (
        "from explorer.cli import main\n"
        "for name in 'plot.svg', 'plot.png':\n"
        "    assert not main(['render', 'grid.mlx.json', '--view', 'data', '-o', name])"
    )
    bare = {key: value for key, value in os.environ.items() if not re.search("DISPLAY|^QT_", key)}
    done = subprocess.run(
        [sys.executable, "-c", program],
        cwd=tmp_path,
        env=bare | {"QT_SCALE_FACTOR": screen},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    discs, read_off = read_plot(tmp_path / "plot.svg")
    assert farthest(POINTS, read_off(discs)) < 0.01  # under a pixel

    with Image.open(tmp_path / "plot.png") as image:
        assert image.size == (1600, 1200)
        pixels = np.array(image.convert("RGB"), int)
    blue = np.abs(pixels - list(bytes.fromhex(INKS["class0"][0][1:]))).sum(axis=2) < 60
    blobs, count = ndimage.label(blue)
    centres = np.array(ndimage.center_of_mass(blue, blobs, range(1, count + 1)))[:, ::-1]
    assert farthest(POINTS, read_off((centres + 0.5) / 2)) < 0.01
    # The picture's own ticks, just outside the shaded area, are where the SVG has them.
    shaded = np.flatnonzero((pixels[..., 2] - pixels[..., 0] > 20).mean(axis=1) > 0.5)
    under = pixels[shaded[-1] + 7, :, 0] < 245
    at = np.array(ndimage.center_of_mass(under, *labelled(under)))
    values = read_off(np.hstack([at + 0.5, at]) / 2)[:, 0]
    assert len(values) > 3 and np.abs(values - values.round()).max() < 0.01


def labelled(mask):
    parts, count = ndimage.label(mask)
    return parts, range(1, count + 1)


def test_every_view_can_be_drawn(tmp_path):
    left = set(VIEWS)
    for source, model in [
        ("and-gate", "perceptron"),
        ("line", "linear-regression"),
        ("xor-gate", "network"),
        ("xor-gate", "knn"),
        ("tilted", "pca"),
        ("digits", "pca"),
    ]:
        for view in left & set(views_of(named(source, model))):
            left.remove(view)
            path = tmp_path / f"{view}.svg"
            words = [source, "--model", model, "--view", view, "--step", "2", "-o", str(path)]
            assert main(["render", *words]) == 0
            assert "Working…" not in "".join(ElementTree.parse(path).getroot().itertext())
    assert not left


def test_step_overlays_and_theme(tmp_path):
    def render(*words):
        path = tmp_path / "line.svg"
        assert main(["render", "line", "--view", "data", *words, "-o", str(path)]) == 0
        return path.read_text("utf-8")

    usual = render("--step", "37")
    assert ">37<" in usual and INKS["card"][True] not in usual
    assert INKS["card"][True] in render("--dark")
    assert len(render("--step", "37", "--hide", "residuals")) < len(usual)
    assert len(render("--step", "37", "--show", "squares")) > len(usual)


@pytest.mark.parametrize(
    ("words", "frames"),
    [
        ("moons --model knn", range(1, 2)),
        ("line --set optimizer=direct", range(1, 3)),
        ("line --step 5", range(6, 7)),
        ("line --set optimizer=sgd --set steps=1e8", range(20, 71)),
    ],
)
def test_animations(tmp_path, words, frames):
    path = tmp_path / "run.gif"
    words = [*words.split(), "--view", "data", "--size", "360x300", "-o", str(path)]
    assert main(["render", *words]) == 0
    with Image.open(path) as gif:
        assert gif.size == (360, 300) and gif.n_frames in frames


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("blobs -o a.jpg", ".png, .svg or .gif"),
        ("blobs", "-o"),
        ("blobs -o no/a.png", "no folder"),
        ("blobs --view pie -o a.png", "does not exist"),
        ("blobs --view scree -o a.png", "does not apply"),
        ("blobs --size 9x9 -o a.png", "1000x600"),
        ("blobs --size big -o a.png", "not a size"),
        ("blobs --size 4000x4000 -o a.png", "40 million"),
        ("blobs --scale nan -o a.png", "scale must be"),
        ("blobs --step -1 -o a.png", "not a step"),
        ("blobs --show glitter -o a.png", "residuals"),
        ("blobs --show squares -o a.png", "does not apply"),
        ("blobs --set size=30000 -o a.svg", "20,000 points"),
        ("digits --model softmax --set degree=3 --view data -o a.png", "2,000 mapped"),
    ],
)
def test_bad_input(tmp_path, monkeypatch, capsys, words, cause):
    monkeypatch.chdir(tmp_path)
    assert main(["render", *words.split()]) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message and not list(tmp_path.iterdir())


@pytest.mark.parametrize(("kind", "method"), [(Regions, "_vote_map"), (ShapePainter, "_markers")])
def test_a_fault_gives_no_picture(tmp_path, monkeypatch, capsys, kind, method):
    monkeypatch.setattr(kind, method, lambda *_: 1 / 0)
    path = tmp_path / "a.png"
    assert main(["render", "moons", "--model", "knn", "--view", "data", "-o", str(path)]) == 2
    assert "ZeroDivisionError" in capsys.readouterr().err and not path.exists()
