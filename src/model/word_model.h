#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string_view>

#include "cistream/v1/file.pb.h"
#include "formats/two_bit_record.h"
#include "model/model.h"
#include "words/word_svm.h"

namespace cistream {

// Kernels as users and model files name them. LS-GKM's numbers are accepted too.
StatusOr<KernelType> ParseKernelType(std::string_view name);
std::string_view KernelName(KernelType type);

// A trained word SVM.
class WordModel : public Model {
 public:
  static StatusOr<std::unique_ptr<WordModel>> FromSvm(const WordKernel& kernel, const WordSvm& svm);

  // Checks `stored` in full, since it may come from any file.
  static StatusOr<std::unique_ptr<WordModel>> Load(v1::WordPredictor stored);

  // Built on first use.
  [[nodiscard]] const WordTable& table() const;

  [[nodiscard]] std::optional<int> shortest_scored() const override;
  [[nodiscard]] const WordModel* words() const override { return this; }
  [[nodiscard]] std::size_t MemoryUse() const override;
  void Save(v1::Predictor& predictor) const override { *predictor.mutable_words() = stored_; }

 private:
  WordModel(WordKernel kernel, v1::WordPredictor stored) : kernel_(std::move(kernel)), stored_(std::move(stored)) {}

  [[nodiscard]] StatusOr<std::vector<float>> ScoreKnown(const Tile& tile, std::span<const Span> spans,
                                                        const Task& task) const override;
  [[nodiscard]] WordTable BuildTable() const;

  WordKernel kernel_;
  v1::WordPredictor stored_;
  TwoBitRecord support_;  // a view of stored_
  mutable std::once_flag table_built_;
  mutable std::optional<WordTable> table_;
};

}  // namespace cistream
