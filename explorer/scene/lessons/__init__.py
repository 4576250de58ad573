"""Lessons: plain data files that set up scenes and notice what the user does."""

from explorer.scene.scene import Scene


def lesson_names() -> list[str]:
    return []


def is_lesson(source: str) -> bool:
    """Whether it names a built-in lesson or a lesson's file."""
    return False


def first_scene(source: str) -> Scene:
    raise NotImplementedError
