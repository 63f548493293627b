#include "support/checks.h"

#include <gtest/gtest-spi.h>
#include <hwy/targets.h>
#include <rapidcheck.h>

#include "base/file.h"

namespace cistream::test {

std::string ErrorOf(const Status& status, StatusCode code) {
  EXPECT_EQ(status.code(), code) << status;
  return MessageOf(status);
}

void ForAll(int cases, const std::function<void(Random& random, int size)>& property) {
  const auto one_case = [&] {
    Random random(*rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>())));
    const int size = *rc::gen::inRange(0, 101);
    testing::TestPartResultArray failures;
    {
      const testing::ScopedFakeTestPartResultReporter collector(&failures);
      property(random, size);
    }
    if (failures.size() > 0) RC_FAIL(testing::PrintToString(failures.GetTestPartResult(0)));
  };
  rc::detail::TestParams parameters;
  parameters.seed = 1;
  parameters.maxSuccess = cases;
  const rc::detail::TestResult result = rc::detail::checkTestable(one_case, rc::detail::TestMetadata(), parameters);
  if (result.is<rc::detail::SuccessResult>()) return;
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  ADD_FAILURE() << message.str();
}

void OnEachInstructionSet(const std::function<void()>& test) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    test();
  }
  hwy::SetSupportedTargetsForTest(0);
}

bool LongRun() { return !EnvironmentVariable("CISTREAM_LONG_TESTS").empty(); }

}  // namespace cistream::test
