"""Prints the glyph numbers that HarfBuzz gives each line of standard input, in the font named."""

import sys

import uharfbuzz

font = uharfbuzz.Font(uharfbuzz.Face(uharfbuzz.Blob.from_file_path(sys.argv[1])))
font.set_variations({"wght": 400})
for word in sys.stdin.read().splitlines():
    buffer = uharfbuzz.Buffer()
    buffer.add_str(word)
    buffer.guess_segment_properties()
    uharfbuzz.shape(font, buffer, {"rvrn": False})  # as in fonts.go
    print([glyph.codepoint for glyph in buffer.glyph_infos])
