"""The calls of a Python program that use files."""

import posixpath
import re
from dataclasses import dataclass

from armillary.domain.shell.braces import MAX_ITEMS
from armillary.domain.shell.findings import Access
from armillary.domain.shell.invocation import Shell
from armillary.domain.shell.paths import GLOB, UNKNOWN, is_literal
from armillary.domain.shell.python.values import PathValue, Value, joined, path_method, text_method, text_of
from armillary.domain.shell.scope import Scope

_OPENS = re.compile(r"(?:(?:io|codecs|gzip|bz2|lzma|tarfile|PIL\.Image)\.)?open|zipfile\.ZipFile|h5py\.File")
_READS = re.compile(
    r"pandas\.read_(?!sql)\w+|polars\.(?:read|scan)_\w+|numpy\.(?:load|loadtxt|genfromtxt|fromfile)|torch\.load"
    r"|xml\.etree\.ElementTree\.parse|lxml\.etree\.parse|cv2\.imread|openpyxl\.load_workbook|runpy\.run_path"
    r"|sqlite3\.connect|py_compile\.compile"
)
_WRITES = re.compile(r"os\.(?:remove|unlink|chmod|truncate|utime)|shutil\.rmtree|numpy\.savetxt|cv2\.imwrite")
_COPIES = re.compile(r"shutil\.(?:copy2?|copyfile|copytree|move)|os\.(?:rename|replace)")
_RUNS = re.compile(r"subprocess\.(?:run|call|check_call|check_output|Popen|getoutput)|os\.(?:system|popen)")
_SAVES = re.compile(r"to_(?:csv|json|parquet|excel|pickle|feather|netcdf)|savefig")
_METHODS: dict[str, Access] = {"read_text": "read", "read_bytes": "read", "write_text": "write", "write_bytes": "write"}
_PATH_WRITES = ("unlink", "touch", "chmod", "symlink_to")
FILE_CALLS = frozenset({"open", "rmtree", "copyfile", "unlink", "savefig", "to_csv", "read_csv", *_METHODS})
"""Names that are counted in code that is never followed."""


@dataclass
class Call:
    arguments: list[Value]
    keywords: dict[str, Value]
    scope: Scope
    shell: Shell

    def argument(self, at: int, *names: str) -> Value | None:
        if at < len(self.arguments):
            return self.arguments[at]
        return next((self.keywords[name] for name in names if name in self.keywords), None)

    def use(self, value: Value | None, access: Access) -> None:
        # A number is a descriptor.
        if value is not None and not isinstance(value, int) and value != ":memory:":
            self.scope.use(UNKNOWN if "://" in text_of(value) else text_of(value), access)

    def open(self, file: Value | None, mode: Value | None) -> None:
        letters = "r" if mode is None else text_of(mode).partition(":")[0]
        if not is_literal(letters):
            self.scope.findings.unnamed += 1
        else:
            self.use(file, "write" if set(letters) & set("wax+") else "read")

    def at_home(self, path: str) -> str:
        return "".join(self.scope.value("HOME")) + path[1:] if path.partition("/")[0] == "~" else path


def _run(name: str, call: Call) -> None:
    command, scope = call.argument(0, "args", "command"), call.scope.child()
    if "cwd" in call.keywords:
        scope.move(text_of(call.keywords["cwd"]))
    if isinstance(command, tuple):
        call.shell.program([text_of(word) for word in command], scope)
    elif command is not None and (call.keywords.get("shell") or name.endswith(("system", "popen", "getoutput"))):
        call.shell.script(text_of(command), scope)
    else:
        scope.findings.unread += 1


def _value_of(name: str, call: Call) -> Value:
    first = text_of(call.arguments[0]) if call.arguments else UNKNOWN
    match name:
        case "pathlib.Path" | "pathlib.PurePath" | "pathlib.PosixPath":
            return PathValue(joined(*call.arguments))
        case "pathlib.Path.cwd" | "os.getcwd":
            return PathValue(call.scope.cwd or UNKNOWN)
        case "pathlib.Path.home":
            return PathValue(call.at_home("~"))
        case "os.path.join":
            return joined(*call.arguments)
        case "os.path.expanduser":
            return call.at_home(first)
        case "os.path.abspath" | "os.path.realpath":
            return joined(call.scope.cwd or UNKNOWN, first)
        case "os.path.dirname" if is_literal(first):
            return posixpath.dirname(first)
        case "os.path.basename" if is_literal(first):
            return posixpath.basename(first)
        case "os.getenv" | "os.environ.get":
            return "".join(call.scope.value(first))
        case "str" | "os.fspath":
            return first
        case "glob.glob" | "glob.iglob":
            return (GLOB + first,)
        case "sorted" | "list" | "tuple" if call.arguments and isinstance(call.arguments[0], tuple):
            return call.arguments[0]
        case "range" if 0 < len(call.arguments) < 3 and all(isinstance(each, int) for each in call.arguments):
            numbers = range(*(int(text_of(each)) for each in call.arguments))
            return tuple(numbers) if len(numbers) <= MAX_ITEMS else UNKNOWN
    return UNKNOWN


def call_function(name: str, call: Call) -> Value:
    first = call.argument(0, "file", "path", "filename", "filepath_or_buffer", "src", "name")
    if _OPENS.fullmatch(name):
        call.open(first, call.argument(1, "mode"))
    elif _READS.fullmatch(name):
        call.use(first, "read")
    elif _WRITES.fullmatch(name) or _SAVES.fullmatch(name.rpartition(".")[2]):
        call.use(first, "write")
    elif _COPIES.fullmatch(name) and first is not None:
        call.use(first, "read" if "copy" in name else "write")
        target = text_of(call.argument(1, "dst") or UNKNOWN)
        call.use(call.scope.landing([text_of(first)], target)[0], "write")
    elif _RUNS.fullmatch(name):
        _run(name, call)
    elif name == "os.chdir":
        call.scope.move(text_of(first or UNKNOWN))
    elif name == "fileinput.input":
        for file in first if isinstance(first, tuple) else [first]:
            call.use(file, "write" if call.keywords.get("inplace") else "read")
    return _value_of(name, call)


def call_method(owner: Value, name: str, call: Call) -> Value:
    if name in _METHODS:
        call.use(owner, _METHODS[name])
    elif _SAVES.fullmatch(name):
        call.use(call.argument(0, "path", "path_or_buf", "fname"), "write")
    elif isinstance(owner, PathValue):
        if name == "open":
            call.open(owner, call.argument(0, "mode"))
        elif name in _PATH_WRITES or name in ("rename", "replace"):
            call.use(owner, "write")
            call.use(None if name in _PATH_WRITES else call.argument(0, "target"), "write")
        elif name == "expanduser":
            return PathValue(call.at_home(owner.text))
        return path_method(owner.text, name, call.arguments)
    return text_method(owner, name, call.arguments) if isinstance(owner, str) else UNKNOWN
