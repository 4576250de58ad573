"""Says what to do where Qt could not open a window, before Qt aborts the process over it."""


def require_qt(on_screen: bool) -> None:
    pass
