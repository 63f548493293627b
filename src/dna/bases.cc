#include "dna/bases.h"

#include <algorithm>
#include <array>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dna/bases.cc"
#include <hwy/foreach_target.h>

#include "base/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cistream::HWY_NAMESPACE {
namespace {

// Calls step(in, out) on vectors of input, each of which gives kGrowth vectors of output.
template <std::size_t kGrowth, typename Step>
HWY_INLINE void MapBytes(const std::uint8_t* in, std::size_t count, std::uint8_t* out, const Step& step) {
  std::size_t i = 0;
  for (; i + kByteLanes <= count; i += kByteLanes) step(in + i, out + kGrowth * i);
  if (i == count) return;
  std::array<std::uint8_t, kByteLanes> last_in{};
  std::array<std::uint8_t, kGrowth * kByteLanes> last_out{};
  std::memcpy(last_in.data(), in + i, count - i);
  step(last_in.data(), last_out.data());
  std::memcpy(out + kGrowth * i, last_out.data(), kGrowth * (count - i));
}

void EncodeKernel(const std::uint8_t* letters, std::size_t count, Base* bases) {
  const ByteTag d;
  // A, C, G, T and U differ in their low four bits: those pick the base, and the letter that must stand there.
  const ByteMap base_of({0, 0, 0, 1, 3, 3, 0, 2});
  const ByteMap letter_of({0, 'a', 0, 'c', 't', 'u', 0, 'g'});
  MapBytes<1>(letters, count, bases, [&](const std::uint8_t* in, Base* out) HWY_ATTR {
    const auto letter = hn::LoadU(d, in);
    const auto low = letter & hn::Set(d, 15);
    const auto known = (letter | hn::Set(d, 0x20)) == letter_of(low);
    const auto lower_case = (letter - hn::Set(d, 'a')) < hn::Set(d, 26);
    const auto base = hn::IfThenElse(known, base_of(low), hn::Set(d, kUnknown));
    hn::StoreU(base | hn::IfThenElseZero(lower_case, hn::Set(d, kRepeat)), d, out);
  });
}

void UnpackKernel(const std::uint8_t* packed, std::size_t count, const Base* letters, Base* bases) {
  const ByteTag d;
  const ByteMap letter_of({letters[0], letters[1], letters[2], letters[3]});
  MapBytes<4>(packed, count, bases, [&](const std::uint8_t* in, Base* out) HWY_ATTR {
    const auto four = hn::LoadU(d, in);
    const auto two_bits = hn::Set(d, 3);
    hn::StoreInterleaved4(letter_of(hn::ShiftRight<6>(four)), letter_of(hn::ShiftRight<4>(four) & two_bits),
                          letter_of(hn::ShiftRight<2>(four) & two_bits), letter_of(four & two_bits), d, out);
  });
}

// The first position from `i` on at which base & flag differs from `state`.
std::size_t SkipRunKernel(const Base* bases, std::size_t i, std::size_t count, Base flag, Base state) {
  const ByteTag d;
  for (; i + kByteLanes <= count; i += kByteLanes) {
    const auto lane = hn::FindFirstTrue(d, (hn::LoadU(d, bases + i) & hn::Set(d, flag)) != hn::Set(d, state));
    if (lane >= 0) return i + static_cast<std::size_t>(lane);
  }
  while (i < count && (bases[i] & flag) == state) ++i;
  return i;
}

}  // namespace
}  // namespace cistream::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cistream {

HWY_EXPORT(EncodeKernel);
HWY_EXPORT(UnpackKernel);
HWY_EXPORT(SkipRunKernel);

void EncodeBases(std::string_view letters, Base* out) {
  HWY_DYNAMIC_DISPATCH(EncodeKernel)(reinterpret_cast<const std::uint8_t*>(letters.data()), letters.size(), out);
}

std::vector<Base> EncodeBases(std::string_view letters) {
  std::vector<Base> bases(letters.size());
  EncodeBases(letters, bases.data());
  return bases;
}

std::string DecodeBases(Bases bases) {
  std::string letters(bases.size(), 'N');
  std::ranges::transform(bases, letters.begin(), [](Base base) { return "ACGTNNNNacgtnnnn"[base]; });
  return letters;
}

void UnpackBases(std::span<const std::uint8_t> packed, std::span<const Base, 4> letters, Base* out) {
  HWY_DYNAMIC_DISPATCH(UnpackKernel)(packed.data(), packed.size(), letters.data(), out);
}

std::vector<Span> FlaggedRuns(Bases bases, Base flag) {
  const auto skip = [&](std::size_t from, Base state) {
    return HWY_DYNAMIC_DISPATCH(SkipRunKernel)(bases.data(), from, bases.size(), flag, state);
  };
  std::vector<Span> runs;
  for (std::size_t start = skip(0, 0); start < bases.size();) {
    const std::size_t end = skip(start, flag);
    runs.push_back({static_cast<std::int64_t>(start), static_cast<std::int64_t>(end)});
    start = skip(end, 0);
  }
  return runs;
}

std::vector<std::int64_t> CountFlagged(Bases bases, Base flag, std::span<const Span> spans) {
  std::vector<std::int64_t> counts(spans.size());
  const std::vector<Span> runs = FlaggedRuns(bases, flag);
  if (runs.empty()) return counts;
  std::vector<std::int64_t> before_run = {0};
  for (const Span& run : runs) before_run.push_back(before_run.back() + run.length());
  const auto flagged_before = [&](std::int64_t position) {
    const auto run = std::ranges::upper_bound(runs, position, {}, &Span::end);
    const std::int64_t within = run == runs.end() ? 0 : std::max<std::int64_t>(0, position - run->start);
    return before_run[static_cast<std::size_t>(run - runs.begin())] + within;
  };
  std::ranges::transform(spans, counts.begin(),
                         [&](Span span) { return flagged_before(span.end) - flagged_before(span.start); });
  return counts;
}

KnownBases KnownBasesOf(Span span, std::span<const Span> unknown_runs) {
  KnownBases result;
  std::int64_t known_from = span.start;
  for (const Span& run : unknown_runs) {
    if (run.start >= span.end) break;
    result.unknown += std::min(run.end, span.end) - std::max(run.start, span.start);
    result.longest_run = std::max(result.longest_run, run.start - known_from);
    known_from = run.end;
  }
  result.longest_run = std::max(result.longest_run, span.end - known_from);
  return result;
}

void AssignWithoutCase(Bases bases, std::vector<Base>& out) {
  out.resize(bases.size());
  std::ranges::transform(bases, out.begin(), [](Base base) { return static_cast<Base>(base & ~kRepeat); });
}

std::vector<Base> ReverseComplement(Bases bases) {
  std::vector<Base> other(bases.begin(), bases.end());
  // Eight at a time, as the compiler does not vectorise reversing bytes for plain x86-64.
  std::size_t done = 0;
  for (std::uint64_t eight = 0; done + 8 <= bases.size(); done += 8) {
    std::memcpy(&eight, &bases[bases.size() - 8 - done], 8);
    eight = __builtin_bswap64(eight ^ ((~eight >> 2) & 0x0101010101010101) * kLetterBits);
    std::memcpy(&other[done], &eight, 8);
  }
  for (; done < bases.size(); ++done) other[done] = Complement(bases[bases.size() - 1 - done]);
  return other;
}

double GcFraction(Bases bases) {
  std::uint32_t gc = 0;
  std::uint32_t known = 0;
  for (const Base base : bases) {
    gc += static_cast<std::uint32_t>(IsGc(base));
    known += static_cast<std::uint32_t>((base & kUnknown) == 0);
  }
  return known == 0 ? 0 : static_cast<double>(gc) / known;
}

}  // namespace cistream
#endif
