#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>

#include "base/random.h"
#include "base/status.h"

namespace cistream::test {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// These throw, which fails the test with the error's message.
inline void Must(const Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

template <typename T>
T Must(StatusOr<T> result) {
  Must(result.status());
  return *std::move(result);
}

// The message of an error that has the given code.
std::string ErrorOf(const Status& status, StatusCode code = StatusCode::kInvalidArgument);

template <typename T>
std::string ErrorOf(const StatusOr<T>& result, StatusCode code = StatusCode::kInvalidArgument) {
  return ErrorOf(result.status(), code);
}

// Runs a property on `cases` inputs, from a fixed seed. `size` grows from 0 to 100, and shrinks again on a failure.
void ForAll(int cases, const std::function<void(Random& random, int size)>& property);

// Runs `test` once for each instruction set that both the build and this machine have.
void OnEachInstructionSet(const std::function<void()>& test);

// Whether the full-length forms of the stress tests were asked for.
bool LongRun();

}  // namespace cistream::test
