"""A condition in words. They come from the code alone, so they never show a value that a user passed."""

import ast
import re
from typing import NamedTuple

from assertlint.facts.site import Site
from assertlint.facts.syntax import dotted, last_name, walk
from assertlint.rewrite.form import annotation_of
from assertlint.rewrite.guard import always_fails

_LONGEST_QUOTE = 90  # characters of code in a message
_MOST_NODES = 120
_SECRET = re.compile(
    r"(?i)pass(?:w|phrase|code|\b)|pwd|secret|token|credential|api_?key|private|signature|auth|\bpin\b"
)
_FLAG = re.compile(r"(?:^|[._])(?:is|has|can|use|allow|should|enable|with|do|no|keep|ok|valid)(?:_|$)|(?:ed|able|ing)$")
_SIZED = re.compile(r"(?i)(?:\w+\.)*(?:str|bytes|list|tuple|dict|set|sequence|mapping)\b")
_CLASS_NAME = re.compile(
    r"[A-Z]\w*[a-z]\w*|[A-Z]{2,5}|str|bytes|bytearray|int|float|complex|bool|list|tuple|dict|set|frozenset|slice|range|ndarray|type|date|datetime|timedelta"
)
_OPPOSITE: dict[type[ast.cmpop], type[ast.cmpop]] = {ast.Eq: ast.NotEq, ast.Is: ast.IsNot, ast.In: ast.NotIn}
_MIRRORED: dict[type[ast.cmpop], type[ast.cmpop]] = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE}
_BOUNDS: dict[type[ast.cmpop], str] = {
    ast.Gt: "greater than",
    ast.GtE: "at least",
    ast.Lt: "less than",
    ast.LtE: "at most",
}
_COUNTS = {**_BOUNDS, ast.Gt: "more than", ast.Lt: "fewer than", ast.Eq: "", ast.In: ""}
_PREDICATES = {
    "callable": "be callable",
    "exists": "exist",
    "isfile": "be an existing file",
    "is_file": "be an existing file",
    "isdir": "be an existing directory",
    "is_dir": "be an existing directory",
    "isabs": "be an absolute path",
    "isclass": "be a class",
    "isfunction": "be a function",
    "iscoroutinefunction": "be an async function",
    "is_tensor": "be a tensor",
    "isscalar": "be a scalar",
    "isfinite": "be finite",
    "isnan": "be NaN",
    "isinf": "be infinite",
    "isdigit": "consist of digits",
    "isidentifier": "be an identifier",
    "is_integer": "be a whole number",
}
_RELATIONS = {
    "startswith": "start with",
    "endswith": "end with",
    "issubset": "be a subset of",
    "issuperset": "be a superset of",
}


class Clause(NamedTuple):
    """Reads `subject must [not] predicate`."""

    subject: str
    predicate: str
    negative: bool = False
    measured: ast.expr | None = None  # a shape, rank or length that the condition has read

    def __str__(self) -> str:
        return f"{self.subject} must {'not ' * self.negative}{self.predicate}"


class Wording:
    def __init__(self, site: Site[ast.stmt]) -> None:
        self.site = site

    def sentence(self, condition: ast.expr) -> tuple[str, ast.expr | None]:
        """The message, and a measure that is safe to show after it."""
        if always_fails(condition):
            return self._no_branch_taken(condition), None
        if clause := self.clause(condition):
            return str(clause), clause.measured
        if isinstance(condition, ast.BoolOp) and len(condition.values) == 2:
            first, second = (self.clause(operand) for operand in condition.values)
            if first and second:
                return f"{first}{', or' if isinstance(condition.op, ast.Or) else ' and'} {second}", None
        code = self._code(condition)
        if code and not _holds_secret(condition):
            return f"expected {code}", None
        return f"invalid {self._inputs(condition)}", None

    def clause(self, test: ast.expr) -> Clause | None:
        if len(walk(test)) > _MOST_NODES:  # which also bounds the recursion
            return None
        clause = self._clause(test)
        fits = clause and clause.subject and "\0" not in str(clause) and len(str(clause)) <= 2 * _LONGEST_QUOTE
        return clause if fits else None

    def _clause(self, test: ast.expr) -> Clause | None:
        if isinstance(test, ast.BoolOp):
            return self._joined(test.values, "or" if isinstance(test.op, ast.Or) else "and")
        if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            return self._negated(test.operand)
        if isinstance(test, ast.Compare):
            return self._comparison(test) if len(test.ops) == 1 else self._range(test)
        if isinstance(test, ast.Call):
            return self._call(test)
        return self._truth(test, wanted=True)

    def _joined(self, operands: list[ast.expr], word: str) -> Clause | None:
        clauses = [clause for operand in operands if (clause := self._clause(operand))]
        if len(clauses) < len(operands) or len({clause.subject for clause in clauses}) > 1:
            return None
        mixed = any(isinstance(operand, ast.BoolOp) for operand in operands)
        if any(clause.negative for clause in clauses):
            clauses = [
                _POSITIVE.get(clause.predicate, clause)._replace(subject=clause.subject) if clause.negative else clause
                for clause in clauses
            ]
            if any(clause.negative for clause in clauses):
                return None
        verb = clauses[0].predicate.partition(" ")[0] + " "
        rest = [clause.predicate.removeprefix(verb) for clause in clauses[1:]]
        return Clause(clauses[0].subject, f"{',' * mixed} {word} ".join([clauses[0].predicate, *rest]))

    def _negated(self, test: ast.expr) -> Clause | None:
        if isinstance(test, ast.Name | ast.Attribute):
            return self._truth(test, wanted=False)
        is_quantified = isinstance(test, ast.Call) and last_name(test.func) in ("all", "any")
        clause = None if isinstance(test, ast.BoolOp) or is_quantified else self._clause(test)
        return clause and clause._replace(negative=not clause.negative, measured=None)

    def _truth(self, test: ast.expr, *, wanted: bool) -> Clause | None:
        name = dotted(test)
        if not name:
            return None
        declared = annotation_of(self.site.scope, name)
        if isinstance(test, ast.Attribute) and (quality := re.fullmatch(r"_?is_([a-z]+)", test.attr)):
            return Clause(self._subject(test.value), f"be {quality[1]}", not wanted)
        if declared.startswith("bool") or (not declared and _FLAG.search(name)):
            return Clause(self._subject(test), "be true" if wanted else "be false")
        if _SIZED.match(declared) or (name.endswith("s") and not name.endswith(("ss", "us", "is", "as"))):
            return Clause(self._subject(test), "be empty", wanted)
        return Clause(self._subject(test), "be set", not wanted)

    def _call(self, call: ast.Call) -> Clause | None:
        name, arguments = last_name(call.func), call.args
        receiver = call.func.value if isinstance(call.func, ast.Attribute) else None
        if name in ("isinstance", "issubclass") and len(arguments) == 2:
            return Clause(self._subject(arguments[0]), self._types(arguments[1], subclass=name == "issubclass"))
        if name == "hasattr" and len(arguments) == 2:
            return Clause(self._subject(arguments[0]), f"have the attribute {self._operand(arguments[1])}")
        if name == "all" and (len(arguments) == 1 or (receiver and not arguments)) and not call.keywords:
            return self._for_all(arguments[0] if arguments else receiver)
        if name in _RELATIONS and receiver and len(arguments) == 1 and not _holds_secret(call):
            return Clause(self._subject(receiver), f"{_RELATIONS[name]} {self._choices(arguments[0])}")
        if name in ("isclose", "allclose") and len(arguments) >= 2:
            return Clause(self._subject(arguments[0]), f"be close to {self._operand(arguments[1])}")
        if name == "len" and len(arguments) == 1:
            return Clause(self._subject(arguments[0]), "be empty", negative=True)
        subject = arguments[0] if len(arguments) == 1 else None if arguments else receiver
        quality = re.fullmatch(r"_?is_?([a-z]+(?:ed|ous|able|ive|ic|al|ite|id|pty|are|en))", name)
        if subject and not call.keywords and (name in _PREDICATES or quality):
            return Clause(self._subject(subject), _PREDICATES.get(name) or f"be {quality and quality[1]}")
        return None

    def _for_all(self, items: ast.expr | None) -> Clause | None:
        if isinstance(items, ast.Compare | ast.Call):
            clause = self._clause(items)
            return clause and Clause(f"every item of {clause.subject}", clause.predicate, clause.negative)
        if not isinstance(items, ast.GeneratorExp | ast.ListComp) or len(items.generators) != 1:
            return None
        loop = items.generators[0]
        if loop.ifs or not isinstance(loop.target, ast.Name):
            return None
        clause = self._clause(items.elt)
        if not clause or clause.subject != loop.target.id or re.search(rf"\b{clause.subject}\b", clause.predicate):
            return None
        return Clause(f"the items of {self._subject(loop.iter)}", clause.predicate, clause.negative)

    def _types(self, node: ast.expr, *, subclass: bool = False) -> str:
        listed = node.elts if isinstance(node, ast.Tuple | ast.List | ast.Set) else [node]
        while isinstance(first := listed[0] if listed else None, ast.BinOp):
            listed = [first.left, first.right, *listed[1:]]
        names = ["None" if self._code(each) in ("type(None)", "None") else last_name(each) for each in listed]
        if subclass or not all(_CLASS_NAME.fullmatch(name) for name in names):
            kind = "a subclass" if subclass else "an instance"
            return f"be {kind} of {_either([self._subject(each) for each in listed])}"
        article = (
            ""
            if names[:1] == ["None"]
            else "an "
            if re.match(r"[AEIOaeio]|nd|[FHLMNRSX][A-Z]", "".join(names))
            else "a "
        )
        return f"be {article}{_either(names)}"

    def _range(self, test: ast.Compare) -> Clause | None:
        if len(test.ops) != 2 or not all(isinstance(operator, ast.Lt | ast.LtE) for operator in test.ops):
            return None
        low, high = self._operand(test.left), self._operand(test.comparators[1])
        lower, upper = (type(operator) for operator in test.ops)
        subject = self._subject(test.comparators[0])
        if lower is upper:
            return Clause(subject, f"be {'strictly ' * (lower is ast.Lt)}between {low} and {high}")
        return Clause(subject, f"be {_BOUNDS[_MIRRORED[lower]]} {low} and {_BOUNDS[upper]} {high}")

    def _comparison(self, test: ast.Compare) -> Clause | None:
        left, operator, right = test.left, type(test.ops[0]), test.comparators[0]
        negative = operator in _OPPOSITE.values()
        operator = next((plain for plain, opposite in _OPPOSITE.items() if opposite is operator), operator)
        if _holds_secret(test):
            return None
        if isinstance(left, ast.Constant) and operator is ast.In:
            return Clause(self._subject(right), f"contain {self._operand(left)}", negative)
        if isinstance(left, ast.Constant):
            left, operator, right = right, _MIRRORED.get(operator, operator), left
        clause = self._measure(left, operator, right) or self._relation(left, operator, right)
        if negative:
            return clause._replace(negative=not clause.negative, measured=None)
        return clause

    def _relation(self, left: ast.expr, operator: type[ast.cmpop], right: ast.expr) -> Clause:
        subject, other = self._subject(left), self._operand(right)
        if isinstance(left, ast.Call) and dotted(left.func) == "type" and left.args and not isinstance(right, ast.Call):
            return Clause(self._subject(left.args[0]), self._types(right))
        if isinstance(left, ast.BinOp) and isinstance(left.op, ast.Mod) and operator is ast.Eq:
            divisor = self._operand(left.right)
            parity = {("2", "0"): "be even", ("2", "1"): "be odd"}.get((divisor, other))
            if parity or other == "0":
                return Clause(self._subject(left.left), parity or f"be divisible by {divisor}")
        if operator is ast.In:
            is_listed = isinstance(right, ast.Tuple | ast.List | ast.Set)
            return Clause(subject, f"be {self._choices(right)}" if is_listed else f"be in {other}")
        if operator in _BOUNDS:
            signs = {ast.Gt: Clause(subject, "be positive"), ast.GtE: Clause(subject, "be negative", negative=True)}
            return (other in ("0", "0.0") and signs.get(operator)) or Clause(subject, f"be {_BOUNDS[operator]} {other}")
        is_plain = operator is ast.Is or isinstance(right, ast.Constant | ast.UnaryOp)
        return Clause(subject, f"be {other}" if is_plain else f"equal {other}")

    def _measure(self, left: ast.expr, operator: type[ast.cmpop], right: ast.expr) -> Clause | None:
        """A comparison of a length, a rank or a shape."""
        (measure, thing), (other_measure, other_thing) = _measured(left), _measured(right)
        if thing is None or operator not in _COUNTS:
            return None
        subject, amount = self._subject(thing), self._choices(right)
        if other_thing and measure == other_measure and operator is ast.Eq:
            return Clause(f"{subject} and {self._subject(other_thing)}", f"have the same {measure}")
        shown = left if dotted(thing) and "\n" not in self.site.module.segment(left) else None
        if measure == "shape":
            return Clause(subject, f"have shape {self._operand(right)}", False, shown) if operator is ast.Eq else None
        if measure == "length" and (operator, amount) in ((ast.Gt, "0"), (ast.GtE, "1"), (ast.Eq, "0")):
            return Clause(subject, "be empty", negative=operator is not ast.Eq)
        if not re.fullmatch(r"\d+(?:(?:,| or) \d+)*", amount):
            clause = self._relation(left, operator, right)
            return clause._replace(subject=f"the {measure} of {subject}", measured=shown)
        count = f"{_COUNTS[operator]} {amount}".strip()
        if measure == "length":
            return Clause(
                subject,
                f"have length {count}" if count == amount else f"have {count} item{'s' * (amount != '1')}",
                False,
                shown,
            )
        return Clause(subject, f"have {count} dimension{'s' * (amount != '1')}", False, shown)

    def _no_branch_taken(self, condition: ast.expr) -> str:
        """For an `assert False`, what the `if` chain above it would have accepted."""
        if isinstance(condition, ast.UnaryOp) and isinstance(text := getattr(condition.operand, "value", 0), str):
            return " ".join(text.split()) if text.isprintable() else "invalid input"
        tests: list[ast.expr] = []
        inner: ast.AST = self.site.node
        for block in reversed(self.site.blocks):
            if not isinstance(block, ast.If) or not any(each is inner for each in block.orelse):
                if isinstance(block, ast.If) and not tests:
                    clause = self.clause(ast.UnaryOp(ast.Not(), block.test))
                    return str(clause) if clause else f"invalid {self._inputs(block.test)}"
                break
            tests.insert(0, block.test)
            inner = block
        accepted = ast.BoolOp(ast.Or(), tests)
        return str((tests and self.clause(accepted)) or f"unsupported {self._inputs(accepted)}")

    def _inputs(self, condition: ast.expr) -> str:
        """The parameters that a condition reads."""
        function = self.site.scope.function
        parameters = [node.arg for node in walk(function.args) if isinstance(node, ast.arg)] if function else []
        read = {last_name(node) for node in walk(condition)} - {"self", "cls"}
        return _either([name for name in parameters if name in read][:3]) or "input"

    def _choices(self, node: ast.expr) -> str:
        if isinstance(node, ast.Tuple | ast.List | ast.Set) and node.elts:
            return _either([self._operand(each) for each in node.elts])
        return self._operand(node)

    def _subject(self, node: ast.expr) -> str:
        """A user knows `size`, and not `self._size`."""
        if dotted(node) in ("self", "cls"):
            return f"the {self.site.scope.owner.name}" if self.site.scope.owner else "the object"
        code = self._code(node.target if isinstance(node, ast.NamedExpr) else node)
        return re.sub(r"(?<![\w.'])(?:self|cls)\._*", "", code) or "\0"

    _operand = _subject

    def _code(self, node: ast.expr) -> str:
        """The node's text on one line, or nothing if it does not suit a message."""
        text = self.site.module.segment(node)
        if len(text) > 4 * _LONGEST_QUOTE or "#" in text or "\\" in text.replace("\\\n", ""):
            return ""
        text = (
            re.sub(r"(?<=[(\[{])\s+|,?\s+(?=[)\]}])", "", re.sub(r"\s*\\?\n\s*", " ", text)) if "\n" in text else text
        )
        text = text if "'" in text else text.replace('"', "'")
        return text if len(text) <= _LONGEST_QUOTE and text.isprintable() else ""


_POSITIVE = {
    "be negative": Clause("", "be at least 0"),
    "be empty": Clause("", "be non-empty"),
    "be 0": Clause("", "be non-zero"),
}


def _either(words: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def _measured(node: ast.expr) -> tuple[str, ast.expr | None]:
    """("length", x) for `len(x)`, and so on."""
    if isinstance(node, ast.Call) and dotted(node.func) == "len" and len(node.args) == 1:
        inner = node.args[0]
        is_shape = isinstance(inner, ast.Attribute) and inner.attr == "shape"
        return (
            ("number of dimensions", inner.value)
            if isinstance(inner, ast.Attribute) and is_shape
            else ("length", inner)
        )
    if (
        isinstance(node, ast.Call)
        and isinstance(node.func, ast.Attribute)
        and node.func.attr == "dim"
        and not node.args
    ):
        return "number of dimensions", node.func.value
    if isinstance(node, ast.Attribute) and node.attr in ("ndim", "shape"):
        return "shape" if node.attr == "shape" else "number of dimensions", node.value
    return "", None


def _holds_secret(test: ast.expr) -> bool:
    """Whether a literal in the condition may be the secret that it asks for."""
    nodes = walk(test)
    literals = [node.value for node in nodes if isinstance(node, ast.Constant) and node.value not in (None, 0, 1, "")]
    if not literals or any(dotted(node) == "len" for node in nodes):
        return False
    texts = [value for value in literals if isinstance(value, str | bytes)]
    is_random = any(re.search(r"(?=\w*\d)(?=\w*[A-Za-z])\w{16,}", repr(text)) for text in texts)
    keys = [
        str(node.slice.value)
        for node in nodes
        if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant)
    ]
    words = [*(last_name(node) for node in nodes), *keys, *(map(str, texts) if len(texts) > 1 else ())]
    return is_random or any(_SECRET.search(word) for word in words)
