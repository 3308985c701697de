"""What the directives that take a lab's name have in common."""

from functools import cached_property

from sphinx.util.docutils import SphinxDirective

from gamelabs.course import course
from gamelabs.errors import UsageError
from gamelabs.suite import Suite


class LabDirective(SphinxDirective):
    required_arguments = 1

    @cached_property
    def suite(self) -> Suite:
        try:
            return course.suites([self.arguments[0]])[0]
        except UsageError as error:
            raise self.error(str(error)) from error

    @cached_property
    def stub(self) -> str:
        return course.stub_text(course.stub_path(self.suite.name))
