#include "motifs/weight_matrix.h"

#include <cmath>
#include <map>
#include <numeric>
#include <ranges>

#include "support/checks.h"
#include "support/dna.h"
#include "support/files.h"
#include "support/motifs.h"

namespace cistream::test {
namespace {

// The definition in docs/motifs.md, with the whole distribution of scores.
class PlainMatrix {
 public:
  PlainMatrix(const Motif& motif, const SiteOptions& options) {
    const MotifColumn background = {(1 - options.gc) / 2, options.gc / 2, options.gc / 2, (1 - options.gc) / 2};
    tail_[0] = 1;
    for (const MotifColumn& counts : motif.counts) {
      const double total = std::accumulate(counts.begin(), counts.end(), options.pseudocount);
      auto& weights = weights_.emplace_back();
      std::map<int, double> next;
      for (int base = 0; base < 4; ++base) {
        const double share = (counts[base] + options.pseudocount * background[base]) / total;
        weights[base] = static_cast<int>(std::lround(100 * std::log2(share / background[base])));
        for (const auto& [score, chance] : tail_) next[score + weights[base]] += chance * background[base];
      }
      tail_ = next;
    }
    double sum = 0;
    for (auto& [score, chance] : tail_ | std::views::reverse) chance = sum += chance;
  }

  // kNoSite if it has a letter other than ACGT.
  [[nodiscard]] int Score(std::string_view word, bool reverse) const {
    int score = 0;
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      const std::size_t base = std::string_view("ACGTacgt").find(word[reverse ? weights_.size() - 1 - i : i]);
      if (base == std::string_view::npos) return kNoSite;
      score += weights_[i][reverse ? 3 - base % 4 : base % 4];
    }
    return score;
  }

  [[nodiscard]] double PValue(int score) const { return tail_.at(score); }

 private:
  std::vector<std::array<int, 4>> weights_;
  std::map<int, double> tail_;
};

// Returns the number of sites.
std::size_t ExpectPlainScan(const Motif& motif, const SiteOptions& options, std::string_view letters) {
  using Hit = std::tuple<std::int64_t, bool, int>;
  const PlainMatrix plain(motif, options);
  std::vector<Hit> expected;
  Hit best = {0, false, kNoSite};
  for (std::int64_t start = 0; start + motif.width() <= std::ssize(letters); ++start) {
    for (const bool reverse : {false, true}) {
      const int score = plain.Score(letters.substr(start), reverse);
      if (score != kNoSite && plain.PValue(score) <= options.pvalue) expected.emplace_back(start, reverse, score);
      if (score > std::get<2>(best)) best = {start, reverse, score};
    }
  }
  const std::vector<Base> bases = EncodeBases(letters);
  const WeightMatrix matrix(motif, options);
  OnEachInstructionSet([&] {
    const ScanText text(bases);
    std::vector<Hit> found;
    for (const Site& site : FindAllSites({&matrix, 1}, text, {0, std::ssize(bases)})) {
      found.emplace_back(site.start, site.reverse != 0, site.score);
      ASSERT_NEAR(matrix.PValue(site) / plain.PValue(site.score), 1, 1e-9);
    }
    EXPECT_EQ(found, expected) << motif.id;
    const SiteSummary summary = matrix.Summarise(text, {0, std::ssize(bases)});
    EXPECT_EQ(summary.count, expected.size());
    EXPECT_EQ(Hit(summary.best.start, summary.best.reverse != 0, summary.best.score), best) << motif.id;
  });
  return expected.size();
}

}  // namespace

TEST(WeightMatrices, FindWhatAPlainScanFinds) {
  ForAll(100, [](Random& random, int size) {
    Motif motif;
    motif.counts.resize(1 + random.Below(size == 99 ? 64 : 24));
    for (MotifColumn& column : motif.counts) {
      for (double& count : column) count = random.Below(1 << random.Below(8));
      ++column[random.Below(4)];
    }
    const SiteOptions options = {.pvalue = 0.3 / std::pow(7, random.Below(6)), .gc = 0.21 + 0.1 * random.Below(6)};
    ExpectPlainScan(motif, options, AwkwardDna(random, random.Below(1 + size * size)));
  });
}

TEST(WeightMatrices, FindWhatAPlainScanFindsInRealSequence) {
  NEED_SHARED_DATA();
  const std::string letters = ReplaceAll(ReadText(SharedData("lee2011/enh_fb.fa.gz")).substr(0, 20'000), "\n", "");
  const std::vector<Motif> motifs = Must(ReadMotifFile(SharedData("motifs/JASPAR2024_vertebrates.transfac.gz")));
  std::size_t sites = 0;
  for (std::size_t i = 0; i < motifs.size(); i += 10) sites += ExpectPlainScan(motifs[i], {}, letters);
  EXPECT_GT(sites, 200);
}

}  // namespace cistream::test
