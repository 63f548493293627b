#include "motifs/site_filter.h"

#include <algorithm>
#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "motifs/site_filter.cc"
#include <hwy/foreach_target.h>

#include "base/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cistream::HWY_NAMESPACE {
namespace {

// Each pair of tables is loaded once for this many vectors of sites.
constexpr std::size_t kVectors = 4;

void PairKernel(const Base* bases, std::size_t count, std::uint8_t* pairs) {
  const ByteTag d;
  const auto letter_bits = hn::Set(d, kLetterBits);
  std::size_t i = 0;
  for (; i + kByteLanes < count; i += kByteLanes) {
    hn::StoreU(hn::ShiftLeft<2>(hn::LoadU(d, bases + i) & letter_bits) | (hn::LoadU(d, bases + i + 1) & letter_bits), d,
               pairs + i);
  }
  for (; i < count; ++i) pairs[i] = (bases[i] & kLetterBits) << 2 | (i + 1 < count ? bases[i + 1] & kLetterBits : 0);
}

HWY_INLINE void SumLosses(std::span<const PairLosses> losses, const std::uint8_t* pairs, std::uint8_t* sums) {
  const ByteTag d;
  std::array<ByteVector, kVectors> forward;
  std::array<ByteVector, kVectors> reverse;
  for (std::size_t v = 0; v < kVectors; ++v) forward[v] = reverse[v] = hn::Zero(d);
  for (const PairLosses& pair : losses) {
    const ByteMap forward_loss(pair.forward);
    const ByteMap reverse_loss(pair.reverse);
    for (std::size_t v = 0; v < kVectors; ++v) {
      const auto index = hn::LoadU(d, pairs + v * kByteLanes);
      forward[v] = hn::SaturatedAdd(forward[v], forward_loss(index));
      reverse[v] = hn::SaturatedAdd(reverse[v], reverse_loss(index));
    }
    pairs += 2;
  }
  for (std::size_t v = 0; v < kVectors; ++v) hn::Store(hn::Min(forward[v], reverse[v]), d, sums + v * kByteLanes);
}

HWY_INLINE int LeastOf(const std::uint8_t* sums, std::size_t count) {
  const ByteTag d;
  auto least = hn::Set(d, 255);
  for (std::size_t i = 0; i < count; i += kByteLanes)
    least =
        hn::Min(least, hn::IfThenElse(hn::FirstN(d, std::min(kByteLanes, count - i)), hn::Load(d, sums + i), least));
  HWY_ALIGN std::array<std::uint8_t, kByteLanes> lanes;
  hn::Store(least, d, lanes.data());
  auto wide = LoadWidened(lanes.data());
  for (std::size_t i = kFloatLanes; i < kByteLanes; i += kFloatLanes)
    wide = hn::Min(wide, LoadWidened(lanes.data() + i));
  return static_cast<int>(hn::GetLane(hn::MinOfLanes(WordTag(), wide)));
}

std::size_t FilterKernel(std::span<const PairLosses> losses, const std::uint8_t* pairs, std::size_t count, int surely,
                         int perhaps, std::uint16_t* offsets) {
  const ByteTag d;
  HWY_ALIGN std::array<std::uint8_t, kMostFilteredSites> sums;
  for (std::size_t i = 0; i < count; i += kVectors * kByteLanes) SumLosses(losses, pairs + i, sums.data() + i);
  int limit = surely;
  if (perhaps > surely)
    limit = std::max(surely, std::min(perhaps, LeastOf(sums.data(), count) + static_cast<int>(losses.size())));
  if (limit < 0) return 0;
  const auto most = hn::Set(d, std::min(limit, 255));
  std::size_t found = 0;
  for (std::size_t i = 0; i < count; i += kByteLanes) {
    const auto promising = hn::Max(hn::Load(d, sums.data() + i), most) == most;
    if (HWY_LIKELY(hn::AllFalse(d, promising))) continue;
    std::uint64_t bits = 0;
    hn::StoreMaskBits(d, promising, reinterpret_cast<std::uint8_t*>(&bits));
    for (; bits != 0 && i + std::countr_zero(bits) < count; bits &= bits - 1)
      offsets[found++] = i + std::countr_zero(bits);
  }
  return found;
}

}  // namespace
}  // namespace cistream::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cistream {

HWY_EXPORT(PairKernel);
HWY_EXPORT(FilterKernel);

ScanText::ScanText(Bases bases) : bases_(bases), pairs_(bases.size() + 384), unknown_(FlaggedRuns(bases, kUnknown)) {
  HWY_DYNAMIC_DISPATCH(PairKernel)(bases.data(), bases.size(), pairs_.data());
}

std::vector<Span>::const_iterator ScanText::FirstRunAfter(std::int64_t position) const {
  return std::ranges::upper_bound(unknown_, position, {}, &Span::end);
}

std::size_t FilterSites(std::span<const PairLosses> losses, const std::uint8_t* pairs, std::size_t count, int surely,
                        int perhaps, std::uint16_t* offsets) {
  return HWY_DYNAMIC_DISPATCH(FilterKernel)(losses, pairs, count, surely, perhaps, offsets);
}

}  // namespace cistream
#endif
