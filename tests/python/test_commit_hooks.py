"""Runs the hooks with the real pre-commit, on a repository with a kustomize patch and a Helm template."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

PROJECT = Path.cwd()


class CommitHooks(unittest.TestCase):
    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.repository = self.home / "pages"
        shutil.copytree("tests/fixtures/faults/commit-hook", self.repository)
        page = (self.repository / "base/page.yaml").read_text()
        (self.repository / "chart/templates/page.yaml").write_text(
            page.replace('"1.10"', "{{ .Chart.Version | quote }}")
        )
        (self.repository / "desk").mkdir()
        self.call("agentui", "init", "--bundle", "desk", folder="desk")
        self.call("git", "init")
        self.commit()

    def call(self, *command, folder=".", status=0):
        environment = {"PATH": os.environ["PATH"], "HOME": str(self.home)}
        done = subprocess.run(
            command, cwd=self.repository / folder, env=environment, capture_output=True, text=True, check=False
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout

    def commit(self):
        self.call("git", "add", "--all")
        self.call("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--message=test")

    def stage(self, name, old, new):
        file = self.repository / name
        self.assertIn(old, file.read_text())
        file.write_text(file.read_text().replace(old, new))
        self.call("git", "add", name)

    def hook(self, name, *flags, status):
        return self.call("pre-commit", "try-repo", str(PROJECT), name, "--verbose", *flags, status=status)

    def test_overlays_and_charts_are_checked_as_rendered_and_ignored_files_are_left_alone(self):
        for name in ["agentui-check", "agentui-fix"]:
            printed = self.hook(name, "--all-files", status=0)
            self.assertIn("3 AgentUIs checked, none denied", printed)
        self.assertEqual(self.call("git", "status", "--short"), "")

    def test_a_page_is_held_against_a_class_in_an_unchanged_file(self):
        self.stage("desk/desk.yaml", "desk_list", "desk_lsit")
        self.assertIn("error[tool-not-offered]", self.hook("agentui-check", status=1))

    def test_an_edit_of_a_server_is_held_against_an_unchanged_page(self):
        self.stage("desk/desk-server.yaml", "[app]", "[model]")
        printed = self.hook("agentui-check", status=1)
        self.assertIn("error[tool-not-app-only]", printed)

    def test_a_commit_that_only_deletes_the_class_is_stopped(self):
        self.call("git", "rm", "desk/desk-class.yaml")
        self.assertIn("error[class-unknown]", self.hook("agentui-check", status=1))

    def test_the_fix_stops_the_commit_once_and_leaves_the_fixed_file(self):
        sound = (self.repository / "desk/desk.yaml").read_text()
        self.stage("desk/desk.yaml", "ap:table", "ap:Table")
        self.assertIn("files were modified by this hook", self.hook("agentui-fix", status=1))
        self.assertEqual((self.repository / "desk/desk.yaml").read_text(), sound)
