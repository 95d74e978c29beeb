"""brat's standoff format: NAME.txt, and its marks in NAME.ann."""

import re

UNSURE = "Unsure"  # the attribute that stands for a mark's flag
# brat cannot hold a line break in a span, and stores the lines as fragments.
LINE_BREAK = re.compile(r"\s*[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]\s*")
