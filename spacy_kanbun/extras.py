"""The optional dependencies, and the one message for a missing one."""

from importlib.util import find_spec

# For each extra, the modules that show it to be installed.
_MODULES = {
    "historical": ("fugashi", "unidic_lite"),
    "parquet": ("pyarrow",),
    "ray": ("ray",),
    "train": ("torch", "onnx"),
    "transformers": ("transformers",),
    "ginza": ("ja_ginza",),
    "esupar": ("esupar",),
}


def has_extra(extra: str) -> bool:
    """Whether it is installed. Nothing is imported."""
    return all(map(find_spec, _MODULES[extra]))


def require_extra(extra: str) -> None:
    """RAISES (ImportError): If it is not installed."""
    if not has_extra(extra):
        raise ImportError(f'This needs the extra [{extra}]: pip install "ja-kanbun[{extra}]"')
