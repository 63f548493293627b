#include "words/smoothing.h"

#include <array>
#include <cstddef>

#include "base/parallel.h"
#include "words/word_code.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "words/smoothing.cc"
#include <hwy/foreach_target.h>

#include "base/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cistream::HWY_NAMESPACE {
namespace {

// The lowest digits are transformed, multiplied and transformed back without leaving the registers.
constexpr int kLeafDigits = kMinWordLength;
constexpr std::size_t kLeafSize = TableSize(kLeafDigits);

// Blocks of this many digits and more are worth sharing among threads.
constexpr int kParallelDigits = 10;

// factors[j][i] multiplies entry i of a leaf whose higher digits have j that are not 0.
using LeafFactors = std::array<std::array<float, kLeafSize>, kMaxWordLength - kLeafDigits + 1>;

template <std::size_t kCount, std::size_t kGap = 1>
HWY_INLINE void ButterfliesAcross(std::array<FloatVector, kCount>& vectors) {
  if constexpr (kGap < kCount) {
#pragma GCC unroll 64
    for (std::size_t i = 0; i < kCount; ++i) {
      if ((i & kGap) != 0) continue;
      const auto sum = vectors[i] + vectors[i + kGap];
      vectors[i + kGap] = vectors[i] - vectors[i + kGap];
      vectors[i] = sum;
    }
    ButterfliesAcross<kCount, 2 * kGap>(vectors);
  }
}

template <std::uint32_t kGap = 1>
HWY_INLINE FloatVector ButterfliesWithin(FloatVector vector) {
  if constexpr (kGap < kFloatLanes) {
    const FloatTag d;
    const WordTag lanes;
    const auto partner = hn::IndicesFromVec(d, hn::Iota(lanes, 0) ^ hn::Set(lanes, kGap));
    const auto upper = hn::RebindMask(d, hn::TestBit(hn::Iota(lanes, 0), hn::Set(lanes, kGap)));
    const auto sign = hn::IfThenElse(upper, hn::Set(d, -1.0F), hn::Set(d, 1.0F));
    return ButterfliesWithin<2 * kGap>(hn::MulAdd(vector, sign, hn::TableLookupLanes(vector, partner)));
  } else {
    return vector;
  }
}

// Transforms across kRows rows that lie `stride` apart, in the columns from `begin` to `end`.
template <std::size_t kRows>
HWY_INLINE void Sweep(float* block, std::size_t stride, std::size_t begin, std::size_t end) {
  const FloatTag d;
  for (std::size_t column = begin; column < end; column += kFloatLanes) {
    std::array<FloatVector, kRows> rows;
#pragma GCC unroll 16
    for (std::size_t row = 0; row < kRows; ++row) rows[row] = hn::Load(d, block + row * stride + column);
    ButterfliesAcross(rows);
#pragma GCC unroll 16
    for (std::size_t row = 0; row < kRows; ++row) hn::Store(rows[row], d, block + row * stride + column);
  }
}

HWY_INLINE void SmoothLeaf(float* leaf, const float* factors) {
  const FloatTag d;
  std::array<FloatVector, kLeafSize / kFloatLanes> parts;
#pragma GCC unroll 16
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = hn::Load(d, leaf + i * kFloatLanes);
  ButterfliesAcross(parts);
#pragma GCC unroll 16
  for (std::size_t i = 0; i < parts.size(); ++i) {
    parts[i] = ButterfliesWithin(ButterfliesWithin(parts[i]) * hn::Load(d, factors + i * kFloatLanes));
  }
  ButterfliesAcross(parts);
#pragma GCC unroll 16
  for (std::size_t i = 0; i < parts.size(); ++i) hn::Store(parts[i], d, leaf + i * kFloatLanes);
}

void SmoothBlock(float* block, int digits, int order, const LeafFactors& factors);

// Transforms the top digits, smooths each part, and transforms back. Going depth first keeps most passes in cache.
template <int kTopDigits>
void SmoothParts(float* block, int digits, int order, const LeafFactors& factors) {
  constexpr std::size_t kParts = TableSize(kTopDigits);
  const int lower_digits = digits - kTopDigits;
  const std::size_t stride = TableSize(lower_digits);
  const auto sweep = [&](std::size_t begin, std::size_t end) HWY_ATTR { Sweep<kParts>(block, stride, begin, end); };
  const auto smooth = [&](std::size_t begin, std::size_t end) HWY_ATTR {
    for (std::size_t part = begin; part < end; ++part) {
      if (lower_digits == kLeafDigits) {
        SmoothLeaf(block + part * stride, factors[order + NonZeroDigits(part)].data());
      } else {
        SmoothBlock(block + part * stride, lower_digits, order + NonZeroDigits(part), factors);
      }
    }
  };
  if (digits >= kParallelDigits) {
    ParallelFor(stride, stride / 16, sweep);
    ParallelFor(kParts, 1, smooth);
    ParallelFor(stride, stride / 16, sweep);
  } else {
    sweep(0, stride);
    smooth(0, kParts);
    sweep(0, stride);
  }
}

// `order` counts the digits above the block that are not 0.
void SmoothBlock(float* block, int digits, int order, const LeafFactors& factors) {
  if (digits == kLeafDigits) {
    SmoothLeaf(block, factors[order].data());
  } else if (digits == kLeafDigits + 2) {
    SmoothParts<2>(block, digits, order, factors);
  } else {
    SmoothParts<1>(block, digits, order, factors);
  }
}

void SmoothKernel(const WordKernel& kernel, float* table) {
  const int length = kernel.word_length();
  HWY_ALIGN LeafFactors factors{};
  for (int order = 0; order <= length - kLeafDigits; ++order) {
    for (std::size_t i = 0; i < kLeafSize; ++i) {
      const double eigenvalue = kernel.eigenvalues()[order + NonZeroDigits(i)];
      factors[order][i] = static_cast<float>(eigenvalue / static_cast<double>(TableSize(length)));
    }
  }
  SmoothBlock(table, length, 0, factors);
}

}  // namespace
}  // namespace cistream::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cistream {

HWY_EXPORT(SmoothKernel);

void SmoothTable(const WordKernel& kernel, float* table) { HWY_DYNAMIC_DISPATCH(SmoothKernel)(kernel, table); }

}  // namespace cistream
#endif
