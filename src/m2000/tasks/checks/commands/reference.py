"""`m2000 reference`."""

from m2000.tasks.checks.protocol.reference import checks_page, protocol_page


def command() -> None:
    """Print the game protocol and the checks, as Markdown.

    Example: m2000 reference > REFERENCE.md
    """
    print(protocol_page(), checks_page(), sep="\n", end="")
