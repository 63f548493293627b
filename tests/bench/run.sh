#!/usr/bin/env bash
# Times cistream beside its peers, and prints the figures of docs/performance.md. Peers are looked for on PATH.
#   tests/bench/run.sh [--quick]    --quick leaves out gkmtrain's 16 minutes on the forebrain set
set -euo pipefail
# shellcheck source=deploy/packages.sh
source "$(dirname "$0")/../../deploy/packages.sh"

data=$(realpath "${CISTREAM_TEST_DATA:-$root/../shared/data}")
install_for_build "${test_packages[@]}" hyperfine tabix time
build "$root/build" -DCISTREAM_TESTS=ON >&2
PATH=$root/build/bin:$PATH
export CISTREAM_BENCH_FILES=$root/build/bench
mkdir -p "$CISTREAM_BENCH_FILES"
cd "$CISTREAM_BENCH_FILES"
chr20=$data/hg19/chr20.fa.gz

# COUNT sequences of LENGTH bases from chr20, evenly spaced.
sequences_of_chr20() {
  zcat "$chr20" | tail -n +2 | tr -d 'N\n' | fold -w 100000 |
    awk -v count="$1" -v size="$2" '{ for (i = 0; i < count / 595 && n < count; i++) print ">s" ++n "\n" substr($0, 1 + int(i * (100000 - size) * 595 / count), size) }'
}

make_inputs() {
  zcat "$data/lsgkm/nfe2.tr.fa.gz" >nfe2.pos.fa
  zcat "$data/lsgkm/nfe2.neg.tr.fa.gz" >nfe2.neg.fa
  zcat "$data/lee2011/enh_fb.fa.gz" | awk '/^>/ { n++ } n % 5' >forebrain.pos.fa
  zcat "$data/lee2011/random4000.fa.gz" | awk '/^>/ { n++ } n % 5' >forebrain.neg.fa
  zcat "$data/lee2011/enh_neuact_200.fa.gz" >neurons.fa
  sequences_of_chr20 100000 300 >100k.fa
  sequences_of_chr20 1000000 300 >1m.fa
  sequences_of_chr20 120000 200 >120k.neg.fa
  sequences_of_chr20 1200000 200 >1200k.neg.fa
  awk 'NR % 1000 == 1 || NR % 1000 == 2' 100k.fa >200.fa
  head -n 2370 neurons.fa >neurons.tenth.fa
  for copy in {0..9}; do zcat "$chr20" | sed "1s/.*/>copy$copy/"; done >ten.fa
  cistream train nfe2.pos.fa --negatives nfe2.neg.fa -o nfe2.cism
  cistream train forebrain.pos.fa --negatives forebrain.neg.fa --preset kmer-svm -o kmer.cism
  coproc daemon { exec cistreamd --data data --grpc 127.0.0.1:0 --http 127.0.0.1:0 --genome "chr20=$chr20" --genome ten=ten.fa; }
  local ready process=$!
  read -r ready <&"${daemon[0]}"
  for name in chr20 ten; do CISTREAM_DATA=data cistream --server "$(cut -d '"' -f 4 <<<"$ready")" genome get $name -o $name.2bit; done
  kill "$process"
  wait "$process"
  rm -r data ten.fa
}
[[ -e ten.2bit ]] || make_inputs >/dev/null 2>&1

# The median seconds of RUNS runs of a command on the given cores.
seconds() {
  hyperfine --shell none --runs "$1" --export-csv times.csv "taskset --cpu-list $2 ${*:3}" >/dev/null 2>&1
  awk -F , 'END { print $(NF - 4) }' times.csv
}

# The same for one run of a peer, or nothing if it is missing.
peer_seconds() {
  if command -v "$1" >/dev/null; then seconds 1 0 "$@"; else echo "$1 is not on PATH" >&2; fi
}

# compare WORK OURS THEIRS [FACTOR]: the peer did 1 / FACTOR of the work.
compare() {
  awk -v work="$1" -v ours="$2" -v theirs="$3" -v factor="${4:-1}" 'BEGIN {
    printf "%-44s %9.3f s", work, ours
    if (theirs != "") printf "   against %10.2f s   %9.2fx", theirs * factor, theirs * factor / ours
    print "" }'
}

echo "Whole commands on one core, against the peer"
train() { echo cistream train "$1.pos.fa" --negatives "$1.neg.fa" --folds 0 -o out.cism; }
compare "train NFE2" "$(seconds 9 0 "$(train nfe2)")" "$(peer_seconds gkmtrain -m 4000 nfe2.pos.fa nfe2.neg.fa nfe2)"
[[ ${1:-} == --quick ]] || forebrain=$(peer_seconds gkmtrain -m 4000 forebrain.pos.fa forebrain.neg.fa forebrain)
compare "train forebrain" "$(seconds 9 0 "$(train forebrain)")" "${forebrain:-}"
predict=$(peer_seconds gkmpredict 200.fa nfe2.model.txt out.txt)
compare "score 100,000 x 300 bp" "$(seconds 9 0 cistream score nfe2.cism 100k.fa)" "$predict" 500
gkm_scan="cistream scan nfe2.cism --window 300 --step 50 --bigwig out.bw --genome"
kmer_scan="cistream scan kmer.cism --window 1000 --step 500 --bigwig out.bw --genome"
windows=$($gkm_scan "$chr20" --quiet | awk '$1 == "windows" { print $2 }')
compare "scan chr20, gkm-svm 300/50" "$(seconds 5 0 "$gkm_scan $chr20")" "$predict" $((windows / 200))
compare "scan chr20, kmer-svm 1000/500 (bgzip -dc)" "$(seconds 9 0 "$kmer_scan $chr20")" "$(seconds 9 0 bgzip -dc "$chr20")"

echo "Two cores, against one"
for command in "cistream score nfe2.cism "{100k,1m}.fa "$gkm_scan "{"$chr20",ten.2bit} "$kmer_scan "{"$chr20",ten.2bit}; do
  compare "$(cut -d ' ' -f 2,3 <<<"$command") ${command##*[ /]}" "$(seconds 5 0,1 "$command")" "$(seconds 5 0 "$command")"
done

echo "Growth on two cores: seconds and peak resident MB, which counts the mapped genome"
measure() { command time -f "%e %M" "${@:2}" 2>&1 >/dev/null | awk -v work="$1" 'END { printf "%-44s %9.2f s %8d MB\n", work, $1, $2 / 1024 }'; }
for genome in chr20 ten; do measure "scan $genome.2bit" cistream scan nfe2.cism --window 300 --bigwig out.bw --genome $genome.2bit; done
for preset in kmer-svm gkm-svm; do
  measure "train $preset, 1,185 + 120,000" cistream train neurons.tenth.fa --negatives 120k.neg.fa --preset $preset --folds 0 -o out.cism
  measure "train $preset, 11,847 + 1,200,000" cistream train neurons.fa --negatives 1200k.neg.fa --preset $preset --folds 0 -o out.cism
done

echo "In memory, over gRPC and over HTTP"
benchmarks
