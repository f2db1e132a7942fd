"""The errors that the protocol prescribes for a request that is out of turn or malformed, which pygls leaves open."""

from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.protocol import LanguageServerProtocol


class StrictProtocol(LanguageServerProtocol):
    _is_initialized = False

    def structure_message(self, data: dict[str, Any]) -> Any:
        try:
            return super().structure_message(data)
        except JsonRpcException as error:
            if "id" in data and "method" in data:
                self._send_response(data["id"], error=self._refusal(data["method"]) or error.to_response_error())
            raise

    def handle_message(self, message: Any) -> None:
        method = getattr(message, "method", None)
        if method in (None, types.EXIT) or not (refusal := self._refusal(method)):
            self._is_initialized |= method == types.INITIALIZE
            super().handle_message(message)
        elif hasattr(message, "id"):  # a notification is dropped
            self._send_response(message.id, error=refusal)

    def _refusal(self, method: object) -> types.ResponseError | None:
        if self._shutdown:
            return types.ResponseError(types.ErrorCodes.InvalidRequest, "the server has been shut down")
        if self._is_initialized and method == types.INITIALIZE:
            return types.ResponseError(types.ErrorCodes.InvalidRequest, "the server is initialized already")
        if not self._is_initialized and method != types.INITIALIZE:
            return types.ResponseError(types.ErrorCodes.ServerNotInitialized, "send `initialize` first")
        return None
