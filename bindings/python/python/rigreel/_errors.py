"""The package's exceptions."""

import json

from ._types import Diagnostic


class RigreelError(Exception):
    """Some work could not be done, for example because the disk is full. It is the base of the other errors."""

    __module__ = "rigreel"

    diagnostics: list[Diagnostic]
    """Every problem in the scene's files, with its place. Only a `SceneError` has any."""

    def __init__(self, message: str, diagnostics_json: str = "[]") -> None:
        super().__init__(message)
        self.diagnostics = json.loads(diagnostics_json)


class SceneError(RigreelError):
    """The scene has mistakes. The message shows them all, and `diagnostics` has them as data."""

    __module__ = "rigreel"


class UsageError(RigreelError, ValueError):
    """An argument has a value that is not allowed."""

    __module__ = "rigreel"


class SceneWarning(UserWarning):
    """The scene has loaded, but probably has a mistake, such as a track that matches no bone."""

    __module__ = "rigreel"
