#!/bin/sh
# Double-click this on macOS or Linux. It sets Gambeson up in this folder the first time, and then opens the page.
cd "$(dirname "$0")" || exit 1
PATH="$PATH:$HOME/.local/bin:/opt/homebrew/bin:/usr/local/bin" # a double-click has a short PATH
program=.program
stamp=$program/installed-from.toml # written last, so that a setup that was cut short is done again

fail() {
    printf '\n%s\nPress Enter to close this window.\n' "$1"
    read -r _
    exit 1
}

suitable_python() {
    for python in python3.13 python3.12 python3.11 python3; do
        "$python" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && return
    done
    return 1
}

install_uv() {
    printf 'Gambeson needs Python. May I install uv, a free tool from astral.sh that brings it? [y/N] '
    read -r answer
    case $answer in [Yy]*) ;; *) fail "Nothing was installed. Install Python 3.11 or later, and start again." ;; esac
    curl -LsSf https://astral.sh/uv/install.sh | sh
    command -v uv >/dev/null || fail "uv could not be installed. Check your internet connection, and start again."
}

set_up() {
    echo "Setting Gambeson up. This needs the internet, and takes a few minutes."
    rm -rf $program
    if ! command -v uv >/dev/null && suitable_python; then
        "$python" -m venv $program && $program/bin/python -m pip install -e .
    else
        command -v uv >/dev/null || install_uv
        uv venv --python 3.13 $program && uv pip install --python $program/bin/python -e .
    fi
}

[ -f pyproject.toml ] || fail "Unzip the whole download first, and start this file from the folder that it makes."
if ! cmp -s pyproject.toml $stamp || [ ! -x $program/bin/python ]; then
    set_up || fail "Gambeson could not be set up. Check your internet connection, and start again."
    cp pyproject.toml $stamp
fi
echo "Starting Gambeson. Keep this window open while you use it."
PYTHONPATH=src $program/bin/python -m gambeson serve "$@" || fail "Gambeson has stopped. The lines above say why."
