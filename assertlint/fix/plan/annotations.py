"""What a function declares about types."""

import ast

from assertlint.program.model import Scope, query


@query
def _annotations(scope: Scope) -> dict[str, str]:
    """The declared type of each parameter, with `None` added where that is its default."""
    declared = {}
    for name, (parameter, _, default, stars) in scope.body.signature.items() if scope.function else ():
        if parameter.annotation and not stars:
            optional = isinstance(default, ast.Constant) and default.value is None
            quoted = parameter.annotation.value if isinstance(parameter.annotation, ast.Constant) else None
            text = quoted.strip() if isinstance(quoted, str) else scope.module.segment(parameter.annotation)
            declared[name] = text + " | None" * optional
    return declared


def annotation_of(scope: Scope, name: str) -> str:
    return _annotations(scope).get(name, "")


@query
def is_annotated(scope: Scope) -> bool:
    """Whether a type checker looks into this scope."""
    if function := scope.function:
        annotated = function.returns or any(each.node.annotation for each in scope.body.signature.values())
        return bool(annotated) or any(
            "# type: (" in line for line in scope.module.lines[scope.row : scope.last_row + 1]
        )
    return "->" in scope.module.summary.masked or scope.module.has_word("typing")
