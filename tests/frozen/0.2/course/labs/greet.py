"""Greeting."""


def main():
    """Ask for a name, and print `Hello, NAME!`."""
    raise NotImplementedError


if __name__ == "__main__":
    main()
