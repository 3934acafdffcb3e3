# PyInstaller's recipe, which build.py runs.
import os
import re
import runpy
import sys
from fnmatch import fnmatch
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata, get_package_paths

HERE = Path(SPECPATH)
BUILD = HERE.parent / "build"
assets = runpy.run_path(str(HERE / "assets.py"))

IMPORTED_BY_NAME = ["deskhand", "deskhand_desktop", "chardet", "huggingface_hub", "rapidocr.inference_engine.onnxruntime"]
WITH_DATA = ["chardet", "latex2mathml", "opencc", "pptx", "pymupdf", "rapidocr", "stdnum", "ziafont", "ziamath"]
LEFT_OUT = {"antigravity", "distutils", "ensurepip", "idlelib", "lib2to3", "pydoc_data", "readline", "test", "this"}
LEFT_OUT |= {"tkinter", "turtle", "turtledemo", "venv", "qtawesome", "qtpy", "setuptools", "pkg_resources"}
LEFT_OUT |= {"PySide6.QtNetwork", "pyarrow.flight", "pyarrow._flight", "pyarrow.substrait", "hf_xet"}
UNUSED = re.compile(
    r"Qt6?(Quick|Qml|Pdf|VirtualKeyboard|EglF[Ss]|Network)|qtvirtualkeyboard|qpdf|egldevice|qeglfs|qvnc|qlinuxfb"
    r"|plugins/(generic|tls|networkinformation)|translations/(?!qtbase_zh_CN|zh_CN)|arrow_(python_)?flight"
    r"|llama_cpp/lib/.*\.so\.\d+\.|llama-common|pyarrow/(include|src|tests)|mupdf-devel|direct_url\.json"
)
# Of a Linux system's libraries, only these are shipped. The rest have to suit the user's drivers and desktop.
SHIPPED = ["libpython*", "libssl*", "libcrypto*", "libsqlite3*", "libffi*", "libbz2*", "liblzma*", "libgomp*"]
SHIPPED += [f"libxcb-{name}.*" for name in ("cursor", "icccm", "image", "keysyms", "render-util", "shape", "util", "xkb")]

# Approved code may use any of the standard library.
standard = [name for name in sys.stdlib_module_names - LEFT_OUT if not name.startswith("_")]
modules = standard + [name for package in (*IMPORTED_BY_NAME, "email", "xml", "html", "urllib", "http") for name in collect_submodules(package)]
data = collect_data_files("deskhand_data", include_py_files=True, excludes=["**/__pycache__"])
data += [file for package in WITH_DATA for file in collect_data_files(package)]
data += [file for one in assets["shipped"]() if one.name != "pyinstaller" for file in copy_metadata(one.name)]
data += [(str(path), "qtawesome/fonts") for path in Path(get_package_paths("qtawesome")[1], "fonts").glob("phosphor*")]
llama = Path(get_package_paths("llama_cpp")[1], "lib")
libraries = [(str(path), "llama_cpp/lib") for path in llama.iterdir() if re.search(r"\.(so|dylib|dll)\b", path.name)]

found = Analysis(
    [str(HERE / "frozen.py")], binaries=libraries, datas=data, hiddenimports=[*modules, "deskhand_data", "socksio"], excludes=sorted(LEFT_OUT)
)
from_system = []
if sys.platform == "linux":
    found.exclude_system_libraries(SHIPPED)
    from_system = [source for _, source, kind in found.binaries if kind == "BINARY" and source.startswith(("/lib", "/usr/lib"))]
kept = [entry for entry in (*found.binaries, *found.datas) if not UNUSED.search(entry[0].replace("\\", "/"))]
kept.append(("LICENSES.txt", str(assets["licences"](BUILD / "LICENSES.txt", from_system)), "DATA"))
# Qt's hook would load Qt into every worker, and put its folders in the environment; the window finds them itself.
scripts = [entry for entry in found.scripts if not fnmatch(entry[0], "pyi_rth_*") or entry[0] in ("pyi_rth_inspect", "pyi_rth_pkgutil", "pyi_rth_pywintypes")]
icon = str(assets["icon"](BUILD / ("deskhand.icns" if sys.platform == "darwin" else "deskhand.ico")))
archive = PYZ(found.pure)


def program(name, console):
    return EXE(
        archive,
        scripts,
        [("u", None, "OPTION"), ("X utf8", None, "OPTION")],
        exclude_binaries=True,
        name=name,
        console=console,
        icon=None if sys.platform == "linux" else icon,
        codesign_identity=os.environ.get("MACOS_IDENTITY") or None,
        entitlements_file=str(HERE / "macos" / "entitlements.plist"),
    )


programs = [program("deskhand", sys.platform != "darwin")]
if sys.platform == "win32":
    programs.append(program("deskhandw", False))
folder = COLLECT(*programs, kept, name="deskhand")
if sys.platform == "darwin":
    about = {"NSHighResolutionCapable": True, "LSMinimumSystemVersion": "15.0", "CFBundleLocalizations": ["en", "zh-Hans"]}
    BUNDLE(folder, name="Deskhand.app", icon=icon, bundle_identifier="app.deskhand.Deskhand", version=version("deskhand"), info_plist=about)
