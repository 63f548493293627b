#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "dna/bases.h"

namespace cistream {

// Many sequences, end to end in one block of memory. Adding one invalidates views of the others.
class SequenceSet {
 public:
  [[nodiscard]] std::size_t size() const { return spans_.size(); }
  Bases operator[](std::size_t i) const { return Slice(bases(), spans_[i]); }

  [[nodiscard]] Bases bases() const { return bases_; }
  [[nodiscard]] std::span<const Span> spans() const { return spans_; }

  void Reserve(std::size_t total_bases) { bases_.reserve(total_bases); }

  void Add(Bases sequence) {
    AddBlank(0);
    std::ranges::copy(sequence, Extend(sequence.size()).begin());
  }

  // Adds bases to the last sequence, and returns them to be filled in.
  std::span<Base> Extend(std::size_t length) {
    bases_.resize(bases_.size() + length);
    spans_.back().end = std::ssize(bases_);
    return std::span(bases_).last(length);
  }

  // Adds a sequence to be filled in through Edit.
  void AddBlank(std::size_t length) {
    spans_.push_back({std::ssize(bases_), std::ssize(bases_)});
    Extend(length);
  }

  std::span<Base> Edit(std::size_t i) { return Slice(std::span(bases_), spans_[i]); }

 private:
  std::vector<Base> bases_;
  std::vector<Span> spans_;
};

}  // namespace cistream
