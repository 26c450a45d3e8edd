"""Archives, compression and downloads."""

import re

from armillary.domain.shell.invocation import Invocation, Verb
from armillary.domain.shell.paths import GLOB, UNKNOWN, base_name

_SUFFIXES = {"gzip": ".gz", "pigz": ".gz", "bzip2": ".bz2", "xz": ".xz", "zstd": ".zst", "compress": ".Z"}
_UNPACKERS = {"gunzip": "gzip", "unpigz": "pigz", "bunzip2": "bzip2", "unxz": "xz", "unzstd": "zstd"}
_TAR = (
    "-f= -C= -T< -X< -I= -b= --file= --directory= --files-from< --exclude-from< --exclude= --strip-components= "
    "--transform= --owner= --group= --mtime= --use-compress-program="
)
_CURL = (
    "-o= -d= -F= -T< -H= -X= -u= -A= -e= -m= -w= -x= -r= -b= -c> -D> -K< -C= -E= -U= -y= -Y= -z= --output= --data= "
    "--data-binary= --data-raw= --data-urlencode= --json= --form= --upload-file< --header= --request= --user= "
    "--user-agent= --referer= --max-time= --connect-timeout= --retry= --retry-delay= --write-out= --proxy= --cookie= "
    "--cookie-jar> --dump-header> --config< --cacert< --cert= --key< --resolve= --url= --output-dir= --unix-socket="
)
_WGET = (
    "-O> -o> -a> -i< -P= -t= -T= -U= -e= -w= -l= -A= -R= -nc -nv -nd -np -nH --output-document> --output-file> "
    "--input-file< --directory-prefix= --header= --post-data= --post-file< --tries= --timeout= --user-agent="
)


def _tar(run: Invocation) -> None:
    arguments = list(run.arguments)
    if arguments and not arguments[0].startswith("-"):
        # In the old style each letter that takes a value takes the next argument.
        letters, rest = arguments[0][:32], iter(arguments[1:])
        arguments = [word for c in letters for word in ([f"-{c}", next(rest, "")] if c in "fCTXIb" else [f"-{c}"])]
        arguments += rest
    found = run.given(arguments).split(_TAR)
    archive, folders = found.value("-f --file") or "-", found.values("-C --directory")
    there = run.given([], run.inside(*(folders if len(folders) < 2 else [UNKNOWN])))
    if found.has("-c -r -u --create --append --update"):
        run.write(archive)
        there.read(*(f"{each}/{GLOB}**" if there.scope.is_folder(each) else each for each in found.operands))
        return
    run.read(archive)
    if found.has("-x --extract --get") and not found.has("-O --to-stdout"):
        run.does("edit")
        renamed = found.has("--strip-components --transform --wildcards")
        there.write(*(found.operands if found.operands and not renamed else [UNKNOWN]))


def _zip(run: Invocation) -> None:
    arguments = run.arguments[: next((at for at, each in enumerate(run.arguments) if each in ("-x", "-i")), None)]
    operands = run.given(arguments).split("-P= -b= -n= -t=").operands
    run.write(*(name if "." in base_name(name) else f"{name}.zip" for name in operands[:1]))
    run.read(*(f"{each}/{GLOB}**" if run.scope.is_folder(each) else each for each in operands[1:]))


def _unzip(run: Invocation) -> None:
    found = run.split("-d= -P= -x=")
    run.read(*found.operands[:1])
    if not found.has("-l -p -c -t -v -Z"):
        run.does("edit")
        run.unnamed()


def _compress(run: Invocation) -> None:
    tool = _UNPACKERS.get(run.name, run.name)
    found = run.split("-S= -T= -p= -o> --suffix= --threads=")
    suffix = found.value("-S --suffix") or _SUFFIXES[tool]
    unpacks = run.name in _UNPACKERS or found.has("-d --decompress --uncompress")
    if found.has("-c -l -t -o --stdout --list --test"):
        run.read(*found.operands)
    elif found.has("-r --recursive"):
        run.within(found.operands, "write")
    else:
        keeps = found.has("-k --keep") or (tool == "zstd" and not found.has("--rm"))
        for file in (each for each in found.operands if each != "-"):
            (run.read if keeps else run.write)(file)
            packed = re.sub(r"\.tgz\Z", ".tar.gz", file)
            unpacked = packed.removesuffix(suffix) if packed.endswith(suffix) else UNKNOWN
            run.write(unpacked if unpacks else file + suffix)


def _remote_name(url: str) -> str:
    path = re.split(r"[?#]", url.partition("://")[2] or url)[0].partition("/")[2]
    return path.rpartition("/")[2] or UNKNOWN


def _curl(run: Invocation) -> None:
    run.does("web")
    found = run.split(_CURL)
    saved = found.values("-o --output")
    if found.has("-O --remote-name"):
        saved += [UNKNOWN] if found.has("-J") else map(_remote_name, found.operands)
    run.given([], run.inside(found.value("--output-dir"))).write(*saved)
    run.read(*(data[1:] for data in found.values("-d --data --data-binary --json -H") if data.startswith("@")))
    forms = (re.match(r"[^=]*=[@<]([^;]+)", form) for form in found.values("-F --form"))
    run.read(*(form[1] for form in forms if form))


def _wget(run: Invocation) -> None:
    run.does("web")
    found = run.split(_WGET)
    if not found.has("-O --output-document --spider"):
        plain = not found.has("-r -m -p -i -x --recursive --mirror --input-file --content-disposition")
        names = [UNKNOWN if "?" in url else _remote_name(url) for url in found.operands] if plain else [UNKNOWN]
        run.given([], run.inside(found.value("-P --directory-prefix"))).write(*names)


VERBS: dict[str, Verb] = {
    "tar gtar bsdtar": _tar,
    "zip": _zip,
    "unzip": _unzip,
    " ".join([*_SUFFIXES, *_UNPACKERS]): _compress,
    "curl": _curl,
    "wget": _wget,
}
