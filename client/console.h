#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace cistream {

// Standard error: progress, remarks and warnings.
class Console {
 public:
  explicit Console(bool quiet);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { ClearProgress(); }

  // Draws a bar with the time left, on a terminal only. `done` runs from 0 to 1 within a stage.
  void Progress(std::string_view stage, double done);
  void ClearProgress();

  void Remark(std::string_view message);

  // Shows even when quiet.
  void Warn(std::string_view message);

  template <typename Response>
  void WarnOfAll(const Response& response) {
    for (const std::string& warning : response.warnings()) Warn(warning);
  }

 private:
  bool quiet_;
  bool draws_;
  std::string stage_;  // empty while no bar is drawn
  std::chrono::steady_clock::time_point stage_start_;
  double first_done_ = 0;
};

}  // namespace cistream
