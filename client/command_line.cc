#include "command_line.h"

#include <CLI/CLI.hpp>
#include <limits>

#include "base/text.h"
#include "base/version.h"
#include "formats/fields.h"

namespace cistream {
namespace {

// CLI11's own conversion would read 010 as eight.
void AddWholeOption(CLI::App& app, const std::string& name, std::int64_t least, std::int64_t most,
                    const std::function<void(std::int64_t)>& set, const std::string& help) {
  const auto convert = [=](const std::string& text) {
    const std::optional<std::int64_t> number = ParseWholeNumber(text);
    if (!number) throw CLI::ValidationError(name, Quoted(text) + " is not a whole number");
    if (!InRange(*number, least, most))
      throw CLI::ValidationError(name, fmt::format("it must be from {} to {}", least, most));
    set(*number);
  };
  app.add_option_function<std::string>(name, convert, help)->type_name("N");
}

}  // namespace

void Arguments::Text(const std::string& name, std::string& value, const std::string& help) {
  // An empty value is most often a shell variable that was never set.
  const auto not_empty = [](const std::string& text) { return std::string(text.empty() ? "it is empty" : ""); };
  app_.add_option(name, value, help)->required(!name.starts_with('-'))->check(not_empty);
}

void Arguments::OptionalPositional(const std::string& name, std::string& value, const std::string& help) {
  Text(name, value, help);
  app_.get_option(name)->required(false);
}

void Arguments::Flag(const std::string& name, bool& value, const std::string& help) {
  app_.add_flag(name, value, help);
}

void Arguments::Whole(const std::string& name, const std::function<void(std::int32_t)>& set, const std::string& help) {
  AddWholeOption(
      app_, name, 0, std::numeric_limits<std::int32_t>::max(),
      [set](std::int64_t number) { set(static_cast<std::int32_t>(number)); }, help);
}

void Arguments::Number(const std::string& name, const std::function<void(double)>& set, const std::string& help) {
  app_.add_option_function<double>(name, set, help)->type_name("X");
}

void Arguments::Exclusive(const std::vector<std::string>& names) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) app_.get_option(names[i])->excludes(app_.get_option(names[j]));
  }
}

Arguments Arguments::Group(const std::string& name, const std::string& summary) {
  return {*app_.add_subcommand(name, summary)->require_subcommand(1)->footer(""), chosen_};
}

Arguments Arguments::AddRunner(const std::string& name, const std::string& summary, const std::string& details,
                               const Run& run) {
  CLI::App& command = *app_.add_subcommand(name, summary)
                           ->footer(details + "\n\nSee `cistream --help` for the options that all commands take.");
  command.callback([&chosen = chosen_, run] { chosen = run; });
  return {command, chosen_};
}

std::optional<int> ParseCommandLine(int argc, char** argv, const std::function<void(Arguments&)>& declare,
                                    GlobalOptions& options, Arguments::Run& chosen) {
  CLI::App app("Learns from DNA sequence what makes a region active, and scores sequences and genomes with it.",
               "cistream");
  app.footer(
      "INPUT is a FASTA file, a BED-like file, - for standard input, or a region such as chr20:1,000,001-1,001,000.\n"
      "With --server, MODEL and GENOME are names that the daemon knows; without it, they are files.\n\nExample:\n"
      "  cistream train peaks.narrowPeak --genome hg19.2bit -o liver.cism\n"
      "  cistream scan liver.cism --genome hg19.2bit --bigwig liver.bw --bigbed liver.bb");
  app.set_version_flag("--version", std::string(kVersion));
  app.fallthrough();
  app.require_subcommand(0, 1);
  app.add_option("--server", options.server, "HOST:PORT of a cistreamd to do the work")->envname("CISTREAM_SERVER");
  app.add_option("--tls-ca", options.tls_ca, "Use TLS, and trust this PEM certificate")->envname("CISTREAM_TLS_CA");
  app.add_flag("--plaintext", options.plaintext, "Use no TLS, even beyond loopback")->excludes("--tls-ca");
  AddWholeOption(
      app, "--threads", 1, 1 << 16, [&](std::int64_t count) { options.threads = static_cast<int>(count); },
      "Threads to use (default: all allowed cores)");
  AddWholeOption(
      app, "--seed", 0, std::numeric_limits<std::uint32_t>::max(),
      [&](std::int64_t seed) { options.seed = static_cast<std::uint32_t>(seed); },
      "Seed for negatives and folds (default: 1)");
  app.add_flag("--quiet", options.quiet, "Print no progress; warnings still show");
  app.add_flag("--json", options.json, "Print one JSON object instead of a table");
  Arguments arguments(app, chosen);
  declare(arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (chosen) return std::nullopt;
  std::cerr << app.help();
  return 2;
}

}  // namespace cistream
