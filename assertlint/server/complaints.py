"""Why documents cannot be checked."""

from collections.abc import Callable, Container

from assertlint.engine.job import internal_error
from assertlint.findings import FileError
from assertlint.report.terminal import printable

NO_DOCUMENT = ""


class Complaints:
    """Each is shown once for as long as it stands, however many documents it concerns."""

    def __init__(self, show: Callable[[str], None]) -> None:
        self._show = show
        self._by_uri: dict[str, str] = {}

    def make(self, uri: str, error: Exception) -> None:
        message = described(error)
        if message not in self._by_uri.values():
            self._show(message)
        self._by_uri[uri] = message

    def withdraw(self, uri: str, open_uris: Container[str]) -> None:
        """For a document that has been checked. Its cause is gone for the others too, and closed ones cannot tell."""
        mended = self._by_uri.get(uri)
        self._by_uri = {
            other: message
            for other, message in self._by_uri.items()
            if message != mended and (other in open_uris or other == NO_DOCUMENT)
        }


def described(error: Exception) -> str:
    cause = f"{error.path}: {error.cause}" if isinstance(error, FileError) else internal_error(error)
    return f"assertlint: {printable(cause)}"
