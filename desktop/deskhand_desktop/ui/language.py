"""Loads a language's compiled Qt translations: Deskhand's, and Qt's own for its dialogs and menus."""

from importlib.resources import files

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from deskhand_desktop import translation

NAMES = {"en": "English", "zh_CN": "简体中文"}


class CompiledCatalog:
    """The translations that packaging/translate.py compiled for one language."""

    def __init__(self, language: str) -> None:
        self._translator = QTranslator()
        self._translator.load(str(files("deskhand_data") / "translations" / f"{language}.qm"))

    def window_text(self, english: str) -> str:
        return self._translator.translate("Window", english) or ""

    def message_template(self, message_id: str) -> str:
        return self._translator.translate("", message_id) or ""  # Qt files ids under no context


def resolve(choice: str) -> str:
    """The language that a setting stands for. "system" is the first of the user's languages that Deskhand has."""
    if choice != "system":
        return choice
    for tag in QLocale.system().uiLanguages():
        if tag.startswith("zh"):
            return "zh_CN"
        if tag.startswith("en"):
            return "en"
    return "en"


def apply(choice: str) -> None:
    app = QCoreApplication.instance()
    assert app
    for installed in app.findChildren(QTranslator):
        app.removeTranslator(installed)
        installed.setParent(None)
    language = resolve(choice)
    if language == "en":
        translation.use(None)
        return
    qt_texts = QTranslator(app)
    qt_texts.load(f"qtbase_{language}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
    app.installTranslator(qt_texts)
    translation.use(CompiledCatalog(language))
