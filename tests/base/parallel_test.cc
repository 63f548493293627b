#include "base/parallel.h"

#include <atomic>
#include <numeric>

#include "base/address.h"
#include "support/checks.h"

namespace cistream::test {

TEST(MapInOrder, ConsumesInOrderAndStaysClose) {
  ForAll(50, [](Random& /*random*/, int size) {
    std::atomic<int> made = 0;
    std::vector<std::size_t> seen;
    Must(MapInOrder<std::size_t>(
        size, [&](std::size_t i) { return ++made, i * i; },
        [&](std::size_t square) {
          EXPECT_EQ(square, seen.size() * seen.size());
          EXPECT_LE(made, std::ssize(seen) + std::int64_t{4} * Concurrency());
          seen.push_back(square);
          return Ok();
        }));
    EXPECT_EQ(std::ssize(seen), size);
  });
}

TEST(MapInOrder, StopsAtTheFirstError) {
  std::size_t consumed = 0;
  const Status status = MapInOrder<int>(
      100'000, [](std::size_t i) -> StatusOr<int> { return i < 10 ? StatusOr<int>(0) : BadInput("item {}", i); },
      [&](int /*item*/) { return ++consumed, Ok(); });
  EXPECT_EQ(ErrorOf(status), "item 10");
  EXPECT_EQ(consumed, 10U);
}

TEST(ParallelTry, ReportsTheLowestFailure) {
  EXPECT_EQ(ErrorOf(ParallelTry(1000, 7, [](std::size_t i) { return i % 100 == 99 ? BadInput("{}", i) : Ok(); })),
            "99");
}

TEST(RunWithThreads, TurnsLackOfMemoryIntoAnError) {
  EXPECT_EQ(ErrorOf(RunWithThreads(1, []() -> Status { throw std::bad_alloc(); }), StatusCode::kResourceExhausted),
            "out of memory");
}

TEST(Address, KnowsLoopbackByItsTextAlone) {
  for (const char* const text : {"127.0.0.1:1", "127.8.9.10:0", "localhost:7470", "[::1]:80"}) {
    EXPECT_TRUE(Must(Address::Parse(text)).IsLoopback()) << text;
    EXPECT_EQ(Must(Address::Parse(text)).ToString(), text);
  }
  for (const char* const text : {"0.0.0.0:1", "[::]:1", "127.0.0.1.example:1", "localhost.example:1"}) {
    EXPECT_FALSE(Must(Address::Parse(text)).IsLoopback()) << text;
  }
  for (const char* const text : {"", "7470", ":1", "host:", "host:70000", "::1:80", "http://host:1"}) {
    EXPECT_THAT(ErrorOf(Address::Parse(text)), HasSubstr("HOST:PORT"));
  }
}

}  // namespace cistream::test
