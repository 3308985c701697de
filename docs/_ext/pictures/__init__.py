"""The pictures on the lab pages. `{picture} cards.shuffles` shows the HTML of `cards.shuffles()`.

Colours come from classes in `course.css`, so every picture follows the light or dark theme.
"""
