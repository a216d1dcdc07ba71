"""`python -m m2000` is the `m2000` command."""

from m2000.cli import main

if __name__ == "__main__":
    main()
