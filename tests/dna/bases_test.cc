#include "dna/bases.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "dna/shuffle.h"
#include "support/checks.h"
#include "support/dna.h"

namespace cistream::test {

TEST(Bases, EncodesEveryByteAsDefined) {
  OnEachInstructionSet([] {
    ForAll(50, [](Random& random, int size) {
      std::string letters(static_cast<std::size_t>(size) * 7, ' ');
      for (char& letter : letters)
        letter = static_cast<char>(random.Below(2) == 0 ? random.Below(256) : "ACGTUacgtu"[random.Below(10)]);
      const std::vector<Base> bases = EncodeBases(letters);
      for (std::size_t i = 0; i < letters.size(); ++i) {
        const std::size_t place = std::string_view("ACGTU").find(Uppercase(letters.substr(i, 1)));
        const int letter = place == std::string_view::npos ? kUnknown : std::min(static_cast<int>(place), 3);
        EXPECT_EQ(bases[i], letter | (InRange(letters[i], 'a', 'z') ? kRepeat : 0)) << static_cast<int>(letters[i]);
      }
    });
  });
}

TEST(Bases, UnpacksAsDefined) {
  OnEachInstructionSet([] {
    ForAll(50, [](Random& random, int size) {
      std::vector<std::uint8_t> packed(static_cast<std::size_t>(size) * 3);
      for (std::uint8_t& byte : packed) byte = random.Below(256);
      constexpr std::array<Base, 4> kLetters = {3, 1, 0, 2};
      std::vector<Base> bases(4 * packed.size());
      UnpackBases(packed, kLetters, bases.data());
      for (std::size_t i = 0; i < bases.size(); ++i)
        EXPECT_EQ(bases[i], kLetters[(packed[i / 4] >> (6 - i % 4 * 2)) & 3]);
    });
  });
}

TEST(Bases, CountsFlagsAsDefined) {
  OnEachInstructionSet([] {
    ForAll(50, [](Random& random, int size) {
      const std::vector<Base> bases = EncodeBases(AwkwardDna(random, static_cast<std::size_t>(size) * 9));
      const std::int64_t start = random.Below(std::ssize(bases) + 1);
      const std::array spans = {Span{start, start + random.Below(std::ssize(bases) - start + 1)}};
      for (const Base flag : {kUnknown, kRepeat}) {
        EXPECT_THAT(CountFlagged(bases, flag, spans),
                    ElementsAre(std::ranges::count_if(Slice(Bases(bases), spans[0]),
                                                      [&](Base base) { return (base & flag) != 0; })));
      }
    });
  });
}

TEST(Bases, ReverseComplementsAsDefined) {
  ForAll(50, [](Random& random, int size) {
    const std::string letters = AwkwardDna(random, size);
    EXPECT_EQ(ReverseComplement(EncodeBases(letters)), EncodeBases(OtherStrand(letters)));
  });
}

TEST(Shuffle, KeepsEveryPairCount) {
  const auto pairs = [](const std::string& letters) {
    std::map<std::string, int> counts;
    for (std::size_t i = 1; i < letters.size(); ++i) ++counts[Uppercase(letters.substr(i - 1, 2))];
    return counts;
  };
  ForAll(200, [&](Random& random, int size) {
    const std::vector<Base> bases = EncodeBases(AwkwardDna(random, size));
    EXPECT_EQ(pairs(DecodeBases(ShuffleDinucleotides(bases, random))), pairs(DecodeBases(bases)));
  });
}

TEST(Shuffle, IsUniform) {
  Random random(1);
  std::map<std::string, int> seen;
  for (int i = 0; i < 6000; ++i) ++seen[DecodeBases(ShuffleDinucleotides(EncodeBases("ACAGATA"), random))];
  ASSERT_EQ(seen.size(), 6U);  // the orders of C, G and T
  for (const auto& [letters, count] : seen) EXPECT_NEAR(count, 1000, 120) << letters;
}

}  // namespace cistream::test
