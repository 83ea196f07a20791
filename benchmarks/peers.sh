#!/usr/bin/env bash
# Times other libraries beside prospect on one problem. They are installed from PyPI, several
# gigabytes of them, into a virtual environment that is removed again. It takes a quarter of an hour.
# shellcheck source=jobs/setup.sh
source "$(dirname "$0")/../jobs/setup.sh"

need python3-venv
build prospect_main
peers=$(mktemp -d)
trap 'rm -rf "$peers"' EXIT
/usr/bin/python3 -m venv "$peers"
"$peers/bin/pip" install --quiet aepsych==0.8.0 torch==2.5.1 scikit-activeml==0.6.2 scikit-learn==1.6.1
(cd "$peers" && ln -s "$OLDPWD"/{build,benchmarks} . && bin/python benchmarks/peers.py) # AEPsych writes logs/ where it runs.
