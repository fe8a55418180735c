"""Find the conjuncts of English sentences, and rewrite each sentence as simple ones.

Only the names in `__all__` are public. Submodules are not, and may change.
"""

import os

from conjsplit.errors import ConjsplitError
from conjsplit.provenance import source_spans
from conjsplit.results import Choice, Coordination, Piece, Sentence, Split, TextSpan, Token
from conjsplit.splitter import Splitter

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # ONNX Runtime reads it when first imported

__version__ = "0.1.0"
__all__ = [
    "Choice",
    "ConjsplitError",
    "Coordination",
    "Piece",
    "Sentence",
    "Split",
    "Splitter",
    "TextSpan",
    "Token",
    "source_spans",
]
