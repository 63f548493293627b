#include "motifs/comparison.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>

#include "base/random.h"
#include "dna/span.h"
#include "learn/statistics.h"

namespace cistream {
namespace {

using Column = MotifShape::Column;

// Two columns score from 0, if they have no base in common, to this, if they are equal.
constexpr int kTopScore = 99;

int ColumnScore(const Column& a, const Column& b) {
  float squares = 0;
  for (std::size_t base = 0; base < 4; ++base) squares += (a[base] - b[base]) * (a[base] - b[base]);
  return std::max(0, static_cast<int>((kTopScore + 0.5F) * (1 - std::sqrt(squares) / std::numbers::sqrt2_v<float>)));
}

// The query's positions that meet a target when its first lies at `offset`.
Span Overlap(int offset, int query_width, int target_width) {
  return {std::max(0, -offset), std::min(query_width, target_width - offset)};
}

// A query's scores against all columns of a library, and what those imply by chance.
class QueryScores {
 public:
  QueryScores(const MotifShape& query, std::span<const Column> columns) : width_(query.width()) {
    for (const Column& own : query.strands[0]) {
      std::vector<std::uint8_t>& scores = scores_.emplace_back(columns.size());
      std::ranges::transform(columns, scores.begin(), [&](const Column& other) { return ColumnScore(own, other); });
      std::vector<double>& chances = chances_.emplace_back(kTopScore + 1);
      for (const std::uint8_t score : scores) chances[score] += 1 / static_cast<double>(columns.size());
      int median = 0;
      for (double below = chances[0]; below < 0.5;) below += chances[++median];
      medians_before_.push_back(medians_before_.back() + median);
    }
  }

  // A position that meets nothing scores its median, so that alignments of all lengths compare.
  [[nodiscard]] int Score(Span overlap, std::int64_t first_column) const {
    int score = medians_before_[overlap.start] - medians_before_[overlap.end];
    for (std::int64_t i = overlap.start; i < overlap.end; ++i) score += scores_[i][first_column + i];
    return score;
  }

  // The chance that a random target of this width reaches `score` at some offset, on either strand.
  double PValue(int score, int target_width) {
    double log_none = 0;
    for (int offset = 1 - width_; offset < target_width; ++offset) {
      const Span overlap = Overlap(offset, width_, target_width);
      const std::vector<double>& tail = TailOf(overlap);
      const int needed = std::max(0, score + medians_before_[overlap.end] - medians_before_[overlap.start]);
      if (needed < std::ssize(tail)) log_none += 2 * std::log1p(-std::min(1.0, tail[needed]));
    }
    return -std::expm1(log_none);
  }

 private:
  // The chance of each sum or more over those positions.
  const std::vector<double>& TailOf(Span overlap) {
    if (!tails_.contains(overlap)) {
      std::vector<double> sums = {1};
      for (std::int64_t end = overlap.start + 1; end <= width_; ++end) {
        std::vector<double> longer(sums.size() + kTopScore);
        for (int score = 0; score <= kTopScore; ++score) {
          const double chance = chances_[end - 1][score];
          for (std::size_t sum = 0; sum < sums.size(); ++sum) longer[sum + score] += chance * sums[sum];
        }
        sums = longer;
        std::partial_sum(longer.rbegin(), longer.rend(), longer.rbegin());
        tails_[{overlap.start, end}] = std::move(longer);
      }
    }
    return tails_[overlap];
  }

  int width_;
  std::vector<std::vector<std::uint8_t>> scores_;
  std::vector<std::vector<double>> chances_;
  std::vector<int> medians_before_ = {0};
  std::map<Span, std::vector<double>> tails_;
};

}  // namespace

MotifShape::MotifShape(const Motif& motif) {
  for (const MotifColumn& counts : motif.counts) {
    Column& column = strands[0].emplace_back();
    std::ranges::transform(Frequencies(counts), column.begin(),
                           [](double share) { return static_cast<float>(share - 0.25); });
    strands[1].insert(strands[1].begin(), {column[3], column[2], column[1], column[0]});
    norm += std::inner_product(column.begin(), column.end(), column.begin(), 0.0F);
  }
  norm = std::sqrt(norm);
}

bool AreSimilar(const MotifShape& first, const MotifShape& second) {
  for (const std::vector<Column>& strand : second.strands) {
    for (int offset = 1 - first.width(); offset < second.width(); ++offset) {
      const Span overlap = Overlap(offset, first.width(), second.width());
      Column products{};
      for (std::int64_t i = overlap.start; i < overlap.end; ++i) {
        for (std::size_t base = 0; base < 4; ++base)
          products[base] += first.strands[0][i][base] * strand[i + offset][base];
      }
      if (products[0] + products[1] + products[2] + products[3] > 0.75F * first.norm * second.norm) return true;
    }
  }
  return false;
}

std::vector<std::size_t> GroupSimilar(std::span<const Motif> motifs, std::span<const std::size_t> order) {
  std::vector<std::pair<std::size_t, MotifShape>> leaders;
  std::vector<std::size_t> groups;
  for (const std::size_t index : order) {
    MotifShape shape(motifs[index]);
    const auto leader =
        std::ranges::find_if(leaders, [&](const auto& candidate) { return AreSimilar(candidate.second, shape); });
    groups.push_back(leader == leaders.end() ? index : leader->first);
    if (leader == leaders.end()) leaders.emplace_back(index, std::move(shape));
  }
  return groups;
}

MotifMatcher::MotifMatcher(std::span<const Motif> library) : targets_(library.begin(), library.end()) {
  for (const MotifShape& target : targets_) {
    for (const auto& strand : target.strands) columns_.insert(columns_.end(), strand.begin(), strand.end());
  }
  // A library of a few motifs says little about chance, so columns of every sharpness are mixed in.
  Random random(1);
  Motif typical;
  for (int i = 0; i < 400; ++i) {
    for (double& count : typical.counts.emplace_back()) count = std::pow(1 + random.Below(100), 1 + i % 12);
  }
  const MotifShape shape(typical);
  for (const auto& strand : shape.strands) columns_.insert(columns_.end(), strand.begin(), strand.end());
}

std::vector<MotifMatch> MotifMatcher::Match(const Motif& query) const {
  QueryScores scores(MotifShape(query), columns_);
  std::vector<MotifMatch> matches;
  std::vector<double> pvalues;
  std::int64_t first_column = 0;
  for (const MotifShape& target : targets_) {
    MotifMatch best;
    int best_score = std::numeric_limits<int>::min();
    for (const bool reverse : {false, true}) {
      for (int offset = 1 - query.width(); offset < target.width(); ++offset) {
        const Span overlap = Overlap(offset, query.width(), target.width());
        const int score = scores.Score(overlap, first_column + offset);
        if (score > best_score) best = {matches.size(), offset, reverse, static_cast<int>(overlap.length())};
        best_score = std::max(best_score, score);
      }
      first_column += target.width();
    }
    best.pvalue = pvalues.emplace_back(scores.PValue(best_score, target.width()));
    matches.push_back(best);
  }
  const std::vector<double> qvalues = AdjustForDiscoveries(pvalues);
  for (MotifMatch& match : matches) match.qvalue = qvalues[match.target];
  std::ranges::stable_sort(matches, {}, &MotifMatch::pvalue);
  return matches;
}

}  // namespace cistream
