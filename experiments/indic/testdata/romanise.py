"""Romanise standard input by ISO 15919 with Aksharamukha, given the script's name."""

import ast
import importlib
import sys

vars(ast)["Str"] = ast.Constant  # Aksharamukha imports this name, which Python has dropped, and never uses it
transliterate = importlib.import_module("aksharamukha.transliterate")

sys.stdout.write(transliterate.process(sys.argv[1], "ISO", sys.stdin.read(), nativize=False))
