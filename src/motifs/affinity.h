#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/task.h"
#include "dna/bases.h"
#include "formats/motif_file.h"

namespace cistream {

// TRAP (Roider et al. 2007): the expected number of a factor's molecules that a sequence binds, on either strand.
// Immutable.
class AffinityModel {
 public:
  // `gc` is that of the background.
  AffinityModel(std::span<const Motif> motifs, double gc);

  [[nodiscard]] std::size_t size() const { return size_; }

  // One per motif. Sites that touch an unknown base are skipped, and those that bind less than 1e-38 count as 0.
  [[nodiscard]] StatusOr<std::vector<float>> Affinities(Bases bases, const Task& task) const;

  // Motifs of like width, one to each lane. A site's odds of being bound are a product of one factor per three bases.
  struct Batch {
    static constexpr std::size_t kLanes = 16;
    struct alignas(64) Factors {
      std::array<float, kLanes> forward;
      std::array<float, kLanes> reverse;
    };

    std::vector<std::size_t> motifs;
    std::array<float, kLanes> widths{};
    std::vector<Factors> factors;  // 64 for each three positions of the widest
  };

 private:
  std::size_t size_;
  std::vector<Batch> batches_;
};

}  // namespace cistream
