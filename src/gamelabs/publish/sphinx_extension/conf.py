"""The settings that a checkout's `conf.py` and `gamelabs site` share."""

import gamelabs

project = "gamelabs"
release = gamelabs.__version__
extensions = ["myst_parser", "gamelabs.publish.sphinx_extension"]
exclude_patterns = ["_ext", "_static", "_front.md"]
myst_enable_extensions = ["colon_fence"]
myst_heading_anchors = 3
smartquotes = False  # A beginner who copies a curly quote gets a syntax error.

html_theme = "furo"
html_title = "Game labs"
html_static_path = ["docs/_static"]
html_css_files = ["course.css"]
html_copy_source = False
html_show_copyright = False
html_use_index = False
pygments_style = "a11y-high-contrast-light"
pygments_dark_style = "a11y-dark"
