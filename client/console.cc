#include "console.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <iostream>

#include "base/text.h"

namespace cistream {
namespace {

constexpr std::string_view kEraseLine = "\r\033[K";

}  // namespace

Console::Console(bool quiet) : quiet_(quiet), draws_(!quiet && isatty(STDERR_FILENO) == 1) {}

void Console::Progress(std::string_view stage, double done) {
  constexpr int kWidth = 30;
  if (!draws_ || stage.empty()) return;
  const auto now = std::chrono::steady_clock::now();
  if (stage != stage_) {
    stage_ = stage;
    stage_start_ = now;
    first_done_ = done;
  }
  const auto filled = static_cast<std::size_t>(std::clamp(done, 0.0, 1.0) * kWidth);
  std::string line =
      fmt::format("{}{} [{:-<{}}] {:3.0f}%", kEraseLine, stage, std::string(filled, '#'), kWidth, 100 * done);
  if (done > first_done_) {
    const double elapsed = std::chrono::duration<double>(now - stage_start_).count();
    const std::int64_t left = std::llround(std::ceil(elapsed * (1 - done) / (done - first_done_)));
    line += fmt::format("  ETA {}:{:02}", left / 60, left % 60);
  }
  std::cerr << line;
}

void Console::ClearProgress() {
  if (!stage_.empty()) std::cerr << kEraseLine;
  stage_.clear();
}

void Console::Remark(std::string_view message) {
  if (!quiet_) Warn(message);
}

void Console::Warn(std::string_view message) {
  ClearProgress();
  std::string line = "cistream: ";
  AppendTableText(line, message);
  std::cerr << line + '\n';
}

}  // namespace cistream
