#include "support/bbi_files.h"

#include <bigWig.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <memory>

#include "support/checks.h"

namespace cistream::test {
namespace {

using BigFile = std::unique_ptr<bigWigFile_t, decltype(&bwClose)>;

struct Totals {
  double bases = 0;
  double min = HUGE_VAL;
  double max = -HUGE_VAL;
  double sum = 0;
  double squares = 0;

  void Add(double value, std::int64_t width) {
    bases += static_cast<double>(width);
    min = std::min(min, value);
    max = std::max(max, value);
    sum += value * static_cast<double>(width);
    squares += value * value * static_cast<double>(width);
  }

  void Expect(const Totals& stored) const {
    EXPECT_EQ(stored.bases, bases);
    if (bases == 0) return;
    EXPECT_NEAR(stored.min, min, 1e-5);
    EXPECT_NEAR(stored.max, max, 1e-5);
    EXPECT_NEAR(stored.sum, sum, 1e-5 * (std::sqrt(squares * bases) + bases));
    EXPECT_NEAR(stored.squares, squares, 1e-5 * (squares + bases));
  }
};

template <typename T>
T NumberAt(const std::string& bytes, std::uint64_t offset) {
  if (offset + sizeof(T) > bytes.size()) throw std::runtime_error("an offset lies past the end");
  T value;
  std::memcpy(&value, &bytes[offset], sizeof(T));
  return value;
}

class BbiWalker {
 public:
  BbiWalker(const std::string& bytes, const std::vector<TrackValue>& values) : bytes_(bytes) {
    for (const TrackValue& value : values) {
      by_contig_[value.contig].push_back(value);
      total_.Add(value.value, value.end - value.start);
    }
  }

  void Walk(bool exact_total) {
    EXPECT_EQ(U32(0), U32(bytes_.size() - 4));
    EXPECT_LT(U64(44), U64(8));  // the summary, the contigs, the data and its index
    EXPECT_LT(U64(8), U64(16));
    EXPECT_LT(U64(16), U64(24));
    ReadNames(U64(8) + 32, U32(U64(8) + 8));
    EXPECT_EQ(names_.size(), U64(U64(8) + 16));
    EXPECT_TRUE(std::ranges::is_sorted(names_));
    EXPECT_EQ(Blocks(U64(24) + 48).size(), U64(U64(24) + 8));

    const auto stored = [&](int i) { return NumberAt<double>(bytes_, U64(44) + 8 * static_cast<std::uint64_t>(i)); };
    EXPECT_EQ(static_cast<double>(U64(U64(44))), total_.bases);
    EXPECT_TRUE(std::isfinite(stored(1) + stored(2) + stored(3) + stored(4)));
    if (exact_total) total_.Expect({total_.bases, stored(1), stored(2), stored(3), stored(4)});
    const int levels = NumberAt<std::uint16_t>(bytes_, 6);
    EXPECT_TRUE(InRange(levels, 1, 10));
    for (std::uint64_t header = 64; header < 64U + 24U * levels; header += 24) {
      EXPECT_TRUE(header == 64 || U32(header) > U32(header - 24));
      CheckZoomLevel(header);
    }
  }

 private:
  [[nodiscard]] std::uint32_t U32(std::uint64_t offset) const { return NumberAt<std::uint32_t>(bytes_, offset); }
  [[nodiscard]] std::uint64_t U64(std::uint64_t offset) const { return NumberAt<std::uint64_t>(bytes_, offset); }

  [[nodiscard]] int SlotsOf(std::uint64_t node) const {
    const int slots = NumberAt<std::int16_t>(bytes_, node + 2);
    EXPECT_GE(slots, 0);
    return slots;
  }

  void ReadNames(std::uint64_t node, std::uint32_t key_size) {
    for (std::uint64_t i = 0, slot = node + 4; std::cmp_less(i, SlotsOf(node)); ++i, slot += key_size + 8) {
      const std::string key(&bytes_[slot], strnlen(&bytes_[slot], key_size));
      const std::size_t first = names_.size();
      if (bytes_[node] == 0) {
        ReadNames(U64(slot + key_size), key_size);
        EXPECT_EQ(names_.at(first), key);
      } else {
        EXPECT_EQ(U32(slot + key_size), first);
        names_.push_back(key);
      }
    }
  }

  struct Block {
    std::pair<std::uint32_t, std::uint32_t> start;
    std::pair<std::uint32_t, std::uint32_t> end;
    std::string content;
  };

  [[nodiscard]] std::vector<Block> Blocks(std::uint64_t node) const {
    const bool leaf = bytes_.at(node) != 0;
    std::vector<Block> blocks;
    for (std::uint64_t i = 0, slot = node + 4; std::cmp_less(i, SlotsOf(node)); ++i, slot += leaf ? 32 : 24) {
      Block bounds = {{U32(slot), U32(slot + 4)}, {U32(slot + 8), U32(slot + 12)}, {}};
      if (leaf) {
        bounds.content = Inflate(bytes_.substr(U64(slot + 16), U64(slot + 24)));
        EXPECT_EQ(bounds.start.first, bounds.end.first);
        blocks.push_back(std::move(bounds));
        continue;
      }
      for (Block& block : Blocks(U64(slot + 16))) {
        EXPECT_TRUE(bounds.start <= block.start && block.end <= bounds.end);
        blocks.push_back(std::move(block));
      }
    }
    return blocks;
  }

  [[nodiscard]] std::string Inflate(const std::string& packed) const {
    std::string content(U32(52), '\0');
    uLongf size = content.size();
    EXPECT_EQ(uncompress(reinterpret_cast<Bytef*>(content.data()), &size, reinterpret_cast<const Bytef*>(packed.data()),
                         packed.size()),
              Z_OK);
    return content.substr(0, size);
  }

  void CheckZoomLevel(std::uint64_t header) {
    std::uint32_t records = 0;
    double covered = 0;
    for (const Block& block : Blocks(U64(header + 16) + 48)) {
      for (std::uint64_t at = 0; at < block.content.size() && !testing::Test::HasFailure(); at += 32, ++records) {
        const auto whole = [&](std::uint64_t i) { return NumberAt<std::uint32_t>(block.content, at + 4 * i); };
        const auto real = [&](std::uint64_t i) { return NumberAt<float>(block.content, at + 4 * i); };
        EXPECT_TRUE(block.start <= std::pair(whole(0), whole(1)) && std::pair(whole(0), whole(2)) <= block.end);
        EXPECT_LE(whole(2) - whole(1), U32(header));
        EXPECT_GT(whole(3), 0U);
        Within(names_.at(whole(0)), whole(1), whole(2))
            .Expect({static_cast<double>(whole(3)), real(4), real(5), real(6), real(7)});
        covered += whole(3);
      }
    }
    EXPECT_EQ(records, U32(U64(header + 8)));
    EXPECT_EQ(covered, total_.bases);
  }

  Totals Within(const std::string& contig, std::int64_t start, std::int64_t end) {
    const std::vector<TrackValue>& values = by_contig_[contig];
    Totals totals;
    for (auto value = std::ranges::upper_bound(values, start, {}, &TrackValue::end);
         value != values.end() && value->start < end; ++value) {
      totals.Add(value->value, std::min(end, value->end) - std::max(start, value->start));
    }
    return totals;
  }

  const std::string& bytes_;
  std::map<std::string, std::vector<TrackValue>> by_contig_;
  Totals total_;
  std::vector<std::string> names_;
};

}  // namespace

std::vector<TrackValue> ReadBigWig(const std::string& path) {
  const BigFile file(bwOpen(std::string(path).data(), nullptr, "r"), bwClose);
  if (file == nullptr) throw std::runtime_error("libBigWig cannot open " + path);
  std::vector<TrackValue> values;
  for (std::int64_t contig = 0; contig < file->cl->nKeys; ++contig) {
    bwOverlappingIntervals_t* const found =
        bwGetOverlappingIntervals(file.get(), file->cl->chrom[contig], 0, file->cl->len[contig]);
    for (std::uint32_t i = 0; found != nullptr && i < found->l; ++i) {
      values.push_back({file->cl->chrom[contig], found->start[i], found->end[i], found->value[i]});
    }
    bwDestroyOverlappingIntervals(found);
  }
  return values;
}

std::string ReadBigBed(const std::string& path) {
  const BigFile file(bbOpen(std::string(path).data(), nullptr), bwClose);
  if (file == nullptr) throw std::runtime_error("libBigWig cannot open " + path);
  std::string rows;
  for (std::int64_t contig = 0; contig < file->cl->nKeys; ++contig) {
    bbOverlappingEntries_t* const found =
        bbGetOverlappingEntries(file.get(), file->cl->chrom[contig], 0, file->cl->len[contig], 1);
    for (std::uint32_t i = 0; found != nullptr && i < found->l; ++i) {
      EXPECT_EQ(std::ranges::count(std::string_view(found->str[i]), '\t') + 4, file->hdr->fieldCount);
      rows += fmt::format("{}\t{}\t{}\t{}\n", file->cl->chrom[contig], found->start[i], found->end[i], found->str[i]);
    }
    bbDestroyOverlappingEntries(found);
  }
  return rows;
}

void ExpectSoundBbi(const std::string& bytes, const std::vector<TrackValue>& values, bool exact_total) {
  BbiWalker(bytes, values).Walk(exact_total);
}

}  // namespace cistream::test
