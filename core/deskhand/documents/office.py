"""Where LibreOffice is."""

from deskhand.system import launch

_USUAL_FOLDERS = ("/Applications/LibreOffice.app/Contents/MacOS", r"C:\Program Files\LibreOffice\program")


def program() -> str | None:
    """Can block for a few seconds, so call it off the event loop."""
    return launch.find("soffice", folders=_USUAL_FOLDERS)
