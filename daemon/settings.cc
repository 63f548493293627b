#include "settings.h"

#include <CLI/CLI.hpp>

#include "base/cgroup.h"
#include "base/parallel.h"
#include "base/version.h"
#include "store/data_directory.h"

namespace cistream {

std::optional<int> ReadSettings(int argc, char** argv, Settings& settings) {
  settings.data = DefaultDataDirectory();
  settings.threads = AvailableCores();
  settings.model_memory = AvailableMemory() / 4;
  settings.job_memory = AvailableMemory() / 2;

  CLI::App app(
      "Serves cistream's models over gRPC, and as track hubs over HTTP. When ready, prints one line of JSON with its "
      "addresses.",
      "cistreamd");
  app.footer(
      "Calls need a token: CISTREAM_TOKEN (or CISTREAM_READ_TOKEN, which only reads), else the files token and\n"
      "read-token in the data directory.\n\nExample:\n  cistreamd --genome hg19=hg19.2bit --model liver=liver.cism");
  app.set_version_flag("--version", std::string(kVersion));
  app.set_config("--config", "", "A TOML file of these settings, named without the dashes; the command line wins");
  app.allow_config_extras(CLI::config_extras_mode::error);
  const CLI::Range count(1, 1 << 16);
  const CLI::AsSizeValue size(false);
  app.add_option("--data", settings.data, "The data directory (default: CISTREAM_DATA, else ~/.local/share/cistream)");
  app.add_option("--grpc", settings.grpc, "HOST:PORT for gRPC; port 0 picks a free one")->capture_default_str();
  app.add_option("--http", settings.http, "HOST:PORT for HTTP")->capture_default_str();
  app.add_option("--genome", settings.genomes, "NAME=FILE: a genome to register, as FASTA or 2bit");
  app.add_option("--model", settings.models, "NAME=FILE: a model to register");
  CLI::Option* const certificate =
      app.add_option("--tls-cert", settings.tls_certificate, "PEM certificate chain for gRPC");
  certificate->needs(app.add_option("--tls-key", settings.tls_key, "Its PEM private key")->needs(certificate));
  app.add_flag("--behind-proxy", settings.behind_proxy, "Serve beyond loopback without TLS, because a proxy ends it");
  const auto check_url = [](const std::string& url) {
    const bool plain = std::ranges::all_of(url, [](char letter) { return InRange(letter, '!', '~'); });
    return std::string(
        plain && (url.starts_with("http://") || url.starts_with("https://")) ? "" : "it must be an http or https URL");
  };
  app.add_option("--public-url", settings.public_url,
                 "Where browsers reach the HTTP port, such as https://example.org/cistream")
      ->check(check_url);
  app.add_option("--publish", settings.published, "A genome whose hub is also served openly, under /public");
  app.add_option("--hub-email", settings.hubs.email, "The contact address that hubs show");
  app.add_option("--live-step", settings.hubs.step, "Bases between the windows of live tracks")
      ->check(CLI::Range(1, 50'000))
      ->capture_default_str();
  app.add_option("--live-cache", settings.hubs.cache_bytes,
                 "Memory for computed parts of live tracks (default: 256MiB)")
      ->transform(size);
  app.add_option("--threads", settings.threads, "Threads per call or job (default: all allowed cores)")->check(count);
  app.add_option("--max-calls", settings.max_calls, "Calls under way, past which more are refused")
      ->check(count)
      ->capture_default_str();
  app.add_option("--max-jobs", settings.max_jobs, "Jobs that run at once")
      ->check(CLI::Range(1, 256))
      ->capture_default_str();
  app.add_option("--max-queued-jobs", settings.max_queued_jobs, "Jobs that may wait")
      ->check(count)
      ->capture_default_str();
  app.add_option("--model-memory", settings.model_memory, "Memory for loaded models, such as 4GiB (default: a quarter)")
      ->transform(size);
  app.add_option("--job-memory", settings.job_memory, "Memory for all jobs together (default: half)")->transform(size);
  app.add_option("--stop-grace", settings.stop_grace, "Seconds that calls and jobs get to finish after SIGTERM")
      ->check(CLI::Range(0.0, 86400.0))
      ->capture_default_str();
  app.add_flag("--quiet", settings.quiet, "Log only failures");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return std::nullopt;
}

}  // namespace cistream
