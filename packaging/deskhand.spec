# PyInstaller's recipe, which build.py runs.
import os
import re
import runpy
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata, get_package_paths

HERE = Path(SPECPATH)
BUILD = HERE.parent / "build"
assets = runpy.run_path(str(HERE / "assets.py"))

IMPORTED_BY_NAME = [
    "deskhand",
    "deskhand_desktop",
    "chardet",
    "huggingface_hub",
    "rapidocr.inference_engine.onnxruntime",
    "sqlglot",
]
STANDARD_PACKAGES = ["email", "xml", "html", "urllib", "http"]
WITH_DATA = ["chardet", "latex2mathml", "opencc", "pymupdf", "rapidocr", "spellchecker", "stdnum", "ziafont", "ziamath"]
LEFT_OUT = {"antigravity", "distutils", "ensurepip", "idlelib", "lib2to3", "pydoc_data", "readline", "test", "this"}
LEFT_OUT |= {"tkinter", "turtle", "turtledemo", "venv", "qtawesome", "qtpy", "setuptools", "pkg_resources"}
LEFT_OUT |= {"PySide6.QtNetwork", "pyarrow.flight", "pyarrow._flight", "pyarrow.substrait", "hf_xet"}
UNUSED_FILES = re.compile(
    r"Qt6?(Quick|Qml|Pdf|VirtualKeyboard|EglF[Ss]|Network)|qtvirtualkeyboard|qpdf|egldevice|qeglfs|qvnc|qlinuxfb"
    r"|plugins/(generic|tls|networkinformation)|translations/(?!qtbase_zh_CN|zh_CN)|arrow_(python_)?flight"
    r"|llama_cpp/lib/.*\.so\.\d+\.|llama-common|pyarrow/(include|src|tests)|mupdf-devel|direct_url\.json"
    r"|vulkan-1\.dll|libvulkan\.so"  # the loader has to be the one that came with the user's driver
)
# Of a Linux system's libraries, only these are shipped. The rest have to suit the user's drivers and desktop.
XCB_LIBRARIES = ["cursor", "icccm", "image", "keysyms", "render-util", "shape", "util", "xkb"]
SHIPPED = ["libpython*", "libssl*", "libcrypto*", "libsqlite3*", "libffi*", "libbz2*", "liblzma*", "libgomp*"]
SHIPPED += [f"libxcb-{name}.*" for name in XCB_LIBRARIES]
# Qt's hook would load Qt into every worker, and put its folders in the environment; the window finds them itself.
RUNTIME_HOOKS = {"pyi_rth_inspect", "pyi_rth_pkgutil", "pyi_rth_pywintypes"}


def package_folder(name):
    _, folder = get_package_paths(name)
    return Path(folder)


def hidden_imports():
    # Approved code may use any of the standard library.
    modules = [name for name in sys.stdlib_module_names - LEFT_OUT if not name.startswith("_")]
    for package in IMPORTED_BY_NAME + STANDARD_PACKAGES:
        modules += collect_submodules(package)
    return [*modules, "deskhand_data", "socksio"]


def data_files():
    files = collect_data_files("deskhand_data", include_py_files=True, excludes=["**/__pycache__"])
    for name in WITH_DATA:
        files += collect_data_files(name)
    for package in assets["shipped_packages"]():
        if package.name != "pyinstaller":
            files += copy_metadata(package.name)
    for font in package_folder("qtawesome").glob("fonts/phosphor*"):
        files.append((str(font), "qtawesome/fonts"))
    return files


def llama_libraries():
    paths = (package_folder("llama_cpp") / "lib").iterdir()
    return [(str(path), "llama_cpp/lib") for path in paths if re.search(r"\.(so|dylib|dll)\b", path.name)]


def system_libraries(analysis):
    sources = [source for _, source, kind in analysis.binaries if kind == "BINARY"]
    return [source for source in sources if source.startswith(("/lib", "/usr/lib"))]


def used_files(analysis):
    entries = []
    for target, source, kind in [*analysis.binaries, *analysis.datas]:
        if not UNUSED_FILES.search(target.replace("\\", "/")):
            entries.append((target, source, kind))
    return entries


def startup_scripts(analysis):
    entries = []
    for name, source, kind in analysis.scripts:
        if name in RUNTIME_HOOKS or not name.startswith("pyi_rth_"):
            entries.append((name, source, kind))
    return entries


analysis = Analysis(
    [str(HERE / "frozen.py")],
    binaries=llama_libraries(),
    datas=data_files(),
    hiddenimports=hidden_imports(),
    excludes=sorted(LEFT_OUT),
)
from_system = []
if sys.platform == "linux":
    analysis.exclude_system_libraries(SHIPPED)
    from_system = system_libraries(analysis)
licences = assets["write_licences"](BUILD / "LICENSES.txt", from_system)
contents = [*used_files(analysis), ("LICENSES.txt", str(licences), "DATA")]
icon_name = "deskhand.icns" if sys.platform == "darwin" else "deskhand.ico"
icon = str(assets["write_icon"](BUILD / icon_name))
archive = PYZ(analysis.pure)


def program(name, console):
    python_options = [("u", None, "OPTION"), ("X utf8", None, "OPTION")]
    return EXE(
        archive,
        startup_scripts(analysis),
        python_options,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=None if sys.platform == "linux" else icon,
        codesign_identity=os.environ.get("MACOS_IDENTITY") or None,
        entitlements_file=str(HERE / "macos" / "entitlements.plist"),
    )


programs = [program("deskhand", console=sys.platform != "darwin")]
if sys.platform == "win32":
    programs.append(program("deskhandw", console=False))
folder = COLLECT(*programs, contents, name="deskhand")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Deskhand.app",
        icon=icon,
        bundle_identifier="app.deskhand.Deskhand",
        version=version("deskhand"),
        info_plist={
            "NSHighResolutionCapable": True,
            "LSMinimumSystemVersion": "15.0",
            "CFBundleLocalizations": ["en", "zh-Hans"],
        },
    )
