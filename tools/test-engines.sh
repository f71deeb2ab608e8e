#!/usr/bin/env bash
# Runs the database tests on DuckDB, PostgreSQL and Spark, which it installs and
# starts. It fails, and says so, if any of them did not run or pass.
#
# Usage: tools/test-engines.sh [ENGINE...]
set -uo pipefail
cd "$(dirname "$0")/.." || exit
source tools/current-r.sh
install_current_r engines || exit 1

# Debian's server, in a cluster of its own that listens on loopback only.
with_postgres() {
  compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || tools/setup.sh apt postgresql
  local programs folder as_owner=() status
  programs=$(dirname "$(compgen -G '/usr/lib/postgresql/*/bin/initdb' | tail -n 1)")
  folder=$(mktemp -d)
  # PostgreSQL refuses to run as root.
  if [ "$(id -u)" = 0 ]; then
    chown postgres "$folder"
    as_owner=(runuser -u postgres --)
  fi
  server() { (cd "$folder" && "${as_owner[@]}" "$programs/$1" "${@:2}" >/dev/null); }
  export PGHOST=127.0.0.1 PGPORT=${ISOROC_PGPORT:-54329} PGUSER=isoroc PGDATABASE=postgres
  server initdb -D data -U "$PGUSER" -A trust -E UTF8 &&
    server pg_ctl -D data -l log -w -o "-h $PGHOST -p $PGPORT -k $folder" start &&
    "$@"
  status=$?
  server pg_ctl -D data -m fast stop
  rm -rf "$folder"
  return $status
}

[ $# -gt 0 ] || set -- duckdb postgres spark
failed=()
for engine in "$@"; do
  echo "== $engine"
  runner=()
  [ "$engine" != postgres ] || runner=(with_postgres)
  ISOROC_ENGINE=$engine "${runner[@]}" in_current_r Rscript tools/test.R '^db' || failed+=("$engine")
done
[ ${#failed[@]} = 0 ] || {
  echo "Did not run or did not pass: ${failed[*]}" >&2
  exit 1
}
