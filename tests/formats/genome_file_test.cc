#include "formats/genome_file.h"

#include <htslib/faidx.h>

#include "base/atomic_file.h"
#include "formats/indexed_fasta.h"
#include "formats/two_bit.h"
#include "support/checks.h"
#include "support/dna.h"
#include "support/files.h"

namespace cistream::test {
namespace {

std::string Indexed(const std::string& path) {
  EXPECT_EQ(fai_build(path.c_str()), 0);
  return path;
}

std::string TwoBitOf(const Genome& genome) {
  File file = Must(File::Scratch());
  Must(WriteTwoBit(genome, file, Task()));
  return ReadFile(file.OwnPath());
}

std::unique_ptr<Genome> OpenGenome(const std::string& path) { return Must(OpenGenomeFile(path, "genome", Task())); }

}  // namespace

TEST(GenomeFile, EveryFormHoldsTheSameBases) {
  ForAll(15, [](Random& random, int size) {
    std::vector<NamedSequence> contigs;
    for (const char* const name : {"b", "a", "c"})
      contigs.push_back({name, AwkwardDna(random, 1 + random.Below(size * 3000U + 9))});
    const std::string fasta = AsFasta(contigs, 1 + random.Below(80U));
    const std::string two_bit = TwoBitOf(*GenomeOf(contigs));
    const Folder folder;
    const std::vector<std::string> indexed = {Indexed(folder.Write("i.fa", fasta)),
                                              Indexed(folder.Write("i.fa.gz", Compress(fasta, "w"))),
                                              Indexed(folder.Write("crlf.fa", ReplaceAll(fasta, "\n", "\r\n")))};
    for (const std::string& path : indexed) EXPECT_NE(OpenIndexedFasta(path), nullptr) << path;
    std::vector<std::string> paths = {folder.Write("plain.fa", fasta), folder.Write("z.fa.gz", Compress(fasta, "wg")),
                                      folder.Write("b.fa.gz", Compress(fasta, "w")), folder.Write("g.2bit", two_bit),
                                      folder.Write("g.2bit.gz", Compress(two_bit, "wg"))};
    paths.insert(paths.end(), indexed.begin(), indexed.end());
    const std::vector<std::string> files_before = folder.Names();
    for (const std::string& path : paths) {
      const auto genome = OpenGenome(path);
      EXPECT_TRUE(TwoBitOf(*genome) == two_bit) << path;
      for (int i = 0; i < 20; ++i) {
        const std::int32_t contig = random.Below(3);
        const std::string& letters = contigs[contig].letters;
        const std::int64_t start = random.Below(std::ssize(letters));
        const std::int64_t length = 1 + random.Below(std::min<std::int64_t>(300, std::ssize(letters) - start));
        EXPECT_EQ(Must(genome->Read({contig, {start, start + length}})), EncodeBases(letters.substr(start, length)))
            << path;
      }
    }
    EXPECT_EQ(folder.Names(), files_before);
  });
}

TEST(GenomeFile, IgnoresAnIndexOfAnEarlierFile) {
  const Folder folder;
  const std::string path = Indexed(folder.Write("g.fa", ">a\nACGT\nAC\n"));
  for (const std::string content : {">a\nACGT\nAC\n>b\nTT\n", ">b\nTCGT\nAC\n", ">a\nACGTAC\n", ">a\nACG\n"}) {
    folder.Write("g.fa", content);
    EXPECT_EQ(TwoBitOf(*OpenGenome(path)), TwoBitOf(*OpenGenome(folder.Write("fresh.fa", content)))) << content;
  }
}

TEST(GenomeFile, RefusesDamaged2bitAndRepeatedNames) {
  const Folder folder;
  const std::string whole = TwoBitOf(*GenomeOf({{"a", "ACGTNNacgt"}, {"b", "TTTTT"}}));
  for (std::size_t size = 4; size < whole.size(); ++size) {
    EXPECT_THAT(ErrorOf(OpenGenomeFile(folder.Write("g", whole.substr(0, size)), "g", Task())), HasSubstr("cut short"));
  }
  EXPECT_THAT(ErrorOf(OpenGenomeFile(folder.Write("g", ">a\nAC\n>a\nGT\n"), "g", Task())),
              HasSubstr("g, line 3: two contigs"));
}

TEST(GenomeFile, Rewrites2bitFromUcscByteForByte) {
  NEED_SHARED_DATA();
  const std::string path = SharedData("formats/py2bit_foo.2bit");
  EXPECT_EQ(DecodeBases(Must(OpenGenome(path)->Read({0, {48, 66}}))), "NNACGTACGTACGTagct");
  EXPECT_EQ(TwoBitOf(*OpenGenome(path)), ReadFile(path));
}

}  // namespace cistream::test
