import subprocess
import sys


def test_libcst_tool_gives_the_same_fix(project, cli):
    text = b"# coding: latin-1\r\ndef f(n):\r\n    assert n, '\xe9'  # assertlint: input\r\n"
    untouched = b"try: pass\nexcept OSError : pass\n"
    folder = project({"a/a.py": text, "a/same.py": untouched, "a/test_a.py": text, "b/a.py": text})
    command = ["-m", "libcst.tool", "codemod", "-x", "assertlint.codemod.ThrowUnlessCommand", "--no-format", "-j1", "a"]
    subprocess.run([sys.executable, *command], check=True, capture_output=True)
    cli("check", "--fix", "b")
    assert (folder / "a/a.py").read_bytes() == (folder / "b/a.py").read_bytes() != text
    assert (folder / "a/same.py").read_bytes() == untouched
    assert (folder / "a/test_a.py").read_bytes() == text
