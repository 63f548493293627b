#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "analysis/record_set.h"
#include "base/task.h"
#include "cistream/v1/job.pb.h"
#include "model/dataset.h"

namespace cistream {

inline constexpr std::int64_t kMaxExamples = 5'000'000;
inline constexpr std::int64_t kMaxExampleBases = 4'000'000'000;

struct ExampleCounts {
  std::int64_t examples = 0;
  std::int64_t bases = 0;
};

// Collects a user's positives, and negatives if there are any, and turns them into two classes of examples.
class Examples {
 public:
  // `genome` may be null.
  static StatusOr<Examples> Create(v1::ExampleSettings settings, std::shared_ptr<const Genome> genome);

  // These fail at the first bad record, and as soon as the examples would pass a limit.
  Status AddPositives(const v1::Records& batch) { return Add(batch, positives_); }
  Status AddNegatives(const v1::Records& batch) { return Add(batch, negatives_ ? *negatives_ : negatives_.emplace()); }
  Status AddExcluded(const v1::Records& batch);

  // With the negatives that will be drawn.
  [[nodiscard]] ExampleCounts ExpectedCounts() const;

  // An upper estimate of the bytes that those take.
  [[nodiscard]] std::int64_t Memory() const {
    const ExampleCounts counts = ExpectedCounts();
    return 400 * counts.examples + 2 * counts.bases + 3 * excluded_.Memory();
  }

  // Prepares the positives, and returns matching regions of the genome.
  StatusOr<std::vector<Locus>> DrawNegatives(int shortest, Task& task);

  // Prepares both classes, drawing or shuffling negatives if none were given. Each example has a run of `shortest`
  // known bases. The result refers to this object.
  StatusOr<Dataset> Prepare(int shortest, Task& task);

  // Of a prepared example.
  [[nodiscard]] const std::string& NameOf(std::size_t example) const;

  [[nodiscard]] const Genome* genome() const { return genome_.get(); }

  // What became of the input.
  [[nodiscard]] const v1::ModelInfo& history() const { return history_; }

 private:
  Examples() = default;

  Status Add(const v1::Records& batch, RecordSet& to);
  Status PrepareGiven(int shortest, Task& task);
  [[nodiscard]] double ratio() const { return settings_.has_ratio() ? settings_.ratio() : 1; }
  Status AddDrawnNegatives(int shortest, Task& task);
  std::vector<std::uint32_t> AddShuffledNegatives(Task& task);

  v1::ExampleSettings settings_;
  std::shared_ptr<const Genome> genome_;
  RecordSet positives_;
  std::optional<RecordSet> negatives_;
  RegionCollector excluded_;
  std::vector<Locus> taken_;  // by the records given
  v1::ModelInfo history_;
};

}  // namespace cistream
