"""The `m2000` command, and `python -m m2000`. It imports nothing until it can catch Ctrl-C."""


def main() -> None:
    try:
        from m2000 import cli

        cli.main()
    except KeyboardInterrupt:
        raise SystemExit(130) from None


if __name__ == "__main__":
    main()
