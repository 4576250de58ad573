"""Sets up whatever is missing, then runs ML Explorer from this checkout.

python3 packaging/run.py [ARGS]               start the app; ARGS are ml-explorer's
python3 packaging/run.py test [PYTEST ARGS]   run the tests
python3 packaging/run.py app                  build the standalone app in dist/
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"
VENV = ROOT / ".venv"
IN_VENV = "Scripts/python.exe" if os.name == "nt" else "bin/python"
PYTHON = VENV / IN_VENV

# This file keeps to syntax that old versions can read, so that they get as far as saying this.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(f"ML Explorer needs Python 3.11 or later, and this is {sys.version.split()[0]}.")

sys.path.insert(0, str(ROOT))
from explorer import display  # noqa: E402


def main(words):
    if words[:1] == ["test"]:
        set_up("dev", platforms=[])
        os.chdir(ROOT)
        become("pytest", "--numprocesses=auto", *words[1:])
    elif words[:1] == ["app"]:
        set_up("standalone", platforms=display.PLATFORM_LIBRARIES)
        os.chdir(ROOT)
        become("PyInstaller", "--noconfirm", *words[1:], "packaging/ml-explorer.spec")
    else:
        set_up("sklearn", platforms=display.platforms()[:1])
        become("explorer", *words)


def set_up(extra, platforms):
    """Makes .venv hold the project with that extra, and the system hold what Qt needs."""
    stamp = VENV / f"installed-{extra}"
    is_current = PYTHON.exists() and stamp.exists() and stamp.read_text() == fingerprint()
    if sys.platform == "linux":
        install_system_packages(platforms, needs_pip=not is_current)
    if not is_current:
        say(f"Installing ML Explorer's dependencies in {VENV}. This is done once.")
        if not PYTHON.exists():
            venv.create(VENV, clear=True, symlinks=os.name != "nt")
        call(PYTHON, "-m", "ensurepip", "--default-pip")
        pip_install(PYTHON, "--editable", f".[{extra}]")
        # Where Python is told not to write bytecode, every start would otherwise compile it all.
        call(PYTHON, "-m", "compileall", "-q", "explorer")
        stamp.write_text(fingerprint())


def fingerprint():
    """Changes when the pins, the project's place or the environment's interpreter do."""
    places = os.fsencode(f"{ROOT}\n{PYTHON.resolve()}")
    pins = (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes()
    return hashlib.sha256(places + pins).hexdigest()


def install_system_packages(platforms, needs_pip):
    libraries = display.missing_libraries(platforms)
    packages = list(libraries.values())
    # Debian ships the means to put pip in an environment apart from Python itself.
    lacks_pip = needs_pip and find_spec("ensurepip") is None
    if lacks_pip:
        packages.append(f"python3.{sys.version_info.minor}-venv")
    if not packages or apt_install(packages):
        return
    if lacks_pip:
        sys.exit(
            "This Python cannot make environments: it has no ensurepip. "
            f"On Debian and Ubuntu, run `sudo apt-get install {' '.join(packages)}`."
        )
    say(display.how_to_install(libraries))  # and carry on, since `fit` works without Qt


def apt_install(packages):
    """False where there is no apt, or no leave to use it."""
    if not shutil.which("apt-get"):
        return False
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    wanted = f"ML Explorer needs these system packages: {' '.join(packages)}"
    if not sudo:
        say(wanted)
    elif not (shutil.which("sudo") and agrees(f"{wanted}\nInstall them with sudo apt-get?")):
        return False
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet"]
    # One unreachable source fails the update, though the others may have all that we need.
    subprocess.run([*apt, "update"], stdout=sys.stderr)
    call(*apt, "install", "--yes", "--no-install-recommends", *packages)
    return True


def agrees(question):
    if not sys.stdin.isatty():
        return False
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def pip_install(python, *what):
    options = ["--disable-pip-version-check", "--constraint", CONSTRAINTS]
    call(python, "-m", "pip", "install", *options, *what)


def call(*command):
    """Its output goes to standard error, which leaves standard output to the app's JSON."""
    if subprocess.run(command, cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit(f"This failed, for the reason above: {' '.join(map(str, command))}")


def become(module, *arguments):
    # -P: a student's own numpy.py or explorer.py in the current folder must not be imported.
    command = [str(PYTHON), "-P", "-m", module, *arguments]
    if os.name == "nt":  # where exec would hand the prompt back at once
        sys.exit(subprocess.run(command).returncode)
    os.execv(PYTHON, command)


def say(message):
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
