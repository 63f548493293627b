#!/usr/bin/env bash
# Sourced by the other scripts: what they need from Debian 12, and how to install and build.

# shellcheck disable=SC2034  # used by the scripts that source this one
build_packages=(
  g++ cmake ninja-build pkg-config ccache mold
  libgrpc++-dev libprotobuf-dev protobuf-compiler protobuf-compiler-grpc libssl-dev
  libboost1.81-dev libhts-dev libbigwig-dev libhwy-dev libtbb-dev libdeflate-dev libxxhash-dev libeigen3-dev
  libcli11-dev libspdlog-dev libfmt-dev nlohmann-json3-dev
)
test_packages=(
  libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev zlib1g-dev
  openssl python3-grpcio python3-protobuf chromium
)

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs those of the named packages that are missing.
install_packages() {
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}" >&2
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# npm fetches igv.js. Any Node.js installation's will do, and those from outside Debian conflict with its package.
install_for_build() {
  install_packages "${build_packages[@]}" "$@"
  command -v npm >/dev/null || install_packages npm ca-certificates
}

# The readers, browser driver and linters of package.json.
install_node_tools() {
  [[ $root/node_modules/.package-lock.json -nt $root/package-lock.json ]] ||
    npm ci --prefix "$root" --ignore-scripts --no-audit --no-fund --loglevel=error
}

# Puts programs from conda-forge on PATH, installing them under build/tools if they are missing. Needs micromamba.
use_conda_programs() {
  local program
  for program in "$@"; do
    PATH=$PATH:$root/build/tools/$program/bin
    command -v "$program" >/dev/null && continue
    command -v micromamba >/dev/null || return 1
    micromamba create --quiet --yes --prefix "$root/build/tools/$program" --channel conda-forge "$program" >/dev/null
  done
}

# build FOLDER [CMAKE OPTION]...
build() {
  local folder=$1
  shift
  cmake -S "$root" -B "$folder" -G Ninja --log-level WARNING "$@"
  cmake --build "$folder" --parallel "$(nproc)"
}
