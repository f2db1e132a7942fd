"""The templates for comparisons."""

import ast
import re

from assertlint.fix.messages.requirement import Requirement, listed
from assertlint.fix.messages.secrets import names_a_secret
from assertlint.fix.messages.terms import Terms, shows_values
from assertlint.index.syntax import dotted, last_name, walk, words

_BOUNDS = {ast.Lt: "less than", ast.LtE: "at most", ast.Gt: "greater than", ast.GtE: "at least"}
_MIRRORED = {ast.Lt: ast.Gt, ast.LtE: ast.GtE, ast.Gt: ast.Lt, ast.GtE: ast.LtE}
_SIGNS = {"greater than 0": "positive", "at least 0": "non-negative", "less than 0": "negative"}
_NEGATIONS = {ast.NotEq: ast.Eq, ast.IsNot: ast.Is, ast.NotIn: ast.In}
_SIZE = re.compile(r"len\(|\.(?:\w*shape|ndim|size|dim|numel|dtype)\b")
_LOWER_CASE_CLASSES = words(
    "bool int float complex str list tuple dict set bytearray ndarray slice range date datetime"
)
_MOST_CHOICES = 8


def comparison(terms: Terms, test: ast.Compare) -> Requirement | None:
    left, operator, right = test.left, type(test.ops[0]), test.comparators[0]
    if len(test.ops) > 1:
        return _chain(terms, test)
    if operator in _NEGATIONS:
        positive = comparison(terms, ast.Compare(left, [_NEGATIONS[operator]()], [right]))
        return positive and positive.negated()._replace(got=positive.got if operator is ast.NotIn else "")
    if operator is ast.In:
        return _membership(terms, left, right)
    if _rank(terms, right) > _rank(terms, left):
        left, operator, right = right, _MIRRORED.get(operator, operator), left
    return _ordering(terms, left, _BOUNDS[operator], right) if operator in _BOUNDS else _equality(terms, left, right)


def _rank(terms: Terms, side: ast.expr) -> int:
    """The higher side is the subject: what the caller gave, before what the code knows, before a constant."""
    return 2 if terms.is_given(side) else 0 if _is_constant(side) else 1


def _is_constant(code: ast.expr) -> bool:
    """For a literal, or a constant such as `LIMIT` or `Mode.FAST`."""
    names = (node for node in walk(code) if isinstance(node, ast.Name))
    return last_name(code).isupper() and len(last_name(code)) > 1 if dotted(code) else not any(names)


def _measure(node: ast.expr) -> tuple[ast.expr, str] | None:
    """What is measured, and the word for the measure."""
    match node:
        case (
            ast.Attribute(thing, "ndim")
            | ast.Call(ast.Attribute(thing, "dim" | "ndimension"), [])
            | ast.Call(ast.Name("len"), [ast.Attribute(thing, "shape") | ast.Call(ast.Attribute(thing, "size"), [])])
        ):
            return thing, "number of dimensions"
        case ast.Call(ast.Name("len"), [thing]):
            return thing, "length"
        case ast.Attribute(thing, "shape" | "dtype" as word):
            return thing, word
    return None


def _is_size(node: ast.expr) -> bool:
    return bool(_SIZE.search(ast.unparse(node)))


def _limit(terms: Terms, node: ast.expr) -> str:
    """A number that the caller cannot look up is shown, and not named."""
    if isinstance(node, ast.Tuple):
        sizes = [terms.field(item) or terms.name(item) for item in node.elts]
        return f"({sizes[0]},)" if len(sizes) == 1 else f"({', '.join(sizes)})"
    constant = terms.constant(node)
    is_own = constant or terms.has_locals(node) or terms.scope.receiver in [dotted(part) for part in walk(node)]
    shown = terms.field(node) if is_own and not terms.is_given(node) else ""
    is_number = type(getattr(constant, "value", None)) in (int, float) and not names_a_secret(node)
    return shown or terms.name(constant if constant and is_number else node)


def _got(terms: Terms, subject: ast.expr, other: ast.expr | None = None) -> str:
    """Sizes are always shown. The other side is too, where the message only names it."""
    sides = [subject, other] if other and terms.is_given(other) and not isinstance(other, ast.Tuple) else [subject]
    fields = [terms.field(side) if any(map(_is_size, sides)) else terms.value(side) for side in sides]
    return " and ".join(fields) if all(fields) else ""


def _ordering(terms: Terms, left: ast.expr, bound: str, right: ast.expr) -> Requirement:
    demand, measure = f"{bound} {_limit(terms, right)}", _measure(left)
    if measure and measure[1] == "length" and demand in ("greater than 0", "at least 1"):
        return Requirement(terms.name(measure[0]), "be", ("empty",), negative=True)
    if measure and measure[1] == "number of dimensions":
        return Requirement(terms.name(measure[0]), "have", (_dimensions(demand),), _got(terms, left, right))
    return _about(terms, left, (_SIGNS.get(demand.removesuffix(".0"), demand),), _got(terms, left, right))


def _dimensions(count: str) -> str:
    return f"{count} dimension" if re.fullmatch(r"\D*1", count) else f"{count} dimensions"


def _about(terms: Terms, subject: ast.expr, options: tuple[str, ...], got: str) -> Requirement:
    measure = _measure(subject)
    name = f"the {measure[1]} of {terms.name(measure[0])}" if measure else terms.name(subject)
    return Requirement(name, "be", options, got)


def _equality(terms: Terms, left: ast.expr, right: ast.expr) -> Requirement | None:
    match left, right:
        case (ast.Compare() | ast.BoolOp(), _) | (_, ast.Compare() | ast.BoolOp()):
            return None
        case ast.BinOp(number, ast.Mod(), divisor), ast.Constant(0 | 1 as rest):
            by = _limit(terms, divisor)
            option = ("odd" if rest else "even") if by == "2" else "" if rest else f"divisible by {by}"
            return _about(terms, number, (option,), _got(terms, number, divisor)) if option else None
        case ast.Call(ast.Name("type"), [thing]), ast.Name() | ast.Attribute() if not terms.is_given(right):
            return type_test(terms, thing, right)
    if same := _same_measure(terms, [left, right]):
        return same
    if not _rank(terms, right) or (_is_size(left) and (isinstance(right, ast.Tuple) or not terms.is_given(right))):
        return _one_of(terms, left, [right])
    is_sized = _is_size(left) or _is_size(right)
    return Requirement(terms.name(left), "equal", (terms.name(right),), _both(terms, [left, right]) if is_sized else "")


def _both(terms: Terms, sides: list[ast.expr]) -> str:
    fields = [terms.field(side) for side in sides]
    return listed(fields, "and") if all(fields) else ""


def _same_measure(terms: Terms, sides: list[ast.expr]) -> Requirement | None:
    measures = [measure for side in sides if (measure := _measure(side))]
    if len(measures) < len(sides) or len({word for _, word in measures}) > 1:
        return None
    subjects = listed([terms.name(thing) for thing, _ in measures], "and")
    return Requirement(subjects, "have", (f"the same {measures[0][1]}",), _both(terms, sides))


def _one_of(terms: Terms, subject: ast.expr, choices: list[ast.expr]) -> Requirement:
    is_sized, measure = _is_size(subject), _measure(subject)
    options = tuple(_limit(terms, choice) if is_sized else terms.name(choice) for choice in choices)
    if options == ("''",) or (options == ("0",) and measure and measure[1] == "length"):
        return Requirement(terms.name(measure[0] if measure else subject), "be", ("empty",))
    if measure:
        either = listed(options, "or")
        option = _dimensions(either) if measure[1] == "number of dimensions" else f"{measure[1]} {either}"
        return Requirement(terms.name(measure[0]), "have", (option,), terms.field(subject))
    got = terms.field(subject) if is_sized else terms.value(subject, "{}" if options[0].isdigit() else "{}!r")
    return Requirement(terms.name(subject), "be", options, "" if options in (("True",), ("False",)) else got)


def _membership(terms: Terms, item: ast.expr, container: ast.expr) -> Requirement:
    if isinstance(container, ast.Call) and isinstance(container.func, ast.Attribute) and container.func.attr == "keys":
        container = container.func.value
    written = container.elts if isinstance(container, ast.Tuple | ast.List | ast.Set) else []
    if written and len(written) <= _MOST_CHOICES and not any(isinstance(choice, ast.Starred) for choice in written):
        match item:
            case ast.Call(ast.Name("type"), [thing]):
                return type_test(terms, thing, ast.Tuple(written))
        return _one_of(terms, item, written)
    if _rank(terms, container) > _rank(terms, item):
        key = terms.name(item) if _is_constant(item) else terms.field(item, "{}!r")
        if terms.is_keywords(dotted(container)) and key:
            return Requirement(f"the argument {key}", "be", ("given",))
        return Requirement(terms.name(container), "contain", (key or terms.name(item),))
    constant = terms.constant(container)
    if isinstance(constant, ast.Dict):
        choices = terms.field(container, "list({})") if len(constant.keys) <= 3 * _MOST_CHOICES else ""
    else:
        choices = terms.field(container) if 0 < len(getattr(constant, "elts", ())) <= 3 * _MOST_CHOICES else ""
    option = f"one of {choices}" if choices else f"in {terms.name(container)}"
    return _about(terms, item, (option,), terms.field(item) if _is_size(item) else terms.value(item, "{}!r"))


def _chain(terms: Terms, test: ast.Compare) -> Requirement | None:
    sides, operators = [test.left, *test.comparators], [type(operator) for operator in test.ops]
    if set(operators) == {ast.Eq}:
        return _same_measure(terms, sides)
    if set(operators) <= {ast.Gt, ast.GtE}:
        sides, operators = sides[::-1], [_MIRRORED[operator] for operator in reversed(operators)]
    if len(sides) != 3 or not set(operators) <= {ast.Lt, ast.LtE} or not _rank(terms, sides[1]):
        return None
    low, high = _limit(terms, sides[0]), _limit(terms, sides[2])
    bounds = f"{_BOUNDS[_MIRRORED[operators[0]]]} {low} and {_BOUNDS[operators[1]]} {high}"
    option = bounds if ast.Lt in operators else f"between {low} and {high}"
    return _about(terms, sides[1], (option,), _got(terms, sides[1]))


def type_test(terms: Terms, thing: ast.expr, classes: ast.expr) -> Requirement:
    pending, names = [classes], []
    while pending:
        match node := pending.pop():
            case ast.Tuple(items) if items:
                pending += reversed(items)
            case ast.BinOp(one, ast.BitOr(), other):
                pending += other, one
            case ast.Constant(None) | ast.Call(ast.Name("type"), [ast.Constant(None)]):
                names.append("None")
            case _:
                names.append(_an_instance(terms, node))
    got = terms.field(thing, "type({}).__name__") if not terms.lazy or shows_values(terms.site.module) else ""
    return Requirement(terms.name(thing), "be", tuple(dict.fromkeys(names)), got)


def _an_instance(terms: Terms, node: ast.expr) -> str:
    name = last_name(node) if dotted(node) else ""
    is_class = re.fullmatch(r"[A-Z]+[a-z]\w*|[A-Z]{2,4}", name) or name in _LOWER_CASE_CLASSES
    if not is_class or terms.is_given(node) or terms.has_locals(node):
        return name if name == "bytes" else f"an instance of {terms.name(node)}"
    return f"an {name}" if re.match(r"(?i:[aeio]|un(?!i)|nd)|[FHLMNRSX][A-Z]", name) else f"a {name}"
