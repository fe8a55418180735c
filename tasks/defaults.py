"""Luigi's settings as a command-line user expects them. A user's own configuration wins."""

import logging

import luigi

from conjsplit.errors import ConjsplitError, explain

_DEFAULTS = {
    "core": {"local_scheduler": "true", "log_level": "INFO"},
    # Without these, a failed task exits 0.
    "retcode": dict.fromkeys(
        ("already_running", "missing_data", "not_run", "task_failed", "scheduling_error"), "1"
    ),
}


def set_defaults() -> None:
    config = luigi.configuration.get_config()
    for section, options in _DEFAULTS.items():
        for option, value in options.items():
            if not config.has_option(section, option):
                config.set(section, option, value)
    interface = logging.getLogger("luigi-interface")
    interface.addFilter(_without_traceback)
    for package in ("model_export", "pipelines", "tasks"):
        logging.getLogger(package).parent = interface


def _without_traceback(record: logging.LogRecord) -> bool:
    """A fault that the user can mend needs its message and no more."""
    error = record.exc_info[1] if record.exc_info else None
    _, marker, formatted = record.getMessage().rpartition("ConjsplitError: ")
    if isinstance(error, ConjsplitError | OSError) or marker:
        message = explain(error) if isinstance(error, OSError) else error or formatted.strip()
        record.msg, record.args, record.exc_info = str(message), (), None
    return True
