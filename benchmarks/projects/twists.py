"""Changes to a finished project, each of which takes away a ground for importing the runtime or for a new class."""

from textwrap import indent

JOB = 'def job(value):\n    assert value > 0, "that will not do"\n    return value\n'
# Each is a module that the program imports first. `{module}` holds the assert.
OBSERVERS = {
    "modules found by pkgutil": "import pkgutil\nimport {package}\n"
    "print([each.name for each in pkgutil.iter_modules({package}.__path__)])",
    "modules found by a glob": "from pathlib import Path\n"
    'print(sorted(path.name for path in Path(__file__).parent.glob("*.py")))',
    "names found by dir": "import {module} as seen\nprint([name for name in dir(seen) if not name.startswith('_')])",
    "names found by getmembers": "import inspect\nimport {module} as seen\n"
    "print([name for name, _ in inspect.getmembers(seen, callable)])",
    "names passed on by a star": "from {module} import *\nprint(sorted(name for name in globals() if name[0] != '_'))",
    "source sent elsewhere": "import inspect\nfrom {package}.job import job\n"
    'exec(inspect.getsource(job) + "print(job(1))", {{}})',
    "file read as a template": "import subprocess\nimport sys\nfrom pathlib import Path\n"
    'text = (Path(__file__).parent / "job.py").read_text() + "print(job(1))"\n'
    'print(subprocess.run([sys.executable, "-I", "-S", "-c", text]).returncode)',
}
# Each is the body of a test of `job`.
_CAUGHT = "with self.assertRaises(AssertionError) as caught:\n    job.job(0)\n"
TESTS = {
    "test of the class's name": _CAUGHT + 'self.assertEqual(type(caught.exception).__name__, "AssertionError")',
    "test of the error's repr": _CAUGHT + 'self.assertEqual(repr(caught.exception)[:6], "Assert")',
    "test with a side_effect": "from unittest import mock\n"
    'with mock.patch.object(job, "job", side_effect=AssertionError), self.assertRaises(AssertionError):\n'
    "    job.job(0)",
    "test of failureException": "self.assertRaises(self.failureException, job.job, 0)",
    "doctest with a handler": '"""\n>>> try: job.job(0)\n... except AssertionError: pass\n"""\n'
    "import doctest\ndoctest.run_docstring_examples(self.runTest, globals())",
}
_TEST_FILE = """\
import unittest
from {package} import job
class Test(unittest.TestCase):
    def runTest(self):
{body}
Test().debug()
"""
# Each lists `{paths}` or `{modules}`.
BUILDS = {
    "meson.build": "py.install_sources({paths})\n",
    "BUILD.bazel": 'py_library(name = "shop", srcs = {paths})\n',
    "hatch.toml": "[build]\ninclude = {paths}\n",
    "setup.py": "from setuptools import setup\nsetup(py_modules={modules})\n",
}
# The folder that gets the packages and a stray __init__.py, and its other files.
STRAYS = {"service/src/": (), "service/dags/": (), "service/web/": ("manage.py",)}


def twisted(project, layout, random):
    twist = random.choice(
        [_observed, _observed, _tested, _tested, _listed, *[_with_a_stray] * (layout.root == layout.sibling_root)]
    )
    name, changed = twist(project, layout, random)
    return changed._replace(recipe=[*project.recipe, name])


def _module_of(path, layout):
    return path.removeprefix(layout.root).removesuffix(".py").replace("/", ".")


def _observed(project, layout, random):
    name, folder = random.choice(list(OBSERVERS)), project.packages[0]
    module = _module_of(project.checked_file, layout).removesuffix(".__init__")
    files = project.files | {f"{folder}/observer.py": OBSERVERS[name].format(package=layout.package, module=module)}
    files |= {f"{folder}/job.py": JOB} if "job" in OBSERVERS[name] else {}
    # `init` refuses a package that goes through its modules.
    packages = project.packages[name.startswith("modules") :]
    return name, _starting_with(f"{layout.package}.observer", project._replace(files=files, packages=packages))


def _tested(project, layout, random):
    name = random.choice(list(TESTS))
    test = _TEST_FILE.format(package=layout.package, body=indent(TESTS[name], " " * 8))
    files = project.files | {f"{project.packages[0]}/job.py": JOB, "tests/test_job.py": test}
    changed = project._replace(files=files, module_path=[*project.module_path, "tests"], has_tests=True)
    return name, _starting_with("test_job", changed)


def _starting_with(module, project):
    start, *rest = project.arguments
    if start == "-c":
        return project._replace(arguments=[start, f"import {module}\n{rest[0]}", *rest[1:]])
    return project._replace(files=project.files | {start: f"import {module}\n{project.files[start]}"})


def _listed(project, layout, random):
    name = random.choice(list(BUILDS))
    paths = [path for path in project.files if path.startswith(project.packages[0] + "/")]
    text = BUILDS[name].format(paths=paths, modules=[_module_of(path, layout) for path in paths])
    return f"files listed in {name}", project._replace(files=project.files | {name: text}, is_listed=True)


def _with_a_stray(project, layout, random):
    root = random.choice(list(STRAYS))
    tops = tuple(f"{layout.root}{name}/" for name in (layout.package.partition(".")[0], "app"))

    def moved(path):
        return root + path.removeprefix(layout.root) if f"{path}/".startswith(tops) else path

    files = {moved(path): text for path, text in project.files.items()}
    return f"a stray __init__.py in {root}", project._replace(
        files=files | {root + name: "" for name in ("__init__.py", *STRAYS[root])},
        packages=list(map(moved, project.packages)),
        module_path=[root, *project.module_path],
        checked_file=moved(project.checked_file),
    )
