#include <fcntl.h>

#include <cmath>
#include <map>

#include "formats/bbi_reader.h"
#include "formats/big_bed_writer.h"
#include "formats/big_wig_writer.h"
#include "support/bbi_files.h"
#include "support/checks.h"
#include "support/files.h"

namespace cistream::test {
namespace {

ContigList ContigsOf(const std::vector<std::string>& names, std::int64_t length) {
  ContigList contigs;
  for (const std::string& name : names) Must(contigs.Add({name, length}));
  return contigs;
}

// Gives every contig `cells` values from `draw`, in pieces, and reads the file back.
void ExpectBigWigRoundTrip(const ContigList& contigs, Grid grid, std::int64_t cells,
                           const std::function<float()>& draw) {
  File file = Must(File::Scratch());
  BigWigWriter writer(file, contigs, grid);
  std::vector<TrackValue> expected;
  for (const std::int32_t contig : contigs.InNameOrder()) {
    for (std::int64_t first = 0; first < cells; first += 1001) {
      std::vector<float> values(std::min<std::int64_t>(1001, cells - first));
      for (std::int64_t i = 0; i < std::ssize(values); ++i) {
        const std::int64_t start = grid.origin + (first + i) * grid.step;
        values[i] = draw();
        if (std::isfinite(values[i])) expected.push_back({contigs[contig].name, start, start + grid.step, values[i]});
      }
      Must(writer.Add(contig, first, values));
    }
  }
  Must(writer.Finish());
  EXPECT_TRUE(ReadBigWig(file.OwnPath()) == expected);
  ExpectSoundBbi(ReadFile(file.OwnPath()), expected);
}

}  // namespace

TEST(BigWig, RoundTripsWithGapsAndSoundZooms) {
  ForAll(25, [](Random& random, int size) {
    const Grid grid = {random.Below(100), 1 + random.Below(60)};
    const std::int64_t cells = std::int64_t{size} * 150;
    const int gap_every = 2 << random.Below(12);
    ExpectBigWigRoundTrip(
        ContigsOf({"chr1", "chr2", "chr10", "chrX", "chr1_random"}, grid.origin + cells * grid.step + 1), grid, cells,
        [&] { return random.Below(gap_every) == 0 ? NAN : static_cast<float>(random.Below(200) - 150) / 16; });
  });
}

TEST(BigWig, WritesEmptyConstantAndOneValueTracks) {
  const ContigList contigs = ContigsOf({"a"}, 100'000);
  ExpectBigWigRoundTrip(contigs, {}, 0, [] { return 0.0F; });
  ExpectBigWigRoundTrip(contigs, {}, 50, [] { return INFINITY; });
  ExpectBigWigRoundTrip(contigs, {}, 1, [] { return -2.0F; });
  ExpectBigWigRoundTrip(contigs, {}, 100'000, [] { return 0.0F; });
}

TEST(BigWig, TakesSeventyThousandContigs) {
  std::vector<std::string> names(70'000);
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = fmt::format("scaffold_{}", i);
  const ContigList contigs = ContigsOf(names, 100);
  File file = Must(File::Scratch());
  BigWigWriter writer(file, contigs, {0, 50});
  std::vector<TrackValue> expected;
  for (const std::int32_t contig : contigs.InNameOrder()) {
    expected.push_back({contigs[contig].name, 50, 100, static_cast<float>(contig % 7)});
    Must(writer.Add(contig, 1, std::array{expected.back().value}));
  }
  Must(writer.Finish());
  ExpectSoundBbi(ReadFile(file.OwnPath()), expected);
  EXPECT_EQ(Must(BbiReader::Open(file)).contigs().size(), 70'000);
}

TEST(BigBed, RoundTripsOverlappingRowsWithTheirDepth) {
  ForAll(20, [](Random& random, int size) {
    const ContigList contigs = ContigsOf({"chr2", "chr10"}, 100'000);
    File file = Must(File::Scratch());
    constexpr std::array<BedColumn, 1> kExtra = {{{"float", "weight", "A number"}}};
    BigBedWriter writer(file, contigs, {"rows", "Rows", "Score", kExtra, true});
    std::string expected;
    std::vector<TrackValue> depths;
    for (const std::int32_t contig : contigs.InNameOrder()) {
      std::map<std::int64_t, int> depth;
      for (std::int64_t i = 0, start = 0; i < std::int64_t{size} * 8; ++i, start += random.Below(60)) {
        const Span span = {start, start + 1 + random.Below(50)};
        const std::string columns = fmt::format("N{}_{}\t0\t.\t0.5", contig, i);
        Must(writer.Add({contig, span}, columns));
        expected += fmt::format("{}\t{}\t{}\t{}\n", contigs[contig].name, span.start, span.end, columns);
        for (std::int64_t base = span.start; base < span.end; ++base) ++depth[base];
      }
      for (const auto& [base, rows] : depth)
        depths.push_back({contigs[contig].name, base, base + 1, static_cast<float>(rows)});
    }
    Must(writer.Finish());
    EXPECT_TRUE(ReadBigBed(file.OwnPath()) == expected);
    ExpectSoundBbi(ReadFile(file.OwnPath()), depths);
  });
}

TEST(BbiReader, SurvivesAnyFourBadBytes) {
  MemorySink sink;
  const ContigList contigs = ContigsOf({"a", "b"}, 10'000);
  BigBedWriter writer(sink, contigs, {"rows", "Rows", "Score"});
  for (const std::int32_t contig : {0, 1}) Must(writer.Add({contig, {10, 20}}, "x\t0\t."));
  Must(writer.Finish());
  int refused = 0;
  for (std::size_t place = 0; place + 4 <= sink.Share().bytes.size(); ++place) {
    File file = Must(File::Scratch());
    Must(file.Write(std::string(sink.Share().bytes).replace(place, 4, "\xFF\xFF\xFF\x7F")));
    StatusOr<BbiReader> reader = BbiReader::Open(file);
    refused += reader.ok() && reader->ReadRows([](const BedRow& /*row*/) { return Ok(); }).ok() ? 0 : 1;
  }
  EXPECT_GT(refused, 250);
}

TEST(BbiReader, RefusesAFileThatWasCutShort) {
  NEED_SHARED_DATA();
  const Folder folder;
  const std::string whole = ReadFile(SharedData("formats/pybigwig_test.bigBed"));
  EXPECT_TRUE(Must(BbiReader::Open(Must(File::Open(folder.Write("f", whole), O_RDONLY)))).is_big_bed());
  for (std::size_t size = 4; size < whole.size(); size += 1 + size / 8) {
    EXPECT_THAT(ErrorOf(BbiReader::Open(Must(File::Open(folder.Write("f", whole.substr(0, size)), O_RDONLY)))),
                HasSubstr("cut short"));
  }
}

}  // namespace cistream::test
