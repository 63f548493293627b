#!/usr/bin/env bash
# Installs what is missing, builds, and runs every test.
#   tests/run.sh [--long] [--sanitize] [CTEST OPTION]...
#   --long      100 daemon kills instead of 8, and 12 waves of 200 streams instead of 3
#   --sanitize  run under AddressSanitizer and UBSan, then the concurrency tests under ThreadSanitizer
set -euo pipefail
# shellcheck source=deploy/packages.sh
source "$(dirname "$0")/../deploy/packages.sh"

sanitize=false
while [[ ${1:-} == --long || ${1:-} == --sanitize ]]; do
  if [[ $1 == --long ]]; then export CISTREAM_LONG_TESTS=1; else sanitize=true; fi
  shift
done

install_for_build "${test_packages[@]}"
install_node_tools
use_conda_programs grpcurl || echo "Without grpcurl or micromamba, the grpcurl examples will be skipped." >&2
options=(-DCISTREAM_TESTS=ON -DCMAKE_COMPILE_WARNING_AS_ERROR=ON)

run_tests() {
  ctest --parallel "$(nproc)" --output-on-failure --no-tests=error --test-dir "$@"
}

if $sanitize; then
  build "$root/build-asan" -DCISTREAM_TESTS=ON -DCISTREAM_SANITIZE=address,undefined
  run_tests "$root/build-asan" "$@"
  cmake -S "$root" -B "$root/build-tsan" -G Ninja --log-level WARNING -DCISTREAM_TESTS=ON -DCISTREAM_SANITIZE=thread
  cmake --build "$root/build-tsan" --parallel "$(nproc)" --target unit_tests
  # ThreadSanitizer cannot see into Debian's TBB, which on one core starts no threads. The tests start their own.
  taskset --cpu-list "$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)" \
    "$root/build-tsan/bin/unit_tests" --gtest_filter='Concurrency.*'
else
  build "$root/build" "${options[@]}"
  run_tests "$root/build" "$@"
fi
