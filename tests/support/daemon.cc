#include "support/daemon.h"

#include <arpa/inet.h>
#include <grpcpp/create_channel.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>

#include "base/address.h"
#include "base/text.h"
#include "support/checks.h"

namespace cistream::test {

Socket::Socket(const std::string& address) : descriptor_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in target = {.sin_family = AF_INET, .sin_port = htons(Must(Address::Parse(address)).port)};
  target.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  if (connect(descriptor_, reinterpret_cast<sockaddr*>(&target), sizeof(target)) != 0) {
    close(descriptor_);
    throw std::runtime_error("cannot connect to " + address);
  }
}

Socket::~Socket() { close(descriptor_); }

void Socket::Send(std::string_view bytes) const { send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL); }

std::string Socket::Receive(std::size_t most) const {
  std::string bytes;
  std::array<char, 1 << 16> buffer{};
  for (ssize_t got = 1; got > 0 && bytes.size() < most;) {
    got = read(descriptor_, buffer.data(), std::min(buffer.size(), most - bytes.size()));
    bytes.append(buffer.data(), std::max<ssize_t>(got, 0));
  }
  return bytes;
}

HttpAnswer Fetch(const std::string& url, const std::string& headers, const std::string& method) {
  const std::size_t host = url.find("//") + 2;
  const std::size_t path = url.find('/', host);
  const Socket socket(url.substr(host, path - host));
  socket.Send(fmt::format("{} {} HTTP/1.0\r\n{}\r\n", method, url.substr(path), headers));
  const std::string reply = socket.Receive();
  const std::size_t head_end = reply.find("\r\n\r\n");
  if (head_end == std::string::npos) return {};
  HttpAnswer answer = {.status = std::stoi(reply.substr(9, 3)), .body = reply.substr(head_end + 4)};
  for (const auto& line : ParseTable(reply.substr(0, head_end))) {
    const std::size_t colon = line[0].find(':');
    if (colon != std::string::npos)
      answer.headers[Lowercase(line[0].substr(0, colon))] = Trimmed(line[0].substr(colon + 1));
  }
  return answer;
}

std::string LinkIn(const std::string& hub_url, const std::string& ending) {
  const std::string hub = Fetch(hub_url).body;
  const std::size_t end = hub.find(ending + "\n") + ending.size();
  const std::size_t start = hub.rfind(' ', end) + 1;
  return ReplaceAll(hub_url, "hub.txt", hub.substr(start, end - start));
}

Daemon::Daemon(std::string data, const Words& arguments, const Environment& environment)
    : data_(std::move(data)),
      process_(Words{Built("cistreamd"), "--data", data_, "--grpc", "127.0.0.1:0", "--http", "127.0.0.1:0"} + arguments,
               environment) {
  WaitUntil([&] { return process_.HasEnded() || process_.Printed().out.ends_with('\n'); });
  if (process_.HasEnded()) throw std::runtime_error("the daemon did not start: " + process_.Printed().err);
  ready_ = nlohmann::json::parse(process_.Printed().out);
  authorization_ = "Bearer " + (environment.contains("CISTREAM_TOKEN") ? environment.at("CISTREAM_TOKEN") : Token());
}

std::string Daemon::Token(const std::string& file) const { return std::string(Trimmed(ReadFile(data_ + "/" + file))); }

std::shared_ptr<grpc::Channel> Daemon::Channel() const {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  return grpc::CreateCustomChannel("ipv4:" + address(), grpc::InsecureChannelCredentials(), arguments);
}

std::unique_ptr<grpc::ClientContext> Daemon::Context() const {
  auto context = std::make_unique<grpc::ClientContext>();
  context->AddMetadata("authorization", authorization_);
  return context;
}

double Daemon::Metric(const std::string& series) const {
  const std::string page = Fetch(Url("/metrics")).body;
  const std::size_t place = page.find("\n" + series + " ");
  return place == std::string::npos ? 0 : std::stod(page.substr(place + series.size() + 2));
}

}  // namespace cistream::test
