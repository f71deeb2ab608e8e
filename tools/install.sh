#!/usr/bin/env bash
# Installs the package into FOLDER/library, for development. The glue is
# compiled as one file and without debugging symbols, which takes a third of the
# time: each file would compile Rcpp and the core again. `make check` compiles
# the files one by one, as users do.
# Usage: tools/install.sh FOLDER
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
copy=$1/source

mkdir -p "$copy/src"
for part in DESCRIPTION NAMESPACE LICENSE NEWS.md R inst man; do
  rm -rf "${copy:?}/$part"
  if [ -e "$root/$part" ]; then cp -Rp "$root/$part" "$copy"; fi
done

# Armadillo must come before Rcpp, and the generated file last.
{
  echo '#include <RcppArmadillo.h>'
  printf '#include "%s"\n' "$root"/src/*.cpp | grep -v RcppExports
  echo "#include \"$root/src/RcppExports.cpp\""
} >"$copy/glue"
cmp -s "$copy/glue" "$copy/src/glue.cpp" || cp "$copy/glue" "$copy/src/glue.cpp"

cp -p "$root"/src/*.h "$copy/src"
{
  cat "$root/src/Makevars"
  echo "glue.o: $root/src/*.cpp $root/src/Makevars"
  echo 'glue.o: CXX17FLAGS += -g0'
} >"$copy/src/Makevars"

R CMD INSTALL --library="$1/library" "$copy"
