"""Runs the command in a folder of its own."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

WEIR = os.environ["WEIR"]
ROOT = Path(__file__).resolve().parents[2]
MESSAGE = """topology: {kind: crossbar, nodes: 2}
workloads: {main: {kind: messages, list: [{from: 0, to: 1, size: 64 B}]}}
"""
ENDLESS = """topology: {kind: crossbar, nodes: 8}
workloads: {main: {kind: traffic, size: 64 B, load: 50%}}
run: {measure: 1000 s}
"""


class CommandTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def file(self, text, name="s.yaml"):
        (self.folder / name).write_text(text)
        return name

    def weir(self, *words, status=0, **options):
        done = subprocess.run([WEIR, *words], cwd=self.folder, capture_output=True, text=True, timeout=300, **options)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def results(self, *words, status=0):
        return json.loads(self.weir("run", *words, "--json", status=status).stdout)
