"""Luigi tasks. Run them as `luigi --module tasks FullPipeline`.

The tasks in `__all__`, and their command-line parameters, are public.
"""

from conjsplit.errors import extra_needed

try:
    from tasks.defaults import set_defaults
except ImportError as error:
    raise extra_needed("train", error) from error
from tasks.adapt import Adapt
from tasks.corpus import FullPipeline
from tasks.models import TrainExport
from tasks.scores import Compare, CrossValidate

__all__ = ["Adapt", "Compare", "CrossValidate", "FullPipeline", "TrainExport"]

set_defaults()
