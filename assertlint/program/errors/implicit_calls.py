"""What calls a function without naming it: a decorator, a library, a foreign base class or Python itself."""

from collections.abc import Iterator

from assertlint.findings import Place
from assertlint.program.calls.callees import CALLED_ON_INSTANCE
from assertlint.program.calls.runs import through_instances
from assertlint.program.calls.uses import COMMON_METHODS
from assertlint.program.errors.class_change import Catcher, Swap
from assertlint.program.errors.effort import is_small, whole_project
from assertlint.program.errors.exposure import exposed
from assertlint.program.errors.handlers import managed_by
from assertlint.program.errors.inspections import inspection_in_project
from assertlint.program.errors.libraries import Habit, habit_of, habit_of_python
from assertlint.program.errors.operations import REMAKE, UNKNOWN_CALL
from assertlint.program.model.module import Module
from assertlint.program.model.queries import query
from assertlint.program.model.scope import CONSTRUCTORS, Scope
from assertlint.program.resolve.classes import foreign_bases, is_record, subclasses
from assertlint.program.resolve.lookup import full_name
from assertlint.program.resolve.referents import Foreign
from assertlint.program.surface.loading import loader_of
from assertlint.summary.search import with_computed_name
from assertlint.summary.syntax import is_special

_REFLECTING = (
    "methodcaller",
    "attrgetter",
    "getmembers",
    "vars",
    "__dict__",
    "__subclasses__",
    "__init_subclass__",
    "metaclass",
)
_MOST_MODULES = 5  # of those that name a class


@query
def surely_unseen(function: Scope, swap: Swap) -> Catcher | None:
    if is_small(function.module) and (loader := loader_of(function.module)):
        sentence = f"This code may load `{function.module.name}` in another way, so its callers cannot be found."
        return Catcher(loader, sentence)
    scope = function.parent
    traps = (trap for each in function.decorator_list if scope for trap in managed_by(scope, each))
    habit = habit_of_python(function.name, is_property=function.is_property) if function.owner else None
    return swap.through(traps).catcher or _by_habit(function, habit, swap, function.place)


@query
def maybe_unseen(function: Scope, swap: Swap) -> Catcher | None:
    """Each of these is a guess."""
    if not (owner := function.owner):
        return None
    catchers = (by_library(function, library, swap, place) for library, place in _libraries_with(function, owner))
    if (catcher := next(filter(None, catchers), None)) or is_small(function.module):
        return catcher
    names = disguises(function)
    return exposed(_naming(owner), swap, names) if names else None


def disguises(function: Scope) -> tuple[str, ...]:
    """The operations that may run it, if a search for its name does not find them all."""
    name = function.name
    if not function.owner:
        return ()
    own = full_name(function), name
    if name in CALLED_ON_INSTANCE or (is_small(function.module) and _uses_reflection(function.module)):
        return tuple(dict.fromkeys((*own, UNKNOWN_CALL, REMAKE)))
    if name in CONSTRUCTORS:
        return (REMAKE,) * is_record(function.owner)
    is_a_hook = is_small(function.module) and bool(foreign_bases(function.owner))
    return own if is_a_hook or name in COMMON_METHODS or is_special(name) else ()


@query
def _uses_reflection(near: Module) -> bool:
    """Whether the project may come by a method or a class without spelling its name."""
    return any(
        any(each.steps_with("getattr", with_computed_name)) or any(map(each.has_word, _REFLECTING))
        for each in whole_project(near)
    )


def _naming(cls: Scope) -> Iterator[Module]:
    return map(cls.program.module_at, cls.program.modules_holding(cls.name, cls.module)[:_MOST_MODULES])


def _libraries_with(method: Scope, owner: Scope) -> Iterator[tuple[Foreign, Place]]:
    """Those that have an instance of its class in their hands."""
    name, is_thorough = method.name, is_small(method.module)
    is_hidden = name.startswith("__") and not is_special(name)
    for cls in [owner, *(subclasses(owner) if is_thorough else ())] if not is_hidden else ():
        if name not in ("__init__", "__new__"):
            yield from ((base, method.place) for base in foreign_bases(cls))
        if is_thorough and name not in CONSTRUCTORS:
            yield from ((run.library, run.mention.place) for run in through_instances(cls) if run.library)


def by_library(function: Scope, library: Foreign, swap: Swap, place: Place) -> Catcher | None:
    habit, called = habit_of(library), library.name.replace("()", "").removeprefix("?.")
    if not habit:
        return Catcher(place, f"`{called}` may call `{function.name}()`, and is not known to treat both classes alike.")
    if habit.hands_on and (found := inspection_in_project(function.module, swap.differing)):
        return Catcher(
            found, f"`{called}` may hand an error of `{function.name}()` to this code, which tests its class."
        )
    return _by_habit(function, habit, swap, place)


def _by_habit(function: Scope, habit: Habit | None, swap: Swap, place: Place) -> Catcher | None:
    if habit and not swap.differing.isdisjoint(habit.told_apart):
        return Catcher(place, habit.sentence.format(f"`{function.name}()`") + ".")
    return None
