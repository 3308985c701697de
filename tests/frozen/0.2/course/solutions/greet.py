"""Greeting."""


def main():
    """Ask for a name, and print `Hello, NAME!`."""
    name = input("Name? ")
    print(f"Hello, {name}!")


if __name__ == "__main__":
    main()
