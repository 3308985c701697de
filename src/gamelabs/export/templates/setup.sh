#!/usr/bin/env bash
# Installs the grader in a virtual environment, and leaves the system's Python as it is.
set -euo pipefail
umask 022
root="${AUTOGRADER_ROOT:-/autograder}"

if ! python3 -c 'import ensurepip, venv' 2>/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3 python3-venv libseccomp2
fi
python3 -m venv "$root/venv"
cd "$root/source"
"$root/venv/bin/python" -m pip install -r requirements.txt
