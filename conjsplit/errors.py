import errno


class ConjsplitError(Exception):
    """A fault that the user can mend. The message names the cause and the remedy."""


def explain(error: OSError) -> ConjsplitError:
    cause = error.strerror or str(error)
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return ConjsplitError(
            f"Cannot write: {cause}. Make room and run the same command; finished work is kept."
        )
    return ConjsplitError(
        f"Cannot use {error.filename or 'a file'}: {cause}. Check the path and its permissions."
    )


def extra_needed(extra: str, error: ImportError) -> ConjsplitError:
    return ConjsplitError(
        f"This needs {error.name}, from the extra `{extra}`. "
        f"In the conjsplit checkout, run: pip install '.[{extra}]'"
    )
