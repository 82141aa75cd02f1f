"""Romanise standard input by ISO 15919 with Aksharamukha, given the script's name."""

import sys

from aksharamukha import transliterate  # type: ignore[import-untyped,import-not-found,unused-ignore]

sys.stdout.write(transliterate.process(sys.argv[1], "ISO", sys.stdin.read(), nativize=False))
