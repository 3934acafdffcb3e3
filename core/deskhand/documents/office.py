"""Where LibreOffice is."""

import os
import shutil

_USUAL_FOLDERS = ("/Applications/LibreOffice.app/Contents/MacOS", r"C:\Program Files\LibreOffice\program")


def program() -> str | None:
    return shutil.which("soffice", path=os.pathsep.join([os.environ.get("PATH", ""), *_USUAL_FOLDERS]))
