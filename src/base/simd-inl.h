// Helpers for Highway kernels. Like every "-inl.h" file, this one is included once per instruction set.
#if defined(CISTREAM_BASE_SIMD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CISTREAM_BASE_SIMD_INL_H
#undef CISTREAM_BASE_SIMD_INL_H
#else
#define CISTREAM_BASE_SIMD_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <cstddef>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace cistream::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using ByteTag = hn::ScalableTag<std::uint8_t>;
using WordTag = hn::ScalableTag<std::uint32_t>;
using FloatTag = hn::ScalableTag<float>;
using ByteVector = hn::Vec<ByteTag>;
using FloatVector = hn::Vec<FloatTag>;

// The build leaves out instruction sets whose vectors have no fixed size.
constexpr std::size_t kByteLanes = hn::MaxLanes(ByteTag());
constexpr std::size_t kFloatLanes = hn::MaxLanes(FloatTag());

// A table of 16 bytes that maps every lane at once. Indices are below 16, or from 128 up to give 0.
class ByteMap {
 public:
#if HWY_TARGET == HWY_SCALAR
  explicit ByteMap(const std::array<std::uint8_t, 16>& table) : table_(table) {}
  ByteVector operator()(ByteVector index) const {
    return hn::Set(ByteTag(), hn::GetLane(index) < 16 ? table_[hn::GetLane(index)] : 0);
  }

 private:
  std::array<std::uint8_t, 16> table_;
#else
  explicit ByteMap(const std::array<std::uint8_t, 16>& table) : table_(hn::LoadDup128(ByteTag(), table.data())) {}
  HWY_INLINE ByteVector operator()(ByteVector index) const { return hn::TableLookupBytesOr0(table_, index); }

 private:
  ByteVector table_;
#endif
};

// Loads one byte into each 32-bit lane.
HWY_INLINE hn::Vec<WordTag> LoadWidened(const std::uint8_t* bytes) {
  return hn::PromoteTo(WordTag(), hn::LoadU(hn::Rebind<std::uint8_t, WordTag>(), bytes));
}

HWY_INLINE FloatVector GatherFloats(const float* table, hn::Vec<WordTag> index) {
  return hn::GatherIndex(FloatTag(), table, hn::BitCast(hn::RebindToSigned<WordTag>(), index));
}

HWY_INLINE float SumOfFloats(FloatVector values) { return hn::GetLane(hn::SumOfLanes(FloatTag(), values)); }

}  // namespace cistream::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
