#include "formats/two_bit_record.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <ranges>

#include "base/bytes.h"

namespace cistream {
namespace {

// 2bit numbers the bases T, C, A, G.
constexpr std::array<Base, 4> kBaseOfDigit = {3, 1, 0, 2};
constexpr std::array<std::uint8_t, 8> kDigitOfBase = {2, 1, 3, 0, 0, 0, 0, 0};

// kDigitOfBase on four bases at once; a multiplication then collects the digits, first base highest.
char PackFour(const Base* bases) {
  std::uint32_t four = 0;
  std::memcpy(&four, bases, 4);
  const std::uint32_t known = ~(four >> 2) & 0x01010101U;
  const std::uint32_t digits = ((~four & known) << 1) | ((four ^ (four >> 1)) & known);
  return static_cast<char>((digits * 0x40100401U) >> 24);
}

void ExtendRuns(std::vector<Span>& runs, std::int64_t origin, const std::vector<Span>& more) {
  for (const Span& run : more) {
    if (!runs.empty() && runs.back().end == origin + run.start) {
      runs.back().end = origin + run.end;
    } else {
      runs.push_back({origin + run.start, origin + run.end});
    }
  }
}

void AppendRuns(std::string& out, const std::vector<Span>& runs) {
  AppendBytes(out, static_cast<std::uint32_t>(runs.size()));
  for (const Span& run : runs) AppendBytes(out, static_cast<std::uint32_t>(run.start));
  for (const Span& run : runs) AppendBytes(out, static_cast<std::uint32_t>(run.length()));
}

// Calls visit(part) for the part of each stored run that lies within `span`.
template <typename Visit>
void ForEachRunWithin(std::string_view runs, Span span, const Visit& visit) {
  const std::size_t count = runs.size() / 8;
  const auto run = [&](std::size_t i) {
    const std::int64_t start = LoadBytes<std::uint32_t>(runs, 4 * i);
    return Span{start, start + LoadBytes<std::uint32_t>(runs, 4 * (count + i))};
  };
  const auto indices = std::views::iota(std::size_t{0}, count);
  std::size_t i = *std::ranges::partition_point(indices, [&](std::size_t at) { return run(at).end <= span.start; });
  for (; i < count && run(i).start < span.end; ++i) {
    const Span part = {std::max(run(i).start, span.start), std::min(run(i).end, span.end)};
    if (part.length() > 0) visit(Span{part.start - span.start, part.end - span.start});
  }
}

}  // namespace

void TwoBitPacker::Append(Bases bases) {
  ExtendRuns(unknown_runs_, length_, FlaggedRuns(bases, kUnknown));
  ExtendRuns(repeat_runs_, length_, FlaggedRuns(bases, kRepeat));
  auto position = static_cast<std::size_t>(length_);
  length_ += std::ssize(bases);
  packed_.resize(static_cast<std::size_t>(length_ + 3) / 4);
  const auto pack_one = [&](Base base) {
    char& byte = packed_[position / 4];
    byte = static_cast<char>(byte | (kDigitOfBase[base & ~kRepeat] << (6 - 2 * (position % 4))));
    ++position;
  };
  for (; !bases.empty() && position % 4 != 0; bases = bases.subspan(1)) pack_one(bases[0]);
  const std::size_t whole = bases.size() / 4;
  char* const out = packed_.data() + position / 4;
  for (std::size_t i = 0; i < whole; ++i) out[i] = PackFour(bases.data() + 4 * i);
  position += 4 * whole;
  std::ranges::for_each(bases.subspan(4 * whole), pack_one);
}

std::string TwoBitPacker::Finish() {
  std::string record;
  AppendBytes(record, static_cast<std::uint32_t>(length_));
  AppendRuns(record, unknown_runs_);
  AppendRuns(record, repeat_runs_);
  AppendBytes(record, std::uint32_t{0});
  record += packed_;
  *this = TwoBitPacker();
  return record;
}

StatusOr<TwoBitRecord> TwoBitRecord::Parse(std::string_view bytes) {
  bool whole = true;
  const auto take = [&](std::size_t size) {
    whole = whole && size <= bytes.size();
    const std::string_view taken = bytes.substr(0, size);
    bytes.remove_prefix(taken.size());
    return taken;
  };
  const auto take_number = [&]() -> std::size_t {
    const std::string_view number = take(4);
    return whole ? LoadBytes<std::uint32_t>(number, 0) : 0;
  };
  TwoBitRecord record;
  const std::size_t length = take_number();
  record.length_ = static_cast<std::int64_t>(length);
  record.unknown_runs_ = take(8 * take_number());
  record.repeat_runs_ = take(8 * take_number());
  take_number();
  record.packed_ = take((length + 3) / 4);
  if (!whole) return BadInput("a 2bit sequence is damaged or cut short");
  return record;
}

std::vector<Span> TwoBitRecord::UnknownRuns() const {
  std::vector<Span> runs;
  ForEachRunWithin(unknown_runs_, {0, length_}, [&](Span run) { ExtendRuns(runs, 0, {run}); });
  return runs;
}

void TwoBitRecord::Unpack(Span span, Base* out) const {
  const std::span bytes(reinterpret_cast<const std::uint8_t*>(packed_.data()), packed_.size());
  const auto unpack_singly = [&](Span part) {
    for (auto i = static_cast<std::size_t>(part.start); i < static_cast<std::size_t>(part.end); ++i) {
      out[i - span.start] = kBaseOfDigit[(bytes[i / 4] >> (6 - 2 * (i % 4))) & 3];
    }
  };
  const Span whole_bytes = {(span.start + 3) / 4, span.end / 4};
  if (whole_bytes.length() > 0) {
    unpack_singly({span.start, 4 * whole_bytes.start});
    UnpackBases(Slice(bytes, whole_bytes), kBaseOfDigit, out + (4 * whole_bytes.start - span.start));
    unpack_singly({4 * whole_bytes.end, span.end});
  } else {
    unpack_singly(span);
  }
  const std::span bases(out, span.size());
  ForEachRunWithin(unknown_runs_, span, [&](Span part) { std::ranges::fill(Slice(bases, part), kUnknown); });
  ForEachRunWithin(repeat_runs_, span, [&](Span part) {
    for (Base& base : Slice(bases, part)) base |= kRepeat;
  });
}

}  // namespace cistream
