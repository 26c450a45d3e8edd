"""A folder put through the rules that need no database."""

from armillary.domain.lint.checking import check, report_of
from armillary.domain.lint.survey import Survey
from armillary.infra.settings import Settings
from tests.support.stack import write_files

LOGSEQ = {"logseq/config.edn": "{:file/name-format :triple-lowbar}"}
# In two pieces, so that no scanner takes this file for a leak.
GITHUB_TOKEN = "ghp_" + "R7mQ2vLk9ZtB4nWc8YhD3sJp6FgA1eUo5XiM"


class Linted:
    def __init__(self, root, files=None, **settings):
        self.root = root
        self.survey = Survey(Settings(**{"vault": root, "memory_dir": root / ".memory", **settings}))
        self.edit(files or {})

    def edit(self, files):
        """None deletes a file."""
        write_files(self.root, {path: text for path, text in files.items() if text is not None})
        for path in (path for path, text in files.items() if text is None):
            (self.root / path).unlink(missing_ok=True)
        outcome = check(self.survey.refresh())
        self.report, self.skipped = report_of(outcome, outcome.found), outcome.skipped

    def of(self, *rules):
        return [one for one in self.report.findings if one.rule in rules]

    def places(self, *rules):
        return [(one.path, one.line) for one in self.of(*rules)]

    def paths(self, rule):
        return [one.path for one in self.of(rule)]

    @property
    def links(self):
        return self.of("broken-link", "broken-anchor", "missing-attachment", "missing-note")
