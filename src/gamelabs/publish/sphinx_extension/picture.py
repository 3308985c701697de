"""The `picture` directive: a figure drawn at build time, with its content as the caption."""

from pkgutil import resolve_name

from docutils import nodes
from sphinx.util.docutils import SphinxDirective


class Picture(SphinxDirective):
    required_arguments = 1
    has_content = True

    def run(self) -> list[nodes.Node]:
        try:
            draw = resolve_name(f"pictures.{self.arguments[0]}")
        except (AttributeError, ValueError) as error:
            raise self.error(f"docs/_ext/pictures cannot draw this: {error}") from error
        drawn = nodes.raw("", f'<div class="picture">{draw()}</div>', format="html")
        caption, problems = self.parse_inline(" ".join(self.content), lineno=self.lineno)
        return [nodes.figure("", drawn, nodes.caption("", "", *caption)), *problems]
