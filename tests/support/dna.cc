#include "support/dna.h"

#include <algorithm>

#include "base/bytes.h"
#include "base/text.h"
#include "formats/genome_file.h"
#include "formats/two_bit_record.h"
#include "support/checks.h"
#include "support/files.h"

namespace cistream::test {

std::string RandomDna(Random& random, std::size_t length, int gc_percent) {
  std::string letters(length, 'N');
  for (char& letter : letters) letter = (random.Below(100) < gc_percent ? "GC" : "AT")[random.Below(2)];
  return letters;
}

std::string AwkwardDna(Random& random, std::size_t length) {
  std::string letters;
  while (letters.size() < length) {
    std::string piece = RandomDna(random, 1 + random.Below(40U));
    switch (random.Below(12)) {
      case 0:
        piece = piece.substr(0, 1 + random.Below(3U));
        for (int doublings = random.Below(8); doublings > 0; --doublings) piece += piece;
        break;
      case 1:
        piece += OtherStrand(piece);
        break;
      case 2:
        piece = Lowercase(piece);
        break;
      case 3:
        piece.assign(1 + random.Below(4U), "NnRy"[random.Below(4)]);
        break;
      default:
        break;
    }
    letters += piece;
  }
  return letters.substr(0, length);
}

std::string OtherStrand(std::string_view letters) {
  constexpr std::string_view kPairs = "ATCGatcg";
  std::string other(letters.rbegin(), letters.rend());
  for (char& letter : other) {
    if (const std::size_t place = kPairs.find(letter); place != std::string_view::npos) letter = kPairs[place ^ 1];
  }
  return other;
}

std::string AsFasta(const std::vector<NamedSequence>& sequences, std::size_t width) {
  std::string text;
  for (const auto& [name, letters] : sequences) {
    text += ">" + name + "\n";
    for (std::size_t i = 0; i < letters.size(); i += width) text += letters.substr(i, width) + "\n";
  }
  return text;
}

std::shared_ptr<const Genome> GenomeOf(const std::vector<NamedSequence>& contigs) {
  const Folder folder;
  return Must(OpenGenomeFile(folder.Write("genome.fa", AsFasta(contigs)), "genome.fa", Task()));
}

std::string TwoBitOfCopies(Bases bases, std::uint32_t copies) {
  std::string file;
  AppendBytes(file, U32{0x1A412743}, U32{0}, copies, U32{0});
  for (U32 copy = 100; copy < 100 + copies; ++copy)
    AppendBytes(file.append(fmt::format("\x04z{}", copy)), U32{16 + 9 * copies});
  TwoBitPacker packer;
  packer.Append(bases);
  return file + packer.Finish();
}

v1::Records SequenceRecords(const std::vector<std::string>& sequences) {
  v1::Records batch;
  for (const std::string& letters : sequences) {
    v1::Record& record = *batch.add_records();
    record.set_name(fmt::format("s{}", batch.records_size()));
    record.set_sequence(letters);
  }
  return batch;
}

v1::Record RegionRecord(const std::string& contig, std::int64_t start, std::int64_t end) {
  v1::Record record;
  record.mutable_region()->set_contig(contig);
  record.mutable_region()->set_start(start);
  record.mutable_region()->set_end(end);
  return record;
}

const World& World::Get() {
  static const World world = [] {
    World made;
    Random random(7);
    for (const char* const name : {"chr1", "chr2", "chr10"}) {
      std::string letters(700, 'N');
      for (int block = 0; block < 400; ++block) {
        const std::string piece = RandomDna(random, 500, 35 + random.Below(30));
        letters += random.Below(4) == 0 ? Lowercase(piece) : piece;
      }
      letters.replace(100'000, 900, 900, 'N');
      for (std::int64_t start = 2000; start < 198'000; start += 2500) {
        const Peak peak = {made.contigs.size(), start, start + 180 + random.Below(140), start + 60 + random.Below(60)};
        letters.replace(peak.summit - 20 + random.Below(30), kMotif.size(),
                        random.Below(2) == 0 ? std::string(kMotif) : OtherStrand(kMotif));
        made.peaks.push_back(peak);
      }
      made.contigs.push_back({name, letters});
    }
    made.contigs.push_back({"chrM", RandomDna(random, 120)});
    return made;
  }();
  return world;
}

std::string World::NarrowPeak() const {
  std::string text;
  for (std::size_t i = 0; i < peaks.size(); ++i) {
    const Peak& peak = peaks[i];
    text += fmt::format("{}\t{}\t{}\tpeak{}\t500\t.\t{}.5\t-1\t-1\t{}\n", contigs[peak.contig].name, peak.start,
                        peak.end, i, i, peak.summit - peak.start);
  }
  return text;
}

std::string World::Letters(std::string_view contig, std::int64_t start, std::int64_t end) const {
  return std::ranges::find(contigs, contig, &NamedSequence::name)->letters.substr(start, end - start);
}

}  // namespace cistream::test
