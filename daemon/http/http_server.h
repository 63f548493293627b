#pragma once

#include <chrono>
#include <cstdint>
#include <ctime>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/address.h"
#include "http/byte_range.h"

namespace cistream {

struct HttpReply {
  int status = 200;
  std::string_view route = "unknown";  // a fixed word for the log, which must not hold the path
  std::string content_type = "text/plain; charset=utf-8";
  std::vector<std::pair<std::string, std::string>> headers;
  std::time_t modified = 0;  // 0 for a body that changes freely
  std::uint64_t size = 0;

  // The first bytes of a range, as many as is convenient; or none yet, to be asked again shortly. It is called only
  // once the client has taken what came before, and no longer when it hangs up.
  std::function<StatusOr<std::string>(ByteRange)> read;

  static HttpReply Text(int status, std::string_view route, std::string body);
};

struct HttpExchange {
  std::string_view route;
  int status = 0;
  std::string_view peer;
  std::chrono::duration<double> took{};
};

// A read-only HTTP/1.x server with byte ranges and open CORS. Idle and slow clients cost no thread, and lose their
// connections first when there are too many.
class HttpServer {
 public:
  // Gets a path without its query, still percent-encoded. It and the reply's `read` may block, and run on any thread.
  using Handler = std::function<HttpReply(std::string_view path)>;
  using Observer = std::function<void(const HttpExchange&)>;

  // Takes the port, but answers nothing before Start.
  static StatusOr<std::unique_ptr<HttpServer>> Listen(const Address& address);

  // Stops serving.
  virtual ~HttpServer() = default;

  // With the port that was picked.
  [[nodiscard]] virtual const Address& address() const = 0;

  virtual void Start(int threads, Handler handler, Observer observer) = 0;
};

}  // namespace cistream
