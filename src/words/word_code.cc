#include "words/word_code.h"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "words/word_code.cc"
#include <hwy/foreach_target.h>

#include "base/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cistream::HWY_NAMESPACE {
namespace {

constexpr std::size_t kWordsPerPass = 1024;
constexpr std::size_t kMargin = 64;

// Copies the letter bits of `count` bases and zeroes the margin after them. Returns whether any base is unknown.
HWY_INLINE bool CopyLetters(const Base* bases, std::size_t count, std::uint8_t* letters) {
  const ByteTag d;
  auto seen = hn::Zero(d);
  const auto copy = [&](const Base* from, std::size_t to) HWY_ATTR {
    const auto vector = hn::LoadU(d, from);
    seen = seen | vector;
    hn::StoreU(vector & hn::Set(d, kLetterBits), d, letters + to);
  };
  std::memset(letters + count, 0, 2 * kMargin);
  if (count < kByteLanes) {
    std::memcpy(letters, bases, count);
    copy(letters, 0);
  } else {
    for (std::size_t i = 0; i + kByteLanes < count; i += kByteLanes) copy(bases + i, i);
    copy(bases + count - kByteLanes, count - kByteLanes);
  }
  return !hn::AllFalse(d, hn::TestBit(seen, hn::Set(d, kUnknown)));
}

void EncodePass(const Base* bases, std::size_t words, int length, WordCode* codes) {
  const ByteTag d8;
  const WordTag d;
  // Short words read a few letters from before the first; those end up in bits that are masked away.
  HWY_ALIGN std::array<std::uint8_t, kMargin + kWordsPerPass + 3 * kMargin> padded;
  HWY_ALIGN std::array<std::array<std::uint8_t, kWordsPerPass>, 3> code_bytes;
  std::memset(padded.data(), 0, kMargin);
  std::uint8_t* const letters = padded.data() + kMargin;
  const std::size_t base_count = words + length - 1;
  const bool has_unknown = CopyLetters(bases, base_count, letters);

  for (std::size_t i = 0; i < words; i += kByteLanes) {
    for (std::size_t k = 0; k < code_bytes.size(); ++k) {
      const std::uint8_t* const left = letters + i + 2 * k;
      const std::uint8_t* const right = letters + i + length - 1 - 2 * k;
      const auto outer = hn::LoadU(d8, left) | hn::ShiftLeft<2>(hn::LoadU(d8, right));
      const auto inner = hn::LoadU(d8, left + 1) | hn::ShiftLeft<2>(hn::LoadU(d8, right - 1));
      hn::Store((outer | hn::ShiftLeft<4>(inner)) ^ hn::Set(d8, 0xCC), d8, code_bytes[k].data() + i);
    }
  }
  const auto used_bits = hn::Set(d, NoWord(length) - 1);
  const auto low_digits = hn::Set(d, 0x333333);
  for (std::size_t i = 0; i < words; i += kFloatLanes) {
    const auto code = LoadWidened(code_bytes[0].data() + i) | hn::ShiftLeft<8>(LoadWidened(code_bytes[1].data() + i)) |
                      hn::ShiftLeft<16>(LoadWidened(code_bytes[2].data() + i));
    const auto mirror = hn::ShiftLeft<2>(code & low_digits) | (hn::ShiftRight<2>(code) & low_digits);
    hn::StoreU(hn::Min(code & used_bits, mirror & used_bits), d, codes + i);
  }
  if (!has_unknown) return;
  std::size_t known_run = 0;
  for (std::size_t i = 0; i < base_count; ++i) {
    known_run = (bases[i] & kUnknown) != 0 ? 0 : known_run + 1;
    if (i + 1 >= static_cast<std::size_t>(length) && known_run < static_cast<std::size_t>(length)) {
      codes[i + 1 - length] = NoWord(length);
    }
  }
}

void EncodeWordsKernel(const Base* bases, std::size_t words, int length, WordCode* codes) {
  for (std::size_t first = 0; first < words; first += kWordsPerPass) {
    EncodePass(bases + first, std::min(kWordsPerPass, words - first), length, codes + first);
  }
}

double SumEntriesKernel(const float* table, const WordCode* codes, std::size_t count) {
  // Short float sums, added up as doubles, stay accurate on tandem repeats of any length.
  constexpr std::size_t kPerSum = 32 * kFloatLanes;
  const WordTag d;
  double total = 0;
  for (std::size_t first = 0; first < count; first += kPerSum) {
    const std::size_t end = std::min(count, first + kPerSum);
    auto sum = hn::Zero(FloatTag());
    std::size_t i = first;
    for (; i + kFloatLanes <= end; i += kFloatLanes) sum += GatherFloats(table, hn::LoadU(d, codes + i));
    if (i < end) {
      const auto last = GatherFloats(table, hn::IfThenElseZero(hn::FirstN(d, end - i), hn::LoadU(d, codes + i)));
      sum += hn::IfThenElseZero(hn::FirstN(FloatTag(), end - i), last);
    }
    total += SumOfFloats(sum);
  }
  return total;
}

std::size_t KeepMatchingKernel(WordCode* codes, std::size_t count, WordCode mask, WordCode value) {
  const WordTag d;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < count; i += kFloatLanes) {
    const auto code = hn::LoadU(d, codes + i);
    const auto keep = hn::And((code & hn::Set(d, mask)) == hn::Set(d, value), hn::FirstN(d, count - i));
    hn::StoreU(hn::Compress(code, keep), d, codes + kept);
    kept += hn::CountTrue(d, keep);
  }
  return kept;
}

}  // namespace
}  // namespace cistream::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cistream {

HWY_EXPORT(EncodeWordsKernel);
HWY_EXPORT(SumEntriesKernel);
HWY_EXPORT(KeepMatchingKernel);

WordCode CodeOfWord(Bases word) {
  WordCode code = 0;
  for (std::size_t digit = 0; digit < word.size(); ++digit) {
    const Base base = digit % 2 == 0 ? word[digit / 2] : Complement(word[word.size() - 1 - digit / 2]);
    code |= static_cast<WordCode>(base & kLetterBits) << (2 * digit);
  }
  return code;
}

void EncodeWords(Bases bases, int word_length, WordCode* codes) {
  HWY_DYNAMIC_DISPATCH(EncodeWordsKernel)(bases.data(), WordCount(bases.size(), word_length), word_length, codes);
}

double SumTableEntries(const float* table, std::span<const WordCode> codes) {
  return HWY_DYNAMIC_DISPATCH(SumEntriesKernel)(table, codes.data(), codes.size());
}

std::span<WordCode> KeepMatchingCodes(std::span<WordCode> codes, WordCode mask, WordCode value) {
  return codes.first(HWY_DYNAMIC_DISPATCH(KeepMatchingKernel)(codes.data(), codes.size(), mask, value));
}

}  // namespace cistream
#endif
