"""`python -m symbolic_models` is the command `symbolic-models`."""

from symbolic_models.cli.main import main

if __name__ == "__main__":
    main()
