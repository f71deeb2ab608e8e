# shellcheck shell=bash
# A second R, conda-forge's current one, for what Debian does not package: ggplot2
# 4, tidymodels, DuckDB and Spark. To be sourced from the repository's root.
CURRENT_R=${ISOROC_CURRENT_R:-$PWD/.build/current-r}

in_current_r() {
  R_LIBS="${FIRST_LIBRARY:+$FIRST_LIBRARY:}$PWD/.build/current-library" R_LIBS_SITE='' R_LIBS_USER=none \
    SPARK_HOME=$(compgen -G "$CURRENT_R/lib/python3.*/site-packages/pyspark" | tail -n 1) \
    SPARK_LOCAL_IP=127.0.0.1 micromamba run -p "$CURRENT_R" "$@"
}

# Installs R with the package's dependencies, and then the package. With the
# argument "engines", the databases too.
install_current_r() {
  command -v micromamba >/dev/null || {
    echo "Please install micromamba." >&2
    return 1
  }
  local packages verb=install from_cran=(Suggests)
  packages=$(Rscript tools/packages.R conda Imports LinkingTo Suggests Config/Needs/bench)
  if [ "${1:-}" = engines ]; then
    packages+=" r-curl r-rmariadb libpq pkg-config r-sparklyr=1.9.3 r-dbplyr<2.6 pyspark=3.5.5 openjdk=17"
    from_cran+=(RPostgres)
  fi
  [ -d "$CURRENT_R" ] || verb=create
  # shellcheck disable=SC2086
  micromamba $verb -y -q -p "$CURRENT_R" --override-channels -c conda-forge \
    r-base compilers make r-butcher r-furrr r-mgcv r-workflows $packages || return 1
  # A copy, since the objects in src/ belong to the other R.
  mkdir -p .build/current-library .build/current-source/src
  rm -rf .build/current-source/{R,man,inst}
  cp -pR DESCRIPTION NAMESPACE LICENSE R man inst .build/current-source
  cp -p src/*.cpp src/*.h src/Makevars .build/current-source/src
  MAKEFLAGS=-j2 in_current_r Rscript tools/packages.R install "${from_cran[@]}" || return 1
  MAKEFLAGS=-j2 in_current_r R CMD INSTALL -l .build/current-library .build/current-source
}
