"""What the directives that take a lab's name have in common."""

from functools import cached_property

from sphinx.util.docutils import SphinxDirective

from gamelabs.course.course import Course
from gamelabs.errors import UsageError
from gamelabs.lab_spec import LabSpec


class LabDirective(SphinxDirective):
    required_arguments = 1

    @cached_property
    def spec(self) -> LabSpec:
        try:
            return self.course.lab(self.arguments[0])
        except UsageError as error:
            raise self.error(str(error)) from error

    @property
    def course(self) -> Course:
        course: Course = self.config.course
        return course
