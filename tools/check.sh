#!/usr/bin/env bash
# Builds the tarball and runs R CMD check --as-cran on it, in the given folder.
# Any error, warning or note fails.
set -euo pipefail
source=$(cd "$(dirname "$0")/.." && pwd)
rm -rf "$1"
mkdir -p "$1"
cd "$1"

# These need the network. The size is that of the debugging symbols.
export _R_CHECK_CRAN_INCOMING_REMOTE_=false _R_CHECK_SYSTEM_CLOCK_=false
export _R_CHECK_PKG_SIZES_=false MAKEFLAGS=-j2

R CMD build "$source"
R CMD check --as-cran --no-manual isoroc_*.tar.gz
grep -x 'Status: OK' isoroc.Rcheck/00check.log
