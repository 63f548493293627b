#include "model/word_model.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/text.h"
#include "words/span_sums.h"
#include "words/word_list.h"

namespace cistream {
namespace {

struct NamedKernel {
  KernelType type;
  std::string_view name;
  std::string_view number;
};

constexpr std::array<NamedKernel, 6> kKernels = {{{KernelType::kSpectrum, "spectrum", "spectrum"},
                                                  {KernelType::kMismatch, "mismatch", "mismatch"},
                                                  {KernelType::kGappedCounts, "gkm_cnt", "0"},
                                                  {KernelType::kFullEstimate, "gkm_estfull", "1"},
                                                  {KernelType::kTruncatedEstimate, "gkm_esttrunc", "2"},
                                                  {KernelType::kCentreWeighted, "wgkm", "4"}}};

constexpr std::size_t StrandMergedWords(int length) {
  return (TableSize(length) + (length % 2 == 0 ? TableSize(length / 2) : 0)) / 2;
}

template <typename Numbers>
bool AllFinite(const Numbers& numbers) {
  return std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); });
}

}  // namespace

StatusOr<KernelType> ParseKernelType(std::string_view name) {
  for (const NamedKernel& kernel : kKernels) {
    if (name == kernel.name || name == kernel.number) return kernel.type;
  }
  return BadInput(
      "there is no kernel {} to train; use spectrum, mismatch, 0 (gkm_cnt), 1 (gkm_estfull), 2 (gkm_esttrunc) or 4 "
      "(wgkm)",
      Quoted(name));
}

std::string_view KernelName(KernelType type) { return std::ranges::find(kKernels, type, &NamedKernel::type)->name; }

StatusOr<std::unique_ptr<WordModel>> WordModel::FromSvm(const WordKernel& kernel, const WordSvm& svm) {
  v1::WordPredictor stored;
  stored.set_kernel(std::string(KernelName(kernel.options().type)));
  stored.set_word_length(kernel.word_length());
  stored.set_informative(kernel.options().informative);
  stored.set_mismatches(kernel.options().mismatches);
  stored.set_bias(svm.bias);
  if (kernel.is_spectrum()) {
    WordTable table(kernel);
    table.Assign(svm.support, Summing::kExact);
    for (const WeightedWord& word : WeighWords(table)) stored.add_word_weights(word.weight);
  } else {
    TwoBitPacker packer;
    std::vector<Base> upper_case;
    for (const WeightedSequence& sequence : svm.support) {
      AssignWithoutCase(sequence.bases, upper_case);
      packer.Append(upper_case);
      stored.add_support_lengths(static_cast<std::uint32_t>(upper_case.size()));
      stored.add_support_weights(sequence.weight);
    }
    stored.set_support(packer.Finish());
  }
  return Load(std::move(stored));
}

StatusOr<std::unique_ptr<WordModel>> WordModel::Load(v1::WordPredictor stored) {
  ASSIGN_OR_RETURN(const KernelType type, ParseKernelType(stored.kernel()));
  ASSIGN_OR_RETURN(const WordKernel kernel,
                   WordKernel::Create({type, stored.word_length(), stored.informative(), stored.mismatches()}));
  if (!std::isfinite(stored.bias()) || !AllFinite(stored.word_weights()) || !AllFinite(stored.support_weights())) {
    return BadInput("the model has weights that are not finite numbers");
  }
  std::unique_ptr<WordModel> model(new WordModel(kernel, std::move(stored)));
  const v1::WordPredictor& kept = model->stored_;
  bool consistent = static_cast<std::size_t>(kept.word_weights_size()) == StrandMergedWords(kernel.word_length());
  if (!kernel.is_spectrum()) {
    ASSIGN_OR_RETURN(model->support_, TwoBitRecord::Parse(kept.support()));
    const auto& lengths = kept.support_lengths();
    consistent = lengths.size() == kept.support_weights_size() &&
                 std::accumulate(lengths.begin(), lengths.end(), std::int64_t{0}) == model->support_.length();
  }
  if (!consistent) return BadInput("the model's weights do not fit its words");
  return model;
}

WordTable WordModel::BuildTable() const {
  WordTable table(kernel_);
  if (kernel_.is_spectrum()) {
    auto weight = stored_.word_weights().begin();
    ForEachWord(kernel_.word_length(), [&](Spelling /*word*/, WordCode code) { table.Set(code, *weight++); });
    return table;
  }
  std::vector<Base> bases(static_cast<std::size_t>(support_.length()));
  support_.Unpack({0, support_.length()}, bases.data());
  std::vector<WeightedSequence> terms;
  Bases rest = bases;
  for (int i = 0; i < stored_.support_lengths_size(); ++i) {
    terms.push_back({rest.first(stored_.support_lengths(i)), stored_.support_weights(i)});
    rest = rest.subspan(stored_.support_lengths(i));
  }
  table.Assign(terms, Summing::kExact);
  return table;
}

const WordTable& WordModel::table() const {
  std::call_once(table_built_, [&] { table_ = BuildTable(); });
  return *table_;
}

// With a negative pair weight, a repeat can have no norm and so no score.
std::optional<int> WordModel::shortest_scored() const {
  return OptionalIf(std::ranges::min(kernel_.pair_weights()) >= 0, kernel_.word_length());
}

std::size_t WordModel::MemoryUse() const {
  return stored_.SpaceUsedLong() + TableSize(kernel_.word_length()) * sizeof(float);
}

StatusOr<std::vector<float>> WordModel::ScoreKnown(const Tile& tile, std::span<const Span> spans,
                                                   const Task& task) const {
  std::vector<float> scores(spans.size());
  std::ranges::transform(MeasureSpans(kernel_, &table(), tile.bases, spans, task), scores.begin(), [&](SpanSums sums) {
    return sums.self > 0 ? static_cast<float>(sums.table / std::sqrt(sums.self) + stored_.bias()) : kNoScore;
  });
  RETURN_IF_ERROR(task.Check());
  return scores;
}

}  // namespace cistream
