from contextlib import ExitStack

import pytest
from PySide6.QtCore import QSize

from explorer.gui import app
from tests.gui.driver import Driver


@pytest.fixture
def drive(qtbot):
    """Opens a window on a scene, and gives its driver. Any fault in the engine fails the test."""
    drivers = []
    with ExitStack() as windows:

        def open_window(scene, playing=False, size=(1400, 860)):
            window = windows.enter_context(app.opened(scene, playing, QSize(*size)))
            window.activateWindow()
            qtbot.waitUntil(window.isActiveWindow)
            driver = Driver(window)
            drivers.append(driver)
            if playing:
                driver.until(lambda: driver.data.plane and driver.frame.progress)
            else:
                driver.settle()
            return driver

        yield open_window
    assert not [fault for driver in drivers for fault in driver.faults]
