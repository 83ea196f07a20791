#!/usr/bin/env bash
# Builds the wheel, installs it in an environment outside the tree, and tests it there against the
# program in build/. Arguments go to pytest.
# shellcheck source=jobs/setup.sh
source "$(dirname "$0")/setup.sh"

build prospect_main
wheel=$(jobs/wheel.sh)
tools=$(python_tools python-tests pytest numpy pandas scikit-learn matplotlib scikit-activeml h5py \
  mpi4py huggingface_hub onnxruntime 'tokenizers>=1')
"$tools/bin/pip" install --quiet --force-reinstall --no-deps "$wheel"
"$tools/bin/pytest" -p no:cacheprovider "$@"
