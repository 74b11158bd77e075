"""Runs the command as `python -m cutcard`."""

from cutcard.cli.main import main

if __name__ == "__main__":
    main()
