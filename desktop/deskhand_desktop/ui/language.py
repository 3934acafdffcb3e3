"""Loads a language's compiled Qt translations: Deskhand's, and Qt's own for its dialogs and menus."""

from importlib.resources import files

from PySide6.QtCore import QCoreApplication, QFile, QLibraryInfo, QLocale, QTranslator, QXmlStreamReader

from deskhand_desktop import translation

NAMES = {"en": "English", "zh_CN": "简体中文"}


def resolve(choice: str) -> str:
    if choice != "system":
        return choice
    spoken = (tag[:2] for tag in QLocale.system().uiLanguages() if tag[:2] in ("en", "zh"))
    return "zh_CN" if next(spoken, "en") == "zh" else "en"


def apply(choice: str) -> None:
    app, language = QCoreApplication.instance(), resolve(choice)
    assert app
    for old in app.findChildren(QTranslator):
        app.removeTranslator(old)
        old.setParent(None)
    if language == "en":
        return translation.use(None)
    own, folder = QTranslator(app), files("deskhand_data") / "translations"
    own.load(str(folder / f"{language}.qm"))
    (qt := QTranslator(app)).load(f"qtbase_{language}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
    app.installTranslator(qt)

    def lookup(text: str) -> str:
        return own.translate("Window", text) or own.translate("Engine", text) or text

    translation.use(translation.Catalog(lookup, lambda: _engine_messages(str(folder / f"{language}.ts"))))


def _engine_messages(path: str) -> list[str]:
    """A compiled file cannot list its messages, so they come from its source."""
    (file := QFile(path)).open(QFile.OpenModeFlag.ReadOnly)
    reader, context, found = QXmlStreamReader(file), "", []
    while not reader.atEnd():
        if reader.readNextStartElement():
            if reader.name() == "name":
                context = reader.readElementText()
            elif reader.name() == "source" and context == "Engine":
                found.append(reader.readElementText())
    file.close()
    return found
