"""Kanbun for spaCy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import align, read, translate, write
    from .pipeline.alternatives import alternatives
    from .pipeline.handover import to_japanese
    from .render import display

__all__ = ["align", "alternatives", "display", "read", "to_japanese", "translate", "write"]
_MODULES = {
    "display": ".render",
    "align": ".api",
    "read": ".api",
    "write": ".api",
    "translate": ".api",
    "to_japanese": ".pipeline.handover",
    "alternatives": ".pipeline.alternatives",
}


def __getattr__(name: str) -> Any:
    # Imported on use, since every spaCy process imports this package for its factories.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)
