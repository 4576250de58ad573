"""Everything in the Edit, Tools, Run and View menus, with its shortcut."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from explorer.data import edits
from explorer.data.arrays import Ints
from explorer.data.dataset import MAX_CLASSES, Dataset, Role, Task
from explorer.engine.links import NO_ROWS
from explorer.gui.theme import THEME
from explorer.scene.scene import MAX_SEED

if TYPE_CHECKING:
    from explorer.gui.window import Window

Keys = str | QKeySequence.StandardKey | list[str]
Standard = QKeySequence.StandardKey
MENUS = ("&File", "&Edit", "&Tools", "&Run", "&View", "&Help")
ROLE_NAMES = {Role.TRAIN: "training", Role.VALIDATION: "validation", Role.TEST: "test"}
SCHEMES = {
    "Follow the system": Qt.ColorScheme.Unknown,
    "Light": Qt.ColorScheme.Light,
    "Dark": Qt.ColorScheme.Dark,
}


class Commands:
    def __init__(self, window: Window) -> None:
        self._window, self._session = window, window.session
        self.actions: dict[str, QAction] = {}
        self.menus = {title.strip("&").lower(): window.menu_bar.addMenu(title) for title in MENUS}
        self._add_edit_menu()
        self._add_tools_menu()
        self._add_run_menu()
        self._add_view_menu()
        self._session.edited.connect(self._enable)
        self._session.lit_changed.connect(self._enable)
        self._enable()

    def add(
        self, menu: str | QMenu, key: str, text: str, keys: Keys, do: Callable[[], object]
    ) -> QAction:
        action = QAction(text, self._window)
        action.triggered.connect(lambda: do())
        return self._enter(menu, key, action, keys)

    def _enter(self, menu: str | QMenu, key: str, action: QAction, keys: Keys) -> QAction:
        if isinstance(keys, Standard):
            action.setShortcuts(keys)
        else:
            action.setShortcuts(
                [QKeySequence(k) for k in ([keys] if isinstance(keys, str) else keys) if k]
            )
        (self.menus[menu] if isinstance(menu, str) else menu).addAction(action)
        self._window.addAction(action)  # so that its shortcut works while the menus are hidden
        self.actions[key] = action
        return action

    def _add_edit_menu(self) -> None:
        session, menu = self._session, self.menus["edit"]
        self._enter(menu, "undo", session.undo_group.createUndoAction(self._window), Standard.Undo)
        self._enter(
            menu,
            "redo",
            session.undo_group.createRedoAction(self._window),
            ["Ctrl+Shift+Z", "Ctrl+Y"],
        )
        menu.addSeparator()
        self.add(
            menu,
            "select-all",
            "Select all",
            Standard.SelectAll,
            lambda: session.select(np.arange(len(session.scene.data))),
        )
        self.add(
            menu,
            "delete",
            "Delete the selection",
            ["Del", "Backspace"],
            partial(self._edit_selection, "delete", edits.remove_points),
        )
        self.add(menu, "relabel-selection", "Give it the active class", "Shift+L", self._relabel)
        for role, name in ROLE_NAMES.items():
            change = partial(edits.set_role, role=role)
            self.add(
                menu,
                name,
                f"Use it for {name}",
                "",
                partial(self._edit_selection, "set the role", change),
            )
        menu.addSeparator()
        self.add(menu, "clear", "Clear all points", "Ctrl+Backspace", self._clear)

    def _add_tools_menu(self) -> None:
        card, menu = self._window.data_card, self.menus["tools"]
        for key, tool in card.view.tools.items():
            self.add(
                menu, f"tool-{key}", tool.title, tool.shortcut, partial(card.view.set_tool, key)
            )
        menu.addSeparator()
        classes = menu.addMenu("Active class")
        for label in range(MAX_CLASSES):
            self.add(
                classes,
                f"class-{label}",
                f"Class {label + 1}",
                str((label + 1) % 10),
                partial(self._session.pick_class, label),
            )
        self.add(menu, "add-class", "Add a class", "C", card.chips.add_class)
        self.add(menu, "rename", "Rename the active class…", "F2", card.chips.rename)

    def _add_run_menu(self) -> None:
        session, player, menu = self._session, self._window.player, self.menus["run"]
        self.add(menu, "play", "Play or pause", "Space", player.toggle)
        self.add(menu, "forward", "Step forward", ".", partial(player.seek_by, 1))
        self.add(menu, "back", "Step back", ",", partial(player.seek_by, -1))
        self.add(menu, "reset", "Reset to the start", "R", self._reset)
        self.add(menu, "finish", "Skip to the end", "Shift+R", self._finish)
        menu.addSeparator()
        self.add(menu, "seed", "New seed", "N", self._new_seed).setToolTip(
            "New seed: another start, other batches and another split"
        )
        self.add(
            menu,
            "pin",
            "Pin this run",
            "P",
            lambda: session.edit("pin", lambda scene: scene.pinned()),
        )
        self.add(
            menu,
            "unpin",
            "Unpin all",
            "Shift+P",
            lambda: session.edit("unpin", lambda scene: replace(scene, pins=())),
        )

    def _add_view_menu(self) -> None:
        window, menu = self._window, self.menus["view"]
        view = window.data_card.view
        self.add(
            menu,
            "fit",
            "Fit the views to the data",
            "F",
            lambda: self._session.change_view(cameras={}),
        )
        self.add(menu, "zoom-in", "Zoom in", ["+", "="], lambda: view.zoom(0.8, view.box.centre))
        self.add(menu, "zoom-out", "Zoom out", "-", lambda: view.zoom(1.25, view.box.centre))
        menu.addSeparator()
        for number, (name, card) in enumerate(
            zip(("data", "upper", "lower"), window.cards, strict=True)
        ):
            self.add(
                menu,
                f"maximize-{name}",
                f"Maximize the {name} view",
                f"Ctrl+{number + 1}",
                partial(window.maximize, card),
            )
        self.add(menu, "escape", "Deselect, or go back", "Esc", self._escape)
        menu.addSeparator()
        looks, group = menu.addMenu("Appearance"), QActionGroup(window)
        for title, scheme in SCHEMES.items():
            action = self.add(
                looks, f"look-{scheme.name.lower()}", title, "", partial(THEME.set_scheme, scheme)
            )
            action.setCheckable(True)
            action.setChecked(scheme == THEME.scheme)
            group.addAction(action)

    def show_point_menu(self, position: QPoint) -> None:
        session = self._session
        if len(session.hovered) and not np.isin(session.hovered, session.selected).any():
            session.select(session.hovered)
        keys = (
            ("delete", "relabel-selection", *ROLE_NAMES.values())
            if len(session.selected)
            else ("fit", "clear")
        )
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions([self.actions[key] for key in keys])
        menu.popup(position)

    def _enable(self) -> None:
        scene, selected = self._session.scene, bool(len(self._session.selected))
        classify = scene.data.task is Task.CLASSIFY
        has_steps = any(run.has_timeline for run in (scene, *scene.pinned_scenes))
        enabled = {
            **dict.fromkeys(("delete", *ROLE_NAMES.values()), selected),
            **dict.fromkeys(("forward", "back", "reset", "finish"), has_steps),
            **{
                f"class-{n}": classify and n < len(scene.data.class_names)
                for n in range(MAX_CLASSES)
            },
            **{
                f"tool-{key}": tool.applies(scene)
                for key, tool in self._window.data_card.view.tools.items()
            },
            "play": scene.has_timeline,
            "relabel-selection": selected and classify,
            "add-class": classify and len(scene.data.class_names) < MAX_CLASSES,
            "rename": classify,
            "clear": bool(len(scene.data)),
            "unpin": bool(scene.pins),
        }
        for key, on in enabled.items():
            self.actions[key].setEnabled(on)

    def _edit_selection(self, name: str, change: Callable[[Dataset, Ints], Dataset]) -> None:
        self._session.edit_data(name, lambda data: change(data, self._session.selected))

    def _relabel(self) -> None:
        self._edit_selection("relabel", partial(edits.relabel, label=self._session.active_class))

    def _clear(self) -> None:
        self._session.start_over(
            "clear", lambda scene: replace(scene, data=edits.clear(scene.data), start=None)
        )

    def _reset(self) -> None:
        self._session.set_playing(False)
        self._session.rewind()

    def _finish(self) -> None:
        self._session.set_playing(False)
        self._session.go_to(None)

    def _new_seed(self) -> None:
        self._session.start_over(
            "new seed", lambda scene: scene.with_seed((scene.seed + 1) % (MAX_SEED + 1))
        )

    def _escape(self) -> None:
        if len(self._session.selected):
            self._session.select(NO_ROWS)
        else:
            self._window.go_back()
