#include "formats/record_file.h"

#include <map>

#include "formats/fields.h"
#include "formats/typed_region.h"
#include "support/checks.h"
#include "support/dna.h"
#include "support/files.h"

namespace cistream::test {
namespace {

// One line per record: "name letters", or "contig start end name summit strength".
StatusOr<std::string> DescribeRecords(std::string_view content) {
  const Folder folder;
  InputFile file = Must(InputFile::Open(folder.Write("input", content)));
  file.NameInErrors("input");
  std::string text;
  RETURN_IF_ERROR(ReadRecordFile(
      std::move(file),
      [&](const FastaPiece& piece) {
        if (text.empty() || text.back() == '\n') text += fmt::format("{} ", piece.name);
        text += fmt::format("{}{}", piece.letters, piece.is_last ? "\n" : "");
        return Ok();
      },
      [&](const BedRow& row) {
        text += fmt::format("{} {} {} {} {} {}\n", row.contig, row.start, row.end, row.name, row.summit.value_or(-1),
                            row.strength.value_or(-1));
        return Ok();
      }));
  return text;
}

// The ways in which any text file gets saved.
std::map<std::string, std::string> SavedForms(const std::string& text) {
  return {{"clean", text},
          {"CRLF", ReplaceAll(text, "\n", "\r\n")},
          {"CR", ReplaceAll(text, "\n", "\r")},
          {"byte-order mark", "\xEF\xBB\xBF" + text},
          {"blank lines", "\n" + ReplaceAll(text, "\n", "\n \n")},
          {"trailing blanks", ReplaceAll(text, "\n", " \t\n")},
          {"no final newline", text.substr(0, text.size() - 1)},
          {"comment", "# made by hand\n" + text},
          {"gzip", Compress(text, "wg")},
          {"joined gzip", Compress(text.substr(0, 9), "wg") + Compress(text.substr(9), "wg")},
          {"BGZF", Compress(text, "w")}};
}

}  // namespace

TEST(RecordFile, ReadsPeaksHoweverTheyWereSaved) {
  const std::string clean = "chr1\t1000000\t1000200\ta\t5\t.\t2.5\t-1\t-1\t50\n2\t0\t30\t.\t7\t.\t9\t-1\t-1\t-1\n";
  const std::string header = "chrom\tstart\tend\tname\tscore\tstrand\tsignal\tp\tq\tpeak\n";
  const auto with_row_names = [&](const std::string& heading) {
    return heading + header + "1\t" + ReplaceAll(clean, "\n2", "\n2\t2");
  };
  const std::vector<std::string> tables = {
      clean,
      "track name=\"my peaks\" x=1 2 3\nbrowser position chr1:1-2\n" + clean,
      "Peaks of liver, 2024 run\n" + header + clean,
      header + ReplaceAll(clean, "\n2", "\n" + header + "2"),
      ReplaceAll(clean, "\t", "  "),
      ReplaceAll(header + clean, "\t", ",") + ",,,,,,,,,\n",
      ReplaceAll(ReplaceAll(clean, "\t", ";"), "2.5", "2,5"),
      "\"" + ReplaceAll(ReplaceAll(ReplaceAll(clean, "\t", "\",\""), "\n", "\"\n"), "\n2", "\n\"2"),
      ReplaceAll(clean, "1000000", "1e+06"),
      ReplaceAll(clean, "1000000", "1,000,000"),
      ReplaceAll(clean, "1000200", "1000200.0"),
      ReplaceAll(with_row_names("\"\"\t"), "\t", ","),
      with_row_names(""),
      header + "\"peak_1\"\t" + ReplaceAll(clean, "\n2", "\n\"peak_2\"\t2")};
  for (const std::string& table : tables) {
    for (const auto& [form, content] : SavedForms(table)) {
      EXPECT_EQ(DescribeRecords(content).value_or("refused"), "chr1 1000000 1000200 a 1000050 2.5\n2 0 30  -1 9\n")
          << form << " of\n"
          << table;
    }
  }
}

TEST(RecordFile, TakesNoSummitFromBedsOwnColumns) {
  EXPECT_EQ(Must(DescribeRecords("chr1\t100\t400\ta b\t9\t+\t120\t380\t0\t2\t10,10\t0,290\n")),
            "chr1 100 400 a b -1 9\n");
  EXPECT_EQ(Must(DescribeRecords("chr1\t100\t400\tg\t9\t.\t0\t0\t0\t2\t1,1\t0,299\t3\t4\t5\n")),
            "chr1 100 400 g -1 9\n");
  EXPECT_EQ(Must(DescribeRecords("chr1\t100\t400\tb\t9\t.\t3.5\t-1\t-1\n")), "chr1 100 400 b -1 3.5\n");
}

TEST(RecordFile, TakesNoColourForARow) {
  EXPECT_EQ(Must(DescribeRecords("chr1 100 400 a 9 + 100 400 255,0,0\n")), "chr1 100 400 a -1 9\n");
  EXPECT_THAT(ErrorOf(DescribeRecords("chr1\t1\t2\nchr1\tNA\t400\ta\t9\t+\t100\t400\t255,0,0\n")),
              HasSubstr("line 2: the start is \"NA\""));
}

TEST(RecordFile, ReadsFastaHoweverItWasSaved) {
  for (const auto& [form, content] : SavedForms(">a first\nACGT\nac gt\n> a\n\n>b\tx\nNRY-\n")) {
    EXPECT_EQ(Must(DescribeRecords(content)), "a ACGTacgt\na \nb NRY-\n") << form;
  }
}

TEST(RecordFile, ReadsFastaOfAnyLineWidth) {
  Random random(1);
  const std::string letters = RandomDna(random, 900'000);
  for (const std::size_t width : {1U, 61U, 262'143U, 262'144U, 1'000'000U}) {
    EXPECT_TRUE(Must(DescribeRecords(ReplaceAll(AsFasta({{"a", letters}, {"b", "AC"}}, width), "\n", "\r\n"))) ==
                "a " + letters + "\nb AC\n")
        << width;
  }
}

TEST(RecordFile, NamesTheLineAndTheCause) {
  const std::string row = "chr1\t1\t2\n";
  const std::map<std::string, std::string> cases = {
      {row + "\nchr1\tten\t20\n", "input, line 3: the start is \"ten\""},
      {"chr1\t1O\t20\n" + row, "input, line 1: the start is \"1O\""},
      {"chr1\t10\n" + row, "input, line 1:"},
      {row + "chr1\t5\t1.23457E+07\n", "line 2: the end is \"1.23457E+07\""},
      {row + "chr1\t1.000\t2.000\n", "line 2: the start is \"1.000\""},
      {row + "chr1\t5\n", "line 2:"},
      {"chrom\tstart\tend\nchr1\t1.000\t2.000\nchr1\t3.000\t4.000\n", "line 2: the start"},
      {"# MACS\nchr\tstart\tend\tlength\tabs_summit\nchr1\t101\t300\t200\t150\n", "counts from 1"},
      {"ACGTACGT\n", "line 1: \"ACGTACGT\" is neither"},
      {">a\nACGT>b\nAC\n", "line 2: a '>' stands inside"},
      {std::string("\xFF\xFE"
                   "c\0h\0",
                   6),
       "UTF-16"},
      {"##fileformat=VCFv4.2\n1\t10\t12\n", "VCF"},
      {std::string(600'000, 'x'), "line 1: the line is past the limit"}};
  for (const auto& [content, message] : cases) EXPECT_THAT(ErrorOf(DescribeRecords(content)), HasSubstr(message));
}

TEST(RecordFile, RefusesCompressedFilesThatWereCutShort) {
  Random random(1);
  const std::string fasta = AsFasta({{"a", RandomDna(random, 200'000)}});
  for (const char* const mode : {"w", "wg"}) {
    const std::string whole = Compress(fasta, mode);
    for (const std::size_t lost : {1U, 8U, 28U, 1000U, 30'000U}) {  // 28 is just BGZF's end marker
      EXPECT_THAT(ErrorOf(DescribeRecords(whole.substr(0, whole.size() - lost))), HasSubstr("cut short"))
          << mode << lost;
    }
  }
}

TEST(Fields, ReadsWholeNumbersOnlyWhereTheyAreCertain) {
  for (const char* const text :
       {"1200000", "+1200000", "1,200,000", "1200000.0", "1.2e+06", "1.200000E+06", "1.200000000000000000e+06"}) {
    EXPECT_EQ(ParseWholeNumber(text), 1'200'000) << text;
  }
  for (const char* const text :
       {"", "1.5", "1.200", "12,00.5", "1.2E+06", "0x10", "nan", "inf", "1e99", "99999999999999999999"}) {
    EXPECT_EQ(ParseWholeNumber(text), std::nullopt) << text;
  }
}

TEST(TypedRegion, CountsFromOne) {
  const NamedRegion region = Must(ParseTypedRegion("chr20:1,000,001-1,001,000"));
  EXPECT_EQ(std::tie(region.contig, region.start, region.end), std::make_tuple("chr20", 1'000'000, 1'001'000));
  EXPECT_EQ(Must(ParseTypedRegion("HLA-A*01:01")).contig, "HLA-A*01:01");
  for (const char* const text : {"chr1:0-5", "chr1:9-8", "chr1:a-b", "chr1:5-"})
    EXPECT_THAT(ErrorOf(ParseTypedRegion(text)), HasSubstr("counting from 1"));
}

}  // namespace cistream::test
