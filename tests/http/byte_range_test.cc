#include "http/byte_range.h"

#include "support/checks.h"

namespace cistream::test {

TEST(ByteRange, FollowsRfc9110) {
  constexpr std::uint64_t kSize = 5'000'000'000;
  EXPECT_EQ(ParseRangeHeader("bytes=0-0", kSize), (ByteRange{0, 1}));
  EXPECT_EQ(ParseRangeHeader("Bytes=4294967296-", kSize), (ByteRange{4'294'967'296, kSize}));
  EXPECT_EQ(ParseRangeHeader("bytes=10-99999999999999999999999", kSize), (ByteRange{10, kSize}));
  EXPECT_EQ(ParseRangeHeader("bytes=-4", kSize), (ByteRange{kSize - 4, kSize}));
  EXPECT_EQ(ParseRangeHeader("bytes=-40", 10), (ByteRange{0, 10}));
  for (const char* const past_the_end : {"bytes=10-", "bytes=11-12", "bytes=-0"})
    EXPECT_EQ(ParseRangeHeader(past_the_end, 10), (ByteRange{10, 10}));
  for (const char* const ignored :
       {"", "bytes=", "bytes=-", "bytes=5-4", "bytes=0-1,4-5", "items=0-1", "bytes=a-", "bytes=--1"}) {
    EXPECT_EQ(ParseRangeHeader(ignored, 10), std::nullopt) << ignored;
  }
}

}  // namespace cistream::test
