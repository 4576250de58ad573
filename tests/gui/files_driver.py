"""Works the File menu's dialogs."""

from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

from explorer.gui.files.background import Background

Answer = QMessageBox.StandardButton


def finish(driver):
    """Until nothing is being read or written."""
    driver.until(lambda: not any(each.busy for each in driver.window.findChildren(Background)))
    QApplication.processEvents()


def command(driver, key):
    driver.window.commands.actions[key].trigger()
    finish(driver)


def dialog():
    return QApplication.activeModalWidget()


def answer(driver, button):
    dialog().button(button).click()
    finish(driver)


def choose_file(driver, path):
    assert isinstance(dialog(), QFileDialog)
    dialog().findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog().accept()
    finish(driver)


def open_file(driver, path):
    command(driver, "open")
    choose_file(driver, path)


def save_as(driver, path):
    command(driver, "save-as")
    choose_file(driver, path)


def entries(menu):
    menu.aboutToShow.emit()
    return [action for action in menu.actions() if not action.isSeparator()]


def told(driver):
    """The last notice, whether or not it has faded by now."""
    return driver.window.notice.words.text()
