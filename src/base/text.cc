#include "base/text.h"

#include <fmt/chrono.h>
#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/nowide/utf/utf.hpp>
#include <cmath>

#include "absl/strings/ascii.h"

namespace cistream {

std::string ValidUtf8(std::string_view bytes) {
  if (std::ranges::all_of(bytes, absl::ascii_isascii)) return std::string(bytes);
  std::string text;
  for (const char* next = bytes.begin(); next != bytes.end();) {
    const char* const start = next;
    const bool valid =
        boost::nowide::utf::is_valid_codepoint(boost::nowide::utf::utf_traits<char>::decode(next, bytes.end()));
    if (!valid) next = start + 1;
    text += valid ? std::string_view(start, next) : "\uFFFD";
  }
  return text;
}

std::string Quoted(std::string_view text) {
  constexpr std::size_t kMostBytes = 80;
  return fmt::format("{:?}{}", ValidUtf8(text.substr(0, kMostBytes)), text.size() > kMostBytes ? "..." : "");
}

void AppendTableText(std::string& out, std::string_view text) {
  out += text;
  std::replace_if(out.end() - std::ssize(text), out.end(), absl::ascii_iscntrl, ' ');
}

void AppendTableNumber(std::string& out, float number) {
  std::array<char, 32> digits{};
  out += std::isnan(number) ? "NA"
                            : std::string_view(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), number));
}

std::string FormatTime(std::time_t seconds) { return fmt::format("{:%FT%TZ}", fmt::gmtime(seconds)); }

std::string_view Trimmed(std::string_view text) {
  const absl::string_view trimmed = absl::StripAsciiWhitespace({text.data(), text.size()});
  return {trimmed.data(), trimmed.size()};
}

std::string BrowserText(std::string_view text, std::size_t longest) {
  const auto is_unsafe = [](char letter) {
    return !absl::ascii_isprint(letter) || std::string_view("<>&\"'\\").find(letter) != std::string_view::npos;
  };
  std::string safe(text.substr(0, longest));
  std::ranges::replace_if(safe, is_unsafe, '_');
  return safe;
}

std::string Uppercase(std::string_view text) { return absl::AsciiStrToUpper({text.data(), text.size()}); }

std::string Lowercase(std::string_view text) { return absl::AsciiStrToLower({text.data(), text.size()}); }

}  // namespace cistream
