"""The manual's page of settings. `python -m explorer.scene.reference` rewrites it."""

from pathlib import Path
from typing import Any

from explorer.learn.models import MODELS
from explorer.learn.settings import Setting
from explorer.scene.data_settings import DATA_SETTINGS

PAGE = Path("docs", "settings.md")
INTRODUCTION = """# Settings

Give a setting as `--set KEY=VALUE` on the command line, or as a keyword with underscores in Python.
`python -m explorer.scene.reference` writes this page from the settings' declarations."""
HEAD = "| Key | Values | Default | Meaning |\n| --- | --- | --- | --- |"


def settings_page() -> str:
    groups: dict[str, tuple[Setting[Any], ...]] = {"Data, with any model": tuple(DATA_SETTINGS)}
    groups |= {f"`{name}`: {model.title}": model.declared for name, model in MODELS.items()}
    tables = [
        "\n".join([f"## {title}\n", HEAD, *map(_row, settings)])
        for title, settings in groups.items()
    ]
    return "\n\n".join([INTRODUCTION, *tables]) + "\n"


def _row(setting: Setting[Any]) -> str:
    default = setting.default
    usual = setting.default_rule if callable(default) else f"`{setting.text(default)}`"
    return f"| `{setting.key}` | {setting.valid} | {usual} | {setting.help} |"


if __name__ == "__main__":
    PAGE.write_text(settings_page(), encoding="utf-8")
