// Each byte lane of a vector stands for one word of a block. Small tables give, for any three digits, their mismatches
// with each of those words; so four loads compare an earlier word (a "row") with the whole block. Rows are taken from
// the block backwards, and on passing the start of a range the lanes within it hold that range's pairs.

#include "words/pair_sums.h"

#include <algorithm>
#include <array>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "words/pair_sums.cc"
#include <hwy/foreach_target.h>

#include "base/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cistream::HWY_NAMESPACE {
namespace {

constexpr std::int64_t kBlock = kByteLanes;
constexpr int kGroups = 4;              // of three digits each
constexpr std::uint8_t kNoPair = 0x80;  // a mismatch count that ByteMap turns into 0

// Each row adds at most 2 to a count, one per strand. Counts are kept in four bits, then in eight.
constexpr std::int64_t kRowsPerNibble = 7;
constexpr std::int64_t kRowsPerByte = 126;

// Loading from offset kBlock - 1 - n gives kNoPair in lanes 0 to n.
alignas(64) constexpr auto kLeadingLanes = [] {
  std::array<std::uint8_t, 2 * kBlock> lanes{};
  std::fill_n(lanes.begin(), kBlock, kNoPair);
  return lanes;
}();

// For each of four numbers of mismatches, which half of which byte counts it. Kernels that reach further take two goes.
constexpr std::array<std::array<std::array<std::uint8_t, 16>, 2>, 2> kCountFields = {
    {{{{0x01, 0x10}, {0, 0, 0x01, 0x10}}}, {{{0, 0, 0, 0, 0x01, 0x10}, {0, 0, 0, 0, 0, 0, 0x01, 0x10}}}}};

struct Words {
  const WordKernel& kernel;
  const WordCode* codes;
  const WordCode* mirrors;
  const float* position_weights;  // may be null
};

class Block {
 public:
  // Takes the words from `first` to `end` as the lanes.
  Block(const Words& words, std::int64_t first, std::int64_t end) : words_(words), first_(first), next_row_(end - 1) {
    HWY_ALIGN std::array<std::array<std::uint8_t, kBlock>, kGroups> digits;
    ReadLanes(end - first, digits);
    for (int group = 0; group < kGroups; ++group) Tabulate(group, hn::Load(ByteTag(), digits[group].data()));
    const int length = words.kernel.word_length();
    const int group = std::min(length / 3, kGroups - 1);
    tables_[group][NoWord(length) >> (6 * group)] = hn::Set(ByteTag(), kNoPair);
  }

  // The pairs within `range` whose later word is in the block, counted both ways round. Starts must not increase.
  HWY_INLINE double Sum(Span range) {
    while (next_row_ >= range.start) {
      std::int64_t last = std::max(range.start, next_row_ - kRowsPerByte + 1);
      if (words_.position_weights != nullptr) last = next_row_;
      for (std::size_t fewest = 0; fewest < words_.kernel.pair_weights().size(); fewest += 4) AddRows(last, fewest);
      next_row_ = last - 1;
    }
    const FloatTag d;
    const auto begin = hn::Set(d, static_cast<float>(range.start - first_));
    const auto end = hn::Set(d, static_cast<float>(range.end - first_));
    auto sum = hn::Zero(d);
    for (std::size_t i = 0; i < kBlock; i += kFloatLanes) {
      const auto lane = hn::Iota(d, 0) + hn::Set(d, static_cast<float>(i));
      const auto weight = hn::IfThenElseZero(hn::And(lane >= begin, lane < end), hn::Load(d, &lane_weights_[i]));
      sum = hn::MulAdd(weight, hn::Load(d, &lane_sums_[i]), sum);
    }
    return SumOfFloats(sum);
  }

 private:
  // Splits the codes into groups, and starts each lane with its word paired with itself.
  HWY_INLINE void ReadLanes(std::int64_t count, std::array<std::array<std::uint8_t, kBlock>, kGroups>& digits) {
    const WordTag d;
    const FloatTag f;
    const hn::Rebind<std::uint8_t, WordTag> narrow;
    std::array<float, 16> self_pair{};
    std::ranges::copy(words_.kernel.pair_weights(), self_pair.begin());
    for (std::size_t i = 0; i < kBlock; i += kFloatLanes) {
      const auto code = hn::LoadU(d, words_.codes + first_ + i);
      for (int group = 0; group < kGroups; ++group) {
        const auto bits = hn::ShiftRightSame(code, 6 * group) & hn::Set(d, 63);
        hn::StoreU(hn::DemoteTo(narrow, hn::BitCast(hn::RebindToSigned<WordTag>(), bits)), narrow, &digits[group][i]);
      }
      const auto is_word = hn::And(hn::Iota(d, 0) + hn::Set(d, i) < hn::Set(d, count),
                                   code < hn::Set(d, NoWord(words_.kernel.word_length())));
      const auto weight =
          words_.position_weights == nullptr ? hn::Set(f, 1) : hn::LoadU(f, words_.position_weights + first_ + i);
      hn::Store(hn::IfThenElseZero(hn::RebindMask(f, is_word), weight), f, &lane_weights_[i]);
      const auto differ = code ^ hn::LoadU(d, words_.mirrors + first_ + i);
      const auto mismatches = hn::PopulationCount((differ | hn::ShiftRight<1>(differ)) & hn::Set(d, 0x555555));
      hn::Store(weight * (hn::Set(f, self_pair[0]) + GatherFloats(self_pair.data(), mismatches)), f, &lane_sums_[i]);
    }
  }

  HWY_INLINE void Tabulate(int group, ByteVector lane_digits) {
    const ByteTag d;
    auto& table = tables_[group];
    table[0] = hn::Zero(d);
    const int digit_count = std::clamp(words_.kernel.word_length() - 3 * group, 0, 3);
    if (digit_count >= 1) AddDigit<1>(lane_digits, table.data());
    if (digit_count >= 2) AddDigit<4>(lane_digits, table.data());
    if (digit_count >= 3) AddDigit<16>(lane_digits, table.data());
  }

  // Grows a table of kFilled entries by one digit.
  template <std::size_t kFilled>
  static HWY_INLINE void AddDigit(ByteVector lane_digits, ByteVector* table) {
    const ByteTag d;
    std::array<ByteVector, 4> mismatch;
    for (std::size_t value = 0; value < 4; ++value) {
      mismatch[value] =
          hn::IfThenZeroElse((lane_digits & hn::Set(d, 3 * kFilled)) == hn::Set(d, value * kFilled), hn::Set(d, 1));
    }
    for (std::size_t lower = 0; lower < kFilled; ++lower) {
      const auto before = table[lower];
      for (std::size_t value = 0; value < 4; ++value) table[value * kFilled + lower] = before + mismatch[value];
    }
  }

  [[nodiscard]] HWY_INLINE ByteVector Mismatches(WordCode code) const {
    return (tables_[0][code & 63] + tables_[1][(code >> 6) & 63]) +
           (tables_[2][(code >> 12) & 63] + tables_[3][code >> 18]);
  }

  // Adds the rows from next_row_ down to `last`, for pairs with `fewest` to `fewest` + 3 mismatches.
  HWY_INLINE void AddRows(std::int64_t last, std::size_t fewest) {
    const ByteTag d;
    const ByteMap near_map(kCountFields[fewest / 4][0]);
    const ByteMap far_map(kCountFields[fewest / 4][1]);

    std::array<ByteVector, 4> counts = {hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
    for (std::int64_t row = next_row_; row >= last;) {
      auto near = hn::Zero(d);
      auto far = hn::Zero(d);
      const auto count = [&](ByteVector mismatches) HWY_ATTR {
        near += near_map(mismatches);
        far += far_map(mismatches);
      };
      const std::int64_t stop = std::max(last, row - kRowsPerNibble + 1);
      for (; row >= std::max(stop, first_); --row) {
        const auto not_later = hn::LoadU(d, &kLeadingLanes[kBlock - 1 - (row - first_)]);
        count(Mismatches(words_.codes[row]) | not_later);
        count(Mismatches(words_.mirrors[row]) | not_later);
      }
      for (; row >= stop; --row) {
        count(Mismatches(words_.codes[row]));
        count(Mismatches(words_.mirrors[row]));
      }
      counts[0] += near & hn::Set(d, 15);
      counts[1] += hn::ShiftRight<4>(near);
      counts[2] += far & hn::Set(d, 15);
      counts[3] += hn::ShiftRight<4>(far);
    }

    const FloatTag f;
    const std::span<const float> weights = words_.kernel.pair_weights().subspan(fewest);
    const float row_weight = words_.position_weights == nullptr ? 1 : words_.position_weights[last];
    HWY_ALIGN std::array<std::array<std::uint8_t, kBlock>, 4> bytes;
    std::array<FloatVector, 4> factors;
    for (std::size_t m = 0; m < 4; ++m) {
      hn::Store(counts[m], d, bytes[m].data());
      factors[m] = hn::Set(f, m < weights.size() ? 2 * row_weight * weights[m] : 0);
    }
    for (std::size_t i = 0; i < kBlock; i += kFloatLanes) {
      auto sum = hn::Load(f, &lane_sums_[i]);
      for (std::size_t m = 0; m < 4; ++m) {
        const auto pairs = hn::ConvertTo(f, hn::BitCast(hn::RebindToSigned<WordTag>(), LoadWidened(&bytes[m][i])));
        sum = hn::MulAdd(pairs, factors[m], sum);
      }
      hn::Store(sum, f, &lane_sums_[i]);
    }
  }

  std::array<std::array<ByteVector, 65>, kGroups> tables_;  // the last row is for NoWord
  HWY_ALIGN std::array<float, kBlock> lane_weights_;        // p, or 0 where there is no word
  HWY_ALIGN std::array<float, kBlock> lane_sums_;
  const Words words_;
  const std::int64_t first_;
  std::int64_t next_row_;
};

void SumPairsKernel(const WordKernel& kernel, std::span<const WordCode> codes, const float* position_weights,
                    std::span<const Span> ranges, double* sums) {
  const int length = kernel.word_length();
  std::vector<WordCode> mirrors(codes.size() + kCodePadding);
  std::ranges::transform(codes, mirrors.begin(),
                         [&](WordCode code) { return code == NoWord(length) ? code : Mirror(code, length); });
  const Words words = {kernel, codes.data(), mirrors.data(), position_weights};

  std::fill_n(sums, ranges.size(), 0.0);
  std::size_t oldest = 0;  // the ranges from `oldest` to `newest` reach into the block
  std::size_t newest = 0;
  // The one short block comes first, where it has the fewest rows.
  const std::int64_t total = ranges.back().end - ranges.front().start;
  for (std::int64_t first = ranges.front().start, end = first + (total + kBlock - 1) % kBlock + 1;
       first < ranges.back().end; first = end, end += kBlock) {
    while (ranges[oldest].end <= first) ++oldest;
    while (newest < ranges.size() && ranges[newest].start < end) ++newest;
    Block block(words, first, end);
    for (std::size_t i = newest; i-- > oldest;) sums[i] += block.Sum(ranges[i]);
  }
}

}  // namespace
}  // namespace cistream::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cistream {

HWY_EXPORT(SumPairsKernel);

void SumWordPairs(const WordKernel& kernel, std::span<const WordCode> codes, std::span<const float> position_weights,
                  std::span<const Span> ranges, double* sums) {
  if (ranges.empty()) return;
  const float* const weights = position_weights.empty() ? nullptr : position_weights.data();
  HWY_DYNAMIC_DISPATCH(SumPairsKernel)(kernel, codes, weights, ranges, sums);
}

}  // namespace cistream
#endif
