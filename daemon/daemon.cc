#include "daemon.h"

#include <grpcpp/health_check_service_interface.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <iostream>
#include <nlohmann/json.hpp>
#include <thread>

#include "absl/cleanup/cleanup.h"
#include "base/large_array.h"
#include "base/parallel.h"
#include "base/text.h"
#include "grpc_server.h"
#include "routes.h"
#include "store/intake.h"

namespace cistream {
namespace {

sigset_t StopSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  return signals;
}

// Lets start-up, which may be packing a large genome, notice a stop signal.
class StartUp : public Task {
 public:
  [[nodiscard]] bool Cancelled() const override {
    sigset_t pending;
    sigpending(&pending);
    return sigismember(&pending, SIGTERM) == 1 || sigismember(&pending, SIGINT) == 1;
  }
};

void PrepareProcess(const Settings& settings) {
  const sigset_t stop_signals = StopSignals();
  pthread_sigmask(SIG_BLOCK, &stop_signals, nullptr);
  // A closed log pipe and a file size limit should fail one write, not end the daemon.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
  KeepFreedMemory();
  StartLog(settings.quiet);
  LimitProcessThreads(settings.threads);
  LowerWorkerPriority();
}

StatusOr<std::string> TokenFrom(const char* variable, const DataDirectory& directory, const std::string& file) {
  const std::string given(Trimmed(EnvironmentVariable(variable)));
  return given.empty() ? directory.Secret(file) : given;
}

Status Register(StoredCatalog& catalog, v1::ResourceKind kind, std::span<const std::string> assignments) {
  StartUp task;
  for (const std::string& assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos)
      return BadInput("write --{} NAME=FILE, not {}", KindName(kind), Quoted(assignment));
    const Intake intake = {kind, assignment.substr(0, equals)};
    ASSIGN_OR_RETURN(const bool taken, RegisterPath(catalog, intake, assignment.substr(equals + 1), task));
    LogEvent(taken ? "registered" : "left as stored, since its file has not changed",
             fmt::format("{} {}", KindName(kind), intake.name));
  }
  return Ok();
}

WebSite SiteFor(const Settings& settings, Address http, std::string secret) {
  WebSite site = {settings.public_url, std::move(secret), settings.published, settings.hubs.email};
  while (site.base_url.ends_with('/')) site.base_url.pop_back();
  if (!site.base_url.empty()) return site;
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  if (http.IsLoopback())
    site.ssh_tunnel = fmt::format("ssh -L {}:{} -N {}", http.port, http.ToString(), ValidUtf8(host.data()));
  if (http.host == "0.0.0.0" || http.host == "::") http.host = ValidUtf8(host.data());
  site.base_url = "http://" + http.ToString();
  return site;
}

std::string MetricsPage(const RequestMetrics& metrics, const Guard& guard, const JobQueue& jobs,
                        const StoredCatalog& catalog, const Hubs& hubs) {
  return metrics.Render(std::to_array<Reading>(
      {{"cistream_calls", "gRPC calls under way.", guard.calls()},
       {"cistream_jobs_queued", "Jobs that wait to run.", jobs.Count(v1::JOB_STATE_QUEUED)},
       {"cistream_jobs_running", "Jobs that are running.", jobs.Count(v1::JOB_STATE_RUNNING)},
       {"cistream_model_bytes", "Memory of the loaded models.", catalog.model_bytes()},
       {"cistream_live_cache_bytes", "Memory of the computed parts of live tracks.", hubs.blocks().blocks.used()},
       {"cistream_live_surveys", "Passes over a genome for live tracks that have not ended.", hubs.surveys_running()},
       {"cistream_live_windows_total", "Windows scored on demand for live tracks.", hubs.blocks().cells_computed}}));
}

Status PrintReadyLine(const Address& grpc, const Address& http, const WebSite& site, const DataDirectory& directory) {
  ASSIGN_OR_RETURN(const v1::GetLinksResponse links, site.Links(directory));
  const std::map<std::string, std::string> hubs(links.hubs().begin(), links.hubs().end());
  std::cout << nlohmann::json{{"grpc", grpc.ToString()},
                              {"http", http.ToString()},
                              {"hubs", hubs},
                              {"viewer", links.viewer()}}
                   .dump()
            << '\n'
            << std::flush;
  LogEvent("ready", grpc.ToString());
  return Ok();
}

// New calls are refused at once. Those under way, and jobs, get until the deadline to finish.
void Drain(grpc::Server& server, JobQueue& jobs, double grace_seconds) {
  using Clock = std::chrono::system_clock;
  const auto deadline =
      Clock::now() + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(grace_seconds));
  server.GetHealthCheckService()->Shutdown();
  // The extra moment lets callers hear why their jobs ended.
  const std::jthread closing([&] { server.Shutdown(deadline + std::chrono::milliseconds(500)); });
  while (Clock::now() < deadline && jobs.Count(v1::JOB_STATE_RUNNING) + jobs.Count(v1::JOB_STATE_QUEUED) > 0) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  jobs.Stop();
}

}  // namespace

Status RunDaemon(const Settings& settings) {
  PrepareProcess(settings);
  RETURN_IF_ERROR(GrpcAddress(settings).status());
  ASSIGN_OR_RETURN(const Address http_address, Address::Parse(settings.http));
  ASSIGN_OR_RETURN(const DataDirectory directory, DataDirectory::Open(settings.data));
  Tokens tokens;
  ASSIGN_OR_RETURN(tokens.full, TokenFrom("CISTREAM_TOKEN", directory, "token"));
  ASSIGN_OR_RETURN(tokens.read_only, TokenFrom("CISTREAM_READ_TOKEN", directory, "read-token"));
  if (tokens.full == tokens.read_only) return BadInput("the read-only token must differ from the full one");
  ASSIGN_OR_RETURN(JobLog job_log, JobLog::Open(directory));

  RequestMetrics metrics;
  Guard guard(tokens, settings.max_calls, metrics);
  StoredCatalog catalog(directory, settings.model_memory);
  JobQueue jobs({settings.max_jobs, settings.max_queued_jobs, settings.job_memory, true}, std::move(job_log));
  Hubs hubs(catalog, settings.hubs);
  std::atomic<bool> serving = false;

  // The ports come before anything is registered, so that a daemon which cannot have them changes nothing.

  ASSIGN_OR_RETURN(std::unique_ptr<HttpServer> http, HttpServer::Listen(http_address));
  ASSIGN_OR_RETURN(std::string secret, directory.Secret("hub-secret"));
  const WebSite site = SiteFor(settings, http->address(), std::move(secret));
  ASSIGN_OR_RETURN(const GrpcServer grpc, StartGrpcServer(settings, {guard, catalog, jobs, &catalog, &site}, guard));
  grpc.server->GetHealthCheckService()->SetServingStatus(false);
  const absl::Cleanup stop_http = [&] { http.reset(); };  // before what its routes refer to
  http->Start(2 * settings.threads + 4,
              Routes{site, grpc.address.ToString(), hubs, catalog, jobs, [&] { return serving.load(); },
                     [&] { return MetricsPage(metrics, guard, jobs, catalog, hubs); }},
              [&](const HttpExchange& exchange) {
                metrics.Record({"http", exchange.route, std::to_string(exchange.status), exchange.status < 400,
                                exchange.peer, exchange.took});
              });
  RETURN_IF_ERROR(Register(catalog, v1::RESOURCE_KIND_GENOME, settings.genomes));
  RETURN_IF_ERROR(Register(catalog, v1::RESOURCE_KIND_MODEL, settings.models));

  grpc.server->GetHealthCheckService()->SetServingStatus(true);
  serving = true;
  RETURN_IF_ERROR(PrintReadyLine(grpc.address, http->address(), site, directory));

  const sigset_t stop_signals = StopSignals();
  int signal = 0;
  sigwait(&stop_signals, &signal);
  LogEvent("stopping", signal == SIGTERM ? "SIGTERM" : "SIGINT");
  serving = false;
  Drain(*grpc.server, jobs, settings.stop_grace);
  return Ok();
}

}  // namespace cistream
