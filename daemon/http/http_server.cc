#include "http/http_server.h"

#include <fmt/chrono.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/resource.h>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/write.hpp>
#include <list>
#include <optional>
#include <thread>

namespace cistream {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using Tcp = asio::ip::tcp;
using Request = http::request<http::empty_body>;
using Head = http::response<http::empty_body>;

constexpr auto kRequestPatience = std::chrono::seconds(30);
constexpr auto kWritePatience = std::chrono::seconds(120);
constexpr auto kRetryInterval = std::chrono::milliseconds(25);

// Leaves half of the process's file descriptors to everything else.
std::size_t MostConnections() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  return std::clamp<std::size_t>(files.rlim_cur / 2, 16, 1024);
}

// Sets `range` to the part of the body that is to follow.
Head HeadFor(const Request& request, const HttpReply& reply, ByteRange& range) {
  Head head(static_cast<http::status>(reply.status), request.version());
  range = {0, reply.size};
  const auto date = [](std::time_t time) { return fmt::format("{:%a, %d %b %Y %H:%M:%S} GMT", fmt::gmtime(time)); };
  head.set(http::field::date, date(std::time(nullptr)));  // UCSC wants this or Last-Modified
  if (reply.modified != 0) {
    head.set(http::field::last_modified, date(reply.modified));
  } else {
    head.set(http::field::cache_control, "no-store");
  }
  if (reply.status == 200) {
    head.set(http::field::accept_ranges, "bytes");
    const bool current =
        request[http::field::if_range].empty() || request[http::field::if_range] == date(reply.modified);
    const auto asked = ParseRangeHeader(request[http::field::range], reply.size);
    if (asked && current && request.method() == http::verb::get) {
      range = *asked;
      const bool empty = range.start == range.end;
      head.result(empty ? http::status::range_not_satisfiable : http::status::partial_content);
      head.set(http::field::content_range, empty
                                               ? fmt::format("bytes */{}", reply.size)
                                               : fmt::format("bytes {}-{}/{}", range.start, range.end - 1, reply.size));
    }
  }
  head.set(http::field::content_type, reply.content_type);
  head.set("X-Content-Type-Options", "nosniff");
  for (const auto& [name, value] : reply.headers) head.set(name, value);
  head.content_length(range.end - range.start);
  head.keep_alive(request.keep_alive());
  if (request.method() == http::verb::head) range.end = range.start;
  return head;
}

class BeastServer : public HttpServer {
 public:
  BeastServer() = default;
  BeastServer(const BeastServer&) = delete;
  BeastServer& operator=(const BeastServer&) = delete;

  ~BeastServer() override {
    network_.stop();
    if (thread_.joinable()) thread_.join();
    if (workers_) workers_->join();
  }

  // Throws boost::system::system_error.
  void Bind(const Address& address) {
    const Tcp::endpoint endpoint = *Tcp::resolver(network_).resolve(address.host, std::to_string(address.port)).begin();
    acceptor_ = Tcp::acceptor(network_, endpoint);
    address_ = {address.host, acceptor_.local_endpoint().port()};
  }

  [[nodiscard]] const Address& address() const override { return address_; }

  void Start(int threads, Handler handler, Observer observer) override {
    handler_ = std::move(handler);
    observer_ = std::move(observer);
    workers_.emplace(threads);
    asio::co_spawn(network_, Accept(), asio::detached);
    thread_ = std::thread([this] { network_.run(); });
  }

 private:
  // Touched only by the network thread.
  class Connection {
   public:
    Connection(Tcp::socket socket, std::list<Connection*>& all)
        : stream(std::move(socket)), all_(all), place_(all.insert(all.end(), this)) {}
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection() { all_.erase(place_); }

    // Keeps the list in order of the last progress.
    void Touch() { all_.splice(all_.end(), all_, place_); }

    [[nodiscard]] bool HasHungUp() {
      pollfd watched = {stream.socket().native_handle(), POLLRDHUP, 0};
      return !stream.socket().is_open() || poll(&watched, 1, 0) != 0;
    }

    boost::beast::tcp_stream stream;

   private:
    std::list<Connection*>& all_;
    std::list<Connection*>::iterator place_;
  };

  asio::awaitable<void> Pause() {
    asio::steady_timer timer(network_, kRetryInterval);
    co_await timer.async_wait(asio::use_awaitable);
  }

  asio::awaitable<void> Accept() {
    const std::size_t most = MostConnections();
    while (true) {
      boost::system::error_code error;
      Tcp::socket socket = co_await acceptor_.async_accept(asio::redirect_error(asio::use_awaitable, error));
      if (error) {
        co_await Pause();
        continue;
      }
      if (connections_.size() >= most) {
        connections_.front()->stream.close();
        connections_.front()->Touch();
      }
      asio::co_spawn(network_, Converse(std::move(socket)), asio::detached);
    }
  }

  // Runs blocking work off the network thread.
  template <typename Result>
  asio::awaitable<Result> OnWorker(std::function<Result()> work) {
    co_return co_await asio::co_spawn(workers_.value(), Evaluate(std::move(work)), asio::use_awaitable);
  }

  template <typename Result>
  static asio::awaitable<Result> Evaluate(std::function<Result()> work) {
    co_return work();
  }

  // A failed read or write, or a timeout, throws, and so closes the connection.
  asio::awaitable<void> Converse(Tcp::socket socket) {
    const std::string peer = socket.remote_endpoint().address().to_string();
    socket.set_option(Tcp::no_delay(true));
    // Otherwise the kernel would take megabytes ahead of the client, and all of them would have to be computed.
    const int unsent_bytes = 16384;
    setsockopt(socket.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &unsent_bytes, sizeof(unsent_bytes));
    Connection connection(std::move(socket), connections_);
    boost::beast::flat_buffer buffer;
    for (bool again = true; again;) {
      Request request;
      connection.stream.expires_after(kRequestPatience);
      co_await http::async_read(connection.stream, buffer, request, asio::use_awaitable);
      connection.Touch();
      again = co_await Answer(connection, request, peer);
    }
    connection.stream.socket().shutdown(Tcp::socket::shutdown_send);
  }

  [[nodiscard]] HttpReply ReplyTo(const Request& request) const {
    const std::string_view target = request.target();
    if (request.method() == http::verb::get || request.method() == http::verb::head) {
      return handler_(target.substr(0, target.find('?')));
    }
    const bool preflight = request.method() == http::verb::options;
    HttpReply reply = HttpReply::Text(preflight ? 200 : 405, preflight ? "preflight" : "unknown", "");
    reply.headers = {{"Allow", "GET, HEAD, OPTIONS"}};
    if (preflight) {
      reply.headers.insert(reply.headers.end(), {{"Access-Control-Allow-Origin", "*"},
                                                 {"Access-Control-Allow-Methods", "GET, HEAD"},
                                                 {"Access-Control-Allow-Headers", "*, Range, If-Range"},
                                                 {"Access-Control-Max-Age", "86400"}});
    }
    return reply;
  }

  // Returns whether the connection can take another request.
  asio::awaitable<bool> Answer(Connection& connection, const Request& request, const std::string& peer) {
    const auto start = std::chrono::steady_clock::now();
    const std::function<HttpReply()> route = [&] { return ReplyTo(request); };
    const HttpReply reply = co_await OnWorker(route);
    ByteRange range;
    Head head = HeadFor(request, reply, range);
    boost::system::error_code error;
    auto noting_errors = asio::redirect_error(asio::use_awaitable, error);
    http::response_serializer<http::empty_body> serializer(head);
    connection.stream.expires_after(kWritePatience);
    co_await http::async_write_header(connection.stream, serializer, noting_errors);

    const std::function<StatusOr<std::string>()> read = [&] { return reply.read(range); };
    while (!error && range.start < range.end) {
      const StatusOr<std::string> bytes = co_await OnWorker(read);
      if (!bytes.ok()) {
        head.result(http::status::internal_server_error);  // for the log; the client sees a short body
        break;
      }
      if (bytes->empty()) {
        if (connection.HasHungUp()) break;
        co_await Pause();
        continue;
      }
      connection.stream.expires_after(kWritePatience);
      range.start += co_await asio::async_write(connection.stream, asio::buffer(*bytes), noting_errors);
      connection.Touch();
    }
    observer_({reply.route, static_cast<int>(head.result_int()), peer, std::chrono::steady_clock::now() - start});
    co_return !error && range.start == range.end && request.keep_alive();
  }

  Handler handler_;
  Observer observer_;
  Address address_;
  std::list<Connection*> connections_;  // before network_, which ends the coroutines that hold them
  std::optional<asio::thread_pool> workers_;
  asio::io_context network_{1};
  Tcp::acceptor acceptor_{network_};
  std::thread thread_;
};

}  // namespace

HttpReply HttpReply::Text(int status, std::string_view route, std::string body) {
  const std::uint64_t size = body.size();
  return {.status = status, .route = route, .size = size, .read = [text = std::move(body)](ByteRange range) {
            return text.substr(range.start, range.end - range.start);
          }};
}

StatusOr<std::unique_ptr<HttpServer>> HttpServer::Listen(const Address& address) {
  auto server = std::make_unique<BeastServer>();
  try {
    server->Bind(address);
  } catch (const boost::system::system_error& error) {
    return Error(StatusCode::kUnavailable, "cannot listen on {} for HTTP: {}", address.ToString(),
                 error.code().message());
  }
  return server;
}

}  // namespace cistream
