from pathlib import Path

from explorer.scene.reference import PAGE, settings_page


def test_the_page_of_settings_is_current():
    written = (Path(__file__).parents[2] / PAGE).read_text(encoding="utf-8")
    assert written == settings_page(), "run python -m explorer.scene.reference"
