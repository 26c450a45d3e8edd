"""Test runners, compilers, linters, package managers and deployers.

Only the files that their arguments name are recorded: what a build reads and makes on its own is not visible.
"""

import re

from armillary.domain.shell.findings import Activity
from armillary.domain.shell.invocation import Invocation, Verb
from armillary.domain.shell.paths import names_a_file
from armillary.domain.shell.verbs.shapes import family, fixer, plain, wrapper

_TASKS: dict[Activity, re.Pattern[str]] = {
    "deploy": re.compile(r"\b(?:deploy|release|publish)\b"),
    "test": re.compile(r"\b(?:tests?|spec|e2e|verify|coverage)\b"),
    "check": re.compile(r"\b(?:lint|check|typecheck|format|fmt|vet)\b"),
    "build": re.compile(r"\b(?:build|compile|bundle|package|dist)\b"),
    "install": re.compile(r"\b(?:install|deps|setup)\b"),
}


def _tasks(otherwise: Activity, syntax: str = "") -> Verb:
    """A task runner: the names of the tasks say what it does."""

    def verb(run: Invocation) -> None:
        folder = run.split("-C= --directory=").value("-C --directory")
        names = " ".join(run.given(run.arguments, run.inside(folder)).split(syntax).operands)[:500]
        run.does(next((activity for activity, words in _TASKS.items() if words.search(names)), otherwise))

    return verb


def _compile(run: Invocation) -> None:
    run.does("build")
    found = run.split(
        "-o> -I= -L= -l= -D= -U= -x= -O? -W? -f? -m? -g? -include< -isystem= -MF> -MT= -std= -static -shared -pthread "
        "-pedantic -arch= -framework= -target= -nostdlib -coverage"
    )
    run.named(found.operands, "read")
    if not found.has("-o -E --version"):
        run.unnamed()


def apply_manifests(run: Invocation) -> None:
    run.does("deploy")
    sources = run.split("-f= --filename= -n= -k= -o= -l=").values("-f --filename")
    run.within([source for source in sources if "://" not in source], "read")


def _media(run: Invocation) -> None:
    """ffmpeg and ImageMagick end with their output."""
    run.does("build")
    *before, last = run.arguments or [""]
    run.read(*filter(names_a_file, before))
    run.named([last], "write")


_INSTALL, _TEST, _BUILD, _CHECK = plain("install"), plain("test"), plain("build"), plain("check")
_RUN, _OBSERVE, _DEPLOY = plain("run"), plain("observe"), plain("deploy")
_PIP = plain("install", "none", "-r< -c< --requirement< --constraint< -e= -i= -t= -f= -p= --python=")
_RUFF = "--config= --select= --ignore= --extend-select= --exclude= --line-length= --target-version= --output-format="
_NPX = wrapper("-p= --package= --from= --with= --python=")
_JS_TESTS = plain(
    "test", "named", "-t= -g= -c< -r= --config< --testNamePattern= --grep= --reporter= --outputFile> --require="
)

VERBS: dict[str, Verb] = {
    "pytest py.test": plain(
        "test",
        "named",
        "-k= -m= -n= -o= -p= -r= -W= -c< --tb= --maxfail= --ignore= --ignore-glob= --deselect= --rootdir= --cov= "
        "--cov-report= --junitxml> --junit-xml> --timeout= --durations= --ds=",
    ),
    "unittest nose nosetests doctest bats rspec phpunit": plain("test", "named", "-k= -s= -p= -t= -e="),
    "jest vitest mocha ava playwright cypress karma": _JS_TESTS,
    "tox nox ctest behave": _TEST,
    "make gmake": _tasks("build", "-C= -j? -l? -I= -o= -W= -f< --file< --makefile< --directory="),
    "mvn mvnw gradle gradlew ant bazel ninja sbt lein dotnet swift meson xcodebuild mix zig flutter": _tasks("build"),
    "just task rake invoke turbo nx composer": _tasks("run"),
    "cmake configure autoreconf webpack rollup parcel sphinx-build mkdocs hugo jekyll build protoc latexmk": _BUILD,
    "vite next nuxt astro": _tasks("run"),
    "gcc g++ cc c++ cpp clang clang++ gfortran nvcc as ld": _compile,
    "rustc": plain("build", "named", "-o> -C= -L= -l= --edition= --target= --crate-type="),
    "javac kotlinc pdflatex xelatex py_compile compileall cython": plain("build", "named", "-d= -cp= -classpath="),
    "esbuild": plain("build", "named", "--outfile>"),
    "dot": plain("build", "read", "-T= -o> -G= -N= -E= -K="),
    "ffmpeg convert magick sox": _media,
    "tsc": plain("check", "named", "-p= --project= --outFile> --outDir="),
    "mypy pyright pylint flake8 pyflakes pycodestyle bandit shellcheck yamllint hadolint markdownlint "
    "golangci-lint actionlint codespell lint-imports pre-commit": plain(
        "check", "named", "-c= -e= -f= -m= -p= --config< --config-file< --rcfile< --exclude= --ignore= --disable="
    ),
    "black": fixer("-l= -t= -c= --line-length= --target-version= --config< --exclude=", unless="--check --diff -c"),
    "isort": fixer("-l= -p= --profile= --line-length= --skip=", unless="--check --check-only --diff -c"),
    "rustfmt": fixer("--edition= --config= --config-path=", unless="--check"),
    "prettier": fixer("--config< --parser= --ignore-path< --log-level= --tab-width=", writes_with="-w --write"),
    "eslint stylelint": fixer("-c< -f= -o> --config< --ext= --format= --rule= --max-warnings=", writes_with="--fix"),
    "gofmt goimports shfmt": fixer("-r= -i= -local=", writes_with="-w"),
    "clang-format autopep8 yapf": fixer("-style= --style= --max-line-length=", writes_with="-i --in-place"),
    "rubocop": fixer("-c< --only= --format=", writes_with="-a -A --autocorrect"),
    "biome": family("", _CHECK, {"check format lint ci": fixer("", writes_with="--write --fix --apply")}),
    "ruff": family(
        "",
        fixer(_RUFF, writes_with="--fix"),
        {"check": fixer(_RUFF, writes_with="--fix"), "format": fixer(_RUFF, unless="--check --diff")},
    ),
    "coverage": family("", _TEST, {"run": lambda run: run.shell.program(["python", *run.arguments], run.scope)}),
    "pip": family("", _OBSERVE, {"install uninstall download wheel sync": _PIP}),
    "uv poetry pipenv pdm hatch pipx rye": family(
        "-C= --directory= --project=",
        _INSTALL,
        {
            "run": wrapper("-p= --python= --with= --extra= --group= --project= --package= --env-file<", python=True),
            "pip": _PIP,
            "build": _BUILD,
            "publish": _DEPLOY,
        },
    ),
    "conda mamba micromamba": family("", _INSTALL, {"run": wrapper("-n= -p= --name="), "list info": _OBSERVE}),
    "npm pnpm yarn bun": family(
        "-C= -w= -F= --prefix= --cwd= --dir= --workspace= --filter=",
        _tasks("run"),
        {
            "install i ci add remove uninstall update upgrade": _INSTALL,
            "ls list view info outdated why": _OBSERVE,
            "exec dlx x": _NPX,
            "t": _TEST,
        },
    ),
    "npx bunx uvx": _NPX,
    "bundle": family("", _INSTALL, {"exec": wrapper()}),
    "cargo": family(
        "",
        _RUN,
        {
            "test nextest bench": _TEST,
            "build doc": _BUILD,
            "check clippy": _CHECK,
            "fmt": fixer("-p=", unless="--check"),
            "add install update remove": _INSTALL,
            "publish": _DEPLOY,
        },
    ),
    "go": family(
        "-C=",
        _OBSERVE,
        {
            "test": plain("test", "named", "-run= -count= -timeout= -tags= -bench= -coverprofile> -cover -race"),
            "build generate": plain("build", "named", "-o> -tags= -ldflags= -mod= -gcflags= -trimpath -race"),
            "run": plain("run", "named"),
            "vet": _CHECK,
            "fmt": plain("check", "rewrite"),
            "get install mod": _INSTALL,
        },
    ),
    "apt apt-get apt-cache dpkg yum dnf rpm apk pacman zypper brew snap gem rustup nvm pyenv asdf mise venv "
    "virtualenv ensurepip corepack": _INSTALL,
    "terraform tofu pulumi": family("-chdir=", _CHECK, {"apply destroy up": _DEPLOY}),
    "helm": family(
        "-n= --namespace=",
        _OBSERVE,
        {"install upgrade uninstall rollback": plain("deploy", "none", "-f< --values< -n= --set=")},
    ),
    "ansible-playbook": plain("deploy", "named", "-i= -e= -l= -t= -u="),
    "ansible vercel netlify fly flyctl wrangler heroku firebase serverless cdk twine kamal vagrant": _DEPLOY,
    "systemctl service launchctl supervisorctl pm2": family(
        "", _OBSERVE, {"start stop restart reload enable disable daemon-reload": _DEPLOY}
    ),
    "crontab": plain("deploy", "read", "-u="),
    "gh glab": plain("git", "none", "--body-file< --notes-file< --input<"),
    "svn hg jj": plain("git"),
    "uvicorn gunicorn flask django-admin rails celery alembic prisma streamlit jupyter http.server": _tasks("run"),
}
