"""A picture that a notebook shows."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._types import Pixels


class Picture:
    """A contact sheet. A notebook shows it, and numpy takes it as an array."""

    def __init__(self, native: _native.Picture) -> None:
        self._native = native

    def array(self) -> Pixels:
        """Returns the RGBA pixels, in the shape (height, width, 4)."""
        return self._native.array()

    def png(self) -> bytes:
        """Returns the bytes of a PNG file."""
        return self._native.png()

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self.array(), dtype=dtype)

    def _repr_png_(self) -> bytes:
        return self.png()

    def __repr__(self) -> str:
        height, width, _ = self.array().shape
        return f"<rigreel.Picture of {width}x{height}>"
