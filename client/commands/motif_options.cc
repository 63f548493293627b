#include "commands/motif_options.h"

#include "absl/strings/str_split.h"
#include "analysis/motif_messages.h"
#include "base/text.h"
#include "commands/commands.h"
#include "store/data_directory.h"

namespace cistream {

void MotifArgument::Declare(Arguments& arguments, const std::string& name, const std::string& other_name,
                            const std::string& other_help, bool is_last) {
  const std::string help = "A file of motifs or words, or words joined by commas; left out with --library";
  is_last_ = is_last;
  usage_ = is_last ? fmt::format("{} {}", other_name, name) : fmt::format("{} {}", name, other_name);
  arguments.OptionalPositional(is_last ? other_name : name, positionals_[0], is_last ? other_help : help);
  arguments.OptionalPositional(is_last ? name : other_name, positionals_[1], is_last ? help : other_help);
  arguments.Text("--library", library_, "With --server: the name of a library, in place of " + name);
  arguments.Text("--motif", only_, "Use only the motifs with these ids or names, joined by commas");
}

StatusOr<std::string> MotifArgument::Resolve(const Session& session, bool needed) {
  const bool has_argument = needed && library_.empty();
  if (positionals_[0].empty() || positionals_[1].empty() == has_argument) {
    return BadInput("give {}; leave out the motifs only with {}", usage_, needed ? "--library" : "--words");
  }
  if (has_argument) RETURN_IF_ERROR(Read(positionals_[is_last_ ? 1 : 0], session));
  v1::MotifSet& last = batches_.emplace_back();
  last.set_library(ValidUtf8(library_));
  for (const absl::string_view name : absl::StrSplit(only_, ',', absl::SkipEmpty()))
    last.add_only(ValidUtf8(std::string(name)));
  return positionals_[has_argument && !is_last_ ? 1 : 0];
}

Status MotifArgument::Read(const std::string& argument, const Session& session) {
  constexpr int kMotifsPerBatch = 1000;
  path_ = argument;
  std::vector<Motif> motifs;
  StatusOr<LineReader> lines = LineReader::Open(argument);
  if (lines.ok()) {
    ASSIGN_OR_RETURN(motifs, ReadMotifs(*lines));
  } else {
    for (const absl::string_view text : absl::StrSplit(argument, ',')) {
      StatusOr<Motif> word = MotifOfWord(std::string(text));
      if (!word.ok() && !(session.is_remote() && CheckName(argument).ok())) return lines.status();
      if (!word.ok()) batches_.emplace_back().set_library(argument);
      if (word.ok()) motifs.push_back(*std::move(word));
    }
  }
  for (std::size_t i = 0; i < motifs.size(); ++i)
    *(i % kMotifsPerBatch == 0 ? batches_.emplace_back() : batches_.back()).add_motifs() = ToMessage(motifs[i]);
  return Ok();
}

void DeclareSiteSettings(Arguments& arguments, v1::SiteSettings* settings) {
  arguments.Number(
      "--pvalue", [=](double x) { settings->set_pvalue(x); }, "Of a site, per position and strand (default: 1e-4)");
  arguments.Number("--gc", [=](double x) { settings->set_gc(x); }, "The background's GC share (default: 0.5)");
  arguments.Number(
      "--pseudocount", [=](double x) { settings->set_pseudocount(x); }, "Sites added to each position (default: 1)");
}

void AddMotifCommands(Arguments& program) {
  Arguments motifs = program.Group("motifs", "Scan for, discover and compare motifs");
  AddMotifScanCommands(motifs);
  AddMotifSetCommands(motifs);
}

}  // namespace cistream
