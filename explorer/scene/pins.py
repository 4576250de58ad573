"""Names each pinned run, and the present one, by what sets it apart from the others."""

from explorer.learn.settings import Choice, Group, Switch
from explorer.scene.data_settings import DATA_SETTINGS
from explorer.scene.scene import Scene


def run_labels(scene: Scene) -> list[str]:
    """The present run's label, then each pin's."""
    described = [_describe(run) for run in (scene, *scene.pinned_scenes)]
    labels = []
    for own in described:
        differing = [
            text
            for key, text in own.items()
            if any(other.get(key, text) != text for other in described)
        ]
        labels.append(", ".join(differing) or "same settings")
    return labels


def _describe(scene: Scene) -> dict[str, str]:
    settings, words = scene.settings, {"model": scene.kind.title}
    for setting in settings.applicable():
        value = settings[setting]
        if setting in DATA_SETTINGS:
            continue
        if isinstance(setting, Choice):
            text = setting.options[value]
        elif isinstance(setting, Switch):
            text = f"{setting.label.lower()} {'on' if value else 'off'}"
        elif setting.group is Group.PENALTY:
            text = f"{setting.key.upper()} λ = {setting.text(value)}"
        else:
            text = f"{setting.symbol or setting.label.lower()} = {setting.text(value)}"
        words[setting.key] = text
    words["seed"] = f"seed {scene.seed}"
    start = ", ".join(f"{weight:.3g}" for weight in (scene.start or ())[:3])
    words["by hand"] = f"from ({start})" if scene.start else "usual start"
    return words
