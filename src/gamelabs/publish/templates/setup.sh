#!/usr/bin/env bash
# Installs the grader in a virtual environment, and leaves the system's python3 as it is.
# It takes the newest Python, which accepts the most of what students' own Pythons accept.
set -euo pipefail
umask 022
root="${AUTOGRADER_ROOT:-/autograder}"
oldest=10
export DEBIAN_FRONTEND=noninteractive

# "N command" for each Python 3.N that is installed. Release candidates are passed over.
installed() {
    for name in python3 $(compgen -c python3. | grep -Ex 'python3\.[0-9]+' | sort -u); do
        type -aP "$name" | while read -r python; do
            minor="$("$python" -c 'import sys
if sys.version_info.releaselevel == "final": print(sys.version_info.minor)' 2>/dev/null)" || continue
            if [[ -n "$minor" ]]; then echo "$minor $python"; fi
        done || true
    done
}

# N for each Python 3.N in the image's own package sources.
offered() {
    apt-cache pkgnames python3. 2>/dev/null | sed -En 's/^python3\.([0-9]+)-venv$/\1/p' || true
}

install_with() {
    echo "Installing the grader with $1."
    "$1" -m venv --clear "$root/venv" && "$root/venv/bin/python" -m pip install -r requirements.txt
}

install_with_any() {
    local pythons python
    mapfile -t pythons < <(installed | sed -n "s/^$1 //p")
    for python in "${pythons[@]}"; do
        if install_with "$python"; then return 0; fi
    done
    return 1
}

cd "$root/source"
if [[ -n "${AUTOGRADER_PYTHON:-}" ]]; then
    install_with "$AUTOGRADER_PYTHON"
    exit
fi

apt-get update || echo "apt cannot be updated, so there may be only the installed Pythons."
minors="$({ installed | cut -d' ' -f1; offered; } | sort -rnu)"
newest="${minors%%$'\n'*}"
if (( ${newest:-0} < oldest )); then
    echo "gamelabs needs Python 3.$oldest or newer, but the newest that this image has or can" \
        "install is ${newest:+3.}${newest:-none}. Choose Ubuntu 22.04 or later as the base image." >&2
    exit 1
fi
for minor in $minors; do
    (( minor >= oldest )) || break
    if install_with_any "$minor"; then exit; fi
    if apt-get install -y "python3.$minor-venv" libseccomp2 && install_with_any "$minor"; then exit; fi
done
echo "The grader could not be installed with any Python from 3.$oldest up. The reasons are above." >&2
exit 1
