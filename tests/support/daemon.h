#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>

#include <map>
#include <memory>
#include <string>

#include "support/process.h"

namespace cistream::test {

// A TCP connection to an address on loopback.
class Socket {
 public:
  explicit Socket(const std::string& address);
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  ~Socket();

  void Send(std::string_view bytes) const;

  // Until the other side closes, or `most` bytes have come.
  [[nodiscard]] std::string Receive(std::size_t most = std::string::npos) const;

 private:
  int descriptor_;
};

struct HttpAnswer {
  int status = 0;
  std::map<std::string, std::string> headers;  // by their names in lower case
  std::string body;
};

// One HTTP/1.0 request to an http:// URL on loopback. Each of `headers` ends with CRLF.
HttpAnswer Fetch(const std::string& url, const std::string& headers = "", const std::string& method = "GET");

// The URL of the first file with this ending that a hub links to.
std::string LinkIn(const std::string& hub_url, const std::string& ending);

// A real cistreamd on free loopback ports, ready to serve.
class Daemon {
 public:
  explicit Daemon(std::string data, const Words& arguments = {}, const Environment& environment = {});

  Process& process() { return process_; }
  [[nodiscard]] const nlohmann::json& ready() const { return ready_; }
  [[nodiscard]] std::string address() const { return ready_.at("grpc"); }
  [[nodiscard]] std::string Url(const std::string& path) const {
    return "http://" + ready_.at("http").get<std::string>() + path;
  }
  [[nodiscard]] std::string Token(const std::string& file = "token") const;

  // What makes `cistream` use this daemon.
  [[nodiscard]] Environment ClientEnvironment() const {
    return {{"CISTREAM_SERVER", address()}, {"CISTREAM_DATA", data_}};
  }
  [[nodiscard]] Outcome Run(const Words& arguments) const { return Cistream(arguments, ClientEnvironment()); }

  // A connection of its own.
  [[nodiscard]] std::shared_ptr<grpc::Channel> Channel() const;
  [[nodiscard]] std::unique_ptr<grpc::ClientContext> Context() const;

  // A value of /metrics, by its name with its labels.
  [[nodiscard]] double Metric(const std::string& series) const;

 private:
  std::string data_;
  Process process_;
  nlohmann::json ready_;
  std::string authorization_;
};

}  // namespace cistream::test
