#include "words/span_sums.h"

#include <algorithm>
#include <array>

#include "words/pair_sums.h"

namespace cistream {
namespace {

// Spans are measured in runs of about this many bases, whose codes stay in cache.
constexpr std::int64_t kRunBases = 1 << 14;

// Longer spans are measured alone, which bounds the time of one run.
constexpr std::int64_t kLongestSharingSpan = 1 << 16;

// Past this many words, smoothing a table is cheaper than comparing all pairs.
std::int64_t MostWordsToPair(const WordKernel& kernel) {
  if (kernel.is_spectrum()) return 1 << 20;
  return std::max<std::int64_t>(2048, std::int64_t{12} << kernel.word_length());
}

class SpanMeasurer {
 public:
  SpanMeasurer(const WordKernel& kernel, const WordTable* table) : kernel_(kernel), table_(table) {}

  // `run` is one span, or several that overlap in order and have words.
  void Measure(Bases bases, std::span<const Span> run, SpanSums* out) {
    const int length = kernel_.word_length();
    const std::int64_t origin = run.front().start;
    bases = Slice(bases, {origin, run.back().end});
    const std::size_t words = WordCount(bases.size(), length);
    if (words == 0) return;
    if (run.size() == 1 && run.front().length() > MostWordsToPair(kernel_)) {
      *out = MeasureLong(bases);
      return;
    }

    codes_.resize(std::max(codes_.size(), words + kCodePadding));
    EncodeWords(bases, length, codes_.data());
    ranges_.clear();
    for (const Span& span : run) ranges_.push_back({span.start - origin, span.end - origin - length + 1});
    self_.resize(run.size());
    if (kernel_.is_spectrum()) {
      SumSquaredCounts();
    } else {
      weights_.resize(kernel_.weighs_positions() ? words + kCodePadding : 0);
      for (std::size_t i = 0; i < weights_.size(); ++i) weights_[i] = CentreWeight(i, words);
      SumWordPairs(kernel_, std::span(codes_).first(words), weights_, ranges_, self_.data());
    }
    for (std::size_t i = 0; i < run.size(); ++i) out[i].self = self_[i];
    if (table_ == nullptr) return;
    if (kernel_.weighs_positions()) {
      out->table = table_->Sum(bases);
    } else {
      SumTable(out);
    }
  }

 private:
  [[nodiscard]] SpanSums MeasureLong(Bases bases) const {
    WordTable own(kernel_);
    own.Assign(std::array{WeightedSequence{bases, 1}}, Summing::kExact);
    return {own.Sum(bases), table_ == nullptr ? 0 : table_->Sum(bases)};
  }

  // Each word is looked up once: sums up to each start and end give every range as a difference.
  void SumTable(SpanSums* out) const {
    std::int64_t position = 0;
    double sum = 0;
    const auto sum_up_to = [&](std::int64_t end) {
      sum += SumTableEntries(table_->weights().data(), Slice(std::span(codes_), {position, end}));
      position = end;
      return sum;
    };
    std::size_t opened = 0;
    for (std::size_t i = 0; i < ranges_.size(); ++i) {
      for (; opened < ranges_.size() && ranges_[opened].start <= ranges_[i].end; ++opened) {
        out[opened].table = -sum_up_to(ranges_[opened].start);
      }
      out[i].table += sum_up_to(ranges_[i].end);
    }
  }

  // The spectrum's G(x, x) is the sum of the squared counts, which changes in constant time as a word comes or goes.
  void SumSquaredCounts() {
    // Kept per thread and left all 0, because clearing 4^length counts would cost more than a short sequence does.
    thread_local std::vector<std::int32_t> all_counts;
    const WordCode no_word = NoWord(kernel_.word_length());
    all_counts.resize(std::max<std::size_t>(all_counts.size(), no_word + 1));
    std::int32_t* const counts = all_counts.data();
    const WordCode* const codes = codes_.data();
    std::int64_t pairs = 0;  // of equal words
    Span held;
    for (std::size_t i = 0; i < ranges_.size(); ++i) {
      const Span range = ranges_[i];
#pragma GCC unroll 4
      for (std::int64_t word = held.end; word < range.end; ++word) pairs += counts[codes[word]]++;
#pragma GCC unroll 4
      for (std::int64_t word = held.start; word < range.start; ++word) pairs -= --counts[codes[word]];
      held = range;
      const std::int64_t skipped = counts[no_word];
      self_[i] = static_cast<double>(2 * pairs + range.length() - skipped * skipped);
    }
    for (std::int64_t word = held.start; word < held.end; ++word) counts[codes[word]] = 0;
  }

  const WordKernel& kernel_;
  const WordTable* table_;
  std::vector<WordCode> codes_;
  std::vector<float> weights_;
  std::vector<Span> ranges_;  // the run's spans, in words
  std::vector<double> self_;
};

// How many spans from the first on can be measured together.
std::size_t RunLength(const WordKernel& kernel, std::span<const Span> spans) {
  const auto can_share = [&](Span span) {
    return span.length() >= kernel.word_length() && span.length() <= kLongestSharingSpan;
  };
  if (kernel.weighs_positions() || !can_share(spans[0])) return 1;
  const std::int64_t last_start = spans[0].start + std::clamp(16 * spans[0].length(), kRunBases, kLongestSharingSpan);
  std::size_t count = 1;
  for (; count < spans.size(); ++count) {
    const Span before = spans[count - 1];
    const Span span = spans[count];
    const bool follows = span.start >= before.start && span.end >= before.end && span.start < before.end;
    if (!follows || !can_share(span) || span.start > last_start) break;
  }
  return count;
}

}  // namespace

std::vector<SpanSums> MeasureSpans(const WordKernel& kernel, const WordTable* table, Bases bases,
                                   std::span<const Span> spans, const Task& task) {
  std::vector<SpanSums> sums(spans.size());
  SpanMeasurer measurer(kernel, table);
  for (std::size_t first = 0; first < spans.size() && !task.Cancelled();) {
    const std::size_t count = RunLength(kernel, spans.subspan(first));
    measurer.Measure(bases, spans.subspan(first, count), &sums[first]);
    first += count;
  }
  return sums;
}

}  // namespace cistream
