// Every vector kernel of the word engine against its plain definition, on each instruction set.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/parallel.h"
#include "support/checks.h"
#include "support/dna.h"
#include "support/plain_kernel.h"
#include "words/span_sums.h"
#include "words/word_list.h"
#include "words/word_svm.h"

namespace cistream::test {
namespace {

WordKernel RandomKernel(Random& random, int longest) {
  const auto type = static_cast<KernelType>(random.Below(6));
  const int length = kMinWordLength + random.Below(longest - kMinWordLength + 1);
  const int mismatches = random.Below(std::min(length, type == KernelType::kMismatch ? 4 : 5));
  return Must(WordKernel::Create({type, length, 1 + random.Below(length), mismatches}));
}

// Rounding errors scale with the largest sums in the table, not with the result.
double Tolerance(const WordKernel& kernel, std::string_view x, std::string_view y) {
  const double scale = kernel.pair_weights()[0] * (kernel.weighs_positions() ? 2500.0 : 1.0);
  return 2e-5 * scale * static_cast<double>(x.size() + 1) + 2e-6 * scale * static_cast<double>(x.size() * y.size());
}

}  // namespace

TEST(WordEngine, EncodesEachWordOnItsLesserStrand) {
  OnEachInstructionSet([] {
    ForAll(100, [](Random& random, int size) {
      const int length = kMinWordLength + random.Below(10);
      const std::string letters = AwkwardDna(random, random.Below(size * size / 3 + 15));
      std::vector<WordCode> codes(letters.size() + kCodePadding);
      EncodeWords(EncodeBases(letters), length, codes.data());
      for (std::size_t i = 0; i + length <= letters.size(); ++i) {
        const std::string word = Uppercase(letters.substr(i, length));
        if (word.find_first_not_of("ACGT") != std::string::npos) {
          EXPECT_EQ(codes[i], NoWord(length));
          continue;
        }
        const WordCode other = CodeOfWord(EncodeBases(OtherStrand(word)));
        EXPECT_EQ(Mirror(other, length), CodeOfWord(EncodeBases(word)));
        EXPECT_EQ(codes[i], std::min(other, Mirror(other, length)));
      }
    });
  });
}

TEST(WordEngine, FiltersAndSumsCodesAsDefined) {
  OnEachInstructionSet([] {
    ForAll(50, [](Random& random, int size) {
      std::vector<float> table(64);
      std::iota(table.begin(), table.end(), 1.0F);
      const std::size_t count = static_cast<std::size_t>(size) * 13;
      std::vector<WordCode> codes(count + kCodePadding, 1U << 30);
      std::generate_n(codes.begin(), count, [&] { return random.Below(64U); });
      std::vector<WordCode> expected(codes.begin(), codes.begin() + static_cast<std::ptrdiff_t>(count));
      EXPECT_EQ(SumTableEntries(table.data(), {codes.data(), count}),
                std::accumulate(expected.begin(), expected.end(), count));
      std::erase_if(expected, [](WordCode code) { return (code & 12) != 4; });
      EXPECT_TRUE(std::ranges::equal(KeepMatchingCodes({codes.data(), count}, 12, 4), expected));
    });
  });
}

TEST(WordEngine, TablesGiveTheDoubleSum) {
  OnEachInstructionSet([] {
    ForAll(40, [](Random& random, int size) {
      const WordKernel kernel = RandomKernel(random, size > 60 ? kMaxWordLength : 9);
      const std::string x = AwkwardDna(random, 12 + size);
      const std::string y = AwkwardDna(random, size) + x.substr(size / 2);
      const std::vector<Base> x_bases = EncodeBases(x);
      const std::vector<Base> y_bases = EncodeBases(y);
      WordTable table(kernel);
      for (const Summing summing : {Summing::kExact, Summing::kFast}) {
        table.Assign(std::array{WeightedSequence{x_bases, 0.5}, WeightedSequence{y_bases, -1}}, summing);
        EXPECT_NEAR(table.Sum(x_bases), 0.5 * PlainKernel(kernel, x, x) - PlainKernel(kernel, x, y),
                    Tolerance(kernel, x, y));
      }
    });
  });
}

TEST(WordEngine, SpansGiveTheDoubleSumHoweverTheyOverlap) {
  OnEachInstructionSet([] {
    ForAll(60, [](Random& random, int size) {
      const WordKernel kernel = RandomKernel(random, size > 60 ? kMaxWordLength : 8);
      const std::string letters = AwkwardDna(random, 20 + size * 4);
      const std::vector<Base> bases = EncodeBases(letters);
      WordTable table(kernel);
      table.Assign(std::array{WeightedSequence{Bases(bases).first(20), 1}}, Summing::kExact);
      std::vector<Span> spans;
      const std::int64_t width = 1 + random.Below(std::ssize(bases));
      const std::int64_t step = 1 + random.Below(width + 5);
      for (std::int64_t start = 0; start + width <= std::ssize(bases) && spans.size() < 5; start += step)
        spans.push_back({start, start + width});
      spans.push_back({random.Below(10), 10 + random.Below(std::ssize(bases) - 9)});
      const std::vector<SpanSums> sums = MeasureSpans(kernel, &table, bases, spans);
      for (std::size_t i = 0; i < spans.size(); ++i) {
        const std::string x = letters.substr(spans[i].start, spans[i].size());
        const double self = PlainKernel(kernel, x, x);
        EXPECT_NEAR(sums[i].self, self, 1e-5 * std::abs(self) + Tolerance(kernel, x, "") / 10);
        EXPECT_NEAR(sums[i].table, PlainKernel(kernel, x, letters.substr(0, 20)),
                    Tolerance(kernel, x, letters.substr(0, 20)));
      }
    });
  });
}

TEST(WordEngine, LongSequencesAndTandemRepeatsKeepTheirNorms) {
  const WordKernel kernel = Must(WordKernel::Create({KernelType::kTruncatedEstimate, 6, 4, 2}));
  Random random(1);
  const std::string letters = AwkwardDna(random, 1300) + std::string(900, 'A');
  const std::vector<Base> bases = EncodeBases(letters);
  const double expected = PlainKernel(kernel, letters, letters);
  const Span whole = {0, std::ssize(bases)};
  EXPECT_NEAR(MeasureSpans(kernel, nullptr, bases, std::array{whole})[0].self, expected,
              1e-6 * expected);  // by a table
  EXPECT_NEAR(MeasureSpans(kernel, nullptr, bases, std::array{whole, whole})[1].self, expected,
              1e-6 * expected);  // by pairs
}

TEST(WordEngine, ListsEachWordOnceWithItsOwnScore) {
  ForAll(20, [](Random& random, int /*size*/) {
    WordKernel kernel = RandomKernel(random, 5);
    while (kernel.options().type == KernelType::kFullEstimate) kernel = RandomKernel(random, 5);
    const std::string support = RandomDna(random, 30);
    WordTable table(kernel);
    table.Assign(std::array{WeightedSequence{EncodeBases(support), 1}}, Summing::kExact);
    std::string previous;
    std::size_t both_strands = 0;
    for (const WeightedWord& word : WeighWords(table)) {
      const std::string letters = Spell(word.word, kernel.word_length());
      EXPECT_TRUE(std::exchange(previous, letters) < letters && letters <= OtherStrand(letters));
      both_strands += letters == OtherStrand(letters) ? 1 : 2;
      const double expected = PlainKernel(kernel, letters, support) / std::sqrt(PlainKernel(kernel, letters, letters));
      EXPECT_NEAR(word.weight, expected, 1e-3 + 1e-4 * std::abs(expected));
    }
    EXPECT_EQ(both_strands, TableSize(kernel.word_length()));
  });
}

// The conditions of Karush, Kuhn and Tucker, on a kernel matrix that is computed plainly.
TEST(WordSvm, ReachesTheOptimum) {
  ForAll(25, [](Random& random, int size) {
    const WordKernel kernel = RandomKernel(random, 8);
    const double cost = std::pow(10, random.Below(4) - 2);
    std::vector<std::string> letters;
    SequenceSet set;
    std::vector<double> costs;
    for (int i = 0; i < 2 + size / 3; ++i) {
      letters.push_back(i > 3 && i % 7 == 0 ? letters[i - 1] : RandomDna(random, 12) + AwkwardDna(random, 25));
      set.Add(EncodeBases(letters.back()));
      costs.push_back(i % 3 == 0 ? cost : -cost / 2);
    }
    std::vector<Bases> sequences(set.size());
    for (std::size_t i = 0; i < set.size(); ++i) sequences[i] = set[i];
    Task task;
    const WordSvm svm = Must(TrainWordSvm(kernel, sequences, costs, task));

    double total = 0;
    for (std::size_t i = 0; i < set.size(); ++i) {
      const double norm = std::sqrt(PlainKernel(kernel, letters[i], letters[i]));
      if (std::isnan(norm)) return;
      double score = svm.bias;
      double coefficient = 0;
      for (const WeightedSequence& support : svm.support) {
        score += support.weight * PlainKernel(kernel, letters[i], DecodeBases(support.bases)) / norm;
        if (support.bases.data() == set[i].data()) coefficient = support.weight * norm;
      }
      total += coefficient;
      const double margin = std::copysign(1.0, costs[i]) * score;
      const double used = coefficient / costs[i];
      EXPECT_TRUE(InRange(used, 0, 1 + 1e-4)) << used;
      EXPECT_TRUE(used > 1 - 1e-4 || margin > 1 - 0.002) << margin;
      EXPECT_TRUE(used == 0 || margin < 1 + 0.002) << margin;
    }
    EXPECT_NEAR(total, 0, 1e-4);
  });
}

}  // namespace cistream::test
