#include "motifs/modules.h"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <set>

#include "base/parallel.h"
#include "motifs/comparison.h"
#include "motifs/enrichment.h"

namespace cistream {
namespace {

constexpr std::size_t kMembers = 40;
constexpr std::size_t kPairsExtended = 20;

// Thresholds are tried where these shares of the positives pass.
constexpr std::array kPassingShares = {0.15, 0.3, 0.45, 0.6, 0.72, 0.84, 0.93};

// One bit for each sequence of the negatives, and of the positives.
using SequenceBits = std::array<std::vector<std::uint64_t>, 2>;

struct Member {
  std::size_t motif = 0;
  std::vector<std::pair<std::int32_t, SequenceBits>> levels;  // thresholds, and the sequences that reach them
};

Member MakeMember(const Contrast& contrast, std::size_t motif, std::span<const SiteSummary> sites) {
  std::array<std::vector<std::int32_t>, 2> scores;
  for (std::size_t i = 0; i < sites.size(); ++i)
    scores[static_cast<std::size_t>(contrast.labels[i])].push_back(sites[i].best.score);
  std::vector<std::int32_t> descending = scores[1];
  std::ranges::sort(descending, std::greater());
  Member member = {motif, {}};
  for (const double share : kPassingShares) {
    auto& [threshold, bits] = member.levels.emplace_back();
    threshold =
        std::max(kNoSite + 1, descending[static_cast<std::size_t>(share * static_cast<double>(descending.size()))]);
    for (std::size_t label = 0; label < 2; ++label) {
      bits[label].resize(scores[label].size() / 64 + 1);
      for (std::size_t i = 0; i < scores[label].size(); ++i)
        bits[label][i / 64] |= static_cast<std::uint64_t>(scores[label][i] >= threshold) << (i % 64);
    }
  }
  return member;
}

// Tries every combination of the members' thresholds. `sizes` has the sizes of the classes.
Module BestThresholds(std::span<const Member* const> members, const TwoByTwo& sizes) {
  Module best = {.searched = sizes};
  Module trial = best;
  std::vector<SequenceBits> passing(members.size());
  const auto choose = [&](const auto& self, std::size_t depth) -> void {
    for (const auto& [threshold, bits] : members[depth]->levels) {
      trial.members.resize(depth);
      trial.members.emplace_back(members[depth]->motif, threshold);
      passing[depth] = bits;
      for (std::size_t label = 0; label < 2 && depth > 0; ++label) {
        std::ranges::transform(bits[label], passing[depth - 1][label], passing[depth][label].begin(), std::bit_and());
      }
      if (depth + 1 < members.size()) {
        self(self, depth + 1);
        continue;
      }
      const auto count = [](std::span<const std::uint64_t> words) {
        return std::transform_reduce(words.begin(), words.end(), std::int64_t{0}, std::plus(),
                                     std::popcount<std::uint64_t>);
      };
      trial.searched.negatives_with = count(passing[depth][0]);
      trial.searched.positives_with = count(passing[depth][1]);
      if (best.members.empty() || trial.searched.Excess() > best.searched.Excess()) best = trial;
    }
  };
  choose(choose, 0);
  return best;
}

StatusOr<std::vector<Module>> BestModules(const std::set<std::vector<const Member*>>& sets, const TwoByTwo& sizes,
                                          const Task& task) {
  const std::vector<std::vector<const Member*>> listed(sets.begin(), sets.end());
  std::vector<Module> modules(listed.size());
  RETURN_IF_ERROR(ParallelTry(listed.size(), 1, [&](std::size_t i) {
    modules[i] = BestThresholds(listed[i], sizes);
    return task.Check();
  }));
  std::ranges::stable_sort(modules, std::greater(), [](const Module& module) { return module.searched.Excess(); });
  return modules;
}

StatusOr<std::vector<Member>> ChooseMembers(const Contrast& contrast, std::span<const Motif> motifs,
                                            std::span<const WeightMatrix> matrices, Task& task) {
  ASSIGN_OR_RETURN(std::vector<Enrichment> ranked, EnrichMotifs(contrast, matrices, task));
  std::ranges::stable_sort(ranked, std::greater(), [](const Enrichment& one) { return one.best.table.Excess(); });
  std::vector<std::size_t> order(ranked.size());
  std::ranges::transform(ranked, order.begin(), &Enrichment::motif);
  const std::vector<std::size_t> groups = GroupSimilar(motifs, order);
  const ScanText text(contrast.sequences.bases());
  std::vector<Member> members;
  for (std::size_t i = 0; i < order.size() && members.size() < kMembers; ++i) {
    if (groups[i] == order[i])
      members.push_back(MakeMember(contrast, order[i], contrast.Summarise(matrices[order[i]], text)));
  }
  if (members.size() < 2) return BadInput("modules need at least two motifs that are not similar");
  return members;
}

void TestOnHeldOut(std::span<Module> modules, const Contrast& held_out, std::span<const WeightMatrix> matrices) {
  const ScanText text(held_out.sequences.bases());
  std::map<std::size_t, std::vector<SiteSummary>> sites;
  for (Module& module : modules) {
    for (const auto& [motif, threshold] : module.members) {
      if (!sites.contains(motif)) sites[motif] = held_out.Summarise(matrices[motif], text);
    }
    module.held_out = held_out.Tabulate([&](std::size_t i) {
      return std::ranges::all_of(
          module.members, [&](const auto& member) { return sites[member.first][i].best.score >= member.second; });
    });
  }
}

}  // namespace

StatusOr<std::vector<Module>> FindModules(const Contrast& searched, const Contrast& held_out,
                                          std::span<const Motif> motifs, std::span<const WeightMatrix> matrices,
                                          std::size_t count, Task& task) {
  ASSIGN_OR_RETURN(const std::vector<Member> members, ChooseMembers(searched, motifs, matrices, task));
  const TwoByTwo sizes = searched.Tabulate([](std::size_t /*i*/) { return false; });
  std::set<std::vector<const Member*>> sets;
  for (std::size_t i = 0; i < members.size(); ++i) {
    for (std::size_t j = i + 1; j < members.size(); ++j) sets.insert({&members[i], &members[j]});
  }
  ASSIGN_OR_RETURN(std::vector<Module> modules, BestModules(sets, sizes, task));

  sets.clear();
  const auto member_of = [&](std::size_t motif) { return &*std::ranges::find(members, motif, &Member::motif); };
  for (const Module& pair : std::span(modules).first(std::min(modules.size(), kPairsExtended))) {
    for (const Member& third : members) {
      const std::set triple = {member_of(pair.members[0].first), member_of(pair.members[1].first), &third};
      if (triple.size() == 3) sets.emplace(triple.begin(), triple.end());
    }
  }
  ASSIGN_OR_RETURN(const std::vector<Module> triples, BestModules(sets, sizes, task));
  modules.resize(std::min(modules.size(), count));
  std::copy_n(triples.begin(), std::min(triples.size(), count), std::back_inserter(modules));
  TestOnHeldOut(modules, held_out, matrices);
  return modules;
}

}  // namespace cistream
