name: test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  grader:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.10", "3.14"]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install -e ".[dev]"
      - name: Confinement holds, with Landlock on Linux and Seatbelt on macOS
        if: runner.os != 'Windows'
        env:
          GAMELABS_CI: 1  # The tests fail, and do not skip, where confinement is missing.
        run: >-
          python -m pytest tests/grader/test_canary.py tests/grader/test_confinement.py
          tests/grader/test_scratch_files.py tests/grader/test_library_calls.py
      - run: python -m pytest -n auto solutions tests/grader tests/classroom tests/shipping
      - run: python -m gamelabs verify
