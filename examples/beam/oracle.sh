#!/usr/bin/env bash
# An oracle for a solver that has an input file. It fills in the template from the query on standard
# input, runs the solver, and prints the answer. Give --isolate-calls, as the files have fixed names.
set -euo pipefail
here=$(dirname "$0")

IFS=, read -ra names
IFS=, read -ra values
deck=$(<"$here/beam.template")
for i in "${!names[@]}"; do
  deck=${deck//"@${names[i]}@"/"${values[i]}"}
done
if [[ $deck =~ @[[:alnum:]_]+@ ]]; then
  echo "The template has ${BASH_REMATCH[0]}, but there is no such input." >&2
  exit 1
fi
echo "$deck" >beam.inp

"$here/solver.sh" beam.inp
awk '/TIP DEFLECTION/ { print $NF }' beam.out
