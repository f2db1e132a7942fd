"""The places where a function may be running: its calls, and wherever it gets to as a value.

A value is followed forwards through variables, containers, fields, parameters and results, until it is called, is
handed to a library, or is lost from sight.
"""

import ast
from collections.abc import Iterator
from typing import Literal, NamedTuple

from assertlint.program.calls import Callee, callees, skipped_by
from assertlint.program.classes import definer, foreign_bases, is_record, method
from assertlint.program.fields import record_fields
from assertlint.program.holders import field_reads, variable_reads
from assertlint.program.meaning import meaning
from assertlint.program.module import Mention
from assertlint.program.names import home_of
from assertlint.program.queries import query
from assertlint.program.referents import Foreign
from assertlint.program.scope import CONSTRUCTORS, Scope
from assertlint.program.uses import Use, is_read, uses
from assertlint.summary.bindings import ADDING_METHODS, MERGING_METHODS, targets
from assertlint.summary.syntax import DEFINITIONS, Function, last_name, words

_MOST_HOLDERS = 60
_MOST_ROWS = 600  # to read for the uses of a function that returns the value
_SIZE_OF_A_DETOUR = 5  # rows
_INERT = words("""
    isinstance issubclass print len repr str id type super hasattr callable bool dir vars format wraps signature
    update_wrapper TypeVar NewType getfullargspec getargspec getdoc isclass isfunction abstractmethod overload final
""")
_PASSING_ON = words("""
    partial partialmethod staticmethod classmethod property cached_property list tuple set frozenset dict cast copy
    deepcopy lru_cache cache getattr next iter reversed enumerate zip defaultdict OrderedDict MethodType
""")
_CONSUMING = words("list tuple set frozenset dict sorted sum min max any all next join extend update")
_TAKING_OUT = words("get pop popleft setdefault values keys items copy")
_CONTAINING = (
    *(ast.List, ast.Tuple, ast.Set, ast.Dict, ast.Starred, ast.BoolOp, ast.BinOp),
    *(ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp),
)


class Run(NamedTuple):
    """`kind` says what happens at the mention:

    - call: it is the callee of a call.
    - implicit: it runs there without a call of its own, as a property or a generator does.
    - handed: it is given to `library`.
    - around: it runs whenever `host` does.
    - lost: it goes where it cannot be followed.
    """

    kind: Literal["call", "implicit", "handed", "around", "lost"]
    mention: Mention
    certain: bool = True
    inner: bool = False  # in a function that was given it, whose other callers give it something else
    library: Foreign | None = None
    host: Scope | None = None
    direct: bool = False  # by its own name

    @property
    def call(self) -> ast.Call | None:
        parent = self.mention.parent
        return parent if self.kind == "call" and isinstance(parent, ast.Call) else None

    def callee(self, function: Scope) -> Callee:
        if self.direct and last_name(self.mention.node) == function.name:
            return Callee(function, skipped_by(self.mention.scope, self.mention.node, function))
        return Callee(function, int(bool(function.receiver)))


class _Holder(NamedTuple):
    """An expression whose value is, or holds, the function."""

    mention: Mention
    certain: bool
    lazy: bool = False  # any use of it may run the function, as with a generator or a future
    handing: tuple[Mention, ...] = ()  # the calls or decorators that gave it to the function it is now in


def runs(function: Scope) -> Iterator[tuple[int, list[Run]]]:
    """For each passage that is read, its size and what it holds. The nearest come first: stop early where you can."""
    if function.decorator_list:
        yield 0, through_decorators(function)
    if function.owner and function.name in CONSTRUCTORS:
        yield 0, through_decorators(function.owner)
    for size, found in uses(function):
        every = [run for use in found for run in _of_use(function, use)]
        yield size + sum(not run.direct for run in every) * _SIZE_OF_A_DETOUR, every


def _of_use(function: Scope, use: Use) -> list[Run]:
    mention = use.mention
    if function.is_property and isinstance(mention.node, ast.Attribute):
        is_setter = any(name.endswith((".setter", ".deleter")) for name in function.decorators)
        is_run = is_setter != is_read(mention.node) and not isinstance(mention.chain[-1], Function)
        return [Run("implicit", mention, use.certain, direct=True)] * is_run
    is_called = isinstance(mention.parent, ast.Call) and mention.parent.func is mention.node
    if is_called and not _runs_later(function) and not any(isinstance(node, ast.Lambda) for node in mention.chain):
        return [Run("call", mention, use.certain, direct=True)]
    return _followed(function, use)


def _runs_later(function: Scope) -> bool:
    return isinstance(function.node, ast.AsyncFunctionDef) or bool(function.body.yields)


@query
def _followed(function: Scope, use: Use) -> list[Run]:
    follower = _Follower(function)
    follower.add(_Holder(use.mention, use.certain))
    return [run._replace(direct=run.mention == use.mention) for run in follower.run()]


@query
def through_decorators(function: Scope) -> list[Run]:
    follower = _Follower(function)
    for decorator in function.decorator_list:
        assert function.parent and function.step
        follower.decorate(_Holder(Mention(function.parent, function.step, (decorator, function.statement)), True))
    return follower.run()


class _Follower:
    def __init__(self, function: Scope) -> None:
        self.function = function
        self.found: list[Run] = []
        self.pending: list[_Holder] = []
        self.given: list[tuple[_Holder, Mention]] = []  # to a function of the project, by a call
        self.running: set[ast.AST] = set()  # the calls inside which it has been seen to run
        self.seen: set[tuple[ast.AST, bool, ast.AST | None]] = set()

    def add(self, holder: _Holder) -> None:
        key = holder.mention.node, holder.lazy, holder.handing[-1].node if holder.handing else None
        if key not in self.seen:
            self.seen.add(key)
            self.pending.append(holder)

    def run(self) -> list[Run]:
        for count, holder in enumerate(self.pending):
            if count == _MOST_HOLDERS:
                self._note("lost", holder._replace(handing=()))
                break
            if holder.lazy:
                self._note("implicit", holder)
            self._step(holder)
        around = (holder for holder, handing in self.given if handing.node in self.running)
        return self.found + [Run("implicit", each.mention, each.certain, bool(each.handing)) for each in around]

    def _note(
        self,
        kind: Literal["call", "implicit", "handed", "around", "lost"],
        holder: _Holder,
        library: Foreign | None = None,
        host: Scope | None = None,
    ) -> None:
        self.found.append(Run(kind, holder.mention, holder.certain, bool(holder.handing), library, host))
        self.running.update(handing.node for handing in holder.handing)
        if kind in ("call", "implicit"):
            chain = holder.mention.chain
            depth = next((n for n, node in enumerate(chain) if n and isinstance(node, ast.Lambda)), 0)
            if depth:
                self.add(holder._replace(mention=holder.mention.up(depth), lazy=True))
            elif holder.handing and holder.mention.scope.parent and holder.mention.scope.parent.kind == "function":
                self._result_of_handing(holder._replace(lazy=True))  # a wrapper, which its maker returns

    def _up(self, holder: _Holder, levels: int = 1, *, lazy: bool = False) -> None:
        self.add(holder._replace(mention=holder.mention.up(levels), lazy=holder.lazy or lazy))

    def _step(self, holder: _Holder) -> None:
        node, parent = holder.mention.node, holder.mention.parent
        if isinstance(parent, ast.Call) and parent.func is node:
            self._called(holder)
        elif isinstance(parent, ast.Call | ast.keyword) or (
            isinstance(parent, ast.Starred) and isinstance(holder.mention.chain[2], ast.Call)
        ):
            self._argument(holder)
        elif isinstance(parent, ast.Attribute):
            self._attribute(holder, parent.attr)
        elif isinstance(parent, ast.Subscript):
            if parent.value is node or _is_annotation(holder.mention):
                self._up(holder)
        elif isinstance(parent, _CONTAINING) or (isinstance(parent, ast.IfExp) and parent.test is not node):
            self._up(holder)
        elif isinstance(parent, ast.Lambda | ast.NamedExpr):
            self._up(holder, lazy=isinstance(parent, ast.Lambda))
            self._store(holder, getattr(parent, "target", None))
        else:
            self._statement(holder)

    def _called(self, holder: _Holder) -> None:
        if holder.lazy:
            return
        self._note("call", holder)
        if _runs_later(self.function) and not isinstance(holder.mention.chain[2], ast.Await):
            self._up(holder, lazy=True)

    def _attribute(self, holder: _Holder, name: str) -> None:
        chain, owner = holder.mention.chain, self.function.owner
        if name in _TAKING_OUT and isinstance(chain[2], ast.Call):
            self._up(holder, 2)
        elif name in ("__call__", "__func__", "__wrapped__", "func"):
            self._up(holder)
        elif (
            owner and self.function.name in CONSTRUCTORS and isinstance(chain[2], ast.Call) and not definer(owner, name)
        ):
            self._note("implicit", holder)  # a library's way to make an instance

    def _statement(self, holder: _Holder) -> None:
        node, parent, scope = holder.mention.node, holder.mention.parent, holder.mention.scope
        if _is_annotation(holder.mention):
            self._annotation(holder)
        elif isinstance(parent, ast.Assign | ast.AnnAssign | ast.AugAssign):
            for target in getattr(parent, "targets", None) or [getattr(parent, "target", None)]:
                self._store(holder, target)
        elif isinstance(parent, ast.For | ast.comprehension) and parent.iter is node:
            if not (holder.lazy and _runs_later(self.function) and isinstance(node, ast.Call)):
                self._store(holder, parent.target)
            if (
                holder.lazy
                and isinstance(parent, ast.comprehension)
                and isinstance(holder.mention.chain[2], ast.GeneratorExp)
            ):
                self._up(holder, 2)
        elif isinstance(parent, ast.Return | ast.Yield | ast.YieldFrom):
            self._returned(holder)
        elif isinstance(parent, ast.arguments) and isinstance(holder.mention.chain[2], Function):
            function = scope.child(holder.mention.step)
            for name, parameter in function.body.signature.items():
                if parameter.default is node:
                    self._variable(holder._replace(handing=()), function, name)
        elif isinstance(parent, DEFINITIONS) and node in parent.decorator_list and not holder.lazy:
            self._note("implicit", holder)

    def _annotation(self, holder: _Holder) -> None:
        """A library that reads annotations makes instances of the classes in them."""
        scope, step = holder.mention.scope, holder.mention.step
        host = scope.child(step) if isinstance(step.node, Function) else scope
        readers = list(foreign_bases(host)) if host.kind == "class" else []
        if host is not scope or host.kind == "class":
            readers += [run.library for run in through_foreign_decorators(host) if run.library]
        for library in readers:
            self._note("handed", holder, library)

    def decorate(self, holder: _Holder) -> None:
        """The mention is the decorator."""
        mention = holder.mention
        assert isinstance(mention.node, ast.expr)
        self._give(holder, mention, mention.node, None, None)

    def _argument(self, holder: _Holder) -> None:
        levels = 1 if isinstance(holder.mention.parent, ast.Call) else 2
        handing = holder.mention.up(levels)
        call, argument = handing.node, holder.mention.node
        if not isinstance(call, ast.Call) or not isinstance(argument, ast.expr):
            return  # a keyword of a class statement
        name = last_name(call.func)
        is_own = bool(callees(handing.scope, call).own)
        if is_own or name not in (*ADDING_METHODS, *MERGING_METHODS, "setattr", "get", "pop"):
            self._give(holder, handing, call.func, call, argument)
        elif name == "setattr":
            key = getattr(call.args[1], "value", None) if len(call.args) == 3 else None
            if isinstance(key, str):
                self._field(holder, call.args[0], key)
            else:
                self._note("lost", holder)
        elif name in ("get", "pop") and not callees(handing.scope, call).foreign[:1] and not call.keywords:
            self._up(holder, levels)
        elif (
            isinstance(call.func, ast.Attribute)
            and not call.keywords
            and not _is_library_object(handing.scope, call.func.value)
        ):
            self._store(holder, call.func.value, filling=True)
            self._up(holder, levels)
        else:
            self._give(holder, handing, call.func, call, argument)

    def _give(
        self, holder: _Holder, handing: Mention, func: ast.expr, call: ast.Call | None, argument: ast.expr | None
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
                self._variable(inside, callee.function, name)
        for cls in meant.classes:
            if not method(cls, "__init__"):
                self._into_record(holder, cls, call, argument)
        for library in meant.foreign:
            self._to_library(holder, handing, library, func)
        if own and call:
            self.given.append((holder, handing))
        if not meant.referents or (not meant.complete and not meant.foreign and not own):
            self._note("lost", holder)
            self._note("implicit", holder._replace(certain=False))

    def _into_record(self, holder: _Holder, cls: Scope, call: ast.Call | None, argument: ast.expr | None) -> None:
        names = [each.arg for each in call.keywords if each.value is argument and each.arg] if call else []
        if call and is_record(cls):
            names += [name for name, value in zip(record_fields(cls), call.args, strict=False) if value is argument]
        for name in names:
            self._reads(holder._replace(handing=()), field_reads(cls.module, name, (cls,)))
        for library in foreign_bases(cls) if not is_record(cls) else ():
            self._note("handed", holder, library)

    def _to_library(self, holder: _Holder, handing: Mention, library: Foreign, func: ast.expr) -> None:
        name, is_standard = (
            library.last_name,
            library.library
            in (
                "builtins",
                "functools",
                "typing",
                "typing_extensions",
                "abc",
                "inspect",
                "copy",
                "collections",
                "types",
            ),
        )
        is_decorator = handing.node is holder.mention.node
        if is_standard and name == "wraps" and library.name.endswith("()"):
            name = "partial"  # `wraps(original)(wrapper)` gives the wrapper back
        if is_standard and (name in _INERT or (holder.lazy and name in _CONSUMING)):
            return
        if is_standard and name in _PASSING_ON:
            if not is_decorator:
                self.add(holder._replace(mention=handing))
            return
        self._note("handed", holder, library)
        named = func.func if isinstance(func, ast.Call) else func
        if isinstance(named, ast.Attribute):
            self._kept_by(holder, named.value)
        if not is_decorator:
            self.add(holder._replace(mention=handing, lazy=True))

    def _kept_by(self, holder: _Holder, receiver: ast.expr) -> None:
        """The object whose method took the function may run it later."""
        scope = holder.mention.scope
        meant = meaning(scope, receiver, ())
        for host in meant.functions:  # as with `singledispatch`
            self._note("around", holder, host=host)
        if any("(" in each.name for each in meant.foreign):
            if scope.kind == "class":  # a field of the class, as with attrs
                self._note("around", holder, host=scope)
            else:
                self._store(holder._replace(lazy=True), receiver, filling=True)

    def _returned(self, holder: _Holder) -> None:
        function = holder.mention.scope
        if holder.handing:
            self._result_of_handing(holder)
            return
        read = 0
        for size, found in uses(function):
            if (read := read + size) > _MOST_ROWS:
                self._note("lost", holder)
                return
            for use in found:
                self._result_of_use(holder._replace(certain=holder.certain and use.certain), function, use.mention)

    def _result_of_use(self, holder: _Holder, function: Scope, mention: Mention) -> None:
        parent = mention.parent
        if function.is_property:
            self.add(holder._replace(mention=mention))
        elif isinstance(parent, ast.Call) and parent.func is mention.node:
            self.add(holder._replace(mention=mention.up()))
        elif isinstance(parent, DEFINITIONS):
            self._note("around", holder._replace(mention=mention), host=mention.scope.child(mention.step))
        else:
            self._note("lost", holder._replace(mention=mention))

    def _result_of_handing(self, holder: _Holder) -> None:
        *outer, handing = holder.handing
        if not isinstance(handing.parent, DEFINITIONS):  # a decorated function keeps its name, and so its uses
            self.add(holder._replace(mention=handing, handing=tuple(outer)))

    def _store(self, holder: _Holder, first: ast.expr | None, *, filling: bool = False) -> None:
        scope, found = holder.mention.scope, targets(first, None)
        if first and not found:
            self._note("lost", holder)
        for target in found:
            if isinstance(target.node, ast.Attribute):
                self._field(holder, target.node.value, target.node.attr)
                continue
            home = home_of(scope, target.name)
            if (
                (filling or target.how == "item")
                and home.parent
                and target.name in home.body.signature
                and not holder.lazy
            ):
                self._note("lost", holder)  # into the caller's container
            self._variable(holder if home.kind == "function" else holder._replace(handing=()), home, target.name)

    def _variable(self, holder: _Holder, home: Scope, name: str) -> None:
        if home.kind == "class" and name.startswith("__") and name.endswith("__"):
            self._note("lost", holder)
        self._reads(holder, variable_reads(home, name))

    def _field(self, holder: _Holder, receiver: ast.expr, name: str) -> None:
        scope = holder.mention.scope
        meant = meaning(scope, receiver, ())
        for library in meant.foreign:
            self._note("handed", holder, library)
        if not (meant.foreign and meant.complete):
            classes = (*meant.instances, *meant.classes) if meant.complete else ()
            self._reads(holder._replace(handing=()), field_reads(scope.module, name, classes))

    def _reads(self, holder: _Holder, reads: list[Use] | None) -> None:
        if reads is None:
            self._note("lost", holder)
        for use in reads or ():
            self.add(holder._replace(mention=use.mention, certain=holder.certain and use.certain))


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


def _is_annotation(mention: Mention) -> bool:
    pairs = zip(mention.chain, mention.chain[1:], strict=False)
    return any(node in (getattr(up, "annotation", None), getattr(up, "returns", None)) for node, up in pairs)


def _is_library_object(scope: Scope, receiver: ast.expr) -> bool:
    return any(
        each.library not in ("builtins", "collections", "queue", "weakref")
        for each in meaning(scope, receiver, ()).foreign
    )
