"""Starts the command, also as `python -m condorlog`."""

import sys


def main() -> None:
    try:
        from condorlog import cli

        cli.main()
    except KeyboardInterrupt:  # typer ends quietly by itself, but only once it has been imported
        sys.exit(130)


if __name__ == "__main__":
    main()
