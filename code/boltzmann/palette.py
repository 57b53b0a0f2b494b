"""The book's colours, for figures, demos and the site alike."""

#: For text, axes and backgrounds: the dark theme replaces these four.
INK, MUTED, GRID, PAPER = "#222222", "#666666", "#dddddd", "#fefefe"

#: For data, in both themes: the hues of Okabe and Ito, which colour-blind readers can tell
#: apart, at a lightness that shows against white and against near-black.
BLUE, RED, GREEN, PURPLE, GOLD = "#1f83c3", "#d55e00", "#009e73", "#c46a9d", "#bf8a00"
COLOURS = [BLUE, RED, GREEN, PURPLE, GOLD]  #: In the order in which curves take them.
