#!/usr/bin/env bash
# This stands in for a finite-element solver. It reads the input file that is named, and writes the
# tip's deflection to beam.out in the working directory, in Fortran's notation.
set -euo pipefail
LC_ALL=C awk '
  $1 == "LENGTH" { span = $2 }
  $1 == "SECTION" { width = $2; height = $3 }
  $1 == "MODULUS" { modulus = $2 }
  $1 == "LOAD" { force = $2 }
  END {
    text = sprintf("%.8E", 1000 * 4 * force * span ^ 3 / (modulus * width * height ^ 3))
    sub("E", "D", text)
    print "TIP DEFLECTION (MM) " text
  }' "$1" >beam.out
