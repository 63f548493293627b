#pragma once

#include <fmt/core.h>

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace cistream {

using Status = absl::Status;
using StatusCode = absl::StatusCode;
template <typename T>
using StatusOr = absl::StatusOr<T>;

inline Status Ok() { return absl::OkStatus(); }

template <typename... Args>
Status Error(StatusCode code, fmt::format_string<Args...> format, Args&&... args) {
  return {code, fmt::format(format, std::forward<Args>(args)...)};
}

// A fault in what the user gave. Say what is wrong and how to fix it.
template <typename... Args>
Status BadInput(fmt::format_string<Args...> format, Args&&... args) {
  return Error(StatusCode::kInvalidArgument, format, std::forward<Args>(args)...);
}

// False for NaN, so a setting that passes is a number.
template <typename Value, typename Low, typename High>
constexpr bool InRange(Value value, Low low, High high) {
  return value >= low && value <= high;
}

// For optional fields of messages.
template <typename T>
std::optional<T> OptionalIf(bool present, T value) {
  return present ? std::optional(value) : std::nullopt;
}

inline std::string MessageOf(const Status& status) { return std::string(status.message()); }

// 0 if done, 2 for bad usage or input, and 1 for anything else.
inline int ExitStatusOf(const Status& status) {
  if (status.ok()) return 0;
  const bool users = absl::IsInvalidArgument(status) || absl::IsNotFound(status) ||
                     absl::IsFailedPrecondition(status) || absl::IsDataLoss(status);
  return users ? 2 : 1;
}

// Puts "where: " before the message of an error.
inline Status At(std::string_view where, const Status& status) {
  return status.ok() || where.empty() ? status : Error(status.code(), "{}: {}", where, MessageOf(status));
}

}  // namespace cistream

// NOLINTBEGIN(bugprone-macro-parentheses): arguments are names and declarations.
#define CISTREAM_JOIN_TOKENS(a, b) a##b
#define CISTREAM_JOIN(a, b) CISTREAM_JOIN_TOKENS(a, b)

#define CISTREAM_RETURN_IF_ERROR(error, ...)                                 \
  do {                                                                       \
    if (::cistream::Status error = (__VA_ARGS__); !error.ok()) return error; \
  } while (false)
#define RETURN_IF_ERROR(...) CISTREAM_RETURN_IF_ERROR(CISTREAM_JOIN(error_, __COUNTER__), __VA_ARGS__)

#define CISTREAM_ASSIGN_OR_RETURN(result, target, ...) \
  auto result = (__VA_ARGS__);                         \
  if (!result.ok()) return std::move(result).status(); \
  target = *std::move(result)
#define ASSIGN_OR_RETURN(target, ...) \
  CISTREAM_ASSIGN_OR_RETURN(CISTREAM_JOIN(result_, __COUNTER__), target, __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)
