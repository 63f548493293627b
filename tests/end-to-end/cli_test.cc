#include <fmt/ranges.h>

#include <csignal>
#include <thread>

#include "end-to-end/world_files.h"
#include "support/bbi_files.h"

namespace cistream::test {

using Cli = WorldFiles;

TEST_F(Cli, GoesFromPeaksToTracks) {
  const std::string fresh = folder / "fresh.cism";
  const nlohmann::json summary =
      Cistream({"train", peaks, "--genome", genome, "-o", fresh, "--held-out", folder / "held.tsv", "--json"}).Json();
  EXPECT_GT(summary["cv"]["auroc"], 0.95);
  EXPECT_EQ(summary["recipe"]["preset"], "gkm-svm");
  EXPECT_EQ(summary["length_auroc"], 0.5);
  EXPECT_LT(summary["gc_auroc"], 0.52);
  const Cells held_out = ParseTable(ReadFile(folder / "held.tsv"));
  EXPECT_THAT(held_out[0], ElementsAre("name", "label", "fold", "score"));
  EXPECT_EQ(held_out.size(), 1 + 2 * world.peaks.size());
  const std::string top_word = Cistream({"words", fresh, "--top", "1"}).Table().at(1).at(0);
  EXPECT_THAT(top_word + OtherStrand(top_word), HasSubstr(std::string(World::kMotif.substr(1, 8))));

  const nlohmann::json scan = Cistream({"scan", fresh, "--genome", genome, "--bigwig", folder / "s.bw", "--bigbed",
                                        folder / "p.bb", "--bed", folder / "p.bed", "-o", folder / "s.bg", "--json"})
                                  .Json();
  const std::vector<TrackValue> values = ReadBigWig(folder / "s.bw");
  ExpectSoundBbi(ReadFile(folder / "s.bw"), values);
  EXPECT_EQ(scan["windows"], values.size());
  EXPECT_EQ(ReadBigBed(folder / "p.bb"), ReadFile(folder / "p.bed"));
  EXPECT_EQ(Cistream({"score", fresh, folder / "p.bb", "--genome", genome}).Text(),
            Cistream({"score", fresh, folder / "p.bed", "--genome", genome}).Text());

  // The track, the bedGraph and `score` on each window all agree.
  const std::int64_t width = summary["window"];
  std::string windows;
  for (const TrackValue& value : values)
    windows += fmt::format("{}\t{}\t{}\n", value.contig, value.start - (width - 50) / 2,
                           value.start - (width - 50) / 2 + width);
  const Cells scores = Cistream({"score", fresh, folder.Write("windows.bed", windows), "--genome", genome}).Table();
  const Cells bed_graph = ParseTable(ReadFile(folder / "s.bg"));
  ASSERT_EQ(bed_graph.size(), values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    ASSERT_NEAR(std::stof(scores.at(i + 1)[1]), values[i].value, 2e-5);
    ASSERT_EQ((TrackValue{bed_graph[i][0], std::stoll(bed_graph[i][1]), std::stoll(bed_graph[i][2]),
                          std::stof(bed_graph[i][3])}),
              values[i]);
  }
}

TEST_F(Cli, UcscsProgramsReadTheTracks) {
  for (const char* const program : {"bigWigToBedGraph", "bigWigSummary", "bigBedToBed", "bigBedNamedItems"}) {
    if (!IsOnPath(program)) GTEST_SKIP() << program << " is not on PATH";
  }
  ASSERT_EQ(Cistream({"scan", model, "--genome", genome, "--bigwig", folder / "s.bw", "--bigbed", folder / "p.bb",
                      "--bed", folder / "p.bed", "--min-score", "0"})
                .status,
            0);
  const std::vector<TrackValue> values = ReadBigWig(folder / "s.bw");
  const Cells rows = RunProgram({"bigWigToBedGraph", folder / "s.bw", "stdout"}).Table();
  ASSERT_EQ(rows.size(), values.size());
  double sum = 0;
  double count = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    ASSERT_EQ(std::stoll(rows[i][1]), values[i].start);
    ASSERT_NEAR(std::stof(rows[i][3]), values[i].value, 1e-5);
    sum += values[i].contig == "chr10" ? values[i].value : 0;
    count += values[i].contig == "chr10" ? 1 : 0;
  }
  EXPECT_NEAR(std::stod(RunProgram({"bigWigSummary", folder / "s.bw", "chr10", "0", "200700", "1"}).Text()),
              sum / count, 1e-4);
  EXPECT_EQ(RunProgram({"bigBedToBed", folder / "p.bb", "stdout"}).Text(), ReadFile(folder / "p.bed"));
  EXPECT_THAT(RunProgram({"bigBedNamedItems", folder / "p.bb", "ENH000200", "stdout"}).Table(),
              ElementsAre(ParseTable(ReadFile(folder / "p.bed")).at(199)));
}

TEST_F(Cli, ScoresEveryFormOfInputAlike) {
  const std::string letters = world.Letters("chr2", 2000, 2300);
  const auto score = [&](const std::string& input) {
    return Cistream({"score", model, input, "--genome", genome}).Table().at(1);
  };
  const std::vector<std::string> row = score("2:2,001-2,300");
  EXPECT_EQ(row[0], "2:2000-2300");
  EXPECT_EQ(std::stof(row[1]), ScoreOf(*trained, letters));
  EXPECT_EQ(std::stof(row[2]), trained->held_out_negatives.Percentile(ScoreOf(*trained, letters)));
  EXPECT_THAT(score(folder.Write("a.bed", "chr2\t2000\t2300\tmy name\n")), ElementsAre("my name", row[1], row[2]));
  EXPECT_THAT(score("MT"), ElementsAre("MT:0-120", testing::_, testing::_));

  const std::string fasta = folder.Write("a.fa.gz", Compress(">caf\xE9\"\n" + letters + "\n>short\nACG\n", "wg"));
  const nlohmann::json rows =
      Process({Built("cistream"), "--json", "score", model, "-"}, {}, fasta).Wait().Json()["rows"];
  EXPECT_EQ(rows[0]["name"], "caf\uFFFD\"");
  EXPECT_EQ(rows[0]["score"], std::stod(row[1]));
  EXPECT_TRUE(rows[1]["score"].is_null());
  EXPECT_THAT(Cistream({"score", model, fasta}).Table().at(2), ElementsAre("short", "NA", "NA"));
}

TEST_F(Cli, ScoresASequenceOfMegabytesWhole) {
  Random random(1);
  const std::string letters = RandomDna(random, 5'000'000);
  const Cells rows =
      Cistream({"score", model,
                folder.Write("long.fa", AsFasta({{"a", "TGACTCAGCA"}, {"long", letters}, {"b", "TGACTCAGCA"}}))})
          .Table();
  ASSERT_EQ(rows.size(), 4U);
  EXPECT_EQ(std::stof(rows[2][1]), ScoreOf(*trained, letters));
  EXPECT_EQ(rows[3][1], rows[1][1]);
}

TEST_F(Cli, TheOrderOfPeaksDoesNotMatter) {
  Cells rows = ParseTable(world.NarrowPeak());
  Random(1).Shuffle(rows);
  std::string shuffled;
  for (const auto& row : rows) shuffled += fmt::format("{}\r\n", fmt::join(row, ","));
  std::filesystem::create_directory(folder / "other");
  for (const std::string& input : {peaks, folder.Write("other/peaks.narrowPeak", shuffled)}) {
    ASSERT_EQ(Cistream({"train", input, "--genome", genome, "--preset", "kmer-svm", "-o", input + ".cism"}).status, 0);
  }
  EXPECT_TRUE(ReadFile(peaks + ".cism") == ReadFile(folder / "other/peaks.narrowPeak.cism"));
}

TEST_F(Cli, TheModelEchoesEveryOption) {
  const nlohmann::json info = Cistream({"--seed",
                                        "9",
                                        "train",
                                        peaks,
                                        "--genome",
                                        genome,
                                        "-o",
                                        folder / "x.cism",
                                        "--kernel",
                                        "0",
                                        "--word-length",
                                        "08",
                                        "--informative",
                                        "5",
                                        "--mismatches",
                                        "2",
                                        "--cost",
                                        "0.5",
                                        "--class-weight",
                                        "none",
                                        "--folds",
                                        "3",
                                        "--ratio",
                                        "2",
                                        "--width",
                                        "100",
                                        "--top",
                                        "50",
                                        "--exclude",
                                        folder.Write("x.bed", ""),
                                        "--skip-invalid",
                                        "--json"})
                                  .Json();
  EXPECT_EQ(info["recipe"],
            nlohmann::json::parse(R"({"preset": "gkm-svm", "kernel": "gkm_cnt", "word_length": 8, "informative": 5,
                                                      "mismatches": 2, "cost": 0.5, "class_weight": "none"})"));
  EXPECT_EQ(info["peaks"],
            nlohmann::json::parse(R"({"width": 100, "top": 50, "keep_intervals": false, "skip_invalid": true})"));
  EXPECT_EQ(fmt::format("{} {} {} {}", info["seed"].dump(), info["folds"].dump(), info["window"].dump(),
                        info["exclude"].dump()),
            "9 3 100 \"x.bed\"");
  EXPECT_EQ(info["negatives"]["used"], 100);
  EXPECT_EQ(info["negatives"]["source"], "genome");
}

TEST_F(Cli, DrawsNegativesAndEvaluatesAgainstThem) {
  const std::string drawn = Cistream({"negatives", peaks, "--genome", genome, "--ratio", "2"}).Text();
  EXPECT_EQ(ParseTable(drawn).size(), 2 * world.peaks.size());
  EXPECT_EQ(Cistream({"negatives", peaks, "--genome", genome, "--ratio", "2", "--threads", "1"}).Text(), drawn);
  EXPECT_NE(Cistream({"negatives", peaks, "--genome", genome, "--ratio", "2", "--seed", "2"}).Text(), drawn);
  const nlohmann::json metrics =
      Cistream({"evaluate", model, peaks, folder.Write("n.bed", drawn), "--genome", genome, "--json"}).Json();
  EXPECT_GT(metrics["auroc"], 0.9);
  EXPECT_GT(metrics["auprc"], 0.8);
}

TEST_F(Cli, SaysWhenItShuffles) {
  Random random(1);
  const std::string fasta =
      folder.Write("p.fa", AsFasta({{"a", RandomDna(random, 100)}, {"b", RandomDna(random, 100)}}));
  const Outcome outcome = Cistream({"train", fasta, "--folds", "0", "--quiet", "-o", folder / "x.cism"});
  EXPECT_THAT(outcome.err, HasSubstr("dinucleotide shuffles"));
  EXPECT_EQ(Cistream({"score", folder / "x.cism", fasta}).Table().at(1).at(2), "NA");
}

TEST_F(Cli, BadInputNamesItsCauseAndLeavesNoFile) {
  const std::string wrong = folder.Write("wrong.bed", world.NarrowPeak() + "chr7\t1\t200\n");
  const std::string past = folder.Write("past.bed", "chr1\t5000\t5100\nchrM\t100\t121\n");
  const std::string empty = folder.Write("empty.bed", "");
  const std::string out = folder / "out";
  const std::vector<std::string> before = folder.Names();
  const std::vector<std::pair<Words, std::string>> cases = {
      {{"train", wrong, "--genome", genome, "-o", out},
       fmt::format("wrong.bed, line {}: the genome has no contig \"chr7\"", world.peaks.size() + 1)},
      {{"score", model, past, "--genome", genome, "-o", out},
       "past.bed, line 2: chrM:100-121 runs past the end of the contig, which has 120"},
      {{"scan", model, "--genome", genome, "--region", past, "--bigwig", out}, "--skip-invalid"},
      {{"scan", model, "--genome", genome, "--region", "chr3", "--bigwig", out}, "no contig \"chr3\""},
      {{"scan", model, "--genome", genome, "--step", "121", "-o", out}, "from 1 to the window, 120"},
      {{"scan", model, "--genome", genome, "--bed", out, "--recall", "nan"}, "--recall"},
      {{"scan", model, "--genome", genome, "--bed", out, "--recall", "0.5", "--fpr", "0.1"}, "excludes"},
      {{"scan", model, "--genome", genome, "--bigwig", out, "--fpr", "0.1"}, "add --bed"},
      {{"scan", model, "--genome", genome, "--bigwig", out, "--bigbed", out}, "named twice"},
      {{"scan", model, "--genome", peaks, "--bigwig", out}, "not FASTA"},
      {{"score", model, peaks, "-o", out}, "give --genome"},
      {{"score", model, folder / "missing.fa"}, "missing.fa: No such file"},
      {{"score", model, empty}, "no records"},
      {{"score", peaks, peaks}, "peaks.narrowPeak: this is not a cistream model"},
      {{"train", peaks, "--genome", genome}, "give -o"},
      {{"train", peaks, "--genome", genome, "-o", peaks}, "named twice"},
      {{"train", peaks, "--genome", genome, "-o", folder / "no/out"}, "cannot write"},
      {{"train", peaks, "--genome", genome, "-o", out, "--kernel", "3"}, "no kernel \"3\""},
      {{"train", peaks, "--genome", genome, "-o", out, "--folds", "1"}, "--folds"},
      {{"train", peaks, "--genome", genome, "--name", "x"}, "needs a daemon"},
      {{"model", "list"}, "needs a daemon"},
      {{"frobnicate"}, "frobnicate"}};
  for (const auto& [arguments, message] : cases) EXPECT_THAT(Cistream(arguments).Refusal(), HasSubstr(message));
  EXPECT_EQ(folder.Names(), before);

  const Outcome skipping = Cistream({"score", model, past, "--genome", genome, "--skip-invalid"});
  EXPECT_EQ(skipping.Table().size(), 2U);
  EXPECT_THAT(skipping.err, HasSubstr("skipped 1"));
}

TEST_F(Cli, AnInterruptedCommandLeavesNothing) {
  const std::vector<std::string> before = folder.Names();
  for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
    Process process(
        Words{"env", "--default-signal", Built("cistream")} + SlowTraining(genome) + Words{"-o", folder / "x.cism"},
        {{"TMPDIR", folder.path()}});
    WaitUntil([&] { return process.Memory("RssAnon") > 64 << 20; });
    process.Signal(signal);
    EXPECT_EQ(process.Wait().status, 128 + signal);
    EXPECT_EQ(folder.Names(), before);
  }
}

TEST_F(Cli, EveryCommandHasHelpWithAnExample) {
  for (const Words& command : {Words{},
                               {"train"},
                               {"negatives"},
                               {"evaluate"},
                               {"score"},
                               {"scan"},
                               {"words"},
                               {"track", "add"},
                               {"job", "watch"}}) {
    EXPECT_THAT(Cistream(command + Words{"--help"}).Text(), HasSubstr("Example:\n  cistream "));
  }
}

}  // namespace cistream::test
