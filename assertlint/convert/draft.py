"""The files as the change would leave them, and writing all of them or none."""

import os
from contextlib import suppress

from assertlint.engine.workspace import Workspace
from assertlint.findings import FileError
from assertlint.fix.runtime_copy import PlannedFile
from assertlint.paths.termination import unwinding_on_termination
from assertlint.paths.write import write_file


class Draft:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.files: dict[str, PlannedFile] = {}

    def put(self, path: str, old: bytes | None, new: bytes) -> None:
        """`old` is what `new` was made from."""
        self.files[path] = self.files.get(path, PlannedFile(path, old, new))._replace(new=new)
        self.workspace.set_buffer(path, new)

    def changed(self) -> list[PlannedFile]:
        return [planned for _, planned in sorted(self.files.items()) if planned.changes]


@unwinding_on_termination()
def write_all(files: list[PlannedFile]) -> None:
    """Raises FileError once it has put back what it wrote."""
    begun: list[PlannedFile] = []
    try:
        # New files come first, so that nothing imports a runtime that is not there.
        for planned in sorted(files, key=lambda planned: planned.old is not None):
            if planned.old is None and os.path.lexists(planned.path):
                raise FileError(planned.path, "was not written: it appeared after the folder was read")
            begun.append(planned)
            write_file(planned.path, planned.new, replacing=planned.old)
    except BaseException as error:
        stuck = [planned.path for planned in reversed(begun) if not _undo(planned)]
        if isinstance(error, FileError):
            outcome = f"these stay converted: {', '.join(stuck)}" if stuck else "nothing was changed"
            raise FileError(error.path, f"{error.cause}; {outcome}") from None
        raise


def _undo(planned: PlannedFile) -> bool:
    """A file that does not hold our bytes was never written, or has been edited since, and stays."""
    is_ours = False
    with suppress(OSError), open(planned.path, "rb") as file:
        is_ours = file.read() == planned.new
    try:
        if is_ours and planned.old is None:
            os.unlink(planned.path)
        elif is_ours and planned.old is not None:
            write_file(planned.path, planned.old, replacing=planned.new)
    except (FileError, OSError):
        return False
    return True
