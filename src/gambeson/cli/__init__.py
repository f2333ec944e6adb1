"""The command line: a thin front. Each command is imported only when it is the one being run."""

import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from cyclopts import App, CycloptsError, Parameter

from gambeson.cli.flags import flag_name, refuse_fractions
from gambeson.errors import GambesonError
from gambeson.names import printable

_COMMANDS = {  # each is a function of the same name in the module given
    "wound": "wound",
    "attack": "blow",
    "show": "blow",
    "rules": "rules",
    "odds": "odds",
    "tactics": "odds",
    "sweep": "odds",
    "armor": "armor",
    "card": "printables",
    "handout": "printables",
    "duel": "fights",
    "battle": "fights",
    "serve": "serve",
}


def main(arguments: Sequence[str] | None = None) -> None:
    """Run one command. A mistake in the input exits with status 2."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a name that the console cannot spell is no reason to stop
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        _app(arguments)(arguments, exit_on_error=False, print_error=False)
    except (GambesonError, CycloptsError) as error:
        for line in str(error).splitlines():
            print(f"gambeson: {printable(line)}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        print("gambeson: stopped.", file=sys.stderr)
        sys.exit(130)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _app(arguments: Sequence[str]) -> App:
    app = App(
        name="gambeson",
        help="A GURPS combat calculator, with house rules for armor and shields.\n\n"
        "Example: gambeson attack viking knight --weapon axe",
        help_format="plaintext",
        default_parameter=Parameter(negative=(), name_transform=flag_name),
        config=refuse_fractions,
        version=_version,
        result_action="return_none",
        suppress_keyboard_interrupt=False,
    )
    wanted = [arguments[0]] if arguments and arguments[0] in _COMMANDS else _COMMANDS
    for order, name in enumerate(wanted):
        app.command(getattr(import_module(f"{__name__}.{_COMMANDS[name]}"), name), name=name)
        app[name].sort_key = order
    return app


def _version() -> str:
    from importlib.metadata import version

    return version("gambeson")
