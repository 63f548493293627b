#include "motifs/affinity.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "motifs/weight_matrix.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "motifs/affinity.cc"
#include <hwy/foreach_target.h>

#include "base/simd-inl.h"

#if HWY_ARCH_X86
#include <xmmintrin.h>
#endif

HWY_BEFORE_NAMESPACE();
namespace cistream::HWY_NAMESPACE {
namespace {

using Batch = AffinityModel::Batch;

// Adds the sites that start at the first `count` of `triples`, where `room` known bases lie ahead of the first.
void AffinityKernel(const Batch& batch, const std::uint8_t* triples, std::size_t count, std::size_t room,
                    double* sums) {
#if HWY_ARCH_X86
  const unsigned mode =
      _mm_getcsr();  // most products underflow, which is very slow on some processors unless they become 0
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
#endif
  const FloatTag d;
  const std::size_t groups = batch.factors.size() / 64;
  for (std::size_t lane = 0; lane < batch.motifs.size(); lane += kFloatLanes) {
    const auto widths = hn::LoadU(d, &batch.widths[lane]);
    auto left = hn::Set(d, static_cast<float>(std::min(room, count + kMaxMotifWidth)));
    auto sum = hn::Zero(d);
    for (std::size_t i = 0; i < count; ++i, left -= hn::Set(d, 1)) {
      auto forward = hn::Load(d, &batch.factors[triples[i]].forward[lane]);
      auto reverse = hn::Load(d, &batch.factors[triples[i]].reverse[lane]);
      for (std::size_t group = 1; group < groups; ++group) {
        const Batch::Factors& factors = batch.factors[64 * group + triples[i + 3 * group]];
        forward *= hn::Load(d, &factors.forward[lane]);
        reverse *= hn::Load(d, &factors.reverse[lane]);
      }
      // The chance of binding on one strand or the other, with one division and no cancellation.
      const auto odds = hn::MulAdd(forward, reverse, forward + reverse);
      sum += hn::IfThenElseZero(widths <= left, odds / (odds + hn::Set(d, 1)));
    }
    HWY_ALIGN std::array<float, kFloatLanes> lanes;
    hn::Store(sum, d, lanes.data());
    for (std::size_t i = 0; i < std::min(kFloatLanes, batch.motifs.size() - lane); ++i)
      sums[batch.motifs[lane + i]] += lanes[i];
  }
#if HWY_ARCH_X86
  _mm_setcsr(mode);
#endif
}

}  // namespace
}  // namespace cistream::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cistream {
namespace {

HWY_EXPORT(AffinityKernel);

// exp(-energy) of each base at each position.
std::vector<MotifColumn> BoltzmannFactors(const Motif& motif, const MotifColumn& background) {
  constexpr double kLambda = 0.7;
  std::vector<MotifColumn> factors;
  for (const MotifColumn& counts : motif.counts) {
    const auto commonest = static_cast<std::size_t>(std::ranges::max_element(counts) - counts.begin());
    MotifColumn& column = factors.emplace_back();
    for (std::size_t base = 0; base < 4; ++base) {
      column[base] = std::pow((counts[base] + 1) / (counts[commonest] + 1) * background[commonest] / background[base],
                              1 / kLambda);
    }
  }
  return factors;
}

void FillLane(const Motif& motif, const MotifColumn& background, std::size_t lane, AffinityModel::Batch& batch) {
  const std::vector<MotifColumn> factors = BoltzmannFactors(motif, background);
  const std::size_t width = factors.size();
  const double best_odds = std::exp(0.584 * static_cast<double>(width) - 5.66);
  batch.widths[lane] = static_cast<float>(width);
  for (std::size_t entry = 0; entry < batch.factors.size(); ++entry) {
    double forward = entry < 64 ? best_odds : 1;
    double reverse = forward;
    for (std::size_t i = 0, position = entry / 64 * 3; i < 3 && position < width; ++i, ++position) {
      const std::size_t base = entry >> (4 - 2 * i) & 3;
      forward *= factors[position][base];
      reverse *= factors[width - 1 - position][3 - base];
    }
    batch.factors[entry].forward[lane] = forward < 1e-37 ? 0 : static_cast<float>(forward);
    batch.factors[entry].reverse[lane] = reverse < 1e-37 ? 0 : static_cast<float>(reverse);
  }
}

}  // namespace

AffinityModel::AffinityModel(std::span<const Motif> motifs, double gc) : size_(motifs.size()) {
  std::vector<std::size_t> order(motifs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return motifs[i].width(); });
  for (const std::size_t index : order) {
    if (batches_.empty() || batches_.back().motifs.size() == Batch::kLanes) {
      batches_.emplace_back().factors.resize(64 * ((motifs[index].counts.size() + 2) / 3));
    }
    FillLane(motifs[index], BackgroundOf(gc), batches_.back().motifs.size(), batches_.back());
    batches_.back().motifs.push_back(index);
  }
}

StatusOr<std::vector<float>> AffinityModel::Affinities(Bases bases, const Task& task) const {
  constexpr std::int64_t kPiece = 2048;  // short enough for float sums, and long enough to be worth loading the tables
  std::vector<double> sums(size_);
  std::array<std::uint8_t, kPiece + kMaxMotifWidth + 3> triples{};
  const ScanText text(bases);
  text.ForEachKnownPart({0, std::ssize(bases)}, [&](Span part) {
    for (std::int64_t first = part.start; first < part.end && !task.Cancelled(); first += kPiece) {
      const auto room = static_cast<std::size_t>(part.end - first);
      const std::uint8_t* const pairs = text.pairs() + first;
      for (std::size_t i = 0; i < std::min(room, triples.size()); ++i)
        triples[i] = pairs[i] << 2 | (pairs[i + 1] & kLetterBits);
      for (const Batch& batch : batches_) {
        HWY_DYNAMIC_DISPATCH(AffinityKernel)(batch, triples.data(), std::min<std::size_t>(kPiece, room), room,
                                             sums.data());
      }
    }
  });
  RETURN_IF_ERROR(task.Check());
  return std::vector<float>(sums.begin(), sums.end());
}

}  // namespace cistream
#endif
