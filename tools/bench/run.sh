#!/usr/bin/env bash
# Measures isoroc beside its peers, in conda-forge's R, which has them built.
# The rows go to .build/speed.csv, of which inst/extdata/speed.csv is a copy.
#
# Usage: tools/bench/run.sh [core | rules | large | classes | knn | duckdb | spark]...
set -euo pipefail
cd "$(dirname "$0")/../.."
source tools/current-r.sh
[ $# -gt 0 ] || set -- core rules large
case "$*" in
  *duckdb* | *spark*) install_current_r engines ;;
  *) install_current_r ;;
esac
in_current_r Rscript tools/packages.R install fbroc || echo "Going on without fbroc."
export ISOROC_BENCH_ROWS=.build/speed.csv
echo work,against,seconds,ratio >$ISOROC_BENCH_ROWS
for part in "$@"; do
  case $part in
    duckdb | spark) ISOROC_ENGINE=$part in_current_r Rscript tools/bench/database.R ;;
    *) in_current_r Rscript "tools/bench/$part.R" ;;
  esac
done
