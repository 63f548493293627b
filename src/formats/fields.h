#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace cistream {

// What tables are split by, in the order to try. ' ' stands for any run of spaces and tabs.
inline constexpr std::array<char, 4> kSeparators = {'\t', ';', ',', ' '};

// Splits `line` into `fields`, without their surrounding blanks and double quotes. Quotes protect separators.
void SplitFields(std::string_view line, char separator, std::vector<std::string_view>& fields);

// A finite number, with a decimal point or a decimal comma.
std::optional<double> ParseNumber(std::string_view text);

// A whole number as programs write it: 1000000, 1,000,000, 1000000.0 or 1e+06. Forms that may mean something else are
// refused: 1.000 (one, or a thousand?) and 1.23457E+07 (rounded by a spreadsheet).
std::optional<std::int64_t> ParseWholeNumber(std::string_view text);

}  // namespace cistream
