#include "formats/fields.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

#include "base/text.h"

namespace cistream {
namespace {

template <typename Number>
std::optional<Number> ParseAll(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::optional<std::int64_t> ParseGroupedDigits(std::string_view text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    if ((text[i] == ',') != (i > 0 && (text.size() - i) % 4 == 0)) return std::nullopt;
  }
  std::string digits(text);
  std::erase(digits, ',');
  return ParseAll<std::int64_t>(digits);
}

}  // namespace

void SplitFields(std::string_view line, char separator, std::vector<std::string_view>& fields) {
  fields.clear();
  const bool by_blanks = separator == ' ';
  if (by_blanks) line = Trimmed(line);
  while (true) {
    const std::size_t first = line.find_first_not_of(' ');
    std::size_t from = 0;
    if (first != std::string_view::npos && line[first] == '"') {
      from = line.find('"', first + 1);
      while (from != std::string_view::npos && line.substr(from).starts_with("\"\"")) from = line.find('"', from + 2);
      if (from == std::string_view::npos) from = 0;
    }
    const std::size_t end = by_blanks ? line.find_first_of(" \t", from) : line.find(separator, from);
    std::string_view field = Trimmed(line.substr(0, end));
    if (from != 0 && field.ends_with('"')) field = Trimmed(field.substr(1, field.size() - 2));
    fields.push_back(field);
    if (end == std::string_view::npos) return;
    line = by_blanks ? Trimmed(line.substr(end)) : line.substr(end + 1);
  }
}

std::optional<double> ParseNumber(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  std::optional<double> number = ParseAll<double>(text);
  if (!number && text.find(',') != std::string_view::npos) {
    std::string pointed(text);
    std::ranges::replace(pointed, ',', '.');
    number = ParseAll<double>(pointed);
  }
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<std::int64_t> ParseWholeNumber(std::string_view text) {
  if (const auto plain = ParseAll<std::int64_t>(text)) return plain;
  if (const auto grouped = ParseGroupedDigits(text)) return grouped;
  const std::optional<double> number = ParseNumber(text);
  if (!number || *number != std::floor(*number) || std::abs(*number) > 1e15) return std::nullopt;
  const std::size_t exponent = std::min(text.find_first_of("eE"), text.size());
  const std::size_t point = std::min(text.find_first_of(".,"), exponent);
  const std::size_t decimals = point == exponent ? 0 : exponent - point - 1;
  if (exponent == text.size()) {
    if (decimals == 3) return std::nullopt;
  } else if (text[exponent] == 'E' || decimals > 3) {
    // R writes a small e, and only for round numbers. Spreadsheets write a capital, and drop the digits that do not
    // fit.
    if (decimals > 0 && std::abs(*number) >= std::pow(10.0, point + decimals)) return std::nullopt;
  }
  return static_cast<std::int64_t>(*number);
}

}  // namespace cistream
