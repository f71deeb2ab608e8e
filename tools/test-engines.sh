#!/usr/bin/env bash
# Runs the database tests on SQLite, DuckDB, PostgreSQL, MariaDB, Spark and Trino,
# which it installs and starts. "parser" has sqlglot parse the SQL of the dialects
# whose engines cannot be run. It fails, and says so, if any did not run or pass.
#
# Usage: tools/test-engines.sh [ENGINE...]
set -uo pipefail
cd "$(dirname "$0")/.." || exit
source tools/current-r.sh
install_current_r engines || exit 1
PROGRAMS=${ISOROC_PROGRAMS:-$PWD/.build/programs}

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

# Likewise.
with_mariadb() {
  command -v mariadb-install-db >/dev/null ||
    tools/setup.sh apt mariadb-server-core mariadb-client-core
  local folder options server status
  folder=$(mktemp -d)
  export MYSQL_TCP_PORT=${ISOROC_MARIADB_PORT:-33069}
  # Strict mode would refuse a table with a column of text for each of 130 classes.
  options=(--no-defaults --user="$(id -un)" --datadir="$folder/data" --innodb-strict-mode=0)
  client() { mariadb --no-defaults --socket="$folder/socket" "$@"; }
  mariadb-install-db "${options[@]}" --skip-test-db >/dev/null || return 1
  PATH=$PATH:/usr/sbin mariadbd "${options[@]}" --socket="$folder/socket" \
    --bind-address=127.0.0.1 --port="$MYSQL_TCP_PORT" --log-error="$folder/log" &
  server=$!
  for _ in $(seq 60); do client -e 'SELECT 1' >/dev/null 2>&1 && break || sleep 1; done
  client -e "CREATE DATABASE isoroc CHARACTER SET utf8mb4; CREATE USER isoroc@'127.0.0.1';
    GRANT ALL ON isoroc.* TO isoroc@'127.0.0.1'" && "$@"
  status=$?
  kill "$server"
  wait "$server"
  rm -rf "$folder"
  return $status
}

# Programs that need no R, each in an environment of its own.
from_conda_forge() {
  [ -d "$PROGRAMS/$1" ] ||
    micromamba create -y -q -p "$PROGRAMS/$1" --override-channels -c conda-forge "$2"
}

# One node on loopback, with only the catalogue that keeps tables in memory.
with_trino() {
  from_conda_forge trino trino-server=434 || return 1
  local home=$PROGRAMS/trino/opt/trino-server folder server status
  folder=$(mktemp -d)
  export TRINO_PORT=${ISOROC_TRINO_PORT:-58089}
  mkdir -p "$folder/etc/catalog" "$folder/plugin"
  ln -s "$home/plugin/memory" "$folder/plugin"
  echo connector.name=memory >"$folder/etc/catalog/memory.properties"
  printf '%s\n' node.environment=test node.bind-ip=127.0.0.1 \
    node.internal-address=127.0.0.1 "http-server.http.port=$TRINO_PORT" \
    "discovery.uri=http://127.0.0.1:$TRINO_PORT" task.concurrency=1 >"$folder/etc/config"
  (cd "$folder" && exec "$PROGRAMS/trino/bin/java" -Xmx3g -XX:TieredStopAtLevel=1 \
    -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC -Djdk.attach.allowAttachSelf=true \
    -cp "$home/lib/*" -Dconfig=etc/config io.trino.server.TrinoServer >log 2>&1) &
  server=$!
  for _ in $(seq 300); do grep -qs 'SERVER STARTED' "$folder/log" && break || sleep 1; done
  # The node takes a moment more to find itself.
  sleep 10
  "$@"
  status=$?
  kill "$server"
  wait "$server"
  rm -rf "$folder"
  return $status
}

with_sqlglot() {
  from_conda_forge sqlglot sqlglot && ISOROC_SQLGLOT=$PROGRAMS/sqlglot/bin/python "$@"
}

# sparklyr needs a dbplyr below 2.6. The others get the newest, and a pool to match.
with_newest_dbplyr() {
  mkdir -p .build/newest-library
  [ -d .build/newest-library/dbplyr ] ||
    in_current_r Rscript -e 'chooseCRANmirror(ind = 1, local.only = TRUE)' \
      -e 'install.packages(c("dbplyr", "pool"), ".build/newest-library")'
  [ -d .build/newest-library/dbplyr ] && FIRST_LIBRARY=$PWD/.build/newest-library "$@"
}

# The queries are many and small, so optimising their code costs more than it saves.
with_quick_java() {
  SPARK_SUBMIT_OPTS='-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC' "$@"
}

# The test files for an engine. A pool changes only how a table is opened, and
# Redshift's driver only the dialect. Trino's driver here writes few types.
tests_for() {
  case $1 in
    sqlite) echo '^db' ;;
    parser) echo '^db-parser$' ;;
    trino) echo '^db-(drivers|labels|types)$' ;;
    postgres-*) echo '^db-(drivers|labels|rules|types)$' ;;
    *) echo '^db(-drivers|-kinds|-labels|-rules|-sort|-types)?$' ;;
  esac
}

[ $# -gt 0 ] || set -- sqlite duckdb postgres postgres-pool postgres-redshift mariadb spark trino parser
failed=()
for engine in "$@"; do
  echo "== $engine"
  case $engine in
    spark) runner=(with_quick_java) ;;
    trino) runner=(with_trino) ;;
    parser) runner=(with_sqlglot) ;;
    postgres*) runner=(with_newest_dbplyr with_postgres) ;;
    mariadb*) runner=(with_newest_dbplyr with_mariadb) ;;
    *) runner=(with_newest_dbplyr) ;;
  esac
  SECONDS=0
  ISOROC_ENGINE=$engine "${runner[@]}" in_current_r Rscript tools/test.R "$(tests_for "$engine")" ||
    failed+=("$engine")
  echo "$engine took $SECONDS s"
done
[ ${#failed[@]} = 0 ] || {
  echo "Did not run or did not pass: ${failed[*]}" >&2
  exit 1
}
