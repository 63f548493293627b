#!/usr/bin/env bash
# Installs what is missing, builds cistream, goes from real ChIP peaks to browser tracks, and serves them until Ctrl-C.
#   deploy/quickstart.sh [--no-serve] [FOLDER]    results go to FOLDER (default: build/quickstart)
set -euo pipefail
# shellcheck source=deploy/packages.sh
source "$(dirname "$0")/packages.sh"

serve=true
if [[ ${1:-} == --no-serve ]]; then
  serve=false
  shift
fi
if [[ ${1:-} == -* ]]; then
  echo "usage: deploy/quickstart.sh [--no-serve] [FOLDER]" >&2
  exit 2
fi
unset CISTREAM_SERVER CISTREAM_TOKEN
out=$(realpath --canonicalize-missing "${1:-$root/build/quickstart}")
# shellcheck disable=SC2119  # it needs no more packages than those
install_for_build
build "$root/build"
mkdir -p "$out"
cd "$out"

# Prints the one file of a Debian package that has this name, without installing the package.
from_package() {
  local package=$1 name=$2 scratch
  scratch=$(mktemp -d)
  (
    cd "$scratch"
    apt-get download -qq "$package" 2>/dev/null || { as_root apt-get update -qq && apt-get download -qq "$package"; }
    dpkg-deb --extract ./*.deb files
  ) >&2
  zcat --force "$(find "$scratch/files" -type f \( -name "$name" -o -name "$name.gz" \) -print -quit)"
  rm -r "$scratch"
}

# Chromosome arm 2R of the fly, and where the insulator protein BEAF-32 binds it (Bushey, Ramos and Corces 2009).
if [[ ! -s peaks.bed ]]; then
  from_package augustus-doc chr2R.fa >genome.fa
  from_package python3-pybedtools BEAF_Kc_Bushey_2009.bed | awk '$1 == "chr2R"' >peaks.bed
fi

run() {
  printf '\n$ cistream %s\n' "$*"
  "$root/build/bin/cistream" "$@"
}
run train peaks.bed --genome genome.fa -o beaf.cism | grep -E '^(\$|$|cv\.au)'
run words beaf.cism --top 5
run scan beaf.cism --genome genome.fa --bigwig beaf.bw --bigbed beaf.bb | grep -E '^(\$|$)'
printf '\nThe model, its scores (beaf.bw) and its predictions (beaf.bb) are in %s\n' "$out"
$serve || exit 0

export CISTREAM_DATA=$out/data
coproc daemon {
  exec "$root/build/bin/cistreamd" --quiet --grpc 127.0.0.1:0 --http 127.0.0.1:0 --genome fly=genome.fa --model beaf=beaf.cism
}
process=$!
trap 'kill "$process" 2>/dev/null' EXIT
read -r ready <&"${daemon[0]}"
run --server "$(cut -d '"' -f 4 <<<"$ready")" hub
printf '\nOpen the viewer link in a browser. Ctrl-C stops the daemon.\n'
wait "$process"
