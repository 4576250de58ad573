import json
import os
import subprocess
import sys

import pytest

from explorer.cli import main
from explorer.learn.models import MODELS


@pytest.fixture(autouse=True)
def tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "line.csv").write_text("x,Note,t\n1,a,3\n2,b,5\n3,,7\n4,d,\n")
    (tmp_path / "wide.csv").write_text("a,b,c,d,e,t\n1,2,3,4,5,6\n2,1,4,3,6,5.5\n")


@pytest.fixture
def printed(capsys):
    def run(command):
        status, (out, err) = main(command.split()), capsys.readouterr()
        assert (status, err) == (0, "")
        return json.loads(out, parse_constant=pytest.fail)

    return run


def test_fit_prints_a_line_in_the_datas_units(printed):
    line = printed("fit line.csv --features X --target 3 --set optimizer=direct")
    assert (line["rows"], line["skipped_rows"], line["status"]) == (3, 1, "solved")
    assert [*line["weights"], line["bias"], line["train"]["mse"]] == pytest.approx([2, 1, 0])


def test_a_diverged_run_is_a_result(printed):
    assert printed("fit line --set learning-rate=1e200")["status"] == "diverged"


def test_each_set_has_its_figure(printed):
    figures = printed("fit moons --model knn --set k=1 --set split=60/20/20 --seed 3")
    assert figures["train"] == {"accuracy": 1}
    assert 0.8 < figures["validation"]["accuracy"] <= 1 >= figures["test"]["accuracy"] > 0.8


def test_list_and_inspect(printed):
    listed = printed("list")
    assert {"iris", "moons"} <= set(listed["datasets"]) and list(listed["models"]) == list(MODELS)
    assert {"k", "split"} <= set(listed["models"]["knn"])
    last = printed("inspect line.csv")["columns"][-1]
    assert (last["name"], last["kind"], last["missing"], last["mean"]) == ("t", "number", 1, 5)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("fit", "SOURCE"),
        ("fit nothing", "nothing"),
        ("fit " + "n" * 300, "not a file"),
        ("fit absent.csv", "absent.csv"),
        ("inspect absent.csv", "absent.csv"),
        ("fit blobs --colour red", "--colour"),
        ("fit blobs --model oracle", "knn"),
        ("fit blobs --seed -1", "seed"),
        ("fit blobs --set degree", "KEY=VALUE"),
        ("fit blobs --set k=3", "learning-rate"),
        ("fit blobs --set loss=kind", "hinge"),
        ("fit blobs --set degree=1.5", "whole number"),
        ("fit blobs --set l2=nan", "l2"),
        ("fit blobs --set learning-rate=0", "auto"),
        ("fit blobs --set bias=maybe", "true or false"),
        ("fit blobs --set split=60/20/30", "100"),
        ("fit blobs --set threshold=1", "threshold"),
        ("fit blobs --model network --set hidden=17", "16"),
        ("fit blobs --set optimizer=newton --set loss=hinge", "hinge"),
        ("fit blobs --set loss=sigmoid-square --set optimizer=newton", "sigmoid-square"),
        ("fit blobs --set optimizer=direct", "square loss"),
        ("fit blobs --set optimizer=lp --set l2=1", "penalty"),
        ("fit blobs --set batch-size=5", "sgd"),
        ("fit blobs --set optimizer=newton --set learning-rate=0.1", "newton"),
        ("fit line --set optimizer=direct --set l1=1", "L1"),
        ("fit line --set optimizer=lp", "direct"),
        ("fit auto-mpg --model pca --set threshold=23", "classify"),
        ("fit line.csv --features y", "Note"),
        ("fit line.csv --features Note", "not a number"),
        ("fit line.csv --features t --target t", "both"),
        ("fit auto-mpg --model knn --target weight", "10 classes"),
        ("fit wide.csv --set degree=15", "2,000"),
        ("fit moons --set size=250000 --set degree=15", "25 million"),
        ("fit moons --set size=250001", "250000"),
        ("fit line.csv --predict wide.csv", "no column"),
        ("fit line --save line.csv", ".mlx.json"),
        ("fit line --save absent/line.mlx.json", "line.mlx.json"),
        ("blobs --speed fast", "fast"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(command, cause, capsys):
    status, (out, err) = main(command.split()), capsys.readouterr()
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


@pytest.mark.parametrize(
    ("queries", "expected"),
    [
        ("x\n5\n", {"values": [11]}),
        ("x,Note,t\n5,a,12\n,b,0\n6,c,\n", {"values": [11, None, 13], "mse": 1}),
        ("x,Note,t\n,a,12\n6,b,\n", {"values": [None, 13]}),
    ],
)
def test_predictions_stay_beside_their_rows(printed, tmp_path, queries, expected):
    (tmp_path / "new.csv").write_text(queries)
    found = printed("fit line.csv --set optimizer=direct --predict new.csv")["predicted"]
    assert found == {key: pytest.approx(value) for key, value in expected.items()}


def test_predicted_classes_are_text(printed, tmp_path):
    (tmp_path / "new.csv").write_text("x,t\n0,3\n9,3\n")
    found = printed("fit line.csv --model knn --set k=1 --predict new.csv")["predicted"]
    assert found == {"values": ["3", "7"], "accuracy": 0.5}


@pytest.mark.parametrize(
    "options",
    [
        "moons --model network --set optimizer=adam --set batch-size=7 --set steps=150 --seed 4",
        "line --set learning-rate=0.0123456789012345 --set steps=9 --set split=60/20/20",
        "auto-mpg --set threshold=23 --features weight,horsepower --set optimizer=newton",
        "line.csv --set optimizer=direct",
        "iris --model kmeans --seed 2",
        "wine --model forest --set trees=3 --set split=50/50/0",
    ],
)
def test_a_saved_scene_gives_the_same_numbers(printed, options):
    assert printed(f"fit {options} --save kept.mlx.json") == printed("fit kept.mlx.json")


def test_other_columns_of_a_saved_scene_keep_its_model(printed):
    options = "--model knn --set k=1 --set split=50/50/0"
    printed(f"fit iris {options} --save kept.mlx.json")
    columns = "--features sepal_length,sepal_width"
    assert printed(f"fit kept.mlx.json {columns}") == printed(f"fit iris {options} {columns}")


def test_qt_and_scikit_learn_are_imported_only_when_needed():
    program = """if True:
        import sys, explorer
        from explorer.cli import main
        assert not any(main(words.split()) for words in ("list", "inspect line.csv", "fit blobs"))
        explorer.fit([[0], [1]], [0, 1], "knn")
        assert not {"PySide6", "pyqtgraph", "sklearn"} & set(sys.modules)
        assert not main("fit xor-gate --model gmm --set size=8 --set clusters=6".split())
        assert "sklearn" in sys.modules and "PySide6" not in sys.modules
    """
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.skipif(os.name == "nt", reason="Windows reports a closed pipe differently")
def test_a_reader_that_has_left_causes_no_traceback():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        command = [sys.executable, "-m", "explorer", "list"]
        done = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (141, b"")


def test_closing_the_window_in_mid_solve_ends_cleanly():
    program = (
        "import sys; from PySide6.QtCore import QTimer; from explorer.gui import app\n"
        "from explorer.cli import main\n"
        "QTimer.singleShot(300, app.application().closeAllWindows); sys.exit(main())"
    )
    words = ["overlap", "--set", "size=3000", "--set", "degree=12", "--set", "optimizer=lp"]
    done = subprocess.run([sys.executable, "-c", program, *words], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
