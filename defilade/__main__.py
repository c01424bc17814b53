import sys

from defilade._shadowing import check_not_shadowed


def main() -> None:
    try:
        check_not_shadowed()
    except ImportError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    from defilade import cli

    cli.main()


if __name__ == "__main__":
    main()
