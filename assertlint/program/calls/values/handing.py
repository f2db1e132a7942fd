"""A value that is given to a call or to a decorator."""

import ast

from assertlint.program.calls.callees import Callee, callees, skipped_by
from assertlint.program.calls.values.reads import field_reads
from assertlint.program.calls.values.stores import into_field, into_variable, read_by, store
from assertlint.program.calls.values.trace import Holder, Run, Trace
from assertlint.program.model.module import Mention
from assertlint.program.model.scope import Scope
from assertlint.program.resolve.classes import foreign_bases, is_record, method
from assertlint.program.resolve.fields import record_fields
from assertlint.program.resolve.meaning import meaning
from assertlint.program.resolve.referents import Foreign
from assertlint.summary.bindings import ADDING_METHODS, MERGING_METHODS
from assertlint.summary.syntax import last_name, words

_INERT = words("""
    isinstance issubclass print len repr str id type super hasattr callable bool dir vars format wraps signature
    update_wrapper TypeVar NewType getfullargspec getargspec getdoc isclass isfunction abstractmethod overload final
""")
_PASSING_ON = words("""
    partial partialmethod staticmethod classmethod property cached_property list tuple set frozenset dict cast copy
    deepcopy lru_cache cache getattr next iter reversed enumerate zip defaultdict OrderedDict MethodType
""")
_CONSUMING = words("list tuple set frozenset dict sorted sum min max any all next join extend update")
_STANDARD = words("builtins functools typing typing_extensions abc inspect copy collections types")


def decorate(trace: Trace, holder: Holder) -> None:
    """The mention is the decorator."""
    mention = holder.mention
    assert isinstance(mention.node, ast.expr)
    _give(trace, holder, mention, mention.node, None, None)


def hand_over(trace: Trace, holder: Holder) -> None:
    levels = 1 if isinstance(holder.mention.parent, ast.Call) else 2
    handing = holder.mention.up(levels)
    call, argument = handing.node, holder.mention.node
    if not isinstance(call, ast.Call) or not isinstance(argument, ast.expr):
        return  # a keyword of a class statement
    name = last_name(call.func)
    if name == "format" and isinstance(getattr(call.func, "value", None), ast.Constant):
        return
    is_own = bool(callees(handing.scope, call).own)
    if is_own or name not in (*ADDING_METHODS, *MERGING_METHODS, "setattr", "get", "pop"):
        _give(trace, holder, handing, call.func, call, argument)
    elif name == "setattr":
        key = getattr(call.args[1], "value", None) if len(call.args) == 3 else None
        if isinstance(key, str):
            into_field(trace, holder, call.args[0], key)
        else:
            trace.note("lost", holder)
    elif name in ("get", "pop") and not callees(handing.scope, call).foreign[:1] and not call.keywords:
        trace.up(holder, levels)
    elif (
        isinstance(call.func, ast.Attribute)
        and not call.keywords
        and not _is_library_object(handing.scope, call.func.value)
    ):
        store(trace, holder, call.func.value, filling=True)
        trace.up(holder, levels)
    else:
        _give(trace, holder, handing, call.func, call, argument)


def _give(
    trace: Trace, holder: Holder, handing: Mention, func: ast.expr, call: ast.Call | None, argument: ast.expr | None
) -> None:
    """To the callee of a call or, without one, to a decorator."""
    scope = handing.scope
    meant = meaning(scope, func, ())
    own = callees(scope, call).own if call else _decorating(scope, func)
    inside = holder._replace(handing=(*holder.handing, handing))
    for callee in own:
        signature = callee.function.body.signature
        names = (
            signature.receiving(argument, call, callee.skipped)
            if call and argument
            else list(signature)[callee.skipped :][:1]
        )
        for name in names:
            into_variable(trace, inside, callee.function, name)
    for cls in meant.classes:
        if not method(cls, "__init__"):
            _into_record(trace, holder, cls, call, argument)
    for library in meant.foreign:
        _to_library(trace, holder, handing, library, func)
    if own and call:
        trace.given.append((holder, handing))
    if not meant.referents or (not meant.complete and not meant.foreign and not own):
        trace.note("lost", holder)
        trace.note("implicit", holder._replace(certain=False))


def _into_record(trace: Trace, holder: Holder, cls: Scope, call: ast.Call | None, argument: ast.expr | None) -> None:
    names = [each.arg for each in call.keywords if each.value is argument and each.arg] if call else []
    if call and is_record(cls):
        names += [name for name, value in zip(record_fields(cls), call.args, strict=False) if value is argument]
    for name in names:
        read_by(trace, holder._replace(handing=()), field_reads(cls.module, name, (cls,)))
    for library in foreign_bases(cls) if not is_record(cls) else ():
        trace.note("handed", holder, library)


def _to_library(trace: Trace, holder: Holder, handing: Mention, library: Foreign, func: ast.expr) -> None:
    name, is_standard = library.last_name, library.library in _STANDARD
    is_decorator = handing.node is holder.mention.node
    if is_standard and name == "wraps" and library.name.endswith("()"):
        name = "partial"  # `wraps(original)(wrapper)` gives the wrapper back
    if is_standard and (name in _INERT or (holder.lazy and name in _CONSUMING)):
        return
    if is_standard and name in _PASSING_ON:
        if not is_decorator:
            trace.add(holder._replace(mention=handing))
        return
    trace.note("handed", holder, library)
    named = func.func if isinstance(func, ast.Call) else func
    if isinstance(named, ast.Attribute):
        _kept_by(trace, holder, named.value)
    if not is_decorator:
        trace.add(holder._replace(mention=handing, lazy=True))


def _kept_by(trace: Trace, holder: Holder, receiver: ast.expr) -> None:
    """The object whose method took the function may run it later."""
    scope = holder.mention.scope
    meant = meaning(scope, receiver, ())
    for host in meant.functions:  # as with `singledispatch`
        trace.note("around", holder, host=host)
    if any("(" in each.name for each in meant.foreign):
        if scope.kind == "class":  # a field of the class, as with attrs
            trace.note("around", holder, host=scope)
        else:
            store(trace, holder._replace(lazy=True), receiver, filling=True)


def through_foreign_decorators(definition: Scope) -> list[Run]:
    found = []
    for decorator in definition.decorator_list:
        assert definition.parent and definition.step
        mention = Mention(definition.parent, definition.step, (decorator, definition.statement))
        libraries = meaning(definition.parent, decorator, ()).foreign
        found += [
            Run("handed", mention, library=each) for each in libraries if each.last_name not in _INERT | _PASSING_ON
        ]
    return found


def _decorating(scope: Scope, decorator: ast.expr) -> tuple[Callee, ...]:
    meant = meaning(scope, decorator, ())
    found = [Callee(each, skipped_by(scope, decorator, each)) for each in meant.functions]
    methods = [
        *(method(cls, "__init__") for cls in meant.classes),
        *(method(cls, "__call__") for cls in meant.instances),
    ]
    return (*found, *(Callee(each, 1) for each in methods if each))


def _is_library_object(scope: Scope, receiver: ast.expr) -> bool:
    return any(
        each.library not in ("builtins", "collections", "queue", "weakref")
        for each in meaning(scope, receiver, ()).foreign
    )
